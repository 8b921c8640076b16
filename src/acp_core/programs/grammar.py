"""The grammar of one program or subcommand, as its table in the data gives it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any

    Table = Mapping[str, Any]
    """The keys of one program or subcommand."""
    Tables = Mapping[str, Table]
    """One program's entry: its own table, and one for each subcommand, by name."""
    Row = Mapping[str, Any]
    """One item of a table's `does`."""
    Lookup = Callable[[str], tuple[str, Tables] | None]
    """Finds a built-in entry by a program's name."""

# The kinds of option. Each is also the key of a table that lists them.
FLAG, VALUED, ATTACHED, PAIR, COMMAND = OPTION_KINDS = (
    "flags",
    "options",
    "attached",
    "pairs",
    "commands",
)
ANY_WORD, MANY = "*", "..."
_CASELESS_STYLES = ("powershell", "windows")


def option_name(spellings: str) -> str:
    """Return the name of an option, such as `output` for `--output -o`: its first spelling."""
    first = spellings.split()[0]
    name = first.strip("-/=") or first
    return name if len(name) == 1 else name.lower()


def names_in(value: str | Sequence[str] | None) -> Sequence[str]:
    """Return the names that a row gives under one key, where a single one needs no list."""
    if value is None:
        return ()
    return (value,) if isinstance(value, str) else value


def with_likes(name: str, entry: Tables, built_in: Lookup) -> list[tuple[str, Tables]]:
    """Return a table's name and entry, then those of the table that it is `like`, and so on.

    Raises `LookupError` if one is missing, or if they lead in a circle.
    """
    found = [(name, entry)]
    while liked := entry[name].get("like"):
        if liked not in entry and (ours := built_in(liked.partition(" ")[0])):
            entry = ours[1]
        if liked not in entry:
            raise LookupError(f"{liked!r} is neither a built-in table nor one of this entry")
        if any(liked == earlier for earlier, _ in found):
            raise LookupError(f"{liked!r} leads in a circle")
        name = liked
        found.append((name, entry))
    return found


class Grammar:
    """How to read the arguments of a program, or those after one of its subcommands.

    `sources` are the tables that make it up, as `with_likes` gives them. `parent` is the grammar
    above a subcommand's.
    """

    def __init__(
        self, sources: Sequence[tuple[str, Tables]] = (), parent: Grammar | None = None
    ) -> None:
        self._subcommands = _subcommands_of(sources)
        tables = [entry[name] for name, entry in reversed(sources)]
        keys: dict[str, Any] = {}
        for table in tables:
            keys |= table
        self.is_known = bool(sources)
        self.style: str = keys.get("style", parent.style if parent else "posix")
        self.operands: Sequence[str] = keys.get("operands", ())
        self.replaced_by: Mapping[str, Sequence[str]] = keys.get("replaced_by", {})
        self.after: Mapping[str, str] = keys.get("after", {})
        self.options_end_at: Sequence[str] = keys.get("options_end_at", ())
        self.negations: Sequence[str] = keys.get("negations", ())
        self.plus_options: bool = keys.get("plus_options", False)
        self.groups: bool = keys.get("groups", False)
        self.numbered: bool = keys.get("numbered", False)
        self.passes_on: bool = keys.get("passes_on", False)
        self.forge: str = keys.get("forge", parent.forge if parent else "")
        self.conditions: dict[str, Table] = {
            **(parent.conditions if parent else {}),
            **keys.get("conditions", {}),
        }
        """The names that hold if some arguments have certain values."""
        self.directory: Sequence[str] = (
            *(parent.directory if parent else ()),
            *names_in(keys.get("directory")),
        )
        self.does: Sequence[Row] = (*(parent.does if parent else ()), *keys.get("does", ()))

        self.spellings: dict[str, tuple[str, str]] = {}
        """The name and the kind of each option, by each of its spellings."""
        if parent and "subcommand" not in parent.options_end_at:
            self.spellings |= parent.spellings
        for table in tables:
            self._add_options(table)

    def _add_options(self, table: Table) -> None:
        is_caseless = self.style in _CASELESS_STYLES
        for kind in OPTION_KINDS:
            for spellings in table.get(kind, ()):
                meaning = (option_name(spellings), kind)
                for spelling in (spellings.lower() if is_caseless else spellings).split():
                    self.spellings[spelling] = meaning

    def has_subcommands(self) -> bool:
        return bool(self._subcommands)

    def subcommand(self, word: str) -> tuple[str, Tables] | None:
        """Return the name of the table for a subcommand, and the entry that holds it."""
        return self._subcommands.get(word.lower() if self.style in _CASELESS_STYLES else word)


def _subcommands_of(sources: Sequence[tuple[str, Tables]]) -> dict[str, tuple[str, Tables]]:
    """Return the tables directly below some others, by each word that selects one."""
    found: dict[str, tuple[str, Tables]] = {}
    for name, entry in reversed(sources):
        for other, table in entry.items():
            above, _, word = other.rpartition(" ")
            if above == name:
                found |= dict.fromkeys((word, *table.get("aliases", ())), (other, entry))
    return found
