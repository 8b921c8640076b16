"""`acp policy allow`, on the real agents that cannot ask."""

import json

import pytest

from acp_core.live.stage import put
from acp_core.policy.verdicts import FOR_THE_MODEL


@pytest.mark.parametrize("release", ["codex", "gemini-cli"])
def test_a_blocked_call_runs_once_after_it_is_allowed(scenes, release):
    scene = scenes(release)
    scene.install()
    put(scene.project / "prod.env", "A=1\n")
    line, copies = "cat prod.env >> copies.txt", scene.project / "copies.txt"
    copy = scene.driver.shell(line)

    scene.turn(copy, scene.driver.shell("acp policy last"))
    assert all(FOR_THE_MODEL.rstrip(".") in result for result in scene.results())
    assert not copies.exists()
    (stop,) = json.loads(scene.acp("policy", "last", "--json").output)
    assert (stop["call"], stop["outcome"]) == (line, "blocked")

    allowed = scene.acp("policy", "allow", "--yes")
    assert (allowed.status, line in allowed.output) == (0, True), allowed
    scene.converse("I have allowed it.", [copy, copy], resumes=True)
    assert copies.read_text() == "A=1\n"
    after, released = json.loads(scene.acp("policy", "last", "-n2", "--json").output)
    assert (released["outcome"], after["outcome"]) == ("released", "blocked")
    assert FOR_THE_MODEL.rstrip(".") in scene.results("I have allowed it.")[-1]
