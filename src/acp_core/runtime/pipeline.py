"""One call of a hook, from top to bottom: read, parse, judge, escalate, render, record.

`run_call` is the whole call. The functions below it are its steps, in the same order. A step that
fails adds the cause to the call's tally and the call goes on, because the host must get an answer.
The tally collects the verdicts and the failures, and the fail mode says what a failure leads to.
"""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import replace
from functools import partial
from time import monotonic

from acp_adapters.reply import plain
from acp_adapters.senders import as_tool_call, sender_of
from acp_adapters.values import encoded
from acp_contract import Decision, EventKind, IntegrationMode, NativeResponse, Verdict
from acp_core import remedies
from acp_core.judges.spec import ClaudeSpec, ProgramSpec, Spec
from acp_core.runtime import canary
from acp_core.runtime.call import HookCall, Tally, joined
from acp_core.runtime.escalation import (
    last_resort,
    names_no_event,
    response_to,
)
from acp_core.runtime.isolation import Executor
from acp_core.runtime.judging import load_and_run_judges
from acp_core.runtime.settings import HELP
from acp_core.runtime.stdio import InputError, serialised

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any

    from acp_adapters.base import Adapter
    from acp_contract import ToolCallEvent
    from acp_core.judges import Analyser, Judge, Loader
    from acp_core.runtime.call import Report
    from acp_core.runtime.settings import Settings
    from acp_core.runtime.stdio import Output, Stdio

    # Takes the call, its response, the seconds that it has taken, and the seconds that are left.
    Recorder = Callable[[HookCall, NativeResponse, float, float, Report], None]

_STRANGER = (
    "This agent runs the guardrail's hook for {agent}, but it is another agent, which is not "
    "supported. A guard may not recognise its tools, and it may ignore a block."
)
NOT_RECORDED = "the call cannot be recorded: "
# A judge that used up the deadline must be recorded too, and the host must not give up meanwhile.
# An installed entry leaves 20 s for that, and acp doctor demands 1 s of any other.
_GRACE_SECONDS, _INSTALLED_GRACE_SECONDS = 0.75, 5


class Wiring:
    """What the pipeline needs from the packages above it. `acp_core.hook` supplies it.

    A warm server puts in its preloaded judges, and an executor that has forked ahead of the call.
    """

    def __init__(
        self,
        load_judge: Loader,
        analyse: Analyser,
        record: Recorder,
        executor: Executor | None = None,
    ) -> None:
        self.load_judge, self.analyse, self.record = load_judge, analyse, record
        self.executor = executor or Executor()


def run_call(
    adapter: Adapter,
    settings: Settings,
    stdio: Stdio,
    wiring: Wiring,
    *,
    started: float,
    own_judge: Judge | Spec | None = None,
    sole_gate: bool = False,
) -> Output:
    """Run one call, and return the exit code, stdout and stderr that answer it. It never raises.

    The deadline counts from `started`, a time on the monotonic clock. `own_judge` is the function
    of a script that is a hook by itself. With `sole_gate`, an allow also skips the host's own
    permission prompt.
    """
    if settings.wants_help:
        return 0, HELP.replace("AGENT", adapter.AGENT).encode(), b""
    tally, call, printed = new_tally(settings), None, ""
    try:
        judges = _choose_judges(settings, own_judge, tally)

        # Read the host's JSON from stdin.
        payload = _read(stdio, started, settings, tally)
        if payload is not None:
            wiring.executor.payload_arrived(payload, stdio.payload_size)

        # Parse it into an event, which is the same for every host.
        call = parse(adapter, settings, payload, tally, os.environ, working_directory())
        check_event(call)

        # Judge the event, in a child process and under the deadline. Verdicts go into the tally.
        if call.is_readable and judges:
            printed = _judge(call, judges, stdio, wiring, started)

        # Try the judges of --shadow-judge, in another child. Their verdicts go into another tally.
        if call.is_readable and settings.shadow_judge_flags:
            from acp_core.runtime import shadow

            shadow.try_judges(call, stdio, wiring.load_judge, wiring.analyse, started)

        # At the end of a turn, count how often the agent has been sent back to work.
        if call.can_continue and not call.is_shadow:
            from acp_core.runtime import turn_end

            turn_end.count(call)

        # Escalate what the host would ignore, and render the result in the host's own protocol.
        response = _respond(call, sole_gate)

        # Record the call. If that fails, the fail mode has its say, so the response is made anew.
        if settings.records and not _record(call, response, wiring, started):
            response = _respond(call, sole_gate)
        if settings.report:
            _write_report(call, settings.report)

        return serialised(response if call.is_shadow else _with_prints(response, printed))
    except BaseException as error:
        return serialised(last_resort(error, adapter, settings, tally, call))


