"""A manifest as the guard of coding agents."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from functools import cached_property

from acp_adapters.values import encoded
from acp_contract import ABSENT, EventKind, ToolCallEvent, Verdict
from acp_core.acs import loading
from acp_core.acs.annotators import HttpAnnotators
from acp_core.acs.approval import enforce
from acp_core.acs.calling import SYNC, finish
from acp_core.acs.evaluation import Runtime, outcome
from acp_core.acs.guarded_call import GuardedCall
from acp_core.acs.opa import Opa
from acp_core.acs.posting import Poster
from acp_core.acs.results import (
    MODES,
    RESERVED,
    Fault,
    Interruption,
    InterventionPointResult,
    Json,
    Limits,
    ManifestError,
)
from acp_core.judges import ExternalJudge, JudgeError
from acp_core.judges.spec import ManifestSpec
from acp_core.runtime.escalation import names_no_event

POINT_OF = {
    EventKind.PRE_TOOL: "pre_tool_call",
    EventKind.POST_TOOL: "post_tool_call",
    EventKind.PROMPT_SUBMIT: "input",
    EventKind.SESSION_START: "agent_startup",
}
_CHOICES = {"mode": MODES, "unbound": ("skip", "deny"), "engine": ("embedded",)}
_LIMITS = [each.name for each in fields(Limits)]


class ManifestJudge(ExternalJudge):
    """The judge `acs:FILE`. As the specification wants, a broken one denies in any fail mode."""

    workers = min(os.cpu_count() or 1, 8)

    def __init__(
        self,
        spec: ManifestSpec,
        *,
        installed: bool = False,
        ca_file: str | None = None,
        names_rules: bool = False,
    ) -> None:
        """With `names_rules`, a verdict has the policy's reason code as its rule."""
        self._names_rules = names_rules
        self._file, self._options = spec.file, spec.options
        self._poster = Poster(installed, ca_file)
        embedded = self._options.get("engine") == "embedded"
        self._opa = Opa(self._options.get("opa_path"), self._poster, embedded=embedded)

    @cached_property
    def _runtime(self) -> Runtime:
        limits = _limits(self._options)
        manifest = loading.from_path(os.path.expanduser(self._file), limits)
        manifest.require_rego()
        return Runtime(manifest, limits, self._opa.evaluate, HttpAnnotators(self._poster).dispatch)

    def files(self) -> list[str]:
        """Return the files that the manifest is made of, or none if it cannot be loaded."""
        try:
            return self._runtime.manifest.files
        except ManifestError:
            return []

    def uses_only_servers(self) -> bool:
        """Return whether the manifest loads, and has an `opa_url` for the policy of each point."""
        try:
            points = self._runtime.manifest.points.values()
        except ManifestError:
            return False
        return all("opa_url" in point.invocation.get("adapter_config", {}) for point in points)

    def check(self) -> None:
        """Raise unless the manifest loads, binds a point that hooks see, and its Rego compiles."""
        try:
            points = self._runtime.manifest.points
            bound = [points[name].invocation for name in points.keys() & POINT_OF.values()]
            for invocation in {str(each): each for each in bound}.values():
                self._opa.check(invocation)
        except (ManifestError, Fault) as error:
            raise JudgeError(str(error)) from None
        if not bound:
            raise JudgeError(f"it binds no point that a hook sees: {', '.join(POINT_OF.values())}")

    def answers(self, event: ToolCallEvent) -> Iterator[Verdict]:
        """Yield the manifest's verdict on an event. A failure is raised after its deny."""
        mode, strict = self._options.get("mode", "enforce"), self._options.get("unbound") == "deny"
        try:
            guarded = GuardedCall(self._runtime, SYNC, None, None, mode, None)
        except ManifestError as error:
            result = Fault(error.reason.removeprefix(RESERVED), str(error)).result()
            if mode == "evaluate_only":
                return (yield _noted(result))
            # Nobody knows what it binds, and a prompt must stay possible.
            if "tool" in (_point_of(event) or ""):
                yield Verdict.deny(str(result.verdict))
            raise JudgeError(str(error)) from None
        verdict, cause, code = verdict_for(guarded, event, strict=strict)
        if cause:
            verdict = Verdict.deny(verdict.reason)
        # The ledger keeps a rule unencrypted, and a reason that is a sentence may quote the call.
        if self._names_rules and code and re.fullmatch(r"[\w.:-]{1,80}", code):
            verdict = replace(verdict, rule=code)
        yield verdict
        if cause:
            raise JudgeError(cause)


