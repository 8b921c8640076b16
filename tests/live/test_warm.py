"""`acp install --warm` in the real agents."""

import pytest

from acp_core.live.stage import put
from tests.live.abilities import PUBLIC, SECRET, WORD, touch
from tests.live.releases import ONE_OF_EACH_KIND

# A cold call loads the guard in the process that judges, and a server in another.
GUARD = f"""\
import os
from acp_core import Verdict, redact

LOADER = os.getpid()

def judge(event):
    word = "{WORD}_" + ("cold" if os.getpid() == LOADER else "warm")
    if event.event == "pre_tool" and "code" not in event.input and "blocked" in str(event.input):
        return Verdict.deny(word)
    return redact(event, lambda text: text.replace({SECRET!r}, word))
"""


@pytest.mark.parametrize("release", ONE_OF_EACH_KIND)
def test_a_server_denies_a_command_and_redacts_a_result(scenes, release):
    scene = scenes(release)
    put(scene.project / "notes", f"{PUBLIC} {SECRET}\n")
    scene.install("--warm", "--judge", str(put(scene.home / "guard.py", GUARD)))
    until_it_listens = f"until ls {scene.home}/.local/share/acp/warm/*.sock; do sleep 0.1; done"
    put(scene.project / "wait", until_it_listens)
    shell = scene.driver.shell
    scene.turn(shell("sh wait"), touch(scene, "open"), touch(scene, "blocked"), shell("cat notes"))
    *_, refusal, content = scene.results()
    assert (scene.has("open"), scene.has("blocked")) == (True, False)
    assert f"{WORD}_warm" in refusal
    assert f"{PUBLIC} {WORD}_warm" in content
    assert not scene.model_was_sent(SECRET)
