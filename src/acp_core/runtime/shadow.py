"""Judges whose verdicts are recorded and not obeyed.

With `--shadow` that is all of a hook's judges, and the host always gets no objection. With
`--shadow-judge` it is only some, which run after the others and have a tally of their own.
"""

from __future__ import annotations

import os
from dataclasses import replace
from functools import partial
from time import monotonic

from acp_adapters.reply import plain
from acp_contract import NativeResponse, Verdict
from acp_core import remedies
from acp_core.judges.spec import PythonSpec
from acp_core.runtime import canary
from acp_core.runtime.call import Tally, joined
from acp_core.runtime.escalation import describe_failure
from acp_core.runtime.isolation import Executor
from acp_core.runtime.judging import load_and_run_judges

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.judges import Analyser, Loader
    from acp_core.runtime.call import HookCall
    from acp_core.runtime.stdio import Stdio

REFUSAL = (
    "--shadow cannot be used with {agent}, where no objection approves the call and skips the "
    "agent's own prompt"
)
PYTHON_SHADOW_JUDGE = (
    "on Windows a Python judge shares the hook's process, so it cannot be a shadow judge: run it "
    "as a program, with exec:"
)


def no_objection(call: HookCall) -> NativeResponse:
    """Return the response that leaves the call to the host, whatever the judges said.

    Only stderr tells of a failure, and gives `acp doctor` the answer to its canary.
    """
    notes = []
    if canary.session_of(call.event):
        notes.append(call.tally.verdict().reason)
    if call.tally.failures:
        notes.append(describe_failure(call))
    text = joined(notes)
    response = call.adapter.render(Verdict.allow(), call.event)
    return replace(response, stderr=text and plain(text))


def try_judges(
    call: HookCall, stdio: Stdio, load_judge: Loader, analyse: Analyser, started: float
) -> None:
    """Run the judges of `--shadow-judge` into `call.shadow_tally`. Nothing else is changed.

    They get half of the time that is left, so that the ledger still has its share.
    """
    if canary.session_of(call.event):
        return
    judges, tally = call.settings.shadow_specs(), Tally()
    call.shadow_tally = tally
    if not hasattr(os, "fork") and any(isinstance(judge, PythonSpec) for judge in judges):
        return tally.fail(PYTHON_SHADOW_JUDGE, remedies.MEND_COMMAND)
    now = monotonic()
    seconds = max(started + call.timeout_ms / 1000 - now, 0) / 2
    work = partial(
        load_and_run_judges, call, judges, load_judge, analyse, os.getpid(), are_shadow_judges=True
    )
    try:
        if not hasattr(os, "fork"):  # the other judges may not have run, and so not have done this
            stdio.set_host_streams_aside()
        # A new executor, since a warm worker's has only the one child that it forked in advance.
        if not Executor().run_judges(work, tally, now + seconds).in_time:
            tally.fail(f"the judge timed out after {seconds * 1000:.0f} ms", remedies.MORE_TIME)
    except Exception as error:
        tally.fail(f"the judges cannot be run: {type(error).__name__}: {error}")
