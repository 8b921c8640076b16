"""Finding secrets in text, and putting markers in their place.

Each module that this one calls finds one family of secrets. All of them look for fixed text first
and compile a pattern only once they have seen it, since a hook pays for each on every call. No
pattern can be retried over the same long stretch, so the time is linear.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from acp_core.secrets import assignments, credentials, formats, known
from acp_core.secrets.names import possible_labels
from acp_core.secrets.spans import SEPARATOR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_core.secrets.spans import Span

__all__ = [
    "KINDS",
    "Secret",
    "find_in_each",
    "find_secrets",
    "possible_labels",
    "redact_secrets",
    "with_markers",
]

_OTHER_KINDS = "private-key assignment url-password bearer-token basic-auth seed-phrase".split()
KINDS = frozenset([*(row[0] for row in known.FORMATS), *_OTHER_KINDS])
"""Every value of `Secret.kind`."""

_CONFIDENCES = ("low", "medium", "high")


@dataclass(frozen=True)
class Secret:
    """A secret, and where it stands in the text that was searched."""

    kind: str
    start: int
    end: int
    value: str = field(repr=False)
    """`text[start:end]`."""
    confidence: str = field(default="high", compare=False)
    """How likely the value is to be a real secret.

    It is "high" for a known format or a private key, "medium" for a labelled value that may well
    be real, and "low" for one that reads as made up.
    """


def find_secrets(text: str) -> list[Secret]:
    """Return the known tokens, private keys and labelled secrets in `text`, in order and apart."""
    # One character for each of the text's, so that positions carry over.
    plain = text if text.isascii() else text.encode("ascii", "replace").decode()
    merged: list[Span] = []
    for start, end, kind, confidence in sorted(_spans(plain), key=lambda span: span[0]):
        if merged and start < merged[-1][1]:
            first_start, first_end, first_kind, first_confidence = merged[-1]
            higher = max(confidence, first_confidence, key=_CONFIDENCES.index)
            merged[-1] = (first_start, max(end, first_end), first_kind, higher)
        else:
            merged.append((start, end, kind, confidence))
    return [
        Secret(kind, start, end, text[start:end], confidence)
        for start, end, kind, confidence in merged
    ]


def _spans(text: str) -> Iterator[Span]:
    """Yield every finding in ASCII text. Of two that start together, the first gives the kind."""
    yield from formats.tokens(text)
    yield from formats.private_keys(text)
    lower = text.lower()
    yield from credentials.find(text, lower)
    yield from assignments.find(text, lower)
    if "Secret" in text and "kind" in text:
        from acp_core.secrets import kubernetes

        yield from kubernetes.find(text)


def find_in_each(texts: list[str]) -> dict[int, list[Secret]]:
    """Return the secrets of each text that has any, by the text's index.

    The texts are searched as one, since to start a search costs as much as to scan a kilobyte.
    """
    found: dict[int, list[Secret]] = {}
    index = offset = 0
    for secret in find_secrets(SEPARATOR.join(texts)):
        while secret.start >= offset + len(texts[index]):
            offset += len(texts[index]) + len(SEPARATOR)
            index += 1
        start, end = secret.start - offset, secret.end - offset
        moved = Secret(secret.kind, start, end, secret.value, secret.confidence)
        found.setdefault(index, []).append(moved)
    return found


def redact_secrets(text: str) -> str:
    """Return `text` with `[redacted KIND]` in the place of each secret."""
    return with_markers(text, find_secrets(text))


def with_markers(text: str, secrets: list[Secret]) -> str:
    """Return `text` with `[redacted KIND]` in the place of each of these `secrets`."""
    pieces, done = list[str](), 0
    for secret in secrets:
        pieces += (text[done : secret.start], f"[redacted {secret.kind}]")
        done = secret.end
    return "".join([*pieces, text[done:]])
