"""The effects that a table's row gives a call."""

from __future__ import annotations

from acp_core.inline.call import Call
from acp_core.inline.library import File, Request, Run
from acp_core.inline.reading import Reading
from acp_core.inline.results import RESULTS
from acp_core.inline.values import (
    OWN_FUNCTION,
    START,
    UNKNOWN,
    Items,
    Matches,
    Value,
    as_word,
    concatenate,
    from_start,
    resolve,
)
from acp_core.word import UnknownWord, Word

_CWD, _SHELL = (None, "cwd"), (None, "shell")


class Findings:
    """Collects the effects of calls, each once, in the order of the code."""

    def __init__(self) -> None:
        self.is_complete = True
        # The keys say whether words are known, since a Word equals an UnknownWord with its text.
        self._files: dict[object, tuple[str, Word, bool]] = {}
        self._replaced: set[Word] = set()
        self._commands: dict[object, tuple[Word | tuple[Word, ...], Word | None]] = {}
        self._urls: dict[Word, bool] = {}

    def reading(self) -> Reading:
        """Return all that has been found."""
        reading = Reading(is_complete=self.is_complete)
        reading.files = list(self._files.values())
        reading.replaced = self._replaced
        reading.commands = list(self._commands.values())
        reading.urls = list(self._urls.items())
        return reading

    def add_file(self, row: File, call: Call, result: str | None = None) -> None:
        """Note a use of a file. A function whose `result` is a pattern lists that pattern."""
        value = call.get(row.path)
        if result is not None and isinstance(found := RESULTS[result](call), Matches):
            value = found.pattern
        elif row.default is not None and not call.has(row.path):
            value = Word(row.default)
        if type(value) is int and 0 <= value <= 2:
            return  # stdin, stdout or stderr
        path = from_start(resolve(call.directory(), value if isinstance(value, Word) else UNKNOWN))
        recursive = row.recursive
        if not isinstance(recursive, bool):
            recursive = call.may_be_true(recursive)
        for use in _uses(row, call):
            self._files[use, path, path.known, recursive] = (use, path, recursive)
        if _replaces(row, call):
            self._replaced.add(path)

    def add_command(self, row: Run, call: Call) -> None:
        """Note a subprocess."""
        directory = call.directory()
        if call.has(_CWD) and call.get(_CWD) is not False:
            directory = resolve(directory, as_word(call.get(_CWD)))
        given = call.get(row.command)
        words = _words_of(given)
        if (
            row.arguments
            and call.has(row.arguments)
            and call.get(row.arguments) is not OWN_FUNCTION
        ):
            words += _words_of(call.get(row.arguments))
        if any(isinstance(value, Word) for value in call.arguments[1:]):
            self.is_complete = False  # such as another program to run, or a mode for writing to it
        has_shell = row.shell or (call.has(_SHELL) and call.may_be_true(_SHELL))
        # A shell line may change its directory before it uses a path.
        words = [_as_argument(word, UNKNOWN if has_shell else directory) for word in words]
        words = words or [UNKNOWN]
        command: Word | tuple[Word, ...] = tuple(words)
        if has_shell:
            # Node joins the words with spaces. Python gives the shell only the first as its line.
            command = words[0] if isinstance(given, Items) else _with_spaces(words)
            is_usual_shell = not call.has(_SHELL) or isinstance(call.get(_SHELL), bool)
            if not command.known or not is_usual_shell or isinstance(given, Items):
                self.is_complete = False  # an unknown part of a line can hold any command
        elif not words[0].known or " " in words[0]:  # Windows would split that into arguments
            self.is_complete = False
        place = None if directory == START else from_start(directory)
        self._commands[command, place, *(word.known for word in words)] = (command, place)

    def add_request(self, row: Request, call: Call) -> None:
        """Note a network request."""
        url = _as_argument(as_word(call.get(row.url)), UNKNOWN)
        if not url.lower().startswith(("http://", "https://")):
            self.is_complete = False  # it may be a `file:` URL
        sends = row.sends or any(map(call.may_be_true, row.body))
        self._urls[url] = sends or self._urls.get(url, False)


def _uses(row: File, call: Call) -> list[str]:
    """Return how a call uses its file, going by its mode if it has one."""
    if row.mode is None or row.use == "write" or not (call.has(row.mode) or call.has_more):
        return [row.use]
    mode = call.get(row.mode)
    if not isinstance(mode, Word) or not mode.known or "+" in mode:
        return ["read", "write"]
    return ["write"] if any(letter in mode for letter in "wax") else ["read"]


def _replaces(row: File, call: Call) -> bool:
    if row.mode is None or not call.has(row.mode):
        return row.replaces
    mode = call.get(row.mode)
    return isinstance(mode, Word) and mode.known and "w" in mode and "x" not in mode


def _words_of(value: Value) -> list[Word]:
    """Return a list's words, or a single value as one word."""
    if isinstance(value, Items):
        return [as_word(item) for item in value.values]
    return [value.pattern if isinstance(value, Matches) else as_word(value)]


def _as_argument(word: Word, directory: Word) -> Word:
    """Return a word without the `START` marker, for a program that runs in `directory`."""
    if START not in word:
        return word
    if directory == START and word.partition("/")[0] == START and START not in word[1:]:
        return type(word)(f".{word[1:]}")
    return UnknownWord(word.replace(START, "${UNKNOWN}"))


def _with_spaces(words: list[Word]) -> Word:
    parts = [part for word in words for part in (Word(" "), word)]
    return concatenate(parts[1:])
