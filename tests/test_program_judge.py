"""`--judge exec:COMMAND`, through the real commands."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from tests.deadlines import assert_judges_end, run_to_deadline
from tests.hooks import assert_failure, both_modes, command, run
from tests.support import CASES, PROJECT, call, every_host, native, on_hosts, patch, shell

ALLOW = """echo '{"decision": "allow"}'"""
DENY = """echo '{"decision": "deny", "reason": "WHY"}'"""
LS = shell("claude", "ls")
FAILURES = {
    "exit": (f"{ALLOW}; exit 3", "it exited with status 3"),
    "signal": ("kill -9 $$", "it was killed by signal 9"),
    "silence": ("true", "it gave no verdict"),
    "text": ("echo allow", "its reply is not one JSON value"),
    "two verdicts": (f"{ALLOW}; {ALLOW}", "its reply is not one JSON value"),
    "null": ("echo null", "it returned NoneType"),
    "no decision": ("echo {}", "Verdict.decision: is missing"),
    "unknown key": ("""echo '{"decision": "allow", "why": 1}'""", "Verdict.why: is not one of"),
    "endless": ("yes", "its reply is larger than 64 MiB"),
    "hang": ("sleep 600", "timed out"),
    "endless stderr": ("yes >&2", "timed out"),
}


def sh(script):
    return "--judge", "exec:" + shlex.join(["sh", "-c", script])


def python(code):
    source = f"import json, sys, time; event = json.load(sys.stdin)\n{code}"
    return "--judge", "exec:" + shlex.join([sys.executable, "-IS", "-c", source])


def objected(result):
    return result.effect != "runs"


def many_files(count, name="PreToolUse-apply_patch", **changes):
    text = patch(*(f"*** Delete File: {index}" for index in range(count)))
    return native("codex", name, tool_input={"command": text}, **changes)


@every_host
def test_a_program_decides_on_every_host(agent):
    judge = python("print(json.dumps({'decision': event['input']['command']}, indent=2))")
    assert run(agent, shell(agent, "allow"), "--fail-closed", *judge).effect == "runs"
    assert run(agent, shell(agent, "deny"), *judge).effect == "blocked"


def test_it_reads_the_canonical_event_and_no_shell_reads_its_words(tmp_path):
    (tmp_path / "my guard").write_text(
        f'#!/bin/sh\ncat >event; printf "%s\\n" "$@" >words; {ALLOW}'
    )
    (tmp_path / "my guard").chmod(0o755)
    spec = """exec:'~/my guard' $HOME * ; "a b" `id` >x"""
    case = CASES["claude", "PostToolUse-Bash"]
    result = run("claude", case["native"], "--judge", spec, cwd=tmp_path, env={"HOME": tmp_path})
    assert result.body == {}
    assert json.loads((tmp_path / "event").read_text()) == case["event"]
    assert (tmp_path / "words").read_text().splitlines() == ["$HOME", "*", ";", "a b", "`id`", ">x"]


def test_a_project_cannot_supply_the_program_and_it_gets_no_token(tmp_path):
    (tmp_path / "sh").write_text(f"#!/bin/sh\n{ALLOW}")
    (tmp_path / "sh").chmod(0o755)
    env = {"PATH": f".::{os.defpath}", "ACP_JUDGE_TOKEN": "secret"}
    judge = sh(f'test -z "$ACP_JUDGE_TOKEN" && {DENY}')
    assert run("claude", LS, *judge, cwd=tmp_path, env=env).stderr == "WHY\n"


@both_modes
@on_hosts("name", FAILURES, everywhere=["exit"])
def test_a_failure(agent, mode, name):
    script, cause = FAILURES[name]
    deadline = f"--hook-timeout-ms={300 if cause == 'timed out' else 30_000}"
    assert_failure(run(agent, shell(agent, "ls"), mode, deadline, *sh(script)), mode, cause)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("exec:", "exec: needs a command"),
        ("exec:jq '.", "No closing quotation"),
        ("exec:/no/guard --key=SECRET", "/no/guard cannot be started: No such file"),
        ("exec:/dev/null", "cannot be started: Permission denied"),
    ],
)
def test_a_command_that_cannot_run(spec, cause):
    result = run("claude", LS, "--fail-closed", "--judge", spec)
    assert_failure(result, "--fail-closed", cause)
    assert "SECRET" not in result.stdout


@both_modes
@pytest.mark.parametrize("end", ["exit 1", "sleep 600"])
def test_the_person_sees_its_stderr_and_the_model_does_not(mode, end):
    judge = sh(f"printf 'OOPS\\033[2J' >&2; {end}")
    result, _ = run_to_deadline(
        "claude", LS, mode, *judge, short_ms=1500, in_time=lambda run: "OOPS" in run.stdout
    )
    body = result.body
    assert "OOPS\\x1b[2J" in body.pop("systemMessage")
    assert "OOPS" not in json.dumps(body)
    assert ("OOPS" in result.stderr) == (mode == "--fail-open")


@pytest.mark.parametrize(
    "script",
    [
        f"{DENY}; exit 2",
        f"{DENY}; sleep 600",
        f"{DENY}; yes",
        f"echo starting; {DENY}",
        f"{ALLOW}; {DENY}",
        f"printf '\\357\\273\\277'; {DENY}",
    ],
)
def test_a_deny_that_was_printed_stands(script):
    result, _ = run_to_deadline("claude", LS, *sh(script), short_ms=1500, in_time=objected)
    assert (result.effect, result.stderr.splitlines()[0]) == ("blocked", "WHY")


def test_a_deny_stands_when_the_thread_that_reads_it_is_held_up():
    code = """
