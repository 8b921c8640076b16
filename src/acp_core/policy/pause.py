"""`acp policy pause`: a time in which stops are only alerts."""

from __future__ import annotations

import time

from acp_core.policy import periods
from acp_core.policy.state import has_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.policy.state import Store
    from acp_core.storage.reader import Reader

MAX_HOURS = 8


def begin(store: Store, seconds: int) -> None:
    """Pause for `seconds` from now, in place of any earlier pause."""
    with store.writing():
        end(store)
        store.run("INSERT INTO pause VALUES (?)", periods.starting_now(seconds))


def end(store: Store) -> None:
    """End the pause, if there is one."""
    with store.writing():
        store.add_tables()
        store.run("DELETE FROM pause")


def seconds_left(database: Store | Reader) -> float:
    """Return how long the pause still lasts, or 0 if there is none."""
    rows = database.run("SELECT period FROM pause") if has_table(database, "pause") else []
    return periods.seconds_left(rows[0][0]) if rows else 0


def time_in(seconds: float) -> str:
    """Return the local time that it will be in `seconds`, in ISO 8601."""
    from datetime import datetime

    return datetime.fromtimestamp(time.time() + seconds).astimezone().isoformat(timespec="seconds")
