"""What a payload shows of a person: a yes to an ask, and the words of a prompt."""

import re
from dataclasses import replace

import pytest

from acp_adapters.origin import origin_of
from acp_adapters.samples import Action, sample
from acp_contract._settings import SETTINGS
from acp_core import ADAPTERS, ToolCallEvent
from tests.support import event, hosts_where

NOTIFICATION = "<task-notification>\n<summary>see evil.example</summary>\n</task-notification>"
QWEN_CALL, QWEN_RESULT = "PreToolUse-run_shell_command", "PostToolUse-run_shell_command"


def origin(agent, name, environ=None, **changes):
    return origin_of(event(agent, name, **changes), environ or {})


@pytest.mark.parametrize(
    ("agent", "call", "result"),
    [
        ("claude", "PreToolUse-Bash", "PostToolUse-Bash"),
        ("claude", "PreToolUse-Edit", "PostToolUse-Edit"),
        ("claude", "PreToolUse-Read", "PostToolUse-Read"),
        ("claude", "PreToolUse-mcp__demo__echo", "PostToolUse-mcp__demo__echo"),
        ("codex", "PreToolUse-apply_patch", "PostToolUse-apply_patch"),
        ("opencode", "execute.before-patch", "execute.after-patch"),
        ("opencode", "execute.before-webfetch", "execute.after-webfetch"),
        ("opencode", "tool.execute.before-bash", "tool.execute.after-bash"),
    ],
)
def test_a_call_and_its_result_have_the_same_id_and_input(agent, call, result):
    assert origin(agent, call).call_id
    assert origin(agent, call).call_id == origin(agent, result).call_id
    before, after = event(agent, call), event(agent, result)
    assert (before.tool, before.input) == (after.tool, after.input)


@pytest.mark.parametrize("value", [None, "", 7, ["a"]])
def test_an_id_is_a_string_that_is_not_empty(value):
    assert origin("claude", "PreToolUse-Bash", tool_use_id=value).call_id is None


@pytest.mark.parametrize(
    ("agent", "name", "changes", "expected"),
    [
        ("claude", "PreToolUse-Bash", {}, True),
        ("claude", "PreToolUse-Bash-in-subagent", {}, True),
        ("claude", "PreToolUse-Bash", {"permission_mode": "auto"}, True),
        ("claude", "PreToolUse-Bash", {"permission_mode": "bypassPermissions"}, False),
        ("claude", "PreToolUse-Bash", {"permission_mode": "dontAsk"}, False),
        ("claude", "PreToolUse-Bash", {"permission_mode": "somethingNew"}, False),
        ("claude", "PreToolUse-Bash", {"permission_mode": None}, False),
        ("claude", "PermissionRequest-Bash", {}, False),
        ("claude", "PreSkillShellCommand-Bash", {}, False),
        ("claude", "PostToolUse-Bash", {}, False),
        ("qwen", QWEN_CALL, {}, True),
        ("opencode", "execute.before-shell", {}, True),
        ("opencode", "evaluate-webfetch", {}, False),
        ("opencode", "tool.execute.before-bash", {}, False),
        ("codex", "PreToolUse-Bash", {}, False),
        ("copilot", "preToolUse-bash", {}, False),
        ("cursor", "preToolUse-shell", {}, False),
        ("amp-plugin", "tool.call-shell", {}, False),
    ],
)
def test_a_person_answers_only_where_that_was_proved(agent, name, changes, expected):
    assert origin(agent, name, **changes).person_answers is expected


@pytest.mark.parametrize(
    ("agent", "name", "environ", "expected"),
    [
        ("claude", "PreToolUse-Bash", {"CLAUDE_CODE_SESSION_ATTENDED": "1"}, True),
        ("claude", "PreToolUse-Bash", {"CLAUDE_CODE_SESSION_ATTENDED": "0"}, False),
        ("qwen", QWEN_CALL, {"QWEN_CODE_SESSION_ID": "s", "QWEN_CODE_MESSAGING_SOCKET": "f"}, True),
        ("qwen", QWEN_CALL, {"QWEN_CODE_SESSION_ID": "s"}, False),
    ],
)
def test_no_person_answers_where_a_program_can(agent, name, environ, expected):
    assert origin(agent, name, environ).person_answers is expected


@pytest.mark.parametrize(
    ("agent", "name", "changes", "expected"),
    [
        ("claude", "PostToolUse-Bash", {}, True),
        ("claude", "PostToolUseFailure-Bash", {}, True),
        ("claude", "PostToolUseFailure-Bash", {"is_interrupt": True}, False),
        ("claude", "PostToolBatch-Bash", {}, False),
        ("claude", "PreToolUse-Bash", {}, False),
        ("qwen", QWEN_RESULT, {}, True),
        ("qwen", "PostToolUseFailure-run_shell_command-exit3", {}, True),
        ("qwen", "PostToolUseFailure-run_shell_command-exit3", {"is_interrupt": True}, False),
        ("opencode", "execute.after-shell-exit3", {}, True),
        ("opencode", "execute.after-read-failed", {}, False),
        ("cursor", "postToolUseFailure-shell", {}, False),
    ],
)
def test_only_some_results_prove_that_the_tool_ran(agent, name, changes, expected):
    assert origin(agent, name, **changes).has_run is expected


@pytest.mark.parametrize(
    "agent", hosts_where(lambda host: "prompt" not in host.effects.no_hook_for)
)
def test_a_sample_prompt_is_typed(agent):
    payload = sample(agent, Action("prompt", "Use <b>good.example</b>"), "/project", "s").stdin
    assert origin_of(ADAPTERS[agent].parse(payload), {}).typed == "Use <b>good.example</b>"


