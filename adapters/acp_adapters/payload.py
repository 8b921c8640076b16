"""Reading a payload while keeping what was not read."""

from __future__ import annotations

from acp_adapters.values import decoded
from acp_contract import ABSENT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Payload:
    """A host's payload. An adapter takes fields out of it and files them under the attributes.

    A field is taken only if its value has the expected type, so `rest` is the passthrough.
    """

    def __init__(self, native: object) -> None:
        self.rest: dict[str, Any] = dict(native) if isinstance(native, dict) else {}
        self.event_name = ""
        self.tool_name: str | None = None
        self.mcp_name: str | None = None
        """The name that judges see for an MCP tool. None for any other tool."""
        self.arguments: dict[str, Any] = {}
        self.response: Any = ABSENT
        self.cwd: str | None = None
        self.home: str | None = None
        """Set where the host takes `~` in a path for this folder."""
        self.session_id: str | None = None
        self.permission_mode: str | None = None
        self.transcript_path: str | None = None
        self.in_subagent = False
        self.parent_session: str | None = None

    def take_text(self, key: str) -> str | None:
        value = self.rest.get(key)
        if not isinstance(value, str) or not value:
            return None
        del self.rest[key]
        return value

    def take_value(self, key: str) -> Any:
        return self.rest.pop(key, ABSENT)

    def take_arguments(self, key: str) -> None:
        """Take an object, or a string that encodes one."""
        value = decoded(self.rest.get(key))
        if isinstance(value, dict):
            del self.rest[key]
            self.arguments = value

    def mark_mcp(self, server: object, tool: object = None) -> None:
        """Note that the tool is an MCP server's, whether or not the payload says which."""
        tool = tool if isinstance(tool, str) and tool else self.tool_name
        named = isinstance(server, str) and server and tool
        self.mcp_name = f"mcp__{server}__{tool}" if named else self.tool_name
