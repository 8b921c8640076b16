"""Payloads that mean more than they say: quoted paths, wrapped arguments and cut-off results."""

import pytest

from acp_adapters.origin import origin_of
from acp_core import Verdict, effects_of, redact, render_escalated
from tests.support import CASES, PINNED, PROJECT


def parsed(agent, name, **fields):
    adapter, native = PINNED[agent], CASES[agent, name]["native"] | fields
    environ = {"HOME": "/home/user"}
    return adapter.parse(adapter.payload(native, event_name=None, environ=environ, cwd=None))


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("~/a", "/home/user/a"),
        ('"~/a"', "/home/user/a"),
        ("~other/a", f"{PROJECT}/~other/a"),
        ("\t'\" a \"'\n", f"{PROJECT}/a"),
        ('a"', f"{PROJECT}/a"),
        (r'"a\n"', f"{PROJECT}/a"),
        (r"a\n", rf"{PROJECT}/a\n"),
        ("`a`", f"{PROJECT}/`a`"),
    ],
)
def test_a_path_is_read_as_grok_reads_it(given, meant):
    event = parsed("grok", "pre-write", tool_input={"file_path": given, "content": ""})
    assert event.input["file_path"] == meant
    assert "home" not in event.meta.passthrough


def test_so_is_the_path_of_a_tool_with_no_alias():
    event = parsed("grok", "pre-grep", tool_input={"pattern": "a", "path": '".env"'})
    assert f"{PROJECT}/.env" in [file.path for file in effects_of(event).files]


@pytest.mark.parametrize("agent", ["grok", "openhands"])
def test_a_judge_sees_the_arguments_of_an_mcp_tool_without_their_wrapper(agent):
    assert parsed(agent, "pre-mcp").input == {"text": "hi"}


def test_a_rewrite_goes_back_into_the_wrapper():
    verdict = Verdict.allow(mutated_input={"text": "new"})
    body = render_escalated(PINNED["grok"], verdict, parsed("grok", "pre-mcp")).stdout
    wrapped = {"tool_name": "demo__echo", "tool_input": {"text": "new"}}
    assert body["hookSpecificOutput"]["updatedInput"] == wrapped


@pytest.mark.parametrize("name", ["echo", "touch_marker", "demo_echo"])
def test_an_openhands_tool_that_is_not_built_in_is_an_mcp_servers(name):
    assert effects_of(parsed("openhands", "pre-mcp", tool_name=name)).mcp is not None


@pytest.mark.parametrize(
    ("sent", "seen"),
    [
        ('{"output":[104,105,10', '{"output":"hi"'),
        ('{"output":[104,105, [truncated]', '{"output":"hi" [truncated]'),
        ('{"output":[104,105],"lines":[1,2', '{"output":"hi","lines":[1,2'),
        ('{"output":[' + "9" * 5000 + ",300,104]", '{"output":"h"'),
    ],
    ids=["in a number", "after a comma", "later", "no bytes"],
)
def test_byte_values_are_text_in_a_result_that_is_cut_short(sent, seen):
    assert parsed("grok", "post-shell", tool_response=sent).response == seen


@pytest.mark.parametrize(
    ("name", "is_withheld"),
    [("post-shell", True), ("post-read", True), ("post-mcp", True), ("post-grep", False)],
)
def test_a_redaction_of_such_a_result_withholds_it_or_tells_the_person(name, is_withheld):
    event = parsed("grok", name, tool_response='{"output":[104,105,10')
    response = render_escalated(PINNED["grok"], redact(event, str.upper), event)
    assert (response.enforced, response.exit_code) == (is_withheld, 0)
    assert ("updatedToolOutput" in response.stdout.get("hookSpecificOutput", {})) == is_withheld
    assert ("cannot stop this" in response.stdout.get("systemMessage", "")) != is_withheld


def test_a_rewrite_that_removes_an_argument_is_a_deny_where_rewrites_are_merged():
    event = parsed("droid", "pre-shell")
    rewrites = (event.input | {"command": "ls"}, {"command": "ls"})
    verdicts = (Verdict.allow(mutated_input=each) for each in rewrites)
    responses = [render_escalated(PINNED["droid"], each, event) for each in verdicts]
    assert [response.enforced for response in responses] == [False, True]


@pytest.mark.parametrize(
    "prompt",
    ["# Task Tool Invocation\n\nSend it.", "Send it.\nYou are a worker assigned to execute it."],
)
def test_the_task_of_a_droid_subagent_is_not_the_persons_words(prompt):
    assert origin_of(parsed("droid", "prompt", prompt=prompt), {}).typed == ""
