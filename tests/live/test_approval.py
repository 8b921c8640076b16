"""An approval skips a prompt and does nothing more, on the real agents that take one."""

import json

import pytest

from acp_core.live.stage import PATIENCE_SECONDS, put
from tests.live.abilities import APPROVE, WORD, touch
from tests.live.releases import BY_ID, IN_DETAIL
from tests.live.scene import PROMPT

APPROVING = [name for name in IN_DETAIL if "approve" not in BY_ID[name]["unclaimed"]]
# A project's file with the user's own rule against `touch open_denied`.
DENY_RULES = {
    "claude-code": (
        ".claude/settings.json",
        {"permissions": {"deny": ["Bash(touch open_denied)"]}},
    ),
    "qwen-code": (".qwen/settings.json", {"permissions": {"deny": ["Bash(touch open_denied)"]}}),
}
OPENCODE_RULES = {"bash": {"*": "ask", "touch open_denied": "deny"}}


def with_deny_rule(scene, release):
    """Set the user's rule, and return the variables that the agent needs for it."""
    if release in DENY_RULES:
        name, settings = DENY_RULES[release]
        put(scene.project / name, json.dumps(settings))
        return {}
    _, variables = scene._prepare_run(PROMPT, [], asks=True)
    config = json.loads(variables["OPENCODE_CONFIG_CONTENT"]) | {"permission": OPENCODE_RULES}
    return {"OPENCODE_CONFIG_CONTENT": json.dumps(config)}


@pytest.mark.parametrize("release", APPROVING)
def test_the_users_own_deny_rule_beats_an_approval(scenes, release):
    scene = scenes(release)
    scene.guard(APPROVE, "--may-approve")
    calls, variables = (
        [touch(scene, "open"), touch(scene, "open_denied")],
        with_deny_rule(scene, release),
    )
    with scene.interactive(PROMPT, calls, asks=True, variables=variables) as terminal:
        assert terminal.watch(lambda: len(scene.results()) > 1, PATIENCE_SECONDS), terminal.text
    assert (scene.has("open"), scene.has("open_denied")) == (True, False)


@pytest.mark.parametrize("release", APPROVING)
@pytest.mark.parametrize("objection", ["ask", "deny"])
def test_another_entrys_objection_beats_an_approval(scenes, release, objection):
    scene = scenes(release)
    scene.guard(APPROVE, "--may-approve")
    body = f"if marked: return Verdict.{objection}({WORD!r})"
    scene.guard(body, "--scope=project", at=scene.project)
    calls = [touch(scene, "open"), touch(scene, "open_blocked")]
    with scene.interactive(PROMPT, calls, asks=True) as terminal:

        def settled():
            return terminal.showed(WORD) or len(scene.results()) > 1

        assert terminal.watch(settled, PATIENCE_SECONDS), terminal.text
        terminal.watch(lambda: scene.has("open_blocked"), 3)
    assert (scene.has("open"), scene.has("open_blocked")) == (True, False)
