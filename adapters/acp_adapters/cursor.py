"""Cursor. Unverified: it needs an account, so all here comes from documents and users' logs."""

from __future__ import annotations

import json

from acp_adapters.envelope import EnvelopeAdapter
from acp_adapters.reply import Reply
from acp_adapters.values import decoded
from acp_contract import EventKind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from acp_adapters.payload import Payload
    from acp_adapters.samples import Action, Answer, Reading, Scene
    from acp_contract import NativeResponse, ToolCallEvent, Verdict

# The events that stand for one tool, with its arguments at the top level.
_IMPLIED_TOOLS = {
    "beforeShellExecution": ("Shell", ("command",)),
    "afterShellExecution": ("Shell", ("command",)),
    "beforeReadFile": ("Read", ("file_path", "content")),
    "afterFileEdit": ("Edit", ("file_path", "edits")),
}
_RESPONSE_KEYS = {
    "postToolUse": "tool_output",
    "postToolUseFailure": "error_message",
    "afterShellExecution": "output",
    "afterMCPExecution": "result_json",
}
_TAKE_CONTEXT = ("postToolUse", "postToolUseFailure", "sessionStart")
_LISTING = {"tool": "Glob", "keys": {"pattern": ["glob"], "path": ["file_path"]}}


class CursorAdapter(EnvelopeAdapter, agent="cursor"):
    __slots__ = ()

    def _read(self, payload: Payload) -> None:
        super()._read(payload)
        payload.session_id = payload.session_id or payload.take_text("conversation_id")
        roots = payload.rest.get("workspace_roots")
        if not payload.cwd and isinstance(roots, list) and roots and isinstance(roots[0], str):
            payload.cwd = roots[0] or None

    def _read_tool(self, payload: Payload) -> None:
        if payload.event_name in _IMPLIED_TOOLS:
            payload.tool_name, keys = _IMPLIED_TOOLS[payload.event_name]
            payload.arguments = {key: payload.rest.pop(key) for key in keys if key in payload.rest}
            return
        super()._read_tool(payload)
        # Here `command` is the server's launch line. It stays in the passthrough.
        if payload.tool_name and payload.event_name in ("beforeMCPExecution", "afterMCPExecution"):
            payload.mark_mcp(payload.take_text("mcp_server_name"))
        elif (payload.tool_name or "").startswith("MCP:"):
            payload.mark_mcp(None)

    def _read_response(self, payload: Payload) -> None:
        if key := _RESPONSE_KEYS.get(payload.event_name):
            value = payload.take_value(key)
            payload.response = decoded(value) if key in ("tool_output", "result_json") else value

    def _alias(self, payload: Payload) -> Mapping[str, Any] | None:
        alias, arguments = super()._alias(payload), payload.arguments
        # Globbing arrives as a Grep with an empty pattern.
        lists_files = (
            arguments.get("pattern") == ""
            and isinstance(arguments.get("glob"), str)
            and arguments.get("output_mode") == "files_with_matches"
        )
        return _LISTING if alias and alias["tool"] == "Grep" and lists_files else alias

    def _can_withhold(self, payload: Payload) -> bool:
        return _is_replaceable(payload.event_name, payload.tool_name)

    def render(
        self, verdict: Verdict, event: ToolCallEvent, *, sole_gate: bool = False
    ) -> NativeResponse:
        reply = Reply(verdict, event)
        name = event.meta.native_event or self.NATIVE_EVENT_FOR.get(event.event, "")
        if event.event is EventKind.PRE_TOOL:
            self._pre_tool(reply, name)
        elif not name:  # it may have been a call, and silence there blocks under failClosed
            reply.body.update({} if reply.objects else {"permission": "allow"})
        elif event.event is EventKind.PROMPT_SUBMIT:
            reply.body["continue"] = not reply.objects
            if reply.objects:
                reply.body["user_message"] = "\n".join(filter(None, (reply.reason, reply.message)))
        elif _is_replaceable(name, event.meta.native_tool) and (reply.objects or reply.redacts):
            output = reply.reason if reply.objects else reply.carry("mutated_output")
            reply.body["updated_mcp_tool_output"] = _mcp_result(output)
        if name in _TAKE_CONTEXT and (context := reply.carry("additional_context")):
            reply.body["additional_context"] = context
        # Only the body can replace a result, and the body is read at exit 0.
        return reply.response(0 if event.event is EventKind.POST_TOOL else None)

    def _pre_tool(self, reply: Reply, name: str) -> None:
        # This allow does not skip Cursor's own prompt, so it is how a hook abstains.
        reply.body["permission"] = "deny" if reply.objects else "allow"
        if reply.objects:
            # The model reads user_message, whatever the documents say of agent_message.
            reply.body["user_message"] = reply.reason
            if name != "beforeReadFile":
                reply.body["agent_message"] = reply.reason
        elif name == "preToolUse" and reply.event.meta.native_tool == "Shell":
            # Users saw a rewrite work for Shell and get lost for Write.
            arguments = self._carry_rewrite(reply)
            if arguments is not None:
                reply.body["updated_input"] = arguments


def _is_replaceable(event_name: str, tool_name: str | None) -> bool:
    return event_name == "postToolUse" and (tool_name or "").startswith("MCP:")


def _mcp_result(output: Any) -> dict[str, Any]:
    from acp_adapters.results import as_text

    if isinstance(output, dict):
        return output
    return {"content": [{"type": "text", "text": as_text(output)}]}


adapter = CursorAdapter()


def sample(action: Action, scene: Scene) -> dict[str, Any] | None:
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
        return {**common, **own_fields[scene.event_name]}
    if action.kind == "fetch":
        return None
    tool, arguments, result = {
        "shell": ("Shell", {"command": action.target, "cwd": ""}, {"output": action.output}),
        "read": ("Read", {"file_path": path}, {"content_length": len(action.output or "")}),
        "write": ("Write", {"file_path": path, "content": action.content}, {}),
    }[action.kind]
    call = {**common, "tool_name": tool, "tool_input": arguments, "tool_use_id": "call"}
    if scene.event_name == "postToolUseFailure":
        return {**call, "error_message": action.output}
    return call if action.output is None else {**call, "tool_output": json.dumps(result)}


def reading(event: EventKind, answer: Answer) -> Reading:
    body = answer.body
    if "updated_mcp_tool_output" in body:
        return "redacted", json.dumps(body["updated_mcp_tool_output"])
    blocks = body.get("permission") == "deny" or body.get("continue") is False
    if event in (EventKind.PRE_TOOL, EventKind.PROMPT_SUBMIT) and (blocks or answer.exit_code == 2):
        return "blocked", body.get("user_message", answer.stderr)
    return "rewritten" if "updated_input" in body else "runs", ""
