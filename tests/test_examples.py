import json
import os

import pytest

from tests.hooks import SCRIPTS, run
from tests.support import (
    EXPECTED,
    RESULT,
    ROOT,
    call,
    every_host,
    filled,
    native,
    patch,
    shell,
)

KEY = "AKIA" + "A" * 16


def example(name):
    return "--fail-closed", "--judge", ROOT / "examples" / f"{name}.py"


def write(agent, path):
    text = patch("*** Add File: notes.txt", "+a", f"*** Add File: {path}", "+b")
    tool = EXPECTED[agent].payload.write
    return call(agent, tool.tool, filled(tool.input, PATH=path, PATCH=text))


@every_host
def test_the_command_guard(agent):
    def effect(command):
        return run(agent, shell(agent, command), *example("command_guard")).effect

    assert (effect("rm -rf build"), effect("rm build.log")) == ("blocked", "runs")
    assert effect("git push") == EXPECTED[agent].effects.ask


@every_host
def test_the_path_guard(agent):
    def effect(payload):
        return run(agent, payload, *example("path_guard")).effect

    assert effect(write(agent, "sub/../.env")) == effect(shell(agent, "cat <.env")) == "blocked"
    assert effect(write(agent, "env.py")) == effect(shell(agent, "cat env.py")) == "runs"


@pytest.mark.parametrize("agent", RESULT)
def test_the_redactor(agent):
    clean = native(agent, RESULT[agent])
    text = json.dumps(clean).replace("hello", KEY).replace("hi", KEY).replace(f"ec{KEY}", "echo")
    result = run(agent, json.loads(text), *example("redactor"))
    assert (result.code, KEY in result.stdout, "[REDACTED]" in result.stdout) == (0, False, True)
    abstains = EXPECTED[agent].reply.allow_other_events
    assert run(agent, clean, *example("redactor")).body == abstains


TOOLS = {"PATH": f"{SCRIPTS}{os.pathsep}{os.defpath}"}


@pytest.mark.parametrize(("test", "goes_on"), [("assert 1 == 2", True), ("assert True", False)])
def test_the_tests_before_stop_guard(tmp_path, test, goes_on):
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/test_it.py").write_text(f"def test_it():\n    {test}\n")
    stop = {"hook_event_name": "Stop", "cwd": str(tmp_path), "stop_hook_active": False}
    flags = (*example("tests_before_stop"), "--lifecycle", "--home", tmp_path / "data")
    body = run("claude", stop, *flags, env=TOOLS).body
    assert body.get("decision") == ("block" if goes_on else None)
    assert ("assert 1 == 2" in body.get("reason", "")) is goes_on


@pytest.mark.parametrize(
    ("agent", "tool", "arguments"),
    [
        ("claude", "Write", {"file_path": "a.py", "content": ""}),
        ("claude", "Bash", {"command": "sed -i s/a/b/ a.py"}),
        ("codex", "apply_patch", {"command": patch("*** Add File: a.py", "+import os")}),
    ],
)
def test_the_lint_after_edit_guard(tmp_path, agent, tool, arguments):
    result = {"hook_event_name": "PostToolUse", "cwd": str(tmp_path), "tool_response": "ok"}
    result |= {"tool_name": tool, "tool_input": arguments}

    def reply(source):
        (tmp_path / "a.py").write_text(source)
        return run(agent, result, *example("lint_after_edit"), env=TOOLS).body

    assert "F401" in reply("import os\n")["hookSpecificOutput"]["additionalContext"]
    assert reply("x = 1\n") == {}
