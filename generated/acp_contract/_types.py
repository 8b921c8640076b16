# Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit.
"""The types of control-plane/v1 that every hook process loads."""

from __future__ import annotations

from dataclasses import dataclass, field
from types import ModuleType

from acp_contract._checks import (
    ContractError,
    Json,
    Record,
    check_strings,
    check_type,
    check_version,
    check_word,
    input_targets,
    input_text,
    read_fields,
    tool_constant,
)
from acp_contract._vocabulary import ABSENT, SCHEMA_VERSION, Decision, EventKind, IntegrationMode


def lazy_type(name: str) -> object:
    """Return one of the types of effects, which most hook processes never need to load."""
    if name not in (
        "CommandEffect",
        "FileEffect",
        "NetworkEffect",
        "McpEffect",
        "OpaqueEffect",
        "Effects",
    ):
        raise AttributeError(f"module 'acp_contract' has no attribute {name!r}")
    import acp_contract._effects

    return getattr(acp_contract._effects, name)


TYPE_CHECKING = False
if TYPE_CHECKING:
    import acp_contract._effects as _effects
else:
    # A stand-in for the module, so that `typing.get_type_hints` can resolve the annotations.
    _effects = ModuleType("_effects")
    _effects.__getattr__ = lazy_type


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EventMeta(Record):
    """Where an event came from."""

    agent: str
    """The id of the host, such as `claude`."""
    native_event: str
    """The host's name for the event, verbatim. Empty if the payload names none."""
    integration_mode: IntegrationMode
    """How the guard is attached to the host."""
    primary_gate_present: bool
    """Whether the host has a permission gate of its own."""
    passthrough: dict[str, Json]
    """Every top-level field of the payload that the parse did not use, verbatim."""
    native_tool: str | None = None
    """The host's name for the tool. Present exactly when there is a tool."""
    session_id: str | None = None
    """The host's id for the conversation."""
    cwd: str | None = None
    """Where this call runs: the tool's own directory argument, else the host's working directory,
    else the workspace root.
    """
    permission_mode: str | None = None
    """The host's permission mode, verbatim."""
    transcript_path: str | None = None
    """The file in which the host keeps the conversation."""
    moment: str | None = None
    """The point in the agent's life that an `unknown` event marks: `turn_end`, `subagent_start`,
    `subagent_end`, `compaction` or `session_end`. A later release may add words. It is sent only
    if the hook runs with `--lifecycle`.
    """
    last_message: str | None = None
    """What the model said last, at a `turn_end` or a `subagent_end`, where the host tells."""
    continuations: int | None = None
    """At a `turn_end` or a `subagent_end`: how many times in a row a hook has sent the agent back
    to work. It is 0 when the agent first wants to stop.
    """

    def __post_init__(self) -> None:
        check_type(self, "agent", str)
        check_type(self, "native_event", str)
        check_word(self, "integration_mode", IntegrationMode)
        check_type(self, "primary_gate_present", bool)
        check_type(self, "passthrough", dict)
        check_type(self, "native_tool", str, or_none=True)
        check_type(self, "session_id", str, or_none=True)
        check_type(self, "cwd", str, or_none=True)
        check_type(self, "permission_mode", str, or_none=True)
        check_type(self, "transcript_path", str, or_none=True)
        check_type(self, "moment", str, or_none=True)
        check_type(self, "last_message", str, or_none=True)
        check_type(self, "continuations", int, or_none=True)

    def to_dict(self) -> dict[str, Json]:
        """The wire form. Nested values are shared with this instance, not copied."""
        data: dict[str, Json] = {
            "agent": self.agent,
            "native_event": self.native_event,
            "integration_mode": self.integration_mode.value,
            "primary_gate_present": self.primary_gate_present,
            "passthrough": self.passthrough,
        }
        if self.native_tool is not None:
            data["native_tool"] = self.native_tool
        if self.session_id is not None:
            data["session_id"] = self.session_id
        if self.cwd is not None:
            data["cwd"] = self.cwd
        if self.permission_mode is not None:
            data["permission_mode"] = self.permission_mode
        if self.transcript_path is not None:
            data["transcript_path"] = self.transcript_path
        if self.moment is not None:
            data["moment"] = self.moment
        if self.last_message is not None:
            data["last_message"] = self.last_message
        if self.continuations is not None:
            data["continuations"] = self.continuations
        return data

    @classmethod
    def from_dict(cls, data: object) -> EventMeta:
        """Read the wire form, or raise `ContractError`. Unknown keys are ignored."""
        values = read_fields(
            "EventMeta",
            data,
            required=(
                "agent",
                "native_event",
                "integration_mode",
                "primary_gate_present",
                "passthrough",
            ),
            optional=(
                "native_tool",
                "session_id",
                "cwd",
                "permission_mode",
                "transcript_path",
                "moment",
                "last_message",
                "continuations",
            ),
            any_json=(),
            refuse_unknown=False,
        )
        return cls(**values)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ToolCallEvent(Record):
    """One hook event, in the same shape for every host."""

    schema_version: int = SCHEMA_VERSION
    """The version of the wire format."""
    event: EventKind
    """The moment at which the hook runs."""
    tool: str | None
    """The canonical name of the tool, or the host's name for a tool that has none. Null when there
    is no tool.
    """
    input: dict[str, Json]
    """The arguments of the tool. A submitted prompt is `input.prompt`."""
    response: Json = ABSENT
    """The result of the tool, in the host's shape. Null differs from absent."""
    this_call_vetoable: bool
    """False means that a deny is only advice. On `post_tool`, true means that this result can be
    withheld.
    """
    meta: EventMeta
    """Where the event came from."""
    effects: _effects.Effects | None = None
    """What the call does. It is sent only if the hook runs with `--effects`."""
    native: Json = field(default=None, compare=False, repr=False)
    """The host's payload, kept for `render`. It is not part of the wire format."""

    def __post_init__(self) -> None:
        check_version(self, "schema_version")
        check_word(self, "event", EventKind)
        check_type(self, "tool", str, or_none=True)
        check_type(self, "input", dict)
        check_type(self, "this_call_vetoable", bool)
        check_type(self, "meta", EventMeta)
        if self.effects is not None:  # naming the type would load it
            check_type(self, "effects", _effects.Effects, or_none=True)
        if self.event is EventKind.UNKNOWN and self.this_call_vetoable is not False:
            raise ContractError(
                "ToolCallEvent.this_call_vetoable", "An unknown event cannot be vetoable.", self
            )
        if (
            self.meta.integration_mode is IntegrationMode.OBSERVE_ONLY
            and self.this_call_vetoable is not False
        ):
            raise ContractError(
                "ToolCallEvent.this_call_vetoable",
                "An observe_only event cannot be vetoable.",
                self,
            )
        if self.response is not ABSENT and self.event is not EventKind.POST_TOOL:
            raise ContractError(
                "ToolCallEvent.event", "Only a post_tool event has a response.", self
            )
        if self.tool is None and self.meta.native_tool is not None:
            raise ContractError(
                "ToolCallEvent.meta.native_tool", "An event with no tool has no native_tool.", self
            )
        if self.meta.native_tool is None and self.tool is not None:
            raise ContractError(
                "ToolCallEvent.tool", "An event with a tool has a native_tool.", self
            )
        object.__setattr__(self, "tool", tool_constant(self.tool))

    @property
    def command(self) -> str | None:
        """The `command` of a call of `Bash`. None for any other event."""
        if self.tool != "Bash":
            return None
        return input_text(self.input, "command")

    @property
    def file_path(self) -> str | None:
        """The `file_path` of a call of `Edit`, `Write` or `Read`. None for any other event."""
        if self.tool not in ("Edit", "Write", "Read"):
            return None
        return input_text(self.input, "file_path")

    @property
    def file_paths(self) -> tuple[str, ...] | None:
        """Every `file_path` of a call of `Edit`, `Write` or `Read`. None for any other event."""
        if self.tool not in ("Edit", "Write", "Read"):
            return None
        return input_targets(self.input, "file_path", "file_paths")

    @property
    def url(self) -> str | None:
        """The `url` of a call of `WebFetch`. None for any other event."""
        if self.tool != "WebFetch":
            return None
        return input_text(self.input, "url")

    @property
    def urls(self) -> tuple[str, ...] | None:
        """Every `url` of a call of `WebFetch`. None for any other event."""
        if self.tool not in ("WebFetch",):
            return None
        return input_targets(self.input, "url", "urls")

    @property
    def prompt(self) -> str | None:
        """The text of a submitted prompt. None for any other event."""
        if self.event != EventKind.PROMPT_SUBMIT:
            return None
        return input_text(self.input, "prompt")

    def to_dict(self) -> dict[str, Json]:
        """The wire form. Nested values are shared with this instance, not copied."""
        data: dict[str, Json] = {
            "schema_version": self.schema_version,
            "event": self.event.value,
            "tool": self.tool,
            "input": self.input,
            "this_call_vetoable": self.this_call_vetoable,
            "meta": self.meta.to_dict(),
        }
        if self.response is not ABSENT:
            data["response"] = self.response
        if self.effects is not None:
            data["effects"] = self.effects.to_dict()
        return data

    @classmethod
    def from_dict(cls, data: object) -> ToolCallEvent:
        """Read the wire form, or raise `ContractError`. Unknown keys are ignored."""
        values = read_fields(
            "ToolCallEvent",
            data,
            required=("schema_version", "event", "tool", "input", "this_call_vetoable", "meta"),
            optional=("response", "effects"),
            any_json=("response",),
            refuse_unknown=False,
        )
        values["meta"] = EventMeta.from_dict(values["meta"])
        if "effects" in values:
            values["effects"] = _effects.Effects.from_dict(values["effects"])
        return cls(**values)


