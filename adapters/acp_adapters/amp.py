"""Amp's permission delegate. Claims about the host were seen on 0.0.1790142911-g7618fb."""

from __future__ import annotations

from acp_adapters.declared import DeclaredAdapter
from acp_adapters.reply import Reply
from acp_contract import Decision, EventKind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from acp_adapters.payload import Payload
    from acp_adapters.samples import Action, Answer, Reading, Scene
    from acp_contract import NativeResponse, ToolCallEvent, Verdict

# (decision, vetoable) -> exit code. Amp never reads stdout.
_EXIT_CODES = {
    (Decision.ALLOW, True): 0,
    (Decision.ALLOW, False): 0,
    (Decision.ASK, True): 1,
    (Decision.ASK, False): 1,
    (Decision.DENY, True): 2,
    (Decision.DENY, False): 1,
}


class AmpAdapter(DeclaredAdapter, agent="amp"):
    __slots__ = ()

    def payload(
        self,
        received: dict[str, Any],
        *,
        event_name: str | None,
        environ: Mapping[str, str],
        cwd: str | None,
    ) -> dict[str, Any]:
        # Amp sends the bare arguments, which the model chose: a "tool" key in them means nothing.
        tool = environ.get("AGENT_TOOL_NAME")
        if not tool and "tool" in received and "input" in received:
            return received
        fields = {"tool": tool, "session_id": environ.get("AMP_THREAD_ID"), "cwd": cwd}
        return {"input": received, **{key: value for key, value in fields.items() if value}}

    def _read(self, payload: Payload) -> None:
        payload.event_name = self.NATIVE_EVENT_FOR[EventKind.PRE_TOOL]
        payload.tool_name = payload.take_text("tool")
        payload.take_arguments("input")
        payload.session_id = payload.take_text("session_id")
        payload.cwd = payload.take_text("cwd")

    def render(
        self, verdict: Verdict, event: ToolCallEvent, *, sole_gate: bool = False
    ) -> NativeResponse:
        # The delegate cannot abstain: exit 0 approves, with or without sole_gate.
        exit_code = _EXIT_CODES[verdict.decision, event.this_call_vetoable]
        return Reply(verdict, event).response(exit_code, has_body=False)


adapter = AmpAdapter()


def sample(action: Action, scene: Scene) -> dict[str, Any]:
    tool, arguments = {
        "write": ("apply_patch", {"patchText": action.as_patch()}),
        "fetch": ("read_web_page", {"url": action.target}),
    }.get(action.kind, ("shell_command", {"command": action.as_command()}))
    scene.env.update(AGENT="amp", AGENT_TOOL_NAME=tool, AMP_THREAD_ID=scene.session)
    return arguments


def reading(event: EventKind, answer: Answer) -> Reading:
    if answer.exit_code == 0:
        return "runs", ""
    return ("asks", "") if answer.exit_code == 1 else ("blocked", answer.stderr)
