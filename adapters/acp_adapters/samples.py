"""A stand-in for each host: the payload that it sends, and what it does with a reply.

`acp try`, `acp doctor` and `acp_core.testing` use this in the place of a real agent. It follows the
`samples` and `effects` sections of the host's description. A hook loads this module only to record
what it delivered.
"""

import json
import shlex
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from acp_adapters.paths import resolve
from acp_adapters.registry import adapter_for
from acp_adapters.results import texts
from acp_adapters.templates import fill
from acp_adapters.values import same
from acp_contract import EventKind
from acp_contract._settings import SETTINGS
from acp_contract._simulation import EFFECTS, SAMPLES

Effect = Literal[
    "runs",
    "asks",
    "blocked",
    "rewritten",
    "redacted",
    "withheld",
    "unguarded",
    "continues",
    "stops",
]


@dataclass(frozen=True)
class Action:
    """Something that an agent does, in no host's terms."""

    kind: Literal["shell", "read", "write", "fetch", "mcp", "prompt", "start", "turn_end"]
    target: str = ""
    """The command, path, URL, MCP tool or prompt, or the model's last message."""
    content: str = ""
    """The text that a `write` writes."""
    output: str | None = None
    """The tool's result, if it has already run."""
    server: str = ""
    """The server of an `mcp` call."""
    arguments: Mapping[str, Any] = field(default_factory=dict)
    """The arguments of an `mcp` call."""

    @property
    def event(self) -> EventKind:
        """The kind of event that a hook gets for this action."""
        if self.kind == "prompt":
            return EventKind.PROMPT_SUBMIT
        if self.kind == "start":
            return EventKind.SESSION_START
        if self.kind == "turn_end":
            return EventKind.UNKNOWN
        return EventKind.PRE_TOOL if self.output is None else EventKind.POST_TOOL

    def as_command(self) -> str:
        """Return the action as a command line, for a host that has no tool of its kind."""
        program = {"read": "cat", "fetch": "curl"}.get(self.kind)
        return f"{program} {shlex.quote(self.target)}" if program else self.target

    def as_patch(self) -> str:
        """Return a `write` as a patch that adds the file."""
        lines = self.content.removesuffix("\n").split("\n")
        added = "".join(f"+{line}\n" for line in lines)
        return f"*** Begin Patch\n*** Add File: {self.target}\n{added}*** End Patch"


@dataclass(frozen=True)
class Sample:
    """What a host gives a hook process: a payload, and the variables that it sets."""

    stdin: dict[str, Any]
    env: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Answer:
    """What a hook process gives back. `body` is the JSON object on its stdout, or empty."""

    exit_code: int
    body: dict[str, Any]
    stderr: str


def sample(
    agent: str, action: Action, cwd: str, session: str, event_name: str | None = None
) -> Sample | None:
    """Return what a host sends for an action, or None if it fires no hook for it.

    `event_name` asks for another native event than the main one of the action's kind.
    """
    name = event_name or _main_event(agent, action)
    if name is None:
        return None
    output = action.output or ""
    values: dict[str, Any] = {
        "event": name,
        "session": session,
        "cwd": cwd,
        "target": action.target,
        "path": resolve(action.target, resolve(cwd, None)),
        "command": action.as_command(),
        "patch": action.as_patch(),
        "content": action.content,
        "output": output,
        "lines": output.count("\n") + 1,
        "length": len(output),
    }
    table, tool_fields, variables = SAMPLES[agent], {}, dict[str, str]()
    if action.kind == "mcp":
        values["mcp_name"], variables = _mcp_name_and_variables(agent, action)
        values.update(server=action.server, arguments=dict(action.arguments))
    if action.event in (EventKind.PRE_TOOL, EventKind.POST_TOOL):
        if action.kind not in table["tools"]:
            return None
        tool = fill(table["tools"][action.kind], **values)
        result, tool_fields = tool.get("result", output), tool.get("fields", {})
        values.update(tool=tool["name"], input=tool["input"], result=result)
        values["result_as_json"] = json.dumps(result)
    payloads = table["payloads"]
    own_fields = next(payloads[key] for key in (name, action.kind, action.event) if key in payloads)
    stdin = fill(table["common"], **values) | fill(own_fields, **values) | tool_fields
    return Sample(stdin, fill(table["environment"], **values) | variables)


def _main_event(agent: str, action: Action) -> str | None:
    """Return the native event that a host sends for an action, if it has one."""
    if action.kind == "turn_end":
        moments: dict[str, str] = SETTINGS[agent]["moments"]
        return next((name for name in moments if moments[name] == "turn_end"), None)
    return adapter_for(agent).NATIVE_EVENT_FOR.get(action.event)


def _mcp_name_and_variables(agent: str, action: Action) -> tuple[str, dict[str, str]]:
    """Return a host's name for an MCP tool, and the variable that stands in for its settings.

    The variable lists the tool only for a host on which a hook would need, and get, a list.
    """
    from acp_adapters.mcp_names import SERVERS_VARIABLE, tool_name
    from acp_contract._host_tools import MCP

    section = MCP[agent]
    tools = [action.target] if section["tool_cache"] or section["separator"] is None else []
    name = tool_name(section, action.server, action.target)
    return name, {SERVERS_VARIABLE: json.dumps({action.server: tools})}


def effect_of(agent: str, event: str, answer: Answer) -> tuple[Effect, str]:
    """Return what a host does with a hook's answer, and the text that goes with that.

    `event` is an `EventKind`, or `turn_end`. The text is the reason, or what the model reads in
    the place of a result.
    """
    table = EFFECTS[agent]
    for row in table.get(event, ()):
        captured: dict[str, Any] = {}
        if not _fits(row, answer, captured):
            continue
        if "json" in captured:
            text = json.dumps(captured["json"])
        else:
            text = _text_in(captured.get("text"), table.get("unread_keys", ()))
        if text.strip() or not row.get("needs_text"):
            return row["effect"], text
    return ("stops" if event == "turn_end" else "runs"), ""


def skips_prompt(agent: str, answer: Answer) -> bool:
    """Return whether a hook's answer about a call makes the host skip its own prompt."""
    pattern = EFFECTS[agent].get("approval")
    return pattern is not None and answer.exit_code == 0 and _matches(pattern, answer.body, {})


def _fits(row: Mapping[str, Any], answer: Answer, captured: dict[str, Any]) -> bool:
    """Return whether an answer meets every condition of a row of `effects`."""
    if "exit_code" in row and answer.exit_code != row["exit_code"]:
        return False
    if "exit_code_from" in row and answer.exit_code < row["exit_code_from"]:
        return False
    if "stderr" in row and not _matches(row["stderr"], answer.stderr, captured):
        return False
    return "stdout" not in row or _matches(row["stdout"], answer.body or None, captured)


def _matches(pattern: Any, value: Any, captured: dict[str, Any]) -> bool:
    """Return whether `value` has all that a pattern has. A placeholder captures any value."""
    if isinstance(pattern, str) and pattern.startswith("$"):
        captured[pattern[1:]] = value
        return True
    if isinstance(pattern, dict) and isinstance(value, dict):
        return all(key in value and _matches(pattern[key], value[key], captured) for key in pattern)
    return same(pattern, value)


def _text_in(value: Any, unread_keys: Collection[str]) -> str:
    """Return each different text in a value, except those under `unread_keys`."""
    found = texts(value, lambda parent, key: key not in unread_keys)
    return "\n".join(text for text in dict.fromkeys(found) if text)