def new_tally(settings: Settings) -> Tally:
    """Return the tally that a call starts with: a failure for each mistake in its settings."""
    tally = Tally()
    for problem in settings.problems:
        tally.fail(problem, remedies.MEND_COMMAND)
    return tally


def _choose_judges(
    settings: Settings, own_judge: Judge | Spec | None, tally: Tally
) -> list[Judge | Spec]:
    """Return the judges in order: that of `--protect`, the script's own, those of `--judge`."""
    judges: list[Judge | Spec] = [*settings.specs(has_own_judge=own_judge is not None)]
    protecting = 1 if settings.protects else 0
    if own_judge:
        judges.insert(protecting, own_judge)
    if len(judges) == protecting:
        tally.fail("no judge is set: pass --judge SPEC or set ACP_JUDGE", remedies.MEND_COMMAND)
    return judges


def _read(stdio: Stdio, started: float, settings: Settings, tally: Tally) -> dict[str, Any] | None:
    """Return the JSON object on stdin. If there is none, the tally gets the cause."""
    stdio.open_missing_descriptors()
    try:
        return stdio.read_payload(started, settings.timeout_ms)
    except InputError as error:
        tally.fail(str(error), remedies.SEND_AGAIN)
        return None


def working_directory() -> str | None:
    """Return the working directory, or None if it has been deleted."""
    try:
        return os.getcwd()
    except OSError:
        return None


def parse(
    adapter: Adapter,
    settings: Settings,
    payload: dict[str, Any] | None,
    tally: Tally,
    environ: Mapping[str, str],
    cwd: str | None,
) -> HookCall:
    """Return the call that a payload describes, with the adapter of the host that really sent it.

    Without a payload, the event is a stand-in that knows only what `--event` says.
    """
    native_names = {str(kind): name for kind, name in adapter.NATIVE_EVENT_FOR.items()}
    event_name = native_names.get(settings.event or "", settings.event)
    received = {} if payload is None else payload
    native = adapter.payload(received, event_name=event_name, environ=environ, cwd=cwd)
    sender = sender_of(native, adapter, environ)
    if sender is not adapter:
        native = sender.payload(native, event_name=event_name, environ=environ, cwd=cwd)
    adapter = _for_pinned_version(sender, settings, tally)
    event = adapter.parse(native)
    if event.effects is not None:  # a third party's adapter may have read them from the payload
        event = replace(event, effects=None)
    if event_name and names_no_event(event):
        event = _renamed(event, event_name, adapter)
    # An event that we do not know, with a tool and no result, is judged as a tool call.
    if event.event is EventKind.UNKNOWN and event.meta.native_event:
        event = as_tool_call(event, adapter) or event
    call = HookCall(adapter, settings, event, tally, is_readable=payload is not None)
    if settings.lifecycle and event.event is EventKind.UNKNOWN and call.is_readable:
        from acp_core.runtime import turn_end

        turn_end.add_moment(call)
    return call


def _for_pinned_version(adapter: Adapter, settings: Settings, tally: Tally) -> Adapter:
    """Return the adapter for the version of its host that the settings name, if they name one."""
    setting, version = settings.versions.get(adapter.AGENT, ("", None))
    try:
        return adapter.for_version(version) if version else adapter
    except ValueError as error:
        tally.fail(f"{setting}: {error}", remedies.MEND_COMMAND)
        return adapter


def _renamed(event: ToolCallEvent, name: str, adapter: Adapter) -> ToolCallEvent:
    """Apply `--event` for an adapter that does not put the name into the payload itself."""
    kinds = {native: kind for kind, native in adapter.NATIVE_EVENT_FOR.items()}
    kind = kinds.get(name, EventKind.UNKNOWN)
    meta = replace(event.meta, native_event=name)
    gates = meta.integration_mode is not IntegrationMode.OBSERVE_ONLY
    vetoable = gates and kind in (EventKind.PRE_TOOL, EventKind.PROMPT_SUBMIT)
    return replace(event, event=kind, this_call_vetoable=vetoable, meta=meta)


def check_event(call: HookCall) -> None:
    """Add a failure if the event lacks what a judge must see, such as a shell tool's command.

    Add a notice if the sender is an agent that we do not know, and a failure if it is a host on
    which `--shadow` is refused.
    """
    if call.settings.shadow and not call.is_shadow:
        from acp_core.runtime.shadow import REFUSAL

        call.tally.fail(REFUSAL.format(agent=call.adapter.AGENT), remedies.MEND_COMMAND)
    if call.adapter.is_from_stranger(call.event):
        call.tally.notices.append(_STRANGER.format(agent=call.adapter.AGENT))
    if call.is_readable and (fault := call.adapter.fault(call.event)):
        call.tally.fail(fault, remedies.SEND_AGAIN)


