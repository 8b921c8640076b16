"""What the built-in policy must know of a call beyond the event, which only its host can say."""

from __future__ import annotations

import re

from acp_adapters.engine import HostAdapter
from acp_adapters.payload import prompt_parts
from acp_adapters.registry import ADAPTERS
from acp_contract import EventKind
from acp_contract._origins import ORIGINS
from acp_contract._settings import SETTINGS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from acp_adapters.payload import ParsedPayload
    from acp_contract import ToolCallEvent

    Table = Mapping[str, Any]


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
        is_prompt = event.event is EventKind.PROMPT_SUBMIT
        self.typed = str(event.input.get("prompt", "")) if is_prompt else ""
        """For a prompt: the part of it that the person wrote, unless `ends_typing` came earlier."""
        self.ends_typing = is_prompt
        """Whether, after this event, a machine can send prompts that look like the person's.

        The caller must remember this, and ignore `typed` in the conversation's later prompts.
        It holds for a call that schedules a prompt, and on some hosts for every prompt.
        """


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

    table = ORIGINS[event.meta.agent]
    payload.rest = event.meta.passthrough  # an event that came over the wire has this too
    if event.event in (EventKind.PRE_TOOL, EventKind.POST_TOOL):
        origin.call_id = payload.first_text(table["call_id"])
    origin.person_answers = origin.can_ask and _person_answers(event, table, environ)
    origin.has_run = any(
        event.meta.native_event in row["events"] and payload.fits(row["when"])
        for row in table["has_run"]
    )
    if event.event is EventKind.PROMPT_SUBMIT:
        origin.typed = _typed(origin.typed, payload, table["typed"], adapter._host["payload"])
        origin.ends_typing = table["typed"]["only_first"]
    else:
        origin.ends_typing = event.meta.native_tool in table["typed"]["ended_by_tools"]
    return origin


def project_start(event: ToolCallEvent, environ: Mapping[str, str]) -> str:
    """Return the folder in which the host says that it was started, or else where it is now."""
    variable = SETTINGS.get(event.meta.agent, {}).get("project_variable", "")
    return environ.get(variable) or origin_of(event, environ).workspace or "."


def _person_answers(event: ToolCallEvent, table: Table, environ: Mapping[str, str]) -> bool:
    """Return whether the `person_answers` of a description holds for a call."""
    proved = table["person_answers"]
    if proved is None or event.meta.native_event not in proved["events"]:
        return False
    headless = proved["unless_variables"]
    if headless and all(_is_set_to(environ, name, value) for name, value in headless.items()):
        return False
    return event.meta.permission_mode in proved["modes"]


def _is_set_to(environ: Mapping[str, str], name: str, value: str | bool) -> bool:
    """Return whether a variable has a value. True stands for any value, and False for none."""
    if isinstance(value, bool):
        return (name in environ) == value
    return environ.get(name) == value


def _typed(prompt: str, payload: ParsedPayload, typed: Table, places: Table) -> str:
    """Return the part of a prompt that the person wrote. `places` is the `payload` section."""
    in_subagent = any(payload.look_up(path) is not None for path in places["subagent"])
    if in_subagent or not payload.fits(typed["when"]):
        return ""
    text = prompt
    if typed["field"]:
        own = payload.look_up(typed["field"])
        text = own if isinstance(own, str) else ""
    elif mark := typed["unless_part_has"]:
        parts = prompt_parts(payload, places["prompt_parts"])
        text = "\n".join(part["text"] for part in parts if not part.get(mark))
    if typed["ends_at"] and (end := re.search("|".join(typed["ends_at"]), text)):
        return text[: end.start()].rstrip()
    return text


def _holds(condition: Table, environ: Mapping[str, str]) -> bool:
    """Return whether the `model_reads_ask_reason` of a description holds in an environment."""
    if "if_variables" in condition:
        return all(environ.get(name) == value for name, value in condition["if_variables"].items())
    if "unless_variable" in condition:
        return condition["unless_variable"] not in environ
    return "always" in condition
