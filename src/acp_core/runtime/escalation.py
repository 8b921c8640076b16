"""From a call's tally to its response, so that nothing that a judge wanted is lost in silence.

A host may be unable to ask, to rewrite a call or to redact a result. The verdict is then escalated
to a deny. Only rendering shows what a host would drop, so this module calls `adapter.render`.
"""

from __future__ import annotations

from dataclasses import replace

from acp_adapters.reply import plain
from acp_adapters.values import encoded, same
from acp_contract import ABSENT, Decision, EventKind, IntegrationMode, NativeResponse, Verdict
from acp_contract._hosts import CONTINUING_MOMENTS
from acp_core import remedies
from acp_core.runtime.call import joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from acp_adapters.base import Adapter
    from acp_contract import ToolCallEvent
    from acp_core.runtime.call import HookCall, Tally
    from acp_core.runtime.settings import Settings

FAILED = "The guardrail failed: "
BLOCKABLE = (EventKind.PRE_TOOL, EventKind.POST_TOOL, EventKind.PROMPT_SUBMIT)
"""The kinds of event on which a deny means "stop". `this_call_vetoable` says if a host obeys."""
_MAX_NAMED = 2000


def names_no_event(event: ToolCallEvent) -> bool:
    """Return whether neither the payload nor `--event` says which event this is."""
    return event.event is EventKind.UNKNOWN and not event.meta.native_event


def can_block(event: ToolCallEvent) -> bool:
    """Return whether a block means "stop" on this event. One that has no name may be a call."""
    return event.event in BLOCKABLE or names_no_event(event)


def is_plain_allow(verdict: Verdict) -> bool:
    """Return whether a verdict is an allow that changes nothing and adds no context."""
    said = replace(
        verdict, reason=None, user_message=None, keep_working=None, approve=None, rule=None
    )
    return said == Verdict.allow()


def approves(adapter: Adapter, verdict: Verdict, event: ToolCallEvent, settings: Settings) -> bool:
    """Return whether a verdict's `approve` is sent. If it is not, the host simply prompts."""
    is_wanted = verdict.approve is True and verdict.decision is Decision.ALLOW
    if not (is_wanted and settings.may_approve):
        return False
    if verdict.mutated_input is not None:
        event = adapter.rewritten(event, verdict.mutated_input)
    return adapter.can_approve(event)


def response_to(call: HookCall, *, sole_gate: bool = False) -> NativeResponse:
    """Return the host's response for the call's verdict, or for its failures if it has any."""
    verdict = call.tally.verdict()
    try:
        if call.tally.failures:
            return _response_to_failure(call, verdict)
        return escalate(
            call.adapter,
            verdict,
            call.event,
            sole_gate=sole_gate or approves(call.adapter, verdict, call.event, call.settings),
            allows_unasked=call.settings.allows_unasked,
            never_asks=call.settings.never_asks,
            notices=call.tally.notices,
        )
    except Exception as error:
        call.tally.fail(f"the verdict cannot be rendered: {type(error).__name__}: {error}")
        # Whatever the guard wanted changed is lost, so only a plain allow may stay an allow.
        if is_plain_allow(verdict):
            return _response_to_failure(call, Verdict.allow())
        return _response_to_failure(call, Verdict.deny(verdict.reason))


def describe_failure(call: HookCall) -> str:
    """Return what failed in a call, and what the user can do about it."""
    text = f"{FAILED}{call.tally.cause()}\n{remedies.HEADING}{call.tally.remedy()}"
    if call.settings.installed:
        text += f" {remedies.ANY_INSTALLED_HOOK}"
    return remedies.for_guard(text, call.settings.name)


def _response_to_failure(call: HookCall, verdict: Verdict) -> NativeResponse:
    """Apply the fail mode. After a failure nothing is approved, and no ask is released."""
    adapter, event, cause = call.adapter, call.event, describe_failure(call)
    if call.settings.fail_closed and can_block(event):
        reason = verdict.reason if verdict.decision is Decision.DENY else None
        verdict = replace(verdict, decision=Decision.DENY, reason=reason or cause)
        response = escalate(
            adapter, verdict, _as_if_enforced(event, adapter), notices=[cause, *call.tally.notices]
        )
        return replace(response, enforced=response.enforced and event.this_call_vetoable)
    if verdict.decision is Decision.ALLOW and event.event is EventKind.PRE_TOOL:
        verdict = replace(verdict, decision=adapter.ON_FAILURE, reason=cause)
    notices = [cause, *call.tally.notices]
    return escalate(adapter, verdict, event, never_asks=call.settings.never_asks, notices=notices)


