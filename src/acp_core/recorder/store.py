"""The ledger's database, and the chain in it."""

from __future__ import annotations

import json
import os
import sqlite3
import time
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property

from acp_core.recorder import DATABASE_NAME, KEY_NAME, LedgerError, chain
from acp_core.recorder.keys import Keys
from acp_core.remedies import REPAIR
from acp_core.storage import LaterReleaseError, faults
from acp_core.storage.write_lock import write_lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from acp_core.recorder import Record
    from acp_core.storage.reader import Reader

FORMAT = 1
_BATCH = 500
# No column repeats a field of a record: a filter must not rest on anything that is unsigned.
_TABLES = """
CREATE TABLE head (seq INTEGER NOT NULL, hash TEXT NOT NULL, signer BLOB NOT NULL);
CREATE TABLE records (position INTEGER PRIMARY KEY AUTOINCREMENT, line TEXT NOT NULL);
CREATE TABLE payloads (seq INTEGER PRIMARY KEY, key TEXT NOT NULL, sealed BLOB NOT NULL);
CREATE INDEX payloads_by_key ON payloads (key);
CREATE TABLE keys (id TEXT PRIMARY KEY, wrapped BLOB NOT NULL);
CREATE TABLE conversations (
    agent TEXT NOT NULL, session TEXT NOT NULL, key TEXT NOT NULL UNIQUE, seen REAL NOT NULL,
    PRIMARY KEY (agent, session)
);
CREATE INDEX conversations_by_age ON conversations (seen);
CREATE TABLE fingerprints (
    key TEXT NOT NULL, value TEXT NOT NULL, length INTEGER NOT NULL, PRIMARY KEY (key, value)
) WITHOUT ROWID;
CREATE TABLE unswept (key TEXT PRIMARY KEY);
CREATE TABLE shipped (collector TEXT PRIMARY KEY, position INTEGER NOT NULL)
"""


@contextmanager
def opened(folder: str, *, creates: bool = False, wait: float = 30) -> Iterator[Ledger]:
    """Open the ledger in `folder`: for a hook if it `creates`, and otherwise for a command.

    `wait` is how many seconds a lock may take. Whatever goes wrong with the files, within the
    block too, is a `LedgerError`.
    """
    file = os.path.join(folder, DATABASE_NAME)
    with _as_ledger_errors(file), ExitStack() as stack:
        if creates:
            _create_file(file)
        elif not os.path.exists(file):
            raise LedgerError(f"there is no ledger at {file}. Start one: acp install --record")
        database = stack.enter_context(_connection(file, wait))
        if creates:
            yield Ledger(database, folder, creates=True)
        else:
            from acp_core.storage.reader import Reader

            reader = stack.enter_context(closing(Reader(file, wait)))
            yield _CommandLedger(database, folder, reader, wait)


@contextmanager
def dry_run(folder: str, wait: float) -> Iterator[Ledger]:
    """Open the ledger as a hook does, and undo whatever the block writes.

    If there is no ledger yet, one is created in a temporary folder on the same disk.
    """
    from acp_core.storage.trial import rolled_back, trial_folder

    file = os.path.join(folder, DATABASE_NAME)
    with _as_ledger_errors(file), trial_folder(folder, DATABASE_NAME) as where:
        if os.path.lexists(os.path.join(folder, KEY_NAME)):
            Keys(folder)  # a new ledger would take this key over
        trial_file = os.path.join(where, DATABASE_NAME)
        _create_file(trial_file)
        with write_lock(where, wait), _connection(trial_file, wait) as database:
            ledger = _TrialLedger(database, where, creates=True)
            with rolled_back(database, folder):
                yield ledger


@contextmanager
def _as_ledger_errors(file: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except faults.ERRORS as error:
        raise LedgerError(faults.describe(error, file), faults.remedy_for(error)) from None


def _create_file(file: str) -> None:
    """Create the file privately, if it is not there. Its journal takes the same mode."""
    os.makedirs(os.path.dirname(file), 0o700, exist_ok=True)
    os.close(os.open(file, os.O_CREAT | os.O_RDWR, 0o600))


def _connection(file: str, wait: float) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(file, timeout=wait, isolation_level=None))


