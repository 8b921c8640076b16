"""The judges of a replay. They run in one worker process, which is replaced if it hangs or dies.

A hook forks for each event. That would cost a replay most of its time.
"""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import IO, cast

from acp_adapters.base import Adapter
from acp_adapters.registry import adapter_for
from acp_adapters.transcripts.reader import Json
from acp_contract._hosts import DESCRIPTIONS
from acp_core.home import data_folder
from acp_core.judges import describe_exit
from acp_core.judges.spec import Spec
from acp_core.runtime.isolation import call_with_timeout
from acp_core.transcripts import ReplayError

END = b"\n"
"""The line with which the worker ends an answer."""
_SECONDS_TO_START, _SECONDS_TO_EXIT = 60, 5
# -P keeps the working directory off sys.path, and -B leaves no bytecode beside a guard.
_WORKER = ("-P", "-B", "-X", "utf8", "-m", "acp_core.transcripts.worker")


@cache
def adapter_of(agent: str) -> Adapter:
    """Return a host's adapter, as an entry that is installed today has it: able to block."""
    version = DESCRIPTIONS[agent]()["enforces_from"]
    return adapter_for(agent).for_version(version) if version else adapter_for(agent)


@dataclass
class Answer:
    """What the judges said of one event."""

    objections: list[Json] = field(default_factory=list)
    """Each ask or deny, with its `decision`, `judge`, `reason` and the policy's `rules`."""
    failures: list[str] = field(default_factory=list)
    has_approval: bool = False
    """Whether a judge approved the call. That counts only if none objected or failed."""

    def strictest(self) -> Json | None:
        """Return the first deny, or else the first ask."""
        return min(self.objections, key=lambda each: each["decision"] != "deny", default=None)


class Judges:
    """The judges, isolated. `memory` is the folder for what the policy remembers."""

    def __init__(
        self,
        specs: Sequence[Spec],
        *,
        effects: bool,
        seconds: float,
        memory: str,
        may_approve: bool = False,
    ) -> None:
        self._setup = {
            "judges": [spec.text for spec in specs],
            "effects": effects,
            "may_approve": may_approve,
            "home": data_folder(),
            "memory": memory,
        }
        self._seconds = seconds
        self._worker: subprocess.Popen[bytes] | None = None
        self._is_busy = False

    def check(self) -> None:
        """Raise `ReplayError` if a judge cannot be loaded."""
        seconds = max(self._seconds, _SECONDS_TO_START)
        if failures := self._ask({"seconds": seconds}, seconds).failures:
            raise ReplayError("; ".join(failures))

    def answer(self, agent: str, payload: Json, variables: dict[str, str]) -> Answer:
        """Show the judges a host's payload, with `variables` added to their environment."""
        request = {"agent": agent, "payload": payload, "variables": variables}
        return self._ask(request | {"seconds": self._seconds}, self._seconds)

    def close(self) -> None:
        """End the worker. One that is idle may first finish, and write out its judges' logs."""
        if self._worker and self._worker.stdin and not self._is_busy:
            with suppress(OSError, subprocess.TimeoutExpired):
                self._worker.stdin.close()
                self._worker.wait(_SECONDS_TO_EXIT)
                self._close_pipes()
                return
        self._kill()

    def _ask(self, request: Json, seconds: float) -> Answer:
        if self._worker is None:
            pipe = subprocess.PIPE
            argv = [sys.executable, *_WORKER]
            # In a session of its own, Ctrl-C misses it, and what it starts can be ended with it.
            self._worker = subprocess.Popen(argv, stdin=pipe, stdout=pipe, start_new_session=True)
            if failures := self._exchange(self._worker, self._setup, _SECONDS_TO_START).failures:
                raise ReplayError(f"the process for the judges did not start: {failures[0]}")
        return self._exchange(self._worker, request, seconds)

    def _exchange(self, worker: subprocess.Popen[bytes], request: Json, seconds: float) -> Answer:
        """Send the worker a request, and collect its findings until it is done, dead or late."""
        requests, answers = cast("IO[bytes]", worker.stdin), cast("IO[bytes]", worker.stdout)
        data, lines = json.dumps(request).encode() + b"\n", list[bytes]()

        def talk() -> bool:
            with suppress(OSError, ValueError):
                requests.write(data)
                requests.flush()
                for line in answers:
                    if line == END:
                        return True
                    lines.append(line)
            return False

        self._is_busy = True
        is_done = call_with_timeout(seconds, talk)
        self._is_busy = False
        findings = [json.loads(line) for line in lines.copy() if line.endswith(b"\n")]
        answer = Answer(
            [finding for finding in findings if "decision" in finding],
            [finding["failure"] for finding in findings if "failure" in finding],
            any("approve" in finding for finding in findings),
        )
        if is_done is None:
            self._kill()
            answer.failures.append(f"the judge timed out after {seconds * 1000:.0f} ms")
        elif not is_done:
            with suppress(subprocess.TimeoutExpired):  # its pipes close before it has a status
                worker.wait(_SECONDS_TO_EXIT)
            how = describe_exit(self._kill())
            answer.failures.append(f"the judge's process {how} before it had answered")
        return answer

    def _kill(self) -> int:
        """End the worker and all that it started, and return its exit status."""
        if self._worker is None:
            return 0
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._worker.pid, signal.SIGKILL)
        self._worker.kill()
        status = self._worker.wait()
        self._close_pipes()
        return status

    def _close_pipes(self) -> None:
        """Let go of a worker that has ended. A process that escaped it could keep a pipe busy."""
        worker, self._worker = self._worker, None
        if worker is None:
            return
        for pipe in (worker.stdin, worker.stdout):
            if pipe:
                with suppress(OSError):
                    call_with_timeout(1, pipe.close)