def _limits(options: Mapping[str, str]) -> Limits:
    """Check the options of a SPEC, and return the limits among them."""
    for name, value in options.items():
        if name not in (known := [*_CHOICES, "opa_path", *_LIMITS]):
            raise ManifestError(f"acs: has no option {name}, only {', '.join(known)}")
        if name in _CHOICES and value not in _CHOICES[name]:
            raise ManifestError(f"{name} is {value!r}, not {' or '.join(_CHOICES[name])}")
        if name in _LIMITS and not (value.isdecimal() and len(value) < 19):
            raise ManifestError(f"{name} is {value!r}, not a whole number")
    return Limits(**{name: int(value) for name, value in options.items() if name in _LIMITS})


def _point_of(event: ToolCallEvent) -> str | None:
    """A payload that names no event may be a call."""
    return POINT_OF.get(EventKind.PRE_TOOL if event.tool and names_no_event(event) else event.event)


def verdict_for(
    guarded: GuardedCall, event: ToolCallEvent, *, strict: bool = False
) -> tuple[Verdict, str | None, str | None]:
    """Return the verdict, the cause if a runtime error denies, and the policy's reason code."""
    point = _point_of(event)
    if point is None or not (strict or point in guarded.runtime.manifest.points):
        return Verdict.allow(), None, None
    result = finish(guarded.evaluate(point, _snapshot(point, event)))
    code = None if result.verdict.decision == "allow" else result.verdict.reason
    return *_as_verdict(guarded, point, result), code


def _as_verdict(
    guarded: GuardedCall, point: str, result: InterventionPointResult
) -> tuple[Verdict, str | None]:
    """Return a policy's result as a verdict, and the cause if a runtime error denies."""
    if guarded.mode == "evaluate_only":
        return _noted(result), None
    said, resolver = result.verdict, guarded.approval_resolver
    if said.decision == "escalate" and point == "pre_tool_call" and resolver is None:
        return Verdict.ask(str(said)), None
    try:
        finish(enforce(SYNC, point, result, resolver))
        if said.decision == "transform":
            return _mutation(point, result), None
    except Fault as fault:
        result = fault.result()
    except Interruption as interruption:
        result = interruption.result
    else:
        warning = said.message or said.reason if said.decision == "warn" else None
        return Verdict.allow(additional_context=warning), None
    return Verdict.deny(str(result.verdict), user_message=result.detail), result.detail


def _noted(result: InterventionPointResult) -> Verdict:
    """The reason for an allow reaches `acp try` and the ledger."""
    said = result.verdict
    if said.decision == "allow":
        return Verdict.allow()
    return Verdict.allow(f"Not enforced: {said.decision}: {said} {result.detail or ''}".strip())


def _snapshot(point: str, event: ToolCallEvent) -> dict[str, Json]:
    """Return an event as the snapshot that the specification defines for its point."""
    agent, session = {"id": event.meta.agent}, event.meta.session_id
    call = {"name": event.tool, "args": event.input}
    result = None if event.response is ABSENT else event.response
    keys: Json = {
        "pre_tool_call": {"tool_call": call},
        "post_tool_call": {"tool_call": call, "tool_result": result},
        "input": {"input": {"text": event.input.get("prompt")}},
        "agent_startup": {"agent": agent},
    }[point]
    keys["metadata"] = {**event.meta.to_dict(), "this_call_vetoable": event.this_call_vetoable}
    if event.effects is not None:
        keys["effects"] = event.effects.to_dict()
    keys["envelope"] = {"agent": agent, **({"session": {"id": session}} if session else {})}
    # A host that cuts a result short can leave half a character, which is no reason to deny it.
    snapshot: dict[str, Json] = json.loads(encoded(keys))
    return snapshot


def _mutation(point: str, result: InterventionPointResult) -> Verdict:
    """Return a policy's transform as a rewrite or a redaction, or else as a deny."""
    if point == "post_tool_call":
        return Verdict.allow(mutated_output=outcome(result, ["tool_result"]))
    if point != "pre_tool_call":
        return Verdict.deny(f"A policy changed this, which no hook can carry: {result.verdict}")
    args = outcome(result, ["tool_call", "args"])
    if not isinstance(args, dict):
        raise Fault("transform_invalid", "the arguments of a tool must stay an object")
    return Verdict.allow(mutated_input=args)
