"""What the user asked to have installed, as the command of each entry."""

import os
import sys
import sysconfig
from dataclasses import dataclass, field

from acp_contract import EventKind
from acp_contract._hosts import CONTINUING_MOMENTS
from acp_contract._settings import SETTINGS
from acp_core.install import lines, names
from acp_core.install.settings_paths import Place
from acp_core.runtime.settings import (
    DEFAULT_CONTINUATIONS,
    DEFAULT_NAME,
    DEFAULT_TIMEOUT_MS,
    DEFAULT_TURN_END_TIMEOUT_MS,
    INSTALLED_WITH_NAME,
    WARM_LAUNCHER,
)
from acp_core.testing.process import patience_ms
from acp_core.testing.specs import from_home


def hook_command(place: Place) -> str:
    """Return the name of the command that an entry looks for on PATH."""
    return f"acp-{place.agent}-hook"


def can_continue(place: Place, event: str) -> bool:
    """Return whether a native event ends a turn or a subagent, and so has a deadline of its own."""
    return SETTINGS[place.agent]["moments"].get(event) in CONTINUING_MOMENTS


@dataclass(frozen=True)
class Setup:
    """What goes into the entries. Our own version never does: an upgrade needs no new entry."""

    judges: tuple[str, ...]
    fail_closed: bool = True
    timeout_ms: int = DEFAULT_TIMEOUT_MS
    allows_unasked: bool = False
    ca_file: str | None = None
    protects: bool = False
    effects: bool = False
    lifecycle: bool = False
    turn_end_timeout_ms: int = DEFAULT_TURN_END_TIMEOUT_MS
    max_continuations: int = DEFAULT_CONTINUATIONS
    may_approve: bool = False
    records: bool = False
    retain_days: int | None = None
    warm: bool = False
    portable: bool = False
    """Whether a user's entry must work on other machines too."""
    home: str | None = None
    """The data folder. No variable of a project may move that."""
    python: str = sys.executable
    windows: bool = False
    versions: dict[str, str] = field(default_factory=dict)
    name: str = DEFAULT_NAME
    never_asks: bool = False
    shadow: bool = False
    shadow_judges: tuple[str, ...] = ()

    def host_timeout_ms(self, place: Place, event: str) -> int:
        """Return how long the host must wait for an entry, so as not to give up before we do."""
        if self.lifecycle and can_continue(place, event):
            return patience_ms(self.turn_end_timeout_ms)
        return patience_ms(self.timeout_ms)

    @property
    def launcher(self) -> str:
        """The warm client's script: beside the interpreter, in a virtual environment."""
        beside = f"{os.path.dirname(self.python)}/{WARM_LAUNCHER}"
        if self.python != sys.executable or os.path.exists(beside):
            return beside
        return f"{sysconfig.get_path('scripts')}/{WARM_LAUNCHER}"

    def closes(self, place: Place, event: str) -> bool:
        """Return whether a broken guard blocks this event. In shadow it never does."""
        return self._would_close(place, event) and not self.shadow

    def _would_close(self, place: Place, event: str) -> bool:
        """Return whether the fail mode is closed for an event: a tool's, never a prompt's."""
        kind = SETTINGS[place.agent]["register"].get(event)
        return self.fail_closed and kind in (EventKind.PRE_TOOL, EventKind.POST_TOOL)

    def uses_path(self, place: Place) -> bool:
        """Return whether the entry finds its command on PATH, so that other machines can run it."""
        return self.portable or place.scope == "project"

    def argv(self, place: Place, event: str) -> list[str]:
        """Return the hook's command for one event."""
        agent = place.agent
        # -I keeps the project and every PYTHON* variable from shadowing a module.
        if self.uses_path(place):
            argv = [hook_command(place)]
        elif self.warm and not self.windows:  # -S saves a third of Python's start
            argv = [self.python, "-I", "-S", self.launcher, agent]
        else:
            argv = [self.python, "-I", "-m", "acp_core.hook", agent]
        if self.name == DEFAULT_NAME:
            argv.append("--installed")
        else:  # on Windows an entry may have no shell line, and so no mark but this flag
            argv += [INSTALLED_WITH_NAME if self.windows else "--installed", "--name", self.name]
        if place.scope == "project":
            argv += ["--project", place.name]
        for judge in self.judges:
            argv += ["--judge", judge]
        for judge in self.shadow_judges:
            argv += ["--shadow-judge", judge]
        if self.shadow:
            argv.append("--shadow")
        # In shadow the fail mode stays, so that a record says what a failure would have done.
        fail_mode = "--fail-closed" if self._would_close(place, event) else "--fail-open"
        argv += ["--event", event, fail_mode]
        argv += ["--hook-timeout-ms", str(self.timeout_ms)]
        if self.allows_unasked:
            argv += ["--ask-fallback", "allow"]
        if self.never_asks:
            argv.append("--never-ask")
        if self.protects:
            argv.append("--protect")
        if self.effects:
            argv.append("--effects")
        if self.lifecycle:
            argv += ["--lifecycle", "--turn-end-timeout-ms", str(self.turn_end_timeout_ms)]
            argv += ["--max-continuations", str(self.max_continuations)]
        if self.may_approve:
            argv.append("--may-approve")
        if self.home:
            argv += ["--home", self.home]
        if self.records:
            argv.append("--record")
        if self.warm:
            argv.append("--warm")
        if self.retain_days:
            argv += ["--retain-days", str(self.retain_days)]
        if self.ca_file:
            argv += ["--ca-file", self.ca_file]
        if agent in self.versions:
            argv += [f"--{agent}-version", self.versions[agent]]
        return argv

    def file_name(self, place: Place) -> str:
        """Return the path of the settings file as an entry may hold it."""
        return from_home(place.file) if self.portable else place.name

    def message(self, place: Place, *, is_private: bool = False) -> str:
        """Return the text for when the hook cannot start, and so cannot speak for itself.

        Hosts show a shell entry, with this text in it, to the user or the model after an ordinary
        block too. So only text that `is_private`, in a file that no host shows, advises deletion.
        """
        if self.uses_path(place):
            problem = f"The guardrail cannot start: {hook_command(place)} is broken or not on PATH."
            remedy = "The user can run pipx install on a clone of agent-control-plane-core"
        else:
            problem = "The guardrail cannot start."
            remedy = "The user can reinstall agent-control-plane-core and run acp install"
            if self.name != DEFAULT_NAME:
                remedy = (
                    f"The user can reinstall {self.name} and run its install command, or "
                    f"acp install --name {self.name}"
                )
            if place.scope == "user":
                remedy += " (with --portable if several machines share these settings)"
        file, mark = self.file_name(place), names.marked(self.name)
        if not is_private:
            return f"{problem} {remedy}. This hook is set in {file}."
        part = "" if SETTINGS[place.agent].get("own_file") else f"the {mark} entries in "
        return f"{problem} {remedy}, or delete {part}{file}."

    def prelude(self, place: Place) -> str:
        """Return the shell text that comes before the hook's command."""
        if self.windows:
            unset = "Remove-Item Env:PYTHONPATH, Env:PYTHONHOME -ErrorAction Ignore; "
            return unset if self.uses_path(place) else ""
        if self.uses_path(place):
            return "unset PYTHONPATH PYTHONHOME; "
        # For a script that is missing, Python exits with 2, which would pass for our own answer.
        return 'test -r "$4" && ' if self.warm else ""

    def line(
        self,
        place: Place,
        event: str,
        rescue: tuple[str, int] | None = None,
        *,
        is_piped: bool = False,
    ) -> str:
        """Return an entry's shell line. `rescue` is its stdout and exit code if it cannot start.

        In shadow, the line gives that answer whatever the hook says.
        `is_piped` says that on Windows the host puts the line into a PowerShell pipeline.
        """
        argv, message, prelude = self.argv(place, event), self.message(place), self.prelude(place)
        body, code = rescue or ("", 2 if self.closes(place, event) else 1)
        mark = names.marked(self.name)
        if self.windows:
            return lines.powershell(
                argv,
                message,
                code,
                body=body,
                prelude=prelude,
                mark=mark,
                is_piped=is_piped,
                is_shadow=self.shadow,
            )
        return lines.posix(
            argv, message, code, body=body, prelude=prelude, mark=mark, is_shadow=self.shadow
        )
