"""What a hook records, and what it does when it cannot."""

import json
import os
import random
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from acp_contract._settings import SETTINGS
from tests.deadlines import deadlines
from tests.hooks import assert_failure, both_modes, command
from tests.recorder.conftest import GUARD
from tests.support import CASES, STOP, every_host, native, shell

# Whole hooks, forked from one interpreter so that many fit into a test.
# It says when it is ready, and begins when its stdin ends.
HOOKS = """
import json, os, sys
import acp_core.recorder.recording
from acp_core import ADAPTERS, Verdict, run_hook_entry

payload, count, flags = json.loads(sys.argv[1]), int(sys.argv[2]), sys.argv[3:]
print("ready", file=sys.stderr, flush=True)
sys.stdin.read()
for index in range(count):
    payload["tool_input"] = {"command": f"{os.getpid()} {index}"}
    stdin, end = os.pipe()
    os.write(end, json.dumps(payload).encode())
    os.close(end)
    if os.fork() == 0:
        os.dup2(stdin, 0)
        run_hook_entry(ADAPTERS["claude"], lambda event: Verdict.allow(), argv=flags)
    os.close(stdin)
    if os.wait()[1]:
        sys.exit(1)
"""
# Dies at the given statement, with its changes so far forced out into the file.
DYING = """
import os, signal, sys
from acp_core.recorder.store import Ledger
from acp_core import ADAPTERS, run_hook_entry

run, left = Ledger.run, [int(sys.argv.pop(1))]
def counted(self, *args):
    run(self, "PRAGMA cache_size = 0")
    left[0] -= 1
    if left[0] < 0:
        os.kill(os.getppid(), signal.SIGKILL)
        os.kill(os.getpid(), signal.SIGKILL)
    return run(self, *args)
Ledger.run = counted
run_hook_entry(ADAPTERS["claude"])
"""


def hooks(home, count, *, stdin=subprocess.DEVNULL, **options):
    flags = ["--record", f"--home={home.folder}", "--fail-closed", "--hook-timeout-ms=120000"]
    argv = [sys.executable, "-c", HOOKS, json.dumps(shell("claude", "")), str(count), *flags]
    return subprocess.Popen(argv, stdin=stdin, stdout=subprocess.DEVNULL, **options)


@every_host
def test_each_host_gives_the_same_shape(home, agent):
    assert home.hook(agent, shell(agent, "rm -rf /")).effect == "blocked"
    (event,) = home.events()
    keys = ("agent", "event_kind", "tool_name", "decision", "delivered", "summary")
    assert [event[k] for k in keys] == [agent, "pre_tool", "Bash", "deny", "blocked", "rm -rf /"]
    assert event["duration_ms"] > 0
    assert {file.stat().st_mode & 0o777 for file in home.folder.iterdir()} == {0o600}


def test_what_was_asked_for_and_what_was_delivered(home, guard):
    home.shell("git push")
    home.shell("git push", agent="codex")
    home.shell("git push", "--ask-fallback=allow", agent="codex")
    home.shell("ls", judge=guard("return Verdict.allow(mutated_input={'command': 'pwd'})"))
    home.result("hi", judge=guard("return redact(event, str.upper)"))
    home.hook("claude", native("claude", STOP["claude"]))
    assert [f"{e['decision']} {e['delivered']}" for e in home.events()] == [
        *("ask asks", "ask blocked", "ask runs", "rewrite rewritten", "redact redacted"),
        "allow runs",
    ]
    assert home.events()[-1]["event"] == "Stop"


def test_failures_are_recorded_and_only_their_cause_is_in_the_clear(home, guard):
    for timeout_ms in deadlines(500):
        flags = (f"--hook-timeout-ms={timeout_ms}", "--installed")
        if "the judge timed out" in home.shell("ls", *flags, judge=guard("time.sleep(60)")).stderr:
            break
    home.shell("private words", "--fail-closed", judge=guard("raise ValueError(event.input)"))
    home.hook("claude", b"not JSON")
    *_, hung, crashed, unread = home.events("--decision=failed")
    assert (crashed["delivered"], hung["delivered"]) == ("blocked", "runs")
    assert "private words" in crashed["content"]["failure"]
    assert b"private words" not in home.bytes()
    assert (hung["failure"], unread["content"]["native"]) == (
        f"the judge timed out after {timeout_ms} ms",
        None,
    )


def test_32_hooks_at_once_start_one_ledger_and_lose_no_record(home):
    start, hold = os.pipe()
    workers = [hooks(home, 5, stdin=start, stderr=subprocess.PIPE) for _ in range(32)]
    try:
        assert {worker.stderr.readline() for worker in workers} == {b"ready\n"}
    finally:
        os.close(start)
        os.close(hold)
        errors = {worker.communicate()[1] for worker in workers}
    assert ({worker.returncode for worker in workers}, errors) == ({0}, {b""})
    assert home.json("ledger", "verify")["records"] == 1 + 160
    assert len({event["summary"] for event in home.events("-n", 9999)}) == 160


def test_a_long_ledger_is_verified_and_shown_whole(home):
    """It is read in batches of 500 records."""
    home.shell("first")
    home.fill(1100)
    home.shell("last")
    assert home.json("ledger", "verify")["records"] == 1 + 1102
    assert [event["summary"] for event in home.events()] == ["first", "last"]