def last_resort(
    error: BaseException, adapter: Adapter, settings: Settings, tally: Tally, call: HookCall | None
) -> NativeResponse:
    """Return the response for when our own code is broken, so that no reply can be rendered.

    A block is then exit 2 alone or, on a host that ignores that, a fixed reply.
    """
    verdict = tally.verdict()
    blocks = settings.fail_closed or not is_plain_allow(verdict)
    if call is not None and not can_block(call.event):
        blocks = False
    cause = f"{FAILED}{type(error).__name__}: {error}\n{remedies.HEADING}{remedies.REINSTALL}"
    text = plain(joined((verdict.reason, cause)) or cause)
    body, exit_code = adapter.bare_block(text) if blocks else (None, 1)
    if settings.shadow and not adapter.ALLOW_APPROVES:
        body, exit_code, text = None, 0, plain(cause)
    return NativeResponse(
        transport=IntegrationMode.EXTERNAL_HOOK,
        exit_code=exit_code,
        enforced=False,
        stdout=body,
        stderr=text,
    )


def _as_if_enforced(event: ToolCallEvent, adapter: Adapter) -> ToolCallEvent:
    """Return the event as a version of the host that enforces would have sent it.

    Failing closed blocks on a host whose version is not pinned, too.
    """
    mode = adapter.INTEGRATION_MODE
    if event.meta.integration_mode == mode or mode == IntegrationMode.OBSERVE_ONLY:
        return event
    meta = replace(event.meta, integration_mode=mode)
    return replace(event, meta=meta, this_call_vetoable=event.event in BLOCKABLE)


def escalate(
    adapter: Adapter,
    verdict: Verdict,
    event: ToolCallEvent,
    *,
    sole_gate: bool = False,
    allows_unasked: bool = False,
    never_asks: bool = False,
    notices: Sequence[str] = (),
) -> NativeResponse:
    """Render a verdict, and make it a deny where the host would otherwise ignore it.

    `notices` go to stderr, and to the person where the host has a channel for that.
    """
    if verdict.mutated_output is not ABSENT and same(verdict.mutated_output, event.response):
        verdict = replace(verdict, mutated_output=ABSENT)
    if verdict.keep_working and not adapter.can_keep_working(event):
        notices = [*notices, _why_not_sent_back(verdict.keep_working, event)]
    if event.event not in BLOCKABLE:
        return _render_other_event(adapter, verdict, event, notices)

    if verdict.decision is Decision.ASK and (never_asks or not _can_ask(adapter, event)):
        reason = verdict.reason or "A guardrail wants approval for this, and nobody can be asked."
        verdict = replace(verdict, decision=Decision.DENY, reason=reason)
        if allows_unasked:
            notices = [*notices, f"ACP_ASK_FALLBACK=allow let this pass unasked: {reason}"]
            verdict, sole_gate = replace(verdict, decision=Decision.ALLOW), False

    if verdict.decision is not Decision.DENY:
        response = _render(adapter, verdict, event, notices, sole_gate)
        loss = _loss(verdict, event, response)
        if loss is None:
            ignored = _ignored_changes(verdict, event, response)
            if not ignored:
                return response
            return _render(adapter, verdict, event, [*notices, *ignored], sole_gate)
        verdict = replace(verdict, decision=Decision.DENY, reason=joined((loss, verdict.reason)))

    if not event.this_call_vetoable and not _only_observes(event):
        reason = verdict.reason or "no reason given"
        notices = [
            *notices,
            f"A guardrail objected, but {_host_and_event(event)} cannot stop this: {reason}",
        ]
    return _render(adapter, verdict, event, notices)


def _only_observes(event: ToolCallEvent) -> bool:
    return event.meta.integration_mode is IntegrationMode.OBSERVE_ONLY


def _host_and_event(event: ToolCallEvent) -> str:
    """Return the host and the event, for a message: "claude on PreToolUse"."""
    return f"{event.meta.agent} on {event.meta.native_event or 'this event'}"


