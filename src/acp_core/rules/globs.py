"""The one kind of pattern in a rule: `*`, `?`, `[a-z]` and `{a,b}`.

There are no regular expressions, so no pattern can take more than the text's length times its own.
"""

from __future__ import annotations

import re
from fnmatch import fnmatchcase

from acp_core.rules.budget import spend, spend_once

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
        spend(3 + len(text) // 20)
        group = re.search(r"\{([^{},]*+,[^{}]*+)\}", text) if "{" in text else None
        if group is None:
            done.append(text)
        else:
            choices = group[1].split(",")[::-1]
            spend(len(choices) * (1 + len(text) // 1000))
            pending += [text[: group.start()] + each + text[group.end() :] for each in choices]
        if len(done) + len(pending) > MAX_ALTERNATIVES:
            raise PatternError(f"its braces stand for more than {MAX_ALTERNATIVES:,} patterns")
    return list(dict.fromkeys(done))


def fits(text: str, pattern: str) -> bool:
    """Return whether a whole text fits a pattern that has no braces left."""
    if "?" in pattern or "[" in pattern:
        spend_once(pattern, 100 + 20 * len(pattern))  # to compile it
        spend(2 + len(pattern) * (len(text) if "*" in pattern else 1) // 200)
        return fnmatchcase(text, pattern.replace("[^", "[!"))
    if "*" not in pattern:
        spend(1)
        return text == pattern
    spend(2 + len(pattern) // 10 + len(text) // 1000)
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
    spend(1 + len(text) // 1000)
    lower = text.lower()
    return any(fits(lower, pattern) for pattern in patterns)


def _could_start_with(pattern: str, start: str) -> bool:
    """Return whether some text that has this start could fit a pattern."""
    spend(2 + len(pattern) // 50)
    fixed = re.split(r"[*?[]", pattern, maxsplit=1)[0]
    return fixed.startswith(start) or (fixed != pattern and start.startswith(fixed))


def clue_in(pattern: str) -> str:
    """Return a text that any path which fits a pattern must hold, for a quick test."""
    before_class = pattern.removeprefix("~").partition("[")[0]
    pieces = before_class.replace("*", "/").replace("?", "/").split("/")
    return max((piece for piece in pieces if piece != "."), key=len, default="")


def could_become(text: str, patterns: Sequence[str]) -> bool:
    """Return whether a text in which the shell fills something in could fit one of the patterns."""
    spend(1 + len(text) // 100)
    start = re.split(r"[$`]", text, maxsplit=1)[0].lower()
    return any(_could_start_with(pattern, start) for pattern in patterns)
