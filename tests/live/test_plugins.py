"""The plugins' handlers, called directly. For Amp this is all that can be done with no account."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from acp_core.install import plugin_file
from acp_core.install.hosts import host_for
from acp_core.install.settings_paths import Place
from acp_core.install.setup import Setup
from tests.deadlines import deadlines

HOST = Path(__file__).with_name("plugin_host.mjs")
THREAD = {"thread": {"id": "T-1"}}
CALL = {**THREAD, "toolUseID": "1", "tool": "shell_command", "input": {"command": "ls"}}
CALLS = {
    "amp": ("tool.call", [CALL]),
    "opencode-1": ("tool.execute.before", [{"tool": "bash"}, {"args": {"command": "ls"}}]),
    "opencode-2": ("execute.before", [{"tool": "shell", "input": {"command": "ls"}}]),
    "pi": ("tool_call", [{"toolName": "bash", "input": {"command": "ls"}}]),
}
PIS_COPIES = {
    "content": [{"type": "text", "text": "a SECRET"}],
    "structuredContent": {"output": "a SECRET", "exit_code": 0},
    "details": {"truncation": {"content": "a SECRET"}},
}
RESULTS = {
    "pi": ("tool_result", [{**CALLS["pi"][1][0], **PIS_COPIES, "isError": False}]),
    "amp": ("tool.result", [{**CALL, "status": "done", "output": "a SECRET"}]),
    "opencode-1": (
        "tool.execute.after",
        [
            {"tool": "bash", "args": {"command": "ls"}},
            {"title": "ls", "output": "a SECRET", "metadata": {"output": "a SECRET"}},
        ],
    ),
    "opencode-2": (
        "execute.after",
        [{**CALLS["opencode-2"][1][0], "status": "error", "error": {"message": "a SECRET"}}],
    ),
}
UNAPPROVED = "A guardrail wants a person to approve this, and none did."
every_plugin = pytest.mark.parametrize("host", CALLS)


@pytest.fixture
def fire(builds, tmp_path):
    def fire(host, event, args, *, judge="", closed=True, confirm=None, **changes):
        agent = {"amp": "amp-plugin", "pi": "pi"}.get(host, "opencode")
        file = tmp_path / "plugin.mjs"
        described, place = host_for(agent), Place(agent, "user", file, str(file))
        setup = Setup(judges=(judge,), fail_closed=closed)
        names = [*described.events, *described.lifecycle]
        hooks = {name: described.fields(setup, place, name) | changes for name in names}
        file.write_bytes(plugin_file.written(agent, hooks))
        asked = json.dumps({"host": host, "event": event, "args": args, "confirm": confirm})
        argv = [builds[host.replace("amp", "amp-plugin")].node, HOST, file]
        return json.loads(subprocess.check_output(argv, input=asked.encode(), cwd=tmp_path))

    return fire


def refusal(seen):
    """The reason with which a call or a result was stopped. None if it was not."""
    returned = seen.get("returned") or {}
    if returned.get("block"):
        return returned["reason"]
    if returned.get("isError"):
        return returned["content"][0]["text"]
    return seen.get("threw") or returned.get("message") or returned.get("error")


def python(code):
    return [sys.executable, "-c", code]


BROKEN = {
    "missing": {"argv": ["/no/such/python"]},
    "no launcher": {"argv": [sys.executable, "-I", "-S", "/no/such/acp-warm-hook"]},
    "crashes": {"argv": python("import os; os.abort()")},
    "fails": {"argv": python("""print('{"decision": "allow"}'); exit(1)""")},
    "hangs": {"argv": python("import time; time.sleep(600)"), "timeoutMs": 300},
    "says nothing": {"argv": python("")},
    "says null": {"argv": python("print('null')")},
    "says another word": {"argv": python("""print('{"decision": "block"}')""")},
}


@every_plugin
@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_child_follows_the_fail_mode(fire, host, fault):
    for events in (CALLS, RESULTS):
        assert "acp install" in refusal(fire(host, *events[host], **BROKEN[fault]))
    seen = fire(host, *CALLS[host], closed=False, **BROKEN[fault])
    assert refusal(seen) is None
    assert host == "opencode-2" or "cannot start" in seen["told"][0]


@every_plugin
@pytest.mark.parametrize("then", ["exit(1)", "import time; time.sleep(600)"])
def test_a_deny_stands_whatever_the_child_does_next(fire, host, then):
    child = python(f"""print('{{"decision": "deny", "reason": "WHY"}}', flush=True); {then}""")
    for timeout_ms in deadlines(1500):
        if reason := refusal(
            fire(host, *CALLS[host], closed=False, argv=child, timeoutMs=timeout_ms)
        ):
            break
    assert reason == "WHY"


@every_plugin
@pytest.mark.parametrize("argv", [["/no/such/python"], python("exit(2)")])
def test_in_shadow_nothing_reaches_the_host(fire, host, argv):
    seen = fire(host, *CALLS[host], argv=[*argv, "--shadow"])
    assert (refusal(seen), seen.get("told") or []) == (None, [])


@every_plugin
def test_a_child_that_does_not_read_a_large_event_can_still_deny(fire, host):
    event, args = CALLS[host]
    args = [{**args[0], "padding": "x" * 2**22}, *args[1:]]
    child = python("import sys; sys.stderr.write('WHY'); sys.exit(2)")
    assert refusal(fire(host, event, args, closed=False, argv=child)) == "WHY"


@every_plugin
@pytest.mark.parametrize(
    "body",
    ["redact(event, lambda t: t.replace('SECRET', 'é'))", "Verdict.allow(mutated_output='a é')"],
)
def test_no_copy_of_a_redacted_result_is_left(fire, guard, host, body):
    seen = fire(host, *RESULTS[host], judge=guard(f"return {body}"))
    left = json.dumps(seen["returned" if host in ("amp", "pi") else "args"], ensure_ascii=False)
    assert ("a é" in left, "SECRET" in left) == (True, False)


@pytest.mark.parametrize(
    ("body", "returned"),
    [
        ("Verdict.deny('WHY')", {"output": "WHY", "error": "WHY"}),
        ("Verdict.allow(mutated_output='T')", {"output": "T", "error": ""}),
    ],
    ids=["withheld", "redacted"],
)
def test_both_fields_of_a_failed_result_are_replaced_in_amp(fire, guard, body, returned):
    """Amp may keep the original of a field that the plugin leaves out."""
    failed = {**CALL, "status": "error", "output": "a SECRET", "error": "a SECRET"}
    seen = fire("amp", "tool.result", [failed], judge=guard(f"return {body}"))
    assert seen["returned"] == {"status": "error", **returned}


@pytest.mark.parametrize(
    ("confirm", "dialogs", "runs"),
    [(True, ["WHY"], True), (False, ["WHY"], False), (None, [], False)],
    ids=["approved", "rejected", "no dialog"],
)
def test_an_ask_in_opencode_2_runs_only_if_a_dialog_approved_it(
    fire, guard, confirm, dialogs, runs
):
    judge = guard("return Verdict.ask('WHY')")
    seen = fire("opencode-2", *CALLS["opencode-2"], judge=judge, confirm=confirm)
    assert (seen["dialogs"], refusal(seen) is None) == (dialogs, runs)


@pytest.mark.parametrize(
    ("body", "confirm", "returned"),
    [
        ("Verdict.allow()", None, {"action": "allow"}),
        ("Verdict.deny('WHY')", True, {"action": "reject-and-continue", "message": "WHY"}),
        ("Verdict.ask('WHY')", True, {"action": "allow"}),
        ("Verdict.ask('WHY')", False, {"action": "reject-and-continue", "message": UNAPPROVED}),
        ("Verdict.ask('WHY')", None, {"action": "reject-and-continue", "message": UNAPPROVED}),
        (
            "Verdict.ask(mutated_input={'command': 'new'})",
            True,
            {"action": "modify", "input": {"command": "new"}},
        ),
    ],
)
def test_amps_answer_to_a_call(fire, guard, body, confirm, returned):
    seen = fire("amp", *CALLS["amp"], judge=guard(f"return {body}"), confirm=confirm)
    assert seen["returned"] == returned
    assert len(seen["dialogs"]) == ("ask" in body)


def test_amps_dialog_is_for_a_person_and_shows_text_as_text(fire, guard, tmp_path):
    judge = guard("return Verdict.ask(f'{event.meta.cwd}\\n![x](http://a.test)')")
    (dialog,) = fire("amp", *CALLS["amp"], judge=judge)["dialogs"]
    assert dialog["requireHuman"] is True
    assert dialog["message"].startswith(f"    {tmp_path}\n    ![x](http://a.test)\n")
    assert '"command": "ls"' in dialog["message"]


def test_amps_prompt_takes_context_and_cannot_be_blocked(fire, guard):
    prompt = ("agent.start", [{**THREAD, "id": "M-1", "message": "hello"}])
    judge = guard("return Verdict.allow(additional_context=event.input['prompt'] + '!')")
    assert fire("amp", *prompt, judge=judge)["returned"] == {"message": {"content": "hello!"}}
    seen = fire("amp", *prompt, judge=guard("return Verdict.deny('WHY')"))
    assert (seen["returned"], "cannot stop this: WHY" in seen["told"][0]) == ({}, True)


def test_the_end_of_amps_turn_is_shown_and_never_prolonged(fire, guard, tmp_path):
    judge = guard("open('seen', 'w').write(event.meta.native_event); return Verdict.deny('WHY')")
    seen = fire("amp", "agent.end", [{**THREAD, "status": "done"}], judge=judge)
    assert ((tmp_path / "seen").read_text(), "returned" in seen) == ("agent.end", False)


@pytest.mark.parametrize("host", ["opencode-1", "opencode-2", "pi"])
def test_a_rewrite_leaves_no_old_key_behind(fire, guard, host):
    event, args = json.loads(json.dumps(CALLS[host]).replace('"ls"', '"ls", "timeout": 1'))
    judge = guard("return Verdict.allow(mutated_input={'command': 'new'})")
    last = fire(host, event, args, judge=judge)["args"][-1]
    assert last.get("args", last.get("input")) == {"command": "new"}


def test_a_result_that_pi_withholds_keeps_no_copy(fire, guard):
    """Pi keeps the original `details` unless new ones are given, and drops `structuredContent`."""
    seen = fire("pi", *RESULTS["pi"], judge=guard("return Verdict.deny('WHY')"))
    content = [{"type": "text", "text": "WHY"}]
    assert seen["returned"] == {"content": content, "details": {}, "isError": True}


def test_a_redaction_in_pi_replaces_each_copy(fire, guard):
    judge = guard("return redact(event, lambda text: text.replace('SECRET', 'X'))")
    expected = json.loads(json.dumps(PIS_COPIES).replace("SECRET", "X"))
    assert fire("pi", *RESULTS["pi"], judge=judge)["returned"] == expected


@pytest.mark.parametrize(
    ("confirm", "dialogs", "reason"),
    [(True, 1, None), (False, 1, UNAPPROVED), (None, 0, UNAPPROVED)],
)
def test_an_ask_in_pi_runs_only_if_a_dialog_approved_it(fire, guard, confirm, dialogs, reason):
    seen = fire("pi", *CALLS["pi"], judge=guard("return Verdict.ask('WHY')"), confirm=confirm)
    assert (seen["dialogs"], refusal(seen)) == (['WHY\n\nbash {"command":"ls"}'] * dialogs, reason)


@pytest.mark.parametrize(
    ("path", "opened"),
    [("@/a", "/a"), ("@file:///a%20b", "/a b"), ("/a\u202fb", "/a b"), ("@@a", "./@a")],
)
@pytest.mark.parametrize("tool", ["grep", "ls"])
def test_a_guard_sees_the_path_that_pi_opens(fire, guard, tool, path, opened):
    call = {"toolName": tool, "input": {"pattern": "x", "path": path}}
    judge = guard("return Verdict.deny(event.input['path'])")
    assert refusal(fire("pi", "tool_call", [call], judge=judge)) == opened


@pytest.mark.parametrize(
    ("queued", "delivery"), [({}, "nextTurn"), ({"streamingBehavior": "steer"}, "steer")]
)
def test_context_goes_beside_pis_prompt_and_not_into_it(fire, guard, queued, delivery):
    judge = guard("return Verdict.allow(additional_context='MORE')")
    seen = fire("pi", "input", [{"text": "/skill:a", **queued}], judge=judge)
    assert (seen["sent"], "returned" in seen) == ([["MORE", delivery]], False)
