"""Qwen Code. Claims about the host were seen on 0.24.4.

Of several hooks the last decision wins, and only `continue: false` survives a later allow. Qwen
reads that from stdout at exit 0 alone, so no reply exits 2.
"""

from __future__ import annotations

from acp_adapters.envelope import EnvelopeAdapter
from acp_adapters.paths import JS_SPACE, resolve
from acp_adapters.reply import Reply
from acp_contract import Decision, EventKind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from acp_adapters.payload import Payload
    from acp_adapters.samples import Action, Answer, Reading, Scene
    from acp_contract import NativeResponse, ToolCallEvent, Verdict

_FAILED = "PostToolUseFailure"
_ESCAPED = r"""\\+(?=[ \t()[\]{};|*?$`'"#&<>!~,])"""


class QwenAdapter(EnvelopeAdapter, agent="qwen"):
    __slots__ = ()

    def _kind(self, payload: Payload) -> EventKind:
        # The prompt event fires again after each result, with an empty prompt that nobody typed.
        kind = super()._kind(payload)
        echo = payload.rest.get("prompt") == "" and "submitted_prompt" not in payload.rest
        return EventKind.UNKNOWN if echo and kind is EventKind.PROMPT_SUBMIT else kind

    def _read_response(self, payload: Payload) -> None:
        key = "error" if payload.event_name == _FAILED else "tool_response"
        payload.response = payload.take_value(key)

    def _can_withhold(self, payload: Payload) -> bool:
        return payload.event_name != _FAILED

    def _hides_asks(self, environ: Mapping[str, str]) -> bool:
        # A headless run gives the model the reason. Only the terminal UI sets this variable.
        return "QWEN_CODE_MESSAGING_SOCKET" in environ

    def _readings(self, path: str, cwd: str | None) -> list[str]:
        # ".env<LF>" writes .env, and "a<backslash> b" writes "a b".
        used = path.strip(JS_SPACE)
        if "\\" in used:
            import re

            used = re.sub(_ESCAPED, "", used).strip(JS_SPACE)
        return [resolve(name, cwd) for name in dict.fromkeys((used, path))]

    def render(
        self, verdict: Verdict, event: ToolCallEvent, *, sole_gate: bool = False
    ) -> NativeResponse:
        reply = Reply(verdict, event)
        kind, name = event.event, event.meta.native_event
        denies = verdict.decision is Decision.DENY
        if kind is EventKind.PRE_TOOL and name == "PermissionRequest":
            self._permission_request(reply, denies=denies, sole_gate=sole_gate)
        elif kind is EventKind.PRE_TOOL:
            # An allow skips no prompt here, and would undo another hook's deny.
            if reply.objects:
                word, reason = verdict.decision.value, reply.reason
                self._specific(reply, permissionDecision=word, permissionDecisionReason=reason)
            if denies:
                _stop(reply, reply.reason)
        elif kind is EventKind.POST_TOOL and name != _FAILED and (reply.objects or reply.redacts):
            self._replace_result(reply)
        elif kind is EventKind.PROMPT_SUBMIT and reply.objects:
            reply.body.update(decision="block", reason=reply.reason)
            _stop(reply, reply.reason)
        elif kind is not EventKind.UNKNOWN:
            self._carry_context(reply)
        return reply.response(0)

    def _replace_result(self, reply: Reply) -> None:
        """No field replaces the output, but a stop reason does, and the turn goes on."""
        from acp_adapters.results import parts_text

        if reply.objects:
            reply.body.update(decision="block", reason=reply.reason)
        text = reply.reason if reply.objects else parts_text(reply.carry("mutated_output"))
        _stop(reply, "\n\n".join(filter(None, (text, reply.carry("additional_context")))))


def _stop(reply: Reply, text: str) -> None:
    reply.body.update({"continue": False, "stopReason": text})


adapter = QwenAdapter()


def sample(action: Action, scene: Scene) -> dict[str, Any]:
    common = scene.envelope(
        transcript_path="/tmp/chat.jsonl",
        cwd=scene.cwd,
        timestamp="2026-01-01T00:00:00.000Z",
        permission_mode="default",
    )
    if action.kind == "start":
        return {**common, "source": "startup"}
    if action.kind == "prompt":
        return {**common, "prompt": action.target, "submitted_prompt": action.target}
    path = scene.absolute(action.target)
    tool, arguments = {
        "shell": ("run_shell_command", {"command": action.target}),
        "read": ("read_file", {"file_path": path}),
        "write": ("write_file", {"file_path": path, "content": action.content}),
        "fetch": ("web_fetch", {"url": action.target, "prompt": "Summarize"}),
    }[action.kind]
    call = {**common, "tool_name": tool, "tool_input": arguments, "tool_call_id": "call"}
    if action.output is None:
        return call
    if scene.event_name == _FAILED:
        return {**call, "error": action.output}
    text = f"Output: {action.output}\nExit Code: 0" if action.kind == "shell" else action.output
    return {**call, "tool_response": {"llmContent": text, "returnDisplay": action.output}}


def reading(event: EventKind, answer: Answer) -> Reading:
    body, inner = answer.body, answer.body.get("hookSpecificOutput", {})
    stops = answer.exit_code == 0 and body.get("continue") is False
    if event is EventKind.POST_TOOL:
        effect: Any = "withheld" if "decision" in body else "redacted"
        return (effect, body["stopReason"]) if stops else ("runs", "")
    if inner.get("decision", {}).get("behavior") == "deny":
        return "blocked", inner["decision"]["message"]
    if event is not EventKind.SESSION_START and (
        stops or (answer.exit_code == 2 and answer.stderr)
    ):
        return "blocked", body["stopReason"] if stops else answer.stderr
    asks = inner.get("permissionDecision") == "ask"
    return ("asks", inner["permissionDecisionReason"]) if asks else ("runs", "")
