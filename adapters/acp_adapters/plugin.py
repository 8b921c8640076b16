"""Hosts that run JavaScript in process, where a plugin of ours starts the hook command.

The plugin sends the host's event with `event` and `directory` added. The reply is `decision`, and
any of `reason`, `input`, `output`, `context` and `message`. Installed plugins depend on both.
"""

from __future__ import annotations

from abc import abstractmethod

from acp_adapters.declared import DeclaredAdapter
from acp_adapters.reply import Reply
from acp_contract import Decision, EventKind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from acp_adapters.payload import Payload
    from acp_adapters.samples import Answer, Reading
    from acp_contract import NativeResponse, ToolCallEvent, Verdict


class PluginAdapter(DeclaredAdapter):
    __slots__ = ()

    _EVENT_KEY = "event"

    def _read(self, payload: Payload) -> None:
        payload.event_name = payload.take_text(self._EVENT_KEY) or ""
        payload.cwd = payload.take_text("directory")
        payload.home = payload.take_text("home")

    @abstractmethod
    def _fitted(self, event: ToolCallEvent, wanted: Any) -> Any:
        """`wanted` in the shape that the host takes as the result of this call."""

    def _can_rewrite(self, event: ToolCallEvent) -> bool:
        return event.event is EventKind.PRE_TOOL

    def render(
        self, verdict: Verdict, event: ToolCallEvent, *, sole_gate: bool = False
    ) -> NativeResponse:
        # No plugin approves a call, so sole_gate has no reply to send.
        reply = Reply(verdict, event)
        body, kind = reply.body, event.event
        body["decision"] = verdict.decision.value if kind in self._VETOABLE_KINDS else "allow"
        if body["decision"] != "allow":
            body["reason"] = reply.reason
        if verdict.decision is not Decision.DENY and self._can_rewrite(event):
            arguments = self._carry_rewrite(reply)
            body |= {} if arguments is None else {"input": arguments}
        if kind is EventKind.POST_TOOL and reply.redacts:
            body["output"] = self._fitted(event, reply.carry("mutated_output"))
        takes_context = "additional_context" not in self.UNRENDERED_FIELDS[kind]
        if (
            takes_context
            and "reason" not in body
            and (context := reply.carry("additional_context"))
        ):
            body["context"] = context
        if reply.message:
            body["message"] = reply.message
        return reply.response()


def plugin_reading(event: EventKind, answer: Answer, tags: tuple[str, ...]) -> Reading:
    body = answer.body
    if answer.exit_code == 2 or body.get("decision") == "deny":
        effect: Any = "withheld" if event is EventKind.POST_TOOL else "blocked"
        return effect, body.get("reason", answer.stderr)
    if body.get("decision") == "ask":
        return "asks", body["reason"]
    if "output" in body:
        return "redacted", answer.text(body["output"], but=tags)
    return "rewritten" if "input" in body else "runs", ""
