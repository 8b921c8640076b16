"""Single steps of the pipeline as public functions, for a program that is not one of our hooks.

They run in the caller's own process, and the judges have no deadline.
"""

from __future__ import annotations

import os
from time import monotonic

from acp_adapters.base import listed_targets
from acp_adapters.registry import ADAPTERS
from acp_contract import Decision
from acp_core import remedies
from acp_core.hook import analyse, load_judge
from acp_core.judges.spec import parse_if_text
from acp_core.runtime import pipeline, turn_end
from acp_core.runtime.call import Tally
from acp_core.runtime.escalation import approves, escalate, response_to
from acp_core.runtime.judging import run_judges
from acp_core.runtime.settings import DEFAULT_TIMEOUT_MS, Settings
from acp_core.runtime.stdio import InputError, Stdio, decode, serialised

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from acp_adapters.base import Adapter
    from acp_contract import NativeResponse, ToolCallEvent, Verdict
    from acp_core.judges import Judge


def read_stdin(timeout_ms: float = DEFAULT_TIMEOUT_MS) -> dict[str, Any]:
    """Read one JSON object from stdin, and return as soon as it is complete.

    Raises `ValueError` if the input is no JSON object, is over 64 MiB or 200 levels deep, or is
    still incomplete after `timeout_ms`.
    """
    return Stdio().read_payload(monotonic(), timeout_ms)


def judge_event(judge: Judge, event: ToolCallEvent) -> Verdict:
    """Show `judge` every target of the event, and return the strictest verdict.

    If the judge fails and no deny or ask was reached, its error is raised. If the event has
    `effects` and several targets, each target is shown with effects of its own.
    """
    tally = Tally()
    adapter = ADAPTERS.get(event.meta.agent)
    is_split = event.effects is not None and len(listed_targets(event)) > 1
    analyser = analyse if is_split else None
    run_judges(adapter, [parse_if_text(judge)], event, tally.add, load_judge, analyse=analyser)
    verdict = tally.verdict()
    if verdict.decision is Decision.ALLOW and tally.failures and tally.failures[0].error:
        raise tally.failures[0].error
    return verdict


def render_escalated(
    adapter: Adapter, verdict: Verdict, event: ToolCallEvent, *, sole_gate: bool = False
) -> NativeResponse:
    """Render a verdict, and make it a deny where the host would otherwise ignore it.

    `ACP_ASK_FALLBACK=allow` in the environment lets a call run that nobody can be asked about,
    and `ACP_MAY_APPROVE=1` lets a verdict's `approve` count.
    """
    settings = Settings((), os.environ)
    sole_gate = sole_gate or approves(adapter, verdict, event, settings)
    return escalate(
        adapter, verdict, event, sole_gate=sole_gate, allows_unasked=settings.allows_unasked
    )


def render_hook_response(
    adapter: Adapter,
    payload: object,
    judge: Judge,
    *,
    sole_gate: bool = False,
    fail_closed: bool | None = None,
) -> NativeResponse:
    """Parse, judge and escalate in this process, with no deadline and nothing printed.

    `payload` is what `adapter.parse` takes, or its JSON as text or bytes. A failure is answered,
    not raised. The `ACP_*` variables apply, and `fail_closed` beats its variable.
    """
    flags = [] if fail_closed is None else [f"--fail-closed={fail_closed}"]
    settings = Settings(flags, os.environ)
    tally = pipeline.new_tally(settings)
    try:
        received = _as_object(payload)
    except InputError as error:
        received = None
        tally.fail(str(error), remedies.SEND_AGAIN)
    call = pipeline.parse(adapter, settings, received, tally, environ={}, cwd=None)
    pipeline.check_event(call)
    if call.is_readable:
        judges, analyser = [parse_if_text(judge)], analyse if settings.effects else None
        run_judges(call.adapter, judges, call.event, tally.add, load_judge, analyse=analyser)
    if call.can_continue:
        turn_end.count(call)
    return response_to(call, sole_gate=sole_gate)


def _as_object(payload: object) -> dict[str, Any]:
    """Return a payload as a dict, whether it was given as one or as JSON."""
    if isinstance(payload, str):
        payload = payload.encode(errors="replace")
    if isinstance(payload, bytes):
        return decode(payload)
    if not isinstance(payload, dict):
        raise InputError(f"the input is {type(payload).__name__}, not a JSON object")
    return payload


def emit(response: NativeResponse) -> NoReturn:
    """Write the whole response, then end the process with its exit code.

    The process ends by `os._exit`: nothing that is buffered in `sys.stdout` follows the reply, and
    no `atexit` handler can change the exit code.
    """
    Stdio().deliver(serialised(response))
