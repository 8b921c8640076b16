"""`--shadow` and `--shadow-judge`: the host hears nothing of them, and the ledger hears all."""

import shlex
import sys

import pytest

from acp_core import ADAPTERS
from tests.deadlines import deadlines
from tests.hooks import both_modes, run, run_once
from tests.support import PROMPT, RESULT, STOP, native, on_hosts, shell
from tests.test_hook_process import NO_FORK

HOSTS = tuple(agent for agent in ADAPTERS if agent != "amp")
DENY = "return Verdict.deny('WHY', rule='no', user_message='SEEN', additional_context='READ')"
# What a judge does, and the `decision` and `would_deliver` of its record on Claude Code.
ANSWERS = {
    "deny": (DENY, "deny", "blocked"),
    "ask": ("return Verdict.ask('WHY')", "ask", "asks"),
    "rewrite": ("return Verdict.allow(mutated_input={'command': 'true'})", "rewrite", "rewritten"),
    "approve": ("return Verdict.allow(approve=True)", "allow", "runs"),
    "context": ("return Verdict.allow(additional_context='READ')", "allow", "runs"),
    "print": ("print('SEEN'); return Verdict.allow(user_message='SEEN')", "allow", "runs"),
}
CRASHES = ["raise KeyError", "os._exit(2)", "os.kill(os.getpid(), signal.SIGSEGV)"]


@pytest.fixture
def no_objection(guard):
    """Returns what a host is told by a guard that allows everything."""
    allows = guard(name="allows.py")
    return lambda agent, payload: run(agent, payload, "--judge", allows)


def in_shadow(home, agent, payload, judge, *flags, **more):
    return run(agent, payload, "--judge", judge, "--shadow", "--home", home.folder, *flags, **more)


@on_hosts("name", ANSWERS, everywhere=["deny"], hosts=HOSTS)
def test_the_host_gets_no_objection(home, guard, no_objection, agent, name):
    body, decision, would_deliver = ANSWERS[name]
    payload = shell(agent, "ls")
    answer = in_shadow(home, agent, payload, guard(body), "--may-approve", "--fail-closed")
    assert answer == no_objection(agent, payload)
    assert answer.effect == "runs"
    (record,) = home.events()
    assert (record["shadow"], record["delivered"], record["enforced"]) == (True, "runs", False)
    assert (record["decision"], record["would_deliver"]) == (decision, would_deliver)


@pytest.mark.parametrize(
    ("fixtures", "body", "would_deliver"),
    [
        (RESULT, "return redact(event, lambda text: 'gone')", "redacted"),
        (RESULT, DENY, "withheld"),
        (PROMPT, DENY, "blocked"),
        (STOP, "return Verdict.allow(keep_working='MORE')", "runs"),
    ],
)
def test_nor_on_any_other_event(home, guard, no_objection, fixtures, body, would_deliver):
    payload = native("claude", fixtures["claude"])
    answer = in_shadow(home, "claude", payload, guard(body), "--lifecycle")
    assert answer == no_objection("claude", payload)
    assert home.events()[0]["would_deliver"] == would_deliver


def test_an_ask_would_block_where_nobody_can_be_asked(home, guard):
    in_shadow(home, "codex", shell("codex", "ls"), guard("return Verdict.ask('WHY')"))
    assert [(r["decision"], r["would_deliver"]) for r in home.events()] == [("ask", "blocked")]


@both_modes
@pytest.mark.parametrize("body", CRASHES)
def test_a_failure_is_only_recorded(home, guard, mode, body):
    answer = in_shadow(home, "claude", shell("claude", "ls"), guard(body), mode)
    assert (answer.code, answer.stdout) == (0, "{}\n")
    assert "The guardrail failed" in answer.stderr
    (record,) = home.events()
    assert (record["judge"], "failure" in record) == ("guard.py", True)
    assert record["would_deliver"] == {"--fail-closed": "blocked", "--fail-open": "runs"}[mode]


@pytest.mark.parametrize(
    ("payload", "flags", "cause"),
    [
        (b"{", ["--event=PreToolUse"], "JSON"),
        (shell("claude", "ls"), ["--no-such-flag"], "unknown argument"),
        (shell("claude", "ls"), ["--home=/dev/null/data"], "cannot be recorded"),
        (shell("claude", "ls"), ["--hook-timeout-ms=1"], "timed out"),
    ],
)
def test_nor_does_our_own_failure_block(home, guard, payload, flags, cause):
    judge = guard(f"if '--hook-timeout-ms=1' in sys.argv: time.sleep(600)\n{DENY}")
    answer = in_shadow(home, "claude", payload, judge, "--fail-closed", *flags)
    assert (answer.code, answer.stdout, cause in answer.stderr) == (0, "{}\n", True)


