"""Masking the secrets in a call that is kept for the person to read, and no more than those."""

from __future__ import annotations

import re

from acp_core.policy.fingerprints import holds_secret
from acp_core.secrets import find_secrets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_core.policy.conversation import Marks

_MASK = "[redacted]"
# An agent could dress a command up as a secret, so what a shell acts on stays in sight.
_MASKED_RUN = r"[^\s$`();|&<>]++(?:[ \t]++[^\s$`();|&<>]++)*+"
# A word as a shell sees it, and then one that may have operators in it, as a password can.
_WORDS = (r"[^\s;|&<>()]{8,}+", r"\S{8,}+")
_KEY_MATERIAL = r"(?m)[\w+/=-]{16,}+|^[ \t+]*+[\w+/=]++\r?$"
_ENCODED_RUNS = (r"[\w+%-]{8,}+", r"[\w+/%.-]{8,}+")
_MAX_WINDOWS = 300_000


class Masker:
    """Masks the secrets of one call: those that look like one, and those that are `known`."""

    def __init__(self, known: list[Marks], call_text: str) -> None:
        self._known = [marks for marks in known if marks.lengths]
        # A reason or a path may quote one without the label that gave it away.
        self._in_call = {secret.value for secret in find_secrets(call_text)}
        self._windows_left = _MAX_WINDOWS
        self._done: dict[str, str] = {}

    def masked(self, text: str) -> str:
        """Return `text` with a mask in the place of each secret."""
        if text not in self._done:
            pieces, done = list[str](), 0
            for start, end in _merged(sorted(self._spans(text))):
                pieces += (text[done:start], _hidden(text[start:end]))
                done = end
            rest = "".join([*pieces, text[done:]])
            if self._known:
                for pattern in _WORDS:
                    rest = re.sub(pattern, lambda word: self._without_disguised(word[0]), rest)
            self._done[text] = rest
        return self._done[text]

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Yield the start and the end of each secret that stands in `text` as it is."""
        for secret in find_secrets(text):
            yield secret.start, secret.end
        for value in self._in_call:
            start = text.find(value)
            while start >= 0:
                yield start, start + len(value)
                start = text.find(value, start + len(value))
        cost = len(text) * sum(len(marks.lengths) for marks in self._known)
        if cost > self._windows_left:
            return  # `_without_disguised` then masks the whole word
        self._windows_left -= cost
        for marks in self._known:
            for length in marks.lengths:
                for start in range(len(text) - length + 1):
                    if text[start : start + length] in marks:
                        yield _widened(text, start, start + length)

    def _without_disguised(self, word: str) -> str:
        """Mask a known secret that is encoded, or broken up by quotes, within one word."""
        for pattern in _ENCODED_RUNS:
            if not self._holds_secret(word):
                return word
            word = re.sub(
                pattern, lambda run: _MASK if self._holds_secret(run[0]) else run[0], word
            )
        return _hidden(word) if self._holds_secret(word) else word

    def _holds_secret(self, word: str) -> bool:
        unquoted = re.sub(r"""['"\\]""", "", word)
        return any(holds_secret(form, marks) for form in {word, unquoted} for marks in self._known)


def _hidden(secret: str) -> str:
    if "\n" in secret:  # a key. Any line of it that is no key material could be a command
        return re.sub(_KEY_MATERIAL, _MASK, secret)
    return re.sub(_MASKED_RUN, _MASK, secret)


def _widened(text: str, start: int, end: int) -> tuple[int, int]:
    """Widen a span over the letters and digits next to it: it may be a piece of a long secret."""
    first, last = max(start - 32, 0), min(end + 32, len(text))
    while start > first and text[start - 1].isalnum():
        start -= 1
    while end < last and text[end].isalnum():
        end += 1
    return start, end


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Join those of the sorted `spans` that touch."""
    merged: list[tuple[int, int]] = []
    for start, end in spans:
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
