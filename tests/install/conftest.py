"""A machine of our own: a temporary home, a project, and a PATH with no real agent on it."""

import json
import os
import shutil
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from click.testing import CliRunner

from acp_core.cli import main
from acp_core.install import editing, servers
from acp_core.install.hosts import host_for
from acp_core.install.settings_paths import Machine
from tests.hooks import SCRIPTS, run
from tests.support import EXPECTED, PINNED, PROMPT, ROOT, filled, native, shell

# Each host with each scope that it has.
SCOPES = [
    (agent, scope)
    for agent, host in EXPECTED.items()
    for scope in ("user", "project", "managed")
    if getattr(host.settings, f"{scope}_file")
]
GUARD = """\
from acp_core import Verdict

def judge(event):
    text = event.input.get("command") or event.input.get("prompt")
    return Verdict(text, "WHY") if text in ("deny", "ask") else Verdict.allow()
"""
# Answers as Codex 0.177.3 does. Every hook has the status in the file beside it.
CODEX = """\
import json, pathlib, sys
state = json.loads(pathlib.Path(sys.argv[0]).with_name("state").read_text())
if sys.argv[1] == "--version":
    sys.exit(print("codex-cli", state["version"]))
for request in map(json.loads, sys.stdin):
    tops = (pathlib.Path.home(), pathlib.Path())
    files = [json.loads(f.read_bytes()) for top in tops for f in top.glob(".codex/hooks.json")]
    events = [groups for file in files for groups in file["hooks"].values()]
    hooks = [hook | state["hook"] for groups in events for g in groups for hook in g["hooks"]]
    if "id" in request:
        print(json.dumps({"id": request["id"], "result": {"data": [{"hooks": hooks}]}}), flush=True)
"""


class Sandbox:
    def __init__(self, top, monkeypatch):
        self.top, self.monkeypatch = top, monkeypatch
        self.home, self.project, self.root, self.bin = (
            top / name for name in ("home", "project", "root", "bin")
        )
        for folder in (self.home, self.project, self.bin):
            folder.mkdir()
        for program in ("sh", "bash"):
            (self.bin / program).symlink_to(shutil.which(program))
        for name in list(os.environ):
            monkeypatch.delenv(name)
        for name, value in {"HOME": self.home, "PATH": self.bin}.items():
            monkeypatch.setenv(name, str(value))
        monkeypatch.setenv("HERMES_ACCEPT_HOOKS", "1")  # as the stand-in for Codex trusts each hook
        monkeypatch.chdir(self.project)
        self.guard = self.write(self.home / "guard.py", GUARD)
        self.codex()

    def write(self, file, content, mode=None):
        file.parent.mkdir(parents=True, exist_ok=True)
        content = content if isinstance(content, str | bytes) else json.dumps(content, indent=2)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        if mode:
            file.chmod(mode)
        return file

    def codex(self, version="0.177.3", **hook):
        self.write(self.bin / "codex", f"#!{os.path.realpath(sys.executable)} -IS\n{CODEX}", 0o755)
        hook = {"enabled": True, "trustStatus": "trusted", **hook}
        self.write(self.bin / "state", {"version": version, "hook": hook})

    def environment(self, name="env"):
        """Have `acp` run from an environment that a test can move or delete."""
        folder = self.top / name
        venv.create(folder, symlinks=True)
        paths = [str(ROOT / part) for part in ("src", "generated", "adapters")]
        packages = sysconfig.get_path("purelib", "venv", {"base": folder})
        self.write(Path(packages, "acp.pth"), "\n".join(paths))
        shutil.copy(SCRIPTS / "acp-warm-hook", folder / "bin")
        self.monkeypatch.setattr(sys, "executable", str(folder / "bin/python"))
        return folder

    def acp(self, *args, code=0):
        result = CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)
        assert code is None or result.exit_code == code, result.output
        return result

    def install(self, agent, *args, judge=None, code=0):
        return self.acp(
            "install", "--judge", judge or self.guard, "--agent", agent, *args, code=code
        )

    def doctor(self, *args):
        result = self.acp("doctor", "--json", "--root", self.root, *args, code=None)
        report = json.loads(result.stdout)
        assert result.exit_code == bool(report["findings"])
        assert all(finding["fix"] for finding in report["findings"])
        return report

    def place(self, agent, scope="user"):
        return host_for(agent).locate(Machine(self.root, cwd=self.project).place(agent, scope))

    def file(self, agent, scope="user"):
        """Where the host reads its hooks from."""
        settings = EXPECTED[agent].settings
        if scope == "managed":
            return self.root / settings.managed_file
        if scope == "project":
            return self.project / settings.project_file
        return self.home / settings.user_file

    def trust(self, agent):
        """Have the host trust the project. Return the file that says so."""
        trust = EXPECTED[agent].settings.trust
        content = filled(trust.content, PROJECT=self.project, PARENT=self.project.parent)
        return self.write(self.home / trust.file, content)

    def edit(self, agent, change):
        value = json.loads(self.file(agent).read_bytes())
        change(value)
        self.write(self.file(agent), value)

    def entries(self, agent, scope="user"):
        place = self.place(agent, scope)
        return host_for(agent).entries(editing.parsed(place, place.file.read_bytes()), place)

    def fire(self, agent, word, *, prompt=False, scope="user", env=None, cwd=None, under=()):
        """Run the entry for a command or a prompt, as written, through the host's shell."""
        key = EXPECTED[agent].payload.prompt_key
        payload = native(agent, PROMPT[agent], **{key: word}) if prompt else shell(agent, word)
        name = PINNED[agent].parse(payload).meta.native_event if prompt else None
        name = name or EXPECTED[agent].settings.events[0]
        (entry,) = (entry for entry in self.entries(agent, scope) if entry.event == name)
        program = host_for(agent).invocation(entry)
        program[0] = shutil.which(program[0]) or program[0]
        env = {"PATH": "/nowhere", "ACP_CODEX_VERSION": "", **(env or {})}
        return run(agent, payload, program=[*under, *program], env=env, cwd=cwd or self.project)

    def snapshot(self):
        paths = (p for top in (self.home, self.project, self.root) for p in top.rglob("*"))
        kept = (path for path in paths if not {".local", "Library"} & set(path.parts))
        return {path: path.is_file() and path.read_bytes() for path in kept}


@pytest.fixture
def box(tmp_path, monkeypatch):
    yield Sandbox(tmp_path, monkeypatch)
    monkeypatch.undo()  # a test may have broken the stopping of servers
    servers.stop({str(file.parent) for file in tmp_path.rglob("warm/*.lock")})


@pytest.fixture
def _no_canaries(monkeypatch):
    """Take each canary of `acp install` and `acp doctor` as answered, and start no process for it.

    It is for tests of what these commands read or write in a settings file, which no canary
    affects. test_a_working_chain_answers_every_canary sends real ones, to each host and scope.
    """
    monkeypatch.setattr("acp_core.install.canaries.send", lambda *arguments, **options: None)


without_canaries = pytest.mark.usefixtures("_no_canaries")


@pytest.fixture
def data(box, monkeypatch):
    """The data folder of a Claude Code hook with the policy and --record, after one call."""
    folder = box.top / "data"
    monkeypatch.setenv("ACP_HOME", str(folder))
    box.install("claude", "--record", "--no-warm", judge="policy")
    first = box.fire("claude", "ls")
    assert first.effect == "runs", first.stderr
    return folder
