"""Asking the real git about a repository, without running code that its settings name."""

from __future__ import annotations

import os
import subprocess
import time
from threading import Thread

from acp_core.effects.git.config import UnreadableError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

MAX_SECONDS, MAX_OUTPUT = 2.0, 32 * 2**20
_SETTINGS = (
    "core.fsmonitor=",  # before git 2.35, `false` would be the name of a program
    f"core.hooksPath={os.devnull}",
    # A cache or a laxer comparison could hide a change.
    "core.untrackedCache=false",
    "core.checkStat=default",
    "core.trustCtime=true",
)
_VARIABLES = {
    "LC_ALL": "C",
    "GIT_OPTIONAL_LOCKS": "0",
    # A partial clone fetches what it lacks. A git too old for the first obeys the second.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_TRACE2": "0",
    "GIT_TRACE2_EVENT": "0",
    "GIT_TRACE2_PERF": "0",
}
# The starts of the names of the variables that git gets. They say where the user's settings are.
_INHERITED = ("HOME", "USERPROFILE", "XDG_CONFIG_HOME", "SYSTEMROOT", "GIT_CONFIG_", "GIT_CEILING_")
# With one of these, the agent's git may see other files than ours does.
_NOT_FOLLOWED = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"),
    *("GIT_NAMESPACE", "GIT_ICASE_PATHSPECS", "GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS"),
    *("GIT_NOGLOB_PATHSPECS", "GIT_NO_REPLACE_OBJECTS", "GIT_REPLACE_REF_BASE"),
)


class Git:
    """Runs git's read-only commands, for `MAX_SECONDS` in all. A failure is `UnreadableError`.

    Only commands that stay in one repository are safe, since a submodule has filters of its own.
    No program is taken from one of the `untrusted` folders.
    """

    def __init__(self, environ: Mapping[str, str], untrusted: Sequence[str]) -> None:
        if any(environ.get(name) for name in _NOT_FOLLOWED):
            raise UnreadableError("the environment chooses git's files")
        folders = [
            folder
            for folder in environ.get("PATH", os.defpath).split(os.pathsep)
            if os.path.isabs(folder) and not _is_within(folder, untrusted)
        ]
        self._program = _find_git(folders, untrusted)
        self._environ = {k: v for k, v in environ.items() if k.upper().startswith(_INHERITED)}
        self._environ |= {**_VARIABLES, "PATH": os.pathsep.join(folders)}
        self._seconds_left = MAX_SECONDS
        self._without_filters: dict[str, list[str]] = {}

    def ask(self, directory: str, *args: str, may_fail: bool = False) -> str:
        """Return a command's output. With `may_fail`, exit status 1 is an answer too."""
        if directory not in self._without_filters:
            self._without_filters[directory] = self._settings_against_filters(directory)
        return self._run(directory, self._without_filters[directory], args, may_fail)

    def names(self, directory: str, *args: str) -> list[str]:
        """Return the items that a command prints with `-z`."""
        return self.ask(directory, *args).split("\0")[:-1]

    def _settings_against_filters(self, directory: str) -> list[str]:
        """Return the settings that turn off each filter. Git has no switch for them all."""
        keys = self._run(directory, [], ("config", "--list", "--name-only", "-z"), False)
        filters = {key.rpartition(".")[0] for key in keys.split("\0") if key.startswith("filter.")}
        if any("=" in name for name in filters):
            raise UnreadableError("a filter has a name that `git -c` cannot spell")
        keys_of_filter = ("clean", "smudge", "process", "required")
        return [f"{name}.{key}=" for name in sorted(filters) for key in keys_of_filter]

    def _run(self, directory: str, settings: list[str], args: Sequence[str], may_fail: bool) -> str:
        if self._seconds_left <= 0:
            raise UnreadableError("the time for looking is used up")
        argv = [self._program, "--no-pager", "-C", directory]
        for setting in (*_SETTINGS, *settings):
            argv += ["-c", setting]
        start = time.monotonic()
        try:
            status, output = _output_of([*argv, *args], self._environ, start + self._seconds_left)
        except (OSError, ValueError, RuntimeError, subprocess.TimeoutExpired) as error:
            raise UnreadableError(str(error)) from None
        finally:
            self._seconds_left -= time.monotonic() - start
        if status != 0 and not (may_fail and status == 1):
            raise UnreadableError(f"git {args[0]} failed")
        return os.fsdecode(output)


def _output_of(argv: list[str], environ: dict[str, str], deadline: float) -> tuple[int, bytes]:
    """Run a program, and return its exit status and output. It is ended if it passes a limit."""
    # It stays in our process group, so that it ends with us if the hook's own deadline comes first.
    process = subprocess.Popen(
        argv,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=os.path.dirname(argv[0]),
        env=environ,
    )
    outputs: list[bytes] = []

    def read() -> None:
        if process.stdout:
            with process.stdout as stream:
                outputs.append(stream.read(MAX_OUTPUT + 1))

    try:
        reader = Thread(target=read, daemon=True)  # Windows cannot poll a pipe
        reader.start()
        reader.join(max(deadline - time.monotonic(), 0))
        if not outputs or len(outputs[0]) > MAX_OUTPUT:
            raise UnreadableError("git takes too long, or prints too much")
        return process.wait(max(deadline - time.monotonic(), 0)), outputs[0]
    finally:
        process.kill()
        process.wait()


def _find_git(folders: list[str], untrusted: Sequence[str]) -> str:
    for folder in folders:
        path = os.path.join(folder, "git.exe" if os.name == "nt" else "git")
        if os.path.isfile(path) and os.access(path, os.X_OK) and not _is_within(path, untrusted):
            return path
    raise UnreadableError("there is no git outside the project")


def _is_within(path: str, folders: Sequence[str]) -> bool:
    """Return whether a path is in one of some folders, as it is written or where its links lead."""
    starts = tuple(spelling for folder in folders for spelling in _spellings(folder))
    return any(spelling.startswith(starts) for spelling in _spellings(path))


def _spellings(path: str) -> list[str]:
    return [
        os.path.join(each, "").lower() for each in (os.path.abspath(path), os.path.realpath(path))
    ]
