"""What the built-in policy must know of a call beyond the event, which only its host can say."""

from __future__ import annotations

from acp_adapters.engine import HostAdapter
from acp_adapters.registry import ADAPTERS
from acp_contract import EventKind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from acp_contract import ToolCallEvent


class Origin:
    """Where a call comes from, and what its host can do. The defaults suit an unknown host."""

    def __init__(self, event: ToolCallEvent) -> None:
        self.workspace = event.meta.cwd
        """The host's working directory, before any argument of the tool."""
        self.parent_session: str | None = None
        """The conversation of the main agent, for a subagent that has a session id of its own."""
        self.in_subagent = False
        self.can_ask = False
        self.hides_asks = False
        """Whether the reason for an ask stays hidden from the model."""
        self.shows_results = False
        """Whether a `post_tool` event follows this call if it runs."""
        self.call_id: str | None = None
        """The host's id for this call, which its result carries too."""
        self.person_answers = False
        """For a call: whether an ask is proved to go to a person here, and to wait for a yes."""
        self.has_run = False
        """For a result: whether it proves that the tool ran, and was not refused or blocked."""
        self.typed = ""
        """For a prompt: the part of it that the person wrote."""


def origin_of(event: ToolCallEvent, environ: Mapping[str, str]) -> Origin:
    """Return the origin of an event. `environ` is the environment of the hook process."""
    origin, adapter = Origin(event), ADAPTERS.get(event.meta.agent)
    if not isinstance(adapter, HostAdapter):
        return origin
    payload = adapter._payload_of(event)
    origin.workspace, origin.parent_session = payload.cwd, payload.parent_session
    origin.in_subagent = payload.in_subagent
    origin.can_ask = event.event is EventKind.PRE_TOOL and adapter.can_ask(event)
    origin.hides_asks = not _holds(adapter._host["model_reads_ask_reason"], environ)
    if EventKind.POST_TOOL in adapter.NATIVE_EVENT_FOR:
        origin.shows_results = adapter._special(payload.event_name).get("result_follows", True)
    return origin


def _holds(condition: Mapping[str, Any], environ: Mapping[str, str]) -> bool:
    """Return whether the `model_reads_ask_reason` of a description holds in an environment."""
    if "if_variables" in condition:
        return all(environ.get(name) == value for name, value in condition["if_variables"].items())
    if "unless_variable" in condition:
        return condition["unless_variable"] not in environ
    return "always" in condition
