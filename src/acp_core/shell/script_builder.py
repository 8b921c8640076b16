"""What the PowerShell and cmd front ends collect while they read, and their working directory."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass

from acp_core.shell.context import ELSEWHERE, MAX_DIRECTORY_LENGTH
from acp_core.shell.script import Command, Redirection, Script, Unresolved
from acp_core.shell.tokens import MAX_DEPTH, Account, LimitError
from acp_core.word import UnknownWord, Word, like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

MAX_LENGTH = 4 * 2**20
MAX_ERRORS = 50
"""Finding a syntax error can take a pass over the rest of the text."""
_MAX_NAME = 100
_MAX_MOVES = 4
_DRIVE = re.compile(r"\w+:")

Move = tuple[Word, Word]
"""The directory before a `cd`, and the one after it."""


@dataclass(frozen=True)
class DetailedScript(Script):
    """A `Script` that also says which command feeds which, and which `cd` may fail unnoticed."""

    sources: tuple[int | None, ...] = ()
    """For each command, the index of the one that feeds it through a pipe or through `$_`."""
    unchecked_moves: tuple[tuple[Move, ...], ...] = ()
    """For each command, the moves to its directory after which the script goes on if they fail."""
    operators: tuple[str, ...] = ()
    """For each redirection, `<`, `>` or `>>`."""


class ScriptBuilder:
    """A `Script` in the making."""

    def __init__(self) -> None:
        self.commands: list[Command] = []
        self.directory = Word(".")
        self.account = Account()
        self._redirections: list[Redirection] = []
        self._operators: list[str] = []
        self._assignments: list[Word] = []
        self._unresolved: dict[Unresolved, None] = {}
        self._sources: dict[int, int] = {}
        """By `id`, since two commands may be equal."""
        self._moves: dict[int, tuple[Move, ...]] = {}
        self._pending: list[Move] = []
        """The moves of the present statement, from whose failure `&&` shields its commands."""
        self._unchecked: dict[Word, Word] = {}
        """Where each unchecked `cd` started, by where it leads."""
        self.stops_on_error = False
        self._pushed: list[Word] = []
        self._depth = self._errors = 0

    def collect(self, text: str, read: Callable[[], object]) -> DetailedScript:
        """Call `read`, and return what it found of `text` before any limit stopped it."""
        try:
            if len(text) > MAX_LENGTH:
                raise LimitError(f"longer than {MAX_LENGTH:,} characters")
            read()
        except LimitError as error:
            self.note("limit", str(error))
        indexes = {id(command): index for index, command in enumerate(self.commands)}
        return DetailedScript(
            tuple(self.commands),
            tuple(self._redirections),
            tuple(self._assignments),
            tuple(self._unresolved),
            tuple(indexes.get(self._sources.get(id(command), 0)) for command in self.commands),
            tuple(self._moves[id(command)] for command in self.commands),
            tuple(self._operators),
        )

    def descend(self) -> None:
        """Count one more level of nesting, until `ascend`."""
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise LimitError(f"nested more than {MAX_DEPTH} levels deep")

    def ascend(self) -> None:
        """Leave the level of nesting that `descend` entered."""
        self._depth -= 1

    def note(self, kind: str, text: str) -> None:
        """Add an item to the script's `unresolved`."""
        self._unresolved[Unresolved(kind, str(text))] = None

    def syntax_error(self, text: str) -> None:
        """Note a syntax error. Raise `LimitError` if there are too many."""
        self.note("syntax", text)
        self._errors += 1
        if self._errors > MAX_ERRORS:
            raise LimitError(f"more than {MAX_ERRORS} syntax errors")

    def add(self, command: Command, position: int | None = None) -> None:
        """List a command, last or at `position`, and mark its unknown words."""
        self.commands.insert(len(self.commands) if position is None else position, command)
        self._moves[id(command)] = self._unchecked_moves_to(command.directory)
        for index, word in enumerate(command.argv):
            if not word.known:
                self.note("argument" if index else "command", word)

    def pipe(self, source: Command, command: Command) -> None:
        """Note that `source` feeds `command`, unless something else does."""
        self._sources.setdefault(id(command), id(source))

    def redirect(self, path: Word, *, writes: bool, appends: bool = False) -> None:
        """Add a redirection in the current directory."""
        self._operators.append(">>" if appends else ">" if writes else "<")
        self._redirections.append(Redirection(path, self.directory, writes))
        if not path.known:
            self.note("argument", path)

    def assign(self, name: str, values: Iterable[Word]) -> None:
        """Add an assignment for each value that a variable may get."""
        if len(name) > _MAX_NAME:
            self.note("limit", f"a variable's name of more than {_MAX_NAME} characters")
        else:
            self._assignments += (like(value, f"{name}={value}") for value in values)

    def change_directory(self, path: Word, expansions: str) -> None:
        """Go to `path`. An unknown path that starts with one of `expansions` stands alone."""
        start, self.directory = self.directory, _moved(self.directory, path, expansions)
        if self.directory not in (start, ".", ELSEWHERE) and path != "..":
            self._pending.append((start, self.directory))

    def end_statement(self, *, is_checked: bool = False) -> None:
        """Go on after a statement. Unless it `is_checked`, the script ignores a failed `cd`."""
        if not is_checked and not self.stops_on_error:
            self._unchecked |= {end: start for start, end in self._pending}
        self._pending.clear()

    def _unchecked_moves_to(self, directory: Word) -> tuple[Move, ...]:
        moves: list[Move] = []
        while directory in self._unchecked and len(moves) < _MAX_MOVES:
            moves.append((self._unchecked[directory], directory))
            directory = self._unchecked[directory]
        return tuple(moves)

    def push_directory(self) -> None:
        """Remember the directory, as `pushd` does."""
        self._pushed.append(self.directory)

    def pop_directory(self) -> None:
        """Go back to the remembered directory, as `popd` does."""
        self.directory = self._pushed.pop() if self._pushed else ELSEWHERE


def _moved(directory: Word, path: Word, expansions: str) -> Word:
    """Return where `path` leads from `directory`, with forward slashes."""
    text, known = path.replace("\\", "/"), path.known
    if drive := _DRIVE.match(text):
        if len(drive[0]) == 2 and text[2:3] != "/":  # each drive has a current directory
            return ELSEWHERE
    elif text.startswith("/"):
        current = _DRIVE.match(directory)
        if current and not text.startswith("//"):
            text = current[0] + text
    elif known or not text.startswith(tuple(expansions)):
        text, known = f"{directory}/{text}".removeprefix("./"), known and directory.known
    if len(text) > MAX_DIRECTORY_LENGTH:
        return ELSEWHERE
    if not known:
        return UnknownWord(text)
    if drive := _DRIVE.match(text):
        return Word(drive[0] + posixpath.normpath("/" + text[drive.end() :].lstrip("/")))
    return Word(posixpath.normpath(text))
