"""The conformance rules. Each yields one line for every violation that it finds."""

import json
from collections.abc import Iterator
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from acp_adapters.values import same
from acp_contract import (
    CONTENT_FIELDS,
    TOOL_INPUT_KEYS,
    UNRENDERED_ON_UNKNOWN,
    CallClass,
    Coverage,
    Decision,
    EventKind,
    IntegrationMode,
    NativeResponse,
    ToolCallEvent,
    Verdict,
)
from acp_core.conformance.suite import Suite

_MARK = "acp_conformance_probe"
_ODD_PAYLOADS: tuple[object, ...] = (None, True, 0, "", "text", [], [{}], {})


def declarations(suite: Suite) -> Iterator[str]:
    """The declarations are complete and deeply immutable."""
    adapter = suite.adapter
    agent = getattr(adapter, "AGENT", None)
    if not isinstance(agent, str) or not agent:
        yield "AGENT must be a string that is not empty"
    if getattr(adapter, "INTEGRATION_MODE", None) not in list(IntegrationMode):
        yield f"INTEGRATION_MODE must be one of {', '.join(IntegrationMode)}"
    if not isinstance(getattr(adapter, "NATIVE_ASK_TIER", None), bool):
        yield "NATIVE_ASK_TIER must be True or False"
    if not isinstance(adapter.PROMPTLESS_MODES, frozenset):
        yield "PROMPTLESS_MODES must be a frozenset"
    for name in ("COVERAGE", "UNRENDERED_FIELDS", "NATIVE_EVENT_FOR", "TOOL_ALIASES"):
        if not isinstance(getattr(adapter, name, None), MappingProxyType):
            yield f"{name} must be immutable: a MappingProxyType"

    coverage = getattr(adapter, "COVERAGE", {})
    if set(coverage) != set(CallClass) or not set(coverage.values()) <= set(Coverage):
        yield f"COVERAGE must give one of {', '.join(Coverage)} for each of {', '.join(CallClass)}"
    rows = getattr(adapter, "UNRENDERED_FIELDS", {})
    for kind in EventKind:
        row = rows.get(kind)
        if not isinstance(row, frozenset) or not row <= UNRENDERED_ON_UNKNOWN:
            yield f"UNRENDERED_FIELDS needs a frozenset of content fields for {kind}"
        elif kind is EventKind.UNKNOWN and row != UNRENDERED_ON_UNKNOWN:
            yield "the unknown row of UNRENDERED_FIELDS must be UNRENDERED_ON_UNKNOWN"
    if not set(adapter.NATIVE_EVENT_FOR) <= set(EventKind) - {EventKind.UNKNOWN}:
        yield "the keys of NATIVE_EVENT_FOR must be event kinds other than unknown"


def fixtures(suite: Suite) -> Iterator[str]:
    """The fixtures are well formed and belong to this adapter."""
    yield from suite.malformed
    if suite.agent != suite.adapter.AGENT:
        yield f"the fixtures are for {suite.agent!r}, and the adapter is {suite.adapter.AGENT!r}"


def parse(suite: Suite) -> Iterator[str]:
    """`parse` gives the golden event, and never raises."""
    yield from suite.unparsed
    for case in suite.cases:
        for difference in _differences(case.event.to_dict(), case.golden):
            yield f"{case.name}: {difference}"
    for payload in _ODD_PAYLOADS:
        try:
            suite.adapter.parse(payload)
        except Exception as error:
            yield f"parse({payload!r}) raised {type(error).__name__}: {error}"


def render(suite: Suite) -> Iterator[str]:
    """`render` gives the golden response in each scenario."""
    for case in suite.cases:
        for scenario in case.scenarios:
            response = suite.adapter.render(scenario.verdict, case.event)
            for difference in _differences(response.to_dict(), scenario.response.to_dict()):
                yield f"{case.name}, scenario {scenario.name}: {difference}"


def scenarios(suite: Suite) -> Iterator[str]:
    """Together the fixtures render an allow, a deny, an ask and a rewrite."""
    verdicts = [scenario.verdict for case in suite.cases for scenario in case.scenarios]
    for decision in Decision:
        if all(verdict.decision is not decision for verdict in verdicts):
            yield f"no scenario renders the decision {decision}"
    if all(verdict.mutated_input is None for verdict in verdicts):
        yield "no scenario renders a mutated_input"


def content_fields(suite: Suite) -> Iterator[str]:
    """A content field reaches the wire or is reported as dropped, as UNRENDERED_FIELDS says."""
    for kind in EventKind:
        events = suite.of_kind(kind) or [suite.made_up(kind)]
        for field in CONTENT_FIELDS:
            carried = False
            for name, event in events:
                for decision in Decision:
                    verdict = Verdict(decision, "probe", **{field: _probe(field, event)})
                    response = suite.adapter.render(verdict, event)
                    sent = _MARK in json.dumps(_wire(response))
                    carried = carried or sent
                    if sent == (field in response.dropped):
                        state = "both sent and" if sent else "neither sent nor"
                        yield f"{name}: with {decision}, {field} is {state} reported in dropped"
            if carried == (field in suite.adapter.UNRENDERED_FIELDS.get(kind, ())):
                yield (
                    f"{kind} carries {field}, which UNRENDERED_FIELDS declares unrendered"
                    if carried
                    else f"no {kind} event carries {field}, and UNRENDERED_FIELDS does not say so"
                )


