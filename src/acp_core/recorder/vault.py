"""Payloads, sealed under a key for each conversation, and the destruction of those keys."""

from __future__ import annotations

import json
import os
import time
import zlib
from hashlib import sha256

from cryptography.exceptions import InvalidTag

from acp_core.recorder import keys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from acp_core.recorder import Record
    from acp_core.recorder.store import Ledger

_MAX_FINGERPRINTS = 5000
_SWEPT_ROWS, _SWEPT_BYTES = 200, 2**22


class UnreadableError(Exception):
    """A payload cannot be had. The argument is KEY_MISSING, BLOB_MISSING or BLOB_CHANGED."""


class Packed:
    """The slow part of storing a payload, done before the write lock is taken."""

    def __init__(self, payload: Record) -> None:
        # The digest outlives a purge. With this salt it cannot confirm a guess.
        plain = json.dumps({**payload, "salt": os.urandom(16).hex()}).encode()
        self.fields = {"payload": sha256(plain).hexdigest(), "payload_size": len(plain)}
        self.data = zlib.compress(plain, 1)


class Vault:
    """What changes it must be called while the ledger is `writing`."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._run = ledger, ledger.run

    def fingerprints(self, agent: str, session: str) -> dict[str, int]:
        """Those of the secrets that a conversation has seen, with each secret's length."""
        query = "SELECT value, length FROM fingerprints JOIN conversations USING (key)"
        return dict(self._run(f"{query} WHERE agent = ? AND session = ?", agent, session))

    def append(self, fields: Record, packed: Packed, secrets: Mapping[str, int]) -> Record:
        name = self._key_of(fields["agent"], fields["session_id"])
        record = self._ledger.append("hook", {**fields, **packed.fields, "key": name})
        sealed = keys.seal(self._key(name), packed.data, record["payload"])
        self._run("INSERT OR REPLACE INTO payloads VALUES (?, ?, ?)", record["seq"], name, sealed)
        if secrets:
            kept = self._run("SELECT count(*) FROM fingerprints WHERE key = ?", name)[0][0]
            for row in list(secrets.items())[: max(_MAX_FINGERPRINTS - kept, 0)]:
                self._run("INSERT OR IGNORE INTO fingerprints VALUES (?, ?, ?)", name, *row)
        return record

    def _key_of(self, agent: str, session: str) -> str:
        new = os.urandom(8).hex()
        self._run(
            "INSERT INTO conversations VALUES (?, ?, ?, ?)"
            " ON CONFLICT (agent, session) DO UPDATE SET seen = excluded.seen",
            *(agent, session, new, time.time()),
        )
        (name,) = self.find(session=session, agent=agent)
        if name == new:
            wrapped = keys.seal(self._ledger.keys.wrapping, os.urandom(keys.SIZE), name)
            self._run("INSERT INTO keys VALUES (?, ?)", name, wrapped)
        return name

    def _key(self, name: str) -> bytes:
        for (wrapped,) in self._run("SELECT wrapped FROM keys WHERE id = ?", name):
            return keys.unseal(self._ledger.keys.wrapping, wrapped, name)
        raise UnreadableError("KEY_MISSING")

    def read(self, record: Record) -> bytes:
        try:
            key = self._key(record["key"])
            for (sealed,) in self._run("SELECT sealed FROM payloads WHERE seq = ?", record["seq"]):
                plain = zlib.decompress(keys.unseal(key, sealed, record["payload"]))
                if sha256(plain).hexdigest() != record["payload"]:
                    raise UnreadableError("BLOB_CHANGED")
                return plain
        except (InvalidTag, TypeError, ValueError, OverflowError, zlib.error):
            raise UnreadableError("BLOB_CHANGED") from None
        raise UnreadableError("BLOB_MISSING")

    def find(
        self, *, agent: str | None = None, session: str | None = None, before: float | None = None
    ) -> list[str]:
        """The keys of the conversations that match, and whose last event was `before`."""
        tests = {"agent = ?": agent, "session = ?": session, "seen < ?": before}
        given = {test: value for test, value in tests.items() if value is not None}
        query = f"SELECT key FROM conversations WHERE {' AND '.join(given) or 1}"
        return [name for (name,) in self._run(query, *given.values())]

    def purge(self, names: list[str], why: Record) -> None:
        if not names:
            return
        # secure_delete clears a row where it lies, and not the copies that moving it between
        # pages has left. To empty the table clears its pages whole.
        gone, rows = set(names), self._run("SELECT id, wrapped FROM keys")
        self._run("DELETE FROM keys")
        for row in (row for row in rows if row[0] not in gone):
            self._run("INSERT INTO keys VALUES (?, ?)", *row)
        count = 0
        for name in names:
            count += self._run("SELECT count(*) FROM payloads WHERE key = ?", name)[0][0]
            self._run("DELETE FROM conversations WHERE key = ?", name)
            self._run("DELETE FROM fingerprints WHERE key = ?", name)
            self._run("INSERT OR IGNORE INTO unswept VALUES (?)", name)
        fields = {"erased_keys": names, "erased_blobs": count, "erased_raw_bodies": 0}
        self._ledger.append("purge", {**fields, **why})

    def sweeps(self) -> Iterator[None]:
        """Sweep to the end, in short transactions of its own."""
        while True:
            with self._ledger.writing():
                if not self.sweep():
                    return
            yield

    def sweep(self) -> bool:
        """Free the room of a few payloads whose key is gone. False if there was nothing to do."""
        for (name,) in self._run("SELECT key FROM unswept LIMIT 1"):
            query = "SELECT seq, length(sealed) FROM payloads WHERE key = ? LIMIT ?"
            rows, room = self._run(query, name, _SWEPT_ROWS), _SWEPT_BYTES
            for seq, size in rows:
                if room > 0:
                    self._run("DELETE FROM payloads WHERE seq = ?", seq)
                room -= size
            if not rows:
                self._run("DELETE FROM unswept WHERE key = ?", name)
            return True
        return False
