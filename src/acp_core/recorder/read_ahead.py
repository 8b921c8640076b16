"""Reading many payloads in a row, with few queries."""

from contextlib import suppress
from typing import Any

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
        self._payloads: dict[int, bytes] = {}
        self._keys: dict[str, bytes] = {}

    def read(self, record: dict[str, Any]) -> bytes:
        """Return a record's payload, or raise `UnreadableError`."""
        with suppress(TypeError, OverflowError):  # `Vault.read` reports a damaged number
            self._fetch(record["seq"] // _BLOCK_RECORDS)
        try:
            return super().read(record)
        except UnreadableError:
            # A key that we hold may have been purged meanwhile, which explains a missing payload.
            if not self._keys:
                raise
            self._keys.clear()
            return super().read(record)

    def _fetch(self, block: int) -> None:
        """Fetch the small payloads of a block, unless that is the one which we hold."""
        if block == self._block:
            return
        first = block * _BLOCK_RECORDS
        query = (
            "SELECT seq, sealed FROM payloads WHERE seq >= ? AND seq < ? AND length(sealed) <= ?"
        )
        self._payloads = dict(self._run(query, first, first + _BLOCK_RECORDS, _MAX_BYTES))
        self._block, self._keys = block, {}

    def _sealed(self, seq: int) -> bytes:
        # One that the block lacks is large, newer than the block, or gone.
        return self._payloads.get(seq) or super()._sealed(seq)

    def _key(self, name: str) -> bytes:
        if name not in self._keys:
            self._keys[name] = super()._key(name)
        return self._keys[name]
