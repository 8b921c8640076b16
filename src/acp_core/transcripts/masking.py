"""Masking the secrets of a conversation in the texts that a report quotes."""

import re
from base64 import b64encode, urlsafe_b64encode
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from acp_adapters.transcripts.reader import Step
from acp_core.secrets import find_secrets, redact_secrets
from acp_core.secrets.structured import searchable_text

_MASK = "[redacted]"
_SHOWN, _SEARCHED = 300, 2000
_SHORTEST, _PIECE, _LONGEST = 6, 16, 8192


class Masker:
    """Masks each secret that stands anywhere in a conversation, even encoded or in part.

    A password that was read from a file looks like any other word in a later command.
    """

    def __init__(self, steps: Iterable[Step]) -> None:
        texts = (searchable_text(step.payload) for step in steps)
        values = {secret.value[:_LONGEST] for text in texts for secret in find_secrets(text)}
        forms = {form for value in values if len(value) >= _SHORTEST for form in _forms(value)}
        self._forms = sorted(forms, key=lambda form: (-len(form), form))
        self._pieces = {piece for form in forms for piece in _pieces(form, step=_PIECE // 2)}

    def masked(self, text: str) -> str:
        """Return the start of a text from `excerpt`, without any secret."""
        for form in self._forms:
            text = text.replace(form, _MASK)
        text = re.sub(r"\S+", self._masked_word, text)
        return text if len(text) <= _SHOWN else f"{text[:_SHOWN]}..."

    def _masked_word(self, word: re.Match[str]) -> str:
        return word[0] if self._pieces.isdisjoint(_pieces(word[0], step=1)) else _MASK


def excerpt(text: str) -> str:
    """Return as much of a text as is worth keeping, without what looks like a secret.

    It is cut between words, since half a secret would not be recognised later.
    """
    text = redact_secrets(text)
    if len(text) <= _SEARCHED:
        return text
    kept = text[:_SEARCHED]
    return kept[: max(*map(kept.rfind, ' \n"'), 0)] + " ..."


def _forms(value: str) -> Iterator[str]:
    """Yield a value as it is, percent-encoded, in hex, and in base64 at each alignment."""
    data = value.encode(errors="replace")
    yield from (value, quote(data, safe=""), data.hex(), data.hex().upper())
    for shift in range(3):
        whole_groups = data[shift : len(data) - (len(data) - shift) % 3]
        if len(whole_groups) >= _SHORTEST:
            yield b64encode(whole_groups).decode()
            yield urlsafe_b64encode(whole_groups).decode()


def _pieces(text: str, step: int) -> Iterator[str]:
    return (text[start : start + _PIECE] for start in range(0, len(text) - _PIECE + 1, step))
