"""Gemini CLI. Claims about the host were seen on 0.72.0."""

from __future__ import annotations

from acp_adapters.envelope import EnvelopeAdapter
from acp_adapters.paths import resolve
from acp_adapters.reply import Reply
from acp_contract import EventKind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from acp_adapters.payload import Payload
    from acp_adapters.samples import Action, Answer, Reading, Scene
    from acp_contract import NativeResponse, ToolCallEvent, Verdict

# write_file decodes a path twice. Two more rounds leave room for other tools and releases.
_DECODING_ROUNDS = 4


class GeminiAdapter(EnvelopeAdapter, agent="gemini"):
    __slots__ = ()

    def _read_tool(self, payload: Payload) -> None:
        super()._read_tool(payload)
        context = payload.rest.get("mcp_context")
        if isinstance(context, dict):
            payload.mark_mcp(context.get("server_name"), context.get("tool_name"))
        elif (payload.tool_name or "").startswith("mcp_"):
            payload.mark_mcp(None)

    def _readings(self, path: str, cwd: str | None) -> list[str]:
        # "k.p<NUL>em", "k%2epem" and "@k.pem" all write k.pem, the last unless "@k.pem" exists.
        names = [path.replace("\0", "")]
        if names[0].startswith("@") and (bare := names[0][1:].lstrip("/\\")):
            names.insert(0, bare)
        return [reading for name in names for reading in _decodings(name, cwd)]

    def _memory_file(self, payload: Payload) -> str | None:
        # The payload does not name the home folder, but the transcript lies below it.
        home, found, _ = resolve(payload.transcript_path or "", None).rpartition("/.gemini/")
        return f"{home if found else '~'}/.gemini/GEMINI.md"

    def is_text(self, event: ToolCallEvent, parent: dict[str, Any], key: str) -> bool:
        is_error_tag = key == "type" and parent is _member(event.response, "error")
        return not is_error_tag and super().is_text(event, parent, key)

    def render(
        self, verdict: Verdict, event: ToolCallEvent, *, sole_gate: bool = False
    ) -> NativeResponse:
        # An allow does not skip Gemini's own prompt, so sole_gate has no reply to send.
        reply = Reply(verdict, event)
        kind = event.event
        if reply.objects and kind in self._VETOABLE_KINDS:
            reply.body.update(decision="deny", reason=reply.reason)
        elif kind is EventKind.PRE_TOOL:
            if (arguments := self._carry_rewrite(reply)) is not None:
                self._specific(reply, tool_input=arguments)
        elif kind is EventKind.POST_TOOL and reply.redacts:
            # No field replaces the output, but a deny's reason does. Context beside it is lost.
            texts = (_model_text(reply.carry("mutated_output")), reply.carry("additional_context"))
            reply.body.update(decision="deny", reason="\n\n".join(filter(None, texts)))
        elif kind is not EventKind.UNKNOWN:
            self._carry_context(reply)
        self._carry_message(reply)
        return reply.response()


def _decodings(path: str, cwd: str | None) -> list[str]:
    """The path after each round of percent-decoding, the most decoded first."""
    found = [resolve(path, cwd)]
    while "%" in path and len(found) <= _DECODING_ROUNDS:
        from urllib.parse import unquote

        if (decoded := unquote(found[0])) == found[0]:
            break
        found.insert(0, resolve(decoded, cwd))
    return found


def _member(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else None


def _model_text(result: Any) -> str:
    from acp_adapters.results import parts_text

    # Of a failed tool, the model reads the error and not llmContent.
    message = _member(_member(result, "error"), "message")
    return parts_text(message if isinstance(message, str) else result)


adapter = GeminiAdapter()


def sample(action: Action, scene: Scene) -> dict[str, Any]:
    common = scene.envelope(
        transcript_path="/tmp/session.jsonl", cwd=scene.cwd, timestamp="2026-01-01T00:00:00.000Z"
    )
    if action.kind == "start":
        return {**common, "source": "startup"}
    if action.kind == "prompt":
        return {**common, "prompt": action.target}
    tool, arguments = {
        "shell": ("run_shell_command", {"command": action.target}),
        "read": ("read_file", {"file_path": action.target}),
        "write": ("write_file", {"file_path": action.target, "content": action.content}),
        "fetch": ("web_fetch", {"prompt": f"Summarise {action.target}"}),
    }[action.kind]
    call = {**common, "tool_name": tool, "tool_input": arguments}
    if action.output is None:
        return call
    text = action.output
    if action.kind == "shell":
        text = f"<untrusted_context>\nOutput: {text}\n</untrusted_context>"
    return {**call, "tool_response": {"llmContent": text, "returnDisplay": action.output}}


def reading(event: EventKind, answer: Answer) -> Reading:
    # The exit code counts only when there is no body.
    blocks = answer.body.get("decision") == "deny" if answer.body else answer.exit_code > 1
    if blocks and event is not EventKind.SESSION_START:
        return answer.block(event, answer.body.get("reason", answer.stderr))
    rewrites = "tool_input" in answer.body.get("hookSpecificOutput", {})
    return "rewritten" if rewrites else "runs", ""
