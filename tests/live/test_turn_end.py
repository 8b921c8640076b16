"""The moments of `--lifecycle` and the limit on continuations, on the real agents."""

import json

import pytest

from acp_core.live.stage import PATIENCE_SECONDS
from tests.live.abilities import WORD, touch
from tests.live.releases import IN_DETAIL
from tests.live.scene import PROMPT, SUBTASK

LOG = """
if event.meta.moment:
    import json
    told = [event.meta.moment, event.meta.continuations, event.meta.last_message]
    with open(os.path.expanduser("~/moments"), "a") as log:
        print(json.dumps(told), file=log)
"""
NEVER_CONTENT = (
    f"{LOG}\nif event.meta.moment == 'turn_end': return Verdict.allow(keep_working={WORD!r})"
)
WITH_A_SUBAGENT = ["subagent_start", "subagent_end", "turn_end", "session_end"]
TOLD_IN_A_HEADLESS_RUN = {
    "gemini-cli": ["turn_end", "session_end"],
    **dict.fromkeys(("qwen-code", "opencode-1", "opencode-2"), WITH_A_SUBAGENT[:3]),
}
# Gemini CLI has no event that means it.
COMPACTS_WITH = {name: b"/compact" for name in IN_DETAIL if name != "gemini-cli"}
COMPACTS_WITH["qwen-code"] = b"/compress"


def logged(scene, moment=None):
    file = scene.home / "moments"
    rows = map(json.loads, file.read_text().splitlines()) if file.exists() else []
    return [row for row in rows if moment in (None, row[0])]


def counts(scene):
    return [count for _, count, _ in logged(scene, "turn_end")]


# These have no limit of their own. test_everyday.py counts the continuations of every agent.
@pytest.mark.parametrize("release", ["codex", "gemini-cli", "opencode-2"])
def test_a_guard_that_is_never_content_gets_three_continuations_in_each_turn(scenes, release):
    scene = scenes(release)
    scene.guard(NEVER_CONTENT, "--lifecycle")
    scene.model.scripts[WORD] = [scene.driver.shell("echo more >> work")]
    scene.turn(touch(scene, "open"))
    assert counts(scene) == [0, 1, 2, 3]
    assert {message for _, _, message in logged(scene, "turn_end")} <= {"Done.", None}
    assert (scene.project / "work").read_text() == "more\n" * 3
    scene.converse("Go on.", [], resumes=True)
    assert counts(scene) == [0, 1, 2, 3] * 2


@pytest.mark.parametrize("release", IN_DETAIL)
def test_the_person_is_told_when_the_limit_is_reached(scenes, release):
    scene = scenes(release)
    scene.guard(NEVER_CONTENT, "--lifecycle", "--max-continuations=1")
    with scene.interactive(PROMPT, [], asks=False) as terminal:
        assert terminal.watch(lambda: len(counts(scene)) > 1, PATIENCE_SECONDS), terminal.text
        is_told = terminal.watch(lambda: terminal.showed("not satisfied"), 10)
    assert counts(scene) == [0, 1]
    assert is_told, terminal.text[-1500:]


@pytest.mark.parametrize("release", IN_DETAIL)
def test_each_moment_is_told_once_and_neither_a_deny_nor_a_crash_sends_the_agent_back(
    scenes, release
):
    scene = scenes(release)
    body = f"""{LOG}
if event.meta.moment == "turn_end": return Verdict.deny({WORD!r})
if event.meta.moment == "subagent_end": raise RuntimeError({WORD!r})
"""
    scene.guard(body, "--lifecycle", "--record")
    scene.model.scripts[SUBTASK] = [touch(scene, "open")]
    scene.turn(*scene.driver.delegate(SUBTASK))
    assert not scene.model_was_sent(WORD)
    told = {moment: message for moment, _, message in logged(scene)}
    assert len(told) == len(logged(scene))
    assert list(told) == TOLD_IN_A_HEADLESS_RUN.get(release, WITH_A_SUBAGENT)
    assert told["turn_end"] == (None if release == "copilot-cli" else "Done.")


@pytest.mark.parametrize("release", COMPACTS_WITH)
def test_a_compaction_is_told(scenes, release):
    scene = scenes(release)
    scene.guard(LOG, "--lifecycle")
    with scene.interactive(PROMPT, [touch(scene, "open")], asks=False) as terminal:
        assert terminal.watch(lambda: counts(scene), PATIENCE_SECONDS), terminal.text
        terminal.watch(lambda: False, 3)
        terminal.press(COMPACTS_WITH[release])
        terminal.watch(lambda: False, 2)
        terminal.press(b"\r")
        assert terminal.watch(lambda: logged(scene, "compaction"), PATIENCE_SECONDS), terminal.text[
            -1000:
        ]
