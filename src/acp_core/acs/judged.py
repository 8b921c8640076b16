"""Our judges as the policy behind the wrappers."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING
from uuid import uuid4

from acp_adapters.results import texts
from acp_adapters.values import same
from acp_contract import (
    ABSENT,
    TOOL_INPUT_KEYS,
    Decision,
    EventKind,
    EventMeta,
    IntegrationMode,
    ToolCallEvent,
    Verdict,
)
from acp_core.acs import paths
from acp_core.acs.hooks import POINT_OF, ManifestJudge
from acp_core.acs.manifest import VERSION, VERSIONS
from acp_core.acs.results import Fault, Json, Limits
from acp_core.judges import ExternalJudge, LoadOptions, python
from acp_core.judges.spec import (
    ClaudeSpec,
    ManifestSpec,
    PolicySpec,
    ProgramSpec,
    RulesSpec,
    ServiceSpec,
    Spec,
    parse_if_text,
)
from acp_core.runtime.call import Tally
from acp_core.runtime.isolation import run_in_thread
from acp_core.runtime.judging import run_judges
from acp_core.runtime.stdio import MAX_BYTES

if TYPE_CHECKING:
    from acp_contract import Effects
    from acp_core.judges import Judge

_TARGETS = {
    "agent_startup": "agent",
    "input": "input",
    "pre_model_call": "model_request",
    "post_model_call": "model_response",
    "pre_tool_call": "tool_call.args",
    "post_tool_call": "tool_result",
    "output": "output",
    "agent_shutdown": "summary",
}
MANIFEST = {
    VERSION: VERSIONS[0],
    "policies": {"judge": {"type": "custom", "adapter": "acp"}},
    "intervention_points": {
        point: {"policy_target": f"$snap.{target}", "policy": {"id": "judge"}}
        for point, target in _TARGETS.items()
    },
}
LIMITS = Limits(max_snapshot_bytes=MAX_BYTES, max_policy_output_bytes=MAX_BYTES)
_KIND_OF = {point: kind for kind, point in POINT_OF.items()}


def _load_judge(spec: Spec, options: LoadOptions) -> Judge | ExternalJudge:
    """Return the judge that a SPEC names.

    This is `acp_core.hook.load_judge` for a program that is no hook. That one imports this package.
    """
    if isinstance(spec, ProgramSpec):
        from acp_core.judges.program import Program

        return Program(spec.command)
    if isinstance(spec, ClaudeSpec):
        from acp_core.effects.mcp import mcp_call_of
        from acp_core.judges.claude.judge import ClaudeHooks

        return ClaudeHooks(spec, options, lambda event: mcp_call_of(event, {}))
    if isinstance(spec, ServiceSpec):
        from acp_core.judges.service import Service

        return Service(spec.url)
    if isinstance(spec, PolicySpec):
        from acp_core.policy.judge import Policy

        return Policy(spec, options, lambda manifest: ManifestJudge(manifest).files())
    if isinstance(spec, RulesSpec):
        from acp_core.rules.judge import Rules

        return Rules(spec, options)
    if isinstance(spec, ManifestSpec):
        return ManifestJudge(spec)
    return python.load(spec)


def _effects_of(event: ToolCallEvent) -> Effects:
    """Return what a call does. The analysis is imported only if it is used."""
    from acp_core.effects import effects_of

    return effects_of(event)


class JudgePolicy:
    """A policy of the specification that answers by asking our judges."""

    def __init__(
        self,
        judges: Sequence[Judge | str],
        aliases: Mapping[str, str | tuple[str, str]],
        timeout_ms: int,
        effects: bool,
    ) -> None:
        if not judges:
            raise ValueError("from_judge needs at least one judge")
        parsed = [parse_if_text(judge) for judge in judges]
        self._options = LoadOptions(beside=[judge for judge in parsed if isinstance(judge, Spec)])
        self._judges = [self._preload(each) if isinstance(each, Spec) else each for each in parsed]
        self._aliases, self._timeout_ms = dict(aliases), timeout_ms
        self._analyse = _effects_of if effects else None
        self._session = f"acs-{uuid4()}"

    def _preload(self, spec: Spec) -> Judge | Spec:
        """Return a SPEC's function. Only check any other judge, which threads cannot share."""
        try:
            judge = _load_judge(spec, self._options)
            if not isinstance(judge, ExternalJudge):
                return judge
            judge.check()
        except Exception as error:
            raise ValueError(f"the judge {spec.label} cannot be loaded: {error}") from error
        return spec

    def evaluate(self, invocation: dict[str, Json]) -> Json:
        """Return the judges' answer to an invocation. A point that hooks lack is allowed."""
        point, snapshot = invocation["input"]["intervention_point"], invocation["input"]["snapshot"]
        if point not in _KIND_OF:
            return {"decision": "allow"}
        shown = _Shown(_KIND_OF[point], snapshot, self._aliases)
        event = ToolCallEvent(
            event=_KIND_OF[point],
            tool=shown.tool,
            input=shown.input,
            response=snapshot["tool_result"] if point == "post_tool_call" else ABSENT,
            this_call_vetoable=True,
            meta=EventMeta(
                agent="acs",
                native_event=point,
                integration_mode=IntegrationMode.IN_PROCESS,
                primary_gate_present=False,
                passthrough={},
                native_tool=shown.native_tool,
                session_id=_named(snapshot, "envelope", "session", "id") or self._session,
                cwd=_named(snapshot, "metadata", "cwd") or os.getcwd(),
            ),
        )
        return _answer(self._verdict(event), event, shown)

    def _verdict(self, event: ToolCallEvent) -> Verdict:
        """Run the judges under the deadline. A failure is raised, unless a judge has denied."""
        loaded, tally = list[object](), Tally()

        def load(spec: Spec, options: LoadOptions) -> Judge | ExternalJudge:
            judge = _load_judge(spec, options)
            loaded.append(judge)
            return judge

        work = partial(
            run_judges,
            None,
            self._judges,
            event,
            load_judge=load,
            options=self._options,
            analyse=self._analyse,
        )
        if not run_in_thread(work, tally, monotonic() + self._timeout_ms / 1000).in_time:
            tally.fail(f"the judge timed out after {self._timeout_ms} ms")
        for judge in loaded:
            if isinstance(judge, ExternalJudge):
                judge.stop()
        if tally.failures and tally.verdict().decision is not Decision.DENY:
            raise Fault("policy_invocation_failed", tally.cause())
        return tally.verdict()


