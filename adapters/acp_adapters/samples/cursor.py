"""Cursor, from documents."""

import json
from typing import Any

from acp_adapters.samples import Action, Answer, Reading, Sample, Scene
from acp_contract import EventKind


def sample(action: Action, scene: Scene) -> Sample | None:
    common = scene.envelope(
        conversation_id=scene.session,
        generation_id="generation",
        model="default",
        cursor_version="3.18.25",
        workspace_roots=[scene.cwd],
        transcript_path=None,
    )
    path = scene.absolute(action.target)
    own_fields: dict[str, dict[str, Any]] = {
        "sessionStart": {"is_background_agent": False, "composer_mode": "agent"},
        "beforeSubmitPrompt": {"prompt": action.target, "attachments": []},
        "beforeReadFile": {"file_path": path, "content": "", "attachments": []},
        "beforeMCPExecution": {"tool_name": "echo", "tool_input": "{}", "mcp_server_name": "acp"},
    }
    if scene.event_name in own_fields:
        return Sample({**common, **own_fields[scene.event_name]})
    if action.kind == "fetch":
        return None
    tool, arguments, result = {
        "shell": ("Shell", {"command": action.target, "cwd": ""}, {"output": action.output}),
        "read": ("Read", {"file_path": path}, {"content_length": len(action.output or "")}),
        "write": ("Write", {"file_path": path, "content": action.content}, {}),
    }[action.kind]
    call = {**common, "tool_name": tool, "tool_input": arguments, "tool_use_id": "call"}
    if scene.event_name == "postToolUseFailure":
        return Sample({**call, "error_message": action.output})
    return Sample(call if action.output is None else {**call, "tool_output": json.dumps(result)})


def reading(event: EventKind, answer: Answer) -> Reading:
    body = answer.body
    if "updated_mcp_tool_output" in body:
        return Reading("redacted", json.dumps(body["updated_mcp_tool_output"]))
    blocks = body.get("permission") == "deny" or body.get("continue") is False
    if event in (EventKind.PRE_TOOL, EventKind.PROMPT_SUBMIT) and (blocks or answer.exit_code == 2):
        return Reading("blocked", body.get("user_message", answer.stderr))
    return Reading("rewritten" if "updated_input" in body else "runs")