@pytest.mark.parametrize(
    "code",
    [
        "from acp_core.runtime import pipeline; pipeline.parse = None; hook.main('claude')",
        "hook.main('no-such-agent')",
    ],
)
def test_nor_does_a_hook_that_cannot_render_a_reply(home, guard, code):
    program = [sys.executable, "-c", f"from acp_core import hook; {code}"]
    payload = shell("claude", "ls")
    answer = in_shadow(home, "claude", payload, guard(DENY), "--fail-closed", program=program)
    assert (answer.code, answer.stdout, "guardrail failed" in answer.stderr) == (0, "", True)


def test_a_script_that_is_the_sole_gate_approves_nothing(home):
    code = """
from acp_core import ADAPTERS, Verdict, run_hook_entry
run_hook_entry(ADAPTERS["claude"], lambda event: Verdict.allow(), sole_gate=True)
"""
    call, program = ("claude", shell("claude", "ls")), [sys.executable, "-c", code]
    assert run(*call, program=program).effect == "approved"
    assert run(*call, "--shadow", "--home", home.folder, program=program).stdout == "{}\n"


def test_no_variable_turns_shadow_on(guard):
    env = {"ACP_SHADOW": "1", "ACP_SHADOW_JUDGE": "policy"}
    assert run("claude", shell("claude", "ls"), "--judge", guard(DENY), env=env).effect == "blocked"


@pytest.mark.parametrize(
    ("body", "effect"), [(DENY, "blocked"), ("return Verdict.allow()", "asks")]
)
def test_it_is_refused_where_no_objection_would_approve(home, guard, body, effect):
    answer = in_shadow(home, "amp", shell("amp", "ls"), guard(body))
    assert (answer.effect, "--shadow cannot be used with amp" in answer.stderr) == (effect, True)


def read_keys(home, *flags, call_id):
    """Show the policy a call that it asks about, and then its result. Return the first answer."""
    same = {"tool_input": {"command": "cat ~/.ssh/id_rsa"}, "tool_use_id": call_id}
    same |= {"session_id": "one", "permission_mode": "default"}
    flags = (*flags, "--record", "--home", home.folder)
    answer = run("claude", {**shell("claude", "ls"), **same}, *flags)
    run("claude", native("claude", RESULT["claude"], **same), *flags)
    return answer


def test_a_call_that_ran_in_shadow_is_not_approved(home):
    for call_id in "ab":
        assert read_keys(home, "--judge=policy", "--shadow", call_id=call_id).effect == "runs"
    calls = [record for record in home.events() if record["event_kind"] == "pre_tool"]
    assert [(r["would_deliver"], r["rules"]) for r in calls] == [("asks", ["sensitive-read"])] * 2
    assert "would have stopped in shadow" in home.acp("policy", "last", "--root", home.folder)
    assert read_keys(home, "--judge=policy", call_id="c").effect == "asks"
    assert read_keys(home, "--judge=policy", call_id="d").effect == "runs"  # that one was a yes


def test_a_shadow_judge_has_a_memory_of_its_own(home):
    flags = ("--judge=policy", "--shadow-judge=policy")
    assert [read_keys(home, *flags, call_id=each).effect for each in "ab"] == ["asks", "runs"]
    calls = [record for record in home.events() if record["event_kind"] == "pre_tool"]
    assert [record["shadow_judges"]["would_deliver"] for record in calls] == ["asks", "asks"]


@pytest.mark.parametrize("enforcing", ["return Verdict.allow()", "return Verdict.deny('OURS')"])
@pytest.mark.parametrize("body", [*(body for body, _, _ in ANSWERS.values()), *CRASHES])
def test_a_shadow_judge_cannot_change_the_answer(home, guard, enforcing, body):
    call = ("claude", shell("claude", "ls"), "--judge", guard(enforcing), "--fail-closed")
    tried = ("--shadow-judge", guard(body, name="new.py"), "--home", home.folder)
    assert run(*call, "--may-approve", *tried) == run(*call)
    (record,) = home.events()
    assert "shadow" not in record
    assert "failure" not in record
    assert ("failure" in record["shadow_judges"]) == (body in CRASHES)


