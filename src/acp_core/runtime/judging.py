"""Loading the judges, showing them an event one target at a time, and checking what they answer.

A target is one thing that a call acts on. Most calls have one, and a patch has one for each file.
"""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import acp_adapters
import acp_contract
import acp_core.judges
from acp_adapters.base import listed_targets
from acp_adapters.values import copied, same
from acp_contract import ABSENT, ContractError, Decision, EventKind, Verdict
from acp_core import remedies
from acp_core.judges import ExternalJudge, JudgeError, LoadOptions, is_once_per_result
from acp_core.judges.spec import Spec, parse_spec
from acp_core.runtime import canary
from acp_core.runtime.call import Failure, NextJudge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any

    from acp_adapters.base import Adapter
    from acp_contract import ToolCallEvent
    from acp_core.judges import Analyser, Judge, Loader
    from acp_core.runtime.awaiting import Loop
    from acp_core.runtime.call import Finding, HookCall, Report

# Up to this many targets, a judge that could take several at once still sees them in order.
_IN_ORDER = 16
_MAX_DETAIL = 1000
# How the file names of our own packages and of the event loop start, in a traceback.
_NOT_THE_GUARD = (
    "<",
    os.path.dirname(os.path.dirname(__file__)) + os.sep,
    *(package.__path__[0] + os.sep for package in (acp_contract, acp_adapters)),
    *(os.path.join(os.path.dirname(os.__file__), name) for name in ("asyncio", "concurrent")),
)


def load_and_run_judges(
    call: HookCall,
    judges: Sequence[Judge | Spec],
    load_judge: Loader,
    analyse: Analyser,
    hook_pid: int,
    report: Callable[[Finding], None],
    *,
    are_shadow_judges: bool = False,
) -> None:
    """Load each judge and show it the event. This is the part of a call that runs in the child."""
    specs = [judge for judge in judges if isinstance(judge, Spec)]
    has_own_judge = len(specs) < len(judges)
    if has_own_judge and sys.argv:  # the script that holds that judge must be protected too
        specs.append(parse_spec(sys.argv[0]))
    # In shadow the policy has a memory of its own, in a folder of this name.
    shadow = call.settings.name if call.is_shadow else None
    if are_shadow_judges:
        shadow = f"{call.settings.name}.shadow-judge"
    else:  # whoever can edit a shadow judge can run code in the hook
        specs += call.settings.shadow_specs()
    options = LoadOptions(
        installed=call.settings.installed,
        ca_file=call.settings.ca_file,
        home=call.settings.home,
        beside=specs,
        hook_pid=hook_pid,
        entry=call.settings.argv,
        allows_unasked=call.settings.allows_unasked,
        may_approve=call.settings.may_approve,
        records=call.settings.records,
        shadow=shadow,
    )
    acp_core.judges.hook_options = options
    if canary.only_loads(call.event):
        load_judge = partial(_load_and_only_check, load_judge)

    def announce(judge: Judge | Spec) -> None:
        if call.settings.records:
            report(NextJudge(_name_in_record(judge)))

    analyser = analyse if call.settings.effects else None
    run_judges(call.adapter, judges, call.event, report, load_judge, options, analyser, announce)


def _name_in_record(judge: Judge | Spec) -> str:
    from acp_core.judges.public_name import public_name

    return public_name(judge) if isinstance(judge, Spec) else getattr(judge, "__name__", "")


def _load_and_only_check(load_judge: Loader, spec: Spec, options: LoadOptions) -> Judge:
    """Load a judge and raise if it is broken. Return a judge that allows, to run in its place."""
    judge = load_judge(spec, options)
    if isinstance(judge, ExternalJudge):
        judge.check()
    return lambda event: Verdict.allow()


def run_judges(
    adapter: Adapter | None,
    judges: Sequence[Judge | Spec],
    event: ToolCallEvent,
    report: Report,
    load_judge: Loader,
    options: LoadOptions | None = None,
    analyse: Analyser | None = None,
    announce: Callable[[Judge | Spec], None] = lambda judge: None,
) -> None:
    """Show the event to each judge in order, and report each verdict and failure as it comes.

    A judge sees how those before it rewrote a tool call or redacted a result, and runs even if they
    failed. A SPEC is loaded, by `load_judge` with `options`, only when its turn has come. With
    `analyse`, each event that a judge sees has the effects of that very input. `announce` is called
    with each judge before that judge's findings are reported.

    An approval is reported last, and only if one judge gave it for every target of the final input.
    """
    options = options or LoadOptions()
    rewrite, result = None, event.response
    approvals: list[tuple[Judge | Spec, str | None]] = []  # a judge, and its rule
    for entry in judges:
        announce(entry)
        try:
            judge = load_judge(entry, options) if isinstance(entry, Spec) else entry
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            _report_failure(cannot_be_loaded(entry), error, event, report)
            continue
        if rewrite is not None and event.event is EventKind.PRE_TOOL:
            shown = adapter.rewritten(event, rewrite) if adapter else replace(event, input=rewrite)
        else:
            shown = replace(event, response=result)
        run = _JudgeRun(_name(entry), judge, shown, adapter, report, analyse)
        run.judge_all_targets()
        result = run.result
        if run.rewrite is not None:
            rewrite = run.rewrite
            if not same(rewrite, shown.input):
                approvals.clear()
        if run.approves_every_target():
            approvals += [(entry, rule) for rule in run.approving_rules]
    if event.event is EventKind.PRE_TOOL:
        for entry, rule in approvals:
            announce(entry)
            report(Verdict.allow(approve=True, rule=rule))


