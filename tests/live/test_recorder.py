"""The recorder in the real agents, and its report in a real browser."""

import json
import shutil

import pytest
from playwright.sync_api import sync_playwright

from acp_contract._settings import SETTINGS

DENY = "if marked: return Verdict.deny('Not this one.')"
MARKUP = "</script><img src=x onerror=document.title=1>"
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]


def recorded(scene):
    scene.guard(DENY, "--record")
    scene.turn(scene.driver.shell(f"echo '{MARKUP}'"), scene.driver.shell("touch blocked"))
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
    program = shutil.which("chromium") or shutil.which("google-chrome")
    assert program, "Chromium is not on PATH"
    with sync_playwright() as playwright:
        page, seen = playwright.chromium.launch(executable_path=program, args=QUIET).new_page(), []
        page.on("request", lambda request: seen.append(request.url))
        page.on("console", lambda message: seen.append(message.text))
        page.on("pageerror", lambda error: seen.append(error))
        page.goto(file.as_uri())
        assert "The chain verified" in page.inner_text("#chain")
        assert page.locator(".conversation strong").all_inner_texts() == ["codex", "claude"]
        assert (MARKUP in page.inner_text("main"), page.locator("img").count()) == (True, 0)
        page.select_option("#decision", "deny")
        assert page.locator(".event").count() == 2
        page.select_option("#agent", "codex")
        page.click(".event > summary")
        assert "command: touch blocked" in page.locator(".event pre").first.inner_text()
        for field, value in (("#search", "absent"), ("#until", "2001-01-01T00:00")):
            page.fill(field, value)
            assert page.inner_text("#count") == "No event matches."
            page.fill(field, "")
            assert page.locator(".event").count() == 1
        assert seen == [file.as_uri()]
