"""The record format: version 1 of agent-blackbox's ledger."""

from __future__ import annotations

import json
import os
import re
from binascii import b2a_base64
from datetime import UTC, datetime
from hashlib import sha256

import rfc8785

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from cryptography.hazmat.primitives.asymmetric.ed25519 import (
        Ed25519PrivateKey,
        Ed25519PublicKey,
    )

    from acp_core.recorder import Record

VERSION = 1
START = "0" * 64
_MAX_INTEGER = 2**53 - 1
_SORTED_JSON = json.JSONEncoder(ensure_ascii=False, sort_keys=True, separators=(",", ":"))


def timestamp(seconds: float) -> str:
    """Return a time as a record holds it. Such texts sort in the order of time."""
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


def digest(record: Record) -> bytes:
    """Return the SHA-256 of a record's canonical JSON, without its hash and its signature."""
    body = dict(record)
    body.pop("hash", None)
    body.pop("sig", None)
    try:
        if _is_simple(body):
            return sha256(_SORTED_JSON.encode(body).encode()).digest()
        return sha256(rfc8785.dumps(body)).digest()
    except (rfc8785.CanonicalizationError, UnicodeEncodeError):
        # RFC 8785 refuses a lone surrogate, and the ledger format escapes it. We write none.
        mark = os.urandom(16).hex()
        text = rfc8785.dumps(_marked(body, mark))
        return sha256(text.replace(mark.encode(), b"\\u")).digest()


def _is_simple(value: Any) -> bool:
    """Return whether `json`, which is much faster, writes a value just as RFC 8785 does.

    The two differ in fractions, in large integers, and in the order of keys beyond ASCII.
    """
    if type(value) is dict:
        if not "".join(value).isascii():
            return False
        value = list(value.values())
    if type(value) is list:
        return all(_is_simple(item) for item in value if type(item) is not str)
    if type(value) is int:
        return abs(value) <= _MAX_INTEGER
    return value is None or type(value) in (str, bool)


def _marked(value: Any, mark: str) -> Any:
    if isinstance(value, dict):
        return {key: _marked(item, mark) for key, item in value.items()}
    if isinstance(value, str):
        return re.sub("[\ud800-\udfff]", lambda found: f"{mark}{ord(found[0]):x}", value)
    return [_marked(item, mark) for item in value] if isinstance(value, list) else value


def signed(record: Record, key: Ed25519PrivateKey) -> Record:
    """Return a record with its `hash` and its `sig`."""
    hashed = digest(record)
    return {**record, "hash": hashed.hex(), "sig": signature(hashed, key)}


def signature(hashed: bytes, key: Ed25519PrivateKey) -> str:
    """Return the signature of a record's hash, in Base64."""
    return b2a_base64(key.sign(hashed), newline=False).decode()


def identity(key: Ed25519PublicKey) -> Record:
    """Return the fields with which a genesis record names its public key."""
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    der, pem = (
        key.public_bytes(encoding, PublicFormat.SubjectPublicKeyInfo)
        for encoding in (Encoding.DER, Encoding.PEM)
    )
    return {"key_id": sha256(der).hexdigest()[:16], "public_key": pem.decode()}