def advisory_deny(suite: Suite) -> Iterator[str]:
    """A deny that cannot be enforced still differs from an allow."""
    for name, event in suite.of_kind(EventKind.PRE_TOOL):
        if event.meta.integration_mode is not IntegrationMode.OBSERVE_ONLY:
            advisory = replace(event, this_call_vetoable=False)
            if _reply(suite, Decision.DENY, advisory) == _reply(suite, Decision.ALLOW, advisory):
                yield f"{name}: a deny that cannot be enforced renders as an allow"


def ask_tier(suite: Suite) -> Iterator[str]:
    """NATIVE_ASK_TIER says what `render` does with an ask."""
    for name, event in suite.of_kind(EventKind.PRE_TOOL):
        if event.meta.native_event.lower().replace("_", "") == "permissionrequest":
            continue  # the host is about to ask anyway, so to abstain is to ask
        ask = _reply(suite, Decision.ASK, event)
        advisory = _reply(suite, Decision.DENY, replace(event, this_call_vetoable=False))
        if suite.adapter.NATIVE_ASK_TIER:
            # A host with only exit codes may use its ask as the advisory deny.
            others = [
                _reply(suite, decision, event) for decision in (Decision.ALLOW, Decision.DENY)
            ]
            if ask == others[0] or (event.this_call_vetoable and _is_deny(ask, others[1])):
                yield f"{name}: NATIVE_ASK_TIER is True, but an ask renders as an allow or a deny"
        elif ask != advisory:
            yield f"{name}: NATIVE_ASK_TIER is False, but an ask differs from an advisory deny"


def enforced(suite: Suite) -> Iterator[str]:
    """`enforced` is true for a deny on a vetoable event, and for nothing else."""
    for case in suite.cases:
        for decision in Decision:
            wanted = decision is Decision.DENY and case.event.this_call_vetoable
            if suite.adapter.render(Verdict(decision, "probe"), case.event).enforced != wanted:
                yield f"{case.name}: with {decision}, enforced must be {wanted}"


def call_class(suite: Suite) -> Iterator[str]:
    """A fixture's `call_class` agrees with COVERAGE and `this_call_vetoable`."""
    for case in suite.cases:
        if case.call_class is None:
            continue
        if case.call_class not in list(CallClass):
            yield f"{case.name}: {case.call_class!r} is not one of {', '.join(CallClass)}"
            continue
        status, event = suite.adapter.COVERAGE[CallClass(case.call_class)], case.event
        gates = event.meta.integration_mode is not IntegrationMode.OBSERVE_ONLY
        if status in (Coverage.UNCOVERED, Coverage.UNKNOWN) and event.this_call_vetoable:
            yield f"{case.name}: vetoable, although {case.call_class} calls are {status}"
        must_veto = status == Coverage.COVERED and gates and event.event is EventKind.PRE_TOOL
        if must_veto and not event.this_call_vetoable:
            yield f"{case.name}: not vetoable, although {case.call_class} calls are covered"


def aliases(suite: Suite) -> Iterator[str]:
    """Every alias has a fixture, in which a modelled tool's published key holds a string."""
    for native, tool in suite.adapter.TOOL_ALIASES.items():
        events = [case.event for case in suite.cases if case.event.meta.native_tool == native]
        key = TOOL_INPUT_KEYS.get(tool)
        if not any(
            e.tool == tool and (not key or isinstance(e.input.get(key), str)) for e in events
        ):
            yield f"no fixture shows the alias {native} as {tool}" + (
                f" with a {key}" if key else ""
            )


def _probe(field: str, event: ToolCallEvent) -> Any:
    return {**event.input, _MARK: _MARK} if field == "mutated_input" else _MARK


def _wire(response: NativeResponse) -> tuple[int, object, str | None]:
    return response.exit_code, response.stdout, response.stderr


def _reply(suite: Suite, decision: Decision, event: ToolCallEvent) -> tuple[int, object]:
    """What a host acts on. Text on stderr alone changes no decision."""
    return _wire(suite.adapter.render(Verdict(decision, "probe"), event))[:2]


def _is_deny(reply: tuple[int, object], deny: tuple[int, object]) -> bool:
    """The deny's body is a deny at any exit code."""
    return reply == deny or (bool(deny[1]) and reply[1] == deny[1])


def _differences(got: Any, wanted: Any, path: str = "") -> Iterator[str]:
    if isinstance(got, dict) and isinstance(wanted, dict):
        for key in {**wanted, **got}:
            if key not in got or key not in wanted:
                yield f"{path}{key} is {'missing' if key in wanted else 'not in the golden value'}"
            else:
                yield from _differences(got[key], wanted[key], f"{path}{key}.")
    elif not same(got, wanted):
        yield f"{path.rstrip('.')} is {got!r}, and the golden value is {wanted!r}"
