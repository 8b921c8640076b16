"""The one kind of pattern in a rule: `*`, `?`, `[a-z]` and `{a,b}`.

There are no regular expressions, so no pattern can take more than the text's length times its own.
"""

from __future__ import annotations

import re
from fnmatch import fnmatchcase

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# How well something fits. `min` is "and", and `max` is "or".
NO, MAYBE, YES = 0, 1, 2
ANY_WORDS, END = "**", "$"
MAX_ALTERNATIVES = 1000


class PatternError(ValueError):
    """A pattern cannot be used. The message says why."""


def alternatives(pattern: str) -> list[str]:
    """Return the patterns that `{a,b}` stands for. Braces with no comma are plain text."""
    done, pending = [], [pattern]
    while pending:
        text = pending.pop()
        group = re.search(r"\{([^{},]*+,[^{}]*+)\}", text) if "{" in text else None
        if group is None:
            done.append(text)
        else:
            choices = reversed(group[1].split(","))
            pending += [text[: group.start()] + each + text[group.end() :] for each in choices]
        if len(done) + len(pending) > MAX_ALTERNATIVES:
            raise PatternError(f"its braces stand for more than {MAX_ALTERNATIVES:,} patterns")
    return list(dict.fromkeys(done))


def fits(text: str, pattern: str) -> bool:
    """Return whether a whole text fits a pattern that has no braces left."""
    if "?" in pattern or "[" in pattern:
        return fnmatchcase(text, pattern)
    if "*" not in pattern:
        return text == pattern
    # This is the common case, and to compile it would cost a hook more than to match it.
    first, *middle, last = pattern.split("*")
    position, end = len(first), len(text) - len(last)
    if position > end or not text.startswith(first) or not text.endswith(last):
        return False
    for piece in middle:
        position = text.find(piece, position, end)
        if position < 0:
            return False
        position += len(piece)
    return True


def fits_any(text: str, patterns: Sequence[str]) -> bool:
    """Return whether a text, in any case, fits one of some patterns, which are in lower case."""
    lower = text.lower()
    return any(fits(lower, pattern) for pattern in patterns)


def could_start_with(pattern: str, start: str) -> bool:
    """Return whether some text that has this start could fit a pattern."""
    fixed = re.split(r"[*?[]", pattern, maxsplit=1)[0]
    return fixed.startswith(start) or (fixed != pattern and start.startswith(fixed))


def clue_in(pattern: str) -> str:
    """Return a text that any path which fits a pattern must hold, for a quick test."""
    before_class = pattern.removeprefix("~").removeprefix("./").partition("[")[0]
    return max(re.split(r"[*?/]", before_class), key=len)
