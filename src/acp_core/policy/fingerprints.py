"""Remembering a secret by the hashes of its pieces, and finding those again in a later call."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_core.policy.conversation import Marks
    from acp_core.secrets import Secret

_SHORTEST, _PIECE = 8, 16
# These many characters at the start are the same in all keys, or all tokens, of one kind.
_KEY_HEADER_LENGTH, _PREFIX_LENGTH = 96, 8
_MAX_WINDOWS = 300_000
_MAX_DECODED = 1_000_000
# These are documents in base64, and only the signature at the end is each one's own.
_ENCODED_DOCUMENTS = ("encoded-jwt", "1password-token", "sentry-token", "aws-bedrock-key")
# The parts of these are often words, so only their end stands for them.
_MADE_OF_WORDS = ("assignment", "url-password", "seed-phrase")


def pieces(secret: Secret) -> Iterator[str]:
    """Yield the pieces by which a secret is known. Half of a long one is thus recognised too."""
    # The start of a key or a JWT is the same in all of its kind.
    shared = {"private-key": _KEY_HEADER_LENGTH, "jwt": secret.value.rfind(".") + 1}.get(
        secret.kind, 0
    )
    if secret.kind in _ENCODED_DOCUMENTS:
        shared = max(len(secret.value) - 3 * _PIECE, 0)
    if not shared and len(secret.value) >= _SHORTEST:
        yield secret.value[-_PIECE:]
    if secret.kind in _MADE_OF_WORDS and not re.fullmatch(r"(?=.*\d)[A-Za-z\d+/=]+", secret.value):
        return
    body = re.sub("-----[A-Z ]+-----", "", secret.value[:8192])[shared:]
    for run in re.findall(r"[\w+/=-]{16,}", body):
        yield from (
            run[end - _PIECE : end] for end in range(len(run), _PIECE + _PREFIX_LENGTH - 1, -_PIECE)
        )


def holds_secret(text: str, known: Marks) -> bool:
    """Return whether a known piece of a secret is in a text."""
    return bool(Search(text, known).found)


class Search:
    """A search of one text for known pieces: as they are, percent-encoded, or in base64 or hex."""

    def __init__(self, text: str, known: Marks) -> None:
        self.found: set[str] = set()
        self.is_complete = not known.is_full
        """False if a secret could be there unnoticed, since the text or the memory is too large."""
        self._known, self._windows_left = known, _MAX_WINDOWS
        if known.lengths:
            for form in self._forms(text):
                self.found.update(part for part in self._parts(form) if part in known)

    def _parts(self, text: str) -> Iterator[str]:
        """Yield what stands at every position while that is cheap, and after that whole words."""
        lengths = self._known.lengths
        # Only a passphrase has spaces in it, so a long text is searched word by word.
        runs = [text] if len(text) < 10_000 else dict.fromkeys(re.findall(r"\S{8,}+", text))
        for run in runs:
            cost = len(run) * len(lengths)
            if cost <= self._windows_left:
                self._windows_left -= cost
                yield from (run[i : i + n] for n in lengths for i in range(len(run) - n + 1))
                continue
            self.is_complete = False
            for gap in ("[\"'`=&,;]", r"[^\w+/-]", r"[^\w-]"):
                for word in re.split(gap, run):
                    yield from (word[:200], word[-_PIECE:])

    def _forms(self, text: str) -> Iterator[str]:
        yield text
        if "%" in text:
            from urllib.parse import unquote

            text = unquote(text)
            yield text
        if len(text) > _MAX_DECODED:
            self.is_complete = False
        runs = dict.fromkeys(re.findall(r"[\w+/-]{12,}+", text[:_MAX_DECODED], re.ASCII))
        decoded = [data for run in runs for data in _decodings(run)]
        yield " ".join(
            each.decode() for data in decoded for each in re.findall(rb"[ -~]{8,}+", data)
        )


def _decodings(run: str) -> Iterator[bytes]:
    """Yield what a run of characters says if it is base64 or hex."""
    import binascii

    standard = run.replace("-", "+").replace("_", "/")
    # What stands before the encoded text, such as a URL's path, shifts it.
    for shift in range(4):
        shifted = standard[shift:]
        yield binascii.a2b_base64(shifted + "A" * (-len(shifted) % 4))
    for digits in re.findall("[0-9a-fA-F]{16,}+", run):
        for shifted in (digits, digits[1:]):
            yield bytes.fromhex(shifted[: len(shifted) // 2 * 2])
