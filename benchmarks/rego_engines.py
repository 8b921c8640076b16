"""Time the example manifests on OPA and on the embedded engine. It needs both.

usage: python benchmarks/rego_engines.py
"""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from acp_core.acs.opa import Opa
from acp_core.acs.posting import Poster
from acp_core.judges.manifest import find_opa

EXAMPLES = Path(__file__).parents[1] / "examples"
CALL = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}


def report(name: str, on_opa: Callable[[], object], embedded: Callable[[], object]) -> None:
    """Print the median of each, taking turns so that both meet the same load."""
    times: list[list[float]] = [[], []]
    for _ in range(9):
        for run, found in zip((on_opa, embedded), times, strict=True):
            start = time.perf_counter()
            run()
            found.append((time.perf_counter() - start) * 1000)
    print(f"| {name} | " + " | ".join(f"{statistics.median(each):.0f} ms" for each in times) + " |")


def hook(option: str) -> None:
    judge = f"acs:{EXAMPLES / 'acs/manifest.yaml'},{option}"
    argv = [sys.executable, "-m", "acp_core.hook", "claude", "--judge", judge]
    subprocess.run(argv, input=json.dumps(CALL).encode(), capture_output=True, check=True)


def evaluation(name: str, file: str, query: str, given: object) -> None:
    invocation = {"query": query, "canonical_input": json.dumps(given)}
    config = {"adapter_config": {"data": str(EXAMPLES / file)}}
    opa, embedded = Opa(find_opa(None, {}), Poster()), Opa(None, Poster(), embedded=True)
    report(name, *(partial(each.evaluate, invocation | config) for each in (opa, embedded)))


def main() -> None:
    print("| Call | OPA | Embedded |\n|---|---|---|")
    options = (f"opa_path={find_opa(None, {})}", "engine=embedded")
    report("A whole hook process, for `ls`", *(partial(hook, option) for option in options))
    for name, rule, value in (
        ("Its evaluation alone", "call", {"command": "ls"}),
        ("Redacting a result of 500 KB", "result", "some text\n" * 50_000),
    ):
        given = {"policy_target": {"value": value}}
        evaluation(name, "acs/guard.rego", f"data.guard.{rule}", given)
    files = [{"use": "read", "path": f"/project/{number}"} for number in range(100)]
    evaluation(
        "`protect_secrets.rego` on 100 files",
        "languages/rego/protect_secrets.rego",
        "data.protect_secrets.verdict",
        {"snapshot": {"metadata": {"cwd": "/project"}, "effects": {"files": files}}},
    )


if __name__ == "__main__":
    main()
