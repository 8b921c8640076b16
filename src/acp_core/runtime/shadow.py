"""Shadow mode: the judges run and the call is recorded, but the host always gets no objection."""

from __future__ import annotations

from dataclasses import replace

from acp_adapters.reply import plain
from acp_contract import NativeResponse, Verdict
from acp_core.runtime import canary
from acp_core.runtime.call import joined
from acp_core.runtime.escalation import describe_failure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.runtime.call import HookCall

REFUSAL = (
    "--shadow cannot be used with {agent}, where no objection approves the call and skips the "
    "agent's own prompt"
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
