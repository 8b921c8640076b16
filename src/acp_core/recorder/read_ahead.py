"""Reading many payloads in a row, with few queries."""

import zlib
from contextlib import suppress
from hashlib import sha256
from typing import Any

from cryptography.exceptions import InvalidTag

from acp_core.recorder import keys
from acp_core.recorder.store import Ledger
from acp_core.recorder.vault import UnreadableError, Vault

_BLOCK_RECORDS = 256
_MAX_BYTES = 2**14
"""A larger payload is fetched on its own, so that a block takes at most 4 MiB."""


class ReadAheadVault(Vault):
    """A vault for a command that reads records in their order, or in its reverse.

    It fetches the payloads of a block of records at once, and unwraps each key once for a block.
    """

    def __init__(self, ledger: Ledger) -> None:
        super().__init__(ledger)
        self._block: int | None = None
        self._sealed: dict[int, bytes] = {}
        self._keys: dict[str, bytes | None] = {}

    def read(self, record: dict[str, Any]) -> bytes:
        """Return a record's payload, or raise `UnreadableError`."""
        with suppress(InvalidTag, KeyError, TypeError, ValueError, OverflowError, zlib.error):
            self._fetch(record["seq"] // _BLOCK_RECORDS)
            key, sealed = self._key(record["key"]), self._sealed[record["seq"]]
            plain = zlib.decompress(keys.unseal(key, sealed, record["payload"]))
            if sha256(plain).hexdigest() == record["payload"]:
                return plain
        # The payload is large, newer than the block, or damaged. The plain vault tells which.
        self._keys.clear()
        return super().read(record)

    def _fetch(self, block: int) -> None:
        if block == self._block:
            return
        first = block * _BLOCK_RECORDS
        query = (
            "SELECT seq, sealed FROM payloads WHERE seq >= ? AND seq < ? AND length(sealed) <= ?"
        )
        self._sealed = dict(self._run(query, first, first + _BLOCK_RECORDS, _MAX_BYTES))
        self._block, self._keys = block, {}

    def _key(self, name: str) -> bytes:
        if name not in self._keys:
            try:
                self._keys[name] = super()._key(name)
            except UnreadableError:
                self._keys[name] = None
        key = self._keys[name]
        if key is None:
            raise UnreadableError("KEY_MISSING")
        return key
