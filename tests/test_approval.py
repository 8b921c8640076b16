"""`--may-approve`: when a verdict's `approve` counts, and to which hosts it is sent."""

import pytest
from click.testing import CliRunner

from acp_core import ADAPTERS, Verdict, render_escalated
from acp_core.cli import main
from acp_core.testing import Guard
from tests.hooks import run
from tests.support import CASES, native, patch

APPROVE, ALLOW = "return Verdict.allow(approve=True)", "return Verdict.allow()"
REWRITE = "return Verdict.allow(mutated_input={'command': 'new'})"
CALL = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}
OPENCODE = {"event": "execute.before", "tool": "shell", "input": {"command": "ls"}}
APPROVING_EVENTS = {
    ("claude", "PreToolUse"),
    ("qwen", "PermissionRequest"),
    ("opencode", "execute.before"),
}


@pytest.fixture
def hook(guard):
    def hook(agent, payload, *bodies, flags=("--may-approve",)):
        judges = [f"--judge={guard(body, name=f'g{n}.py')}" for n, body in enumerate(bodies)]
        return run(agent, payload, *judges, *flags)

    return hook


def decision(result):
    return result.body.get("hookSpecificOutput", {}).get("permissionDecision")


@pytest.mark.parametrize(
    ("agent", "payload", "reply"),
    [
        (
            "claude",
            CALL,
            {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}},
        ),
        (
            "qwen",
            {**CALL, "hook_event_name": "PermissionRequest", "tool_name": "run_shell_command"},
            {
                "hookSpecificOutput": {
                    "hookEventName": "PermissionRequest",
                    "decision": {"behavior": "allow"},
                }
            },
        ),
        ("opencode", OPENCODE, {"decision": "allow", "approve": True}),
    ],
)
def test_an_approval_is_sent_only_with_the_flag(hook, agent, payload, reply):
    assert hook(agent, payload, APPROVE).body == reply
    abstains = hook(agent, payload, ALLOW).body
    assert hook(agent, payload, APPROVE, flags=()).body == abstains != reply


def test_on_every_other_event_of_every_host_it_is_a_plain_allow(monkeypatch):
    monkeypatch.setenv("ACP_MAY_APPROVE", "1")
    approved = set()
    for agent, name in CASES:
        adapter = ADAPTERS[agent]
        event = adapter.parse(native(agent, name))
        replies = (
            render_escalated(adapter, Verdict.allow(approve=yes), event) for yes in (True, None)
        )
        if next(replies) != next(replies):
            approved.add((agent, event.meta.native_event))
    assert (
        {("claude", "PreToolUse"), ("opencode", "execute.before")} <= approved <= APPROVING_EVENTS
    )


@pytest.mark.parametrize(
    "more",
    [
        {"tool_input": {"command": "ls", "dangerouslyDisableSandbox": True}},
        {"permission_mode": "plan"},
        {"tool_name": "ExitPlanMode"},
        {"timestamp": "2026-01-01T00:00:00Z"},  # Copilot CLI, which loads Claude Code's settings
    ],
)
def test_it_is_not_sent_where_it_would_do_more_than_skip_a_prompt(hook, more):
    assert hook("claude", CALL | more, APPROVE).body == {}


def test_a_rewrite_cannot_take_an_approved_call_out_of_the_sandbox(hook):
    body = """return Verdict.allow(
        approve=True, mutated_input={**event.input, 'dangerouslyDisableSandbox': True})"""
    assert decision(hook("claude", CALL, body)) is None


@pytest.mark.parametrize(
    ("bodies", "expected"),
    [
        ((APPROVE, ALLOW), "allow"),
        ((ALLOW, APPROVE), "allow"),
        (("return Verdict.allow(approve=False)",), None),
        ((APPROVE, "return Verdict.ask('?')"), "ask"),
        (("return Verdict.deny('no')", APPROVE), "deny"),
        (("return {'decision': 'ask', 'approve': True}",), "ask"),
        (("return {'decision': 'allow', 'approve': 'yes'}",), None),
        ((APPROVE, "raise RuntimeError"), None),
        (("raise RuntimeError", APPROVE), None),
        ((APPROVE, "os._exit(0)"), None),
        ((APPROVE, REWRITE), None),
        ((REWRITE, APPROVE), "allow"),
        ((APPROVE, "return Verdict.allow(mutated_input=event.input)"), "allow"),
        ((REWRITE.replace("allow(", "allow(approve=True, "),), "allow"),
    ],
)
def test_it_counts_only_if_nothing_objected_failed_or_changed_the_call_later(
    hook, bodies, expected
):
    result = hook("claude", CALL, *bodies)
    assert decision(result) == expected
    assert ('"updatedInput": {"command": "new"}' in result.stdout) == ("'new'" in str(bodies))


def test_an_ask_that_passes_unasked_is_not_approved(hook):
    flags = ("--may-approve", "--ask-fallback=allow")
    call = {**CALL, "permission_mode": "dontAsk"}
    assert decision(hook("claude", call, APPROVE, "return Verdict.ask()", flags=flags)) is None


@pytest.mark.parametrize(("second", "approved"), [("b.md", True), ("b.py", None)])
def test_every_target_must_be_approved(hook, second, approved):
    text = patch("*** Add File: a.md", "+a", f"*** Add File: {second}", "+b")
    call = {**OPENCODE, "tool": "patch", "input": {"patchText": text}}
    body = "return Verdict.allow(approve=event.file_path.endswith('.md'))"
    assert hook("opencode", call, body).body.get("approve") is approved


def test_a_guard_is_tested_on_every_host(guard):
    judge = guard("return Verdict.allow(approve=event.command == 'ls')")
    outcomes = Guard(judge, may_approve=True).shell("ls")
    outcomes.assert_approved()
    outcomes.assert_allowed()
    assert {agent for agent in outcomes if outcomes[agent].approved} == {
        "claude",
        "qwen",
        "opencode",
    }
    with pytest.raises(AssertionError, match="should be left to the host's prompt"):
        outcomes.assert_not_approved()
    other = Guard(judge, may_approve=True).shell("ls; rm x")
    other.assert_not_approved()
    with pytest.raises(AssertionError, match="should be approved"):
        other.assert_approved()


@pytest.mark.parametrize(
    ("flags", "row"),
    [
        (["--may-approve"], "claude\tapprove\truns with no prompt"),
        ([], "claude\tapprove\truns\tAn approval counts only with --may-approve."),
    ],
)
def test_acp_try_shows_an_approval(guard, flags, row):
    arguments = ["try", "--judge", guard(APPROVE), "--shell=ls", "--agent=claude", *flags]
    assert CliRunner().invoke(main, arguments).output.splitlines()[1].strip() == row
