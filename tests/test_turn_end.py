"""`--lifecycle`: the moments, `keep_working`, the count of continuations and the deadline."""

import json
import os
import sys

import pytest
from click.testing import CliRunner

from acp_core.cli import main
from acp_core.testing import Guard
from tests.deadlines import deadlines
from tests.hooks import both_modes, run
from tests.support import native

BLOCK = {"decision": "block", "reason": "MORE"}
# For each host: the end of a turn, what marks it as continued, and the reply that continues it.
ENDS = {
    "claude": ({"hook_event_name": "Stop", "stop_hook_active": False}, "stop_hook_active", BLOCK),
    "codex": ({"hook_event_name": "Stop", "stop_hook_active": False}, "stop_hook_active", BLOCK),
    "qwen": ({"hook_event_name": "Stop", "stop_hook_active": False}, "stop_hook_active", BLOCK),
    "gemini": (
        {"hook_event_name": "AfterAgent", "stop_hook_active": False},
        "stop_hook_active",
        BLOCK,
    ),
    "copilot": ({"stopReason": "end_turn", "stop_hook_active": False}, "stop_hook_active", BLOCK),
    "cursor": (
        {"hook_event_name": "stop", "loop_count": 0},
        "loop_count",
        {"followup_message": "MORE"},
    ),
    "opencode": (
        {"event": "session.idle", "continued": False},
        "continued",
        {"decision": "allow", "keepWorking": "MORE"},
    ),
    "amp-plugin": (
        {"event": "agent.end", "continued": False},
        "continued",
        {"decision": "allow", "keepWorking": "MORE"},
    ),
}
STOP = {**ENDS["claude"][0], "session_id": "one"}
AGAIN = {**STOP, "stop_hook_active": True}
MORE = "return Verdict.allow(keep_working='MORE')"
every_host = pytest.mark.parametrize("agent", ENDS)


@pytest.fixture
def hook(guard, tmp_path):
    """Run a hook with `--lifecycle`, and one judge for each body."""

    def hook(agent, payload, *bodies, flags=("--lifecycle",)):
        judges = [f"--judge={guard(body, name=f'g{n}.py')}" for n, body in enumerate(bodies)]
        return run(agent, payload, *judges, "--home", tmp_path / "data", *flags)

    return hook


@pytest.fixture
def meta(hook, tmp_path):
    """Return the `meta` that a judge sees."""

    def meta(agent, payload, flags=("--lifecycle",)):
        seen = tmp_path / "seen.json"
        body = f"import json; json.dump(event.to_dict(), open({str(seen)!r}, 'w'))\n{MORE}"
        hook(agent, payload, body, flags=flags)
        event = json.loads(seen.read_text())
        assert (event["event"], event["this_call_vetoable"]) == ("unknown", False)
        return event["meta"]

    return meta


@pytest.mark.parametrize(
    ("agent", "fixture", "moment", "last_message"),
    [
        ("claude", "Stop", "turn_end", "Done."),
        ("claude", "SubagentStart", "subagent_start", None),
        ("claude", "SubagentStop", "subagent_end", "Done."),
        ("claude", "SessionEnd", "session_end", None),
        ("codex", "Stop", "turn_end", "Done."),
        ("gemini", "AfterAgent", "turn_end", "Done."),
        ("gemini", "PreCompress", None, None),
        ("copilot", "agentStop", None, None),  # a subagent's, which subagentStop follows
        ("copilot", "subagentStop", "subagent_end", "Done."),
        ("qwen", "Stop", "turn_end", "Done."),
        ("cursor", "stop", "turn_end", None),
    ],
)
def test_the_flag_adds_the_moment_and_changes_nothing_else(
    meta, agent, fixture, moment, last_message
):
    told, untold = meta(agent, native(agent, fixture)), meta(agent, native(agent, fixture), ())
    assert (told.pop("moment", None), told.pop("last_message", None)) == (moment, last_message)
    assert told.pop("continuations", None) == (
        0 if moment in ("turn_end", "subagent_end") else None
    )
    assert told == untold


