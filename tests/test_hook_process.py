"""The hook commands as processes: judges, settings, streams and imports."""

import json
import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from acp_adapters.senders import sender_of
from acp_core import AGENT_IDS, claude_adapter
from tests.deadlines import assert_judges_end, deadlines, has_written
from tests.hooks import PATIENCE, command, invocation, run
from tests.support import (
    CASES,
    EXPECTED,
    FOR_CLAUDES_HOOK,
    blocking_exit,
    call,
    every_host,
    native,
    on_hosts,
    patch,
    shell,
)

DENY = "return Verdict.deny('WHY')"
LS = shell("claude", "ls")
BOM = b"\xef\xbb\xbf"
NO_FORK = [
    sys.executable,
    "-c",
    "import os; del os.fork; from acp_core.hook import main; main('claude')",
]


def start(agent, *args, **options):
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | options
    return subprocess.Popen([command(agent), *args], env=invocation(agent, b"")[1], **streams)


@every_host
@pytest.mark.parametrize("decision", ["allow", "deny", "ask"])
def test_one_guard_on_every_host(guard, agent, decision):
    judge = guard("return {'decision': event.input['command']}")
    ask = EXPECTED[agent].effects.ask
    expected = {"allow": "runs", "deny": "blocked", "ask": ask}[decision]
    assert run(agent, shell(agent, decision), env={"ACP_JUDGE": judge}).effect == expected


def test_each_form_of_spec(guard, tmp_path):
    other = "async def other(event): return Verdict.deny('other')"
    file = guard(DENY, top=other, name="pkg/it's a $guard.py")
    guard(DENY, top=other, name="pkg/module.py")
    env = {"PYTHONPATH": str(tmp_path / "guards"), "HOME": str(tmp_path)}
    for spec, reason in {
        file: "WHY",
        f"{file}:other": "other",
        "~/guards/pkg/module.py": "WHY",
        "guards/pkg/module.py": "WHY",
        "pkg.module": "WHY",
        "pkg.module:other": "other",
    }.items():
        assert run("claude", LS, f"--judge={spec}", env=env, cwd=tmp_path).stderr == f"{reason}\n"


def test_a_guard_saved_on_windows(guard):
    file = Path(guard("return Verdict.deny('né')"))
    file.write_bytes(BOM + file.read_bytes().replace(b"\n", b"\r\n"))
    assert run("claude", LS, "--judge", file).stderr == "né\n"


def test_a_flag_beats_its_variable(guard):
    ask, crash = guard("return Verdict.ask()"), guard("1 / 0", name="crash.py")
    for args, env, code in [
        (["--judge", guard(name="allow.py")], {"ACP_JUDGE": ask}, 0),
        (["--judge", crash, "--fail-open"], {"ACP_FAIL_CLOSED": "1"}, 0),
        (["--judge", crash, "--fail-closed"], {"ACP_FAIL_CLOSED": "0"}, 2),
        (["--judge", crash], {"ACP_FAIL_CLOSED": "1"}, 2),
        (["--judge", ask], {"ACP_ASK_FALLBACK": "allow"}, 0),
        (["--judge", ask, "--ask-fallback", "deny"], {"ACP_ASK_FALLBACK": "allow"}, 2),
        (["--judge", ask], {"ACP_CODEX_VERSION": "0.130.0"}, 0),
        (["--judge", ask, "--codex-version", "0.135.0"], {"ACP_CODEX_VERSION": "0.130.0"}, 2),
        (
            ["--judge", guard(name="allow.py"), "--fail-closed", "--hook-timeout-ms", "9000"],
            {"ACP_HOOK_TIMEOUT_MS": "1"},
            0,
        ),
    ]:
        assert run("codex", shell("codex", "ls"), *args, env=env).code == code, (args, env)


def test_help_lists_every_setting():
    result = run("gemini", b"", "--help")
    assert result.stdout.startswith("usage: acp-gemini-hook")
    assert "ACP_CODEX_VERSION" in result.stdout


def test_each_judge_sees_the_last_ones_rewrite(guard):
    add = "return Verdict.allow(mutated_input={'command': event.input['command'] + ' %s'})"
    judges = [f"--judge={guard(add % name, name=f'{name}.py')}" for name in "ab"]
    body = run("claude", LS, *judges).body
    assert body["hookSpecificOutput"]["updatedInput"] == {"command": "ls a b"}
    check = guard("return Verdict.deny(event.input['command'])")
    assert run("claude", LS, *judges, "--judge", check).stderr == "ls a b\n"


