"""The gaps in OpenHands CLI's hooks, and the other names that it takes for a tool."""

from acp_core.live.protocols import Call
from tests.live.abilities import DENY, SECRET, WORD, touch
from tests.live.conversations import Conversation, touches
from tests.live.scene import SUBTASK

RELEASE = "openhands-cli"
GUARD = f"""
if {SECRET!r} in event.input.get("prompt", ""): return Verdict.deny({WORD!r})
if direct and event.tool == "task": return Verdict.deny({WORD!r})
if marked and event.tool in ("Bash", "Write"): return Verdict.deny({WORD!r})
"""


def test_other_names_and_subagents_can_be_blocked_and_a_blocked_prompt_comes_back(scenes):
    scene = scenes(RELEASE)
    scene.guard(GUARD)
    scene.converse(f"Use {SECRET}.", [touch(scene, "first")])
    assert not scene.model_was_sent(SECRET)

    scene.model.scripts = {SUBTASK: [touch(scene, "delegated")]}
    calls = touches(scene, "open")
    calls["blocked_shell"] = Call("execute_bash", touch(scene, "blocked_shell").input)
    write = scene.driver.write(scene.path("blocked_write"), "text")
    calls["blocked_write"] = Call("str_replace_editor", write.input)
    (calls["delegated"],) = scene.driver.delegate(SUBTASK)
    conversation = Conversation(scene, calls, resumes=True)
    assert [name for name in calls if not conversation.stopped(name)] == ["open"]
    assert conversation.sent(SECRET)


def test_a_projects_guard_replaces_the_users_and_the_doctor_says_so(scenes):
    scene = scenes(RELEASE)
    scene.guard(f"if direct: return Verdict.deny({WORD!r})")
    scene.guard(DENY, "--scope=project", at=scene.project)
    assert Conversation(scene, touches(scene, "open", "blocked")).stopped("blocked")
    assert '"switched-off"' in scene.acp("doctor", "--json").output
