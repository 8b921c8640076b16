"""The replay of what a real agent wrote to disk, against what its hook got in the same run.

With `--record`, the run also replaces the copies in tests/transcripts/captured.
"""

import json
import re
import shutil
import sys

import pytest

from acp_contract._settings import SETTINGS
from acp_core.live.protocols import Call
from acp_core.live.stage import put
from tests.live.releases import BY_ID
from tests.live.scene import SUBTASK
from tests.support import PROJECT, ROOT
from tests.transcripts.support import CAPTURED, Machine, by_thread, hooked

BLOCKS = """\
if grep -q "touch blocked" "{folder}"/*-$$; then echo "Not that." >&2; exit 2; fi
"""
SCRIPT = """\
await tools.exec_command({{cmd: "echo scripted"}});
await tools.mcp__demo__echo({{text: "scripted"}});
await tools.apply_patch({patch});
"""
TRANSCRIPTS = (
    ".claude/projects/**/*.jsonl",
    ".codex/sessions/**/*.jsonl",
    ".gemini/tmp/**/*.jsonl",
)
# These hold the makers' own prompts, which we neither read nor publish.
PROMPT_FIELDS = "shape params base_instructions state systemPrompt tools rendered snapshot".split()
LONGEST_TEXT = 60


def own_calls(scene):
    """Return an edit, a call that the host throws out, and what else is special about a host."""
    edit = {"file_path": scene.path("a.txt"), "old_string": "one", "new_string": "two"}
    patch = "*** Begin Patch\n*** Update File: a.txt\n@@\n-one\n+two\n*** End Patch\n"
    added = f"*** Begin Patch\n*** Add File: {scene.path('b.txt')}\n+new\n*** End Patch"
    return {
        "claude": [
            Call("Edit", edit),
            Call("Edit", edit),
            scene.driver.shell("cd sub"),
            Call("Bash", {"command": "true", "run_in_background": True}),  # its end is a prompt
        ],
        "codex": [
            Call("apply_patch", patch),
            Call("apply_patch", patch),
            Call("no_such_tool", {}),
            Call("exec_command", {"cmd": "pwd", "workdir": scene.path("sub")}),
            Call("exec", SCRIPT.format(patch=json.dumps(added))),
        ],
        "gemini": [
            Call("replace", {**edit, "instruction": "Count on"}),
            Call("read_file", {"no_such_argument": 1}),
            Call("run_shell_command", {"command": "pwd", "dir_path": "sub"}),
        ],
    }[scene.build.agent]


@pytest.mark.parametrize("release", ["claude-code", "codex", "gemini-cli"])
def test_a_replay_shows_a_judge_what_the_hook_got(scenes, pytestconfig, release):
    scene, agent = scenes(release, mcp=True), BY_ID[release]["agent"]
    driver, file, tap = scene.driver, scene.path("a.txt"), scene.folder / "tap"
    scene.tap(SETTINGS[agent]["register"])
    *keeping, replying = tap.read_text().splitlines(keepends=True)
    tap.write_text("".join([*keeping, BLOCKS.format(folder=scene.folder / "tapped"), replying]))
    (scene.project / "sub").mkdir()
    scene.model.scripts[SUBTASK] = [driver.shell("echo below"), driver.read(file)]
    delegation = driver.delegate(SUBTASK)
    if agent == "codex":  # the subagent's file then starts with a copy of the conversation
        delegation[0].input["fork_turns"] = "all"
    scene.turn(
        driver.write(file, "one\n"),
        driver.read(file),
        *own_calls(scene),
        driver.mcp("echo", {"text": "hello"}),
        driver.mcp("echo", {"text": "fail"}),
        driver.shell("echo bad; exit 3"),
        driver.shell("touch blocked"),
        *delegation,
        more=["-c", "features.code_mode=true"] if agent == "codex" else [],
    )
    # Nobody approves this call. Claude Code copies the conversation so far into a new file.
    fork = ["--fork-session"] if agent == "claude" else []
    scene.converse("Go on.", [driver.gated("touch gated")], *fork, resumes=True, asks=True)
    assert list(scene.project.rglob("blocked")) == []

    machine = Machine(scene.folder)
    shown, expected = machine.shown(), hooked(agent, scene.tapped())
    assert {"Write" if agent != "codex" else "Edit", "mcp__demo__echo"} <= {
        event.get("tool") for event in expected
    }
    assert by_thread(shown) == by_thread(expected)
    assert machine.last_report["unread"]["lines"] == 0
    if pytestconfig.option.record:
        record(scene, CAPTURED / agent)


def record(scene, folder):
    """Keep a run's transcripts and payloads, without this machine's paths."""

    def scrubbed(text):
        text = text.replace(sys.executable, "python3").replace(str(ROOT), "/opt/acp")
        places = {scene.project: PROJECT, scene.home: "/home/user", scene.folder: "/run"}
        for real, shown in places.items():
            text = text.replace(str(real), shown)
            text = text.replace(*(re.sub(r"[\W_]", "-", str(path)) for path in (real, shown)))
        return text

    shutil.rmtree(folder, ignore_errors=True)
    put(folder / "hook.json", scrubbed(json.dumps(scene.tapped(), indent=1)) + "\n")
    for file in (file for pattern in TRANSCRIPTS for file in scene.home.glob(pattern)):
        records = map(json.loads, scrubbed(file.read_text()).splitlines())
        lines = (json.dumps(without_prompts(each), separators=(",", ":")) for each in records)
        name = scrubbed(file.relative_to(scene.home).as_posix()).removeprefix(".")
        put(folder / name, "".join(f"{line}\n" for line in lines))


def without_prompts(value, is_makers=False):
    """Return a record with the maker's instructions and descriptions of tools cut short."""
    if isinstance(value, list):
        return [without_prompts(item, is_makers) for item in value]
    if isinstance(value, str) and value.startswith("<session_context>"):
        return "<session_context>\n" + re.search(r"- \*\*Workspace Directories.*\n.*", value)[0]
    if isinstance(value, str):
        return value[:LONGEST_TEXT] if is_makers else value
    if not isinstance(value, dict):
        return value
    is_makers = is_makers or value.get("role") == "developer"
    is_makers = is_makers or str(value.get("type")).startswith("api-request")
    return {
        key: without_prompts(item, is_makers or is_makers_field(key, item))
        for key, item in value.items()
        if key not in PROMPT_FIELDS
    }


def is_makers_field(key, item):
    if key == "attachment":
        return item["type"] != "queued_command"
    return key in ("description", "renderedInHumanTurn")
