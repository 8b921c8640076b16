"""Measures the CPU time of a report of 5,000 events: `python -m tests.live.report_speed`."""

import os
import statistics
import subprocess
import tempfile
from pathlib import Path

from tests.hooks import SCRIPTS
from tests.live.browser import chromium
from tests.recorder.handwritten import denied, event, write
from tests.support import ROOT

EVENTS, RUNS = 5000, 5
NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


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


def page_times(page, address):
    """Yield each step with the milliseconds of CPU that it takes on the page's main thread."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    steps = {
        "open": lambda: page.goto(address),
        "first search": lambda: page.fill("#search", "e"),
        "next search": lambda: page.fill("#search", "er"),
        "filter": lambda: page.select_option("#agent", "claude"),
    }
    before = 0
    for name, step in steps.items():
        step()
        page.evaluate(NEXT_FRAME)
        metrics = session.send("Performance.getMetrics")["metrics"]
        used = next(each["value"] for each in metrics if each["name"] == "TaskDuration")
        yield name, (used - before) * 1000
        before = used


def measure(browser, folder, per_conversation):
    write(folder, events(per_conversation))
    file, before = folder / "report.html", os.times()
    environment = os.environ | {"ACP_HOME": str(folder), "HOME": str(folder)}
    command = [SCRIPTS / "acp", "ledger", "report", "-o", file]
    subprocess.run(command, env=environment, capture_output=True, check=True)
    after, size = os.times(), file.stat().st_size / 1e6
    used = after.children_user + after.children_system
    used -= before.children_user + before.children_system
    print(f"{per_conversation:,} events in each conversation: {size:.1f} MB in {used:.1f} s")
    times = {}
    for _ in range(RUNS):
        with browser.new_page() as page:
            for name, milliseconds in page_times(page, file.as_uri()):
                times.setdefault(name, []).append(milliseconds)
    for name, each in times.items():
        print(f"  {name}: {statistics.median(each):.0f} ms")


if __name__ == "__main__":
    with chromium() as started, tempfile.TemporaryDirectory() as top:
        for size in (1, 100, EVENTS):
            measure(started, Path(top, str(size)), size)
