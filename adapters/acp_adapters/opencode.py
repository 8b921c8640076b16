"""opencode, through opencode.js. Claims about the host were seen on 1.19.5 and 2.2.5."""

from __future__ import annotations

from acp_adapters.plugin import PluginAdapter, plugin_reading
from acp_contract import EventKind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from acp_adapters.payload import Payload
    from acp_adapters.samples import Action, Answer, Reading, Scene
    from acp_contract import ToolCallEvent

_FIRST_VERSION = ("tool.execute.before", "tool.execute.after")
# A fetch() inside `execute` is no tool call. All that shows of it is this permission check.
_FETCH = "evaluate"
_TAGS = ("type", "mime", "encoding", "status", "_tag")


class OpencodeAdapter(PluginAdapter, agent="opencode"):
    __slots__ = ()

    def _read(self, payload: Payload) -> None:
        super()._read(payload)
        payload.session_id = payload.take_text("sessionID")
        kind, rest = self._kind(payload), payload.rest
        if isinstance(parent := rest.get("parentID"), str):
            payload.in_subagent, payload.parent_session = True, parent
        if kind is EventKind.PROMPT_SUBMIT:
            # An attached file is a part too. Both lists hold more than text, so they stay.
            parts = rest["parts"] if isinstance(rest.get("parts"), list) else [rest.get("prompt")]
            texts = (part.get("text") for part in parts if isinstance(part, dict))
            payload.arguments = {"prompt": "\n".join(t for t in texts if isinstance(t, str))}
        elif payload.event_name == _FETCH:
            payload.tool_name = payload.take_text("action")
            payload.take_arguments("metadata")
        elif kind in (EventKind.PRE_TOOL, EventKind.POST_TOOL) or not payload.event_name:
            payload.tool_name = payload.take_text("tool")
            if payload.tool_name:
                payload.take_arguments("args" if "args" in rest else "input")
        if kind is EventKind.POST_TOOL:
            keys = (key for key in ("output", "result", "error") if key in rest)
            payload.response = payload.take_value(next(keys, ""))

    def can_ask(self, event: ToolCallEvent) -> bool:
        return event.meta.native_event not in _FIRST_VERSION

    def _is_mcp(self, payload: Payload) -> bool:
        return "_" in (payload.tool_name or "") and payload.tool_name not in self._ALIASES

    def _can_rewrite(self, event: ToolCallEvent) -> bool:
        return super()._can_rewrite(event) and event.meta.native_event != _FETCH

    def is_text(self, event: ToolCallEvent, parent: dict[str, Any], key: str) -> bool:
        if key in ("url", "uri"):
            return not (parent.get("type") == "file" and parent[key].startswith("data:"))
        binary = key == "content" and parent.get("encoding") == "base64"
        return not binary and key not in _TAGS and super().is_text(event, parent, key)

    def _fitted(self, event: ToolCallEvent, wanted: Any) -> Any:
        from acp_adapters.results import as_text, never_blank

        # The plugin puts this in the place of the whole result, so no other copy is left in it.
        original = event.response if isinstance(event.response, dict) else {}
        if isinstance(wanted, dict) and original and wanted.keys() == original.keys():
            return wanted
        text = never_blank(as_text(wanted))
        if event.meta.passthrough.get("status") == "error":
            return {"message": text}
        result = {"output": text, "content": [{"type": "text", "text": text}], "metadata": {}}
        return {**result, "title": ""} if event.meta.native_event in _FIRST_VERSION else result


adapter = OpencodeAdapter()


def sample(action: Action, scene: Scene) -> dict[str, Any]:
    common = {"event": scene.event_name, "directory": scene.cwd, "sessionID": scene.session}
    if action.kind == "start":
        return common
    if action.kind == "prompt":
        return {**common, "prompt": {"text": action.target}}
    tool, arguments = {
        "shell": ("shell", {"command": action.target}),
        "read": ("read", {"path": action.target}),
        "write": ("write", {"path": action.target, "content": action.content}),
        "fetch": ("webfetch", {"url": action.target}),
    }[action.kind]
    call = {**common, "tool": tool, "id": "call", "input": arguments}
    if action.output is None:
        return call
    result = {"output": action.output, "content": [{"type": "text", "text": action.output}]}
    return {**call, "status": "completed", "result": result}


def reading(event: EventKind, answer: Answer) -> Reading:
    return plugin_reading(event, answer, _TAGS)