def test_what_a_shadow_judge_said_is_recorded_apart(home, guard):
    rewrites = guard("return Verdict.allow(mutated_input={'command': 'true'}, rule='tidy')")
    tried = guard("return Verdict.deny(event.input['command'], rule='no')", name="new.py")
    home.shell("sleep 12345", "--shadow-judge", tried, judge=rewrites)
    (record,) = home.events()
    assert [record[key] for key in ("decision", "rules", "judge")] == [
        "rewrite",
        ["tidy"],
        "guard.py",
    ]
    assert record["shadow_judges"] == {
        "judge": "new.py",
        "rules": ["no"],
        "decision": "deny",
        "would_deliver": "blocked",
    }
    assert record["content"]["shadow_judges"]["verdict"]["reason"] == "sleep 12345"
    assert b"sleep 12345" not in home.bytes()


def test_a_shadow_judge_that_hangs_is_ended(home, guard):
    flags = ("--shadow-judge", guard("time.sleep(600)", name="new.py"), "--fail-closed")
    for timeout_ms in deadlines(2000):
        answer = home.shell("ls", *flags, f"--hook-timeout-ms={timeout_ms}")
        if answer.effect == "runs":
            break
    assert (answer.code, answer.stdout, answer.stderr) == (0, "{}\n", "")
    assert "timed out" in home.events()[-1]["shadow_judges"]["failure"]


def test_a_ledger_that_only_a_shadow_judge_needs_cannot_block(guard):
    flags = ("--judge", guard(), "--shadow-judge=policy", "--fail-closed", "--home=/dev/null/data")
    call = ("claude", shell("claude", "ls"), *flags)
    assert (run(*call).effect, run(*call, "--record").effect) == ("runs", "blocked")


def test_a_shadow_judges_file_is_protected(home, guard):
    tried = guard(name="new.py")
    answer = home.shell(f"echo > {tried}", "--protect", "--shadow-judge", tried)
    assert (answer.effect, home.events()[0]["rules"]) == ("asks", ["hook-tamper"])


def test_without_fork_only_a_python_shadow_judge_is_refused(home, guard):
    program = "exec:" + shlex.join([sys.executable, "-c", """print('{"decision": "deny"}')"""])
    for tried in (guard("os._exit(0)", name="new.py"), program):
        flags = ("--judge", guard("return Verdict.ask('OURS')"), "--shadow-judge", tried)
        answer = run(
            "claude", shell("claude", "ls"), *flags, "--home", home.folder, program=NO_FORK
        )
        assert answer.effect == "asks"
    refused, ran = (record["shadow_judges"] for record in home.events())
    assert ("Python judge" in refused["failure"], ran["decision"]) == (True, "deny")


@pytest.mark.parametrize("flags", [[], ["--judge=policy", "--project=no/such/file"]])
def test_without_fork_a_block_reaches_the_host_if_only_a_shadow_judge_ran(home, flags):
    call = ("claude", shell("claude", "ls"), *flags, "--fail-closed", "--home", home.folder)
    answer = run(*call, "--shadow-judge=policy", program=NO_FORK)
    assert (answer.code, '"deny"' in answer.stdout) == (2, True)
    assert "The guardrail failed" in answer.stderr


LONG = "'pwd=a1 ' * 300_000"
DEEP = """__import__('json').loads('[' * 600 + '{"password": "Xk29fjQp38zLm4"}' + ']' * 600)"""


@pytest.mark.parametrize(
    ("field", "value"),
    [("reason", LONG), ("rule", LONG), ("mutated_output", LONG), ("mutated_output", DEEP)],
)
def test_a_shadow_judges_huge_answer_cannot_hold_up_the_record(home, guard, field, value):
    body = f"return {{'decision': 'deny', 'user_message': 'SEEN', {field!r}: {value}}}"
    answer = home.shell("ls", "--fail-closed", "--shadow-judge", guard(body, name="new.py"))
    assert answer.effect == "runs"
    (record,) = home.events()
    assert record["shadow_judges"]["would_deliver"] == "blocked"
    verdict = record["content"]["shadow_judges"]["verdict"]
    assert verdict == {"decision": "deny", "user_message": "SEEN", field: "(too large to record)"}


def test_a_warm_server_keeps_the_modes_apart(home, guard, servers, monkeypatch):
    denies, allows = guard(DENY, name="denies.py"), guard()
    cases = [
        (("--judge", denies, "--shadow"), "runs"),
        (("--judge", denies), "blocked"),
        (("--judge", allows, "--shadow-judge", denies), "runs"),
    ]
    for flags, effect in cases:
        call = ("claude", shell("claude", "ls"), *flags, "--record", "--fail-closed")
        served = servers.served(*call)
        assert (served, served.effect) == (run_once(*call, env=servers.env()), effect)
    monkeypatch.setenv("ACP_HOME", str(servers.home))
    assert home.events()[-2]["shadow_judges"]["rules"] == ["no"]
