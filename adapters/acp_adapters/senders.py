"""Which host sent a payload, and whether an event that we do not know is a tool call.

Several hosts load Claude Code's settings, so the name of the hook command does not tell the sender.
"""

from __future__ import annotations

from dataclasses import replace

from acp_adapters.engine import HostAdapter
from acp_adapters.marks import bears_marks
from acp_adapters.registry import AGENT_IDS, adapter_for
from acp_contract import ABSENT, EventKind
from acp_contract._hosts import DESCRIPTIONS, EVENT_KEYS, GUESTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from acp_adapters.base import Adapter
    from acp_contract import ToolCallEvent


def sender_of(
    payload: Mapping[str, Any], adapter: Adapter, environ: Mapping[str, str] | None = None
) -> Adapter:
    """Return the adapter of the host that really sent a payload to the command of `adapter`.

    The name of the event outweighs every other sign. A host that has no such event would read the
    payload as `unknown`, and a tool call in it would run unjudged.
    """
    guests = guests_that_fit(adapter, payload, environ or {})
    likeliest = adapter_for(guests[0]) if guests else adapter
    key = _external_event_key(likeliest)
    name = payload.get(key) if key else None
    if not isinstance(name, str) or _kind_on(likeliest.AGENT, name):
        return likeliest
    if _kind_on(adapter.AGENT, name):
        return adapter
    for agent, its_key in EVENT_KEYS.items():
        if its_key == key and _kind_on(agent, name) in (EventKind.PRE_TOOL, EventKind.POST_TOOL):
            return adapter_for(agent)
    return likeliest


def event_name_in(payload: Mapping[str, Any]) -> object:
    """Return what a payload from any host gives as the name of its event, or None."""
    return next((payload[key] for key in EVENT_KEYS.values() if payload.get(key)), None)


def kinds_of(name: str) -> set[EventKind]:
    """Return what the native event `name` is on each host that has it."""
    return {kind for agent in AGENT_IDS if (kind := _kind_on(agent, name))}


def as_tool_call(event: ToolCallEvent, adapter: Adapter) -> ToolCallEvent | None:
    """Return an `unknown` event read as `pre_tool`, if it holds a tool call that has yet to run.

    Hosts add events faster than we learn them, and a call that we took for a notice would run.
    """
    key = _external_event_key(adapter)
    if key is None or not isinstance(event.native, dict):
        return None
    name, main_events = event.meta.native_event, adapter.NATIVE_EVENT_FOR
    call = adapter.parse({**event.native, key: main_events[EventKind.PRE_TOOL]})
    if call.tool is None or _only_reports(adapter.AGENT, name):
        return None
    if EventKind.POST_TOOL in main_events:
        result = adapter.parse({**event.native, key: main_events[EventKind.POST_TOOL]})
        if result.response is not ABSENT:
            return None
    return replace(call, meta=replace(call.meta, native_event=name))


def guests_that_fit(
    adapter: Adapter, payload: Mapping[str, Any], environ: Mapping[str, str]
) -> list[str]:
    """Return the hosts that can run the command of `adapter`, and whose marks a payload bears."""
    return [
        agent
        for agent, guest in GUESTS.items()
        if adapter.AGENT in guest["hosts"] and bears_marks(payload, guest["marks"], environ)
    ]


def _external_event_key(adapter: Adapter) -> str | None:
    """Return the key under which a built-in host names its events. None for a plugin's host."""
    return EVENT_KEYS.get(adapter.AGENT) if isinstance(adapter, HostAdapter) else None


def _kind_on(agent: str, name: str) -> EventKind | None:
    """Return the kind of a native event on one host. None if the host has no such event."""
    kind = DESCRIPTIONS[agent]()["event_kinds"].get(name)
    return EventKind(kind) if kind else None


def _only_reports(agent: str, name: str) -> bool:
    """Return whether the host is known to send this event when there is nothing left to stop."""
    from acp_contract._settings import SETTINGS

    settings = SETTINGS[agent]
    return any(name in settings.get(key, ()) for key in ("lifecycle", "moments", "reports"))
