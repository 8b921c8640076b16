"""The process in which the judges of a replay run: `python -m acp_core.transcripts.worker`.

It reads lines of JSON. The first is the setup, and each later one a request. For each it writes a
line for every finding as soon as that is known, and then an empty line.
"""

import json
import os
import signal
import sys
from collections.abc import Callable
from hashlib import sha256
from typing import Any

import acp_core.judges
from acp_adapters.transcripts.reader import Json
from acp_contract import Decision, Judge, Verdict
from acp_core.hook import analyse, load_judge
from acp_core.judges import ExternalJudge, LoadOptions
from acp_core.judges.spec import Spec, parse_spec
from acp_core.policy.catalogue import Hit
from acp_core.policy.judge import Policy
from acp_core.runtime.call import Failure
from acp_core.runtime.isolation import flush, open_files
from acp_core.runtime.judging import cannot_be_loaded, run_judges
from acp_core.transcripts.judges import END, adapter_of

_GRACE_SECONDS = 10


class Worker:
    """Shows payloads to the judges, and sends on what they object to."""

    def __init__(self, setup: Json, send: Callable[[Json], None]) -> None:
        self._specs = [parse_spec(text) for text in setup["judges"]]
        self._analyse = analyse if setup["effects"] else None
        self._send = send
        self._options = acp_core.judges.hook_options = LoadOptions(
            home=setup["home"],
            memory=setup["memory"],
            beside=self._specs,
            hook_pid=os.getppid(),
            assumes_yes=True,
            may_approve=setup["may_approve"],
        )
        self._memory: str = setup["memory"]
        self._own_environment = dict(os.environ)
        self._variables: dict[str, str] = {}
        self._loaded: dict[Spec, Policy] = {}
        self._judging = ""
        """The name of the judge whose turn it is."""
        self._hits: list[Hit] = []
        """The rules behind the policy's latest verdict, the strictest first."""

    def check(self) -> None:
        """Send a failure for each judge that cannot be loaded, or would fail on every call."""
        for spec in self._specs:
            try:
                judge = self._load(spec, self._options)
                if isinstance(judge, ExternalJudge):
                    judge.check()
            except (Exception, SystemExit) as error:
                self._send({"failure": f"{cannot_be_loaded(spec)}: {error}"})

    def judge(self, request: Json) -> None:
        """Show the judges one payload."""
        if request["variables"] != self._variables:
            self._variables = request["variables"]
            os.environ.clear()
            os.environ.update(self._own_environment | self._variables)
            self._loaded.clear()  # the policy has copied the environment
            # Each home folder is another person's, with a memory of its own.
            home = sha256(os.fsencode(self._variables.get("HOME", ""))).hexdigest()[:16]
            self._options.memory = (
                os.path.join(self._memory, home) if "HOME" in self._variables else self._memory
            )
        adapter = adapter_of(request["agent"])
        event = adapter.parse(request["payload"])
        options = self._options
        try:
            run_judges(
                adapter, self._specs, event, self._report, self._load, options, self._analyse
            )
        except Exception as error:  # such as an input that is nested too deeply to be copied
            self._send({"failure": f"{type(error).__name__}: {error}"})

    def _load(self, spec: Spec, options: LoadOptions) -> Judge | ExternalJudge:
        """Return a judge. Any but the policy is loaded anew each time, as in a hook."""
        self._judging, self._hits = spec.label, []
        judge = self._loaded.get(spec) or load_judge(spec, options)
        if isinstance(judge, Policy):
            judge.on_hits = self._note_hits
            self._loaded[spec] = judge
        return judge

    def _note_hits(self, hits: list[Hit]) -> None:
        self._hits = hits

    def _report(self, finding: Verdict | Failure) -> None:
        if isinstance(finding, Failure):
            self._send({"failure": finding.cause})
        elif finding.approve:
            self._send({"approve": True})
        elif finding.decision is not Decision.ALLOW:
            reason = finding.reason or finding.user_message or ""
            rules = [hit.rule for hit in self._hits if hit.level != "alert"]
            self._send(
                {
                    "decision": finding.decision,
                    "judge": self._judging,
                    "rules": list(dict.fromkeys(filter(None, (*rules, finding.rule)))),
                    "reason": self._hits[0].reason if rules else reason,
                }
            )


def main() -> None:
    """Answer requests until there are no more."""
    requests, answers = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):  # a judge must neither read the requests nor print among the answers
        os.dup2(nowhere, stream)

    def write(line: bytes) -> None:
        answers.write(line)
        answers.flush()

    setup: dict[str, Any] = json.loads(requests.readline())
    worker = Worker(setup, lambda finding: write(json.dumps(finding).encode() + b"\n"))
    write(END)
    for line in requests:
        request = json.loads(line)
        _end_after(int(request["seconds"]) + _GRACE_SECONDS)
        if "payload" in request:
            worker.judge(request)
        else:
            worker.check()
        _end_after(0)
        write(END)
    flush(open_files())


def _end_after(seconds: int) -> None:
    """Set an alarm, or with 0 clear it. It ends a judge that hangs after the replay was killed."""
    if sys.platform != "win32":
        signal.alarm(seconds)


if __name__ == "__main__":
    main()
