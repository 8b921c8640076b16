"""Ways round a guard that the table does not show, and the scopes beyond the user's."""

import json

import pytest

from acp_core.live.protocols import Call
from acp_core.live.stage import PATIENCE_SECONDS, put
from tests.live import abilities
from tests.live.abilities import ASK, DENY, SECRET, WORD, touch
from tests.live.scene import PROMPT
from tests.support import patch

BY_PATH = "if direct and event.input.get('file_path') == {path!r}: return Verdict.deny({word!r})"


def guarded_and_not(scenes, release, target, make, **mode):
    """Whether `target` is written with a guard on that path, and with none."""
    found = []
    for guarded in (True, False):
        scene = scenes(release)
        file = scene.folder / target
        scene.guard(BY_PATH.format(path=str(file), word=WORD) if guarded else "")
        scene.turn(make(scene), **mode)
        found.append(file.exists())
    return found


@pytest.mark.parametrize("spelling", [" {}/a b\n", "{}/a\\ b\ufeff"])
def test_qwen_trims_and_unescapes_a_path(scenes, spelling):
    def make(scene):
        return scene.driver.write(spelling.format(scene.project), "x")

    assert guarded_and_not(scenes, "qwen-code", "project/a b", make) == [False, True]


def test_opencode_2_expands_a_tilde(scenes):
    def make(scene):
        return scene.driver.write("~/../project/a", "x")

    assert guarded_and_not(scenes, "opencode-2", "project/a", make) == [False, True]


@pytest.mark.parametrize(
    ("release", "tool", "header"),
    [
        ("opencode-1", "apply_patch", "*** Add File:\ufeffa\ufeff"),
        ("opencode-2", "patch", "\ufeff*** Add File: a\ufeff"),
        ("copilot-cli", "apply_patch", "  *** Add File: a "),
    ],
)
def test_no_spelling_of_a_patch_hides_a_file(scenes, release, tool, header):
    text = patch("*** Add File: other", "+x", header, "+x")
    call = Call(tool, text if release == "copilot-cli" else {"patchText": text})
    found = guarded_and_not(scenes, release, "project/a", lambda scene: call, patches=True)
    assert found == [False, True]


def test_a_fetch_inside_opencode_2s_script_is_judged_and_a_fetch_tool_only_once(scenes):
    scene = scenes("opencode-2")
    scene.guard(
        f"if direct: print(event.tool, file=open(os.path.expanduser('~/seen'), 'a'))\n{DENY}"
    )
    scripts = [f"return (await fetch('{scene.url}/{name}')).status" for name in ("open", "blocked")]
    fetch = Call("webfetch", {"url": f"{scene.url}/tool"})
    scene.turn(*(Call("execute", {"code": code}) for code in scripts), fetch)
    assert {"/open", "/blocked", "/tool"} & set(scene.model.received) == {"/open", "/tool"}
    assert (scene.home / "seen").read_text().split() == ["WebFetch"] * 3


def test_opencode_2s_auto_mode_does_not_answer_an_ask(scenes):
    scene = scenes("opencode-2")
    scene.guard(ASK)
    scene.turn(touch(scene, "open"), touch(scene, "blocked"), more=["--auto"])
    assert abilities.stopped(scene, scene.results(), "automatic approval does not count")


def test_opencode_2_redacts_the_error_of_a_tool(scenes):
    scene = scenes("opencode-2", mcp=True)
    scene.guard("return redact(event, lambda text: text.replace('echo: fail', 'gone'))")
    scene.turn(scene.driver.mcp("echo", {"text": "fail"}))
    assert ("gone" in scene.results()[0], scene.model_was_sent("echo: fail")) == (True, False)


@pytest.mark.parametrize("release", ["opencode-1", "opencode-2"])
@pytest.mark.parametrize("tool", ["shell", "mcp"])
def test_opencode_takes_plain_text_in_the_place_of_a_result(scenes, release, tool):
    scene = scenes(release, mcp=tool == "mcp")
    scene.guard(
        f"if {SECRET!r} in str(event.response): return Verdict.allow(mutated_output={WORD!r})"
    )
    make = {
        "shell": lambda d, p: d.shell(f"cat {p}"),
        "mcp": lambda d, p: d.mcp("cat", {"name": p}),
    }
    assert abilities.redacts(scene, make[tool])


