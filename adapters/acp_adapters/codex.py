"""OpenAI Codex CLI. Claims about the host were seen on 0.177.3.

Codex drops a whole reply, and runs the tool, over one key that it does not expect.
"""

from __future__ import annotations

from acp_adapters.envelope import EnvelopeAdapter
from acp_adapters.paths import resolve
from acp_adapters.reply import Reply
from acp_contract import EventKind, IntegrationMode
from acp_contract._hosts import ENFORCES_FROM

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from acp_adapters.base import Adapter
    from acp_adapters.payload import Payload
    from acp_adapters.samples import Action, Answer, Reading, Scene
    from acp_contract import NativeResponse, ToolCallEvent, Verdict


def version_order(version: str) -> tuple[int, ...]:
    """A sort key for `0.135.0`, `0.135.0-alpha.1` or the output of `codex --version`."""
    text = version.strip().removeprefix("codex-cli").strip().removeprefix("v")
    release, _, preview = text.partition("+")[0].partition("-")
    parts = release.split(".")
    if len(parts) not in (2, 3) or not all(part.isascii() and part.isdigit() for part in parts):
        raise ValueError(f"{version!r} is not a Codex version such as {ENFORCES_FROM['codex']}")
    return (*map(int, [*parts, "0"][:3]), not preview)


class CodexAdapter(EnvelopeAdapter, agent="codex"):
    __slots__ = ("_enforces", "_pinned")

    def __init__(self, version: str | None = None) -> None:
        self._pinned = version is not None
        self._enforces = version is not None and version_order(version) >= version_order(
            ENFORCES_FROM["codex"]
        )

    def for_version(self, version: str) -> Adapter:
        return self if self._pinned else CodexAdapter(version)

    def _mode(self) -> IntegrationMode:
        return self.INTEGRATION_MODE if self._enforces else IntegrationMode.OBSERVE_ONLY

    def _read_tool(self, payload: Payload) -> None:
        super()._read_tool(payload)
        # apply_patch is a free-form tool: its input can be the bare patch.
        if payload.tool_name == "apply_patch" and (patch := payload.take_text("tool_input")):
            payload.arguments = {"command": patch}

    def _readings(self, path: str, cwd: str | None) -> list[str]:
        # A patch that adds ".e<tab>nv" writes .env.
        stripped = path.replace("\t", "").replace("\r", "").replace("\n", "")
        return [resolve(name, cwd) for name in dict.fromkeys((stripped, path))]

    def is_text(self, event: ToolCallEvent, parent: dict[str, Any], key: str) -> bool:
        if parent.get("type") == "input_image" and key in ("type", "image_url", "detail"):
            return False
        return super().is_text(event, parent, key)

    def render(
        self, verdict: Verdict, event: ToolCallEvent, *, sole_gate: bool = False
    ) -> NativeResponse:
        reply = Reply(verdict, event)
        kind, name = event.event, event.meta.native_event
        takes_context = kind is not EventKind.UNKNOWN
        if kind is EventKind.PRE_TOOL and name == "PermissionRequest":
            takes_context = False
            self._permission_request(reply, denies=reply.objects, sole_gate=sole_gate)
        elif kind is EventKind.PRE_TOOL:
            self._pre_tool(reply)
        elif kind in (EventKind.POST_TOOL, EventKind.PROMPT_SUBMIT) and reply.objects:
            takes_context = kind is EventKind.POST_TOOL
            reply.body.update(decision="block", reason=reply.reason)
        elif kind is EventKind.POST_TOOL and reply.redacts:
            # No field replaces the output, but a block's reason does.
            reply.body.update(decision="block", reason=_model_text(reply.carry("mutated_output")))
        # At exit 2 Codex reads stderr alone, and SessionEnd takes no reply.
        if not reply.enforced and name != "SessionEnd":
            if takes_context:
                self._carry_context(reply)
            self._carry_message(reply)
        return reply.response()

    def _pre_tool(self, reply: Reply) -> None:
        if reply.objects:
            self._specific(reply, permissionDecision="deny", permissionDecisionReason=reply.reason)
        elif (arguments := self._carry_rewrite(reply)) is not None:
            # A rewrite needs this allow, which approves nothing. An allow alone is refused.
            self._specific(reply, permissionDecision="allow", updatedInput=arguments)


def _model_text(result: Any) -> str:
    from acp_adapters.results import as_text, blocks_text, never_blank

    # Of an MCP result, the model reads the structured content if there is any.
    if isinstance(result, dict) and result.get("structuredContent") is not None:
        return never_blank(as_text(result["structuredContent"]))
    if isinstance(result, dict) and isinstance(result.get("content"), list):
        result = result["content"]
    elif isinstance(result, dict):
        result = as_text(result)
    media = ("image", "audio", "input_image")
    return never_blank(blocks_text(result, lambda block: block.get("type") in media))


def create_codex_adapter(version: str | None = None) -> Adapter:
    """The adapter for one Codex version. Its payloads do not say which version sent them.

    Calls are vetoable from 0.135.0 on. With an older version, or none, events are `observe_only`.
    Raises `ValueError` if `version` cannot be read.
    """
    return CodexAdapter(version)


adapter = CodexAdapter()


def sample(action: Action, scene: Scene) -> dict[str, Any]:
    common = scene.envelope(
        transcript_path="/tmp/rollout.jsonl", cwd=scene.cwd, model="gpt", permission_mode="default"
    )
    if action.kind == "start":
        return {**common, "source": "startup"}
    if action.kind == "prompt":
        return {**common, "turn_id": "turn", "prompt": action.target}
    writes = action.kind == "write"
    call = {
        **common,
        "turn_id": "turn",
        "tool_name": "apply_patch" if writes else "Bash",
        "tool_input": {"command": action.as_patch() if writes else action.as_command()},
        "tool_use_id": "call",
    }
    return call if action.output is None else {**call, "tool_response": action.output}


def reading(event: EventKind, answer: Answer) -> Reading:
    inner = answer.body.get("hookSpecificOutput", {})
    reason = inner.get("permissionDecisionReason") if "permissionDecision" in inner else None
    reason = inner.get("decision", {}).get("message") or reason or answer.body.get("reason")
    # At exit 2 only stderr is read, and a blank reason voids any block.
    reason = answer.stderr if answer.exit_code == 2 else reason
    if event is not EventKind.SESSION_START and reason and reason.strip():
        return answer.block(event, reason)
    return "rewritten" if "updatedInput" in inner else "runs", ""
