"""The policy's memory: one SQLite file, and its tables."""

from __future__ import annotations

import os
import sqlite3
import time
from contextlib import closing, contextmanager

from acp_core.storage import LaterReleaseError
from acp_core.storage.clock import DAY, confirmed_time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from acp_core.storage.reader import Reader

NAME = "policy.sqlite3"
FORMAT = 1
KEPT_DAYS = 30
FLAGS = ("private", "untrusted", "denied")
_MAX_DECISIONS = 1000
WAIT_SECONDS = 8
_TABLES = """
CREATE TABLE hash_key (value BLOB NOT NULL);
CREATE TABLE conversations (
    id TEXT PRIMARY KEY, root TEXT NOT NULL, seen REAL NOT NULL,
    private TEXT, untrusted TEXT, denied TEXT
);
CREATE TABLE subagents (
    id TEXT PRIMARY KEY, conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE
);
CREATE TABLE marks (
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    kind TEXT NOT NULL, digest BLOB NOT NULL, length INTEGER NOT NULL,
    PRIMARY KEY (conversation, kind, digest)
) WITHOUT ROWID;
CREATE TABLE tainted (path TEXT PRIMARY KEY, folder TEXT NOT NULL, seen REAL NOT NULL);
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY, at REAL NOT NULL, conversation TEXT NOT NULL,
    tool TEXT NOT NULL, level TEXT NOT NULL, reasons TEXT NOT NULL
)
"""
# A database of format 1 may lack these. A release that does not know them ignores them, and its
# deletions still reach them through the foreign keys.
_ADDED_TABLES = """
CREATE TABLE IF NOT EXISTS stops (
    decision INTEGER PRIMARY KEY REFERENCES decisions ON DELETE CASCADE,
    call TEXT NOT NULL, call_id TEXT, settings TEXT NOT NULL, shown TEXT NOT NULL,
    directory TEXT NOT NULL, flags TEXT NOT NULL, outcome TEXT NOT NULL, obstacle TEXT,
    is_aside INTEGER NOT NULL, has_run INTEGER NOT NULL, allowed TEXT
);
CREATE INDEX IF NOT EXISTS stops_by_call_id ON stops (call_id);
CREATE TABLE IF NOT EXISTS hits (
    decision INTEGER NOT NULL REFERENCES decisions ON DELETE CASCADE, digest TEXT NOT NULL,
    rule TEXT NOT NULL, level TEXT NOT NULL, reason TEXT NOT NULL, subject TEXT NOT NULL,
    PRIMARY KEY (decision, digest)
);
CREATE TABLE IF NOT EXISTS releases (
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    call TEXT NOT NULL, hits TEXT NOT NULL, period TEXT, call_id TEXT, used_by TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS pause (period TEXT NOT NULL)
"""


@contextmanager
def dry_run(folder: str, wait: float = WAIT_SECONDS) -> Iterator[Store]:
    """Open the memory as a hook does, and undo whatever the block writes.

    If there is none yet, one is created in a temporary folder on the same disk.
    """
    from acp_core.storage.trial import rolled_back, trial_folder

    with (
        trial_folder(folder, NAME) as where,
        closing(Store(where, wait)) as store,
        rolled_back(store._db, folder),
    ):
        yield store


@contextmanager
def reading(folder: str) -> Iterator[Reader | None]:
    """Open the memory with no lock on it. Yield None if there is no memory yet."""
    from acp_core.storage.reader import Reader

    file = os.path.join(folder, NAME)
    if not os.path.exists(file):
        yield None
        return
    with closing(Reader(file, WAIT_SECONDS)) as reader:
        found = reader.run("PRAGMA user_version")[0][0]
        if found > FORMAT:
            raise LaterReleaseError
        yield reader if found else None  # at 0, a hook is just creating it


def has_table(database: Store | Reader, name: str) -> bool:
    """Return whether one of the tables that are made on demand is there."""
    return bool(database.run("SELECT 1 FROM sqlite_master WHERE name = ?", name))


