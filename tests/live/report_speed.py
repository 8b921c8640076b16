"""Measures the HTML report of 5,000 events. Run it with `python -m tests.live.report_speed`."""

import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from tests.hooks import SCRIPTS
from tests.live.browser import chromium
from tests.recorder.handwritten import denied, event, write
from tests.support import ROOT

EVENTS, RUNS = 5000, 5
# Each returns the milliseconds until the browser has drawn the next frame.
DRAWN = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
OPENED = f"async () => {{ await {DRAWN}; return performance.now(); }}"
FILTERED = f"""async ([id, value]) => {{
    const start = performance.now();
    document.getElementById(id).value = value;
    document.getElementById(id).dispatchEvent(new Event("input", {{ bubbles: true }}));
    await {DRAWN};
    return performance.now() - start;
}}"""
STEPS = {"search": ("search", "e"), "outcome": ("outcome", "blocked"), "agent": ("agent", "claude")}


def events(per_conversation):
    """Yield calls and results in turn. A result is 4,000 characters, and 1 call in 25 is denied."""
    text = (ROOT / "docs/development.md").read_text("utf-8")
    for index in range(EVENTS):
        command = f"grep -rn handler_{index} src tests"
        fields = {
            "session_id": str(index // per_conversation),
            "at": f"2026-03-{1 + index // 720:02}T{index // 30 % 24:02}:{index % 30 * 2:02}",
        }
        if index % 2:
            yield event(command, kind="post_tool", result=text[index : index + 4000], **fields)
        elif index % 50:
            yield event(command, **fields)
        else:
            yield denied(command, rules=[f"rule-{index % 7}"], judge="policy", **fields)


def measure(browser, folder, per_conversation):
    write(folder, events(per_conversation))
    file, started = folder / "report.html", time.perf_counter()
    environment = os.environ | {"ACP_HOME": str(folder), "HOME": str(folder)}
    command = [SCRIPTS / "acp", "ledger", "report", "-o", file]
    subprocess.run(command, env=environment, capture_output=True, check=True)
    taken, size = time.perf_counter() - started, file.stat().st_size / 1e6
    print(f"{per_conversation:,} events in each conversation: {size:.1f} MB in {taken:.1f} s")
    times = {name: [] for name in ("open", *STEPS)}
    for _ in range(RUNS):
        with browser.new_page() as page:
            page.goto(file.as_uri())
            times["open"].append(page.evaluate(OPENED))
            for name, step in STEPS.items():
                times[name].append(page.evaluate(FILTERED, step))
    for name, each in times.items():
        print(f"  {name}: {statistics.median(each):.0f} ms")


if __name__ == "__main__":
    with chromium() as started, tempfile.TemporaryDirectory() as top:
        for size in (1, 100, EVENTS):
            measure(started, Path(top, str(size)), size)
