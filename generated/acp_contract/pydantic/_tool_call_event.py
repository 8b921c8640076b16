# Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit.

from __future__ import annotations

from enum import StrEnum
from typing import Any, Literal

from pydantic import MISSING, BaseModel, ConfigDict, StrictBool


class EventKind(StrEnum):
    """The moment at which a hook runs."""

    PRE_TOOL = "pre_tool"
    POST_TOOL = "post_tool"
    PROMPT_SUBMIT = "prompt_submit"
    SESSION_START = "session_start"
    UNKNOWN = "unknown"


class IntegrationMode(StrEnum):
    """How a guard is attached to its host."""

    EXTERNAL_HOOK = "external_hook"
    IN_PROCESS = "in_process"
    OBSERVE_ONLY = "observe_only"


class EventMeta(BaseModel):
    """Where an event came from."""

    model_config = ConfigDict(
        extra="ignore",
    )
    agent: str
    """The id of the host, such as `claude`."""
    native_event: str
    """The host's name for the event, verbatim. Empty if the payload names none."""
    integration_mode: IntegrationMode
    """How the guard is attached to the host."""
    primary_gate_present: StrictBool
    """Whether the host has a permission gate of its own."""
    passthrough: dict[str, Any]
    """Every top-level field of the payload that the parse did not use, verbatim."""
    native_tool: str | MISSING = MISSING
    """The host's name for the tool. Present exactly when there is a tool."""
    session_id: str | MISSING = MISSING
    """The host's id for the conversation."""
    cwd: str | MISSING = MISSING
    """Where this call runs: the tool's own directory argument, else the host's working directory, else the workspace root."""
    permission_mode: str | MISSING = MISSING
    """The host's permission mode, verbatim."""
    transcript_path: str | MISSING = MISSING
    """The file in which the host keeps the conversation."""


class ToolCallEvent(BaseModel):
    """One hook event, in the same shape for every host."""

    model_config = ConfigDict(
        extra="ignore",
    )
    schema_version: Literal[1]
    """The version of the wire format."""
    event: EventKind
    """The moment at which the hook runs."""
    tool: str | None
    """The canonical name of the tool, or the host's name for a tool that has none. Null when there is no tool."""
    input: dict[str, Any]
    """The arguments of the tool. A submitted prompt is `input.prompt`."""
    response: Any | MISSING = MISSING
    """The result of the tool, in the host's shape. Null differs from absent."""
    this_call_vetoable: StrictBool
    """False means that a deny is only advice. On `post_tool`, true means that this result can be withheld."""
    meta: EventMeta
    """Where the event came from."""
