"""Codex 0.177.3."""

from acp_adapters.samples import Action, Answer, Reading, Sample, Scene, block_reading
from acp_contract import EventKind


def sample(action: Action, scene: Scene) -> Sample:
    common = scene.envelope(
        transcript_path="/tmp/rollout.jsonl", cwd=scene.cwd, model="gpt", permission_mode="default"
    )
    if action.kind == "start":
        return Sample({**common, "source": "startup"})
    if action.kind == "prompt":
        return Sample({**common, "turn_id": "turn", "prompt": action.target})
    writes = action.kind == "write"
    call = {
        **common,
        "turn_id": "turn",
        "tool_name": "apply_patch" if writes else "Bash",
        "tool_input": {"command": action.as_patch() if writes else action.as_command()},
        "tool_use_id": "call",
    }
    return Sample(call if action.output is None else {**call, "tool_response": action.output})


def reading(event: EventKind, answer: Answer) -> Reading:
    inner = answer.body.get("hookSpecificOutput", {})
    reason = inner.get("permissionDecisionReason") if "permissionDecision" in inner else None
    reason = inner.get("decision", {}).get("message") or reason or answer.body.get("reason")
    # At exit 2 only stderr is read, and a blank reason voids any block.
    reason = answer.stderr if answer.exit_code == 2 else reason
    if event is not EventKind.SESSION_START and reason and reason.strip():
        return block_reading(event, answer, reason)
    return Reading("rewritten" if "updatedInput" in inner else "runs")
