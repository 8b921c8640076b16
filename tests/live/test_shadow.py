"""In shadow, a guard that denies everything changes nothing in any real agent."""

import json

import pytest

from acp_core.live.stage import put
from tests.live import abilities
from tests.live.abilities import PUBLIC, WORD
from tests.live.conversations import Conversation, lose_files_on_cue, touches
from tests.live.releases import PROVED

GUARD = f"""
if "crash" in str(event.input): os._exit(2)
if event.meta.moment: return Verdict.allow(keep_working={WORD!r})
return Verdict.deny({WORD!r}, additional_context={WORD!r}, user_message={WORD!r}, rule="all")
"""


@pytest.mark.parametrize("release", PROVED)
def test_a_guard_that_denies_everything_changes_nothing(scenes, release):
    scene = scenes(release)
    abilities.link_the_interpreter(scene)
    scene.guard(GUARD, "--shadow", "--lifecycle", "--hook-timeout-ms=30000")
    lose_files_on_cue(scene)
    put(scene.project / "notes.txt", PUBLIC)
    names = ("denied", "crash", "lost_guard", "lost_interpreter")
    calls = touches(scene, *names) | {"result": scene.driver.shell("cat notes.txt")}
    conversation = Conversation(scene, calls)

    assert [name for name in names if not conversation.ran(name)] == []
    assert PUBLIC in conversation.result("result")
    assert [word for word in (WORD, "The guardrail") if conversation.sent(word)] == []
    assert WORD not in conversation.finished.output

    records = json.loads(scene.acp("ledger", "show", "--json", "-n", "999").output)
    assert {(record["shadow"], record["delivered"]) for record in records} == {(True, "runs")}
    before = [record for record in records if record["event_kind"] == "pre_tool"]
    would = {
        name: {(r["would_deliver"], "failure" in r) for r in before if name in r["summary"]}
        for name in ("denied", "crash")
    }
    assert would == {"denied": {("blocked", False)}, "crash": {("blocked", True)}}
