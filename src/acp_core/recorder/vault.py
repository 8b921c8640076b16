"""Payloads, sealed under a key for each conversation, and the destruction of those keys."""

from __future__ import annotations

import json
import os
import sqlite3
import time
import zlib
from contextlib import suppress
from hashlib import sha256

from cryptography.exceptions import InvalidTag

from acp_core.recorder import keys
from acp_core.recorder.chain import timestamp
from acp_core.remedies import FREE_SPACE
from acp_core.storage.faults import remedy_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping
    from typing import TypeVar

    from acp_core.recorder import Record
    from acp_core.recorder.store import Ledger

    T = TypeVar("T")

_MAX_FINGERPRINTS = 5000
_SWEPT_ROWS, _SWEPT_BYTES = 200, 2**22
_SPARE_PAGES, _KEYS_IN_A_PAGE = 16, 100


class UnreadableError(Exception):
    """A payload cannot be had. The argument is KEY_MISSING, BLOB_MISSING or BLOB_CHANGED."""


class Packed:
    """A payload, hashed and compressed. That is slow, so it is done before the lock is taken."""

    def __init__(self, payload: Record) -> None:
        # The digest outlives a purge. With this salt it cannot confirm a guess.
        plain = json.dumps({**payload, "salt": os.urandom(16).hex()}).encode()
        self.fields = {"payload": sha256(plain).hexdigest(), "payload_size": len(plain)}
        self.data = zlib.compress(plain, 1)


class Vault:
    """The encrypted payloads of a ledger.

    `append`, `purge` and `sweep` must be called inside a `Ledger.writing` block.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._run = ledger, ledger.run
        self._purged: set[str] | None = None

    def fingerprints(self, agent: str, session: str) -> dict[str, int]:
        """Return the fingerprint and length of each secret that a conversation has seen."""
        query = "SELECT value, length FROM fingerprints JOIN conversations USING (key)"
        return dict(self._run(f"{query} WHERE agent = ? AND session = ?", agent, session))

    def append(self, fields: Record, packed: Packed, secrets: Mapping[str, int]) -> Record:
        """Append a call's record, seal its payload, and keep the fingerprints of its secrets."""
        name = self._key_of(fields["agent"], fields["session_id"])
        record = self._ledger.append("hook", {**fields, **packed.fields, "key": name})
        sealed = keys.seal(self._own_key(name), packed.data, record["payload"])
        self._run("INSERT OR REPLACE INTO payloads VALUES (?, ?, ?)", record["seq"], name, sealed)
        if secrets:
            kept = self._run("SELECT count(*) FROM fingerprints WHERE key = ?", name)[0][0]
            for row in list(secrets.items())[: max(_MAX_FINGERPRINTS - kept, 0)]:
                self._run("INSERT OR IGNORE INTO fingerprints VALUES (?, ?, ?)", name, *row)
        return record

    def _key_of(self, agent: str, session: str) -> str:
        """Return the name of a conversation's key. A new conversation gets a new key."""
        new = os.urandom(8).hex()
        self._run(
            "INSERT INTO conversations VALUES (?, ?, ?, ?)"
            " ON CONFLICT (agent, session) DO UPDATE SET seen = max(seen, excluded.seen)",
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

    def _own_key(self, name: str) -> bytes:
        """Return the key of a conversation that has not been purged, and so must have one."""
        try:
            return self._key(name)
        except (UnreadableError, InvalidTag, TypeError, ValueError):
            raise sqlite3.DatabaseError("the key of a conversation is damaged") from None

    def check_keys(self) -> None:
        """Raise `sqlite3.DatabaseError` unless every conversation can go on being recorded."""
        for name in self.find():
            try:
                self._own_key(name)
            except sqlite3.DatabaseError:
                if name in self.find():  # a hook may have purged it meanwhile
                    raise

    def read(self, record: Record) -> bytes:
        """Return a record's payload, or raise `UnreadableError`."""
        try:
            key = self._key(record["key"])
            sealed = self._sealed(record["seq"])
            plain = zlib.decompress(keys.unseal(key, sealed, record["payload"]))
        except (InvalidTag, TypeError, ValueError, OverflowError, zlib.error):
            raise UnreadableError("BLOB_CHANGED") from None
        if sha256(plain).hexdigest() != record["payload"]:
            raise UnreadableError("BLOB_CHANGED")
        return plain

    def _sealed(self, seq: int) -> bytes:
        """Return the encrypted payload of the record with this number."""
        rows = self._run("SELECT sealed FROM payloads WHERE seq = ?", seq)
        if not rows:
            raise UnreadableError("BLOB_MISSING")
        sealed: bytes = rows[0][0]
        return sealed

    def was_purged(self, name: str) -> bool:
        """Return whether a record says that the key with this name was destroyed on purpose."""
        if self._purged is None:
            self._purged = set()
            query = "SELECT CAST(line AS TEXT) FROM records WHERE instr(line, 'erased_keys')"
            for (line,) in self._run(query):
                with suppress(ValueError, TypeError, KeyError, RecursionError):  # a damaged line
                    self._purged.update(json.loads(line)["erased_keys"])
        return name in self._purged

    def find(
        self, *, agent: str | None = None, session: str | None = None, before: float | None = None
    ) -> list[str]:
        """Return the key names of the conversations that match, and are idle since `before`."""
        tests = {"agent = ?": agent, "session = ?": session, "seen < ?": before}
        given = {test: value for test, value in tests.items() if value is not None}
        query = f"SELECT key FROM conversations WHERE {' AND '.join(given) or 1}"
        return [name for (name,) in self._run(query, *given.values())]

    def purge(self, names: list[str], why: Record) -> None:
        """Destroy the keys with these names, and append a record that says `why`."""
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
        # On a full disk, the record must fit into the pages that payloads give up.
        needed = _SPARE_PAGES + len(names) // _KEYS_IN_A_PAGE
        while self._run("PRAGMA freelist_count")[0][0] < needed and self.sweep():
            pass
        fields = {"erased_keys": names, "erased_blobs": count, "erased_raw_bodies": 0}
        self._ledger.append("purge", {**fields, **why})

    def purge_matching(self, session: str | None, before: float | None) -> list[str]:
        """Purge the conversations that match, in a transaction of its own. Return their keys.

        It works on a full disk too, since that is when people turn to it.
        """
        why = {"before": "all" if before is None else timestamp(before)}
        if session:
            why = {"purged_session": session}

        def attempt() -> list[str]:
            with self._ledger.writing():
                names = self.find(session=session, before=before)
                self.purge(names, why)
            return names

        return self._even_on_a_full_disk(attempt)

    def _even_on_a_full_disk(self, transaction: Callable[[], T]) -> T:
        try:
            return transaction()
        except sqlite3.Error as error:
            if remedy_for(error) != FREE_SPACE:
                raise
        self._ledger.keep_journal_in_memory()
        return transaction()

    def sweeps(self) -> Iterator[None]:
        """Sweep to the end and shrink the file, in short transactions of its own."""
        while self._even_on_a_full_disk(self._sweep_and_shrink):
            yield

    def _sweep_and_shrink(self) -> bool:
        with self._ledger.writing():
            has_more = self.sweep()
            # A page at a time: Python does not run this pragma to its end.
            for _ in range(self._run("PRAGMA freelist_count")[0][0]):
                self._run("PRAGMA incremental_vacuum(1)")
        return has_more

    def sweep(self) -> bool:
        """Delete a few payloads whose key is gone. Return False if there was nothing to do."""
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
