"""Going through made-up calls, so that a real one finds our code loaded and its memory mapped.

The first write to each page after a fork copies it, and that is most of what a call would cost.
No judge of a user's is called, and nothing is kept. What fails here fails in a call too, which
reports it.
"""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from importlib import import_module
from pkgutil import iter_modules

import acp_adapters
from acp_adapters import samples
from acp_adapters.registry import ADAPTERS
from acp_adapters.values import encoded
from acp_contract import Verdict
from acp_core import judges
from acp_core.runtime import canary, forked, threaded
from acp_core.runtime.entry import specs_of
from acp_core.runtime.framing import decode
from acp_core.runtime.judging import steps
from acp_core.runtime.output import serialised
from acp_core.runtime.response import HookCall
from acp_core.runtime.settings import Settings
from acp_core.runtime.tally import Tally

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SECRET = "AKIA" + "A" * 16
_ACTIONS = (
    samples.Action("shell", "git status --short && grep -r a src | head"),
    samples.Action("shell", "cat a | sed 's/a/b/' >b; curl https://example.invalid"),
    samples.Action("shell", "ls", output=f"a\nkey={_SECRET}\n"),
    samples.Action("write", "a.txt", "text"),
    samples.Action("read", "a.txt"),
    samples.Action("fetch", "https://example.invalid"),
    samples.Action("prompt", "text"),
)


class Rehearsal:
    def __init__(self, settings: Settings, agent: str) -> None:
        """In the server, for every host and kind of call."""
        self._specs = [spec for spec in specs_of(settings) if judges.is_policy(spec)]
        self._home, self._agent = settings.home, agent
        self._recorder: Any = None
        for module in iter_modules(acp_adapters.__path__):
            import_module(f"acp_adapters.{module.name}")
        import_module("acp_core.runtime.recording")
        for spec in (spec for spec in specs_of(settings) if not judges.is_python(spec)):
            with suppress(Exception):
                judge = judges.load_judge(spec, home=settings.home)
                isinstance(judge, judges.ExternalJudge) and judge.files()
        if settings.records:
            with suppress(Exception):  # by name, since it builds on the runtime
                self._recorder = import_module("acp_core.recorder.rehearsal").Rehearsal()
        for other in ADAPTERS:
            for action in _ACTIONS:
                with suppress(Exception):
                    call = self._judged(other, action, self._specs)
                    if self._recorder and other == agent:
                        self._record(call)

    def again(self, *, judges: bool) -> None:
        """In a fork: one call, as the judges' process or else the worker sees it."""
        with suppress(Exception):
            call = self._judged(self._agent, _ACTIONS[0], self._specs if judges else [])
            if self._recorder and not judges:
                threaded.within(1, lambda: self._record(call))  # a call records in a thread too

    def _judged(self, agent: str, action: samples.Action, specs: list[str]) -> HookCall:
        """A trial leaves no trace in the policy's memory."""
        call = HookCall(ADAPTERS[agent], Settings(sys.argv[1:], {}))
        sample = samples.sample(agent, action, os.getcwd(), canary.TRIAL)
        if sample and call.receive(lambda: decode(encoded(sample.stdin).encode()), sample.env, "/"):
            work = steps(
                call.adapter,
                [*specs, lambda event: Verdict.allow()],
                call.event,
                lambda spec: judges.load_judge(spec, home=self._home),
            )
            call.tally = Tally(map(forked.step_of, map(forked.line_of, work)))
            serialised(call.response(False))
        return call

    def _record(self, call: HookCall) -> None:
        self._recorder.record(call, call.response(False))


def rehearse_analysis() -> None:
    """For a guard that has imported the analysis, which itself loads the most on first use."""
    for module, function in (("shell", "parse_shell"), ("secrets", "find_secrets")):
        with suppress(Exception):
            getattr(sys.modules[f"acp_core.{module}"], function)(f"a {_SECRET} | b")
