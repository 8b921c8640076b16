"""From the parts of a word to the words that bash makes of it."""

from __future__ import annotations

import re
from itertools import pairwise

from acp_core.word import UnknownWord, UnquotedWord, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.shell.tokens import Outline

BARE, QUOTED, EXPANSION = "bare", "quoted", "expansion"
_MAX_EXPANDED = 4096  # characters, of all the words that braces make of one
_MAX_GROWTH = 32

# Below, a part that is not bare is written as its index between two NULs, which no command holds.
_PART = re.compile("\0(\\d+)\0")
_PATTERN = re.compile(r"[*?]|^~|[=:]~")
_RANGE = re.compile(r"(?:(-?\d{1,9})\.\.(-?\d{1,9})|([A-Za-z])\.\.([A-Za-z]))(?:\.\.(-?\d{1,9}))?")
_ESCAPE = r"(?s)\\(x[\da-fA-F]{1,2}|u[\da-fA-F]{1,4}|U[\da-fA-F]{1,8}|[0-7]{1,3}|c.|.)"
_LETTERS = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?", strict=True))


class Raw:
    """A word as it was read."""

    def __init__(self) -> None:
        self.parts: list[tuple[str, str]] = []
        self.inner: list[Outline] = []
        """The substitutions in it."""
        self.may_split = False
        """Whether it has a variable or a substitution outside quotes."""

    @property
    def text(self) -> str:
        return "".join(text for _, text in self.parts)

    @property
    def keyword(self) -> str | None:
        """The text, if no part of it is quoted or expanded, so that it can be a keyword."""
        return self.text if all(kind == BARE for kind, _ in self.parts) else None

    def whole(self) -> Word:
        """Return this as one word, for a place where bash expands neither braces nor globs."""
        known = all(kind != EXPANSION for kind, _ in self.parts) and self.parts[:1] != [(BARE, "~")]
        return (Word if known and not self.masked().startswith("~") else UnknownWord)(self.text)

    def masked(self) -> str:
        """Return the text with a placeholder for each part that is quoted or expanded."""
        return "".join(t if kind == BARE else f"\0{i}\0" for i, (kind, t) in enumerate(self.parts))

    def words(self) -> list[Word]:
        """Return the words that brace expansion makes of this one."""
        masked = self.masked()
        room = min(_MAX_EXPANDED, _MAX_GROWTH * len(masked))
        texts = (
            _braces(masked, room)
            if "{" in masked and ("," in masked or ".." in masked)
            else [masked]
        )
        if texts is None:
            return [UnknownWord(self.text)]
        return [self._unmasked(text) for text in texts if text]

    def _unmasked(self, masked: str) -> Word:
        parts = [self.parts[int(index)] for index in _PART.findall(masked)]
        unknown = _PATTERN.search(masked) or "]" in masked.partition("[")[2]
        unknown = unknown or any(kind == EXPANSION for kind, _ in parts)
        text = _PART.sub(lambda found: self.parts[int(found[1])][1], masked)
        if unknown:
            return UnquotedWord(text) if self.may_split else UnknownWord(text)
        return Word(text)


def expand_braces(text: str) -> list[str]:
    """Return the texts that braces make of a pattern such as `*.{js,ts}`."""
    return _braces(text, _MAX_EXPANDED) or [text]


def _braces(text: str, room: int) -> list[str] | None:
    """The words that braces make of `text`. None if they would fill more than `room`."""
    done, waiting = [], [text]
    room *= 8  # the forms on the way count too
    while waiting:
        current = waiting.pop()
        if (room := room - len(current) - 1) < 0:
            return None
        group = _first_group(current, room)
        if group is None:
            done.append(current)
            continue
        start, end, choices = group
        if len(choices) * (len(current) - (end - start)) > room or not choices:
            return None
        waiting += [current[:start] + choice + current[end:] for choice in reversed(choices)]
    return done


def _first_group(text: str, room: int) -> tuple[int, int, list[str]] | None:
    """Return where the leftmost `{a,b}` lies, and its choices: none, if they are too many."""
    opened: list[list[int]] = []
    best: list[int] | None = None
    for found in re.finditer("[{},]", text):
        if found[0] == "{":
            opened.append([found.start()])
        elif opened:
            marks = opened[-1] if found[0] == "," else opened.pop()
            marks.append(found.start())
            counts = found[0] == "}" and (
                len(marks) > 2 or _RANGE.fullmatch(text, marks[0] + 1, marks[1])
            )
            best = marks if counts and (best is None or marks[0] < best[0]) else best
    if best is None:
        return None
    choices = [text[start + 1 : end] for start, end in pairwise(best)]
    return best[0], best[-1] + 1, choices if len(choices) > 1 else _sequence(choices[0], room)


def _sequence(text: str, room: int) -> list[str]:
    first, last, *step = text.split("..")
    low, high = (ord(end) if end.isalpha() else int(end) for end in (first, last))
    sign = 1 if low <= high else -1
    values = range(low, high + sign, sign * (abs(int(step[0])) or 1 if step else 1))
    if len(values) > room:
        return []
    padded = any(re.match(r"-?0\d", end) for end in (first, last))
    width = max(len(first), len(last)) * padded
    return [chr(value) if first.isalpha() else f"{value:0{width}}" for value in values]


def ansi_c(text: str) -> str:
    """The value of `$'text'`. A NUL ends it."""

    def value(found: re.Match[str]) -> str:
        kind, rest = found[1][0], found[1][1:]
        if kind in "01234567" or (kind == "x" and rest):
            byte = int(rest, 16) if kind == "x" else int(found[1], 8) & 0xFF
            return bytes([byte]).decode(errors="surrogateescape")
        if kind in "uU" and rest:
            return chr(min(int(rest, 16), 0x10FFFF))
        return chr(ord(rest) & 0x1F) if rest else _LETTERS.get(kind, found[0])

    decoded = re.sub(_ESCAPE, value, text).partition("\0")[0]
    try:  # bytes that were written one by one may make a character
        return decoded.encode(errors="surrogateescape").decode(errors="surrogateescape")
    except UnicodeError:
        return decoded
