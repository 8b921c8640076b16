"""Failures of a hook, fail-open and fail-closed, cold and warm.

Every failure is tried on one host. A failure's cause is only text in the reply, so each other host
gets one failure for each way in which the reply comes about: input that cannot be read, a call
with no command, a judge that fails, an unknown decision, and a deny before a failure.
"""

import json
from hashlib import sha256
from pathlib import Path

import pytest

from tests.deadlines import run_to_deadline
from tests.hooks import assert_failure, both_modes, run
from tests.support import (
    ASKING,
    EXPECTED,
    ONLY_AT_TURN_END,
    PROMPT,
    RESULT,
    START,
    STOP,
    call,
    event,
    every_host,
    native,
    on_hosts,
    person_key,
    shell,
    shell_tool,
    value_at,
    with_response,
)

pytestmark = pytest.mark.usefixtures("also_warm")
TIMED_OUT = "the judge timed out after {} ms"
SEGFAULT = (
    "import ctypes, resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); ctypes.string_at(0)"
)

BAD_INPUT = {
    "empty": (b"", "the input is empty"),
    "text": (b"hello", "not a JSON object"),
    "array": (b"[{}]", "not a JSON object"),
    "null": (b"null", "not a JSON object"),
    "utf-16": ("{}".encode("utf-16"), "not a JSON object in UTF-8"),
    "cut off": (b'{"command": "ls', "not valid JSON"),
    "malformed": (b"{command: ls}", "not valid JSON"),
    "nan": (b'{"a": NaN}', "NaN is not JSON"),
    "too deep": (b'{"a":' + b"[" * 200 + b"]" * 200 + b"}", "more than 200 levels"),
    "far too deep": (b'{"a":' * 500_000, "more than 200 levels"),
}
BAD_JUDGES = {
    "syntax error": ({"top": "def ("}, "cannot be loaded: SyntaxError"),
    "import error": ({"top": "import nope"}, "No module named 'nope' (guard.py, line 3)"),
    "exit at import": ({"top": "sys.exit(0)"}, "cannot be loaded: it exited with 0"),
    "hang at import": ({"top": "time.sleep(600)"}, TIMED_OUT),
    "raises": ({"body": "raise KeyError('boom')"}, "KeyError: 'boom' (guard.py, line 5)"),
    "interrupt": ({"body": "raise KeyboardInterrupt"}, "KeyboardInterrupt"),
    "recursion": ({"body": "return judge(event)"}, "RecursionError"),
    "returns None": ({"body": "pass"}, "it returned NoneType"),
    "returns a word": ({"body": "return 'allow'"}, "it returned str"),
    "no decision": ({"body": "return {}"}, "Verdict.decision: is missing"),
    "null decision": ({"body": "return {'decision': None}"}, "Verdict.decision: expected"),
    "bad field": ({"body": "return dict(decision='allow', reason=1)"}, "Verdict.reason"),
    "unknown key": ({"body": "return dict(decision='allow', why='')"}, "Verdict.why"),
    "not JSON": ({"body": "return Verdict.allow(mutated_input={'a': {1}})"}, "is not JSON"),
    "NaN": ({"body": "return Verdict.allow(mutated_output=float('nan'))"}, "is not JSON"),
    "sys.exit": ({"body": "sys.exit(2)"}, "it exited with 2"),
    "os._exit": ({"body": "os._exit(0)"}, "exited with status 0"),
    "segfault": ({"body": SEGFAULT}, "killed by signal 11"),
    "killed": ({"body": "os.killpg(0, 9)"}, "killed by signal 9"),
    "closes our pipe": (
        {"body": "os.closerange(3, 99); time.sleep(600)"},
        "before it had answered",
    ),
    "busy loop": ({"body": "while True: pass"}, TIMED_OUT),
    "endless print": ({"body": "while True: print('x' * 999)"}, TIMED_OUT),
    "runaway regex": ({"body": "re.match('(a+)+$', 'a' * 99 + 'b')"}, TIMED_OUT),
    "blocked in C": ({"body": "import ctypes; ctypes.PyDLL(None).sleep(600)"}, TIMED_OUT),
}
BAD_SETTINGS = {
    "unknown flag": (["--fail-closd"], {}, "unknown argument '--fail-closd'"),
    "no value": (["--event"], {}, "--event needs a value"),
    "timeout flag": (["--hook-timeout-ms=0"], {}, "--hook-timeout-ms is '0'"),
    "timeout": ([], {"ACP_HOOK_TIMEOUT_MS": "10s"}, "ACP_HOOK_TIMEOUT_MS is '10s'"),
    "fallback": ([], {"ACP_ASK_FALLBACK": "maybe"}, "ACP_ASK_FALLBACK is 'maybe'"),
    "missing file": (["--judge", "/no/guard.py"], {}, "/no/guard.py: No such file"),
    "missing module": (["--judge", "no.such:judge"], {}, "No module named 'no'"),
    "missing function": (["--judge", "json:judge"], {}, "json has no function named judge"),
}