class Ledger:
    """An open ledger, as a hook uses it.

    It keeps SQLite's rollback journal: a write-ahead log would keep copies of a purged key.
    """

    def __init__(self, database: sqlite3.Connection, folder: str, *, creates: bool) -> None:
        self._db, self.folder = database, folder
        database.text_factory = lambda data: data.decode(errors="replace")
        database.execute("PRAGMA secure_delete = ON")
        found = self._format()
        if found == 0 and creates:
            # So that a purge can give room back to the disk. It cannot be set in a transaction.
            self.run("PRAGMA auto_vacuum = INCREMENTAL")
            with self.writing():
                if self._format() == 0:
                    self._create()
                found = self._format()
        if found > FORMAT:
            raise LaterReleaseError
        if found == 0:  # as when the first hook was killed before it had committed
            file = os.path.join(folder, DATABASE_NAME)
            raise LedgerError(f"{file}: it is empty. The next recorded call starts the chain.")
        if found != FORMAT:
            raise sqlite3.DatabaseError(f"it has no known format ({found})")

    def _format(self) -> int:
        return int(self.run("PRAGMA user_version")[0][0])

    def _create(self) -> None:
        public = Keys(self.folder, creates=True).signing.public_key()
        for table in _TABLES.split(";"):
            self.run(table)
        self.run(f"PRAGMA user_version = {FORMAT}")
        self.run("INSERT INTO head VALUES (0, ?, ?)", chain.START, public.public_bytes_raw())
        self.append("genesis", chain.identity(public))

    @cached_property
    def keys(self) -> Keys:
        """The ledger's keys. It raises `LedgerError` if the key file is another ledger's."""
        keys = Keys(self.folder)
        if self.run("SELECT signer FROM head") != [(keys.signing.public_key().public_bytes_raw(),)]:
            raise LedgerError(f"{keys.file} is not the key of this ledger", REPAIR)
        return keys

    def run(self, statement: str, *values: object) -> list[Any]:
        """Execute one statement, and return its rows. One that writes belongs in `writing`."""
        if self._db.in_transaction:
            return self._db.execute(statement, values).fetchall()
        return self._read(statement, values)

    def _read(self, statement: str, values: tuple[object, ...]) -> list[Any]:
        with self._turn():
            return self._db.execute(statement, values).fetchall()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with write_lock(self.folder):
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Run the block in a transaction, unless one is open already."""
        if self._db.in_transaction:
            yield
            return
        with self._turn(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def keep_journal_in_memory(self) -> None:
        """Let later transactions do without a journal file, as they must on a full disk.

        A crash in the middle of such a commit can damage the ledger.
        """
        with self._turn():
            self._db.execute("PRAGMA journal_mode = MEMORY")

    def head(self) -> Record:
        """Return the number and the hash of the last record.

        They are kept apart, so that a record which follows a cut-off tail leaves a gap.
        """
        for seq, hashed in self.run("SELECT seq, hash FROM head"):
            if isinstance(seq, int) and isinstance(hashed, str):
                return {"seq": seq, "hash": hashed}
        raise sqlite3.DatabaseError("its head has been removed")

    def append(self, kind: str, fields: Record) -> Record:
        """Sign a record into the chain, and return it. Call it while `writing`."""
        head, now = self.head(), chain.timestamp(time.time())
        start = {"v": chain.VERSION, "seq": head["seq"] + 1, "ts": now, "kind": kind}
        record = chain.signed({**start, **fields, "prev": head["hash"]}, self.keys.signing)
        self.run("INSERT INTO records VALUES (NULL, ?)", json.dumps(record, separators=(",", ":")))
        self.run("UPDATE head SET seq = ?, hash = ?", record["seq"], record["hash"])
        return record

    def lines(self, after: int = -(2**63), *, backwards: bool = False) -> Iterator[tuple[int, str]]:
        """Yield each record with its position. They are read in batches, while hooks write on."""
        compare, order, last = ("<", "DESC", 2**63 - 1) if backwards else (">", "ASC", after)
        query = (
            f"SELECT position, CAST(line AS TEXT) FROM records WHERE position {compare} ? "
            f"ORDER BY position {order} LIMIT {_BATCH}"
        )
        while rows := self.run(query, last):
            yield from rows
            last = rows[-1][0]


class _TrialLedger(Ledger):
    """The ledger of `tried`, which holds the turn from start to end."""

    @contextmanager
    def _turn(self) -> Iterator[None]:
        yield


class _CommandLedger(Ledger):
    """The ledger of a command, which a person may suspend at any moment.

    It reads without a lock, and puts Ctrl-Z off while it writes.
    """

    def __init__(
        self, database: sqlite3.Connection, folder: str, reader: Reader, wait: float
    ) -> None:
        self._reader, self._wait = reader, wait
        super().__init__(database, folder, creates=False)

    def _read(self, statement: str, values: tuple[object, ...]) -> list[Any]:
        return self._reader.run(statement, *values)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        from acp_core.storage.reader import deferring_ctrl_z

        with deferring_ctrl_z(), write_lock(self.folder, self._wait):
            yield
