"""Trying a guard on a payload that a host really sent."""

from typing import Any

from acp_adapters.moments import with_moment
from acp_adapters.registry import ADAPTERS
from acp_adapters.samples import Action, Sample
from acp_adapters.senders import sender_of
from acp_contract import TOOL_INPUT_KEYS, EventKind, ToolCallEvent
from acp_core.testing.agents import ALL_AGENTS
from acp_core.testing.guard import Guard
from acp_core.testing.outcomes import Outcomes


def try_payload(guard: Guard, payload: dict[str, Any]) -> Outcomes:
    """Try a payload as it is on its own host, and the same action on the hosts that have it."""
    agent = _sender(payload, guard._agents)
    action = _action(with_moment(ADAPTERS[agent], ADAPTERS[agent].parse(payload)))
    if action is None:
        return Outcomes("the payload", [guard._send(agent, Sample(payload))])
    return guard._do(action, {agent: Sample(payload)})


def _sender(payload: dict[str, Any], agents: list[str]) -> str:
    """Return the first host that can read a payload and may have sent it, trying `agents` first."""
    for agent in (*agents, *ALL_AGENTS):
        adapter = sender_of(payload, ADAPTERS[agent])
        event = with_moment(adapter, adapter.parse(payload))
        if event.meta.moment == "turn_end":
            return adapter.AGENT
        if event.tool or event.event in (EventKind.PROMPT_SUBMIT, EventKind.SESSION_START):
            return adapter.AGENT
    raise ValueError("it is no agent's tool, prompt, session-start or turn-end payload")


def _action(event: ToolCallEvent) -> Action | None:
    """Return the action that an event describes, or None if other hosts cannot repeat it."""
    if event.event is EventKind.PROMPT_SUBMIT:
        return Action("prompt", event.input["prompt"])
    if event.meta.moment == "turn_end":
        return Action("turn_end", event.meta.last_message or "")
    target = event.input.get(TOOL_INPUT_KEYS.get(event.tool or "", ""))
    several = len(ADAPTERS[event.meta.agent].targets(event)) > 1
    if event.event is not EventKind.PRE_TOOL or not isinstance(target, str) or several:
        return None
    if event.tool == "Write":
        return Action("write", target, str(event.input.get("content", "")))
    return {
        "Bash": Action("shell", target),
        "Read": Action("read", target),
        "WebFetch": Action("fetch", target),
    }.get(event.tool or "")
