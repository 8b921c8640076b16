"""Redacting a tool's result without changing its shape."""

from __future__ import annotations

from acp_adapters.registry import ADAPTERS
from acp_adapters.results import is_block_text, map_text
from acp_contract import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from acp_contract import ToolCallEvent


def redact(event: ToolCallEvent, fn: Callable[[str], str]) -> Verdict:
    """Apply `fn` to each text in `event.response`, and return the verdict that carries the result.

    Keys, type tags and base64 media are left alone, since a host ignores a result whose structure
    has changed. If nothing changes, or the event has no response, the verdict is a plain allow.
    """
    adapter = ADAPTERS.get(event.meta.agent)
    changed = False

    def change(text: str) -> str:
        nonlocal changed
        new: object = fn(text)
        if not isinstance(new, str):
            raise TypeError(f"the function given to redact returned {type(new).__name__}, not str")
        changed = changed or new != text
        return new

    def is_text(parent: dict[str, Any], key: str) -> bool:
        return adapter.is_text(event, parent, key) if adapter else is_block_text(parent, key)

    output = map_text(event.response, change, is_text)
    return Verdict.allow(mutated_output=output) if changed else Verdict.allow()
