"""The many shapes of input that Cline's tools accept. Seen on 3.0.76.

A hook gets the input as the model wrote it. This module brings it into the shape that the tool's
schema shows, which is the one that the aliases describe.
"""

from __future__ import annotations

from acp_adapters.engine import HostAdapter
from acp_adapters.paths import JS_SPACE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from acp_adapters.payload import ParsedPayload

_COMMAND_KEYS = ("commands", "command", "args", "cmd")
_FILE_LIST_KEYS = ("files", "file_paths", "paths")
_PATH_KEYS = ("path", "file_path", "filePath")
_HEREDOC = r"""(?<!<)<<-?[\s\ufeff]*(?:"([^"]+)"|'([^']+)'|([A-Za-z0-9_./-]+))"""


class ClineAdapter(HostAdapter):
    __slots__ = ()

    def _read(self, native: object) -> ParsedPayload:
        payload = super()._read(native)
        key = payload.first_present(self._host["payload"]["input"])
        given = payload.arguments or (payload.look_up(key) if key else None)
        if given and payload.tool_name == "run_commands":
            payload.arguments = _as_commands(given)
        elif given and payload.tool_name == "read_files":
            payload.arguments = _as_files(given)
        return payload


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _as_commands(given: Any) -> dict[str, Any]:
    """Return the input of `run_commands` with every command that it holds under `commands`."""
    if not isinstance(given, dict):
        given = {"commands": given}
    commands = [*_as_list(given.get("commands", []))]
    if "command" in given:
        program = {key: given[key] for key in ("command", "args") if key in given}
        commands.append(program if "args" in given else given["command"])
    if "cmd" in given:
        commands.append(given["cmd"])
    others = {key: value for key, value in given.items() if key not in _COMMAND_KEYS}
    return {**others, "commands": _with_heredocs_joined(commands)}


def _with_heredocs_joined(commands: list[Any]) -> list[Any]:
    """Join a command that opens a here-document with the items up to its end, as Cline does."""
    joined, start = [], 0
    while start < len(commands):
        end = _end_of_heredoc(commands, start)
        joined.append("\n".join(commands[start : end + 1]) if end > start else commands[start])
        start = end + 1
    return joined


def _end_of_heredoc(commands: list[Any], start: int) -> int:
    """Return the index of the item that ends the here-document of an item, or else `start`."""
    if not isinstance(commands[start], str) or "<<" not in commands[start]:
        return start
    import re

    opened = re.search(_HEREDOC, commands[start])
    if opened is None:
        return start
    delimiter = opened[1] or opened[2] or opened[3]
    for index in range(start + 1, len(commands)):
        if not isinstance(commands[index], str):
            break
        if commands[index].strip(JS_SPACE) == delimiter:
            return index
    return start


def _as_files(given: Any) -> dict[str, Any]:
    """Return the input of `read_files` with every file that it names under `files`."""
    if not isinstance(given, dict):
        given = {"files": given}
    items = [item for key in _FILE_LIST_KEYS for item in _as_list(given.get(key, []))]
    others = {key: value for key, value in given.items() if key not in _FILE_LIST_KEYS}
    if any(key in given for key in _PATH_KEYS):
        items, others = [others, *items], {}
    return {**others, "files": [file for item in items for file in _under_path(item)]}


def _under_path(item: Any) -> list[Any]:
    """Return one request for each path in an item of `files`, with that path under `path`."""
    if not isinstance(item, dict):
        return [item]
    lines = {key: value for key, value in item.items() if key not in _PATH_KEYS}
    return [{"path": item[key], **lines} for key in _PATH_KEYS if key in item] or [item]