def _why_not_sent_back(keep_working: str, event: ToolCallEvent) -> str:
    """Return the notice for a `keep_working` that the event cannot carry."""
    if event.meta.moment in CONTINUING_MOMENTS:
        why = f"{event.meta.agent} cannot be sent back to work"
    else:
        why = "it counts only with --lifecycle, at the end of a turn or a subagent"
    return f"A guardrail's keep_working was ignored, because {why}: {keep_working}"


def _can_ask(adapter: Adapter, event: ToolCallEvent) -> bool:
    return event.event is EventKind.PRE_TOOL and adapter.can_ask(event)


def _rewrites(verdict: Verdict, event: ToolCallEvent) -> bool:
    return verdict.mutated_input is not None and not same(verdict.mutated_input, event.input)


def _loss(verdict: Verdict, event: ToolCallEvent, response: NativeResponse) -> str | None:
    """Return why `response` would let through what the guard wanted changed, if it would."""
    host = _host_and_event(event)
    if event.event is EventKind.POST_TOOL and "mutated_output" in response.dropped:
        return f"A guardrail redacted this result, and {host} cannot carry that redaction."
    if "mutated_input" not in response.dropped or not _rewrites(verdict, event):
        return None
    if event.event is EventKind.PRE_TOOL:
        wanted = (verdict.mutated_input or {}).items()
        changes = {k: v for k, v in wanted if not same(v, event.input.get(k, ABSENT))}
        text = encoded(changes)
        named = f" It would accept {text}." if changes and len(text) <= _MAX_NAMED else ""
        return f"A guardrail rewrote this call, and {host} cannot carry that rewrite.{named}"
    if event.event is EventKind.PROMPT_SUBMIT and "prompt" in (verdict.mutated_input or ()):
        return f"A guardrail rewrote this prompt, and {host} cannot carry that rewrite."
    return None


def _ignored_changes(verdict: Verdict, event: ToolCallEvent, response: NativeResponse) -> list[str]:
    """Return a notice for each rewrite or redaction that has nothing to change on this event."""
    fields = ["mutated_input"] if _rewrites(verdict, event) else []
    return [
        f"A guardrail's {field} was ignored: it has no effect on a {event.event} event."
        for field in (*fields, "mutated_output")
        if field in response.dropped
    ]


def _render_other_event(
    adapter: Adapter, verdict: Verdict, event: ToolCallEvent, notices: Sequence[str]
) -> NativeResponse:
    """Render a verdict on an event that is not a call, a result or a prompt, or has no name."""
    objects = verdict.decision is not Decision.ALLOW
    if (
        names_no_event(event)
        and not _only_observes(event)
        and (objects or _rewrites(verdict, event))
    ):
        reason = verdict.reason if objects else "A guardrail rewrote a call that names no event."
        name = adapter.NATIVE_EVENT_FOR.get(EventKind.PRE_TOOL, "")
        meta = replace(event.meta, native_event=name)
        call = replace(event, event=EventKind.PRE_TOOL, this_call_vetoable=True, meta=meta)
        deny = replace(verdict, decision=Decision.DENY, reason=reason)
        # The event is a guess, so the block is no promise.
        return replace(_render(adapter, deny, call, notices), enforced=False)

    # Never a block: on Stop, exit 2 means "keep working".
    allow = replace(verdict, decision=Decision.ALLOW)
    extra = _ignored_changes(verdict, event, adapter.render(allow, event))
    if objects:
        reason = verdict.reason or "no reason given"
        host = _host_and_event(event)
        extra.append(f"A guardrail objected, but {host} is never blocked: {reason}")
    if event.event is EventKind.SESSION_START:
        return _render(adapter, allow, event, [*notices, *extra])
    response = _render(adapter, allow, event, notices)
    return replace(response, stderr=joined((response.stderr, *map(plain, extra))))


def _render(
    adapter: Adapter,
    verdict: Verdict,
    event: ToolCallEvent,
    notices: Sequence[str],
    sole_gate: bool = False,
) -> NativeResponse:
    """Have the adapter render a verdict, with the notices added for the person and to stderr."""
    if not notices:
        return adapter.render(verdict, event, sole_gate=sole_gate)
    verdict = replace(verdict, user_message=joined((verdict.user_message, *notices)))
    response = adapter.render(verdict, event, sole_gate=sole_gate)
    return replace(response, stderr=joined((response.stderr, *map(plain, notices))))
