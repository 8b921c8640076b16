import json

import pytest

from tests.hooks import run
from tests.support import ASKING, PLUGINS, RESULT, ROOT, call, every_host, native, patch, shell

KEY = "AKIA" + "A" * 16


def example(name):
    return "--fail-closed", "--judge", ROOT / "examples" / f"{name}.py"


def write(agent, path):
    text = patch("*** Add File: notes.txt", "+a", f"*** Add File: {path}", "+b")
    tool, arguments = {
        "codex": ("apply_patch", {"command": text}),
        "amp": ("apply_patch", {"patchText": text}),
        "amp-plugin": ("apply_patch", {"patchText": text}),
        "opencode": ("patch", {"patchText": text}),
        "copilot": ("create", {"path": path, "file_text": "b"}),
        "qwen": ("write_file", {"file_path": path, "content": "b"}),
        "gemini": ("write_file", {"file_path": path, "content": "b"}),
    }.get(agent, ("Write", {"file_path": path, "content": "b"}))
    return call(agent, tool, arguments)


@every_host
def test_the_command_guard(agent):
    def effect(command):
        return run(agent, shell(agent, command), *example("command_guard")).effect

    assert (effect("rm -rf build"), effect("rm build.log")) == ("blocked", "runs")
    assert effect("git push") == ("asks" if agent in ASKING else "blocked")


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
    abstains = {"decision": "allow"} if agent in PLUGINS else {}
    assert run(agent, clean, *example("redactor")).body == abstains