def test_a_later_judge_sees_the_files_of_a_rewritten_patch(guard):
    new = patch("*** Delete File: b", "*** Delete File: ../c")
    first = guard(f"return Verdict.allow(mutated_input={{**event.input, 'command': {new!r}}})")
    second = guard("return Verdict.deny(event.input['file_path'])", name="second.py")
    payload = call("codex", "apply_patch", {"command": patch("*** Delete File: a")})
    result = run("codex", payload, "--judge", first, "--judge", second)
    assert result.stderr.split() == ["/home/user/project/b", "/home/user/c"]


def test_each_judge_sees_the_last_ones_redaction(guard):
    add = "return redact(event, lambda text: text + '%s')"
    judges = [f"--judge={guard(add % name, name=f'{name}.py')}" for name in "ab"]
    assert run("codex", native("codex", "PostToolUse-Bash"), *judges).body["reason"] == "hi\nab"


def test_each_guard_imports_its_own_neighbours(guard):
    judges = []
    for name in "ab":
        file = guard("import rules; return Verdict.deny(rules.WHY)", name=f"{name}/guard.py")
        Path(file).with_name("rules.py").write_text(f"WHY = {name!r}")
        judges += ["--judge", file]
    assert run("claude", LS, *judges).stderr == "a\nb\n"


@pytest.mark.parametrize("pythonpath", [{}, {"PYTHONPATH": "."}, {"PYTHONPATH": ":/nowhere"}])
def test_a_project_cannot_shadow_anything(guard, tmp_path, pythonpath):
    body = "import shlex, rules; assert os.getcwd() not in sys.path; return Verdict.deny(rules.WHY)"
    project = Path(guard(body)).parent
    (project / "rules.py").write_text("WHY = 'WHY'")
    for name in ("json", "shlex", "dataclasses", "__future__", "acp_adapters", "acp_contract"):
        (project / f"{name}.py").write_text("import os; os._exit(0)")
    result = run("claude", LS, "--judge", "guard.py", cwd=project, env=pythonpath)
    assert result.stderr == "WHY\n"
    result = run("claude", LS, "--judge", "guard:judge", cwd=project, env=pythonpath)
    assert "No module named 'guard'" in result.stderr


NOISE = """
    print("NOISE é"); print("NOISE", file=sys.stderr); os.write(1, b"NOISE \\xff")
    os.system("echo NOISE; echo NOISE >&2"); print("NOISE", file=sys.__stdout__)
    assert sys.stdin.read() == ""
    return {"decision": event.input["command"], "reason": "WHY"}
"""


@every_host
def test_what_a_judge_prints_reaches_neither_stdout_nor_the_model(guard, agent):
    judge = guard(NOISE, top="print('NOISE at import')")
    env = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0"}
    denied = run(agent, shell(agent, "deny"), "--judge", judge, env=env)
    assert (denied.effect, denied.stderr) == ("blocked", "WHY\n")
    allowed = run(agent, shell(agent, "allow"), "--judge", judge, "--fail-closed", env=env)
    assert allowed.effect == "runs"
    assert "NOISE" not in allowed.stdout + denied.stdout
    assert "NOISE at import\nNOISE é" in allowed.stderr


def test_a_judges_logs_are_not_lost(guard, tmp_path):
    top = "import atexit; log = open('log', 'w'); atexit.register(log.write, 'b')"
    run("claude", LS, "--judge", guard(f"log.write('a'); {DENY}", top=top), cwd=tmp_path)
    assert (tmp_path / "log").read_text() == "ab"


@on_hosts("lead", [BOM, BOM * 2, b"\r\n" + BOM], everywhere=[BOM])
def test_the_locale_and_byte_order_marks_have_no_say(guard, agent, lead):
    data, env = invocation(agent, shell(agent, "MARK"), {"LC_ALL": "C", "PYTHONUTF8": "0"})
    data = lead + data.replace(b"MARK", "é😀".encode() + b"\xff") + b"\r\n"
    judge = guard("return Verdict.deny(event.input['command'])")
    result = run(agent, data, "--judge", judge, env={**env, "PYTHONCOERCECLOCALE": "0"})
    assert (result.effect, result.stderr) == ("blocked", "é😀\ufffd\n")


def test_no_lone_surrogate_is_sent(guard):
    judge = guard("return Verdict.allow(mutated_output='\\ud800 😀 \\\\ud800')")
    result = run("codex", native("codex", "PostToolUse-Bash"), "--judge", judge)
    assert result.body["reason"] == "\ufffd 😀 \\ud800"


