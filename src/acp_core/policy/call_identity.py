"""The part of a call that decides what it does. A retry by the model has the same."""

from __future__ import annotations

from acp_contract import TOOL_INPUT_KEYS
from acp_contract._origins import ORIGINS
from acp_contract._vocabulary import TARGET_LIST_KEYS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from acp_contract import ToolCallEvent


def essential_input(event: ToolCallEvent) -> dict[str, Any]:
    """Return an event's input without the keys that do not matter."""
    by_tool = ORIGINS.get(event.meta.agent, {}).get("incidental_keys", {})
    incidental = by_tool.get(event.tool or "", ())
    return {key: value for key, value in event.input.items() if key not in incidental}


def identity(event: ToolCallEvent) -> list[object]:
    """Return what two events have in common if, and only if, they would do the same."""
    shell = event.meta.native_tool if event.tool == "Bash" else None  # it may be PowerShell
    return [event.tool, shell, event.meta.cwd, essential_input(event)]


def as_text(event: ToolCallEvent) -> str:
    """Return a call for a person to read: its command, path or URL, and then its other input."""
    tool, rest = event.tool or "", essential_input(event)
    target = rest.get(TOOL_INPUT_KEYS.get(tool, ""))
    lines = []
    if tool in TOOL_INPUT_KEYS and isinstance(target, str):
        lines.append(rest.pop(TOOL_INPUT_KEYS[tool]))
        if tool in TARGET_LIST_KEYS and rest.get(TARGET_LIST_KEYS[tool]) == [target]:
            del rest[TARGET_LIST_KEYS[tool]]
    for key, value in rest.items():
        lines += _labelled(key, value)
    return "\n".join(lines)


def _labelled(label: str, value: object) -> Iterator[str]:
    """Yield `label: value` for each value within. Quoting would hide a secret from the search."""
    if isinstance(value, dict) and value:
        for key, item in value.items():
            yield from _labelled(f"{label}.{key}", item)
    elif isinstance(value, list) and value:
        for index, item in enumerate(value):
            yield from _labelled(f"{label}[{index}]", item)
    else:
        yield f"{label}: {value}"
