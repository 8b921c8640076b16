"""Gemini CLI 0.72.0."""

from acp_adapters.samples import Action, Answer, Reading, Sample, Scene, block_reading
from acp_contract import EventKind


def sample(action: Action, scene: Scene) -> Sample:
    common = scene.envelope(
        transcript_path="/tmp/session.jsonl", cwd=scene.cwd, timestamp="2026-01-01T00:00:00.000Z"
    )
    if action.kind == "start":
        return Sample({**common, "source": "startup"})
    if action.kind == "prompt":
        return Sample({**common, "prompt": action.target})
    tool, arguments = {
        "shell": ("run_shell_command", {"command": action.target}),
        "read": ("read_file", {"file_path": action.target}),
        "write": ("write_file", {"file_path": action.target, "content": action.content}),
        "fetch": ("web_fetch", {"prompt": f"Summarise {action.target}"}),
    }[action.kind]
    call = {**common, "tool_name": tool, "tool_input": arguments}
    if action.output is None:
        return Sample(call)
    text = action.output
    if action.kind == "shell":
        text = f"<untrusted_context>\nOutput: {text}\n</untrusted_context>"
    return Sample({**call, "tool_response": {"llmContent": text, "returnDisplay": action.output}})


def reading(event: EventKind, answer: Answer) -> Reading:
    # The exit code counts only when there is no body.
    blocks = answer.body.get("decision") == "deny" if answer.body else answer.exit_code > 1
    if blocks and event is not EventKind.SESSION_START:
        return block_reading(event, answer, answer.body.get("reason", answer.stderr))
    rewrites = "tool_input" in answer.body.get("hookSpecificOutput", {})
    return Reading("rewritten" if rewrites else "runs")
