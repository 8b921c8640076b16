"""Checking the signatures of many records, on several cores."""

import os
from base64 import b64decode
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

_RECORDS_IN_A_TASK, _MAX_THREADS = 64, 8


def is_signed(key: Ed25519PublicKey, record: Any) -> bool:
    """Return whether a record's `sig` is the key's signature of its `hash`."""
    try:
        key.verify(b64decode(record["sig"], validate=True), bytes.fromhex(record["hash"]))
    except (InvalidSignature, KeyError, TypeError, ValueError):
        return False
    return True


def are_signed(key: Ed25519PublicKey, records: Sequence[Any]) -> list[bool]:
    """Return `is_signed` for each record.

    Threads are enough, since `cryptography` lets go of the interpreter's lock while it checks.
    """
    starts = range(0, len(records), _RECORDS_IN_A_TASK)
    tasks = [records[start : start + _RECORDS_IN_A_TASK] for start in starts]
    threads = min(len(tasks), os.cpu_count() or 1, _MAX_THREADS)
    if threads <= 1:
        return _each_in_turn(key, records)
    with ThreadPoolExecutor(threads) as pool:
        return [each for done in pool.map(partial(_each_in_turn, key), tasks) for each in done]


def _each_in_turn(key: Ed25519PublicKey, records: Sequence[Any]) -> list[bool]:
    return [is_signed(key, record) for record in records]
