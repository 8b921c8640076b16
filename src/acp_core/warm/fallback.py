"""A call that no server answered: start one for the next call, and judge this one cold."""

from __future__ import annotations

import os
from contextlib import suppress
from time import monotonic

from acp_core.runtime.commands import drop_working_directory, run_cold
from acp_core.warm.places import Place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from acp_core.warm.client import Call


def judge_here(call: Call) -> NoReturn:
    spent = monotonic() - call.started
    drop_working_directory()
    if call.name:
        with suppress(OSError):  # `acp doctor` says why no server can start
            _start(call)
    run_cold(call.agent, call.taken, spent)


def _start(call: Call) -> None:
    """The server is a fork of this process, so it is the Python that a cold call would be."""
    os.makedirs(os.path.dirname(call.folder), 0o700, exist_ok=True)
    with suppress(FileExistsError):
        os.mkdir(call.folder, 0o700)
    with Place(call.folder, call.name) as place:
        if call.is_stuck:
            place.stop()
        if not place.claim() or os.fork():
            return
        try:
            call.taken.clear()
            _detach(place)
            from acp_core.warm.server import serve

            serve(place, call.identity, call.agent)
        finally:
            os._exit(0)


def _detach(place: Place) -> None:
    """A host waits until every copy of its pipes is closed."""
    os.setsid()
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null, descriptor)
    for descriptor in set(map(int, os.listdir("/dev/fd"))) - {0, 1, 2, *place.descriptors}:
        with suppress(OSError):
            os.close(descriptor)