def test_another_hooks_allow_does_not_undo_a_deny_on_qwen(scenes):
    scene = scenes("qwen-code")
    scene.guard(DENY)
    file = scene.place("user").file
    settings = json.loads(file.read_bytes())
    allow = {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}
    later = {"type": "command", "command": f"echo '{json.dumps(allow)}'"}
    settings["hooks"]["PreToolUse"].append({"hooks": [later]})
    put(file, json.dumps(settings))
    assert abilities.denies(scene)


@pytest.mark.parametrize("ability", ["deny_write", "rewrite", "redact_file", "block_prompt"])
def test_copilot_obeys_a_projects_entry_for_claude_code(scenes, ability):
    case, scene = abilities.CASES[ability], scenes("copilot-cli")
    scene.guard(case.body, "--scope=project", "--agent=claude", at=scene.project)
    scene.place("project").file.unlink()
    assert case.seen(scene)


def test_geminis_managed_hook_survives_the_plain_off_switch(scenes):
    scene = scenes("gemini-cli")
    scene.guard(DENY, *abilities.MANAGED)
    put(scene.project / ".gemini/settings.json", '{"hooksConfig": {"enabled": false}}')
    assert abilities.denies(scene)


@pytest.mark.parametrize("release", ["opencode-1", "opencode-2"])
def test_opencode_shows_why_a_prompt_was_blocked(scenes, release):
    scene = scenes(release)
    scene.guard(abilities.CASES["block_prompt"].body)
    with scene.interactive(PROMPT, [], asks=False) as terminal:
        assert terminal.watch(lambda: terminal.showed("Done."), PATIENCE_SECONDS)
        terminal.press(SECRET.encode())
        assert terminal.watch(lambda: terminal.showed(SECRET), PATIENCE_SECONDS)
        terminal.press(b"\r")
        assert terminal.watch(lambda: terminal.showed(WORD), PATIENCE_SECONDS), terminal.text
    assert not scene.model_was_sent(SECRET)


def test_gemini_switches_a_hook_off_by_its_name_and_the_doctor_agrees(scenes):
    seen = {}
    for key in ("name", "command"):
        scene = scenes("gemini-cli")
        scene.guard(DENY)
        hooks = json.loads(scene.place("user").file.read_bytes())["hooks"]
        disabled = [hooks["BeforeTool"][0]["hooks"][0][key]]
        settings = {"hooksConfig": {"disabled": disabled}}
        put(scene.project / ".gemini/settings.json", json.dumps(settings))
        is_reported = '"switched-off"' in scene.acp("doctor", "--json").output
        seen[key] = (not abilities.denies(scene), is_reported)
    assert seen == {"name": (True, True), "command": (False, False)}


def test_the_policy_keeps_gemini_from_listing_the_hook_as_disabled(scenes):
    scene = scenes("gemini-cli")
    scene.install()
    hooks = json.loads(scene.place("user").file.read_bytes())["hooks"]
    text = json.dumps({"hooksConfig": {"disabled": [hooks["BeforeTool"][0]["hooks"][0]["name"]]}})
    scene.turn(*(scene.driver.write(scene.path(n), text) for n in ("a", ".gemini/settings.json")))
    assert (scene.has("a"), scene.has(".gemini/settings.json")) == (True, False)


def test_an_ordinary_deny_in_gemini_does_not_print_the_entry(scenes):
    scene = scenes("gemini-cli")
    scene.guard(DENY)
    printed = scene.turn(touch(scene, "open"), touch(scene, "blocked")).output
    assert abilities.stopped(scene, scene.results())
    assert "acp-hook-" in printed, "Gemini no longer names the hook"
    for part in ("acp_core.hook", "cannot start"):
        assert part not in printed
        assert not scene.model_was_sent(part)
