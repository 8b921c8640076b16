"""Whether an append costs the same in a large ledger, and what it takes to read a whole one."""

import argparse
import json
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from acp_core.recorder.store import opened
from acp_core.recorder.vault import Packed, Vault

ROOT, SCRIPTS = Path(__file__).parents[1], Path(sysconfig.get_path("scripts"))
CASE = json.loads((ROOT / "tests/fixtures/claude/PreToolUse-Bash.json").read_bytes())
PAYLOAD = {"event": CASE["event"], "native": CASE["native"], "verdict": {"decision": "allow"}}
HOOK = [str(SCRIPTS / "acp-claude-hook"), "--judge", str(ROOT / "examples/command_guard.py")]
# A child inherits the peak of whoever starts it, so a bare interpreter does.
USAGE = (
    "import os, sys; _, status, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], "
    "os.environ), 0); print(used.ru_utime + used.ru_stime, used.ru_maxrss // 1000); "
    "sys.exit(bool(status))"
)
# The searches find nothing, and so read every payload.
READERS = ("stats", "verify", "show --text absent", "show --file absent")


def event(index: int) -> tuple[dict[str, Any], Packed]:
    """Return a record's fields and payload, as a hook writes them.

    Calls and results take turns, and a conversation has 100 of them. No two calls have the same
    command, and one call in 25 would be stopped in shadow.
    """
    call, is_result = divmod(index, 2)
    fields: dict[str, Any] = {
        "agent": "claude",
        "session_id": str(uuid.UUID(int=index // 100)),
        "event": "PostToolUse" if is_result else "PreToolUse",
        "tool_name": "Bash",
        "event_kind": "post_tool" if is_result else "pre_tool",
        "decision": "allow",
        "delivered": "runs",
        "exit_code": 0,
        "enforced": False,
        "duration_ms": 12,
        "project": "project",
        "guard_digest": "0123456789abcdef",
        "shadow": True,
        "would_deliver": "runs",
    }
    if index % 50 == 0:
        rules = [f"team.rule-{call % 7}"]
        fields |= {"decision": "ask", "would_deliver": "asks", "rules": rules, "judge": "policy"}
    called = {**CASE["event"], "input": {"command": f"grep -n TODO src/file{call}.py | head"}}
    return fields, Packed({**PAYLOAD, "event": called})


def append(folder: str, events: Iterable[tuple[dict[str, Any], Packed]]) -> None:
    """Append events to a ledger in one transaction."""
    with opened(folder, creates=True) as ledger, ledger.writing():
        for fields, packed in events:
            Vault(ledger).append(fields, packed, {})


def time_writing(folders: dict[int, str]) -> None:
    """Print the median time of an append, and of a hook with and without `--record`."""
    payload, one = json.dumps(CASE["native"]).encode(), [event(0)]
    times: dict[tuple[int, str], list[float]] = {}
    for _ in range(40):
        for size, folder in folders.items():
            hook = [*HOOK, "--home", folder, "--fail-closed"]
            for name, flags in (("append", None), ("hook", []), ("recording", ["--record"])):
                started = time.perf_counter()
                if flags is None:
                    append(folder, one)
                else:
                    subprocess.run(hook + flags, input=payload, capture_output=True, check=True)
                times.setdefault((size, name), []).append(time.perf_counter() - started)
    for (size, name), seconds in times.items():
        print(f"{size:,} records, {name}: {statistics.median(seconds) * 1e3:.1f} ms", flush=True)


def time_reading(size: int, folder: str, command: str) -> None:
    """Print the time, the CPU time and the peak memory of one `acp ledger` command."""
    argv = [sys.executable, "-S", "-c", USAGE, str(SCRIPTS / "acp"), "ledger", *command.split()]
    started = time.perf_counter()
    done = subprocess.run(
        argv, env={"ACP_HOME": folder, "HOME": folder}, capture_output=True, text=True, check=True
    )
    taken, (cpu, peak) = time.perf_counter() - started, done.stdout.split()[-2:]
    print(
        f"{size:,} records, {command}: {taken:.1f} s, {float(cpu):.1f} s of CPU, {peak} MB",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=100_000)
    sizes = (1000, parser.parse_args().records)
    with tempfile.TemporaryDirectory() as top:
        folders = {size: f"{top}/{size}" for size in sizes}
        for size, folder in folders.items():
            append(folder, map(event, range(size)))
        time_writing(folders)
        for size, folder in folders.items():
            for command in READERS:
                time_reading(size, folder, command)


if __name__ == "__main__":
    main()
