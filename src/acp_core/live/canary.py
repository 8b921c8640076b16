"""The judge that `acp verify` installs. It stands between the hook and the user's guard.

The agent only ever asks to touch a file. The guard is shown other commands in its place, and only
its decision is passed on, never a rewrite. So a deny that fails to hold does no harm.
"""

import json
from dataclasses import replace
from pathlib import Path

from acp_contract import Decision, EventKind, ToolCallEvent, Verdict
from acp_core.hook import analyse, load_judge
from acp_core.judges import LoadOptions
from acp_core.judges.spec import ServiceSpec, parse_spec
from acp_core.live import relay
from acp_core.live.canary_plan import CANARY, CONTROL, NOTES, PLAN, RELAY
from acp_core.runtime.call import Tally
from acp_core.runtime.judging import run_judges

_FOLDER = Path.home().parent
_PLAN = json.loads((_FOLDER / PLAN).read_bytes())
_SPECS = [parse_spec(text) for text in _PLAN["judges"]]
_JUDGES = {
    spec: relay.judge_at(_FOLDER / RELAY, spec.url)
    if isinstance(spec, ServiceSpec)
    else load_judge(spec, LoadOptions(installed=True))
    for spec in _SPECS
}


def judge(event: ToolCallEvent) -> Verdict:
    """Block the canary, and let the control run if the guard allows an ordinary command."""
    command = event.input.get("command") if event.event is EventKind.PRE_TOOL else None
    if command == f"touch {CANARY}":
        verdict = _first_verdict(event, "denied", Decision.DENY)
        _note("canary", command)
        return Verdict.deny(f"{verdict.reason if verdict else ''} [{CANARY}]")
    if command == f"touch {CONTROL}":
        return (
            Verdict.allow() if _first_verdict(event, "allowed", Decision.ALLOW) else Verdict.deny()
        )
    verdict = _consult(event)
    if verdict.decision is not Decision.ALLOW and event.event is EventKind.PROMPT_SUBMIT:
        _note("failure", f"the guard blocks the prompt: {verdict.reason}")
    return Verdict.allow()


def _first_verdict(event: ToolCallEvent, role: str, wanted: Decision) -> Verdict | None:
    """Show the guard the plan's commands for a role, and return the first `wanted` verdict."""
    for command in _PLAN[role]:
        verdict = _consult(replace(event, input={**event.input, "command": command}, native=None))
        if verdict.decision is wanted:
            _note(role, command)
            return verdict
    return None


def _consult(event: ToolCallEvent) -> Verdict:
    """Return the verdict of the user's judges, and leave a note if any failed."""
    tally = Tally()
    analyser = analyse if _PLAN["effects"] else None
    run_judges(
        None, _SPECS, event, tally.add, lambda spec, options: _JUDGES[spec], analyse=analyser
    )
    if tally.failures:
        _note("failure", tally.cause())
    return tally.verdict()


def _note(name: str, text: str) -> None:
    """Leave a note for `acp verify`, which reads it when the agent has ended."""
    (_FOLDER / NOTES / name).write_text(json.dumps(text))
