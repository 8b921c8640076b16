"""The result of `parse_shell`, `parse_powershell` and `parse_cmd`."""

from __future__ import annotations

from dataclasses import dataclass

from acp_core.word import Word


@dataclass(frozen=True)
class Command:
    """One program or builtin. A wrapper such as `sudo` is one, and what it runs is the next."""

    argv: tuple[Word, ...]
    """Never empty. Assignments and redirections are not in it."""
    directory: Word
    """Where it runs if each `cd` before it works: `.`, relative to that, or absolute."""
    stdin: Word | None = None
    """The text of its heredoc or here-string."""

    @property
    def program(self) -> str:
        """`rm`, for `/bin/rm` too."""
        return self.argv[0].rpartition("/")[2]


@dataclass(frozen=True)
class Redirection:
    """A file that the script reads or writes with `<`, `>` or `>>`."""

    path: Word
    directory: Word
    writes: bool


@dataclass(frozen=True)
class Unresolved:
    """A part of the script of which it cannot be told what it runs or means."""

    kind: str
    """`argument`, `command`, `code`, `script`, `syntax` or `limit`."""
    text: str


@dataclass(frozen=True)
class Script:
    """What a shell script would do, as far as its text tells."""

    commands: tuple[Command, ...] = ()
    """Every command that may run, whichever branch is taken."""
    redirections: tuple[Redirection, ...] = ()
    assignments: tuple[Word, ...] = ()
    """Each `NAME=value`, and one for each value of a `for` loop."""
    unresolved: tuple[Unresolved, ...] = ()
    """What cannot be known without running it. If this is empty, the rest is exact."""

    @property
    def reads(self) -> tuple[Word, ...]:
        """The files that redirections read, as written."""
        return tuple(each.path for each in self.redirections if not each.writes)

    @property
    def writes(self) -> tuple[Word, ...]:
        """The files that redirections write, as written."""
        return tuple(each.path for each in self.redirections if each.writes)
