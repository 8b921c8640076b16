"""Remembering a secret by its hash, and finding it again in a later call."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_core.policy.conversation import Marks
    from acp_core.secrets import Secret

_SHORTEST, _PIECE = 8, 16
_MAX_WINDOWS = 300_000


def pieces(secret: Secret) -> Iterator[str]:
    """A long secret is also known by its parts, so that half of it is recognised too."""
    # The start of a key or a JWT is the same in all of its kind.
    shared = {"private-key": 96, "jwt": secret.value.rfind(".") + 1}.get(secret.kind)
    if shared is None and len(secret.value) >= _SHORTEST:
        yield secret.value[:200]
    if secret.kind in ("assignment", "url-password", "seed-phrase"):
        return
    runs = re.findall(
        r"[\w+/=-]{16,}", re.sub("-----[A-Z ]+-----", "", secret.value[:8192])[shared or 0 :]
    )
    for run in runs:
        yield from (run[end - _PIECE : end] for end in range(len(run), _PIECE + 7, -_PIECE))


def holds_secret(text: str, known: Marks) -> bool:
    """As it is, percent-encoded, or in base64 or hex."""
    if not known.lengths:
        return False
    room = _MAX_WINDOWS
    for form in _forms(text):
        runs = dict.fromkeys(re.findall(r"\S{8,}+", form))
        # Every position is tried while that is cheap, and after that only whole words.
        for run in (*runs, *([form] if len(form) < 2000 else [])):
            if (cost := len(run) * len(known.lengths)) <= room:
                room -= cost
                parts = (run[i : i + n] for n in known.lengths for i in range(len(run) - n + 1))
            else:
                words = (
                    w for gap in ("[\"'`=&,;]", r"[^\w+/-]", r"[^\w-]") for w in re.split(gap, run)
                )
                parts = (part for word in words for part in (word[:200], word[-_PIECE:]))
            if any(part in known for part in parts):
                return True
    return False


def _forms(text: str) -> Iterator[str]:
    import binascii

    yield text
    if "%" in text:
        from urllib.parse import unquote

        yield (text := unquote(text))
    runs = [run[:8192] for run in dict.fromkeys(re.findall(r"[\w+/-]{12,}+", text, re.ASCII))][:500]
    decoded: list[bytes] = []
    for run in runs:
        standard = run.replace("-", "+").replace("_", "/")
        # What stands before the encoded text, such as a URL's path, shifts it.
        shifted = (standard[shift:] for shift in range(4))
        decoded += (binascii.a2b_base64(each + "A" * (-len(each) % 4)) for each in shifted)
        decoded += map(bytes.fromhex, re.findall("(?:[0-9a-fA-F]{2}){8,}+", run))
    yield " ".join(found.decode() for data in decoded for found in re.findall(rb"[ -~]{8,}+", data))