def cannot_be_loaded(entry: Judge | Spec) -> str:
    """Return how the cause starts if a judge fails before it has seen the event."""
    return f"{_name(entry)} cannot be loaded"


def _name(entry: Judge | Spec) -> str:
    name = entry.label if isinstance(entry, Spec) else getattr(entry, "__name__", "")
    return f"the judge {name}".strip()


class _JudgeRun:
    """One judge, going through the targets of one event."""

    def __init__(
        self,
        name: str,
        judge: Judge | ExternalJudge,
        event: ToolCallEvent,
        adapter: Adapter | None,
        report: Report,
        analyse: Analyser | None,
    ) -> None:
        self._name, self._judge, self._event, self._report = name, judge, event, report
        self._analyse = analyse
        self._loop: Loop | None = None
        self.result = event.response
        """The tool's result, with the redactions so far."""
        self.rewrite: dict[str, Any] | None = None
        """The last new input that the judge gave."""
        self._approved: set[int] = set()
        """The `id` of each target that the judge approved."""
        self.approving_rules: dict[str | None, None] = {}
        """The rule of each approval, once. None stands for an approval that names no rule."""
        # The judge gets a copy. Were it to edit the original, its rewrite would look like none.
        copy = replace(event, input=copied(event.input))
        self._targets = adapter.targets(copy) if adapter else listed_targets(copy)
        if event.event is EventKind.POST_TOOL and is_once_per_result(judge):
            self._targets = self._targets[:1]

    def judge_all_targets(self) -> None:
        """Show the judge every target. An external judge may keep its files open between them."""
        if isinstance(self._judge, ExternalJudge) and len(self._targets) > 1:
            with self._judge.for_many_targets() as judge:
                self._judge = judge
                self._judge_each_target()
        else:
            self._judge_each_target()

    def approves_every_target(self) -> bool:
        """Return whether the judge gave its `approve` for each target."""
        return bool(self._approved) and len(self._approved) == len(self._targets)

    def _judge_each_target(self) -> None:
        """Go through the targets in order, or in parallel if they are many and the judge can."""
        workers = self._judge.workers if isinstance(self._judge, ExternalJudge) else 1
        if workers > 1 and len(self._targets) > _IN_ORDER:
            from acp_core.runtime.parallel import judge_in_parallel

            judge_in_parallel(
                self._judge_target, self._targets, workers, lambda: self.result, self._accept
            )
        else:
            for target in self._targets:
                self._judge_target(target, self.result, self._accept)
        if self._loop:
            self._loop.close()

    def _accept(self, finding: Verdict | Failure) -> None:
        """Report a finding, and keep its rewrite and its redaction for whoever judges next."""
        if isinstance(finding, Verdict):
            output = finding.mutated_output
            redacts = output is not ABSENT and self._event.event is EventKind.POST_TOOL
            if redacts and not same(output, self.result):
                self.result = output
            if finding.mutated_input is not None:
                self.rewrite = finding.mutated_input
        self._report(finding)

    def _judge_target(self, target: dict[str, Any], result: object, report: Report) -> None:
        """Show the judge one target, and report its verdicts, or its failure."""
        if not (isinstance(self._judge, ExternalJudge) and self._judge.only_reads_results):
            result = copied(result)
        event = replace(self._event, input=dict(target), response=result)
        if self._analyse:
            event = _with_effects(event, self._analyse, report)
        verdicts = self._verdicts(event)
        while True:  # not a for loop: an error of `report` must not pass for the judge's
            try:
                verdict = next(verdicts, None)
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                _report_failure(f"{self._name} failed", error, self._event, report)
                return
            if verdict is None:
                return
            if verdict.approve:
                self._approved.add(id(target))
                verdict = replace(verdict, approve=None)
                if verdict.decision is Decision.ALLOW:  # or it would be recorded as an alert
                    self.approving_rules[verdict.rule] = None
                    verdict = replace(verdict, rule=None)
            if len(self._targets) > 1:
                verdict = self._without_rewrite(verdict, target)
            report(verdict)

    def _verdicts(self, event: ToolCallEvent) -> Iterator[Verdict]:
        """Call the judge, and yield what it answers. Only an external judge may answer twice."""
        if isinstance(self._judge, ExternalJudge):
            yield from map(_checked, self._judge.answers(event))
            return
        answer: object = self._judge(event)  # the user's code may not be what its type says
        if hasattr(answer, "__await__"):
            from acp_core.runtime.awaiting import Loop

            self._loop = self._loop or Loop()
            answer = self._loop.wait(answer)
        yield _checked(answer)

    def _without_rewrite(self, verdict: Verdict, target: dict[str, Any]) -> Verdict:
        """Make a rewrite a deny: one target's new input cannot go into a call that has several."""
        if verdict.mutated_input is None:
            return verdict
        if same(verdict.mutated_input, target) or verdict.decision is Decision.DENY:
            return replace(verdict, mutated_input=None)
        if self._event.event is not EventKind.PRE_TOOL:
            return verdict
        reason = (
            "A guardrail rewrote this call, and a call with several targets cannot be rewritten. "
            "Make one call for each target."
        )
        return replace(verdict, decision=Decision.DENY, reason=reason, mutated_input=None)


