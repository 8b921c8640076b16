"""Where the agents' settings are on this machine."""

import os
import shutil
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath

from acp_contract._settings import SETTINGS
from acp_core.install import names
from acp_core.install.errors import SetupError
from acp_core.runtime.settings import DEFAULT_NAME

SCOPES = ("user", "project", "managed")
PLATFORMS = ("linux", "darwin", "win32")


@dataclass(frozen=True)
class Place:
    """The settings file that holds one host's hooks in one scope."""

    agent: str
    scope: str
    file: Path
    name: str
    """The file as the people who use it know it: relative in a project, and without a --root."""
    project: Path | None = None
    guard: str | None = None
    """The named guard whose own file this is. None for the host's usual file."""

    def of_guard(self, name: str) -> "Place":
        """Return, from the usual file, the one for a guard. Only a file of our own differs."""
        if name == DEFAULT_NAME or not SETTINGS[self.agent].get("own_file"):
            return self
        file = self.file.with_stem(names.marked(name, self.file.stem))
        shown = self.name.removesuffix(self.file.name) + file.name
        return replace(self, file=file, name=shown, guard=name)

    def of_every_guard(self) -> list["Place"]:
        """Return the usual file, which this is, and each named guard's own file beside it."""
        if not SETTINGS[self.agent].get("own_file"):
            return [self]
        try:
            beside = sorted(self.file.parent.glob(f"{self.file.stem}-*{self.file.suffix}"))
        except OSError:  # reading the usual file reports a folder that cannot be used
            return [self]
        found = (names.name_in(file.stem, self.file.stem) for file in beside)
        return [self, *(self.of_guard(name) for name in found if name)]


@dataclass(frozen=True)
class Machine:
    """The computer that is installed on, as seen from one directory."""

    root: Path = Path("/")
    """The folder that stands for / in the paths of managed settings."""
    platform: str = sys.platform
    cwd: Path = field(default_factory=Path.cwd)
    sees_projects: bool = True
    """False for a view of only the user's and the managed settings."""
    runs_agents: bool = True
    """False for a look that only reads files, and so asks no agent for its version or its hooks."""

    @property
    def project(self) -> Path:
        """The top of the repository, or else the current directory."""
        tops = (folder for folder in (self.cwd, *self.cwd.parents) if (folder / ".git").exists())
        top = next(tops, self.cwd)
        return self.cwd if top == Path.home() else top

    def place(self, agent: str, scope: str, project: Path | None = None) -> Place:
        """Return a host's file in one scope. `project` is by default the top of the repository."""
        settings = SETTINGS[agent]
        if not has_scope(agent, scope):
            raise SetupError(f"{settings['name']} has no {scope} settings that can hold a hook")
        if scope == "managed":
            name = settings["managed"].get(self.platform, settings["managed"]["linux"])
            return Place(agent, scope, self.root.joinpath(*PureWindowsPath(name).parts[1:]), name)
        if scope == "project":
            name, project = settings["project"], project or self.project
            return Place(agent, scope, project / name, name, project)
        file = next(filter(None, map(_expanded, settings["user"])))
        return Place(agent, scope, file, str(file))

    def project_places(self, agent: str) -> list[Place]:
        """Return a host's project files: that of the repository, and that of this directory."""
        if not (self.sees_projects and has_scope(agent, "project")):
            return []
        places = (
            self.place(agent, "project", top) for top in dict.fromkeys((self.project, self.cwd))
        )
        return [place for place in places if place.file != self.place(agent, "user").file]

    def places(self, agent: str) -> list[Place]:
        """Return every file that a host started here may read, the weakest first."""
        managed = [self.place(agent, "managed")] if has_scope(agent, "managed") else []
        usual = [self.place(agent, "user"), *self.project_places(agent), *managed]
        return [each for place in usual for each in place.of_every_guard()]

    def user_folder(self, agent: str) -> Path:
        """Return the host's folder in the user's home. A file of our own is one level deeper."""
        if named := next(filter(None, map(_expanded, SETTINGS[agent].get("folder", ()))), None):
            return named
        folder = self.place(agent, "user").file.parent
        return folder.parent if SETTINGS[agent].get("own_file") else folder

    def has(self, agent: str) -> bool:
        """Return whether the host is on PATH, or has a folder in the user's home."""
        on_path = shutil.which(SETTINGS[agent]["program"]) is not None
        return on_path or self.user_folder(agent).is_dir()


def machine_for(scope: str, root: Path | None, platform: str | None) -> Machine:
    """Return the machine that these options describe, or raise if they do not go together."""
    if scope not in SCOPES:
        raise SetupError(f"--scope is {scope!r}, not one of {', '.join(SCOPES)}.")
    if platform is not None and platform not in PLATFORMS:
        raise SetupError(f"--platform is {platform!r}, not one of {', '.join(PLATFORMS)}.")
    if (scope == "managed") != (root is not None):
        raise SetupError("--scope managed and --root go together. For this machine: --root /")
    if platform and scope != "managed":
        raise SetupError("--platform goes with --scope managed.")
    machine = Machine(Path(os.path.abspath(root or "/")), platform or sys.platform)
    if scope == "project" and machine.project == Path.home():
        raise SetupError("this is your home folder, whose settings are the user's: go to a project")
    return machine


def has_scope(agent: str, scope: str) -> bool:
    return scope in SETTINGS[agent]


def _expanded(template: str) -> Path | None:
    """Return a path with its leading `~` or `$VARIABLE` expanded, or None if that is not set."""
    head, _, rest = template.partition("/")
    base = os.environ.get(head[1:]) if head.startswith("$") else head
    return Path(os.path.expanduser(base), rest).absolute() if base else None
