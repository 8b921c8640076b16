import json

import pytest

from acp_core import Verdict, redact, render_escalated
from tests.support import (
    CASES,
    EXPECTED,
    PINNED,
    RESULT,
    event,
    hosts_where,
    value_at,
    with_response,
)

WITHHOLDABLE = [
    key
    for key, case in CASES.items()
    if case["event"]["event"] == "post_tool" and case["event"]["this_call_vetoable"]
]


def hide(text):
    return text.replace("SECRET", "[gone]")


def send(agent, parsed, verdict):
    return render_escalated(PINNED[agent], verdict, parsed)


def claude_output(name, output):
    response = send("claude", event("claude", name), Verdict.allow(mutated_output=output))
    return response.stdout["hookSpecificOutput"]["updatedToolOutput"], response.enforced


TAGS = {agent: host.payload.result_tags for agent, host in EXPECTED.items()}
IMAGE = "iVBORw0KGgo"  # how a PNG starts in base64


def marked(value, word, tags):
    """Return a copy of a result with `word` after each string that is neither tag nor image."""
    if isinstance(value, dict):
        return {
            # A host does not check the part of a result that it only shows to the person.
            key: item if key in tags else marked(item, word, () if key == "returnDisplay" else tags)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [marked(item, word, tags) for item in value]
    if isinstance(value, str) and IMAGE not in value:
        return f"{value} {word}"
    return value


def has_form(body, form):
    """Whether a reply is the given `Replacement`."""
    value = value_at(body, form.path)
    holds = {
        "text": isinstance(value, str) and value.strip() != "",
        "an object": isinstance(value, dict),
        "anything": value is not None,
    }
    return holds[form.holds] and form.beside.items() <= body.items()


def with_secrets(agent, name):
    """Return the fixture's event with a secret in every text, or as the result if it has none."""
    original = CASES[agent, name]["event"]["response"]
    planted = marked(original, "SECRET", TAGS[agent])
    if planted == original:
        planted = "SECRET"
    return PINNED[agent].parse(with_response(agent, name, planted))


@pytest.mark.parametrize(("agent", "name"), WITHHOLDABLE)
def test_redact_reaches_every_text_and_changes_nothing_else(agent, name):
    original = CASES[agent, name]["event"]["response"]
    expected = marked(original, "[gone]", TAGS[agent])
    verdict = redact(event(agent, name), lambda text: f"{text} [gone]")
    if expected == original:  # an image
        assert verdict == Verdict.allow()
    else:
        assert verdict.mutated_output == expected


@pytest.mark.parametrize(("agent", "name"), WITHHOLDABLE)
@pytest.mark.parametrize(
    "judge",
    [
        lambda e: redact(e, hide),
        lambda e: Verdict.deny("no"),
        lambda e: Verdict.ask("no"),
        lambda e: Verdict.allow(mutated_output="text"),
        lambda e: Verdict.allow(mutated_output=""),
        lambda e: Verdict.allow(mutated_output={"odd": ["shape"]}),
    ],
    ids=["redact", "deny", "ask", "string", "empty", "misfit"],
)
def test_the_result_is_replaced_and_the_secret_is_gone(agent, name, judge):
    parsed = with_secrets(agent, name)
    assert "SECRET" in json.dumps(parsed.response)
    body = send(agent, parsed, judge(parsed)).stdout
    assert "SECRET" not in json.dumps(body)
    assert any(has_form(body, form) for form in EXPECTED[agent].reply.replacements), body


WHOLE_RESULT = hosts_where(lambda host: host.reply.whole_result_path)


@pytest.mark.parametrize(("agent", "name"), [key for key in WITHHOLDABLE if key[0] in WHOLE_RESULT])
def test_a_redacted_result_keeps_its_shape_and_its_other_text(agent, name):
    wanted = marked(CASES[agent, name]["event"]["response"], "[gone]", TAGS[agent])
    response = PINNED[agent].render(Verdict.allow(mutated_output=wanted), event(agent, name))
    sent = value_at(response.stdout, EXPECTED[agent].reply.whole_result_path)
    if agent == "grok":
        keys = [key for key in ("output", "stdout", "stderr") if isinstance(sent.get(key), list)]
        sent |= {key: bytes(sent[key]).decode() for key in keys}
    assert (sent, response.enforced) == (wanted, False)


@pytest.mark.parametrize("agent", RESULT)
def test_nothing_to_redact_is_a_plain_allow(agent):
    assert redact(event(agent, RESULT[agent]), hide) == Verdict.allow()
    assert redact(event("claude", "PreToolUse-Bash"), str.upper) == Verdict.allow()


def test_tags_and_binary_data_are_left_alone():
    image = {"type": "image", "data": "aGk=", "mimeType": "image/png"}
    blocks = [{"type": "text", "text": "a"}, image, {"type": "b", "data": "c"}]
    parsed = event("codex", "PostToolUse-mcp", tool_response={"content": blocks})
    assert redact(parsed, str.upper).mutated_output == {
        "content": [{"type": "text", "text": "A"}, image, {"type": "B", "data": "C"}]
    }
    assert redact(event("claude", "PostToolUse-Read"), str.upper).mutated_output["type"] == "text"
    for agent, name in [("claude", "PostToolUse-Read-image"), ("codex", "PostToolUse-view_image")]:
        assert redact(event(agent, name), str.upper) == Verdict.allow()
    for name in ("execute.after-read-image", "tool.execute.after-read-image"):
        output = json.dumps(redact(event("opencode", name), str.upper).mutated_output)
        assert ("IMAGE READ" in output, "IVBOR" in output, '"FILE"' in output) == (
            True,
            False,
            False,
        )


def test_only_what_is_known_to_be_binary_is_skipped():
    def blocks(word):
        image = {"type": "base64", "media_type": "image/png", "data": "aGk=", "note": word}
        resource = {"uri": word, "blob": "aGk="}
        text = {"mimeType": "text/plain", "data": word, "blob": word, "status": word}
        return [{"type": "image", "source": image}, resource, text]

    parsed = event("claude", "PostToolUse-mcp__demo__echo", tool_response=blocks("a"))
    assert redact(parsed, str.upper).mutated_output == blocks("A")


def test_a_function_that_returns_no_text_is_an_error():
    with pytest.raises(TypeError, match="returned NoneType, not str"):
        redact(event("codex", "PostToolUse-Bash"), lambda text: None)


def test_a_string_is_fitted_to_claudes_shapes():
    bash = {"stdout": "T", "stderr": "", "interrupted": False}
    assert claude_output("PostToolUse-Bash", "T") == (bash, False)
    read, _ = claude_output("PostToolUse-Read-image", "T")
    assert (read["type"], read["file"]["content"]) == ("text", "T")
    assert set(read["file"]) == {"filePath", "content", "numLines", "startLine", "totalLines"}


def test_a_partial_or_retagged_result_is_mended_for_claude():
    output, withheld = claude_output("PostToolUse-Read", {"type": "TEXT", "file": {"content": "T"}})
    sizes = {"numLines": 2, "startLine": 1, "totalLines": 2}
    assert output == {"type": "text", "file": {"filePath": "", "content": "T", **sizes}}
    assert not withheld


@pytest.mark.parametrize(
    ("original", "wanted"),
    [(["a", {"title": "b"}], ["A", {"title": "B"}]), (["a", "b"], ["A"]), (["a"], ["A", "B"])],
    ids=["mixed", "shorter", "longer"],
)
def test_a_list_is_fitted_item_by_item_for_claude(original, wanted):
    parsed = event("claude", "PostToolUse-WebSearch", tool_response={"results": original})
    body = send("claude", parsed, Verdict.allow(mutated_output={"results": wanted})).stdout
    assert body["hookSpecificOutput"]["updatedToolOutput"] == {"results": wanted}


def test_plain_text_replaces_the_plain_text_of_another_claude_tool():
    parsed = event("claude", "PostToolUse-Bash", tool_name="Other", tool_response="a SECRET")
    body = send("claude", parsed, redact(parsed, hide)).stdout
    assert body["hookSpecificOutput"]["updatedToolOutput"] == "a [gone]"


def test_plain_text_is_reported_as_dropped_where_another_claude_tool_returns_a_list():
    parsed = event("claude", "PostToolUse-Bash", tool_name="Other", tool_response=["SECRET"])
    response = PINNED["claude"].render(Verdict.allow(mutated_output="T"), parsed)
    assert (response.stdout, response.dropped) == ({}, ("mutated_output",))


@pytest.mark.parametrize(
    ("original", "expected"),
    [("SECRET", "T"), ([{"type": "text", "text": "SECRET"}], [{"type": "text", "text": "T"}])],
    ids=["text", "blocks"],
)
def test_plain_text_takes_the_form_of_the_mcp_result_for_claude(original, expected):
    parsed = event("claude", "PostToolUse-mcp__demo__echo", tool_response=original)
    body = send("claude", parsed, Verdict.allow(mutated_output="T")).stdout
    assert body["hookSpecificOutput"]["updatedToolOutput"] == expected


def test_json_that_a_command_printed_in_cursor_stays_one_text():
    """Decoded, the password would lose the label by which it is found."""
    printed = '{"password": "SECRET"}'
    assert event("cursor", "afterShellExecution-shell", output=printed).response == printed


def test_an_object_can_replace_an_opencode_result_that_is_no_object():
    parsed = event("opencode", "execute.after-shell", result="SECRET")
    body = send("opencode", parsed, Verdict.allow(mutated_output={"a": 1})).stdout
    assert (body["decision"], body["output"]["output"]) == ("allow", '{"a":1}')


@pytest.mark.parametrize("misfit", [{"stdout": 1}, {"output": "T"}, ["T"], 5])
def test_a_result_that_claude_would_ignore_is_withheld(misfit):
    output, withheld = claude_output("PostToolUse-Bash", misfit)
    assert withheld
    assert "cannot carry that redaction" in output["stdout"]


def test_a_list_that_is_not_blocks_goes_to_claude_as_text():
    assert claude_output("PostToolUse-mcp__demo__echo", ["a"]) == ('["a"]', False)


@pytest.mark.parametrize(
    ("agent", "name", "result", "text"),
    [
        ("codex", "PostToolUse-Bash", "a SECRET\n", "a [gone]\n"),
        ("codex", "PostToolUse-mcp", {"content": [{"type": "text", "text": "SECRET"}]}, "[gone]"),
        (
            "codex",
            "PostToolUse-mcp",
            {"content": [], "structuredContent": {"a": "SECRET"}},
            '{"a":"[gone]"}',
        ),
        ("codex", "PostToolUse-mcp", {"text": "SECRET", "n": 1}, '{"text":"[gone]","n":1}'),
        (
            "codex",
            "PostToolUse-mcp",
            {"content": [{"type": "text", "text": "SECRET"}, {"type": "image", "data": "aGk="}]},
            "[gone]\n[media left out by a guardrail]",
        ),
        ("gemini", "AfterTool-glob", {"llmContent": "a SECRET", "returnDisplay": "b"}, "a [gone]"),
        (
            "gemini",
            "AfterTool-mcp",
            {"llmContent": [{"text": "a"}, {"text": "SECRET"}]},
            "a\n[gone]",
        ),
        ("gemini", "AfterTool-glob", {"llmContent": "a", "error": {"message": "SECRET"}}, "[gone]"),
    ],
)
def test_codex_and_gemini_get_the_text_that_the_model_would_have_read(agent, name, result, text):
    parsed = event(agent, name, tool_response=result)
    response = send(agent, parsed, redact(parsed, hide))
    assert (response.stdout["reason"], response.exit_code, response.dropped) == (text, 0, ())


@pytest.mark.parametrize("name", ["postToolUse-bash", "snake-PostToolUse-Bash"])
def test_copilot_gets_the_text_and_not_the_object_around_it(name):
    parsed = event("copilot", name)
    body = send("copilot", parsed, redact(parsed, lambda text: "T")).stdout
    assert body == {"modifiedResult": {"resultType": "success", "textResultForLlm": "T"}}


def test_gemini_gets_context_inside_the_redacted_text():
    verdict = Verdict.allow(mutated_output="T", additional_context="C")
    response = send("gemini", event("gemini", "AfterTool-glob"), verdict)
    assert response.stdout == {"decision": "deny", "reason": "T\n\nC"}
