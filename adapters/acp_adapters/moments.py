"""The moments in an agent's life, such as the end of a turn, as each host's description has them.

Only a hook with `--lifecycle` loads this module.
"""

from __future__ import annotations

from dataclasses import replace

from acp_adapters.engine import HostAdapter
from acp_adapters.payload import payload_table
from acp_contract import EventKind
from acp_contract._hosts import CONTINUING_MOMENTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from acp_adapters.base import Adapter
    from acp_adapters.payload import ParsedPayload
    from acp_contract import ToolCallEvent

    Table = Mapping[str, Any]


def with_moment(adapter: Adapter, event: ToolCallEvent) -> ToolCallEvent:
    """Return the event with `meta.moment`, if it marks one. The passthrough stays whole.

    `meta.continuations` is only what the payload tells: most hosts say whether a hook has sent the
    agent back, and not how often, which gives 0 or 1. It is None if the payload does not tell.
    """
    if event.event is not EventKind.UNKNOWN or not isinstance(adapter, HostAdapter):
        return event
    payload = adapter._payload_of(event)
    table = payload_table(adapter._host, payload.event_name)
    moment = _moment_of(payload, adapter._host["moments"], table)
    if moment is None:
        return event
    meta = replace(event.meta, moment=moment)
    if moment in CONTINUING_MOMENTS:
        message, count = payload.first_text(table["last_message"]), _continuations(payload, table)
        meta = replace(meta, last_message=message, continuations=count)
    return replace(event, meta=meta)


def repeats_messages(adapter: Adapter) -> bool:
    """Return whether a host gives all the answers of a turn as its last message."""
    return isinstance(adapter, HostAdapter) and bool(adapter._host["payload"]["repeats_messages"])


def subagent_of(adapter: Adapter, event: ToolCallEvent) -> str | None:
    """Return the id of the subagent that an event is about, if its host gives one."""
    if not isinstance(adapter, HostAdapter):
        return None
    return adapter._payload_of(event).first_text(adapter._host["payload"]["subagent"])


def _moment_of(payload: ParsedPayload, moments: Mapping[str, str], table: Table) -> str | None:
    moment = moments.get(payload.event_name)
    if moment in CONTINUING_MOMENTS and payload.fits_any(table["cut_short"]):
        return None
    if moment == "turn_end" and payload.in_subagent:
        # A host that also has an event for a subagent's end sends that one next.
        return None if "subagent_end" in moments.values() else "subagent_end"
    return moment


def _continuations(payload: ParsedPayload, table: Table) -> int | None:
    for path in table["continued"]:
        value = payload.look_up(path)
        if isinstance(value, int) and value >= 0:  # true and false are integers too
            return int(value)
    return None
