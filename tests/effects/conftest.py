"""A home and a project on disk, and a short notation for the effects of a call there."""

import os

import pytest

from acp_core.effects import effects_of
from acp_core.effects.analysis import Analysis
from acp_core.effects.paths import Paths
from acp_core.effects.tools import add_tool
from acp_core.programs.catalogue import Catalogue
from tests.support import PINNED

FILES = (".env", ".git/HEAD", "README.md", "secrets/db.txt", "src/app.py", "dist/app.js")


class Project:
    def __init__(self, top):
        self.home = top / "home"
        self.root, self.data = self.home / "app", self.home / "data"
        for name in FILES:
            self.write(name)

    def write(self, name, text=""):
        file = self.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return file

    def effects(self, line, tool="Bash", cwd=None):
        payload = {
            "hook_event_name": "PreToolUse",
            "cwd": str(cwd or self.root),
            "tool_name": tool,
            "tool_input": {"command": line},
        }
        return effects_of(PINNED["claude"].parse(payload))

    def analysis(self, tool, agent="claude", event="PreToolUse", **arguments):
        root = str(self.root)
        payload = {
            "hook_event_name": event,
            "cwd": root,
            "tool_name": tool,
            "tool_input": arguments,
        }
        analysis = Analysis(Paths(root, root, os.environ), Catalogue())
        add_tool(analysis, PINNED[agent].parse(payload))
        return analysis

    def facts(self, line, tool="Bash", cwd=None):
        """The files, hosts and gaps of a line, in the notation of cases/README.md."""
        effects = self.effects(line, tool, cwd)
        found = {
            f"{file.use} {self.short(file.path)}"
            + (" (recursive)" if file.recursive else "")
            + ("" if file.exact else " (inexact)")
            for file in effects.files
        }
        for each in effects.network:
            found.add(f"{'send' if each.sends else 'connect'} {each.host or '?'}")
        return found | {f"opaque {each.kind}" for each in effects.opaque}

    def commands(self, line, tool="Bash"):
        found = set()
        for each in self.effects(line, tool).commands:
            words = [each.program, *each.subcommand, *(f"--{flag}" for flag in each.flags)]
            words += ["|", *each.operands] if each.operands else []
            found.add(f"{each.place}: {' '.join(words)}")
        return found

    def short(self, path):
        if path == str(self.root):
            return "."
        return path.replace(f"{self.root}/", "").replace(str(self.home), "~")


def enter(project, monkeypatch):
    for name in [name for name in os.environ if name.endswith(("_HOME", "_DIR"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(project.home))
    monkeypatch.setenv("ACP_HOME", str(project.data))
    return project


@pytest.fixture
def project(tmp_path, monkeypatch):
    return enter(Project(tmp_path.resolve()), monkeypatch)


@pytest.fixture(scope="session")
def _unchanged_project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("effects").resolve())


@pytest.fixture
def shared_project(_unchanged_project, monkeypatch):
    """For a test that writes nothing."""
    return enter(_unchanged_project, monkeypatch)