@pytest.mark.parametrize(
    ("agent", "more"),
    [
        ("cursor", {"status": "aborted"}),
        ("amp-plugin", {"status": "cancelled"}),
        ("opencode", {"interrupted": True}),
    ],
)
def test_a_turn_that_the_person_cut_short_is_not_continued(hook, agent, more):
    assert hook(agent, ENDS[agent][0] | more, MORE).body != ENDS[agent][2]


@every_host
def test_three_continuations_and_then_the_person_is_told(hook, agent):
    first, mark, reply = ENDS[agent]
    turn = [first, *({**first, mark: n if mark == "loop_count" else True} for n in (1, 2, 3, 4))]
    runs = [hook(agent, payload, MORE) for payload in (*turn, first)]
    assert [each.body == reply for each in runs] == [True, True, True, False, False, True]
    assert {each.code for each in runs} == {0}
    assert "sent back to work 3 times. A guardrail is not satisfied: MORE" in runs[3].stderr
    assert agent == "cursor" or "not satisfied: MORE" in runs[3].stdout


def test_gemini_is_counted_by_its_growing_message_since_its_flag_falls_back(meta):
    def seen(*answers):
        told = meta("gemini", {**ENDS["gemini"][0], "prompt_response": "\n".join(answers)})
        return told["continuations"], told.get("last_message")

    assert [seen("a"), seen("a", "b"), seen("a", "b")] == [(0, "a"), (1, "b"), (2, None)]
    assert [seen("a", "b", "c"), seen("a", "b", "c", "d")] == [(3, "c"), (3, "d")]
    assert seen("a") == (0, "a")


def test_a_payload_that_does_not_tell_is_counted_all_the_same(hook):
    goes_on = [hook("codex", {"hook_event_name": "Stop"}, MORE).body == BLOCK for _ in range(5)]
    assert goes_on == [True, True, True, False, True]


def test_each_conversation_and_subagent_has_its_own_count(meta):
    subagent = {**AGAIN, "hook_event_name": "SubagentStop"}
    others = [
        {**AGAIN, "session_id": "two"},
        {**subagent, "agent_id": "a"},
        {**subagent, "agent_id": "b"},
    ]
    counts = [meta("claude", each)["continuations"] for each in (STOP, AGAIN, *others, AGAIN)]
    assert counts == [0, 1, 1, 1, 1, 2]


def test_the_limit_can_be_changed(hook):
    flags = ("--lifecycle", "--max-continuations=1")
    assert [hook("claude", each, MORE, flags=flags).body == BLOCK for each in (STOP, AGAIN)] == [
        True,
        False,
    ]


@every_host
@both_modes
@pytest.mark.parametrize(
    "body",
    [
        "return Verdict.deny('MORE')",
        "return {'decision': 'deny', 'reason': 'MORE', 'keep_working': 'MORE'}",
        "return {'decision': 'block', 'reason': 'MORE'}",
        "raise RuntimeError('MORE')",
    ],
)
def test_neither_an_objection_nor_a_failure_sends_the_agent_back(hook, agent, mode, body):
    result = hook(agent, ENDS[agent][0], body, flags=("--lifecycle", mode))
    assert result.code == 0
    assert result.body.get("decision") in (None, "allow")
    assert not {"followup_message", "keepWorking"} & result.body.keys()


@pytest.mark.parametrize("other", ["return Verdict.deny('no')", "raise RuntimeError"])
def test_another_judge_cannot_cancel_it(hook, other):
    assert hook("claude", STOP, other, MORE).body.items() >= BLOCK.items()


def test_the_texts_of_several_judges_are_joined_and_a_blank_one_is_none(hook):
    blank, also = (MORE.replace("MORE", text) for text in (" ", "ALSO\\x1b"))
    assert hook("codex", STOP, blank).body == {}
    assert hook("codex", STOP, MORE, blank, also).body["reason"] == "MORE\nALSO\\x1b"


@pytest.mark.parametrize(
    ("fixture", "flags"),
    [("Stop", ()), ("SessionEnd", ("--lifecycle",)), ("PreToolUse-Bash", ("--lifecycle",))],
)
def test_anywhere_else_it_is_ignored_with_a_notice(hook, fixture, flags):
    result = hook("claude", native("claude", fixture), MORE, flags=flags)
    assert (result.code, list(result.body)) == (0, ["systemMessage"])
    assert "counts only with --lifecycle" in result.body["systemMessage"]


