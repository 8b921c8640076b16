import pytest

from acp_core import Verdict, codex_adapter, render_escalated
from tests.support import (
    EXPECTED,
    PINNED,
    PROMPT,
    SHELL,
    START,
    STOP,
    blocking_exit,
    event,
    every_host,
    host_rows,
    native,
    person_key,
    shell,
)

ASK, DENY = Verdict.ask("WHY"), Verdict.deny("WHY")
REWRITE = Verdict.allow(mutated_input={"command": "other"})
NOBODY_TO_ASK = [
    *((agent, name, {}) for agent, name in host_rows(lambda host: host.fixtures.nobody_to_ask)),
    ("claude", "PreToolUse-Bash", {"permission_mode": "bypassPermissions"}),
    ("claude", "PreToolUse-Bash", {"permission_mode": "dontAsk"}),
    *((agent, name, {}) for agent, name in PROMPT.items()),
]


def send(agent, name, verdict, sole_gate=False, **changes):
    parsed = event(agent, name, **changes)
    return render_escalated(PINNED[agent], verdict, parsed, sole_gate=sole_gate)


@pytest.mark.parametrize(("agent", "name", "changes"), NOBODY_TO_ASK)
def test_an_ask_that_nobody_sees_is_a_deny(agent, name, changes):
    response = send(agent, name, ASK, **changes)
    assert response == send(agent, name, DENY, **changes)
    assert response.enforced
    assert response.exit_code == blocking_exit(agent, event(agent, name).event)


@pytest.mark.parametrize(("agent", "name", "changes"), NOBODY_TO_ASK)
def test_the_fallback_lets_it_run_with_a_notice_and_never_approves(
    monkeypatch, agent, name, changes
):
    monkeypatch.setenv("ACP_ASK_FALLBACK", "allow")
    response = send(agent, name, ASK, sole_gate=True, **changes)
    assert (response.exit_code, response.enforced) == (0, False)
    assert "unasked: WHY" in response.stderr
    notice = {key: response.stderr for key in [person_key(agent)] if key}
    allowed = send(agent, name, Verdict.allow()).stdout
    assert response.stdout == ({**(allowed or {}), **notice} or allowed)


@pytest.mark.parametrize("fallback", ["deny", "allow"])
def test_a_host_that_asks_is_left_to_ask(monkeypatch, fallback):
    monkeypatch.setenv("ACP_ASK_FALLBACK", fallback)
    inner = send("claude", "PreToolUse-Bash", ASK).stdout["hookSpecificOutput"]
    assert (inner["permissionDecision"], inner["permissionDecisionReason"]) == ("ask", "WHY")
    assert send("claude", "PermissionRequest-Bash", ASK, sole_gate=True).stdout == {}
    assert send("amp", "delegate-shell", ASK).exit_code == 1
    assert send("opencode", "execute.before-shell", ASK).stdout["decision"] == "ask"


@pytest.mark.parametrize(("agent", "name"), host_rows(lambda host: host.fixtures.no_rewrite))
def test_a_rewrite_that_cannot_be_carried_is_a_deny(monkeypatch, agent, name):
    monkeypatch.setenv("ACP_ASK_FALLBACK", "allow")
    for verdict in (REWRITE, Verdict.ask(mutated_input=REWRITE.mutated_input)):
        response = send(agent, name, verdict)
        assert (response.enforced, response.dropped) == (True, ("mutated_input",))
        assert 'cannot carry that rewrite. It would accept {"command": "other"}' in response.stderr
    unchanged = Verdict.allow(mutated_input=event(agent, name).input)
    assert send(agent, name, unchanged).exit_code == 0


def test_an_unpinned_codex_is_sent_that_deny_at_exit_0():
    parsed = codex_adapter.parse(native("codex", "PermissionRequest-Bash"))
    response = render_escalated(codex_adapter, REWRITE, parsed)
    assert response.stdout["hookSpecificOutput"]["decision"]["behavior"] == "deny"
    assert (response.exit_code, response.enforced) == (0, False)


@pytest.mark.parametrize("agent", PROMPT)
def test_a_rewritten_prompt_is_blocked(agent):
    assert send(agent, PROMPT[agent], Verdict.allow(mutated_input={"prompt": "other"})).enforced


@pytest.mark.parametrize("verdict", [DENY, Verdict.allow(mutated_output="T")])
def test_the_person_is_told_of_a_result_that_cannot_be_withheld(verdict):
    claude = send("claude", "PostToolUseFailure-Bash", verdict)
    cursor = send("cursor", "postToolUse-shell", verdict)
    assert "claude on PostToolUseFailure cannot stop this" in claude.stdout["systemMessage"]
    assert "cursor on postToolUse cannot stop this" in cursor.stderr
    assert not claude.enforced
    assert not cursor.enforced


def test_content_on_the_wrong_event_is_reported_and_blocks_nothing():
    late = send("claude", "PostToolUse-Bash", REWRITE)
    early = send("claude", "PreToolUse-Bash", Verdict.allow(mutated_output="T"))
    assert list(late.stdout) == list(early.stdout) == ["systemMessage"]
    assert "mutated_input was ignored" in late.stderr
    assert "mutated_output was ignored" in early.stderr


@every_host
@pytest.mark.parametrize("verdict", [DENY, ASK])
def test_an_objection_to_a_payload_with_no_event_blocks_as_pre_tool(agent, verdict):
    parsed = PINNED[agent].parse({})
    response = render_escalated(PINNED[agent], verdict, parsed)
    has_one_event = len(EXPECTED[agent].settings.events) == 1  # so the payload need not name it
    expected = send(agent, SHELL[agent], verdict if has_one_event else DENY)
    assert (response.stdout, response.exit_code) == (expected.stdout, expected.exit_code)


def test_an_observe_only_payload_with_no_event_is_not_blocked():
    parsed = codex_adapter.parse({**shell("codex", "ls"), "hook_event_name": None})
    response = render_escalated(codex_adapter, DENY, parsed)
    assert (response.stdout, response.exit_code) == ({}, 0)


@pytest.mark.parametrize(("agent", "name"), [*STOP.items(), *START.items()])
@pytest.mark.parametrize("verdict", [DENY, ASK])
def test_stop_and_session_start_are_never_blocked(agent, name, verdict):
    response = send(agent, name, verdict)
    assert (response.exit_code, response.enforced) == (0, False)
    body = response.stdout or {}
    rest = {key: value for key, value in body.items() if key != person_key(agent)}
    assert rest == EXPECTED[agent].reply.allow_other_events
    assert "is never blocked: WHY" in response.stderr
