"""Going through made-up calls, so that a real call finds our code loaded and its memory copied.

The first write to each page after a fork copies that page, which is most of what a call would
cost. No judge of a user's is called, and nothing is kept. Errors are ignored here, because the
real call meets them again and reports them.
"""

from __future__ import annotations

import gc
import os
import sys
from contextlib import suppress

from acp_adapters import samples
from acp_adapters.registry import ADAPTERS
from acp_adapters.values import encoded
from acp_core.judges import ExternalJudge, LoadOptions
from acp_core.judges.spec import PolicySpec, PythonSpec, RulesSpec
from acp_core.runtime import canary, isolation, pipeline
from acp_core.runtime.call import Tally
from acp_core.runtime.escalation import response_to
from acp_core.runtime.judging import run_judges
from acp_core.runtime.redaction import redact
from acp_core.runtime.settings import Settings
from acp_core.runtime.stdio import decode, serialised

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from acp_contract import NativeResponse, ToolCallEvent, Verdict
    from acp_core.judges import Judge
    from acp_core.judges.spec import Spec
    from acp_core.runtime.call import Failure, HookCall
    from acp_core.runtime.pipeline import Wiring

    PracticeRecorder = Callable[[HookCall, NativeResponse], None]
    """Records a call, and keeps nothing."""

_SECRET = "AKIA" + "A" * 16
_USUAL_ACTION = samples.Action("shell", "git status --short && grep -r a src | head")
_ACTIONS = (
    _USUAL_ACTION,
    samples.Action("shell", "(cat a | sed 's/a/b/' >b); curl https://example.invalid"),
    samples.Action("shell", "ls", output=f"a\nkey={_SECRET}\n"),
    samples.Action("write", "a.txt", "text"),
    samples.Action("read", "a.txt"),
    samples.Action("fetch", "https://example.invalid"),
    samples.Action("prompt", "text"),
)


class Rehearsal:
    """The made-up calls of one server. Of its judges, only the policy and rules take part."""

    def __init__(self, settings: Settings, agent: str, wiring: Wiring) -> None:
        self._settings, self._agent = settings, agent
        self._load_judge, self._analyse = wiring.load_judge, wiring.analyse
        self._with_effects = settings.effects
        self._options = LoadOptions(home=settings.home)
        self._built_in = [
            spec for spec in settings.specs() if isinstance(spec, PolicySpec | RulesSpec)
        ]
        self._record: PracticeRecorder | None = None

    def run_in_server(self, make_recorder: Callable[[], PracticeRecorder]) -> None:
        """Import what calls will need, by going through every kind of call from every host."""
        for spec in (*self._settings.specs(), *self._settings.shadow_specs()):
            if not isinstance(spec, PythonSpec):
                with suppress(Exception):
                    judge = self._load_judge(spec, self._options)
                    if isinstance(judge, ExternalJudge):
                        judge.files()  # a manifest imports its parser only when it is read
        if self._settings.records:
            with suppress(Exception):
                self._record = make_recorder()
        self._run_every_call()

    def add_effects(self) -> None:
        """Rehearse the analysis of effects too, for a guard that calls `effects_of` itself."""
        if not self._with_effects:
            self._with_effects = True
            self._run_every_call()

    def _run_every_call(self) -> None:
        for agent in ADAPTERS:
            for action in _ACTIONS:
                with suppress(Exception):
                    call = self._run_call(agent, action, self._built_in, self._with_effects)
                    if call and agent == self._agent:
                        self._record_call(call)

    def run_in_worker(self) -> None:
        """Go through a worker's part of one call: all of it but the judges."""
        with suppress(Exception):
            call = self._run_call(self._agent, _USUAL_ACTION, built_in=[], with_effects=False)
            if call and self._record:  # in a thread, as a real call records
                isolation.call_with_timeout(1, lambda: self._record_call(call))
        gc.freeze()

    def run_in_judge_process(self) -> None:
        """Go through the judge process's part of one call."""
        with suppress(Exception):
            self._run_call(self._agent, _USUAL_ACTION, self._built_in, self._with_effects)
        gc.freeze()  # so that the files which a judge opens stand out

    def _run_call(
        self, agent: str, action: samples.Action, built_in: Sequence[Spec], with_effects: bool
    ) -> HookCall | None:
        """Take a sample through the pipeline's steps. Return None if the host has no such call."""
        # The session of a trial leaves no trace in the policy's memory.
        sample = samples.sample(agent, action, os.getcwd(), canary.TRIAL)
        if sample is None:
            return None
        payload, settings = decode(encoded(sample.stdin).encode()), Settings(sys.argv[1:], {})
        call = pipeline.parse(ADAPTERS[agent], settings, payload, Tally(), sample.env, "/")
        pipeline.check_event(call)

        def report(finding: Verdict | Failure) -> None:
            call.tally.add(isolation.finding_from(isolation.line_for(finding)))

        judges: list[Judge | Spec] = [*built_in, _stand_in_guard]
        analyse = self._analyse if with_effects else None
        run_judges(
            call.adapter, judges, call.event, report, self._load_judge, self._options, analyse
        )
        serialised(response_to(call))
        return call

    def _record_call(self, call: HookCall) -> None:
        if self._record:
            self._record(call, response_to(call))


def _stand_in_guard(event: ToolCallEvent) -> Verdict:
    """Allow a call, and redact a result, for which each adapter loads more code."""
    return redact(event, lambda text: text.replace(_SECRET, ""))


def rehearse_analysis() -> None:
    """Use each part of the analysis that a guard has imported, since most loads on first use."""
    with suppress(Exception):
        if "acp_core.shell" in sys.modules:
            from acp_core.shell import parse_shell

            parse_shell(f"(a {_SECRET} | b)")
    with suppress(Exception):
        if "acp_core.secrets" in sys.modules:
            from acp_core.secrets import find_secrets

            find_secrets(f"a {_SECRET} | b")
