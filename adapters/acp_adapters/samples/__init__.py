"""The other side of each adapter: the payload that a host sends, and what it does with a reply.

`acp try`, `acp doctor` and `acp_core.testing` stand in for a host with these. A hook never loads
them. The module of each host has `sample(action, scene)` and `reading(event_kind, reply)`.
"""

import shlex
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Literal

from acp_adapters.envelope import EVENT_KEY
from acp_adapters.paths import resolve
from acp_adapters.registry import adapter_for
from acp_contract import EventKind

Effect = Literal["runs", "asks", "blocked", "rewritten", "redacted", "withheld", "unguarded"]


@dataclass(frozen=True)
class Action:
    kind: Literal["shell", "read", "write", "fetch", "prompt", "start"]
    target: str = ""
    content: str = ""
    output: str | None = None
    """Set when the tool has already run, with this result."""

    @property
    def event(self) -> EventKind:
        tool = EventKind.PRE_TOOL if self.output is None else EventKind.POST_TOOL
        return {"prompt": EventKind.PROMPT_SUBMIT, "start": EventKind.SESSION_START}.get(
            self.kind, tool
        )

    def as_command(self) -> str:
        """For a host that has no tool of this kind, and so uses its shell."""
        program = {"read": "cat", "fetch": "curl"}.get(self.kind)
        return f"{program} {shlex.quote(self.target)}" if program else self.target

    def as_patch(self) -> str:
        lines = self.content.removesuffix("\n").split("\n")
        added = "".join(f"+{line}\n" for line in lines)
        return f"*** Begin Patch\n*** Add File: {self.target}\n{added}*** End Patch"


@dataclass(frozen=True)
class Scene:
    cwd: str
    session: str
    event_name: str

    def absolute(self, path: str) -> str:
        return resolve(path, resolve(self.cwd, None))

    def envelope(self, **fields: Any) -> dict[str, Any]:
        return {"session_id": self.session, EVENT_KEY: self.event_name, **fields}


@dataclass(frozen=True)
class Sample:
    stdin: dict[str, Any]
    env: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Answer:
    """What a hook process did."""

    exit_code: int
    body: dict[str, Any]
    stderr: str


@dataclass(frozen=True)
class Reading:
    effect: Effect
    text: str = ""
    """The reason, or what the model reads in place of a result."""


def sample(
    agent: str, action: Action, cwd: str, session: str, event_name: str | None = None
) -> Sample | None:
    """What the host sends for an action. None if it fires no hook."""
    name = event_name or adapter_for(agent).NATIVE_EVENT_FOR.get(action.event)
    made: Sample | None = _host(agent).sample(action, Scene(cwd, session, name)) if name else None
    return made


def reading(agent: str, event: EventKind, answer: Answer) -> Reading:
    found: Reading = _host(agent).reading(event, answer)
    return found


def block_reading(event: EventKind, answer: Answer, reason: str) -> Reading:
    """For hosts on which a block replaces a result. Our redactions exit 0, and our denies 2."""
    if event is not EventKind.POST_TOOL:
        return Reading("blocked", reason)
    return Reading("withheld" if answer.exit_code else "redacted", reason)


def _host(agent: str) -> Any:
    return import_module(f"acp_adapters.samples.{agent.replace('-', '_')}")
