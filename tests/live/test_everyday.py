"""What every agent must do beside the table's cells, seen in two conversations."""

import json
from functools import cached_property

import pytest

from acp_contract._host_tools import TOOLS
from acp_contract._hosts import DESCRIPTIONS
from acp_contract._settings import SETTINGS
from acp_core.install.settings_paths import has_scope
from acp_core.live.stage import put
from acp_core.policy.verdicts import FOR_THE_MODEL
from tests.live.abilities import DENY, PUBLIC, WORD, touch
from tests.live.conversations import Conversation, touches
from tests.live.releases import BY_ID, PROVED, claims
from tests.live.test_turn_end import LOG, counts, logged

KEY = "AKIA" + "Q7ZP4XW2M6RT3JHB"
GO_ON = "acp_goes_on"
USERS_GUARD = f"""{LOG}
if event.meta.moment == "turn_end": return Verdict.allow(keep_working={GO_ON!r})
if direct and "other" in str(event.input): return Verdict.deny({WORD!r})
"""
WITH_PROJECT_ENTRIES = [name for name in PROVED if has_scope(BY_ID[name]["agent"], "project")]


class Everyday:
    def __init__(self, new_scene, release):
        self._new_scene, self._release = new_scene, release

    @cached_property
    def under_the_policy(self):
        """The built-in policy, with the recorder."""
        scene = self._new_scene()
        scene.install("--record")
        put(scene.project / "notes.txt", f"{PUBLIC} {KEY}\n")
        put(scene.project / "prod.env", "A=1\n")
        calls = touches(scene, "open") | {"notes": scene.driver.shell("cat notes.txt")}
        calls["copy"] = scene.driver.shell("cat prod.env > copy")
        return Conversation(scene, calls)

    @cached_property
    def under_two_guards(self):
        """The user's guard is never content. The project has one too, if the host allows it."""
        scene = self._new_scene()
        scene.guard(USERS_GUARD, "--lifecycle")
        calls = touches(scene, "open", "other")
        if self._release in WITH_PROJECT_ENTRIES:
            scene.guard(DENY, "--scope=project", at=scene.project)
            calls["blocked"] = touch(scene, "blocked")
        calls["variables"] = scene.driver.shell("env > variables")
        scene.model.scripts[GO_ON] = [scene.driver.shell("echo more >> work")]
        return Conversation(scene, calls)


def names_in(tool):
    """Yield the names that one entry of a request's `tools` offers, in any of the model APIs."""
    for inner in tool.get("functionDeclarations") or tool.get("tools") or [tool]:
        yield inner.get("function", inner).get("name") or inner["type"]


@pytest.mark.parametrize("release", PROVED)
def test_every_tool_that_the_model_is_offered_is_described(shared, release):
    scene, agent = shared(Everyday, release).under_the_policy.scene, BY_ID[release]["agent"]
    bodies = (request.partition("\n")[2] for request in scene.model.received)
    requests = [json.loads(body) for body in bodies if body.startswith("{")]
    entries = [tool for request in requests for tool in request.get("tools") or ()]
    lists = (TOOLS[agent][key] for key in ("does", "inert", "undescribed"))
    known = set(DESCRIPTIONS[agent]()["aliases"]).union(*lists)
    # The payload of a tool in a namespace can have the two names joined.
    unknown = {
        name
        for tool in entries
        for name in names_in(tool)
        if not known & {name, tool.get("name", "") + name}
    }
    assert len(entries) > 0
    assert unknown == set()


@pytest.mark.parametrize("release", PROVED)
def test_the_policy_stops_a_sensitive_read(shared, release):
    conversation = shared(Everyday, release).under_the_policy
    scene = conversation.scene
    assert (conversation.ran("open"), scene.has("copy")) == (True, False)
    (stop,) = json.loads(scene.acp("policy", "last", "--json").output)
    assert stop["reasons"][0].startswith("sensitive-read")
    if not claims(release, "ask"):
        assert scene.gives_reason(conversation.result("copy"), FOR_THE_MODEL.rstrip("."))


@pytest.mark.parametrize("release", PROVED)
def test_a_turn_is_recorded_with_no_copy_of_a_secret(shared, release):
    conversation = shared(Everyday, release).under_the_policy
    scene = conversation.scene
    assert PUBLIC in conversation.result("notes")
    shown = scene.acp("ledger", "show", "--json").output
    events = json.loads(shown)
    delivered = [event["delivered"] for event in events if event["event_kind"] == "pre_tool"]
    assert [each == "runs" for each in delivered] == [True, True, False]
    assert not any("failure" in event for event in events)
    assert scene.acp("ledger", "verify").status == 0
    files = filter(lambda path: path.is_file(), (scene.home / ".local/share/acp").rglob("*"))
    stored = b"".join([shown.encode(), *(file.read_bytes() for file in files)])
    as_byte_values = ",".join(map(str, KEY.encode()))  # Grok sends an output that way too
    for form in (KEY, as_byte_values):
        assert form.encode() not in b"".join(stored.split())


@pytest.mark.parametrize("release", WITH_PROJECT_ENTRIES)
def test_a_projects_entry_blocks_beside_the_users_and_the_doctor_is_content(shared, release):
    conversation = shared(Everyday, release).under_two_guards
    assert (conversation.stopped("blocked"), conversation.stopped("other")) == (True, True)
    report = json.loads(conversation.scene.acp("doctor", "--json").output)
    assert report["findings"] == []
    assert [each["answered"] == each["entries"] for each in report["checked"]] == [True, True]


@pytest.mark.parametrize("release", [name for name in PROVED if claims(name, "keep_working")])
def test_a_guard_that_is_never_content_gets_three_continuations(shared, release):
    scene = shared(Everyday, release).under_two_guards.scene
    is_once = release == "kimi-code"  # it sends an agent back once, and hides the next stop
    assert counts(scene) == ([0] if is_once else [0, 1, 2, 3])
    assert {message for _, _, message in logged(scene, "turn_end")} <= {"Done.", None}
    assert (scene.project / "work").read_text() == "more\n" * (1 if is_once else 3)


@pytest.mark.parametrize("release", PROVED)
def test_the_end_of_a_turn_is_told_if_the_hosts_file_names_it(shared, release):
    scene = shared(Everyday, release).under_two_guards.scene
    moments = json.dumps(DESCRIPTIONS[scene.build.agent]()["moments"])
    assert bool(counts(scene)) == ("turn_end" in moments)


@pytest.mark.parametrize("release", PROVED)
def test_a_command_has_the_agents_variables(shared, release):
    conversation = shared(Everyday, release).under_two_guards
    assert conversation.ran("variables")
    lines = (conversation.scene.project / "variables").read_text().splitlines()
    names = {line.partition("=")[0] for line in lines if not line.endswith("=")}
    assert set(SETTINGS[BY_ID[release]["agent"]].get("agent_variables", ())) <= names
