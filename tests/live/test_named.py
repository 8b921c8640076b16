"""Two named guards side by side in the real agents."""

import pytest

from acp_core.live.stage import PATIENCE_SECONDS, put
from tests.live.abilities import touch
from tests.live.releases import IN_DETAIL, claims
from tests.live.scene import PROMPT

# It denies a command that has its own word, and gives `otherwise` for one that has the other's.
GUARD = """\
from acp_core import Verdict

def judge(event):
    if event.event != "pre_tool" or "code" in event.input:
        return Verdict.allow()
    if "{word}_file" in str(event.input):
        return Verdict.deny("refused_by_{word}")
    if "{other}_file" in str(event.input):
        return {otherwise}
    return Verdict.allow()
"""
ASKING = [name for name in IN_DETAIL if claims(name, "ask")]
OTHERS = {"first": "second", "second": "first"}


def install_both(scene, otherwise="Verdict.allow()", *flags):
    for word, other in OTHERS.items():
        source = GUARD.format(word=word, other=other, otherwise=otherwise)
        scene.install(
            "--name", word, "--judge", str(put(scene.home / f"{word}.py", source)), *flags
        )


def try_both(scene, **mode):
    """Have the agent make an ordinary file and that of each guard. Return those that it made."""
    names = ("open", "first_file", "second_file")
    scene.turn(*(touch(scene, name) for name in names), **mode)
    return [name for name in names if scene.has(name)]


@pytest.mark.parametrize("release", IN_DETAIL)
def test_one_guards_approval_and_rewrite_do_not_undo_the_deny_of_the_other(scenes, release):
    scene = scenes(release)
    rewrite = "{**event.input, 'command': event.input['command'] + ' '}"
    install_both(scene, f"Verdict.allow(approve=True, mutated_input={rewrite})", "--may-approve")
    assert try_both(scene) == ["open"]


@pytest.mark.parametrize("release", ASKING)
def test_one_guards_ask_does_not_undo_the_deny_of_the_other(scenes, release):
    scene = scenes(release)
    install_both(scene, "Verdict.ask('sure?')")
    assert try_both(scene) == ["open"]


@pytest.mark.parametrize("release", ASKING)
def test_a_person_s_yes_to_one_guard_does_not_undo_the_deny_of_the_other(scenes, release):
    scene = scenes(release)
    install_both(scene, "Verdict.ask('sure?')")
    calls = [touch(scene, name) for name in ("first_file", "second_file")]
    with scene.interactive(PROMPT, calls, asks=False) as terminal:
        for _ in range(int(PATIENCE_SECONDS) // 2):
            if terminal.watch(lambda: len(scene.results()) == len(calls), 2):
                break
            if terminal.showed(scene.driver.dialog) or terminal.showed("sure?"):
                terminal.press(b"\r")
    assert len(scene.results()) == len(calls), terminal.text
    assert (scene.has("first_file"), scene.has("second_file")) == (False, False)


@pytest.mark.parametrize("release", IN_DETAIL)
def test_the_second_guard_still_blocks_once_the_first_is_removed(scenes, release, monkeypatch):
    scene = scenes(release)
    install_both(scene)
    # The user trusts the hooks once, before the removal, and is not asked again.
    if trust := scene.driver.trust_command():
        scene.run(trust)
    monkeypatch.setattr(scene.driver, "trust_command", lambda: None)
    assert scene.acp("uninstall", "--name", "first").status == 0
    assert try_both(scene) == ["open", "first_file"]
    assert "refused_by_second" in scene.results()[-1]
