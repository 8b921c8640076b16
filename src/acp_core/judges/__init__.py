"""Turning a `--judge` SPEC into a function from event to verdict."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from acp_contract import ToolCallEvent

    Judge = Callable[[ToolCallEvent], object]


class JudgeError(Exception):
    """A judge cannot be used, for a reason that the message states in full."""


def load_judge(spec: str) -> Judge:
    # Kept back, so that these never come to mean a Python module of the same name.
    if spec == "policy" or spec.startswith(("exec:", "acs:", "http://", "https://")):
        raise JudgeError("this release runs only Python judges: guard.py[:name] or module[:name]")
    from acp_core.judges import python

    return python.load(spec)
