"""What one conversation has read. A secret is kept only as a keyed hash."""

from __future__ import annotations

import sqlite3
import time

from acp_core.policy.state import FLAGS, WAIT_SECONDS, dry_run, has_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from acp_core.effects.analysis import Connection
    from acp_core.policy.state import Store

# The kinds of mark. Those for secrets hold pieces of them: see fingerprints.py.
SECRET = "secret"  # a secret from a result
DOUBTFUL = "doubtful"  # one that may be made up, or that came in a prompt
PUBLIC = "public"  # one that anybody can fetch from the web
HOST = "host"  # a destination that the person typed
LOGIN = "login"  # a host that was logged in to before any untrusted text came
SERVED = "served"  # a destination from which untrusted text was read
SCRIPT = "script"  # a file that was written with network code in it
COPY = "copy"  # an ordinary file into which credentials were written

# The keys of notes that several modules share.
REMOTES = "remotes"  # a hash of the latest call that may have changed a git remote
LATEST_COPY = "latest copy"  # the latest file of the project into which credentials were written
_LATEST_TUNNEL, _UNKNOWN_PORT = "latest tunnel", "an unknown port"
_INHERITED = ", which an untrusted conversation wrote"

_MAX_MARKS = 20_000
_NOTES = """CREATE TABLE IF NOT EXISTS notes (
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    key BLOB NOT NULL, value TEXT NOT NULL, PRIMARY KEY (conversation, key)
) WITHOUT ROWID"""


def try_a_conversation(folder: str, wait: float = WAIT_SECONDS) -> None:
    """Use every table as a conversation would, and undo it. Raises one of `faults.ERRORS`."""
    with dry_run(folder, wait) as store:
        conversation = Conversation(store, "trial subagent", "trial", "/")
        conversation.mark("trial", ["trial"])
        conversation.note("trial", "trial")
        store.record(conversation.id, "trial", "alert", "")