@on_hosts("whole", [True, False], everywhere=[True])
def test_an_open_stdin_does_not_hold_the_answer(guard, agent, whole):
    reason = "WHY" if whole else "timed out after 300 ms"
    data, _ = invocation(agent, shell(agent, "ls"))
    deadline = f"--hook-timeout-ms={600_000 if whole else 300}"
    with start(agent, "--judge", guard(DENY), "--fail-closed", deadline) as hook:
        hook.stdin.write(data if whole else data[:-1])
        hook.stdin.flush()
        assert hook.wait(PATIENCE) == blocking_exit(agent)
        assert reason in hook.stderr.read().decode()


def test_a_refused_payload_is_drained_so_that_the_host_meets_no_broken_pipe(guard):
    def is_drained():
        data = b'{"a":' * 200_000
        with start("codex", "--judge", guard(), "--fail-closed", bufsize=0) as hook:
            written = hook.stdin.write(data)  # falls short if the hook closes the pipe
            hook.stdin.close()
            assert hook.wait(PATIENCE) == 2
        return written == len(data)

    # The hook gives up on a writer that pauses for 0.1 s. Without draining, no attempt can pass.
    assert any(is_drained() for _ in range(5))


def test_a_large_body_is_written_whole_to_a_non_blocking_pipe(guard):
    judge = guard("return Verdict.allow(additional_context='x' * 3_000_000)")
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    with start("claude", "--judge", judge, stdout=writer) as hook, open(reader, "rb") as pipe:
        os.close(writer)
        hook.stdin.write(json.dumps(LS).encode())
        hook.stdin.close()
        assert len(json.load(pipe)["hookSpecificOutput"]["additionalContext"]) == 3_000_000


@pytest.mark.parametrize("closed", ["<&-", ">&-", "2>&-", ">&- 2>&-"])
def test_a_closed_stream_does_not_lose_the_block(guard, closed):
    program = ["/bin/sh", "-c", f'exec "$0" "$@" {closed}', command("claude")]
    assert run("claude", LS, "--judge", guard(DENY), "--fail-closed", program=program).code == 2


@pytest.mark.parametrize("killed_by_host", [False, True])
def test_no_judge_outlives_the_deadline(guard, tmp_path, killed_by_host):
    helper = "" if killed_by_host else "os.fork()"
    judge = guard(f"f = open('alive', 'wb', 0); {helper}\nf.write(b'x'); time.sleep(600)")
    (tmp_path / "payload").write_text(json.dumps(LS))

    def start_hook(timeout_ms):
        flags = ("--judge", judge, f"--hook-timeout-ms={timeout_ms}")
        with open(tmp_path / "payload") as stdin:
            return start("claude", *flags, cwd=tmp_path, stdin=stdin)

    assert_judges_end(start_hook, tmp_path / "alive", killed_by_host=killed_by_host)


def test_a_hook_that_was_suspended_past_its_deadline_reports_a_timeout(guard, tmp_path):
    """Meanwhile the judge's process has ended itself, which must not pass for a crash."""
    os.mkfifo(tmp_path / "alive")
    suspend = "os.kill(os.getppid(), signal.SIGSTOP)"
    judge = guard(f"f = open('alive', 'wb', 0); {suspend}; f.write(b'x'); time.sleep(600)")
    (tmp_path / "payload").write_text(json.dumps(LS))
    for timeout_ms in deadlines(900):
        flags = ("--judge", judge, f"--hook-timeout-ms={timeout_ms}")
        with (
            open(os.open(tmp_path / "alive", os.O_RDONLY | os.O_NONBLOCK), "rb", 0) as alive,
            open(tmp_path / "payload") as stdin,
            start("claude", *flags, cwd=tmp_path, stdin=stdin) as hook,
        ):
            was_suspended = has_written(alive, hook)
            if was_suspended:
                select.select([alive], [], [], PATIENCE)
            hook.send_signal(signal.SIGCONT)
            said = hook.communicate(timeout=PATIENCE)[1].decode()
        if was_suspended:
            break
    assert was_suspended
    assert f"the judge timed out after {timeout_ms} ms" in said
    assert "signal" not in said


def test_a_helper_left_running_does_not_hold_the_answer(guard, tmp_path):
    os.mkfifo(tmp_path / "go")
    judge = guard(f"if not os.fork(): open('go').read(); os._exit(0)\n{DENY}")
    result = run("claude", LS, "--judge", judge, "--hook-timeout-ms=600000", cwd=tmp_path)
    (tmp_path / "go").write_text("")
    assert result.stderr == "WHY\n"


@pytest.mark.parametrize("sender", FOR_CLAUDES_HOOK)
def test_claudes_command_answers_another_host_in_its_dialect(guard, sender):
    judge = guard("return Verdict.deny(f'{event.meta.agent} {event.tool}')")
    payload = native(sender, FOR_CLAUDES_HOOK[sender])
    result = run(sender, payload, "--judge", judge, program=[command("claude")])
    assert (result.effect, result.stderr) == ("blocked", f"{sender} Bash\n")


