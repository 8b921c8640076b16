"""The options of one `acp install`: as the entries that they ask for, and as a command line."""

import os
import re
import shlex
import sys
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from acp_core.home import data_folder
from acp_core.install import engines, lines
from acp_core.install.errors import SetupError
from acp_core.install.settings_paths import Machine
from acp_core.install.setup import Setup
from acp_core.judges.hook_home import account_data_folder
from acp_core.judges.spec import (
    ManifestSpec,
    PolicySpec,
    PythonSpec,
    RulesSpec,
    ServiceSpec,
    Spec,
    parse_spec,
)
from acp_core.runtime.settings import (
    DEFAULT_CONTINUATIONS,
    DEFAULT_NAME,
    DEFAULT_TIMEOUT_MS,
    DEFAULT_TURN_END_TIMEOUT_MS,
    MAX_CONTINUATIONS,
    MAX_RETAIN_DAYS,
    MAX_TIMEOUT_MS,
)
from acp_core.testing.specs import anchored, from_home


@dataclass(frozen=True)
class Request:
    """What the user gave `acp install`, apart from the agents."""

    judges: tuple[str, ...]
    protect: bool
    effects: bool
    lifecycle: bool
    turn_end_timeout_ms: int
    max_continuations: int
    may_approve: bool
    record: bool
    retain_days: int | None
    warm: bool | None
    """None leaves the choice to `warm_default`."""
    portable: bool
    scope: str
    root: Path | None
    platform: str | None
    python: str | None
    fail_closed: bool
    timeout_ms: int
    ask_fallback: str
    name: str = DEFAULT_NAME
    shadow: bool = False
    shadow_judges: tuple[str, ...] = ()
    variables: dict[str, str] = field(default_factory=dict)
    """Variables that `command` sets before it runs `acp install`."""

    @cached_property
    def specs(self) -> list[Spec]:
        """The judges, and then the shadow judges, parsed."""
        return [parse_spec(judge) for judge in (*self.judges, *self.shadow_judges)]

    @property
    def uses_ledger(self) -> bool:
        """Whether the entries record their calls."""
        return self.record or bool(self.shadow_judges)

    @property
    def has_policy(self) -> bool:
        """Whether the built-in policy is one of the judges."""
        return any(isinstance(parse_spec(judge), PolicySpec) for judge in self.judges)

    def check(self) -> None:
        """Raise if a value is out of range, or if the options do not go together."""
        if not self.judges:
            raise SetupError("judges is empty. Leave it out to install the built-in policy.")
        numbers = [
            ("--hook-timeout-ms", self.timeout_ms, MAX_TIMEOUT_MS),
            ("--turn-end-timeout-ms", self.turn_end_timeout_ms, MAX_TIMEOUT_MS),
            ("--max-continuations", self.max_continuations, MAX_CONTINUATIONS),
        ]
        if self.retain_days is not None:
            numbers.append(("--retain-days", self.retain_days, MAX_RETAIN_DAYS))
        for flag, value, most in numbers:
            if type(value) is not int or not 1 <= value <= most:
                raise SetupError(f"{flag} is {value!r}, not a whole number from 1 to {most}.")
        if self.ask_fallback not in ("deny", "allow"):
            raise SetupError(f"--ask-fallback is {self.ask_fallback!r}, not one of deny, allow.")
        if self.python and self.scope != "managed":
            raise SetupError("--python goes with --scope managed.")
        if self.portable and self.scope != "user":
            raise SetupError("--portable goes with --scope user. A project's entry always is.")
        if self.retain_days and not self.uses_ledger:
            raise SetupError("--retain-days goes with --record.")
        if self.turn_end_timeout_ms != DEFAULT_TURN_END_TIMEOUT_MS and not self.lifecycle:
            raise SetupError("--turn-end-timeout-ms goes with --lifecycle.")
        if self.max_continuations != DEFAULT_CONTINUATIONS and not self.lifecycle:
            raise SetupError("--max-continuations goes with --lifecycle.")

    def setup(self, machine: Machine) -> Setup:
        """Return what goes into the entries."""
        return Setup(
            name=self.name,
            judges=tuple(self._written(judge, machine) for judge in self.judges),
            shadow=self.shadow,
            shadow_judges=tuple(self._written(judge, machine) for judge in self.shadow_judges),
            fail_closed=self.fail_closed,
            timeout_ms=self.timeout_ms,
            allows_unasked=self.ask_fallback == "allow",
            ca_file=self._ca_file(),
            protects=self.protect,
            effects=self.effects,
            lifecycle=self.lifecycle,
            turn_end_timeout_ms=self.turn_end_timeout_ms,
            max_continuations=self.max_continuations,
            may_approve=self.may_approve,
            records=self.record,
            retain_days=self.retain_days,
            warm=bool(self.warm),
            portable=self.portable,
            home=self._data_folder(),
            python=self.python or sys.executable,
            windows=machine.platform == "win32",
        )

    def _written(self, judge: str, machine: Machine) -> str:
        """Return a judge's SPEC as an entry holds it."""
        if self.scope == "project":
            return engines.pinned(anchored(judge, machine.project).spec)
        spec = engines.pinned(anchored(judge, portable=self.portable).spec)
        if machine.root != Path("/"):  # a guard that is packaged too lies below / on its machine
            return spec.replace(f"{machine.root.as_posix()}/", "/")
        return spec

    def _ca_file(self) -> str | None:
        """Return the certificates that the entries name, if a judge may need them."""
        file = os.environ.get("SSL_CERT_FILE")
        uses_tls = any(
            isinstance(spec, ManifestSpec) or (isinstance(spec, ServiceSpec) and spec.uses_tls)
            for spec in self.specs
        )
        if not file or not uses_tls or self.scope == "project":
            return None
        file = os.path.abspath(file)
        return from_home(Path(file)) if self.portable else file

    def _data_folder(self) -> str | None:
        """Return the data folder that the entries name, if they need one."""
        keeps_files = any(
            (self.protect, self.uses_ledger, self.warm, self.lifecycle, self.has_policy)
        )
        # Any Python guard may call `effects_of`, which otherwise looks in the account's own folder.
        # So do rules.
        may_analyse = any(isinstance(spec, PythonSpec | RulesSpec) for spec in self.specs)
        reads_grammars = self.effects or (may_analyse and data_folder() != account_data_folder())
        if self.scope != "user" or not (keeps_files or reads_grammars):
            return None
        if not self.portable:
            return data_folder()
        # The default folder differs between systems, so each machine finds its own.
        return from_home(Path(data_folder())) if os.environ.get("ACP_HOME") else None

    def command(self, agents: list[str]) -> str:
        """Return the command line that makes this request, quoted for this system's shell."""
        words = ["acp", "install"]
        if self.name != DEFAULT_NAME:
            words += ["--name", self.name]
        for judge in self.judges:
            words += ["--judge", judge]
        for judge in self.shadow_judges:
            words += ["--shadow-judge", judge]
        flags = {
            "--shadow": self.shadow,
            "--protect": self.protect,
            "--effects": self.effects,
            "--lifecycle": self.lifecycle,
            "--may-approve": self.may_approve,
            "--record": self.record and not self.shadow,
            "--warm": self.warm is True,
            "--no-warm": self.warm is False,
            "--portable": self.portable,
            "--fail-open": not self.fail_closed,
        }
        words += [flag for flag, is_given in flags.items() if is_given]
        valued = (
            ("--retain-days", self.retain_days, None),
            ("--hook-timeout-ms", self.timeout_ms, DEFAULT_TIMEOUT_MS),
            ("--turn-end-timeout-ms", self.turn_end_timeout_ms, DEFAULT_TURN_END_TIMEOUT_MS),
            ("--max-continuations", self.max_continuations, DEFAULT_CONTINUATIONS),
            ("--ask-fallback", self.ask_fallback, "deny"),
            ("--scope", self.scope, "user"),
            ("--root", self.root, None),
            ("--platform", self.platform, None),
            ("--python", self.python, None),
        )
        for flag, value, default in valued:
            if value != default:
                words += [flag, str(value)]
        for agent in agents:
            words += ["--agent", agent]
        if os.name == "nt":
            return _powershell_line(self.variables, words)
        assignments = [f"{name}={shlex.quote(value)}" for name, value in self.variables.items()]
        return " ".join([*assignments, shlex.join(words)])


def _powershell_line(variables: dict[str, str], words: list[str]) -> str:
    quoted = lines.powershell_string
    statements = [f"$env:{name} = {quoted(value)}" for name, value in variables.items()]
    call = " ".join(word if re.fullmatch(r"[\w-]+", word) else quoted(word) for word in words)
    return "; ".join([*statements, call])
