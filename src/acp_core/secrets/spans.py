"""What the modules that search for secrets share."""

from __future__ import annotations

import re
from functools import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

Span = tuple[int, int, str, str]
"""The start, end, kind and confidence of a finding."""

SEPARATOR = "\n-----\n"
"""What `find_in_each` puts between texts. Every pattern stops at it as at the end of a text."""

GAP = r"(?:[\s+]|\\[nrt]|(?<![\w.])\d{1,7}+[\t?:|]){1,80}+"
"""A pattern for white space that may span lines, with the numbers that a tool puts before them.

Text is searched as ASCII, so an arrow after a line number has become a question mark.
"""

compiled = cache(re.compile)
"""`re.compile` for a loop: it finds a pattern again several times as fast."""


def matches_after(start: str, rest: str, text: str) -> Iterator[re.Match[str]]:
    """Return the matches of the fixed text `start` followed by the pattern `rest`."""
    return re.finditer(re.escape(start) + rest, text) if start in text else iter(())


def line_before(text: str, position: int, limit: int) -> str:
    """Return at most `limit` characters of the line that leads up to `position`."""
    return text[max(position - limit, 0) : position].rpartition("\n")[2]
