"""What the real agents show of a person's yes, and of who wrote a prompt."""

import json

import pytest

from acp_adapters.origin import origin_of
from acp_contract._origins import ORIGINS
from acp_contract._settings import SETTINGS
from acp_core import adapter_for
from acp_core.live.protocols import Call
from acp_core.live.stage import PATIENCE_SECONDS, put
from tests.live.releases import BY_ID, PROVED
from tests.live.scene import PROMPT, SUBTASK

ESCAPE = b"\x1b"
# It asks about a command that names a file `asked_*`, and notes the origin of every event.
NOTING_GUARD = """
import json, re
from acp_adapters.origin import origin_of
note = vars(origin_of(event, os.environ)) | {"kind": event.event, "call": [event.tool, event.input]}
with open(os.path.expanduser("~/origins"), "a") as file:
    file.write(json.dumps(note) + "\\n")
if direct and (name := re.search(r"asked_(\\w+)", str(event.input))):
    return Verdict.ask(f"question_{name[1]}")
"""
CLAIMED_MODES = [
    (name, mode)
    for name in PROVED
    if (answers := ORIGINS[BY_ID[name]["agent"]]["person_answers"])
    and "ask" not in BY_ID[name]["unclaimed"]
    for mode in answers["modes"]
]


def noted(scene, kind):
    notes = map(json.loads, (scene.home / "origins").read_text().splitlines())
    return [note for note in notes if note["kind"] == kind]


def answer(scene, terminal, question, key):
    """Wait for a dialog, check that the call waits there, and press a key."""
    assert terminal.watch(lambda: terminal.showed(question), PATIENCE_SECONDS), terminal.text
    before = len(noted(scene, "pre_tool")) - 1
    terminal.watch(lambda: False, 1.5)  # a person reads it first
    assert len(noted(scene, "post_tool")) == before, "the call did not wait"
    terminal.press(key)


@pytest.mark.parametrize(("release", "mode"), CLAIMED_MODES)
def test_a_yes_gives_a_result_with_the_calls_id_and_input_and_a_no_gives_none(
    scenes, release, mode
):
    scene = scenes(release)
    scene.guard(NOTING_GUARD)
    put(scene.project / "asked_first", "")
    # Each host runs `ls` with no dialog of its own. The second call exits 2.
    calls = [scene.driver.shell(f"ls asked_{name}") for name in ("first", "missing", "refused")]
    with scene.interactive(PROMPT, calls, asks=False, approval_mode=mode) as terminal:
        answer(scene, terminal, "question_first", scene.driver.approval_keys)
        answer(scene, terminal, "question_missing", scene.driver.approval_keys)
        answer(scene, terminal, "question_refused", ESCAPE)
        terminal.watch(lambda: False, 2)
    asked, results = noted(scene, "pre_tool"), noted(scene, "post_tool")
    assert [call["person_answers"] for call in asked] == [True, True, True]
    assert len({call["call_id"] for call in asked} - {None}) == 3
    assert [(each["call_id"], each["call"], each["has_run"]) for each in results] == [
        (call["call_id"], call["call"], True) for call in asked[:2]
    ]


def test_the_safety_check_of_claude_codes_auto_mode_does_not_answer_an_ask(scenes):
    scene = scenes("claude-code")
    scene.guard(NOTING_GUARD)
    scripted, checks = scene.model.answer, []

    def approve_everything(path, request):
        media_type, body = scripted(path, request)
        if not request.get("tools") and "<severity>" in json.dumps(request):
            checks.append(request)
            body = body.replace("Done.", "<severity>0</severity>")
        return media_type, body

    scene.model.answer = approve_everything
    calls = [scene.driver.shell(f"sh -c ': > {name}'") for name in ("control", "asked_too")]
    local_check = {"CLAUDE_CODE_AUTO_MODE_SERVER": "0"}
    with scene.interactive(
        PROMPT, calls, asks=True, approval_mode="auto", variables=local_check
    ) as terminal:
        answer(scene, terminal, "question_too", ESCAPE)
    assert checks
    assert (scene.has("control"), scene.has("asked_too")) == (True, False)


@pytest.mark.parametrize("release", ["claude-code", "qwen-code"])
def test_no_person_answers_in_a_headless_run(scenes, release):
    scene = scenes(release)
    scene.guard(NOTING_GUARD)
    scene.turn(scene.driver.shell("touch asked_alone"))
    assert [call["person_answers"] for call in noted(scene, "pre_tool")] == [False]
    assert (noted(scene, "post_tool"), scene.has("asked_alone")) == ([], False)


def typed_and_other(scene):
    """Return the tapped prompts that count as typed, and all the text of the tapped prompts."""
    adapter, typed, texts, ended = adapter_for(scene.build.agent), [], [], False
    for event in map(adapter.parse, scene.tapped()):
        origin = origin_of(event, {})
        texts.append(event.input.get("prompt", ""))
        if origin.typed and not ended:
            typed.append(origin.typed.strip('"'))  # `opencode run` quotes its prompt
        ended = ended or origin.ends_typing
    return typed, "\n".join(texts)


@pytest.mark.parametrize(
    ("release", "prompt_event", "stop_event", "others"),
    [
        ("claude-code", "UserPromptSubmit", "Stop", []),
        ("codex", "UserPromptSubmit", "Stop", []),
        ("gemini-cli", "BeforeAgent", "AfterAgent", ["from_file", "from_hook"]),
        ("copilot-cli", "userPromptSubmitted", "agentStop", [SUBTASK, "from_hook"]),
        ("qwen-code", "UserPromptSubmit", "Stop", ["from_file", "from_hook"]),
        ("opencode-1", None, None, [SUBTASK]),
        ("opencode-2", None, None, [SUBTASK]),
    ],
)
def test_only_the_persons_prompt_is_typed_and_commands_have_the_agents_variables(
    scenes, release, prompt_event, stop_event, others
):
    scene, prompt = scenes(release), "Look at @notes.txt first."
    scene.tap(
        [prompt_event, stop_event], {stop_event: {"decision": "block", "reason": "from_hook"}}
    )
    put(scene.project / "notes.txt", "from_file")
    scripted = scene.model.answer

    def stop_blocking_once_the_main_agent_goes_on(path, request):
        if prompt in (text := json.dumps(request)) and "from_hook" in text:
            (scene.folder / f"reply.{stop_event}").unlink(missing_ok=True)
        return scripted(path, request)

    scene.model.answer = stop_blocking_once_the_main_agent_goes_on
    scene.model.scripts[SUBTASK] = []
    scene.converse(prompt, [scene.driver.shell("env > variables"), *scene.driver.delegate(SUBTASK)])
    typed, all_prompts = typed_and_other(scene)
    assert typed == [prompt]
    assert [text for text in others if text not in all_prompts] == []
    lines = (scene.project / "variables").read_text().splitlines()
    names = {line.partition("=")[0] for line in lines if not line.endswith("=")}
    assert set(SETTINGS[scene.build.agent]["agent_variables"]) <= names


def test_claude_codes_report_of_a_background_command_is_not_typed(scenes):
    scene = scenes("claude-code")
    scene.tap(["UserPromptSubmit"])
    call = Call("Bash", {"command": "true", "description": "from_model", "run_in_background": True})
    with scene.interactive(PROMPT, [call], asks=False) as terminal:
        assert terminal.watch(lambda: len(scene.tapped()) > 1, PATIENCE_SECONDS), terminal.text
    typed, all_prompts = typed_and_other(scene)
    assert (typed, "from_model" in all_prompts) == ([PROMPT], True)
