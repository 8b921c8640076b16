# Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit.

from __future__ import annotations

from enum import StrEnum
from typing import Any, Literal

from pydantic import MISSING, BaseModel, ConfigDict, StrictBool, StrictInt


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
    moment: str | MISSING = MISSING
    """The point in the agent's life that an `unknown` event marks: `turn_end`, `subagent_start`, `subagent_end`, `compaction` or `session_end`. A later release may add words. It is sent only if the hook runs with `--lifecycle`."""
    last_message: str | MISSING = MISSING
    """What the model said last, at a `turn_end` or a `subagent_end`, where the host tells."""
    continuations: StrictInt | MISSING = MISSING
    """At a `turn_end` or a `subagent_end`: how many times in a row a hook has sent the agent back to work. It is 0 when the agent first wants to stop."""


class CommandEffect(BaseModel):
    """One program that a call runs, with its arguments read by that program's grammar."""

    model_config = ConfigDict(
        extra="ignore",
    )
    program: str
    """The name of the program in lower case, with no folder and no `.exe`."""
    args: list[str]
    """The arguments after the name, in order and without their quotes."""
    subcommand: list[str]
    """The words that name the subcommand, such as `stash` and `drop` for git."""
    flags: list[str]
    """The long name of every option given, with or without a value, and without its dashes: `force` for both `-f` and `--force`."""
    operands: list[str]
    """The arguments that are neither the subcommand, an option nor an option's value."""
    directory: str
    """The directory in which the program runs."""
    place: str
    """Where the program runs: `local`, or another place such as `ssh`, `container`, `cluster` or `wsl`. The paths of a command in another place are not listed as files."""
    options: dict[str, list[str]]
    """The values of each option that has any, by the option's long name."""
    exact: StrictBool
    """Whether every argument is known. False if one depends on an expansion."""
    stdin: str | MISSING = MISSING
    """The text of a heredoc that the program reads."""


class FileEffect(BaseModel):
    """One use of a local file or folder."""

    model_config = ConfigDict(
        extra="ignore",
    )
    path: str
    """The path, with forward slashes. It is absolute, unless it starts with an expansion whose value cannot be told."""
    use: str
    """What the call does with the file: `read`, `write`, `delete`, `list`, `run` or `unknown`. Treat any other word as `unknown`."""
    recursive: StrictBool
    """Whether the call also uses what is below the path."""
    exact: StrictBool
    """False if the path is a pattern or holds an unknown expansion, if only some of what is below it is used, or if it is reached only when an earlier step fails. The files that a pattern matches now are listed too."""


class NetworkEffect(BaseModel):
    """One connection that a call makes."""

    model_config = ConfigDict(
        extra="ignore",
    )
    host: str | None
    """The name or address of the other machine. Null if it cannot be told."""
    sends: StrictBool
    """Whether the connection carries data from this machine, as an upload does."""
    url: str | MISSING = MISSING
    """The URL, if the call gives one."""


class McpEffect(BaseModel):
    """The server and the tool of an MCP call, spelt the same on every host."""

    model_config = ConfigDict(
        extra="ignore",
    )
    server: str | None
    """The name of the server. Null if it cannot be told, so that an allowlist fails closed."""
    tool: str
    """The server's own name for the tool."""


class OpaqueEffect(BaseModel):
    """A part of a call whose effects cannot be told."""

    model_config = ConfigDict(
        extra="ignore",
    )
    kind: str
    """What cannot be told: an `argument`, a `command`, inline `code`, a `script`, a `program` or a `tool`. It is `syntax` for text that does not parse, and `limit` if the analysis reached one. A later release may add kinds."""
    text: str
    """The part of the call that is meant."""


class Effects(BaseModel):
    """What a tool call does, as far as that can be told without running it."""

    model_config = ConfigDict(
        extra="ignore",
    )
    commands: list[CommandEffect]
    """The programs that the call runs, those inside wrappers included."""
    files: list[FileEffect]
    """The local files and folders that the call uses."""
    network: list[NetworkEffect]
    """The connections that the call makes."""
    mcp: McpEffect | MISSING = MISSING
    """The server and the tool. Present exactly when the call is an MCP call."""
    opaque: list[OpaqueEffect]
    """Whatever cannot be told. If there is any, the call may do more than the other fields say."""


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
    effects: Effects | MISSING = MISSING
    """What the call does. It is sent only if the hook runs with `--effects`."""
