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
