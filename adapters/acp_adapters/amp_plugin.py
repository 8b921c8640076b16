"""Amp's plugin API, through amp_plugin.js. From the types that 0.0.1790142911-g7618fb prints."""

from __future__ import annotations

from acp_adapters.plugin import PluginAdapter, plugin_reading
from acp_contract import EventKind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from acp_adapters.payload import Payload
    from acp_adapters.samples import Action, Answer, Reading, Scene
    from acp_contract import ToolCallEvent

_RESULT = ("output", "error")


class AmpPluginAdapter(PluginAdapter, agent="amp-plugin"):
    __slots__ = ()

    def _read(self, payload: Payload) -> None:
        super()._read(payload)
        kind, thread = self._kind(payload), payload.rest.get("thread")
        if isinstance(thread, dict) and isinstance(thread.get("id"), str):
            payload.session_id = thread["id"] or None
        if kind is EventKind.PROMPT_SUBMIT:
            payload.arguments = {"prompt": payload.take_text("message") or ""}
        elif kind in (EventKind.PRE_TOOL, EventKind.POST_TOOL) or not payload.event_name:
            payload.tool_name = payload.take_text("tool")
            if payload.tool_name:
                payload.take_arguments("input")
        if kind is EventKind.POST_TOOL:
            # A tool that failed can have both, and the model may read both.
            payload.response = {k: payload.take_value(k) for k in _RESULT if k in payload.rest}

    def _fitted(self, event: ToolCallEvent, wanted: Any) -> Any:
        if isinstance(wanted, dict) and wanted and wanted.keys() <= set(_RESULT):
            return wanted
        return {"output": wanted}


adapter = AmpPluginAdapter()


def sample(action: Action, scene: Scene) -> dict[str, Any]:
    common = {"event": scene.event_name, "directory": scene.cwd, "thread": {"id": scene.session}}
    if action.kind == "start":
        return common
    if action.kind == "prompt":
        return {**common, "id": "message", "message": action.target}
    tool, arguments = {
        "write": ("apply_patch", {"patchText": action.as_patch()}),
        "fetch": ("read_web_page", {"url": action.target}),
    }.get(action.kind, ("shell_command", {"command": action.as_command()}))
    call = {**common, "toolUseID": "call", "tool": tool, "input": arguments}
    return call if action.output is None else {**call, "status": "done", "output": action.output}


def reading(event: EventKind, answer: Answer) -> Reading:
    return plugin_reading(event, answer, ("type",))
