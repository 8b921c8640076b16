"""What a host is sent. These expectations are written out, not recorded from the adapters."""

import itertools
import json
from dataclasses import replace

import pytest

from acp_core import Decision, ToolCallEvent, Verdict, codex_adapter
from tests.support import (
    CASES,
    EXPECTED,
    ONLY_AT_TURN_END,
    PINNED,
    PROJECT,
    SHELL,
    blocking_exit,
    call,
    event,
    every_case,
    every_host,
    host_rows,
    patch,
    rewrite_in,
    shell,
)

# The keys that Codex 0.177.3 takes inside hookSpecificOutput, and beside it and systemMessage.
CODEX_KEYS = {
    "PreToolUse": (
        {"permissionDecision", "permissionDecisionReason", "updatedInput", "additionalContext"},
        set(),
    ),
    "PermissionRequest": ({"decision"}, set()),
    "PostToolUse": ({"additionalContext"}, {"decision", "reason"}),
    "UserPromptSubmit": ({"additionalContext"}, {"decision", "reason"}),
    "SessionStart": ({"additionalContext"}, set()),
}


def render(agent, name, verdict, **options):
    return PINNED[agent].render(verdict, event(agent, name), **options)


def verdicts(parsed):
    """Every decision with every combination of the other fields."""
    fields = {
        "reason": " ",
        "mutated_input": {**parsed.input, "added": 1},
        "mutated_output": None,
        "additional_context": "CONTEXT",
        "user_message": "MESSAGE",
    }
    for decision, count in itertools.product(Decision, range(len(fields) + 1)):
        for chosen in itertools.combinations(fields.items(), count):
            yield Verdict(decision, **dict(chosen))


@pytest.mark.parametrize(("agent", "name"), host_rows(lambda host: host.reply.deny))
def test_an_enforced_deny_is_the_body_the_reason_and_the_exit_code(agent, name):
    response = render(agent, name, Verdict.deny("WHY"))
    assert response.stdout == EXPECTED[agent].reply.deny[name]
    assert response.exit_code == blocking_exit(agent, CASES[agent, name]["event"]["event"])
    assert (response.stderr, response.enforced) == ("WHY", True)


@every_host
def test_an_allow_abstains(agent):
    response = render(agent, SHELL[agent], Verdict.allow("fine"))
    reply = EXPECTED[agent].reply
    expected = reply.allow if reply.prints_empty else None
    assert (response.stdout, response.stderr, response.exit_code) == (expected, None, 0)


@pytest.mark.parametrize(("agent", "name"), host_rows(lambda host: host.reply.sole_gate))
def test_a_sole_gate_approves_where_the_host_has_such_a_reply(agent, name):
    response = render(agent, name, Verdict.allow(), sole_gate=True)
    assert response.stdout == EXPECTED[agent].reply.sole_gate[name]


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_a_rewrite_on_a_permission_request_never_approves_the_original(agent):
    verdict = Verdict.allow(mutated_input={"command": "other"})
    response = render(agent, "PermissionRequest-Bash", verdict, sole_gate=True)
    assert (response.stdout, response.dropped) == ({}, ("mutated_input",))


@pytest.mark.parametrize(
    ("verdict", "vetoable", "code"),
    [
        (Verdict.ask(), True, 1),
        (Verdict.ask(), False, 1),
        (Verdict.deny(), False, 1),
        (Verdict.allow(), False, 0),
    ],
)
def test_amp_asks_about_what_it_cannot_block(verdict, vetoable, code):
    parsed = replace(event("amp", "delegate-shell"), this_call_vetoable=vetoable)
    assert PINNED["amp"].render(verdict, parsed).exit_code == code


@pytest.mark.parametrize("verdict", [Verdict.deny("WHY"), Verdict.ask("WHY")])
def test_an_unpinned_codex_gets_the_deny_at_exit_0(verdict):
    response = codex_adapter.render(verdict, codex_adapter.parse(shell("codex", "ls")))
    deny = EXPECTED["codex"].reply.deny[SHELL["codex"]]
    assert (response.stdout, response.exit_code, response.enforced) == (deny, 0, False)


@every_case
def test_a_block_holds_nothing_that_would_void_it(agent, name):
    parsed = event(agent, name)
    for verdict in verdicts(parsed):
        response = PINNED[agent].render(verdict, parsed)
        assert response.exit_code != 2 or response.enforced
        if response.enforced:
            assert response.stderr.strip()
            assert rewrite_in(response) is None
        if response.enforced and EXPECTED[agent].reply.allow is not None:
            inner = response.stdout.get("hookSpecificOutput", {})
            assert response.stdout
            assert not {None, "", " "} & {
                value
                for value in (*response.stdout.values(), *inner.values())
                if not isinstance(value, dict | list)
            }


@every_case
def test_a_message_for_the_person_is_never_put_where_the_model_reads(agent, name):
    parsed, reply = event(agent, name), EXPECTED[agent].reply
    for_person = reply.prompt_message_key if parsed.event == "prompt_submit" else reply.message_key
    if (agent, name) in ONLY_AT_TURN_END:
        for_person = ONLY_AT_TURN_END[agent, name][-1]
    for verdict in verdicts(parsed):
        response = PINNED[agent].render(verdict, parsed)
        rest = {key: value for key, value in (response.stdout or {}).items() if key != for_person}
        assert "MESSAGE" not in json.dumps([rest, response.stderr])


