"""Every shape of input that Cline's tools accept reaches a guard under the canonical keys."""

import pytest

from acp_core import Verdict
from tests.support import PINNED, PROJECT

ADAPTER = PINNED["cline"]
COMMANDS = [
    ({"commands": ["touch a", "touch b"]}, ["touch a", "touch b"]),
    ({"commands": "touch a"}, ["touch a"]),
    ({"commands": {"command": "touch", "args": ["a b"]}}, ["touch 'a b'"]),
    ({"commands": ["touch a", {"command": "touch b"}]}, ["touch a", "touch b"]),
    ({"command": "touch a"}, ["touch a"]),
    ({"command": "touch", "args": ["a"]}, ["touch a"]),
    ({"cmd": "touch a"}, ["touch a"]),
    ({"cmd": "touch b", "command": "touch a"}, ["touch a", "touch b"]),
    (["touch a", "touch b"], ["touch a", "touch b"]),
    ([{"command": "touch", "args": ["a"]}], ["touch a"]),
    ("touch a", ["touch a"]),
    ({"commands": ["cat <<'E' >a", "text", "E", "ls"]}, ["cat <<'E' >a\ntext\nE", "ls"]),
    ({"commands": ["cat <<E", "touch a"]}, ["cat <<E", "touch a"]),
    ({"commands": ["cat <<E", {"command": "touch a"}, "E"]}, ["cat <<E", "touch a", "E"]),
    ({"commands": ["cat <<<E", "touch a", "E"]}, ["cat <<<E", "touch a", "E"]),
]
FILES = [
    "a",
    ["a"],
    [{"filePath": "a"}],
    {"path": "a", "start_line": 1},
    {"file_path": "a"},
    {"filePath": "a"},
    {"files": "a"},
    {"files": {"file_path": "a"}},
    {"files": ["a", {"start_line": 1}]},
    {"file_paths": ["a"]},
    {"paths": [{"path": "a"}]},
]


def call(tool, given):
    payload = {"hookName": "tool_call", "tool_call": {"name": tool, "input": given}}
    return ADAPTER.parse({**payload, "workspaceRoots": [PROJECT]})


@pytest.mark.parametrize(("given", "commands"), COMMANDS)
def test_each_command_is_judged_as_cline_runs_it(given, commands):
    event = call("run_commands", given)
    assert (event.tool, ADAPTER.fault(event)) == ("Bash", None)
    assert [target["command"] for target in ADAPTER.targets(event)] == commands


@pytest.mark.parametrize("given", [{"command": "touch a"}, {"cmd": "touch a"}, ["touch a"], "ls"])
def test_a_rewrite_leaves_nothing_of_the_old_command(given):
    event = call("run_commands", given)
    reply = ADAPTER.render(Verdict.allow(mutated_input={**event.input, "command": "new"}), event)
    assert reply.stdout == {"overrideInput": {"commands": ["new"]}}


@pytest.mark.parametrize("given", [{}, [], 5, {"commands": 5, "command": "ls"}, {"script": "ls"}])
def test_commands_that_cannot_be_read_are_a_failure(given):
    assert "no command can be read" in ADAPTER.fault(call("run_commands", given))


@pytest.mark.parametrize("given", FILES)
def test_a_file_is_found_in_every_shape(given):
    event = call("read_files", given)
    assert (event.tool, event.input["file_paths"]) == ("Read", [f"{PROJECT}/a"])


def test_no_file_hides_behind_another():
    given = {"path": "a", "files": [{"path": "b", "filePath": "c"}], "paths": "d"}
    assert call("read_files", given).input["file_paths"] == [f"{PROJECT}/{n}" for n in "abcd"]


def test_the_hooks_own_directory_counts_and_not_the_top_of_the_repository():
    sent = {"tool_call": {"name": "editor", "input": {"path": "a", "new_text": ""}}}
    sent["workspaceRoots"] = [PROJECT]
    payload = ADAPTER.payload(sent, event_name="PreToolUse", environ={}, cwd=f"{PROJECT}/below")
    assert ADAPTER.parse(payload).input["file_path"] == f"{PROJECT}/below/a"
