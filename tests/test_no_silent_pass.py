"""A no stops the tool, however it was said, and whoever seems to have sent the call."""

import json
import os
import resource
import shlex
import subprocess
import sys

import pytest

from tests.hooks import both_modes, command, invocation, run
from tests.support import CASES, STOP, native, shell

DENY_TOOLS = "return Verdict.deny('WHY') if event.event == 'pre_tool' else Verdict.allow()"
MODULE = [sys.executable, "-m", "acp_core.hook"]
REMOVAL = shell("claude", "rm -rf ~")


@pytest.mark.parametrize(("decision", "effect"), [("deny", "blocked"), ("allow", "runs")])
def test_a_pydantic_verdict_is_a_verdict(guard, decision, effect):
    judge = guard(
        f"return Model(decision={decision!r}, reason='WHY')",
        top="from acp_contract.pydantic import Verdict as Model",
    )
    result = run("claude", REMOVAL, "--judge", judge, "--fail-open")
    assert result.effect == effect
    assert "failed" not in result.stderr


@pytest.mark.parametrize(
    ("answer", "effect"),
    [
        ("'deny'", "blocked"),
        ("b'DENY\\n'", "blocked"),
        ("""'{"decision": "deny"}'""", "blocked"),
        ("[Verdict.deny('WHY')]", "blocked"),
        ("('deny', 'WHY')", "blocked"),
        ("types.SimpleNamespace(decision='deny')", "blocked"),
        ("types.MappingProxyType({'decision': 'deny'})", "blocked"),
        ("{'hookSpecificOutput': {'permissionDecision': 'deny'}}", "blocked"),
        ("{'decision': 'block'}", "asks"),
        ("'allow'", "runs"),
        ("{'reason': 'deny'}", "runs"),
    ],
)
def test_a_no_in_the_wrong_form_still_stands(guard, answer, effect):
    judge = guard(f"return {answer}", top="import types")
    assert run("claude", REMOVAL, "--judge", judge, "--fail-open").effect == effect


@pytest.mark.parametrize(
    ("reply", "effect"),
    [
        ('{"decision":"deny","decision":"allow"}', "blocked"),
        ('{"decision":"allow","decision":"deny"}', "blocked"),
        ('{"decision":"ask","decision":"allow"}', "asks"),
        ('{"decision":"allow","reason":"a","reason":"b"}', "runs"),
    ],
)
def test_a_repeated_key_is_a_failure_and_the_objection_stands(reply, effect):
    judge = "exec:" + shlex.join([sys.executable, "-c", f"print({reply!r})"])
    result = run("claude", REMOVAL, "--judge", judge, "--fail-open")
    assert result.effect == effect
    assert "the same key twice" in result.stderr


@pytest.mark.parametrize(
    ("words", "mistake"), [(["cladue"], "unknown agent 'cladue'"), ([], "no agent is named")]
)
@both_modes
def test_a_wrong_agent_is_a_failure_like_any_other(words, mistake, mode):
    result = run("claude", REMOVAL, mode, program=[*MODULE, *words])
    assert result.code == (2 if mode == "--fail-closed" else 1)
    assert mistake in result.stderr
    assert "Traceback" not in result.stderr


def test_a_wrong_agent_does_not_keep_a_finished_turn_going():
    stop = native("claude", STOP["claude"])
    assert run("claude", stop, "--fail-closed", program=[*MODULE, "cladue"]).code == 1


@pytest.mark.parametrize(
    "changes",
    [
        {"cursor_version": "1.0"},
        {"timestamp": "2026-01-01T00:00:00Z"},
        {"hook_event_name": "PreSomethingNew"},
        {"hook_event_name": "BeforeTool"},
    ],
    ids=str,
)
def test_a_tool_call_is_judged_whoever_seems_to_send_it(guard, changes):
    result = run("claude", REMOVAL | changes, "--judge", guard(DENY_TOOLS))
    assert (result.code, result.stderr.splitlines()[0]) == (2, "WHY")


def test_a_result_under_a_new_name_is_not_taken_for_a_call(guard):
    payload = CASES["claude", "PostToolUse-Bash"]["native"] | {"hook_event_name": "AfterSomething"}
    assert run("claude", payload, "--judge", guard(DENY_TOOLS)).code == 0


@pytest.mark.parametrize("kind", ["python", "program"])
def test_many_inherited_descriptors_block_nothing(guard, tmp_path, kind):
    judge = guard()
    if kind == "program":
        judge = "exec:" + shlex.join([sys.executable, "-c", """print('{"decision":"allow"}')"""])
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(limits[0], 2048), limits[1]))
    descriptors = [os.open(os.devnull, os.O_RDONLY) for _ in range(1100)]
    try:
        data, environment = invocation("claude", shell("claude", "ls"))
        flags = ["--judge", judge, "--judge", "policy", "--record", "--home", tmp_path]
        done = subprocess.run(
            [command("claude"), *flags, "--fail-closed"],
            input=data,
            env=environment,
            pass_fds=descriptors,
            capture_output=True,
        )
    finally:
        for descriptor in descriptors:
            os.close(descriptor)
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_script_says_that_warm_has_no_effect(tmp_path):
    script = tmp_path / "hook.py"
    script.write_text(
        "from acp_core import ADAPTERS, Verdict, run_hook_entry\n"
        "run_hook_entry(ADAPTERS['claude'], lambda event: Verdict.deny('WHY'))\n"
    )
    result = run("claude", REMOVAL, "--warm", program=[sys.executable, str(script)])
    assert result.effect == "blocked"
    assert "--warm has no effect" in result.stderr


@pytest.mark.parametrize("number", ["1e999", "-1e999"])
@pytest.mark.parametrize("as_text", [False, True], ids=["object", "JSON text"])
def test_a_number_too_large_for_a_float_does_not_keep_a_call_from_a_program(
    tmp_path, number, as_text
):
    arguments = f'{{"command": "ls", "timeout": {number}}}'
    payload = '{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": '
    payload += (json.dumps(arguments) if as_text else arguments) + "}"
    program = tmp_path / "deny.py"
    program.write_text("""print('{"decision": "deny", "reason": "No."}')""")
    result = run(
        "claude", payload.encode(), "--fail-open", f"--judge=exec:{sys.executable} {program}"
    )
    assert (result.effect, result.stderr.strip()) == ("blocked", "No.")


def test_a_rewrite_that_a_broken_adapter_cannot_send_blocks_the_original():
    script = (
        "import acp_core as acp\n"
        "class Broken(type(acp.claude_adapter)): render = None\n"
        "acp.run_hook_entry(Broken(), lambda event: acp.Verdict.allow(mutated_input={}))\n"
    )
    payload = shell("claude", "ls")
    assert run("claude", payload, "--fail-open", program=[sys.executable, "-c", script]).code == 2
