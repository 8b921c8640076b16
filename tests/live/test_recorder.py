"""The recorder in the real agents."""

import json
import re
import shutil

import pytest

from acp_contract._settings import SETTINGS

DENY = "if marked: return Verdict.deny('Not this one.')"


def recorded(scene):
    scene.guard(DENY, "--record")
    scene.turn(scene.driver.shell("echo hello"), scene.driver.shell("touch blocked"))
    assert not scene.has("blocked")


# test_everyday.py records a turn of every agent. A plugin must also wait for the last event.
@pytest.mark.parametrize("release", ["claude-code", "opencode-1", "opencode-2"])
def test_a_turn_is_recorded(scenes, release):
    recorded(scene := scenes(release))
    events = json.loads(scene.acp("ledger", "show", "--json").output)
    calls = [(e["decision"], e["delivered"]) for e in events if e["event_kind"] == "pre_tool"]
    assert calls == [("allow", "runs"), ("deny", "blocked")]
    assert not any("failure" in event for event in events)
    lifecycle = [*SETTINGS[scene.build.agent]["lifecycle"], "session.execution.succeeded"]
    assert any(event["event"] in lifecycle for event in events)
    assert scene.acp("ledger", "verify").status == 0


def test_two_agents_appear_in_the_report(scenes):
    first, second = scenes("claude-code"), scenes("codex")
    recorded(first)
    shutil.copytree(first.home / ".local/share/acp", second.home / ".local/share/acp")
    recorded(second)
    file = second.project / "report.html"
    assert second.acp("ledger", "report", "-o", str(file)).status == 0
    assert file.stat().st_mode & 0o777 == 0o600
    page = file.read_text("utf-8")
    events = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])["events"]
    blocked = [each for each in events if each["judgements"][0]["outcome"] == "blocked"]
    assert [(each["agent"], each["summary"]) for each in blocked] == [
        ("claude", "touch blocked"),
        ("codex", "touch blocked"),
    ]