@pytest.fixture
def guard(guard, tmp_path_factory):
    """The same text is the same file, so that the hosts share its server."""

    def write(*body, **parts):
        file = Path(guard(*body, **parts))
        shared = tmp_path_factory.getbasetemp() / sha256(file.read_bytes()).hexdigest() / file.name
        if not shared.exists():
            shared.parent.mkdir(exist_ok=True)
            file.rename(shared)
        return str(shared)

    return write


@both_modes
@on_hosts("name", BAD_INPUT, everywhere=["malformed"])
def test_bad_input(guard, agent, mode, name):
    data, cause = BAD_INPUT[name]
    assert_failure(run(agent, data, mode, "--judge", guard()), mode, cause)


@both_modes
def test_input_over_64_mib(guard, mode):
    data = b'{"a": "' + b"x" * 2**26 + b'"}'
    assert_failure(run("claude", data, mode, "--judge", guard()), mode, "larger than 64 MiB")


def test_input_at_the_limits_is_judged(guard):
    start = json.dumps(shell("claude", "ls"))[:-1] + ', "a": ' + "[" * 199 + "]" * 199 + ', "b": "'
    data = start.encode().ljust(2**26 - 2, b"[") + b'"}'
    assert run("claude", data, "--judge", guard("return Verdict.deny('WHY')")).stderr == "WHY\n"


def reached_the_judge(result):
    """Whether the deadline found the hook waiting for a judge, and not stalled somewhere else."""
    return "the judge timed out" in result.stderr


@both_modes
@on_hosts("name", BAD_JUDGES, everywhere=["raises"])
def test_a_bad_judge(guard, agent, mode, name):
    source, cause = BAD_JUDGES[name]
    call = (agent, shell(agent, "ls"), mode, "--judge", guard(**source))
    if cause == TIMED_OUT:
        result, timeout_ms = run_to_deadline(*call, short_ms=200, in_time=reached_the_judge)
        cause = cause.format(timeout_ms)
    else:
        result = run(*call)
    assert_failure(result, mode, cause)


@both_modes
@pytest.mark.parametrize("name", BAD_SETTINGS)
def test_a_bad_setting(guard, mode, name):
    args, env, cause = BAD_SETTINGS[name]
    result = run("claude", shell("claude", "ls"), mode, "--judge", guard(), *args, env=env)
    assert_failure(result, mode, cause)


@both_modes
def test_no_judge(mode):
    assert_failure(run("claude", shell("claude", "ls"), mode), mode, "no judge is set")


@every_host
@both_modes
def test_a_shell_call_with_no_command(guard, agent, mode):
    payload = call(agent, shell_tool(agent), {"command": {"a": 1}})
    assert_failure(run(agent, payload, mode, "--judge", guard()), mode, "no command can be read")


@both_modes
@pytest.mark.parametrize(
    ("agent", "tool", "arguments", "cause"),
    [
        ("claude", "Write", {"path": ".env"}, "no file_path can be read"),
        ("claude", "Monitor", {}, "no command can be read"),
        ("codex", "apply_patch", {"command": "diff --git a b"}, "no file_path can be read"),
        ("gemini", "read_file", {"file_path": None}, "no file_path can be read"),
        ("cursor", "Delete", {"other": "a"}, "no file_path can be read"),
        ("amp", "", {"command": "ls"}, "the payload names no tool"),
    ],
)
def test_another_call_that_cannot_be_read(guard, mode, agent, tool, arguments, cause):
    assert_failure(run(agent, call(agent, tool, arguments), mode, "--judge", guard()), mode, cause)


def test_a_monitor_of_a_socket_is_no_failure(guard):
    payload = native("claude", "PreToolUse-Monitor-ws")
    assert run("claude", payload, "--fail-closed", "--judge", guard()).body == {}


def test_a_mistyped_fail_closed_fails_closed(guard):
    result = run(
        "claude", shell("claude", "ls"), "--judge", guard(), env={"ACP_FAIL_CLOSED": "ture"}
    )
    assert_failure(result, "--fail-closed", "ACP_FAIL_CLOSED is 'ture'")


@both_modes
def test_a_bad_codex_version(guard, mode):
    result = run("codex", shell("codex", "ls"), mode, "--judge", guard(), "--codex-version", "new")
    assert_failure(result, mode, "--codex-version: 'new' is not a Codex version")


@both_modes
@pytest.mark.parametrize("payload", [shell("codex", "ls"), b"garbage"])
def test_an_unpinned_codex_still_fails_closed_by_exit_2(payload, mode):
    result = run("codex", payload, mode, env={"ACP_CODEX_VERSION": ""})
    assert_failure(result, mode, "no judge is set")


