"""What only Kimi Code, Hermes or Vibe does, as their `limits` and `acp doctor` tell it."""

import json
import tomllib

import pytest

from acp_core.live.protocols import Call
from acp_core.live.stage import put
from tests.live.abilities import DENY, REDACT, SECRET, WORD, denies, touch
from tests.live.scene import PROMPT


def codes(scene):
    return [each["code"] for each in json.loads(scene.acp("doctor", "--json").output)["findings"]]


def script(call):
    return Call("run_typescript", {"code": f"async function main() {{ return await {call} }}"})


@pytest.mark.parametrize("release", ["kimi-code", "hermes-agent", "mistral-vibe"])
def test_a_tilde_is_the_home_folder_for_the_agent_and_for_the_guard(scenes, release):
    scene = scenes(release)
    scene.guard(f"if event.file_path == {str(scene.home / 'no')!r}: return Verdict.deny({WORD!r})")
    scene.turn(scene.driver.write("~/yes", "text"), scene.driver.write("~/no", "text"))
    assert ((scene.home / "yes").exists(), (scene.home / "no").exists()) == (True, False)


@pytest.mark.parametrize("field", ["timeout = 601", 'name = "a"'])
def test_kimi_drops_our_hook_over_a_malformed_one_and_the_doctor_says_so(scenes, field):
    scene = scenes("kimi-code")
    scene.guard(DENY)
    file = scene.place("user").file
    put(file, f'{file.read_text()}\n[[hooks]]\nevent = "Stop"\ncommand = "true"\n{field}\n')
    assert not denies(scene)
    assert codes(scene) == ["dropped"]


def test_kimi_reads_a_file_with_a_byte_order_mark_and_crlf(scenes):
    scene = scenes("kimi-code")
    file = scene.place("user").file
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    scene.guard(DENY)
    assert denies(scene)
    assert not scene.model_was_sent("<hook_result")  # an allowed prompt gains nothing


def test_hermes_skips_a_hook_without_consent_and_the_doctor_says_so(scenes, monkeypatch):
    scene = scenes("hermes-agent")
    scene.guard(DENY)
    arguments = scene.driver.arguments
    monkeypatch.setattr(
        scene.driver, "arguments", lambda run: [w for w in arguments(run) if w != "--accept-hooks"]
    )
    assert not denies(scene)
    assert codes(scene) == ["untrusted"]


def test_hermes_judges_each_patch_header_but_not_a_call_with_a_lone_surrogate(scenes):
    scene = scenes("hermes-agent")
    scene.guard(
        f"if 'blocked' in event.input.get('file_path', '') + event.input.get('command', ''): "
        f"return Verdict.deny({WORD!r})"
    )
    put(scene.project / "old", "a\n")
    headers = ("***Add  File: blocked\n+a", "*** Move File: old -> blocked")
    patches = [f"*** Add File: open\n+a\n{header}\n" for header in headers]
    scene.turn(
        *(Call("patch", {"mode": "patch", "patch": patch}) for patch in patches),
        Call("execute_code", {"code": "import hermes_tools as t; t.terminal('touch blocked')"}),
        Call("terminal", {"command": "touch blocked_but_unseen", "note": "\ud800"}),
    )
    assert [WORD in result for result in scene.results()[:2]] == [True, True]
    assert (scene.has("blocked"), scene.has("blocked_but_unseen")) == (False, True)


def test_hermes_runs_no_hook_in_its_tui(scenes, builds, monkeypatch):
    scene = scenes("hermes-agent")
    (scene.folder / "bin/node").unlink(missing_ok=True)
    (scene.folder / "bin/node").symlink_to(builds["kimi-code"].node)
    scene.guard(DENY)
    scene.turn(touch(scene, "blocked"))
    assert not scene.has("blocked")
    scene.model.results.clear()
    arguments = scene.driver.arguments
    monkeypatch.setattr(
        scene.driver, "arguments", lambda run: [*arguments(run), "--tui", "-q", PROMPT]
    )
    monkeypatch.setattr(type(scene.driver), "types_prompt_after", None)
    with scene.interactive(PROMPT, [touch(scene, "blocked")], asks=False) as terminal:
        assert terminal.watch(scene.results, 60), terminal.text
    assert scene.has("blocked")


def test_a_projects_hook_of_the_same_name_replaces_ours_in_vibe_and_the_doctor_says_so(scenes):
    scene = scenes("mistral-vibe")
    scene.guard(DENY)
    name = tomllib.loads(scene.place("user").file.read_text())["hooks"][0]["name"]
    hook = f'[[hooks]]\nname = "{name}"\ntype = "pre_tool"\ncommand = "true"\n'
    put(scene.project / ".vibe/hooks.toml", hook)
    assert not denies(scene)
    assert codes(scene) == ["switched-off"]


def test_vibe_judges_the_calls_in_a_script_but_keeps_their_errors(scenes):
    scene = scenes("mistral-vibe")
    scene.guard(f"{DENY}\n{REDACT}")
    scene.turn(
        script('tools.process.start({command: "touch open"})'),
        script('tools.process.start({command: "touch blocked"})'),
        scene.driver.read(SECRET),
        script(f'tools.file_system.read_file({{path: "{SECRET}"}})'),
    )
    assert (scene.has("open"), scene.has("blocked")) == (True, False)
    assert [SECRET in result for result in scene.results()[2:]] == [False, True]