class _Shown:
    """A target as the `input` of an event, and the way back for a rewrite."""

    def __init__(
        self, kind: EventKind, snapshot: Json, aliases: Mapping[str, str | tuple[str, str]]
    ) -> None:
        self.tool: str | None = None
        self.native_tool: str | None = None
        self.input: dict[str, Json] = {}
        # The key under which a judge finds the main value, and the caller's own key for it.
        self._key, self._own, self._target = "prompt", "text", snapshot.get("input")
        if kind in (EventKind.PRE_TOOL, EventKind.POST_TOOL):
            self._call(snapshot["tool_call"], aliases)
        elif kind is EventKind.PROMPT_SUBMIT:
            self.input = {"prompt": "\n".join(texts(self._target))}

    def _call(self, call: Json, aliases: Mapping[str, str | tuple[str, str]]) -> None:
        """Take the tool and the input from a tool call, under the names that its alias gives."""
        self.native_tool, self._target = call["name"], call["args"]
        alias = aliases.get(call["name"], call["name"])
        self.tool, own = (alias, None) if isinstance(alias, str) else alias
        self._key = TOOL_INPUT_KEYS.get(self.tool, own or "input")
        self._own = own or self._key
        args = self._target if isinstance(self._target, dict) else {self._own: self._target}
        if self.tool in TOOL_INPUT_KEYS and not isinstance(args.get(self._own), str):
            problem = f"{call['name']} stands for {self.tool}, but has no text at {self._own}"
            raise Fault("policy_invocation_failed", problem)
        if self._own != self._key and self._key in args:
            problem = f"{call['name']} has both {self._own} and {self._key}"
            raise Fault("policy_invocation_failed", problem)
        self.input = {self._key if key == self._own else key: item for key, item in args.items()}

    def target(self, rewrite: dict[str, Json]) -> Json:
        """Return a rewrite in the caller's own shape, or ABSENT if that has no place for it."""
        target = self._target
        if isinstance(target, dict) and (self.tool or target.keys() == {"text"}):
            return {self._own if key == self._key else key: item for key, item in rewrite.items()}
        fits = rewrite.keys() == {self._key} and (self.tool or isinstance(target, str))
        return rewrite[self._key] if fits else ABSENT


def _named(snapshot: Json, *steps: str) -> str | None:
    try:
        value = paths.read(snapshot, steps)
    except Fault:
        return None
    return value if isinstance(value, str) else None


def _answer(verdict: Verdict, event: ToolCallEvent, shown: _Shown) -> Json:
    """Return a judge's verdict as a policy's answer."""

    def deny(message: str | None) -> Json:
        return {"decision": "deny", "reason": "judge_denied", "message": message}

    if verdict.decision is Decision.DENY:
        return deny(verdict.reason)
    value, rewrite = ABSENT, verdict.mutated_input
    if event.event is EventKind.POST_TOOL:
        value = ABSENT if same(verdict.mutated_output, event.response) else verdict.mutated_output
    elif rewrite is not None and not same(rewrite, event.input):
        value = shown.target(rewrite)
        if value is ABSENT:
            return deny("A guardrail rewrote this, and the rewrite cannot be carried out.")
    if verdict.decision is Decision.ASK:
        if value is not ABSENT:  # an approval would let the original through
            return deny("A guardrail both changed this and asked about it, which cannot be done.")
        return {"decision": "escalate", "reason": "judge_asked", "message": verdict.reason}
    said = {"message": verdict.additional_context}
    if value is ABSENT:
        return {"decision": "warn" if verdict.additional_context else "allow", **said}
    return {
        "decision": "transform",
        "transform": {"path": "$policy_target", "value": value},
        **said,
    }