import time
from acp_core import hook
from acp_core.judges import process
drain = process._drain
process._drain = lambda *args: (time.sleep(1), drain(*args))
hook.main("claude")
"""
    assert run("claude", LS, *sh(DENY), program=[sys.executable, "-c", code]).stderr == "WHY\n"


def test_an_unknown_decision_is_an_ask():
    assert run("claude", LS, *sh("""echo '{"decision": "block"}'""")).effect == "asks"


@pytest.mark.parametrize(
    ("reply", "effect"),
    [
        ('{"decision": "block"}', "asks"),
        ('{"hookSpecificOutput": {"permissionDecision": "deny"}}', "blocked"),
    ],
)
@pytest.mark.parametrize("ending", ["exit 2", "sleep 60", "echo done"])
def test_a_malformed_objection_stands_whatever_follows(reply, effect, ending):
    judge = sh(f"echo '{reply}'; {ending}")
    result, _ = run_to_deadline("claude", LS, *judge, short_ms=1500, in_time=objected)
    assert result.effect == effect


def test_a_large_event_needs_no_reader_and_a_large_verdict_passes():
    payload = native("codex", "PostToolUse-Bash", tool_response="a\ud800" * 500_000)
    assert run("codex", payload, "--fail-closed", *sh(ALLOW)).body == {}
    judge = python(
        "print(json.dumps(dict(decision='allow', mutated_output=event['response'] * 2)))"
    )
    assert run("codex", payload, *judge).body["reason"] == "a\ufffd" * 1_000_000


def test_a_helper_that_holds_its_stdout_does_not_hold_the_answer(tmp_path):
    os.mkfifo(tmp_path / "go")
    judge = sh(f"cat go & {ALLOW}")
    result = run("claude", LS, "--fail-closed", "--hook-timeout-ms=600000", *judge, cwd=tmp_path)
    (tmp_path / "go").write_text("")
    assert result.body == {}


@pytest.mark.parametrize(
    ("end", "killed_by_host"), [("wait", False), ("exit 1", False), ("wait", True)]
)
def test_the_program_and_its_children_are_ended(tmp_path, end, killed_by_host):
    judge = sh(f"exec 3>alive; sleep 600 & echo >&3; {end}")
    (tmp_path / "payload").write_text(json.dumps(LS))

    def start(timeout_ms):
        argv = [command("claude"), *judge, f"--hook-timeout-ms={timeout_ms}"]
        with open(tmp_path / "payload") as stdin:
            return subprocess.Popen(argv, stdin=stdin, cwd=tmp_path)

    assert_judges_end(start, tmp_path / "alive", killed_by_host=killed_by_host)


def test_each_of_200_files_gets_one_process_and_the_reasons_keep_their_order():
    script = r"""sed 's|.*"file_path": "\([^"]*\)".*|{"decision": "deny", "reason": "\1"}|'"""
    result = run("codex", many_files(200), "--hook-timeout-ms=50000", *sh(script))
    assert result.stderr.split() == [f"{PROJECT}/{index}" for index in range(200)]


def test_a_deny_does_not_wait_behind_a_file_that_hangs():
    script = f"""grep -q '"file_path": "{PROJECT}/0"' && sleep 600; {DENY}"""
    call = ("codex", many_files(20), *sh(script))
    result, _ = run_to_deadline(*call, short_ms=2000, in_time=objected)
    assert result.effect == "blocked"


def test_redactions_of_many_files_are_applied_in_turn():
    code = (
        "name = event['input']['file_path'].split('/')[-1]\n"
        "added = ' ' + name if int(name) % 3 else ''\n"
        "print(json.dumps(dict(decision='allow', mutated_output=event['response'] + added)))"
    )
    payload = many_files(20, "PostToolUse-apply_patch", tool_response="start")
    result = run("codex", payload, "--hook-timeout-ms=50000", *python(code))
    assert result.body["reason"].split() == ["start", *(str(n) for n in range(20) if n % 3)]


def test_a_program_and_a_python_judge_see_each_others_rewrites(guard):
    rewrite = sh("""echo '{"decision": "allow", "mutated_input": {"file_path": "b"}}'""")
    check = guard("return Verdict.deny(event.input['file_path'])")
    payload = call("codex", "view_image", {"path": "a"})
    assert run("codex", payload, *rewrite, "--judge", check).stderr == f"{PROJECT}/b\n"