class Conversation:
    """The memory of one conversation. A subagent shares that of the session that started it.

    It has *flags*, each set once; *marks*, which are sets of texts; and *notes*, which are values
    under keys.
    """

    def __init__(self, store: Store, session: str, parent: str | None, root: str) -> None:
        """`root` counts only if the conversation is new."""
        self._store = store
        linked = "SELECT conversation FROM subagents WHERE id IN (?, ?)"
        self.id: str = next(
            (row[0] for row in store.run(linked, session, parent)), parent or session
        )
        select = f"SELECT root, seen, {', '.join(FLAGS)} FROM conversations WHERE id = ?"
        rows, now = store.run(select, self.id), time.time()
        if not rows or rows[0][1] < now - 3600 or (parent and not store.run(linked, session, None)):
            with store.writing():
                store.expire()
                self._begin(root, now)
                if parent:
                    store.run("INSERT OR IGNORE INTO subagents VALUES (?, ?)", session, self.id)
                rows = store.run(select, self.id)
        self.root: str = rows[0][0]
        self.flags: dict[str, str | None] = dict(zip(FLAGS, rows[0][2:], strict=True))
        """For each flag, what set it."""
        self._hasher: Any = None
        self._marks: dict[str, Marks] = {}

    def _begin(self, root: str, now: float) -> None:
        tainted = self._store.run("SELECT path, folder FROM tainted")
        loaded = (path for path, folder in tainted if f"{root}/".startswith(f"{folder}/"))
        why = next((path + _INHERITED for path in loaded), None)
        self._store.run(
            "INSERT INTO conversations (id, root, seen, untrusted) VALUES (?, ?, ?, ?)"
            " ON CONFLICT (id) DO UPDATE SET seen = max(seen, excluded.seen)",
            *(self.id, root, now, why),
        )

    def flag(self, name: str, why: str) -> None:
        """Set a flag, unless this conversation has set it before."""
        before = self.flags[name]
        if before is None or before.endswith(_INHERITED):
            self.flags[name] = why
            update = f"UPDATE conversations SET {name} = ? WHERE id = ? AND {name} IS ?"
            self._store.run(update, why, self.id, before)

    @property
    def own_untrusted_text(self) -> str | None:
        """What made it untrusted, unless that is only an instruction file from an earlier one.

        If that counted for `memory-write`, one edit would keep all later conversations untrusted.
        """
        why = self.flags["untrusted"]
        return None if why is None or why.endswith(_INHERITED) else why

    def taint(self, path: str, folder: str) -> None:
        """Note that a file of instructions for `folder` was written after untrusted text."""
        self._store.run(
            "INSERT OR REPLACE INTO tainted VALUES (?, ?, ?)", path, folder, time.time()
        )

    def digest(self, text: str) -> bytes:
        """Return the keyed hash of a text."""
        if self._hasher is None:
            from hashlib import blake2b

            keys = self._store.run("SELECT value FROM hash_key")
            try:
                self._hasher = blake2b(key=keys[0][0], digest_size=12)
            except (IndexError, TypeError, ValueError):
                raise sqlite3.DatabaseError("its hash key is damaged") from None
        hasher = self._hasher.copy()
        hasher.update(text.encode(errors="replace"))
        return bytes(hasher.digest())

    def mark(self, kind: str, texts: Iterable[str]) -> None:
        """Remember texts by their hashes. The first are kept, so a flood cannot push one out."""
        unique = list(dict.fromkeys(texts))[:_MAX_MARKS]
        if not unique:
            return
        self._marks.pop(kind, None)
        with self._store.writing():
            known = self.marks(kind)
            new = [text for text in unique if text not in known][: known.room]
            rows = [(self.id, kind, self.digest(text), len(text)) for text in new]
            self._store.run_many("INSERT OR IGNORE INTO marks VALUES (?, ?, ?, ?)", rows)
        del self._marks[kind]

    def marks(self, kind: str) -> Marks:
        """Return the texts of one kind that are remembered."""
        if kind not in self._marks:
            query = "SELECT digest, length FROM marks WHERE conversation = ? AND kind = ?"
            self._marks[kind] = Marks(self._store.run(query, self.id, kind), self)
        return self._marks[kind]

    def kind_for_source(self, destination: str) -> str:
        """Return the kind of mark for the pieces of the secrets that came from a destination."""
        return f"from {self.digest(destination).hex()}"

    def note(self, key: str, value: str) -> None:
        """Keep a value, which must hold no secret. The key is kept only as a hash."""
        row = (self.id, self.digest(key), value)
        with self._store.writing():
            self._store.run(_NOTES)
            self._store.run("INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", *row)

    def noted(self, key: str) -> str | None:
        """Return the latest value that was noted under a key."""
        # Most conversations have no note, and they need not import hashlib.
        any_note = "SELECT 1 FROM notes WHERE conversation = ? LIMIT 1"
        if not has_table(self._store, "notes") or not self._store.run(any_note, self.id):
            return None
        query = "SELECT value FROM notes WHERE conversation = ? AND key = ?"
        rows = self._store.run(query, self.id, self.digest(key))
        return str(rows[0][0]) if rows else None

    def remember_tunnel(self, port: int | None, call_text: str) -> None:
        """Remember that a call forwarded a local port. None is a port that cannot be told."""
        for key in (f"tunnel on {port or _UNKNOWN_PORT}", _LATEST_TUNNEL):
            self.note(key, self.digest(call_text).hex())

    def tunnel_of(self, connection: Connection) -> str | None:
        """Return a name for the earlier call that forwarded the local port of a connection."""
        if not connection.is_loopback:
            return None
        if connection.port is None:
            return self.noted(_LATEST_TUNNEL)
        return self.noted(f"tunnel on {connection.port}") or self.noted(
            f"tunnel on {_UNKNOWN_PORT}"
        )

    def stays_here(self, connection: Connection) -> bool:
        """Return whether a connection is to this machine, and not to a tunnel's near end."""
        return connection.is_loopback and self.tunnel_of(connection) is None


class Marks:
    """A set of texts, of which only the hashes and the lengths are known."""

    def __init__(self, rows: list[tuple[bytes, int]], conversation: Conversation) -> None:
        self._digests, self._digest = {digest for digest, _ in rows}, conversation.digest
        self.lengths = {length for _, length in rows}
        self.room = max(_MAX_MARKS - len(rows), 0)
        self.is_full = self.room == 0
        """Whether texts may be missing. A rule must then not take a text's absence for proof."""

    def __contains__(self, text: str) -> bool:
        return len(text) in self.lengths and self._digest(text) in self._digests
