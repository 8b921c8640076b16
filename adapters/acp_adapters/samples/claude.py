"""Claude Code 2.1.358."""

from typing import Any

from acp_adapters.results import map_text
from acp_adapters.samples import Action, Answer, Reading, Sample, Scene
from acp_contract import EventKind


def sample(action: Action, scene: Scene) -> Sample:
    common = scene.envelope(transcript_path="/tmp/transcript.jsonl", cwd=scene.cwd)
    if action.kind == "start":
        return Sample({**common, "source": "startup"})
    common |= {"prompt_id": "prompt", "permission_mode": "default"}
    if action.kind == "prompt":
        return Sample({**common, "prompt": action.target})
    path, text = scene.absolute(action.target), action.output or ""
    lines = text.count("\n") + 1
    file = {
        "filePath": path,
        "content": text,
        "numLines": lines,
        "startLine": 1,
        "totalLines": lines,
    }
    page = {"bytes": len(text), "code": 200, "codeText": "OK", "result": text, "durationMs": 1}
    tool, arguments, result = {
        "shell": (
            "Bash",
            {"command": action.target},
            {"stdout": text, "stderr": "", "interrupted": False},
        ),
        "read": ("Read", {"file_path": path}, {"type": "text", "file": file}),
        "write": ("Write", {"file_path": path, "content": action.content}, {}),
        "fetch": (
            "WebFetch",
            {"url": action.target, "prompt": "Summarize"},
            {**page, "url": action.target},
        ),
    }[action.kind]
    call = {**common, "tool_name": tool, "tool_input": arguments, "tool_use_id": "call"}
    if scene.event_name == "PostToolUseFailure":
        return Sample({**call, "error": text})
    return Sample(call if action.output is None else {**call, "tool_response": result})


def reading(event: EventKind, answer: Answer) -> Reading:
    inner = answer.body.get("hookSpecificOutput", {})
    blocks = answer.exit_code == 2 or answer.body.get("decision") == "block"
    if event is EventKind.POST_TOOL:
        if "updatedToolOutput" not in inner:
            return Reading("runs")
        return Reading("withheld" if blocks else "redacted", _text(inner["updatedToolOutput"]))
    decision, reason = inner.get("permissionDecision"), inner.get("permissionDecisionReason")
    if inner.get("decision", {}).get("behavior") == "deny":
        return Reading("blocked", inner["decision"]["message"])
    if event is not EventKind.SESSION_START and (blocks or decision == "deny"):
        return Reading("blocked", reason or answer.body.get("reason") or answer.stderr)
    if decision == "ask":
        return Reading("asks", reason)
    return Reading("rewritten" if "updatedInput" in inner else "runs")


def _text(output: Any) -> str:
    texts: list[str] = []

    def keep(text: str) -> str:
        texts.append(text)
        return text

    map_text(output, keep, lambda parent, key: key not in ("type", "filePath", "url", "codeText"))
    return "\n".join(filter(None, texts))