def _with_effects(event: ToolCallEvent, analyse: Analyser, report: Report) -> ToolCallEvent:
    """Return the event with its effects. If the analysis fails, report that and mark them opaque.

    The judge still runs then, because its other rules may deny a call that would fail open.
    """
    if event.effects is not None:
        event = replace(event, effects=None)
    try:
        return replace(event, effects=analyse(event))
    except Exception as error:
        from acp_contract import Effects, OpaqueEffect

        cause = f"the call cannot be analysed: {_describe(error, event)}"
        remedy = error.remedy if isinstance(error, JudgeError) else remedies.SEND_AGAIN
        report(Failure(cause, remedy, error))
        mark = OpaqueEffect(kind="tool", text=event.tool or "")
        return replace(event, effects=Effects(opaque=(mark,)))


class _NotAVerdictError(JudgeError):
    """A judge returned something of the wrong type."""

    def __init__(self, answer: object) -> None:
        super().__init__(f"it returned {type(answer).__name__}, not a Verdict or a dict")
        self.subject = answer


def _checked(answer: object) -> Verdict:
    """Return the answer as a verdict that holds only JSON, and shares nothing with the judge."""
    if isinstance(answer, Verdict):
        verdict = answer
    elif isinstance(answer, Mapping):
        verdict = Verdict.from_dict(dict(answer))
    elif hasattr(answer, "model_dump"):  # a Pydantic model, such as acp_contract.pydantic.Verdict
        verdict = Verdict.from_dict(answer.model_dump())
    else:
        raise _NotAVerdictError(answer)
    data = verdict.to_dict()
    for name, value in data.items():
        if not isinstance(value, str):
            try:
                data[name] = json.loads(json.dumps(value, allow_nan=False))
            except (TypeError, ValueError, RecursionError) as error:
                raise ContractError(f"Verdict.{name}", f"is not JSON: {error}", verdict) from None
    return Verdict.from_dict(data)


def _report_failure(what: str, error: BaseException, event: ToolCallEvent, report: Report) -> None:
    """Report a judge's failure, after any objection that a malformed answer still holds."""
    cause = f"{what}: {_describe(error, event)}"
    if isinstance(error, _NotAVerdictError) or (
        isinstance(error, ContractError) and error.field.startswith("Verdict")
    ):
        from acp_core.judges.objections import objection_in

        if objection := objection_in(error.subject, cause):
            report(objection)
    remedy = error.remedy if isinstance(error, JudgeError) else remedies.MEND_JUDGE
    report(Failure(cause, remedy, error))


def _describe(error: BaseException, event: ToolCallEvent) -> str:
    """Return an error in one line: its kind, its message, and where in the guard it arose."""
    if isinstance(error, SystemExit):
        kind, detail = "it exited with ", repr(error.code)
    else:
        kind = "" if isinstance(error, JudgeError | ContractError) else f"{type(error).__name__}: "
        detail = str(error)[:_MAX_DETAIL]
    if event.response is not ABSENT and not isinstance(error, JudgeError):
        detail = _without_result(detail, event.response)
    return (kind + detail).removesuffix(": ") + _place_in_guard(error)


def _place_in_guard(error: BaseException) -> str:
    """Return " (guard.py, line 7)" for the last line of the guard that an error passed, if any."""
    guard, line, frame = "", 0, error.__traceback__
    while frame is not None:
        file = frame.tb_frame.f_code.co_filename
        # The first frame outside our packages and the event loop is the guard's own.
        if not guard and not file.startswith(_NOT_THE_GUARD):
            guard = file
        if file == guard:
            line = frame.tb_lineno
        frame = frame.tb_next
    return f" ({os.path.basename(guard)}, line {line})" if guard else ""


def _without_result(detail: str, result: object) -> str:
    """Mask the words of a tool's result: the model reads the cause when the result is withheld."""
    text = json.dumps(result, ensure_ascii=False, default=str)
    return re.sub(r"\w{4,}", lambda word: "[...]" if word[0] in text else word[0], detail)
