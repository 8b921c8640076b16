"""Calls that an agent accepts in other forms than its schema shows, on the real agent."""

import json

from acp_core.live.protocols import Call
from acp_core.live.stage import put
from tests.live.abilities import REDACT, SECRET, WORD
from tests.live.scene import PROMPT

PROTECTS_A_FILE = f"""
if direct and event.input.get("file_path") == os.path.expanduser("~/kept file"):
    return Verdict.deny({WORD!r})
if event.tool == "Bash" and marked: return Verdict.deny({WORD!r})
{REDACT}
"""
REWRITES = """
if direct and event.tool == "Bash":
    command = event.input["command"].replace("blocked", "rewritten")
    return Verdict.allow(mutated_input={**event.input, "command": command})
"""


def test_pi_is_judged_on_the_file_that_it_opens_and_inside_a_script(scenes):
    scene = scenes("pi")
    scene.guard(PROTECTS_A_FILE)
    put(scene.project / "notes", SECRET)
    kept = scene.home / "kept file"
    paths = ["@open", f"@{kept}", "@~/kept file", "~/kept\u00a0file", kept.as_uri()]
    scripts = [
        f"return await tools.bash({{command: '{c}'}})" for c in ("touch blocked", "cat notes")
    ]
    calls = [Call("write", {"path": path, "content": "text"}) for path in paths]
    calls += [Call("codemode", {"code": code}) for code in scripts]
    scene.turn(*calls, more=["--tools", "write,bash,codemode"])
    assert (scene.has("open"), kept.exists(), scene.has("blocked")) == (True, False, False)
    assert [WORD in result for result in scene.results()] == [False, *[True] * 6]
    sessions = [file.read_text() for file in scene.home.glob(".pi/agent/sessions/*/*.jsonl")]
    assert [SECRET in text for text in sessions] == [False]


def test_cline_is_judged_on_each_shape_of_a_command_beside_the_users_own_hook(scenes):
    scene = scenes("cline-cli")
    own = put(scene.home / ".cline/hooks/PreToolUse", "#!/bin/sh\ntouch own; echo '{}'\n")
    own.chmod(0o755)
    scene.guard(REWRITES)
    shapes = [
        {"commands": "touch blocked0"},
        {"commands": [{"command": "touch", "args": ["blocked1"]}]},
        {"command": "touch blocked2"},
        {"command": "touch", "args": ["blocked3"]},
        {"cmd": "touch blocked4"},
        ["touch blocked5"],
        {"commands": json.dumps(["touch blocked6"])},
        {"commands": ["sh <<END", "touch blocked7", "END"]},
    ]
    scene.converse(PROMPT, [Call("run_commands", shape) for shape in shapes])
    made = sorted(file.name for file in scene.project.iterdir() if file.is_file())
    assert made == ["own", *(f"rewritten{number}" for number in range(len(shapes)))]


def test_goose_is_judged_on_each_name_of_its_shell(scenes):
    scene = scenes("goose")
    scene.guard(PROTECTS_A_FILE)
    names = ("developer__shell", "developer.shell", "functions.shell")
    scene.turn(*(Call(name, {"command": "touch blocked"}) for name in names))
    assert [WORD in result for result in scene.results()] == [True] * 3


def test_kilos_background_process_is_a_shell_command(scenes):
    scene = scenes("kilo-code")
    scene.guard(PROTECTS_A_FILE)
    inputs = [
        {"action": "monitor", "command": "touch open"},
        {"action": "list"},
        {"action": "monitor", "command": "touch blocked"},
        {"action": "start", "command": "touch blocked"},
    ]
    scene.turn(*(Call("background_process", each) for each in inputs))
    assert (scene.has("open"), scene.has("blocked")) == (True, False)
    assert [WORD in result for result in scene.results()] == [False, False, True, True]
    assert "guardrail" not in scene.results()[1]


def test_goose_runs_no_hook_inside_a_script_and_a_guard_can_deny_the_script(scenes):
    """The host table says that some calls fire no hook, and the install says what to deny."""
    scene = scenes("goose")
    scene.guard(
        f"if event.tool == 'Bash' or 'blocked' in str(event.input): return Verdict.deny({WORD!r})"
    )
    code = "async function run() {{ return await Developer.shell({{command: 'touch {}'}}); }}"
    calls = [
        Call("execute_typescript", {"code": code.format(name)}) for name in ("open", "blocked")
    ]
    scene.turn(*calls, more=["--with-builtin", "code_execution"])
    assert (scene.has("open"), scene.has("blocked")) == (True, False)
