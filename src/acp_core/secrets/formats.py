"""Finding the secrets that need no label: tokens of a known format, and private keys."""

from __future__ import annotations

import re

from acp_core.secrets import known, values
from acp_core.secrets.spans import line_before, matches_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_core.secrets.spans import Span

# Every token has this many characters in a row that are letters, digits or these signs.
_SHORTEST, _SIGNS = 20, "_-.+/=~|:@"
_MASK = bytes(
    ord("x" if chr(code).isalnum() or chr(code) in _SIGNS else " ") for code in range(256)
)
_LONGEST_LEAD = 40
# What stands in for the secret part of a token in a manual.
_FILLER = r"(?i)x{6,}+|example|placeholder|redacted|your[_-]?(?:[a-z]{2,12}+[_-]){0,4}[a-z]{0,12}+"
_FILLER_STARTS = ("xxxxxx", "example", "placeholder", "redacted", "your")

_KEY = (
    r"-----BEGIN [A-Z0-9 ]{0,20}?PRIVATE KEY(?: BLOCK)?-----((?:[^-]++|-(?!----))*+)"
    r"(-----END [A-Z0-9 ]{1,40}+-----)?"
)
_BASE64 = "[A-Za-z0-9+/=]"


def tokens(text: str) -> Iterator[Span]:
    """Yield each token of a format in contract/secrets/formats.toml."""
    # There are some 200 prefixes, so they are first looked for in the little that may be a token.
    candidates = "\n".join(set(_long_runs(text)))
    if not candidates:
        return
    for kind, prefixes, rest, lead, starts_a_word, must_look_generated, confidence in known.FORMATS:
        for prefix in prefixes:
            if prefix not in candidates:
                continue
            for found in matches_after(prefix, rest, text):
                start = _start_of_lead(text, found.start(), lead) if lead else found.start()
                if start is None or (starts_a_word and _is_inside_a_word(text, start)):
                    continue
                token = text[start : found.end()]
                body = token.replace(prefix, "", 1)
                if must_look_generated and not values.looks_generated(body):
                    continue
                if token not in known.PUBLISHED and not _is_placeholder(body):
                    yield start, found.end(), kind, confidence


def _long_runs(text: str) -> Iterator[str]:
    """Yield each run of the characters of tokens that is long enough to hold one."""
    # To search a mask for fixed text is several times as fast as to match a class of characters.
    mask, shortest = text.encode().translate(_MASK) + b" ", b"x" * _SHORTEST
    end = 0
    while (start := mask.find(shortest, end)) >= 0:
        end = mask.find(b" ", start)
        yield text[start:end]


def _start_of_lead(text: str, position: int, lead: str) -> int | None:
    """Return where the match of `lead` that ends at `position` starts, if there is one."""
    found = re.search(lead + "$", line_before(text, position, _LONGEST_LEAD))
    return position - len(found[0]) if found else None


def _is_inside_a_word(text: str, position: int) -> bool:
    r"""Return whether a letter or digit comes before, other than that of an escape: \n or %3D."""
    before = line_before(text, position, 3)
    return before[-1:].isalnum() and before[-2:-1] != "\\" and before[-3:-2] != "%"


def _is_placeholder(body: str) -> bool:
    """Return whether a token has filler such as xxxxxx, and too little else to be a secret."""
    lower = body.lower()
    if not any(start in lower for start in _FILLER_STARTS):
        return False
    rest, fillers = re.subn(_FILLER, "", body)
    rest = re.sub(r"[\W_]|0{4,}+|0?123456(?:7890?)?", "", rest)
    return fillers > 0 and len(rest) < 12


def private_keys(text: str) -> Iterator[Span]:
    """Yield each private key in PEM form."""
    if "PRIVATE KEY" not in text:
        return
    for found in re.finditer(_KEY, text):
        start, end = found.span(1)
        # Code that handles keys has the header too, and no key after it.
        if not re.search(_BASE64 + "{40}", text[start : min(start + 400, end)]):
            continue
        if not found[2]:  # the output was cut short
            lines = re.finditer(_BASE64 + "{16,}+", text[start : min(start + 8192, end)])
            end = start + max(line.end() for line in lines)
        yield found.start(), found.end() if found[2] else end, "private-key", "high"
