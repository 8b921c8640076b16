"""A temporary project, and the hooks and the payloads that are timed in it."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import psutil

from processes import MEGABYTE, Process

ROOT = Path(__file__).parents[1]
_ACP = str(Path(sysconfig.get_path("scripts"), "acp"))
_LINE = 'print("a line of {text}")\n'
_FILES = {"claude": ".claude/settings.json", "codex": ".codex/hooks.json"}


class Bench:
    def __init__(self, top: Path) -> None:
        self.top, self.project, self.homes = top, top / "project", list[dict[str, str]]()
        self.project.mkdir()
        os.chdir(self.project)
        (top / "bin").mkdir()
        for program in filter(None, map(shutil.which, ("sh", "bash", "node", "opa", "jq"))):
            (top / "bin" / Path(program).name).symlink_to(program)

    def home(self) -> dict[str, str]:
        """With a PATH on which `acp` finds no real agent."""
        kept = {name: os.environ[name] for name in ("ACP_JUDGE_TOKEN",) if name in os.environ}
        own = {"PATH": f"{self.top}/bin", "HOME": mkdtemp(dir=self.top), "LANG": "C.UTF-8"}
        self.homes.append({**kept, **own})
        return self.homes[-1]

    def payload(self, name: str, agent: str = "claude", **changed: object) -> bytes:
        """One that the real agent sent."""
        case = json.loads((ROOT / "tests/fixtures" / agent / f"{name}.json").read_bytes())
        text = json.dumps({**case["native"], **changed})
        return text.replace("/home/user/project", str(self.project)).encode()

    def shell(self, command: str = "git status --short && ls src | head") -> bytes:
        return self.payload("PreToolUse-Bash", tool_input={"command": command})

    def write(self, size: int) -> bytes:
        tool_input = {"file_path": f"{self.project}/big.py", "content": _text(size)}
        return self.payload("PreToolUse-Write", tool_input=tool_input)

    def result(self, size: int) -> bytes:
        result = {"stdout": f"{_text(size)}AKIA{'A' * 16}", "stderr": "", "interrupted": False}
        return self.payload("PostToolUse-Bash", tool_response=result)

    def patch(self, count: int) -> bytes:
        """About 1 KB for each file."""
        files = "".join(f"*** Add File: {index}.py\n" + f"+{_LINE}" * 33 for index in range(count))
        command = f"*** Begin Patch\n{files}*** End Patch"
        return self.payload("PreToolUse-apply_patch", "codex", tool_input={"command": command})

    def floor(self) -> Process:
        return Process("`python -c pass`", [sys.executable, "-c", "pass"], self.home(), b"")

    def peer(self, name: str, *argv: str) -> Process:
        return Process(name, list(argv), self.home(), self.shell())

    def installed(self, name: str, stdin: bytes, *flags: str, agent: str = "claude") -> Process:
        """The entry that `acp install` writes with `flags`."""
        env = self.home()
        acp(env, "install", "--agent", agent, "--no-warm", *flags)  # a later --warm wins
        hooks = json.loads(Path(env["HOME"], _FILES[agent]).read_bytes())["hooks"]
        line = hooks[json.loads(stdin)["hook_event_name"]][0]["hooks"][0]["command"]
        process = Process(name, shlex.split(line), env, stdin)
        if "--warm" in flags:
            process.run(stdin)
            process.server = psutil.Process(server_of(process)["pid"])
        return process


def acp(env: dict[str, str], *arguments: str) -> str:
    done = subprocess.run([_ACP, *arguments], env=env, capture_output=True, text=True)
    if done.returncode and arguments[0] != "doctor":
        sys.exit(done.stdout + done.stderr)
    return done.stdout


def server_of(process: Process) -> dict[str, Any]:
    (server,) = json.loads(acp(process.env, "doctor", "--json"))["servers"]
    return dict(server)


def _text(size: int) -> str:
    return _LINE * (size // (len(json.dumps(_LINE)) - 2))


def sized(size: int) -> str:
    return f"{size // MEGABYTE} MB" if size >= MEGABYTE else f"{size // 1000} KB"


@contextmanager
def opened() -> Iterator[Bench]:
    # Not in the temporary folder, which may be in memory: the ledger's syncs are part of its cost.
    with TemporaryDirectory(dir=Path(sys.prefix).parent) as top:
        bench = Bench(Path(top))
        try:
            yield bench
        finally:
            for env in bench.homes:
                acp(env, "uninstall")
            os.chdir(ROOT)
