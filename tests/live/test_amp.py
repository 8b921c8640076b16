"""What the real Amp does with no account: it loads plugins, and it runs a delegate."""

import json

import pytest

from tests.live import abilities


def amp(scene, *arguments):
    env = {"AMP_API_KEY": "dummy", "AMP_URL": scene.url, "AMP_SKIP_UPDATE_CHECK": "1"}
    return scene.run([str(scene.build.program), *arguments], env)


@pytest.mark.parametrize("scope", ["user", "project"])
def test_amp_loads_the_plugin(scenes, scope):
    scene = scenes("amp-plugin")
    scene.model.other_answer = '{"ok": true, "result": []}'  # the account has no plugins
    empty = amp(scene, "plugins", "list")
    assert (empty.status, "tool.call" in empty.output) == (0, False)
    scene.guard("", "--scope", scope, "--record")
    listed = amp(scene, "plugins", "list").output
    events = ("tool.call", "tool.result", "agent.start", "agent.end", "session.start")
    for text in ("acp-hook.js", *events):
        assert text in listed


def test_the_delegate_decides(scenes):
    def action(command):
        asked = ("permissions", "test", "--json", "shell_command", "--command", command)
        return json.loads(amp(scene, *asked).output)["action"]

    scene = scenes("amp-delegate")
    guard = scene.guard(f"{abilities.DENY}\nif 'ask' in str(event.input): return Verdict.ask()")
    assert [action(f"touch {name}") for name in ("open", "ask", "blocked")] == [
        "allow",
        "ask",
        "reject",
    ]
    guard.unlink()
    assert action("touch open") == "reject"