@dataclass(frozen=True, eq=False, repr=False)
class Verdict(Record):
    """A judge's answer to one event."""

    decision: Decision
    """What the judge decides."""
    reason: str | None = None
    """Why. The model reads the reason for a deny, and the person that for an ask."""
    mutated_input: dict[str, Json] | None = None
    """The whole new input of the tool, on `pre_tool`."""
    mutated_output: Json = ABSENT
    """What the model reads in place of the result, on `post_tool`. Null differs from absent."""
    additional_context: str | None = None
    """Text to put before the model."""
    user_message: str | None = None
    """Text for the person alone, never the model. Dropped where the host has no such channel."""
    keep_working: str | None = None
    """Sends the agent back to work with this text, at a `turn_end` or a `subagent_end`. It counts
    only beside an allow.
    """
    approve: bool | None = None
    """True skips the host's own prompt for this one call, on `pre_tool`. It counts only beside an
    allow, and only if the hook runs with `--may-approve`.
    """
    rule: str | None = None
    """The id of the rule behind this verdict, which the ledger keeps unencrypted. No host is sent
    it. An allow that changes nothing and names a rule is recorded as an alert.
    """

    def __post_init__(self) -> None:
        check_word(self, "decision", Decision)
        check_type(self, "reason", str, or_none=True)
        check_type(self, "mutated_input", dict, or_none=True)
        check_type(self, "additional_context", str, or_none=True)
        check_type(self, "user_message", str, or_none=True)
        check_type(self, "keep_working", str, or_none=True)
        check_type(self, "approve", bool, or_none=True)
        check_type(self, "rule", str, or_none=True)

    @classmethod
    def allow(
        cls,
        reason: str | None = None,
        *,
        mutated_input: dict[str, Json] | None = None,
        mutated_output: Json = ABSENT,
        additional_context: str | None = None,
        user_message: str | None = None,
        keep_working: str | None = None,
        approve: bool | None = None,
        rule: str | None = None,
    ) -> Verdict:
        """No objection. The host's own permission prompts still apply."""
        return cls(
            Decision.ALLOW,
            reason=reason,
            mutated_input=mutated_input,
            mutated_output=mutated_output,
            additional_context=additional_context,
            user_message=user_message,
            keep_working=keep_working,
            approve=approve,
            rule=rule,
        )

    @classmethod
    def deny(
        cls,
        reason: str | None = None,
        *,
        mutated_input: dict[str, Json] | None = None,
        mutated_output: Json = ABSENT,
        additional_context: str | None = None,
        user_message: str | None = None,
        rule: str | None = None,
    ) -> Verdict:
        """Block the call or the prompt, or withhold the result."""
        return cls(
            Decision.DENY,
            reason=reason,
            mutated_input=mutated_input,
            mutated_output=mutated_output,
            additional_context=additional_context,
            user_message=user_message,
            rule=rule,
        )

    @classmethod
    def ask(
        cls,
        reason: str | None = None,
        *,
        mutated_input: dict[str, Json] | None = None,
        mutated_output: Json = ABSENT,
        additional_context: str | None = None,
        user_message: str | None = None,
        rule: str | None = None,
    ) -> Verdict:
        """Hold the call for a person. Where nobody can be asked, this is a deny."""
        return cls(
            Decision.ASK,
            reason=reason,
            mutated_input=mutated_input,
            mutated_output=mutated_output,
            additional_context=additional_context,
            user_message=user_message,
            rule=rule,
        )

    def to_dict(self) -> dict[str, Json]:
        """The wire form. Nested values are shared with this instance, not copied."""
        data: dict[str, Json] = {
            "decision": self.decision.value,
        }
        if self.reason is not None:
            data["reason"] = self.reason
        if self.mutated_input is not None:
            data["mutated_input"] = self.mutated_input
        if self.mutated_output is not ABSENT:
            data["mutated_output"] = self.mutated_output
        if self.additional_context is not None:
            data["additional_context"] = self.additional_context
        if self.user_message is not None:
            data["user_message"] = self.user_message
        if self.keep_working is not None:
            data["keep_working"] = self.keep_working
        if self.approve is not None:
            data["approve"] = self.approve
        if self.rule is not None:
            data["rule"] = self.rule
        return data

    @classmethod
    def from_dict(cls, data: object) -> Verdict:
        """Read the wire form, or raise `ContractError`. Unknown keys are refused."""
        values = read_fields(
            "Verdict",
            data,
            required=("decision",),
            optional=(
                "reason",
                "mutated_input",
                "mutated_output",
                "additional_context",
                "user_message",
                "keep_working",
                "approve",
                "rule",
            ),
            any_json=("mutated_output",),
            refuse_unknown=True,
        )
        return cls(**values)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class NativeResponse(Record):
    """A verdict in one host's protocol."""

    transport: IntegrationMode
    """How the reply reaches the host."""
    exit_code: int
    """The exit code of the hook process."""
    enforced: bool
    """A promise that the host blocks. True only for a deny on a vetoable event, and never for an
    ask.
    """
    stdout: dict[str, Json] | None = None
    """The JSON body to print."""
    stderr: str | None = None
    """Plain text for standard error."""
    dropped: tuple[str, ...] = ()
    """The content fields of the verdict that this reply does not carry."""

    def __post_init__(self) -> None:
        check_word(self, "transport", IntegrationMode)
        check_type(self, "exit_code", int)
        check_type(self, "enforced", bool)
        check_type(self, "stdout", dict, or_none=True)
        check_type(self, "stderr", str, or_none=True)
        check_strings(self, "dropped")

    def to_dict(self) -> dict[str, Json]:
        """The wire form. Nested values are shared with this instance, not copied."""
        data: dict[str, Json] = {
            "transport": self.transport.value,
            "exit_code": self.exit_code,
            "enforced": self.enforced,
            "dropped": list(self.dropped),
        }
        if self.stdout is not None:
            data["stdout"] = self.stdout
        if self.stderr is not None:
            data["stderr"] = self.stderr
        return data

    @classmethod
    def from_dict(cls, data: object) -> NativeResponse:
        """Read the wire form, or raise `ContractError`. Unknown keys are refused."""
        values = read_fields(
            "NativeResponse",
            data,
            required=("transport", "exit_code", "enforced"),
            optional=("stdout", "stderr", "dropped"),
            any_json=(),
            refuse_unknown=True,
        )
        return cls(**values)
