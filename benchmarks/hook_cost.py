"""The cost of whole hook processes. Run it with `nox -s bench`.

The commands take turns, so that a change in the machine's load falls on all of them alike.
"""

import argparse
import json
import os
import platform
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

from acp_core.install.places import Machine
from acp_core.install.setup import Setup

ROOT = Path(__file__).parents[1]
MEGABYTE = 1_000_000
ENVIRONMENT = {name: os.environ[name] for name in ("PATH", "ACP_JUDGE_TOKEN") if name in os.environ}


@dataclass
class Command:
    name: str
    argv: list[str]
    stdin: Path
    exit_code: int = 0
    seconds: list[float] = field(default_factory=list)

    def run(self) -> None:
        files = [
            (os.POSIX_SPAWN_OPEN, 0, str(self.stdin), os.O_RDONLY, 0),
            (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
        started = time.perf_counter()
        process = os.posix_spawn(self.argv[0], self.argv, ENVIRONMENT, file_actions=files)
        status = os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])
        self.seconds.append(time.perf_counter() - started)
        if status != self.exit_code:
            sys.exit(f"{self.name} exited with {status}, not {self.exit_code}")

    def peak_megabytes(self) -> float:
        """Measured from a bare interpreter: a child inherits the peak of whoever starts it."""
        probe = (
            "import os, sys; argv = sys.argv[1:];"
            "quiet = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_WRONLY, 0) for fd in (1, 2)];"
            "print(os.wait4(os.posix_spawn(argv[0], argv, {}, file_actions=quiet), 0)[2].ru_maxrss)"
        )
        with self.stdin.open() as stdin:
            peak = subprocess.check_output(
                [sys.executable, "-S", "-c", probe, *self.argv], stdin=stdin
            )
        return int(peak) * (1 if sys.platform == "darwin" else 1024) / MEGABYTE


def commands(folder: Path, judges: list[str]) -> list[Command]:
    def hook(name: str, agent: str, guard: str, payload: object, exit_code: int = 0) -> Command:
        file = folder / f"{len(list(folder.iterdir()))}.json"
        spec = guard if guard in (*judges, "policy") else str(ROOT / "examples" / guard)
        file.write_text(json.dumps(payload))
        script = Path(sysconfig.get_path("scripts"), f"acp-{agent}-hook")
        argv = [str(script), "--judge", spec, "--fail-closed", "--home", str(folder / "home")]
        return Command(name, [*argv, "--codex-version", "0.177.3"], file, exit_code)

    def fixture(agent: str, name: str) -> dict[str, object]:
        case = json.loads((ROOT / "tests/fixtures" / agent / f"{name}.json").read_bytes())
        return dict(case["native"])

    shell, write = fixture("claude", "PreToolUse-Bash"), fixture("claude", "PreToolUse-Write")
    patch = fixture("codex", "PreToolUse-apply_patch")
    denied = {**shell, "tool_input": {"command": "rm -rf build"}}
    line = 'print("a line of {text}")\n'

    def patch_of(count: int) -> dict[str, object]:
        """About 1 KB for each file."""
        added = f"+{line}" * 33
        files = "".join(f"*** Add File: {index}.py\n{added}" for index in range(count))
        return {**patch, "tool_input": {"command": f"*** Begin Patch\n{files}*** End Patch"}}

    found = [Command("python -c pass", [sys.executable, "-c", "pass"], Path(os.devnull))]
    for judge in judges:
        found.append(hook(f"`{judge}`, a command", "claude", judge, shell))
        found.append(hook(f"`{judge}`, a patch of 200 files", "codex", judge, patch_of(200)))
    if judges:
        return found
    setup = Setup((str(ROOT / "examples/command_guard.py"),))
    installed = hook("allow a command, as `acp install` writes it", "claude", "", shell)
    installed.argv = ["/bin/sh", "-c", setup.line(Machine().place("claude", "user"), "PreToolUse")]
    found += [
        installed,
        hook("allow a command", "claude", "command_guard.py", shell),
        hook("deny a command", "claude", "command_guard.py", denied, 2),
        hook("allow a patch of 5 files", "codex", "path_guard.py", patch),
        hook("`policy`, a command", "claude", "policy", shell),
        hook("`policy`, its result", "claude", "policy", fixture("claude", "PostToolUse-Bash")),
        hook("`policy`, a write", "claude", "policy", write),
    ]
    for size in (1, 10):
        text = line * (size * MEGABYTE // (len(json.dumps(line)) - 2))
        big_write = {**write, "tool_input": {"file_path": "big.py", "content": text}}
        result = {"stdout": f"{text}AKIA{'A' * 16}", "stderr": "", "interrupted": False}
        output = {**fixture("claude", "PostToolUse-Bash"), "tool_response": result}
        found.append(hook(f"allow a write of {size} MB", "claude", "path_guard.py", big_write))
        found.append(hook(f"redact a result of {size} MB", "claude", "redactor.py", output))
        name = f"allow a patch of {size} MB, {size * 1000:,} files"
        found.append(hook(name, "codex", "path_guard.py", patch_of(size * 1000)))
        found.append(hook(f"`policy`, a result of {size} MB", "claude", "policy", output))
        name = f"`policy`, a patch of {size * 100:,} files"
        found.append(hook(name, "codex", "policy", patch_of(size * 100)))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--judge", action="append", default=[], help="time this SPEC instead")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measured = commands(Path(folder), options.judge)
        for _ in range(options.rounds):
            for command in measured:
                command.run()
        floor = statistics.median(measured[0].seconds)
        print(f"Python {platform.python_version()}, {platform.system()}, {os.cpu_count()} cores")
        print("| Process | Median wall time | Over `python -c pass` | Peak memory |")
        print("|---|---|---|---|")
        for command in measured:
            median = statistics.median(command.seconds)
            print(
                f"| {command.name} | {median * 1000:.1f} ms | {median / floor:.2f} "
                f"| {command.peak_megabytes():.0f} MB |"
            )


if __name__ == "__main__":
    main()
