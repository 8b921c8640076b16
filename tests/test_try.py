"""`acp try`, `acp init` and `acp_core.testing`."""

import json
import os
import pty
import re
import subprocess
import sys
from contextlib import suppress
from functools import partial

import pytest
from click.testing import CliRunner

from acp_adapters import samples
from acp_adapters.samples import Action, Answer
from acp_core import AGENT_IDS, EventKind, NativeResponse
from acp_core.cli import main
from acp_core.testing import Guard
from tests.hooks import SCRIPTS
from tests.support import (
    CASES,
    EXPECTED,
    LEAKING,
    PINNED,
    PROJECT,
    ROOT,
    every_case,
    every_host,
    native,
)

REWRITE = "return Verdict.allow(mutated_input={**event.input, 'command': 'new'})"
HIDE = "return redact(event, lambda text: text.replace('SECRET', '[gone]'))"
RELEASED = "claude codex gemini amp cursor copilot qwen opencode amp-plugin".split()

on_all = partial(Guard, agents="all")


def on_a_terminal(line, columns):
    """Run a shell command with a terminal for its stdout, and return what it showed."""
    ours, theirs = pty.openpty()
    env = {"TERM": "xterm", "LANG": "C.UTF-8", "COLUMNS": str(columns), "HOME": os.environ["HOME"]}
    shown = b""
    with subprocess.Popen(line, shell=True, cwd=ROOT, stdout=theirs, env=env) as process:
        os.close(theirs)
        with suppress(OSError):  # how Linux says that the other end has closed
            while data := os.read(ours, 1 << 16):
                shown += data
    os.close(ours)
    assert process.returncode == 0
    return shown.decode()


def words(shown):
    """Return the words on a terminal, without colours and rules."""
    return re.sub(r"\x1b\[[\d;]*m|─", "", shown).split()


