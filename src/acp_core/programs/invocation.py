"""One command, with its arguments sorted by its program's grammar."""

from __future__ import annotations

import re

from acp_core.programs.grammar import names_in
from acp_core.word import UnknownWord, Word, like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from acp_core.programs.grammar import Grammar, Row

_MAX_SEARCHED = 4096  # no path is longer, and a pattern's time may grow faster than its text


class Invocation:
    """A program with its subcommand, options and operands."""

    def __init__(self, program: str, args: Sequence[Word], grammar: Grammar) -> None:
        self.program, self.args = program, args
        self.grammar = grammar
        """That of the last subcommand."""
        self.subcommand: list[str] = []
        self.flags: dict[str, None] = {}
        """The name of every option that is given, in order, with or without a value."""
        self.options: dict[str, list[Word]] = {}
        """The values of the options that have any."""
        self.commands: dict[str, list[list[Word]]] = {}
        """The words of each option that takes a whole command, such as find's `-exec`."""
        self.operands: list[Word] = []
        self.named: dict[str, list[Word]] = {}
        """The operands, by the names that the grammar gives them."""
        self.unexplained: list[Word] = []
        """The operands and values of which the grammar says nothing."""
        self.cut_short: dict[Word, None] = {}
        """The values of which `subjects` has searched only the start."""
        self.has_undeclared_option = False
        self.has_stdin = False
        """Whether a pipe or a heredoc feeds it."""

    def has(self, *names: str) -> bool:
        """Return whether any of these options or operands is given, or any condition holds."""
        if ("subcommand" in names and self.subcommand) or ("stdin" in names and self.has_stdin):
            return True
        return any(map(self._has, names))

    def _has(self, name: str) -> bool:
        condition = self.grammar.conditions.get(name)
        if condition is None:
            return name in self.flags or name in self.named
        if "any" in condition:
            return any(any(self._fits(*test)) for test in condition["any"].items())
        tests = condition["every"]
        first = next(iter(tests))
        return bool(self.values(first)) and all(all(self._fits(*test)) for test in tests.items())

    def _fits(self, name: str, pattern: str | bool) -> list[bool]:
        """Return whether each value of an argument fits a pattern. Nothing fits `false`."""
        if isinstance(pattern, bool):
            return [pattern] if name in self.flags or name in self.named else []
        return [re.search(pattern, word) is not None for word in self.values(name)]

    def values(self, *names: str) -> list[Word]:
        """Return the values of these options and operands."""
        found: list[Word] = []
        for name in names:
            found += self.options.get(name, ())
            found += self.named.get(name, ())
        return found

    def rows(self) -> Iterator[Row]:
        """Yield the rows of the grammar's `does` whose conditions hold."""
        for row in self.grammar.does:
            if "when" in row and not self.has(*row["when"]):
                continue
            if not all(map(self.has, row.get("when_all", ()))):
                continue
            if not self.has(*row.get("unless", ())):
                yield row

    def holds(self, row: Row, key: str) -> bool:
        """Return the value of a key that is either true, or the names that make it true."""
        value = row.get(key, False)
        return value if isinstance(value, bool) else self.has(*value)

    def subjects(self, row: Row, verb: str) -> list[Word]:
        """Return the words that a row's verb acts on, after its `default` and `matching`."""
        words = self.values(*names_in(row[verb]))
        if not words:
            return [_default(text) for text in names_in(row.get("default"))]
        if "matching" not in row:
            return words
        pattern, kept = re.compile(row["matching"]), []
        for word in words:
            is_too_long = verb not in ("evaluates", "queries") and len(word) > _MAX_SEARCHED
            if is_too_long:
                self.cut_short[word] = None
            found = pattern.search(word[:_MAX_SEARCHED] if is_too_long else word)
            if found and "becomes" in row:
                text = found.expand(row["becomes"])
                kept.append(
                    like(word, text) if _default(row["becomes"]).known else UnknownWord(text)
                )
            elif found:
                kept.append(like(word, found[found.lastindex]) if found.lastindex else word)
        return kept


def _default(text: str) -> Word:
    """Return a row's default, in which `~`, `$NAME` and `*` mean what they do in a shell."""
    return UnknownWord(text) if any(sign in text for sign in "~$*") else Word(text)
