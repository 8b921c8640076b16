"""A length of time that no change to the clock can stretch. A pause and a release each last one."""

from __future__ import annotations

import sqlite3
import sys
import time


def starting_now(seconds: float) -> str:
    """Return a period that begins now, as text to store."""
    return f"{time.time()!r} {_uptime()!r} {seconds!r}"


def seconds_left(period: str) -> float:
    """Return what is left of a period, by the wall clock or by the uptime, whichever is less.

    If either is before the start, as after a restart, the period is over.
    """
    try:
        start, uptime_at_start, seconds = map(float, str(period).split())
    except ValueError:
        raise sqlite3.DatabaseError("the time of a pause or a release is damaged") from None
    passed = (time.time() - start, _uptime() - uptime_at_start)
    if min(passed) < 0:
        return 0
    return max(0, seconds - max(passed))


def _uptime() -> float:
    """Return a time that all processes share, that nobody can set, and that counts sleep too."""
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    if sys.platform == "darwin":
        return time.clock_gettime(time.CLOCK_MONOTONIC)  # time.monotonic() stands still in sleep
    return time.monotonic()