def attempt(*args, code=0, stdin=None):
    result = CliRunner().invoke(main, ["try", *map(str, args)], stdin, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.stdout


def rows(*args, **options):
    return {row["agent"]: row for row in json.loads(attempt(*args, "--json", **options))}


def effects(outcomes):
    return {agent: outcome.effect for agent, outcome in outcomes.items()}


def expected(key):
    """Return one of the `Effects` for each host."""
    return {agent: getattr(host.effects, key) for agent, host in EXPECTED.items()}


def keys(value):
    inner = (keys(item) for item in value.values() if isinstance(item, dict))
    return set(value).union(*inner)


@every_host
@pytest.mark.parametrize("output", [None, "text"])
@pytest.mark.parametrize("kind", ["shell", "read", "write", "fetch", "prompt", "start"])
def test_a_made_up_payload_has_only_keys_and_tools_that_the_real_ones_have(agent, kind, output):
    action = Action(kind, "https://a.test" if kind == "fetch" else "x", "y", output)
    sample = samples.sample(agent, action, PROJECT, "id")
    name = f"{kind} result" if action.event == "post_tool" else kind
    assert (sample is None) == (name in EXPECTED[agent].effects.no_hook_for)
    if sample is None:
        return
    adapter = PINNED[agent]
    payload = adapter.payload(sample.stdin, event_name=None, environ=sample.env, cwd=PROJECT)
    parsed = adapter.parse(payload)
    assert (parsed.event, parsed.meta.cwd, adapter.fault(parsed)) == (action.event, PROJECT, None)
    real = [
        case["native"]
        for (host, _), case in CASES.items()
        if host == agent
        and case["event"]["meta"]["native_event"] == parsed.meta.native_event
        and case["event"]["meta"].get("native_tool") == parsed.meta.native_tool
    ]
    # Documents do not show every pair of an event and a tool, and a fetch has no result offline.
    if not real and (name == "fetch result" or not EXPECTED[agent].fixtures.captured):
        own = [case for (host, _), case in CASES.items() if host == agent]
        assert parsed.meta.native_tool in [c["event"]["meta"].get("native_tool") for c in own]
        real = [case["native"] for case in own]
    assert real
    assert keys(sample.stdin if EXPECTED[agent].payload.no_directory else payload) - {
        "session_id"
    } <= set().union(*map(keys, real))


@every_case
def test_a_golden_reply_is_read_as_what_it_does(agent, name):
    case = CASES[agent, name]
    kind = EventKind(case["event"]["event"])
    for scenario in case["render"].keys() & {"allow", "deny", "rewrite", "redact"}:
        reply = NativeResponse.from_dict(case["render"][scenario]["native"])
        answer = Answer(reply.exit_code, reply.stdout or {}, reply.stderr or "")
        effect, _ = samples.effect_of(agent, kind, answer)
        if reply.enforced:
            assert effect in (("withheld", "redacted") if kind == "post_tool" else ("blocked",))
        elif scenario != "deny":
            carried = {"rewrite": "rewritten", "redact": "redacted"}.get(scenario, "runs")
            assert effect == ("runs" if reply.dropped else carried)


def test_what_each_host_does(guard):
    asked = on_all(guard("return Verdict.ask()")).shell("x")
    assert effects(asked) == expected("ask")
    assert "opencode 1" in asked["opencode"].why
    assert effects(on_all(guard(REWRITE)).shell("x")) == expected("rewrite")
    assert effects(on_all(guard(HIDE)).read("a", output="SECRET")) == expected("redact")
    deny = on_all(guard("return Verdict.deny()"))
    assert effects(deny.fetch("https://a.test")) == expected("deny_fetch")
    assert effects(deny.prompt("x")) == expected("deny_prompt")
    assert effects(deny.shell("x", output="y")) == expected("deny_result")
    assert effects(on_all(guard("1 / 0"), fail_closed=False).shell("x")) == expected("fail_open")


def test_the_action_happens_in_cwd_and_is_not_carried_out(guard, tmp_path):
    judge = guard("return Verdict.deny(event.input['file_path'] + repr(event.input))")
    outcomes = Guard(judge, cwd=tmp_path).write("a/../b", "TEXT")
    outcomes.assert_blocked(f"{tmp_path}/b{{")
    outcomes.assert_blocked("TEXT")
    Guard(guard(), cwd=tmp_path).shell("touch b").assert_allowed()
    assert not (tmp_path / "b").exists()


CHECKS = {
    "return Verdict.allow()": lambda outcomes: outcomes.assert_allowed(),
    "return Verdict.deny('WHY')": lambda outcomes: outcomes.assert_blocked("WHY"),
    "return Verdict.ask()": lambda outcomes: outcomes.assert_asked(),
    REWRITE: lambda outcomes: outcomes.assert_rewritten(command="new"),
}


@pytest.mark.parametrize("body", CHECKS)
def test_each_assertion_holds_for_its_own_verdict_alone(guard, body):
    outcomes = on_all(guard(body)).shell("x")
    for own, check in CHECKS.items():
        if own == body:
            check(outcomes)
        else:
            with pytest.raises(AssertionError, match="shell 'x' should be"):
                check(outcomes)


def test_a_crash_that_fails_closed_is_no_block(guard):
    with pytest.raises(AssertionError, match=r"claude: blocked; judge: failed.*ZeroDivisionError"):
        Guard(guard("1 / 0"), agents=["claude"]).shell("x").assert_blocked()


def test_a_host_that_leaks_must_be_named(guard):
    outcomes = on_all(guard(HIDE)).shell("x", output="SECRET OTHER")
    outcomes.assert_redacted("SECRET", except_on=LEAKING)
    with pytest.raises(AssertionError, match=re.escape(f"pass except_on={LEAKING}")):
        outcomes.assert_redacted("SECRET")
    with pytest.raises(AssertionError, match="claude: redacted"):
        outcomes.assert_redacted("OTHER", except_on=LEAKING)
    with pytest.raises(ValueError, match="leaves no host"):
        outcomes.assert_redacted("OTHER", except_on=AGENT_IDS)


def test_a_guard_keeps_to_the_released_hosts_unless_asked_for_all(guard):
    judge = guard()
    assert list(Guard(judge).prompt("x")) == RELEASED
    everywhere = list(Guard(judge, agents="all").prompt("x"))
    assert (everywhere[:9], sorted(everywhere)) == (RELEASED, sorted(EXPECTED))
    with pytest.raises(ValueError, match=r"a list of ids, such as \['claude'\]"):
        Guard(judge, agents="claude")


def test_a_host_that_was_not_tried_can_be_excepted_but_not_read(guard):
    outcomes = Guard(guard(), agents=["claude"]).shell("x")
    outcomes.assert_allowed(except_on=["codex"])
    assert "codex" not in outcomes
    with pytest.raises(KeyError, match="codex was not tried"):
        outcomes["codex"]


def test_no_more_hooks_run_at_once_than_there_are_processors(guard, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: {0, 1}, raising=False)
    (running := tmp_path / "running").mkdir()
    body = f"os.chdir({str(running)!r}); os.mkdir(event.meta.agent); time.sleep(0.3); "
    body += "count = len(os.listdir()); os.rmdir(event.meta.agent); return Verdict.deny(str(count))"
    outcomes = Guard(guard(body, top="import os, time")).shell("x")
    assert {outcome.verdict.reason for outcome in outcomes.values()} <= {"1", "2"}


def test_try_says_why_the_host_differs_from_the_judge(guard):
    found = rows("--judge", guard("return Verdict.ask('WHY')"), "--read", "a b")
    assert found["claude"]["verdict"] == {"decision": "ask", "reason": "WHY"}
    assert (found["claude"]["effect"], found["claude"]["why"]) == ("asks", "")
    assert found["codex"]["why"] == (
        "Nobody can be asked here, so an ask is a deny. "
        "It has no read tool: the judge saw Bash `cat 'a b'`."
    )
    failed = rows("--judge", "/no/guard.py", "--shell", "x", "--agent", "gemini", code=1)
    assert (list(failed), failed["gemini"]["effect"]) == (["gemini"], "blocked")
    assert failed["gemini"]["why"].startswith("Failing closed: the judge /no/guard.py cannot be")


@pytest.mark.parametrize(
    ("agent", "name", "count"),
    [
        ("claude", "PreToolUse-Bash", len(AGENT_IDS)),
        ("gemini", "BeforeTool-write_file", len(AGENT_IDS)),
        ("cursor", "beforeShellExecution-shell", len(AGENT_IDS)),
        ("amp", "delegate-shell", len(AGENT_IDS)),
        ("codex", "PreToolUse-apply_patch", 1),
        ("claude", "PostToolUse-Read", 1),
    ],
)
def test_a_payload_goes_as_it_is_to_its_own_host(guard, agent, name, count):
    judge = guard("return Verdict.deny(str(event.meta.session_id))")
    payload = native(agent, name, session_id="MINE")
    found = rows(
        "--judge", judge, "--payload", "-", stdin=b"\xef\xbb\xbf" + json.dumps(payload).encode()
    )
    assert [host for host, row in found.items() if row["verdict"]["reason"] == "MINE"] == [agent]
    assert len(found) == count


def test_a_pipe_gets_plain_rows_and_a_terminal_a_table(guard):
    judge = guard("return Verdict.deny('[bold]a\\x1b]0;b\\n\\tc')")
    lines = attempt("--judge", judge, "--shell", "x").splitlines()
    assert (len(lines), lines[1]) == (
        len(AGENT_IDS) + 1,
        "claude\tdeny: [bold]a\\x1b]0;b c\tblocked\t",
    )
    assert [line.split("\t")[0] for line in lines[1:10]] == RELEASED
    shown = on_a_terminal(f"{SCRIPTS}/acp try --judge {judge} --shell x", 400)
    assert ", ".join(RELEASED) in shown
    assert "\x1b[31mdeny: [bold]a\\x1b]0;b c" in shown
    assert "──" in shown


def test_the_policys_reason_is_shown_whole():
    shown = attempt("--judge", "policy", "--agent", "codex", "--shell", "git push -f")
    assert "Do not run that yourself.\tblocked" in shown


def test_a_list_of_every_host_is_broken_between_words():
    for arguments in ("--help", "--effects --prompt x"):
        shown = on_a_terminal(f"{SCRIPTS}/acp try {arguments}", 60)
        assert max(len(line) for line in shown.splitlines()) <= 60
        assert {"claude,", "codex,", "opencode,"} <= set(words(shown))


def test_init_writes_a_guard_whose_test_passes_and_can_fail(tmp_path):
    def pytest_status(*options):
        argv = [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", "new"]
        env = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        done = subprocess.run([*argv, *options], cwd=tmp_path, env=env, capture_output=True)
        return done.returncode

    runner, guard = CliRunner(), tmp_path / "new/guard.py"
    assert runner.invoke(main, ["init", str(guard.parent)]).exit_code == 0
    assert pytest_status() == pytest.ExitCode.OK
    guard.write_text(edited := guard.read_text().replace('"git push"', '"git pull"'))
    assert pytest_status("-k", "push") == pytest.ExitCode.TESTS_FAILED
    again = runner.invoke(main, ["init", str(guard.parent)])
    assert (again.exit_code, guard.read_text()) == (2, edited)
