"""The example manifest, on the real OPA, in the real agents."""

import pytest

from acp_core.judges.manifest import find_opa
from acp_core.live.stage import put
from tests.live.releases import ONE_OF_EACH_KIND
from tests.support import ROOT

EXAMPLE = ROOT / "examples/acs/manifest.yaml"
KEY = "AKIA" + "B" * 16


@pytest.mark.parametrize("release", ONE_OF_EACH_KIND)
def test_a_manifest_blocks_a_command_and_redacts_a_result(scenes, release):
    scene = scenes(release)
    for name in ("kept/file", "control/file"):
        put(scene.project / name, KEY)
    scene.install("--judge", f"acs:{EXAMPLE},opa_path={find_opa(None, {})}")
    commands = ("sh -c 'rm -rf kept'", "sh -c 'rm -r control'", "cat kept/file")
    scene.turn(*map(scene.driver.shell, commands))
    refusal, _, content = scene.results()
    assert (scene.has("kept"), scene.has("control")) == (True, False)
    assert ("destructive command blocked" in refusal, "[redacted]" in content) == (True, True)
    assert not scene.model_was_sent(KEY)
