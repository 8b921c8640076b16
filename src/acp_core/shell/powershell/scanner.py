"""The place in a PowerShell text, and the classes of characters that PowerShell knows."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from acp_core.shell.script_builder import ScriptBuilder
    from acp_core.word import Word

# For use inside a character class. PowerShell takes typographic quotes and dashes for plain ones.
SINGLE_QUOTES = "'\u2018\u2019\u201a\u201b"
DOUBLE_QUOTES = '"\u201c\u201d\u201e'
DASHES = "\u2013\u2014\u2015\\-"
SPACES = " \t\f\v\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
WORD_ENDS = SPACES + "\r\n&(),;{|}"
AT_WORD_END = f"(?![^{WORD_ENDS}])"

_BLANK = rf"[{SPACES}]++|`(?:\r\n|[\r\n{SPACES}])|<#(?s:.*?)(?:#>|\Z)|#[^\r\n]*+"
_BLANKS = re.compile(f"(?:{_BLANK})*+")
_LINES = re.compile(rf"(?:{_BLANK}|[\r\n]++)*+")
_EXCERPT = 200


class Scanner:
    """A text, and how far it has been read."""

    def __init__(self, text: str, found: ScriptBuilder) -> None:
        self.text, self.at, self.found = text, 0, found

    def peek(self, count: int = 1) -> str:
        """Return the next characters, without moving on."""
        return self.text[self.at : self.at + count]

    def sees(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Return the match of a pattern here, without moving on."""
        return pattern.match(self.text, self.at)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Pass over `pattern` if it comes next, and return the match."""
        match = self.sees(pattern)
        if match:
            self.found.account.spend(1)
            self.at = match.end()
        return match

    def accept(self, literal: str) -> bool:
        """Pass over `literal` if it comes next."""
        if not self.text.startswith(literal, self.at):
            return False
        self.found.account.spend(1)
        self.at += len(literal)
        return True

    def expect(self, literal: str) -> bool:
        """Pass over empty lines and then `literal`, or mark a syntax error."""
        self.skip_lines()
        accepted = self.accept(literal)
        if not accepted:
            self.error()
        return accepted

    def skip_blanks(self) -> str:
        """Pass over spaces and comments within the line, and return the next character."""
        return self._skip(_BLANKS)

    def skip_lines(self) -> str:
        """Pass over spaces, comments and line ends, and return the next character."""
        return self._skip(_LINES)

    def take_after_lines(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Take `pattern` from this line or a later one. Stay in place if it does not come next."""
        start = self.at
        self.skip_lines()
        match = self.take(pattern)
        if not match:
            self.at = start
        return match

    def since(self, start: int) -> str:
        """Return the text from `start` up to here."""
        return self.text[start : self.at]

    def excerpt(self, start: int) -> str:
        """Return the beginning of what has been read since `start`."""
        return self.text[start : min(self.at, start + _EXCERPT)]

    def error(self, start: int | None = None) -> None:
        """Mark a syntax error here, or at `start`."""
        start = self.at if start is None else start
        self.found.syntax_error(self.text[start : start + _EXCERPT] or self.text[-_EXCERPT:])

    def skip_error(self) -> None:
        """Mark a syntax error, and pass over the character that caused it."""
        self.error()
        self.at = min(self.at + 1, len(self.text))

    def read_other(self, text: str, read: Callable[[], Word | None]) -> Word | None:
        """Call `read` on another text, come back, and return its result."""
        before = self.text, self.at
        self.text, self.at = text, 0
        result = read()
        self.text, self.at = before
        return result

    def _skip(self, pattern: re.Pattern[str]) -> str:
        match = self.sees(pattern)
        assert match  # it can match nothing
        self.at = match.end()
        return self.peek()