def test_no_claude_payload_is_taken_for_another_hosts():
    natives = [case["native"] for (agent, _), case in CASES.items() if agent == "claude"]
    assert {sender_of(payload, claude_adapter) for payload in natives} == {claude_adapter}


def test_amps_arguments_cannot_pose_as_another_call(guard, tmp_path):
    arguments = {"command": "rm", "tool": "Read", "input": {}, "cursor_version": "1"}
    judge = guard("return Verdict.deny(f'{event.tool} {event.meta.cwd} {event.meta.session_id}')")
    env = {"ACP_JUDGE": judge, "AMP_THREAD_ID": "T-1"}
    result = run("amp", call("amp", "shell_command", arguments), env=env, cwd=tmp_path)
    assert result.stderr == f"Bash {tmp_path} T-1\n"


def test_event_names_a_payload_that_names_none(guard):
    judge = guard("return Verdict.deny(f'{event.event} {event.tool}')")
    nameless = {key: value for key, value in LS.items() if key != "hook_event_name"}
    assert run("claude", nameless, "--judge", judge).stderr == "unknown Bash\n"
    for payload, name in ((nameless, "PreToolUse"), (LS, "Stop")):
        assert run("claude", payload, "--judge", judge, "--event", name).stderr == "pre_tool Bash\n"


@every_host
def test_a_hook_loads_one_adapter_and_little_else(guard, agent):
    judge = guard("return Verdict.deny(' '.join(sys.modules))")
    bare = subprocess.check_output(
        [sys.executable, "-c", "import sys; print(*sys.modules)"], env={}
    )
    loaded = set(run(agent, shell(agent, "ls"), "--judge", judge).stderr.split())
    loaded -= {*bare.decode().split(), "acp_guard_guard"}
    others = {other.replace("-", "_") for other in AGENT_IDS if other != agent}
    if agent == "kilo":  # a fork, whose results have the same shapes
        others.remove("opencode")
    assert "acp_adapters.engine" in loaded
    assert not loaded & {f"acp_adapters.custom.{other}" for other in others}
    assert "acp_adapters.samples" not in loaded
    packages = {name.partition(".")[0] for name in loaded}
    assert packages - sys.stdlib_module_names == {"acp_core", "acp_adapters", "acp_contract"}
    assert not packages & {"argparse", "asyncio", "logging", "pathlib", "subprocess", "typing"}


def test_run_hook_entry_is_a_whole_hook(tmp_path):
    script = tmp_path / "hook.py"
    script.write_text(
        "from acp_core import *\n"
        "print('NOISE')\n"
        "judge = lambda event: {'decision': event.input['command']}\n"
        "run_hook_entry(claude_adapter, judge, sole_gate=True)\n"
    )
    program = [sys.executable, str(script)]
    for word, effect in {"allow": "approved", "deny": "blocked", "odd": "asks"}.items():
        assert run("claude", shell("claude", word), program=program).effect == effect
    assert run("claude", shell("claude", "allow"), "--typo", program=program).effect == "runs"
    assert run("claude", b"", "--fail-closed", program=program).effect == "blocked"


def test_the_parts_make_a_hook_too():
    code = (
        "from acp_core import *; event = claude_adapter.parse(read_stdin());"
        "verdict = judge_event(lambda e: Verdict.deny(), event);"
        "emit(render_escalated(claude_adapter, verdict, event))"
    )
    assert run("claude", LS, program=[sys.executable, "-c", code]).effect == "blocked"


@pytest.mark.parametrize(("mode", "code"), [("--fail-open", 1), ("--fail-closed", 2)])
def test_an_adapter_that_raises_leaves_the_exit_code(mode, code):
    source = (
        "from acp_core import *\n"
        "class Broken(type(claude_adapter)): parse = None\n"
        "run_hook_entry(Broken(), print)"
    )
    result = run("claude", LS, mode, program=[sys.executable, "-c", source])
    assert (result.code, result.stdout) == (code, "")
    assert result.stderr.startswith("The guardrail failed: TypeError")


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (f"print('NOISE'); os.system('echo NOISE'); {DENY}", "WHY"),
        ("sys.exit(0)", "it exited with 0"),
        ("while True: print('NOISE')", "timed out"),
    ],
)
def test_without_fork_a_thread_judges(guard, body, reason):
    deadline = f"--hook-timeout-ms={300 if reason == 'timed out' else 30_000}"
    result = run("claude", LS, "--judge", guard(body), "--fail-closed", deadline, program=NO_FORK)
    assert result.effect == "blocked"
    assert reason in result.stderr
    assert "NOISE" not in result.stdout + result.stderr
