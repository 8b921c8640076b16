"""One agent with a throwaway home and project, and the runs that are made in them."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from acp_contract._settings import SETTINGS
from acp_core.live import LiveError
from acp_core.live.driver import Driver, Launch, runs_offline
from acp_core.live.isolation import Isolation
from acp_core.live.model import Model
from acp_core.live.protocols import Call

PATIENCE_SECONDS = 180
_SHOWN_CHARACTERS = 1500


@dataclass(frozen=True)
class Build:
    """An agent as it is installed somewhere."""

    agent: str
    program: Path
    node: Path | None = None
    version: str | None = None
    """The agent's version. If it is not given, the program is asked."""


@dataclass(frozen=True)
class Finished:
    """A program that has ended, with all that it printed."""

    status: int
    output: str

    def __str__(self) -> str:
        return f"exit {self.status}: {self.output.strip()[-_SHOWN_CHARACTERS:]}"


class Stage:
    """An agent with a throwaway home and project in an empty `folder`, and its scripted model.

    Everything runs in isolation, with an environment built from scratch.
    """

    driver: Driver
    driver_class = Driver

    def __init__(
        self,
        build: Build,
        folder: Path,
        *,
        waived: bool = False,
        mcp_servers: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.build, self.folder = build, folder.resolve()
        self.home, self.project, self.root, self._bin, self._temporary = (
            self.folder / name for name in ("home", "project", "root", "bin", "tmp")
        )
        for each in (self.home, self.project, self.root, self._bin, self._temporary):
            each.mkdir(0o700)
        if build.node:
            (self._bin / "node").symlink_to(build.node)
        # `acp install` and `acp doctor` look for the agent on PATH.
        (self._bin / SETTINGS[build.agent]["program"]).symlink_to(build.program)
        self._isolation = Isolation(self.folder, waived=waived)
        self.url, self._mcp_servers = self._isolation.url, mcp_servers
        self.model = Model()
        self.python = sys.executable
        """The interpreter that `acp` runs in, and so the one that entries name."""

    def close(self) -> None:
        self._isolation.close()

    def prepare(self) -> Driver:
        """Find out the agent's version, and write the settings with which it runs offline."""
        agent = self.build.agent
        if not runs_offline(agent):
            raise LiveError(f"{SETTINGS[agent]['name']} needs an account to run a turn")
        version = self.build.version or self._version()
        self.driver = self.driver_class(agent, version, self.url, self.project, self._mcp_servers)
        for name, text in self.driver.files().items():
            put(self.home / name, text)
        self.model.finish = self.driver.finish()
        return self.driver

    def _version(self) -> str:
        """Ask the agent for its version."""
        finished = self.run([str(self.build.program), "--version"])
        found = re.search(r"\d+\.\d+\.\d+(-[\w.]+)?", finished.output)
        if finished.status or not found:
            raise LiveError(
                f"{self.build.program} --version does not work in isolation: {finished}"
            )
        return found[0]

    def acp(self, *arguments: str) -> Finished:
        """Run `acp` on the stage."""
        code = "from acp_core.cli import main; main(prog_name='acp')"
        return self.run([self.python, "-I", "-c", code, *arguments])

    def install(self, *arguments: str) -> None:
        """Run `acp install` for the agent, and raise if it fails."""
        finished = self.acp("install", "--agent", self.build.agent, *arguments)
        if finished.status:
            raise LiveError(finished.output.strip().removeprefix("Error: "))

    def run(self, argv: list[str], env: dict[str, str] | None = None) -> Finished:
        """Run a program in the project until it ends, or its time is up."""
        with tempfile.TemporaryFile() as log:
            with self._started(argv, env or {}, subprocess.DEVNULL, log.fileno()) as process:
                try:
                    process.wait(PATIENCE_SECONDS)
                except subprocess.TimeoutExpired:
                    log.write(f"\nIt was stopped after {PATIENCE_SECONDS} s.".encode())
            log.seek(0)
            return Finished(process.returncode, log.read().decode(errors="replace"))

    def converse(self, prompt: str, calls: list[Call], *more: str, **mode: Any) -> Finished:
        """Run a headless turn, in which the model makes `calls`. `mode` has fields of `Launch`."""
        argv, env = self._prepare_run(prompt, calls, **mode)
        return self.run([*argv, *more], env)

    def _prepare_run(
        self, prompt: str, calls: list[Call], **mode: Any
    ) -> tuple[list[str], dict[str, str]]:
        """Give the model its script, trust the hooks, and return the command and its variables."""
        if trust_command := self.driver.trust_command():
            self.run(trust_command)
        self.model.scripts[prompt] = calls
        tools = sorted({call.tool for script in self.model.scripts.values() for call in script})
        launch = Launch(prompt, tuple(tools), **mode)
        argv = [str(self.build.program), *self.driver.arguments(launch)]
        return argv, self.driver.environment(launch)

    @contextmanager
    def _started(
        self, argv: list[str], more: dict[str, str], stdin: int, output: int
    ) -> Iterator["subprocess.Popen[bytes]"]:
        """Start a program in isolation, and serve the model to it until the block ends."""
        env = {
            "PATH": os.pathsep.join((str(self._bin), "/usr/bin", "/bin")),
            "HOME": str(self.home),
            "PWD": str(self.project),
            "TMPDIR": str(self._temporary),
            "XDG_RUNTIME_DIR": str(self._temporary),
            "SHELL": shutil.which("bash", path=os.defpath) or "/bin/sh",
            "LANG": "C.UTF-8",
            "NO_COLOR": "1",
            "DO_NOT_TRACK": "1",
        }
        with (
            self._isolation.started(argv, env | more, self.project, stdin, output) as started,
            self.model.serving(started[1]),
        ):
            yield started[0]


def put(file: Path, text: str) -> Path:
    """Write a text file, with any folders that it needs, and return its path."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
    return file
