"""What `--lifecycle` and `--may-approve` put into the entries."""

import json
import shlex

import pytest

from acp_core.install.hosts import host_for
from tests.install.conftest import without_canaries

CLAUDE_LIKE = ({"Stop", "SubagentStop"}, {"SubagentStart", "PreCompact", "SessionEnd"})
# For each host, the events after which an agent can go on, and its other moments.
MOMENTS = {
    "claude": CLAUDE_LIKE,
    "codex": CLAUDE_LIKE,
    "qwen": CLAUDE_LIKE,
    "gemini": ({"AfterAgent"}, {"SessionEnd"}),
    "cursor": ({"stop", "subagentStop"}, {"preCompact", "sessionEnd"}),
    "copilot": ({"agentStop", "subagentStop"}, {"subagentStart", "preCompact", "sessionEnd"}),
    "opencode": ({"session.idle"}, {"subagent.start", "session.compacting"}),
    "amp-plugin": ({"agent.end"}, set()),
    "amp": (set(), set()),
}
ALL_FLAGS = ("--lifecycle", "--turn-end-timeout-ms=90000", "--max-continuations=7", "--may-approve")


def events(box, agent):
    return sorted(entry.event for entry in box.entries(agent))


@without_canaries
@pytest.mark.parametrize("agent", MOMENTS)
def test_lifecycle_registers_the_moments_and_waits_only_where_the_agent_can_go_on(box, agent):
    continuing, others = MOMENTS[agent]
    box.install(agent)
    plain = events(box, agent)
    box.install(agent, "--lifecycle", "--turn-end-timeout-ms=90000", "--max-continuations=7")
    assert events(box, agent) == sorted([*plain, *continuing, *others])
    for entry in box.entries(agent):
        settings = entry.settings
        assert (settings.turn_end_timeout_ms, settings.max_continuations) == (90_000, 7)
        assert (settings.lifecycle, settings.problems) == (True, [])
        if agent != "amp":  # its delegate has no timeout
            waits_ms = 110_000 if entry.event in continuing else 30_000
            assert host_for(agent).timeout_ms(entry) == waits_ms
        if entry.event in continuing | others:
            assert not settings.fail_closed
            assert not entry.fields.get("onFailure")
            assert not entry.fields.get("failClosed")
    box.install(agent)
    assert events(box, agent) == plain


@without_canaries
@pytest.mark.parametrize("agent", MOMENTS)
def test_may_approve_reaches_each_entry_and_registers_a_host_s_own_event(box, agent):
    box.install(agent)
    plain = events(box, agent)
    assert not any(entry.settings.may_approve for entry in box.entries(agent))
    box.install(agent, "--may-approve")
    assert events(box, agent) == sorted(plain + (["PermissionRequest"] if agent == "qwen" else []))
    assert all(entry.settings.may_approve for entry in box.entries(agent))


@without_canaries
def test_record_and_lifecycle_register_an_event_once(box):
    box.install("claude", "--record", "--lifecycle")
    assert events(box, "claude").count("Stop") == 1


@without_canaries
def test_dropped_flags_are_named_and_can_be_kept(box):
    box.install("claude", *ALL_FLAGS)
    before = [entry.fields for entry in box.entries("claude")]
    (result,) = json.loads(box.install("claude", "--json").stdout)["results"]
    assert result["dropped"] == [flag.replace("=", " ") for flag in ALL_FLAGS]
    box.acp(*shlex.split(result["keep_command"])[1:])
    assert [entry.fields for entry in box.entries("claude")] == before


@pytest.mark.parametrize("agent", ["claude", "qwen", "opencode"])
def test_the_doctor_passes_such_entries(box, agent):
    box.install(agent, *ALL_FLAGS)
    report = box.doctor()
    (checked,) = report["checked"]
    assert (report["findings"], checked["answered"]) == ([], checked["entries"])


@without_canaries
@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda hooks: hooks.pop("Stop"), "incomplete"),
        (lambda hooks: hooks.pop("PermissionRequest"), "incomplete"),
        (lambda hooks: hooks["Stop"][0]["hooks"][0].update(timeout=30_000), "timeout"),
    ],
)
def test_the_doctor_reports_a_missing_event_and_a_short_timeout(box, change, code):
    box.install("qwen", *ALL_FLAGS)
    box.edit("qwen", lambda value: change(value["hooks"]))
    assert [finding["code"] for finding in box.doctor()["findings"]] == [code]