def test_a_hook_that_is_killed_at_each_statement_leaves_a_ledger_that_verifies(home, monkeypatch):
    home.fill(3)
    home.sql("UPDATE conversations SET seen = 0")
    columns = "strftime('%s') + 0 AS latest, 0 AS jumped_at, 0 AS before_jump"
    home.sql(f"CREATE TABLE clock AS SELECT {columns}")
    journal = home.folder / "ledger.sqlite3-journal"
    for step in range(100):
        program = [sys.executable, "-c", DYING, str(step)]
        code = home.shell("x" * 50_000, "--retain-days=1", program=program).code
        was_committing = journal.exists() and journal.read_bytes()[:1].strip(b"\0")
        checked = home.json("ledger", "verify")
        if was_committing:  # the reader has waited 2 s for the writer, which is enough to see once
            monkeypatch.setattr("acp_core.storage.reader._LONGEST_COMMIT_SECONDS", 0.01)
        assert (checked["records"], checked["warnings"]) == (4 if code else 6, [])
        if code == 0:
            break
    assert (step > 20, code) == (True, 0)


def test_so_does_one_that_is_killed_at_a_random_moment(home):
    home.fill(1)
    pauses = random.Random(7)
    for _ in range(12):
        before, worker = home.sql("SELECT seq FROM head"), hooks(home, 9999, process_group=0)
        while home.sql("SELECT seq FROM head") == before and worker.poll() is None:
            time.sleep(0.01)
        time.sleep(pauses.random() / 30)
        os.killpg(worker.pid, signal.SIGKILL)
        assert worker.wait() == -signal.SIGKILL
        assert home.json("ledger", "verify")["ok"]


@both_modes
@pytest.mark.parametrize(
    ("disk", "cause"),
    [("mount -o remount,ro $0", "Read-only file system"), ("cat /dev/zero >$0/rest", "is full")],
)
def test_a_full_or_read_only_disk(home, tmp_path, mode, disk, cause):
    home.fill(1)
    small = tmp_path / "small"
    small.mkdir()
    script = f'mount -t tmpfs -o size=256k x $0; cp $1/* $0; ({disk}) 2>&-; shift; exec "$@"'
    program = ["unshare", "-rm", "sh", "-c", script, small, home.folder, command("claude")]
    more = {"program": program, "env": {"PATH": os.environ["PATH"]}}
    assert home.shell("rm -rf /", mode, "--home", small, **more).effect == "blocked"
    assert_failure(home.shell("ls", mode, "--home", small, **more), mode, cause)


@both_modes
@pytest.mark.parametrize(
    ("file", "data", "cause"),
    [
        ("ledger.sqlite3", b"x" * 999, "not a database"),
        ("ledger.key", b"x" * 32, "is not the key of this ledger"),
        ("ledger.key", b"", "is damaged"),
    ],
)
def test_a_damaged_file_is_a_failure_and_is_left_as_it_is(home, mode, file, data, cause):
    home.fill(1)
    (home.folder / file).write_bytes(data)
    assert home.shell("rm -rf /", mode).effect == "blocked"
    assert_failure(home.shell("ls", mode), mode, cause)
    assert (home.folder / file).read_bytes() == data


def test_a_ledger_that_is_locked_does_not_hold_a_deny_back(home):
    home.fill(1)
    with closing(sqlite3.connect(home.file, isolation_level=None)) as database:
        database.execute("BEGIN EXCLUSIVE")
        for timeout_ms in deadlines(2000):
            answer = home.shell("rm -rf /", f"--hook-timeout-ms={timeout_ms}")
            if "timed out after" not in answer.stderr:
                break
    assert (answer.effect, "cannot be recorded" in answer.stderr) == ("blocked", True)


def test_a_missing_extra_is_named(home, tmp_path):
    (tmp_path / "rfc8785.py").write_text("raise ImportError(name='rfc8785')")
    answer = home.shell("ls", "--fail-closed", env={"PYTHONPATH": str(tmp_path)})
    assert_failure(answer, "--fail-closed", "agent-control-plane-core[recorder]")


def test_install_adds_the_lifecycle_events_and_doctor_leaves_no_record(home, tmp_path, monkeypatch):
    (programs := tmp_path / "bin").mkdir()  # with no real agent
    (programs / "bash").symlink_to("/bin/bash")
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    monkeypatch.chdir(tmp_path)
    install = ("install", "--agent=claude", "--judge", GUARD)
    home.acp(*install, "--record", "--dry-run")
    assert not home.file.exists()
    home.acp(*install, "--record", "--retain-days=9")
    assert "PUBLIC KEY" in home.acp("ledger", "export", "--public-key")
    file = tmp_path / ".claude/settings.json"
    line = json.loads(file.read_bytes())["hooks"]["Stop"][0]["hooks"][0]["command"]
    assert all(word in line for word in ("--record", "--retain-days 9", "--fail-open", "--home"))
    assert "6 of 6" in home.acp("doctor", "--agent=claude", "--root", tmp_path)
    assert home.events() == []
    home.acp(*install)
    assert "Stop" not in json.loads(file.read_bytes())["hooks"]


def test_each_lifecycle_event_has_a_fixture_and_is_not_modelled():
    events = [case["event"] for case in CASES.values() if case["event"]["event"] == "unknown"]
    seen = {(event["meta"]["agent"], event["meta"]["native_event"]) for event in events}
    wanted = {(a, name) for a in SETTINGS for name in SETTINGS[a].get("lifecycle", ())}
    # Cline's payload has another name for the event than its script.
    seen |= {("cline", "TaskComplete")} if ("cline", "agent_end") in seen else set()
    assert wanted
    assert wanted <= seen
