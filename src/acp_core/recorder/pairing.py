"""Telling which records are of one and the same event.

Each named guard records a call, and some hosts show a call to one guard under two event names.
A record has no id of its call, so the records are paired by what they share and by their times.
"""

from collections import deque
from collections.abc import Hashable
from datetime import datetime
from functools import lru_cache
from typing import Any

_MAX_PAUSE_SECONDS = 10
"""The longest time between the end of one hook and the start of the next for the same event."""
_MAX_PARALLEL_CALLS, _MAX_ACTIVE_KINDS, _MAX_DURATION_MS = 32, 256, 86_400_000


class Event:
    """One call, result or prompt, which may have several records."""

    __slots__ = ("_counted", "day", "ended", "hooks")

    def __init__(self, day: str, hook: str, ended: float) -> None:
        self.day, self.ended = day, ended
        self.hooks: tuple[str, ...] = (hook,)
        """The hook entries that have recorded it."""
        self._counted: tuple[Hashable, ...] = ()

    def is_first(self, finding: Hashable) -> bool:
        """Note a finding, and return whether this event has not had it before."""
        if finding in self._counted:
            return False
        self._counted += (finding,)
        return True


class Pairing:
    """Sorts records, given oldest first, into events."""

    def __init__(self) -> None:
        self._recent = lru_cache(_MAX_ACTIVE_KINDS)(_no_events)
        """Gives the list of recent events for a conversation, tool and kind, the newest first.

        The cache keeps each list between calls, and drops those that have long been idle.
        """

    def event_of(self, record: dict[str, Any]) -> tuple[Event, bool]:
        """Return a record's event, and whether the record is the first of it.

        The event is the latest one of that conversation and tool which only other hooks have seen.
        """
        kind, native = record["event_kind"], str(record.get("event"))
        hook = f"{record.get('guard')} {native}"
        recent = self._recent(
            record["agent"],
            record["session_id"],
            str(record.get("agent_id")),
            str(record.get("tool_name")),
            kind if kind == "pre_tool" else native,
        )
        started, ended = _times(record)
        earliest, latest = started - _MAX_PAUSE_SECONDS, ended + _MAX_PAUSE_SECONDS
        while recent and recent[-1].ended < earliest:
            recent.pop()
        for event in recent:
            if hook not in event.hooks and earliest <= event.ended <= latest:
                event.hooks += (hook,)
                event.ended = ended
                return event, False
        recent.appendleft(Event(record["ts"][:10], hook, ended))
        return recent[0], True


def _no_events(*_: str) -> deque[Event]:
    return deque(maxlen=_MAX_PARALLEL_CALLS)


def _times(record: dict[str, Any]) -> tuple[float, float]:
    """Return when a record's hook started and ended, in seconds."""
    try:
        ended = datetime.fromisoformat(record["ts"]).timestamp()
    except (ValueError, OverflowError, OSError):
        ended = 0
    duration = record.get("duration_ms")
    if type(duration) is int and 0 <= duration <= _MAX_DURATION_MS:
        return ended - duration / 1000, ended
    return ended, ended
