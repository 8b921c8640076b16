"""A whole hook process."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from dataclasses import replace
from time import monotonic

from acp_adapters.reply import plain
from acp_adapters.values import encoded
from acp_contract import Decision, IntegrationMode, NativeResponse, Verdict
from acp_core.judges import PROTECT, ExternalJudge, is_program, load_judge
from acp_core.runtime import canary
from acp_core.runtime.commands import drop_working_directory
from acp_core.runtime.judging import steps
from acp_core.runtime.output import emit, write_all
from acp_core.runtime.response import FAILED, HookCall
from acp_core.runtime.settings import HELP, Settings
from acp_core.runtime.stdin import read_stdin
from acp_core.runtime.tally import joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import NoReturn

    from acp_adapters.base import Adapter
    from acp_core.judges import Judge


def run_hook_entry(
    adapter: Adapter,
    judge: Judge | None = None,
    *,
    sole_gate: bool = False,
    argv: Sequence[str] | None = None,
) -> NoReturn:
    """Read stdin, judge under the deadline, answer the host and end the process.

    It takes the flags of the hook commands from `argv`, by default the command line. A `--judge`
    there runs after `judge`.
    """
    started = monotonic()
    settings = Settings(sys.argv[1:] if argv is None else argv, os.environ)
    if settings.wants_help:
        write_all(1, HELP.replace("AGENT", adapter.AGENT).encode())
        os._exit(0)
    call = HookCall(adapter, settings)
    try:
        printed = _judge(call, judge, started + settings.timeout_ms / 1000)
        response = call.response(sole_gate)
        if settings.records:
            from acp_core.runtime.recording import recorded

            response = response if recorded(call, response, started) else call.response(sole_gate)
        if settings.report:
            _report(call, settings.report)
        # On a block, a host may hand stderr to the model.
        if printed and response.exit_code < 2 and not response.enforced:
            response = replace(response, stderr=joined((response.stderr, printed)))
        emit(response)
    except BaseException as error:
        emit(_last_resort(call, error))


def _judge(call: HookCall, judge: Judge | None, deadline: float) -> str:
    """Fill the call's tally, and return what the judges printed."""
    settings = call.settings
    # With a standard descriptor closed, one of our pipes would take its number.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(spare)
    drop_working_directory()
    try:
        cwd = os.getcwd()
    except OSError:
        cwd = None

    judges: list[Judge | str] = [*([judge] if judge else []), *settings.judge_flags]
    if not judges and settings.default_judge:
        judges = [settings.default_judge]
    if not judges:
        call.tally.fail("no judge is set: pass --judge SPEC or set ACP_JUDGE")
    if settings.protects:
        judges.insert(0, PROTECT)
    if not call.receive(lambda: read_stdin(settings.timeout_ms), os.environ, cwd) or not judges:
        return ""

    supervise: Callable[..., tuple[bool, bytes]]
    if hasattr(os, "fork"):
        from acp_core.runtime.forked import supervise
    else:
        from acp_core.runtime.threaded import supervise

    def load(spec: str) -> Judge | ExternalJudge:
        specs = [each for each in judges if isinstance(each, str)]
        loaded = load_judge(
            spec,
            installed=settings.installed,
            ca_file=settings.ca_file,
            home=settings.home,
            beside=[*specs, *sys.argv[:1]] if judge else specs,
        )
        if not canary.only_loads(call.event):
            return loaded
        if isinstance(loaded, ExternalJudge):
            loaded.check()
        return lambda event: Verdict.allow()

    if session := canary.session_of(call.event):
        call.tally.extend([Verdict.deny(canary.answer(session))])
    try:
        if settings.project:
            from acp_core.runtime import project

            project.enter(settings.project, call.adapter.AGENT)
        work = steps(call.adapter, judges, call.event, load)
        in_time, printed = supervise(work, call.tally, deadline)
    except Exception as error:
        call.tally.fail(f"the judges cannot be run: {type(error).__name__}: {error}")
        return ""
    if not in_time:
        call.tally.fail(f"the judge timed out after {settings.timeout_ms} ms")
    text = plain(printed.decode(errors="replace")).strip()
    # A program has no traceback: its stderr is all that can tell the person what went wrong.
    if text and call.tally.failures and any(map(is_program, judges)):
        call.tally.extend([Verdict.allow(user_message=text)])
    return text


def _report(call: HookCall, path: str) -> None:
    said = {"verdict": call.tally.verdict().to_dict(), "failure": call.tally.cause() or None}
    # The answer to the host matters more than a report that cannot be written.
    with suppress(OSError), open(path, "w", encoding="ascii") as file:
        file.write(encoded({**said, "event": call.event.to_dict()}))


def _last_resort(call: HookCall, error: BaseException) -> NativeResponse:
    """The adapter itself is broken, so only the exit codes that all hosts share are left."""
    verdict = call.tally.verdict()
    blocks = call.settings.fail_closed or verdict.decision is not Decision.ALLOW
    cause = f"{FAILED}{type(error).__name__}: {error}"
    return NativeResponse(
        transport=IntegrationMode.EXTERNAL_HOOK,
        exit_code=2 if blocks else 1,
        enforced=False,
        stderr=plain(joined((verdict.reason, cause)) or cause),
    )
