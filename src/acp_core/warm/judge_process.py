"""The process in which a worker's judges run. It is forked before the call comes.

A fork costs more than all the rest of a warm call. A process that is forked early cannot inherit
the event, so the worker sends it the payload, and both parse that.
"""

from __future__ import annotations

import os
import socket
import sys
from contextlib import suppress
from functools import partial
from time import monotonic

from acp_adapters.registry import adapter_for
from acp_core.runtime import isolation, pipeline
from acp_core.runtime.call import Tally
from acp_core.runtime.judging import load_and_run_judges
from acp_core.runtime.settings import Settings
from acp_core.warm import requests
from acp_core.warm.client import LONGER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from acp_core.runtime.isolation import Outcome, Work
    from acp_core.warm.preload import Preloaded

# Past this, a fork is cheaper than a second copy of the payload.
_MAX_SENT_BYTES = 1 << 17


class WarmExecutor(isolation.Executor):
    """A worker's executor. It forks the judge process when it is made, and uses it once."""

    def __init__(self, preloaded: Preloaded, listener: socket.socket) -> None:
        self._preloaded, self._listener = preloaded, listener
        self._worker_pid = os.getpid()
        self._has_sent_payload = False
        self._client_waits_until = 0.0
        self._channel, child_end = socket.socketpair()
        has_time = not requests.readable([listener], 0)  # no call is waiting
        with child_end:
            self._child = isolation.Child(partial(self._child_main, child_end, has_time))

    def send_request(self, request: requests.Request) -> None:
        """Let the judge process get ready. It calls no judge until it has the payload."""
        # The client's own deadline is twice its patience. The extra second covers rounding.
        self._client_waits_until = request.started + 2 * request.patience + 1
        with suppress(OSError):
            requests.send(self._channel, request)

    def payload_arrived(self, payload: dict[str, Any], size: int) -> None:
        """Send the payload to the judge process, which starts on it at once."""
        with self._channel, suppress(OSError):  # if that process has died, `run_judges` forks anew
            if size <= _MAX_SENT_BYTES:
                requests.send_value(self._channel, payload)
                self._has_sent_payload = True

    def run_judges(self, work: Work, tally: Tally, deadline: float) -> Outcome:
        """Collect the findings of the judge process or, if it has no payload, fork for `work` now.

        That process builds the same work from the payload, in `_child_main`. Keep the two alike.
        """
        if deadline > self._client_waits_until:
            isolation.write_all(0, LONGER)
        if self._has_sent_payload:
            return self._child.collect(tally, deadline)
        requests.set_environment(self._preloaded.watch.with_writes(dict(os.environb)))
        files = self._preloaded.open_files
        return isolation.run_isolated(work, tally, deadline, as_main=True, inherited_files=files)

    def run_recorder(self, work: Work, tally: Tally, deadline: float) -> Outcome:
        """Record a small call in a thread. Should that crash the worker, the client goes cold."""
        if self._has_sent_payload:
            return isolation.run_in_thread(work, tally, deadline)
        return isolation.run_isolated(work, tally, deadline)

    def close(self) -> None:
        """End the judge process."""
        self._channel.close()
        self._child.end()

    def _child_main(self, channel: socket.socket, has_time: bool, pipe: int) -> NoReturn:
        """Be the judge process: wait for the call, parse it as the worker does, and judge it."""
        self._listener.close()
        self._channel.close()
        preloaded = self._preloaded
        if has_time and not requests.readable([channel], 0):
            preloaded.rehearsal.run_in_judge_process()

        request = requests.receive(channel)
        request.enter()
        settings = Settings(sys.argv[1:], os.environ)
        requests.set_environment(preloaded.watch.with_writes(request.environment))
        with channel:
            payload = requests.receive_value(channel)
        received = monotonic()

        # What fails in these two steps fails in the worker too, which reports it.
        adapter, cwd = adapter_for(request.agent), pipeline.working_directory()
        call = pipeline.parse(adapter, settings, payload, Tally(), os.environ, cwd)
        pipeline.enter_project(call)
        deadline = received + call.timeout_ms / 1000

        wiring, files = preloaded.wiring(), preloaded.open_files
        work = partial(
            load_and_run_judges,
            call,
            settings.specs(),
            wiring.load_judge,
            wiring.analyse,
            self._worker_pid,
        )
        isolation.work_and_exit(work, pipe, deadline, as_main=True, inherited_files=files)
