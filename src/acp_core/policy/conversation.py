"""What one conversation has read. A secret is kept only as a keyed hash."""

from __future__ import annotations

import sqlite3
import time

from acp_core.policy.state import FLAGS, WAIT_SECONDS, dry_run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from acp_core.policy.state import Store

_MAX_MARKS = 20_000


def try_a_conversation(folder: str, wait: float = WAIT_SECONDS) -> None:
    """Use every table as a conversation would, and undo it. Raises one of `faults.ERRORS`."""
    with dry_run(folder, wait) as store:
        conversation = Conversation(store, "trial subagent", "trial", "/")
        conversation.mark("trial", ["trial"])
        store.record(conversation.id, "trial", "alert", "")


class Conversation:
    """A subagent shares the conversation of the session that started it."""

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

    def _begin(self, root: str, now: float) -> None:
        tainted = self._store.run("SELECT path, folder FROM tainted")
        loaded = (path for path, folder in tainted if f"{root}/".startswith(f"{folder}/"))
        why = next((f"{path}, which an untrusted conversation wrote" for path in loaded), None)
        self._store.run(
            "INSERT INTO conversations (id, root, seen, untrusted) VALUES (?, ?, ?, ?)"
            " ON CONFLICT (id) DO UPDATE SET seen = max(seen, excluded.seen)",
            *(self.id, root, now, why),
        )

    def flag(self, name: str, why: str) -> None:
        if self.flags[name] is None:
            self.flags[name] = why
            update = f"UPDATE conversations SET {name} = ? WHERE id = ? AND {name} IS NULL"
            self._store.run(update, why, self.id)

    def taint(self, path: str, folder: str) -> None:
        self._store.run(
            "INSERT OR REPLACE INTO tainted VALUES (?, ?, ?)", path, folder, time.time()
        )

    def _digest(self, text: str) -> bytes:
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
        if texts := list(dict.fromkeys(texts))[:_MAX_MARKS]:
            rows = [(self.id, kind, self._digest(text), len(text)) for text in texts]
            with self._store.writing():
                count = "SELECT count(*) FROM marks WHERE conversation = ? AND kind = ?"
                room = max(_MAX_MARKS - self._store.run(count, self.id, kind)[0][0], 0)
                self._store.run_many("INSERT OR IGNORE INTO marks VALUES (?, ?, ?, ?)", rows[:room])

    def marks(self, kind: str) -> Marks:
        query = "SELECT digest, length FROM marks WHERE conversation = ? AND kind = ?"
        return Marks(self._store.run(query, self.id, kind), self)


class Marks:
    def __init__(self, rows: list[tuple[bytes, int]], conversation: Conversation) -> None:
        self._digests, self._digest = {digest for digest, _ in rows}, conversation._digest
        self.lengths = {length for _, length in rows}

    def __contains__(self, text: str) -> bool:
        return len(text) in self.lengths and self._digest(text) in self._digests
