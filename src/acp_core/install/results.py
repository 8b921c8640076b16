"""What `install`, `uninstall` and `doctor` return. The fields are the keys of their `--json`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from acp_core.install.findings import Finding


@dataclass(frozen=True)
class FileResult:
    """What was done to one settings file."""

    agent: str
    file: str
    status: str = "unchanged"
    """installed, updated, removed, unchanged or error"""
    error: str | None = None
    diff: str = ""
    backup: str | None = None
    notices: tuple[str, ...] = ()
    """What the user must know or do, such as trusting the hook in Codex."""
    dropped: tuple[str, ...] = ()
    """The judges and options of the old entries that the new ones lack."""
    keep_command: str | None = None
    """The command that installs both what is `dropped` and what was asked for."""
    snippet: Mapping[str, Any] | None = None
    """The entries, for a source of settings that outranks the file and that we cannot write."""


@dataclass(frozen=True)
class Changes:
    """What one `install` or `uninstall` did, or with `dry_run` would do."""

    name: str
    dry_run: bool
    results: tuple[FileResult, ...]
    warnings: tuple[str, ...]
    other_guards: tuple[str, ...]
    """The names of the other guards of these agents in this scope. They stay as they are."""
    stopped_servers: int = 0
    notes: tuple[str, ...] = ()
    """What was chosen for the user, such as warm mode."""


@dataclass(frozen=True)
class Checked:
    """One guard's entries in one file, and how many of them answered their canary."""

    agent: str
    scope: str
    file: str
    entries: int
    answered: int
    name: str
    shadow: bool = False


@dataclass(frozen=True)
class Server:
    """A running server of `--warm`."""

    pid: int
    judges: tuple[str, ...]
    calls: int
    preloaded: bool
    folder: str
    name: str


@dataclass(frozen=True)
class Pause:
    """An `acp policy pause` that is in force in one data folder."""

    folder: str
    until: str
    seconds_left: int


@dataclass(frozen=True)
class Engine:
    """What evaluates the Rego of one installed manifest."""

    manifest: str
    engine: str
    """`opa`, `embedded`, `server` or `none`."""
    runs_on: str
    """The path of OPA, or the version of regopy."""


@dataclass(frozen=True)
class GuardStatus:
    """One guard on one agent, in the user's or the managed settings."""

    name: str
    scope: str
    judges: tuple[str, ...]
    """Their short names, which hold no argument, folder or credential."""
    shadow_judges: tuple[str, ...]
    digest: str
    """The `guard_digest` of its records."""
    shadow: bool
    paused_until: str | None
    records: bool


@dataclass(frozen=True)
class AgentStatus:
    """One agent that the user has."""

    agent: str
    version: str | None
    state: str
    """unguarded, broken, shadow, paused or enforcing"""
    findings: tuple[str, ...]
    """The codes of the doctor's findings."""
    guards: tuple[GuardStatus, ...]


@dataclass(frozen=True)
class Status:
    """Whether a user's agents are guarded, whatever the project. `acp ledger ship` sends it."""

    version: str
    """The version of this package."""
    state: str
    """The worst state among the agents, or else no-agent or unknown."""
    agents: tuple[AgentStatus, ...]


@dataclass(frozen=True)
class Report:
    """All that `doctor` found."""

    checked: tuple[Checked, ...]
    findings: tuple[Finding, ...]
    notes: tuple[Finding, ...]
    servers: tuple[Server, ...]
    pauses: tuple[Pause, ...]
    engines: tuple[Engine, ...]
    status: Status | None = None
    """`doctor` always gives one."""

    @property
    def ok(self) -> bool:
        """Whether there is no finding. Notes do not count."""
        return not self.findings
