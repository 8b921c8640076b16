"""The cost of whole hook processes. Run it with `nox -s bench`.

The commands take turns, so that a change in the machine's load falls on all of them alike.
"""

import argparse
import os
import platform
import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from bench import ROOT, Bench, opened, server_of, sized
from processes import MEGABYTE, Process

HOOKS, EXAMPLES = ROOT / "benchmarks/hooks", ROOT / "examples"
MODES = {"cold": (), "warm": ("--warm",)}
SIZES = (1000, MEGABYTE, 10 * MEGABYTE)
TARGETS = {
    "plain guard, cold": 3.5,
    "plain guard, warm": 1.3,
    "pydantic guard, warm": 1.3,
    "guard with effects, cold": 6.5,
    "guard with effects, warm": 1.6,
    "policy, cold": 6.5,
    "policy, warm": 1.6,
    "policy, 500 rules, warm": 1.6,
    "policy, recorded, warm": 2,
}


def settings_with_rules(bench: Bench) -> str:
    """Return an empty policy.toml that has 500 rules beside it, 100 of each kind."""
    kinds = (
        'command = "git verb{n} --force"',
        'command = "tool{n} destroy"',
        'files = ["folder{n}/", "*.ext{n}"]',
        'host = "host{n}.example"',
        'mcp = "server{n}/*"',
    )
    folder = bench.top / "settings"
    (folder / "rules.d").mkdir(parents=True)
    head = '[[rule]]\nid = "rule-{n}"\ndecision = "deny"\nmessage = "No."\n'
    rules = [(head + kinds[n % len(kinds)]).format(n=n) for n in range(500)]
    (folder / "rules.d/rules.toml").write_text("\n".join(rules))
    (folder / "policy.toml").write_text("")
    return str(folder / "policy.toml")


def small_calls(bench: Bench) -> Iterator[Process]:
    go = bench.top / "guard"
    subprocess.run(["go", "build", "-o", go], cwd=EXAMPLES / "languages/go", check=True)
    subprocess.run(
        ["npm", "install", "--silent", "--prefix", bench.top, "cc-safety-net@2.4.5"], check=True
    )
    yield bench.peer("handwritten hook", sys.executable, str(HOOKS / "handwritten.py"))
    for name in ("cchooks", "agentseam", "polyhook"):
        yield bench.peer(name, sys.executable, str(HOOKS / f"on_{name}.py"))
    peer = str(bench.top / "node_modules/.bin/cc-safety-net")
    yield bench.peer("cc-safety-net", peer, "hook", "--claude-code")
    for name, flags in {
        "plain guard": [f"--judge={EXAMPLES / 'command_guard.py'}"],
        "guard with effects": ["--effects", f"--judge={HOOKS / 'effects_guard.py'}"],
        "pydantic guard": [f"--judge={HOOKS / 'pydantic_guard.py'}"],
        "Go guard": [f"--judge=exec:{go}"],
        "policy": [],
        "policy, 500 rules": [f"--judge=policy:{settings_with_rules(bench)}"],
        "policy, recorded": ["--record"],
        "Rego manifest": [f"--judge=acs:{EXAMPLES / 'acs/manifest.yaml'}"],
    }.items():
        for mode, more in MODES.items():
            yield bench.installed(f"{name}, {mode}", bench.shell(), *flags, *more)


def large_calls(bench: Bench) -> Iterator[Process]:
    plain, redactor = (f"--judge={EXAMPLES / name}.py" for name in ("command_guard", "redactor"))
    for mode, more in MODES.items():
        for what, make, flags in (
            ("allow a write", bench.write, [plain]),
            ("redact a result", bench.result, [redactor]),
            ("policy, a result", bench.result, []),
        ):
            for size in SIZES:
                yield bench.installed(f"{what} of {sized(size)}, {mode}", make(size), *flags, *more)
    for what, flags, counts in (
        ("allow", [plain], (1000, 10_000)),
        ("effects of", ["--effects", plain], (1000, 5000)),
        ("policy,", [], (100, 1000)),
    ):
        for count in counts:
            name = f"{what} a patch of {count:,} files, cold"
            yield bench.installed(name, bench.patch(count), *flags, agent="codex")


def own_judges(bench: Bench, specs: list[str]) -> Iterator[Process]:
    for spec in specs:
        for mode, more in MODES.items():
            yield bench.installed(f"`{spec}`, {mode}", bench.shell(), "--judge", spec, *more)
        name = f"`{spec}`, a patch of 200 files, cold"
        yield bench.installed(name, bench.patch(200), "--judge", spec, agent="codex")


def timed(bench: Bench, processes: list[Process], rounds: int) -> list[Process]:
    """With `python -c pass` first."""
    for process in processes:
        if process.blocks(process.stdin):
            sys.exit(f"{process.name} blocks a harmless call")
    processes, order = [bench.floor(), *processes], random.Random(0)
    for process in processes:
        process.start()
    for _ in range(rounds):
        for process in order.sample(processes, len(processes)):
            process.measure()
    return processes


def report(processes: list[Process]) -> None:
    rows = [(p, p.median, p.p95, p.cpu_seconds(), p.peak_bytes()) for p in processes]
    floor, _, _, cpu, peak = rows[0]
    spent = f"{cpu * 1000:.1f} ms of CPU and {peak / MEGABYTE:.1f} MB"
    print(f"\n{len(floor.wall)} rounds. The floor takes {spent}.\n")
    print("| Process | Median, ms | Median | p95 | CPU | Memory | Target |")
    print("|---" * 7 + "|")
    for process, *costs in rows:
        ratios = [cost / least for cost, least in zip(costs, rows[0][1:], strict=True)]
        target = TARGETS.get(process.name)
        met = f"{target}, {'met' if ratios[0] <= target else '**missed**'}" if target else ""
        cells = [process.name, f"{process.median * 1000:.1f}", *(f"{r:.2f}" for r in ratios), met]
        print(f"| {' | '.join(cells)} |")
    for process in (process for process in processes if process.server):
        server = server_of(process)
        if server["calls"] < len(process.wall) or not server["preloaded"]:
            sys.exit(f"{process.name} did not run warm: {server}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=200, help="large payloads get a tenth")
    parser.add_argument("--only", choices=("small", "large"))
    parser.add_argument("--judge", action="append", default=[], help="time this SPEC instead")
    parser.add_argument("--chart", type=lambda name: Path(name).absolute(), metavar="SVG")
    options = parser.parse_args()
    print(f"Python {platform.python_version()}, {platform.system()}, {os.cpu_count()} cores")
    with opened() as bench:
        if options.judge:
            return report(timed(bench, list(own_judges(bench, options.judge)), options.rounds))
        if options.only != "large":
            small = list(small_calls(bench))
            if idle := [each.name for each in small if not each.blocks(bench.shell("rm -rf /usr"))]:
                sys.exit(f"rm -rf is not blocked by {idle}")
            report(small := timed(bench, small, options.rounds))
            if options.chart:
                from chart import draw

                draw(small, TARGETS, options.chart)
        if options.only != "small":
            report(timed(bench, list(large_calls(bench)), max(options.rounds // 10, 2)))


if __name__ == "__main__":
    main()