@both_modes
@on_hosts(
    "answer",
    ["{'decision': 'block'}", "Verdict('DENY')", "{'decision': 0}"],
    everywhere=["{'decision': 'block'}"],
)
def test_an_unknown_decision_is_an_ask_that_is_never_released(guard, agent, mode, answer):
    judge = guard(f"return {answer}")
    result = run(agent, shell(agent, "ls"), mode, "--judge", judge, "--ask-fallback", "allow")
    asks = mode == "--fail-open" and agent in ASKING
    assert result.effect == ("asks" if asks else "blocked")
    assert "expected one of allow, deny, ask" in result.stderr


@pytest.mark.parametrize(
    "answer",
    [
        "dict(decision='deny', reason=None)",
        "dict(decision='deny', why='x')",
        "Verdict.deny(ValueError())",
        "Verdict.deny(mutated_output={1})",
    ],
)
def test_a_malformed_deny_is_still_a_deny(guard, answer):
    assert (
        run("claude", shell("claude", "ls"), "--judge", guard(f"return {answer}")).effect
        == "blocked"
    )


@on_hosts(
    "later",
    ["raise OSError", "os._exit(0)", SEGFAULT, "time.sleep(600)"],
    everywhere=["raise OSError"],
)
def test_a_deny_stands_whatever_fails_later(guard, agent, later):
    judges = ["--judge", guard("return Verdict.deny('WHY')"), "--judge", guard(later, name="b.py")]
    result, _ = run_to_deadline(
        agent, shell(agent, "ls"), *judges, short_ms=1500, in_time=lambda run: "WHY" in run.stderr
    )
    assert result.effect == "blocked"
    assert result.stderr.startswith("WHY\nThe guardrail failed")


def test_a_deny_of_one_file_stands_when_the_next_file_crashes(guard):
    judge = guard("return Verdict.deny() if 'new' in event.input['file_path'] else os._exit(0)")
    assert run("codex", native("codex", "PreToolUse-apply_patch"), "--judge", judge).code == 2


def test_an_earlier_failure_does_not_switch_off_the_other_judges(guard):
    judges = ["--judge", "/no/guard.py", "--judge", guard("return Verdict.deny()")]
    assert run("claude", shell("claude", "ls"), "--typo", *judges).effect == "blocked"


def test_one_deadline_covers_all_targets(guard):
    # Each target takes three quarters of the deadline, which is the last word of the command line.
    judge = guard("time.sleep(0.00075 * int(sys.argv[-1].split('=')[1])); return Verdict.allow()")
    call = ("codex", native("codex", "PreToolUse-apply_patch"), "--judge", judge)
    result, timeout_ms = run_to_deadline(*call, short_ms=200, in_time=reached_the_judge)
    assert TIMED_OUT.format(timeout_ms) in result.stderr


@pytest.mark.parametrize("agent", RESULT)
def test_failing_closed_withholds_a_result_and_does_not_quote_it(guard, agent):
    payload = with_response(agent, RESULT[agent], {"stdout": "key AKIASECRET"})
    judge = guard("raise ValueError(f'boom on {event.response}')")
    result = run(agent, payload, "--fail-closed", "--judge", judge)
    assert "AKIASECRET" not in result.stdout + result.stderr
    assert "ValueError: boom" in value_at(result.body, EXPECTED[agent].reply.withheld_reason_path)


@pytest.mark.parametrize("agent", PROMPT)
def test_failing_closed_blocks_a_prompt(agent):
    assert run(agent, native(agent, PROMPT[agent]), "--fail-closed").blocks_a_prompt
    passed = run(agent, native(agent, PROMPT[agent]))
    assert (passed.code, passed.blocks_a_prompt) == (0, False)


@pytest.mark.parametrize(("agent", "name"), [*STOP.items(), *START.items()])
def test_failing_closed_never_blocks_stop_or_session_start(agent, name):
    for result in (
        run(agent, native(agent, name), "--fail-closed"),
        run(agent, b"garbage", "--fail-closed", "--event", event(agent, name).meta.native_event),
    ):
        assert result.code == 0
        for_person = ONLY_AT_TURN_END.get((agent, name), [person_key(agent)])
        rest = {key: value for key, value in result.body.items() if key not in for_person}
        assert rest == EXPECTED[agent].reply.allow_other_events
        assert "no judge is set" in result.stderr


@pytest.mark.parametrize("name", ["PostToolUse", "post_tool"])
def test_an_unreadable_payload_is_answered_as_the_registered_event(name):
    body = run("codex", b"garbage", "--fail-closed", "--event", name).body
    assert (set(body), body["decision"]) == ({"decision", "reason"}, "block")