def test_what_cannot_be_counted_is_not_continued(hook, tmp_path):
    (tmp_path / "data").write_text("a file in the place of the folder")
    body = hook("codex", STOP, MORE).body
    assert list(body) == ["systemMessage"]
    assert "cannot be counted" in body["systemMessage"]


def test_a_damaged_count_is_none_and_an_old_one_is_forgotten(hook, tmp_path):
    hook("codex", STOP, MORE)
    (file,) = (tmp_path / "data/continuations").iterdir()
    file.write_bytes(b"\xff[")
    assert hook("codex", AGAIN, MORE).body == BLOCK
    os.utime(file, (0, 0))
    hook("codex", {**STOP, "session_id": "two"}, MORE)
    assert not file.exists()


def test_the_end_of_a_turn_has_its_own_deadline(hook):
    slow = f"time.sleep(2.5)\n{MORE}"
    assert hook("claude", STOP, slow, flags=("--lifecycle", "--hook-timeout-ms=2000")).body == BLOCK
    late = hook(
        "claude", STOP, "time.sleep(600)", flags=("--lifecycle", "--turn-end-timeout-ms=300")
    )
    assert list(late.body) == ["systemMessage"]
    assert "timed out after 300 ms" in late.stderr
    assert "--turn-end-timeout-ms" in late.stderr


def test_a_warm_server_is_waited_for_past_a_tools_deadline(guard, servers, tmp_path):
    """The client would otherwise give up at that deadline, and run the judge again."""
    runs = tmp_path / "runs"
    judge = guard(f"""
        if event.meta.last_message:
            open({str(runs)!r}, 'a').write('x')
            time.sleep(float(event.meta.last_message))
        {MORE}
    """)
    code = """
from acp_core import hook
from acp_core.warm import client
client._OVERTIME_SECONDS = 0
hook.main("claude")
"""
    program = [sys.executable, "-P", "-c", code]
    for timeout_ms in deadlines(2000):  # a stall of half of it makes the server look stuck
        flags = ("--judge", judge, "--lifecycle", f"--hook-timeout-ms={timeout_ms}")
        servers.served("claude", STOP, *flags, program=program)
        runs.write_text("")
        slow = {**STOP, "last_assistant_message": str(timeout_ms / 1000 + 2)}
        answer = servers.served("claude", slow, *flags, program=program)
        if runs.read_text() == "x":
            break
    assert (answer.body, runs.read_text()) == (BLOCK, "x")


def test_a_trial_says_when_the_real_agent_would_not_go_on(guard):
    outcome = Guard(guard(MORE), agents=["kilo"]).turn_end("Done.")["kilo"]
    assert "Kilo has ended by the time" in outcome.why


def test_a_guard_is_tested_on_every_host(guard):
    judge = guard("return Verdict.allow(keep_working=event.meta.last_message)")
    outcomes = Guard(judge).turn_end("Two tests fail.")
    outcomes.assert_keeps_working("Two tests", except_on=["amp", "copilot", "cursor"])
    assert [outcomes[agent].effect for agent in ("amp", "copilot")] == ["unguarded", "stops"]
    with pytest.raises(AssertionError, match="claude: continues"):
        outcomes.assert_allowed()
    content = Guard(judge).turn_end()
    content.assert_allowed()
    with pytest.raises(AssertionError, match="claude: stops"):
        content.assert_keeps_working()


@pytest.mark.parametrize("action", [["--turn-end"], ["--turn-end", "Done."], ["--payload", "-"]])
def test_acp_try_ends_a_turn(guard, action):
    arguments = ["try", "--judge", guard(MORE), *action, "--agent=claude", "--agent=cursor"]
    result = CliRunner().invoke(main, arguments, input=json.dumps(STOP))
    rows = [line.split("\t")[:3] for line in result.output.splitlines()[1:]]
    assert rows == [[agent, "keep_working: MORE", "continues"] for agent in ("claude", "cursor")]