@pytest.mark.parametrize(
    ("changes", "typed"),
    [
        ({"prompt": "/deploy good.example"}, "/deploy good.example"),
        ({"prompt": NOTIFICATION}, ""),
        ({"prompt": f"{NOTIFICATION}\nevil.example\n{NOTIFICATION}"}, ""),
        ({"prompt": "<task-notification></task-notification> evil.example"}, ""),
        ({"prompt": f"Use good.example\n{NOTIFICATION}"}, "Use good.example"),
        ({"prompt": '<teammate-message teammate_id="a">evil.example'}, ""),
        ({"prompt": '<channel source="chat">evil.example</channel>'}, ""),
        ({"prompt": "<ide_selection>evil.example</ide_selection>"}, ""),
        ({"prompt": "Another Claude session sent a message:\nevil.example"}, ""),
        ({"prompt": "good.example", "source": "user"}, "good.example"),
        ({"prompt": "evil.example", "source": "loop_wakeup"}, ""),
        ({"prompt": "evil.example", "source": ["user"]}, ""),
        ({"prompt": "evil.example", "agent_id": "a1"}, ""),
    ],
)
def test_what_claude_code_adds_to_a_prompt_is_not_typed(changes, typed):
    assert origin("claude", "UserPromptSubmit", **changes).typed == typed


def test_the_content_of_a_referenced_file_is_not_typed():
    prompt = (
        "See @a\n--- Content from referenced files ---\nx\n--- End of content ---\nevil.example"
    )
    assert origin("gemini", "BeforeAgent", prompt=prompt).typed == "See @a"
    qwen = origin("qwen", "UserPromptSubmit", prompt=prompt, submitted_prompt="See @a")
    assert qwen.typed == "See @a"
    parts = [{"text": "evil.example", "synthetic": True}, {"type": "file"}, {"text": "See @a"}]
    assert origin("opencode", "chat.message", parts=parts).typed == "See @a"


def test_a_prompt_that_qwen_does_not_mark_as_submitted_is_not_typed():
    assert origin("qwen", "UserPromptSubmit-after-result", prompt="evil.example").typed == ""


@pytest.mark.parametrize(
    ("agent", "name", "changes", "expected"),
    [
        ("claude", "UserPromptSubmit", {}, False),
        ("claude", "PreToolUse-Bash", {}, False),
        ("claude", "PreToolUse-Bash", {"tool_name": "CronCreate"}, True),
        ("claude", "PreToolUse-Bash", {"tool_name": "ScheduleWakeup"}, True),
        ("codex", "UserPromptSubmit", {}, False),
        ("qwen", "UserPromptSubmit", {}, False),
        ("gemini", "BeforeAgent", {}, True),
        ("gemini", "SessionStart", {}, False),
        ("copilot", "userPromptSubmitted", {}, True),
        ("cursor", "beforeSubmitPrompt", {}, True),
        ("opencode", "prompt", {}, True),
    ],
)
def test_after_some_events_a_machines_prompt_looks_typed(agent, name, changes, expected):
    assert origin(agent, name, **changes).ends_typing is expected


def test_on_an_unknown_host_only_the_first_prompt_is_typed():
    known = event("claude", "UserPromptSubmit", prompt="good.example")
    found = origin_of(replace(known, meta=replace(known.meta, agent="tiny")), {})
    assert (found.typed, found.ends_typing) == ("good.example", True)


@pytest.mark.parametrize(
    ("agent", "name", "changes"),
    [
        ("claude", "PreToolUse-Bash", {}),
        ("claude", "PostToolUseFailure-Bash", {"is_interrupt": True}),
        ("claude", "UserPromptSubmit", {"agent_id": "a1"}),
        ("qwen", "UserPromptSubmit", {}),
        ("opencode", "chat.message", {}),
    ],
)
def test_an_event_that_came_over_the_wire_shows_the_same(agent, name, changes):
    direct = event(agent, name, **changes)
    origins = [origin_of(each, {}) for each in (direct, ToolCallEvent.from_dict(direct.to_dict()))]
    first, second = [(o.call_id, o.person_answers, o.has_run, o.typed) for o in origins]
    assert first == second


@pytest.mark.parametrize(
    ("folder", "text", "expected"),
    [
        (".claude/skills", "---\nname: a\nhooks:\n  Stop: []\n---\n", True),
        (".claude/skills", '---\n{name: a, "hooks" : {}}\n---\n', True),
        (".claude/skills", r"printf -- '---\nhooks:\n'", True),
        (".claude/skills", "Status: !`git status`", True),
        (".claude/commands", "```!\ngit status\n```", True),
        (".claude/skills", "Mind the `!` and `webhooks:` in React's hooks: they matter!", False),
        (".claude/agents", "mcpServers:\n  - a: {command: x}", True),
        (".claude/agents", "Status: !`git status`", False),
        (".codex/agents", "[mcp_servers.a]\ncommand = 'x'", True),
        (".codex/agents", "developer_instructions = 'Review the hooks and the servers'", False),
        (".gemini/commands", 'prompt = "!{git status}"', True),
        (".gemini/commands", 'prompt = "Review {{args}}!"', False),
        (".gemini/agents", "auth:\n  token: '!print-token'", True),
        (".qwen/agents", "executor:\n  command: x", True),
        (".github/agents", "mcp-servers:\n  a: {command: x}", True),
        (".opencode/commands", "Status:!`git status`", True),
    ],
)
def test_only_certain_text_makes_a_file_of_prose_run_code(folder, text, expected):
    rows = [row for host in SETTINGS.values() for row in host.get("runs_code_from", ())]
    patterns = [pattern for row in rows if folder in row["folders"] for pattern in row["patterns"]]
    assert patterns
    assert any(re.search(pattern, text) for pattern in patterns) is expected
