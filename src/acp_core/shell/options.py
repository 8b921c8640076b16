"""Splitting a command's arguments into options and operands, as getopt does."""

from __future__ import annotations

from acp_core.shell.script import Word, like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class Arguments:
    """`valued` names the options that take a value, with spaces between: `"u g user"`.

    Unless `in_order`, options may follow operands.
    """

    def __init__(self, words: Sequence[Word], valued: str = "", *, in_order: bool = False) -> None:
        self.options: list[tuple[str, Word | None]] = []
        self.operands: list[Word] = []
        names, rest = valued.split(), iter(words)
        for word in rest:
            if word == "--":
                self.operands += rest
            elif word[:1] != "-" or word == "-":
                self.operands += [word, *(rest if in_order else ())]
            elif word[1] == "-":
                name, equals, value = word[2:].partition("=")
                given = like(word, value) if equals else next(rest, None) if name in names else None
                self.options.append((name, given))
            else:
                for index, name in enumerate(word[1:], 2):
                    if name in names:
                        value = word[index:]
                        self.options.append(
                            (name, like(word, value) if value else next(rest, None))
                        )
                        break
                    self.options.append((name, None))

    def has(self, names: str) -> bool:
        wanted = names.split()
        return any(name in wanted for name, _ in self.options)

    def abbreviates(self, name: str) -> bool:
        """Whether a long option is `name`, which GNU tools and git let one cut short."""
        return any(len(given) > 1 and name.startswith(given) for given, _ in self.options)

    def values(self, names: str) -> list[Word]:
        wanted = names.split()
        return [value for name, value in self.options if name in wanted and value is not None]