@pytest.mark.parametrize("name", [name for agent, name in CASES if agent == "codex"])
def test_codex_is_sent_only_keys_that_it_takes(name):
    for adapter in (PINNED["codex"], codex_adapter):
        parsed = adapter.parse(CASES["codex", name]["native"])
        inside, beside = CODEX_KEYS.get(parsed.meta.native_event, (set(), set()))
        for verdict in verdicts(parsed):
            body = dict(adapter.render(verdict, parsed, sole_gate=True).stdout)
            inner = dict(body.pop("hookSpecificOutput", {}))
            assert not inner or inner.pop("hookEventName") == parsed.meta.native_event
            assert set(inner) <= inside
            assert set(body) <= {*beside, "systemMessage"}
            assert ("updatedInput" in inner) == (inner.get("permissionDecision") == "allow")
            assert inner.get("permissionDecision") != "ask"
            assert "decision" not in body or body["reason"].strip()


@every_host
def test_a_reason_stays_text_in_a_terminal(agent):
    response = render(agent, SHELL[agent], Verdict.deny("é\x1b[2J\x9b\ud800\r\n\tend"))
    assert response.stderr == "é\\x1b[2J\\x9b\\ud800\n\tend"


ONE_FILE = patch("*** Add File: a", "+x")
UPDATE = patch("*** Update File: a", "@@", "-x", "+y")


@pytest.mark.parametrize(
    ("agent", "tool", "arguments", "changes", "expected"),
    [
        ("gemini", "write_file", {"file_path": "./a", "content": "x"}, {"content": "y"}, ...),
        ("gemini", "glob", {"pattern": "*"}, {"path": "a"}, {"pattern": "*", "dir_path": "a"}),
        ("codex", "view_image", {"path": "a"}, {"file_path": "/b"}, {"path": "/b"}),
        ("codex", "Bash", {"command": ["ls", "-l"]}, {"timeout": 1}, ...),
        ("claude", "Bash", {"command": "ls", "quiet": 1}, {"quiet": True}, ...),
        (
            "gemini",
            "read_file",
            {"file_path": "/a", "absolute_path": "/a"},
            {"file_path": "/b"},
            {"file_path": "/b", "absolute_path": "/b"},
        ),
        (
            "gemini",
            "read_many_files",
            {"include": ["a"]},
            {"file_path": "/b"},
            {"include": ["/b"]},
        ),
        (
            "gemini",
            "web_fetch",
            {"prompt": "Get http://a.test."},
            {"url": "https://a.test"},
            {"prompt": "Get https://a.test."},
        ),
        (
            "codex",
            "apply_patch",
            {"command": ONE_FILE},
            {"file_path": "b", "new_string": "1\n*** Add File: c"},
            {"command": patch("*** Add File: b", "+1", "+*** Add File: c")},
        ),
        ("codex", "apply_patch", {"command": ONE_FILE}, {"command": UPDATE}, ...),
        (
            "copilot",
            "edit",
            {"path": "/a", "new_str": "x"},
            {"new_string": "y"},
            {"path": "/a", "new_str": "y"},
        ),
        ("copilot", "apply_patch", ONE_FILE, {"file_path": "b"}, patch("*** Add File: b", "+x")),
        ("copilot", "Edit", ONE_FILE, {"file_path": "b"}, patch("*** Add File: b", "+x")),
        ("opencode", "read", {"filePath": "a"}, {"file_path": "/b"}, {"filePath": "/b"}),
        ("opencode", "read", {"path": "a"}, {"file_path": "/b"}, {"path": "/b"}),
        # These have no form that the host would take.
        ("codex", "apply_patch", {"command": UPDATE}, {"new_string": "z"}, None),
        ("codex", "apply_patch", {"command": ONE_FILE}, {"file_path": "b\n*** Add File: c"}, None),
        ("codex", "apply_patch", {"command": ONE_FILE}, {"file_paths": [f"{PROJECT}/b"]}, None),
        ("codex", "Bash", {"command": "ls"}, {"command": None}, None),
        ("gemini", "save_memory", {"fact": "x"}, {"file_path": "/b"}, None),
        ("cursor", "Write", {"file_path": "/a", "content": "x"}, {"content": "y"}, None),
    ],
)
def test_a_rewrite_goes_back_in_the_hosts_own_keys(agent, tool, arguments, changes, expected):
    expected = {**arguments, **changes} if expected is ... else expected
    parsed = PINNED[agent].parse(call(agent, tool, arguments))
    response = PINNED[agent].render(
        Verdict.allow(mutated_input={**parsed.input, **changes}), parsed
    )
    assert json.dumps(rewrite_in(response)) == json.dumps(expected)
    assert ("mutated_input" in response.dropped) == (expected is None)


def test_a_key_that_the_judge_removes_is_removed():
    verdict = Verdict.allow(mutated_input={"command": "ls"})
    response = render("gemini", "BeforeTool-run_shell_command", verdict)
    assert rewrite_in(response) == {"command": "ls"}


@pytest.mark.parametrize(
    ("agent", "name", "keys"),
    [
        ("codex", "PreToolUse-view_image", {"path"}),
        ("codex", "PreToolUse-apply_patch", {"command"}),
        ("gemini", "BeforeTool-web_fetch", {"prompt"}),
        ("gemini", "BeforeTool-save_memory", {"fact"}),
    ],
)
def test_an_event_that_came_over_the_wire_still_renders_in_the_hosts_keys(agent, name, keys):
    parsed = ToolCallEvent.from_dict(CASES[agent, name]["event"])
    response = PINNED[agent].render(Verdict.allow(mutated_input=parsed.input), parsed)
    assert set(rewrite_in(response)) == keys


@pytest.mark.parametrize(
    ("verdict", "body"), [(Verdict.allow(), {"permission": "allow"}), (Verdict.deny(), {})]
)
def test_cursor_is_told_to_go_on_with_an_unnamed_event_only_if_nobody_objects(verdict, body):
    """It may have been a call, which Cursor blocks on silence if the entry has failClosed."""
    cursor = PINNED["cursor"]
    assert cursor.render(verdict, cursor.parse({})).stdout == body
