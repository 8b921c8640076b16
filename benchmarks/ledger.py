"""Whether an append costs the same in a large ledger, and `verify` takes the same memory."""

import argparse
import json
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

from acp_core.recorder.store import opened
from acp_core.recorder.vault import Packed, Vault

ROOT, SCRIPTS = Path(__file__).parents[1], Path(sysconfig.get_path("scripts"))
CASE = json.loads((ROOT / "tests/fixtures/claude/PreToolUse-Bash.json").read_bytes())
PACKED = Packed({"event": CASE["event"], "native": CASE["native"]})
HOOK = [str(SCRIPTS / "acp-claude-hook"), "--judge", str(ROOT / "examples/command_guard.py")]
# A child inherits the peak of whoever starts it, so a bare interpreter does.
PEAK = (
    "import os, sys; _, status, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], "
    "os.environ), 0); print(used.ru_maxrss // 1000); sys.exit(bool(status))"
)


def append(folder: str, count: int) -> None:
    """In one transaction, and in conversations of 100 events."""
    with opened(folder, creates=True) as ledger, ledger.writing():
        for index in range(count):
            Vault(ledger).append({"agent": "claude", "session_id": str(index // 100)}, PACKED, {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    sizes = (1000, parser.parse_args().records)
    payload = json.dumps(CASE["native"]).encode()
    with tempfile.TemporaryDirectory() as top:
        times: dict[tuple[int, str], list[float]] = {}
        for size in sizes:
            append(f"{top}/{size}", size)
        for _ in range(40):
            for size in sizes:
                hook = [*HOOK, "--home", f"{top}/{size}", "--fail-closed"]
                for name, flags in (("append", None), ("hook", []), ("recording", ["--record"])):
                    started = time.perf_counter()
                    if flags is None:
                        append(f"{top}/{size}", 1)
                    else:
                        subprocess.run(hook + flags, input=payload, capture_output=True, check=True)
                    times.setdefault((size, name), []).append(time.perf_counter() - started)
        for (size, name), seconds in times.items():
            print(
                f"{size:,} records, {name}: {statistics.median(seconds) * 1e3:.1f} ms", flush=True
            )
        for size in sizes:
            started = time.perf_counter()
            argv = [sys.executable, "-S", "-c", PEAK, str(SCRIPTS / "acp"), "ledger", "verify"]
            printed = subprocess.check_output(argv, env={"ACP_HOME": f"{top}/{size}"}, text=True)
            taken, peak = time.perf_counter() - started, printed.split()[-1]
            print(f"{size:,} records, verify: {taken:.1f} s, {peak} MB", flush=True)


if __name__ == "__main__":
    main()