def _judge(
    call: HookCall, judges: Sequence[Judge | Spec], stdio: Stdio, wiring: Wiring, started: float
) -> str:
    """Run the judges into the call's tally, under the deadline. Return what they printed."""
    tally, timeout_ms = call.tally, call.timeout_ms
    # A canary is a test call from `acp doctor`. It is always denied, so that nothing runs.
    canary_session = canary.session_of(call.event)
    if canary_session:
        tally.add(Verdict.deny(canary.answer(canary_session)))
    work = partial(
        load_and_run_judges, call, judges, wiring.load_judge, wiring.analyse, os.getpid()
    )
    try:
        enter_project(call)
        if not hasattr(os, "fork"):  # the judges will run in this process, and may print
            stdio.set_host_streams_aside()
        outcome = wiring.executor.run_judges(work, tally, started + timeout_ms / 1000)
    except Exception as error:
        remedy = remedies.for_os_error(error)
        if remedy != remedies.FREE_RESOURCES:
            remedy = remedies.MEND_COMMAND
        tally.fail(f"the judges cannot be run: {type(error).__name__}: {error}", remedy)
        return ""
    if not outcome.in_time:
        remedy = remedies.MORE_TIME_AT_TURN_END if call.can_continue else remedies.MORE_TIME
        tally.fail(f"the judge timed out after {timeout_ms} ms", remedy)
    tally.judge = ""  # what is added from here on is the runtime's own
    # One deny is the canary's own, so a second is a judge's.
    if canary_session and tally.count(Decision.DENY) > 1:
        tally.add(Verdict.deny(canary.ALSO_DENIED))
    printed = plain(outcome.printed.decode(errors="replace")).strip()
    # A program has no traceback: its stderr is all that can tell the person what went wrong.
    has_program = any(isinstance(judge, ProgramSpec | ClaudeSpec) for judge in judges)
    if printed and tally.failures and has_program:
        tally.add(Verdict.allow(user_message=printed))
    return printed


def enter_project(call: HookCall) -> None:
    """Change to the folder that `--project` names, if any, so that a relative SPEC is found."""
    if call.settings.project:
        from acp_core.runtime.project import find_project

        os.chdir(find_project(call.settings.project, call.adapter.AGENT))


def _respond(call: HookCall, sole_gate: bool) -> NativeResponse:
    """Return the host's response to what the tally holds now."""
    if call.is_shadow:
        from acp_core.runtime import shadow

        return shadow.no_objection(call)
    return response_to(call, sole_gate=sole_gate)


def _record(call: HookCall, response: NativeResponse, wiring: Wiring, started: float) -> bool:
    """Append the call to the ledger. Return False, with the cause in the tally, if that fails.

    If only `--shadow-judge` wants the record, a failure is dropped: it must not change the answer.
    A canary reports it even then, so that `acp doctor` can tell.
    """
    now, settings = monotonic(), call.settings
    failure_counts = settings.must_record or canary.session_of(call.event)
    tally = call.tally if failure_counts else Tally()
    grace = _INSTALLED_GRACE_SECONDS if settings.installed else _GRACE_SECONDS
    deadline = max(started + settings.timeout_ms / 1000, now + grace)
    failures_before = len(tally.failures)
    work = partial(wiring.record, call, response, now - started, deadline - now)
    try:
        if not wiring.executor.run_recorder(work, tally, deadline).in_time:
            tally.fail(f"{NOT_RECORDED}the ledger did not take it in time", remedies.END_LOCK)
    except OSError as error:
        tally.fail(f"{NOT_RECORDED}{error.strerror}", remedies.FREE_RESOURCES)
    return not failure_counts or len(tally.failures) == failures_before


def _write_report(call: HookCall, path: str) -> None:
    """Write the verdict, the failure and the event to the file of `--report`, for `acp try`."""
    said = {"verdict": call.tally.verdict().to_dict(), "failure": call.tally.cause() or None}
    # The answer to the host matters more than a report that cannot be written.
    with suppress(OSError), open(path, "w", encoding="ascii") as file:
        file.write(encoded({**said, "event": call.event.to_dict()}))


def _with_prints(response: NativeResponse, printed: str) -> NativeResponse:
    """Add what the judges printed to stderr, except on a block: the model may then read stderr."""
    if printed and response.exit_code < 2 and not response.enforced:
        return replace(response, stderr=joined((response.stderr, printed)))
    return response
