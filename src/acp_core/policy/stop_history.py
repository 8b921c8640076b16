"""The calls that the policy has stopped, as `acp policy last` and `acp policy allow` read them."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from acp_core.policy import post_denial, releases, state
from acp_core.policy.config import Config
from acp_core.policy.state import Store, has_table
from acp_core.policy.stops import MAX_HITS, MAX_SHOWN, TAMPERS, TOO_LONG, UNREAD
from acp_core.storage.reader import Reader

WAITING_HOURS = 24
ONCE, CONVERSATION, ALWAYS = "once", "conversation", "always"
_STOPPING = ("asked", "blocked", "denied")
_OBSTACLES = {
    TAMPERS: "It tampers with the guardrail, which is never released. If you mean it, do it "
    "yourself.",
    UNREAD: "It is too large to check, so it could hide tampering. Have the agent split it.",
    TOO_LONG: f"It has over {MAX_SHOWN:,} characters or {MAX_HITS} hits, so it cannot be shown in "
    "full. Have the agent split it, or use `acp policy pause`.",
}


@dataclass(frozen=True)
class StoredHit:
    """One rule on one subject, with secrets masked."""

    digest: str
    rule: str
    level: str
    reason: str
    subject: dict[str, Any]
    """Its path, host, destination and command. None stands for one that no exception may name."""


@dataclass
class Record:
    """One decision. A hook of the first release keeps only the fields that have no default."""

    folder: str
    id: int
    at: float
    conversation: str
    tool: str
    level: str
    reasons: str
    call: str | None = None
    """A keyed hash of the conversation and of what the call does."""
    settings: str = ""
    """The administrator's file, if the entry names one."""
    shown: str | None = None
    directory: str | None = None
    flags: dict[str, str] = field(default_factory=dict)
    outcome: str | None = None
    obstacle: str | None = None
    is_aside: bool = False
    """Whether the agent tried to run one of the commands that we tell the person of."""
    has_run: bool = False
    allowed: str | None = None
    hits: list[StoredHit] = field(default_factory=list)
    is_waiting: bool = False

    @property
    def blocking(self) -> list[StoredHit]:
        """The hits that a release must lift."""
        return [hit for hit in self.hits if hit.level != "alert"]

    @property
    def code(self) -> str | None:
        """The name of this call with these hits. It comes from keyed hashes, so it is no guess."""
        if self.call is None or self.is_aside or self.outcome not in _STOPPING:
            return None
        text = " ".join([self.call, *sorted(hit.digest for hit in self.blocking)])
        return hashlib.sha256(text.encode()).hexdigest()[:8]

    def refusal(self) -> str | None:
        """Return why the call cannot be released, or None if it can."""
        if self.obstacle:
            return _OBSTACLES.get(self.obstacle, "A later version has ruled that out.")
        if self.settings and not permits(self.settings, "allow"):
            return f'{self.settings} stopped it, and that file has no "allow" in users_may.'
        return None


def permits(file: str, command: str) -> bool:
    """Return whether an administrator's file lets users loosen it with `allow` or `pause`."""
    return command in Config(file, None, required=True).users_may


def records_in(folder: str) -> list[Record]:
    """Return the decisions in one memory, the newest first. It takes no lock on the memory."""
    with state.reading(folder) as reader:
        if reader is None:
            return []
        query = "SELECT id, at, conversation, tool, level, reasons FROM decisions ORDER BY id DESC"
        records = [Record(folder, *row) for row in reader.run(query)]
        if has_table(reader, "stops"):
            _add_details(reader, {record.id: record for record in records})
    _mark_waiting(records)
    return records


def _add_details(reader: Reader, by_id: dict[int, Record]) -> None:
    columns = "call settings shown directory outcome obstacle is_aside has_run allowed".split()
    query = f"SELECT decision, flags, {', '.join(columns)} FROM stops"
    for decision, flags, *row in reader.run(query):
        if decision in by_id:  # it may have come since the decisions were read
            vars(by_id[decision]).update(zip(columns, row, strict=True), flags=_table(flags))
    query = "SELECT decision, digest, rule, level, reason, subject FROM hits ORDER BY rowid"
    for decision, digest, rule, level, reason, subject in reader.run(query):
        if decision in by_id:
            by_id[decision].hits.append(StoredHit(digest, rule, level, reason, _table(subject)))


def _table(text: str) -> dict[str, Any]:
    """Return a stored JSON object."""
    with suppress(TypeError, ValueError):
        if isinstance(found := json.loads(text), dict):
            return found
    raise sqlite3.DatabaseError("the record of a stop is damaged")


def _mark_waiting(newest_first: list[Record]) -> None:
    """Mark the recent stops whose call has neither run nor been allowed since."""
    settled = set()
    for record in newest_first:
        if record.has_run or record.allowed or record.outcome not in _STOPPING:
            settled.add((record.call, record.settings))
        elif (record.call, record.settings) not in settled:
            record.is_waiting = _is_recent(record) and not record.is_aside


def _is_recent(record: Record) -> bool:
    return record.at > time.time() - WAITING_HOURS * 3600


def real_stop_first(newest_first: list[Record]) -> list[Record]:
    """Put the latest real decision before the agent's later attempts to look it up or lift it."""
    real = next((record for record in newest_first if not record.is_aside), None)
    if real is None or not _is_recent(real):
        return newest_first
    return [real, *(record for record in newest_first if record is not real)]


def waiting_stops(newest_first: Iterable[Record], code: str | None = None) -> list[list[Record]]:
    """Return each waiting call, or each that has `code`, as its latest stop by each policy."""
    calls: dict[str | None, dict[str, Record]] = {}
    for record in newest_first:
        if record.is_waiting and code in (None, record.code):
            calls.setdefault(record.call, {}).setdefault(record.settings, record)
    return [list(by_settings.values()) for by_settings in calls.values()]


def hits_that_remain(store: Store, stop: Sequence[Record]) -> list[StoredHit]:
    """Return the hits of a stop, without a `post-denial` that only its own deny brought about."""
    hits = [hit for record in stop for hit in record.blocking]
    if post_denial.is_armed_only_by(store, stop[0].conversation, _denies(stop)):
        return [hit for hit in hits if hit.rule != "post-denial"] or hits
    return hits


def release(store: Store, stop: Sequence[Record], lasts: str) -> None:
    """Let a stopped call run: `ONCE`, or for the `CONVERSATION`. `ALWAYS` only settles the stop."""
    conversation, call = stop[0].conversation, str(stop[0].call)
    hits = {hit.digest for record in stop for hit in record.blocking}
    with store.writing():
        if lasts == ONCE:  # another policy's stop of the same call may have been allowed just now
            hits |= releases.unused_hits(store, conversation, call)
        if lasts != ALWAYS:
            releases.grant(store, conversation, call, hits, once=lasts == ONCE)
        post_denial.disarm(store, conversation, _denies(stop))
        for record in stop:
            store.run(
                "UPDATE stops SET allowed = ? WHERE decision ="
                " (SELECT max(decision) FROM stops WHERE call = ? AND settings = ?)",
                *(lasts, call, record.settings),
            )


def _denies(stop: Sequence[Record]) -> list[str]:
    return [post_denial.deny_of(str(record.call), record.settings) for record in stop]
