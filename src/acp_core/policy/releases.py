"""What `acp policy allow` leaves in the memory, and how a hook uses it up.

A release names one call of one conversation, and the hits that the person was shown. Both are
keyed hashes.
"""

from __future__ import annotations

from acp_core.policy import periods
from acp_core.policy.state import has_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from acp_core.policy.state import Store

UNUSED_MINUTES = 30
# How long after its first use the other hooks and events of the same call may still use a release.
_SAME_CALL_SECONDS = 120
_ARMED_BY = "armed by"
"""The kind of mark that stands for one deny which armed `post-denial`."""


def grant(store: Store, conversation: str, call: str, hits: Collection[str], *, once: bool) -> None:
    """Release a call: `once`, or for the rest of the conversation."""
    period = periods.starting_now(UNUSED_MINUTES * 60) if once else None
    row = (conversation, call, " ".join(sorted(hits)))
    with store.writing():
        # To allow a call twice before it comes again must not let it run twice.
        store.run(
            "DELETE FROM releases WHERE conversation = ? AND call = ? AND period IS NOT NULL",
            *row[:2],
        )
        store.run("INSERT INTO releases VALUES (?, ?, ?, ?, NULL, '')", *row, period)


def unused_hits(store: Store, conversation: str, call: str) -> set[str]:
    """Return the hits of a call that are released once, if no hook has used that yet."""
    query = "SELECT hits, period FROM releases WHERE conversation = ? AND call = ? AND used_by = ?"
    for hits, period in store.run(query, conversation, call, ""):
        if period and periods.seconds_left(period):
            return set(hits.split())
    return set()


def claim(
    store: Store, conversation: str, call: str, hits: set[str], call_id: str | None, user: str
) -> set[str]:
    """Use a release that covers `hits`. Return all the hits that it covers, or none.

    One call can be judged several times: by two hook entries, or on two events. `user` names the
    entry and the event, and each may use a single release once. If the host gives calls an id,
    they must also agree on that.
    """
    query = (
        "SELECT rowid, hits, period, call_id, used_by FROM releases"
        " WHERE conversation = ? AND call = ? ORDER BY period IS NOT NULL"
    )
    if not has_table(store, "releases") or not store.run(query, conversation, call):
        return set()
    with store.writing():
        lasting: set[str] = set()
        for rowid, released, period, first_id, used_by in store.run(query, conversation, call):
            covered = lasting | set(released.split())
            if period is None:
                lasting = covered
                if hits <= lasting:
                    return lasting
                continue
            users = used_by.split()
            is_another_call = user in users or (first_id and call_id and first_id != call_id)
            if is_another_call or not hits <= covered or not periods.seconds_left(period):
                continue
            store.run(
                "UPDATE releases SET period = ?, call_id = ?, used_by = ? WHERE rowid = ?",
                period if users else periods.starting_now(_SAME_CALL_SECONDS),
                *(first_id or call_id, " ".join([*users, user]), rowid),
            )
            return covered
    return set()


def note_arming(store: Store, conversation: str, deny: str, *, was_armed: bool) -> None:
    """Remember that a deny arms `post-denial`, so that to release it can undo exactly that."""
    denies = [deny]
    if was_armed and not _arming(store, conversation):
        denies.append("a deny that an earlier version made")
    rows = ((conversation, _ARMED_BY, each.encode()) for each in denies)
    store.run_many("INSERT OR IGNORE INTO marks VALUES (?, ?, ?, 0)", rows)


def is_armed_only_by(store: Store, conversation: str, denies: Collection[str]) -> bool:
    """Return whether `post-denial` is armed, and by no deny other than these."""
    arming = _arming(store, conversation)
    return bool(arming) and arming <= set(denies)


def disarm(store: Store, conversation: str, denies: Collection[str]) -> None:
    """Take back what these denies did to arm `post-denial`."""
    if is_armed_only_by(store, conversation, denies):
        store.run("UPDATE conversations SET denied = NULL WHERE id = ?", conversation)
    rows = ((conversation, _ARMED_BY, deny.encode()) for deny in denies)
    store.run_many("DELETE FROM marks WHERE conversation = ? AND kind = ? AND digest = ?", rows)


def deny_of(call: str, settings: str) -> str:
    """Return the name of a call's deny under one settings file. Two entries may each deny it."""
    return f"{call} {settings.encode(errors='replace').hex()}"


def _arming(store: Store, conversation: str) -> set[str]:
    query = "SELECT CAST(digest AS TEXT) FROM marks WHERE conversation = ? AND kind = ?"
    return {row[0] for row in store.run(query, conversation, _ARMED_BY)}
