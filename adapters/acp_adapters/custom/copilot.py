"""Copilot CLI's patch tool, and its searches of several paths. Seen on 1.0.102."""

from __future__ import annotations

from acp_adapters.engine import HostAdapter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from acp_adapters.payload import ParsedPayload
    from acp_contract import ToolCallEvent

_PATCH_KEY = "input"


class CopilotAdapter(HostAdapter):
    __slots__ = ()

    def targets(self, event: ToolCallEvent) -> list[dict[str, Any]]:
        """A search of several paths has one target for each."""
        paths = event.input.get("path") if event.tool in ("Grep", "Glob") else None
        if isinstance(paths, list) and paths:
            return [{**event.input, "path": path} for path in paths]
        return super().targets(event)

    def _payload_of(self, event: ToolCallEvent) -> ParsedPayload:
        """Return an event's payload. A stored patch called Edit must not get an edit's `path`."""
        payload = super()._payload_of(event)
        if event.native is None and event.input.keys() >= {_PATCH_KEY, "file_paths"}:
            payload.arguments = {key: v for key, v in payload.arguments.items() if key != "path"}
        return payload

    def _alias(self, payload: ParsedPayload) -> Mapping[str, Any] | None:
        """Return a tool's alias. In snake case a patch is called Edit too, but has no path."""
        is_patch = _PATCH_KEY in payload.arguments and "path" not in payload.arguments
        if is_patch and payload.tool_name == "Edit":
            alias: Mapping[str, Any] = self._host["aliases"]["apply_patch"]
            return alias
        return super()._alias(payload)

    def _rewritten_input(self, event: ToolCallEvent, wanted: dict[str, Any]) -> Any:
        """The patch tool takes the bare text of a patch, and refuses an object."""
        arguments = super()._rewritten_input(event, wanted)
        alias = self._alias(self._payload_of(event)) or {}
        if arguments and alias.get("form") == "patch" and arguments.keys() == {_PATCH_KEY}:
            return arguments[_PATCH_KEY]
        return arguments
