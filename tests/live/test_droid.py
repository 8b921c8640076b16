"""What the table cannot show of Factory Droid: its terminal UI, and its patch tool."""

import json

from acp_core.live.protocols import Call
from acp_core.live.stage import PATIENCE_SECONDS, put
from tests.live.abilities import SECRET, WORD, touch
from tests.live.scene import PROMPT

RELEASE = "factory-droid"
OF_PROMPTS = f"""
if {SECRET!r} in event.input.get("prompt", ""): return Verdict.deny({WORD!r})
if event.event == "prompt_submit": return Verdict.allow(additional_context="acp_context")
"""


def test_the_terminal_ui_obeys_the_deny_of_a_prompt(scenes):
    scene = scenes(RELEASE)
    scene.guard(OF_PROMPTS)
    with scene.interactive(f"Use {SECRET}.", [touch(scene, "blocked")], asks=False) as terminal:
        assert terminal.watch(lambda: terminal.showed(WORD), PATIENCE_SECONDS), terminal.text
        terminal.watch(lambda: scene.has("blocked"), 2)
    assert not scene.has("blocked")
    assert not scene.model_was_sent(SECRET)


def test_the_terminal_ui_takes_context_for_a_prompt(scenes):
    scene = scenes(RELEASE)
    scene.guard(OF_PROMPTS)
    with scene.interactive(PROMPT, [touch(scene, "open")], asks=False) as terminal:
        assert terminal.watch(scene.results, PATIENCE_SECONDS), terminal.text
    assert scene.has("open")
    assert scene.model_was_sent("acp_context")


def test_a_patch_is_judged_by_its_files(scenes):
    scene = scenes(RELEASE)
    is_blocked = "event.input['file_path'].endswith('/blocked')"
    scene.guard(f"if direct and {is_blocked}: return Verdict.deny({WORD!r})")
    file = scene.home / ".factory/settings.json"
    settings = json.loads(file.read_text())
    # Only OpenAI's models are offered the tool.
    settings["customModels"][0] |= {"provider": "openai", "model": "gpt-5.5"}
    put(file, json.dumps(settings))
    patch = "*** Begin Patch\n*** Add File: {}\n+text\n*** End Patch\n"
    # Droid does not repeat the scripted model's free-form call, which would so be made for ever.
    scene.model.on_call = lambda call: scene.model.scripts.update({PROMPT: []})
    for name in ("open", "blocked"):
        scene.converse(PROMPT, [Call("ApplyPatch", patch.format(scene.path(name)))])
    assert len(scene.model.calls) == 2
    assert (scene.has("open"), scene.has("blocked")) == (True, False)