class Store:
    """The policy's memory. With no `folder`, nothing is kept. Raises one of `faults.ERRORS`."""

    def __init__(self, folder: str | None, wait: float = WAIT_SECONDS) -> None:
        file = ":memory:"
        if folder:
            os.makedirs(folder, 0o700, exist_ok=True)
            file = os.path.join(folder, NAME)
            os.close(os.open(file, os.O_CREAT | os.O_RDWR, 0o600))  # its journal takes this mode
        self._db = sqlite3.connect(file, timeout=wait, isolation_level=None)
        self._db.text_factory = lambda data: data.decode(errors="replace")
        try:
            self._open()
        except BaseException:
            self.close()
            raise

    def _open(self) -> None:
        # Without syncs a killed hook still leaves it whole. Only a power cut may not.
        for pragma in ("foreign_keys = ON", "secure_delete = ON", "synchronous = OFF"):
            self.run(f"PRAGMA {pragma}")
        if self._format() == 0:
            with self.writing():
                if self._format() == 0:
                    for table in _TABLES.split(";"):
                        self.run(table)
                    self.run("INSERT INTO hash_key VALUES (?)", os.urandom(32))
                    self.run(f"PRAGMA user_version = {FORMAT}")
        if self._format() != FORMAT:
            raise LaterReleaseError

    def _format(self) -> int:
        return int(self.run("PRAGMA user_version")[0][0])

    def close(self) -> None:
        self._db.close()

    def run(self, statement: str, *values: object) -> list[Any]:
        """Run one SQL statement, and return its rows."""
        return self._db.execute(statement, [_storable(value) for value in values]).fetchall()

    def run_many(self, statement: str, rows: Iterable[tuple[object, ...]]) -> None:
        """Run one SQL statement for each row of values."""
        self._db.executemany(statement, (tuple(map(_storable, row)) for row in rows))

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Run the block in a transaction, unless one is open already."""
        if self._db.in_transaction:
            yield
            return
        with self._db:
            self.run("BEGIN IMMEDIATE")
            yield

    def add_tables(self) -> None:
        """Make the tables for stops, releases and the pause. Call it while `writing`."""
        for statement in _ADDED_TABLES.split(";"):
            self.run(statement)

    def record(self, conversation: str, tool: str, level: str, reasons: str) -> int:
        """Keep a decision, and return its id."""
        with self.writing():
            self.add_tables()
            self.expire()
            row = (time.time(), conversation, tool, level, reasons)
            self.run("INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?)", *row)
            decision: int = self.run("SELECT last_insert_rowid()")[0][0]
            self.run("DELETE FROM decisions WHERE id <= ?", decision - _MAX_DECISIONS)
        return decision

    def awaits_result(self, call_id: str | None) -> bool:
        """Return whether a call with this id had a hit, and has had no result since."""
        if call_id is None or not has_table(self, "stops"):
            return False
        return bool(self.run("SELECT 1 FROM stops WHERE call_id = ? AND NOT has_run", call_id))

    def expire(self) -> None:
        """Forget what is older than `KEPT_DAYS`. Call it while `writing`."""
        before = confirmed_time(self.run, time.time()) - KEPT_DAYS * DAY
        for table, column in (("conversations", "seen"), ("tainted", "seen"), ("decisions", "at")):
            self.run(f"DELETE FROM {table} WHERE {column} < ?", before)

    def reset(self, conversation: str | None) -> int:
        """Forget what one conversation has read and was allowed, or all. Return how many."""
        with self.writing():
            found = self.run(
                "SELECT id FROM conversations WHERE id = coalesce(?, id)", conversation
            )
            self.run_many("DELETE FROM marks WHERE conversation = ?", found)
            for table in ("notes", "releases"):
                if has_table(self, table):
                    self.run_many(f"DELETE FROM {table} WHERE conversation = ?", found)
            cleared = ", ".join(f"{flag} = NULL" for flag in FLAGS)
            self.run_many(f"UPDATE conversations SET {cleared} WHERE id = ?", found)
            self.run("DELETE FROM tainted WHERE ? IS NULL", conversation)
        return len(found)


def _storable(value: object) -> object:
    """SQLite takes neither a lone surrogate nor a subclass of str."""
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value
