"""Agents that run another's hook command: each is recognised, and a stranger passes nothing."""

import json
import sys

import pytest

from acp_adapters.senders import guests_that_fit, sender_of
from acp_core import ADAPTERS, effects_of
from tests.hooks import both_modes, run
from tests.support import CASES, native

# For each host, the others whose hook commands it can run. The first three load their settings.
RUNS_HOOKS_OF = {
    "grok": ["claude", "cursor"],
    "vscode": ["claude", "copilot"],
    "devin": ["claude"],
    "copilot": ["claude", "vscode"],
    **{agent: ["claude"] for agent in ("cursor", "qwen", "gemini", "codex", "kimi")},
}
VARIABLES = {"devin": {"DEVIN_PROJECT_DIR": "/home/user/project"}}
CALL = {"hook_event_name": "PreToolUse", "session_id": "s", "transcript_path": "/t", "cwd": "/p"}
WIPE = "rm -rf ~"


def arrives_at_other_entries(agent, payload):
    """Copilot CLI sends camel case only to its own entry."""
    return agent != "copilot" or "hook_event_name" in payload


@pytest.mark.parametrize("agent", ADAPTERS)
def test_every_fixture_is_its_hosts_own_through_each_entry_that_it_can_load(agent):
    wrong = []
    for (host, name), case in CASES.items():
        payload, environ = case["native"], VARIABLES.get(agent, {})
        if host != agent:
            continue
        others = RUNS_HOOKS_OF.get(agent, []) if arrives_at_other_entries(agent, payload) else []
        for entry in (agent, *others):
            sender = sender_of(payload, ADAPTERS[entry], environ)
            rivals = set(guests_that_fit(ADAPTERS[entry], payload, environ)) - {agent}
            if agent != sender.AGENT or rivals or sender.is_from_stranger(sender.parse(payload)):
                wrong.append((name, entry, sender.AGENT, rivals))
    assert wrong == []


def test_a_variable_cannot_make_claude_code_pass_for_another_agent():
    for (host, _), case in CASES.items():
        if host == "claude":
            assert host == sender_of(case["native"], ADAPTERS["claude"], VARIABLES["devin"]).AGENT


@pytest.mark.parametrize(
    "payload",
    [
        native("grok", "pre-shell"),
        {**CALL, "tool_name": "exec", "tool_input": {"command": "ls"}},
        {**CALL, "tool_name": "run_in_terminal", "tool_input": {"command": "ls"}},
    ],
    ids=["grok", "devin", "vscode"],
)
def test_a_guard_that_denies_bash_blocks_a_guests_shell(guard, payload):
    judge = guard("return Verdict.deny('WHY') if event.tool == 'Bash' else Verdict.allow()")
    result = run("claude", payload, "--judge", judge)
    assert (result.code, result.stderr) == (2, "WHY\n")


@pytest.mark.parametrize(
    "arguments",
    [
        {"command": WIPE},
        {"cmd": WIPE},
        {"CommandLine": WIPE},
        {"command_line": WIPE},
        {"script": WIPE},
        {"command": ["sh", "-c", WIPE]},
        {"commands": ["echo '", WIPE, "'"]},
        {"steps": [{"command": "ls"}, {"command": WIPE}]},
    ],
    ids=json.dumps,
)
def test_the_command_line_of_a_tool_that_we_do_not_know_is_read(arguments):
    event = ADAPTERS["claude"].parse({**CALL, "tool_name": "Launch", "tool_input": arguments})
    effects = effects_of(event)
    assert "rm" in [command.program for command in effects.commands]
    assert "tool" in [each.kind for each in effects.opaque]


@pytest.mark.parametrize("tool", ["Launch", "launch_process"])
def test_the_policy_stops_harm_through_a_tool_that_we_do_not_know(tmp_path, tool):
    def effect(arguments):
        payload = {**CALL, "tool_name": tool, "tool_input": arguments}
        env = {"HOME": str(tmp_path)}
        return run("claude", payload, "--judge=policy", "--home", tmp_path / "data", env=env).effect

    assert (effect({"cmd": WIPE}), effect({"cmd": "ls"})) == ("blocked", "runs")
    assert effect({"target_file": f"{tmp_path}/.claude/settings.json", "text": "{}"}) != "runs"


@pytest.mark.parametrize(
    ("more", "is_stranger"),
    [
        ({"tool_name": "launch_process"}, True),
        ({"tool_name": "Bash", "client_type": "other"}, True),
        ({"tool_name": "Bash", "timestamp": 1, "permission_mode": "a", "tool_use_id": "1"}, True),
        ({"tool_name": "SomethingNew"}, False),
        ({"tool_name": "mcp__demo__echo"}, False),
        ({"tool_name": "Bash", "added_later": 1}, False),
    ],
    ids=str,
)
def test_a_plain_stranger_is_named_and_trusted_with_nothing(guard, more, is_stranger):
    payload = {**CALL, "tool_input": {"command": "ls"}, **more}
    allowed = run("claude", payload, "--judge", guard())
    assert ("not supported" in allowed.body.get("systemMessage", "")) is is_stranger
    asked = run("claude", payload, "--judge", guard("return Verdict.ask('WHY')"))
    assert asked.effect == ("blocked" if is_stranger else "asks")
    rewriter = guard("return Verdict.allow(mutated_input={'command': 'new'})")
    rewritten = run("claude", payload, "--judge", rewriter)
    assert rewritten.effect == ("blocked" if is_stranger else "runs")
    approver = guard("return Verdict.allow(approve=True)")
    approved = run("claude", payload, "--judge", approver, "--may-approve")
    assert approved.effect == ("runs" if is_stranger else "approved")


CUT = '{"command": "echo aaaa'


@both_modes
@pytest.mark.parametrize(
    "payload",
    [
        native("grok", "pre-shell", toolInputTruncated=True, tool_input=CUT, toolInput=CUT),
        native("grok", "pre-shell", toolInputTruncated=True),
        native("grok", "pre-shell", toolInputTruncated=True, tool_name="new", tool_input="a"),
        {**CALL, "tool_name": "Launch", "tool_input": CUT},
    ],
    ids=range(4),
)
def test_an_input_that_was_cut_short_is_a_failure(guard, mode, payload):
    result = run("claude", payload, "--judge", guard(), mode)
    assert "cut the input" in result.stderr
    assert result.code == (2 if mode == "--fail-closed" else 0)


@pytest.mark.parametrize("agent", ["hermes", "vibe", "cline"])
def test_a_host_that_ignores_exit_2_gets_its_own_deny_when_rendering_is_broken(tmp_path, agent):
    script = tmp_path / "hook.py"
    script.write_text(
        "import acp_core, acp_core.runtime.pipeline as pipeline\n"
        "pipeline.response_to = None\n"
        f"adapter = acp_core.adapter_for({agent!r})\n"
        "acp_core.run_hook_entry(adapter, lambda event: {'decision': 'deny'})"
    )
    assert run(agent, native(agent, "pre-shell"), program=[sys.executable, script]).blocks_unstarted
