"""The specification's canonical JSON, which is not RFC 8785, and the identity made of it."""

import hashlib
from json.encoder import encode_basestring

from acp_core.acs.results import Json

_WORDS = {None: "null", True: "true", False: "false"}


def canonical(value: Json) -> str:
    """Return a value as the specification's canonical JSON: sorted keys, and no spaces."""
    if isinstance(value, str):
        return encode_basestring(value)
    if isinstance(value, dict):
        members = (f"{encode_basestring(key)}:{canonical(value[key])}" for key in sorted(value))
        return "{" + ",".join(members) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(canonical, value)) + "]"
    if value is None or isinstance(value, bool):
        return _WORDS[value]
    if isinstance(value, int) and -(2**63) <= value < 2**64:
        return str(value)
    return _float(float(value))


def _float(value: float) -> str:
    """Write a float as `repr` does, but in plain notation down to 1e-5, and with no padding."""
    digits, _, exponent = repr(value).partition("e")
    if exponent == "-05":
        sign = "-" if value < 0 else ""
        return sign + "0.0000" + digits.lstrip("-").replace(".", "")
    return f"{digits}e{int(exponent):+}" if exponent else digits


def identity(text: str) -> str:
    """Return the identity of an action, which is the SHA-256 of its canonical JSON."""
    return "sha256:" + hashlib.sha256(text.encode()).hexdigest()
