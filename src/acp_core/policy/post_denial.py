"""Which denies have armed `post-denial`, so that to release one can undo exactly that."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from acp_core.policy.state import Store

_ARMED_BY = "armed by"
"""The kind of mark that stands for one deny which armed `post-denial`."""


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
