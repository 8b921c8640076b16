"""The captured fixtures against the real agents, for `--latest` and `--record`."""

import pytest

from tests import update_goldens
from tests.live import recording
from tests.live.releases import BY_ID, IN_DETAIL, PROVED
from tests.support import CASES


def sent_by(release, case):
    """A host with several releases has fixtures for each major version."""
    own = BY_ID[release]
    others = sum(each["agent"] == own["agent"] for each in BY_ID.values()) > 1
    majors = {version.partition(".")[0] for version in (own["version"], case["source"]["version"])}
    return not others or len(majors) == 1


CAPTURED = [
    (release, name)
    for release in PROVED
    for (agent, name), case in CASES.items()
    if agent == BY_ID[release]["agent"]
    and case["source"]["kind"] == "captured"
    and "kept" not in case["source"]
    and sent_by(release, case)
]


def changes(scenes, release, name):
    case = CASES[BY_ID[release]["agent"], name]
    scene = scenes(release, mcp=recording.needs_mcp(case["source"]))
    native = recording.again(scene, case)
    if native is None:
        return None, ["is no longer sent"]
    old, new = recording.shape(case["native"]), recording.shape(native)
    lost, gained = (sorted(each) for each in (old - new, new - old))
    return native, [*(f"lost {path}" for path in lost), *(f"gained {path}" for path in gained)]


@pytest.mark.parametrize(("release", "name"), CAPTURED)
def test_a_fixture_is_still_sent(scenes, builds, pytestconfig, record_property, release, name):
    native, found = changes(scenes, release, name)
    for text in found:
        record_property(release, f"payload: {name} {text}")
    assert native is not None
    if pytestconfig.option.record:
        agent = BY_ID[release]["agent"]
        case = CASES[agent, name]
        source = {**case["source"], "version": builds[release].version}
        update_goldens.write(agent, name, {**case, "source": source, "native": native})
    else:
        assert not [text for text in found if text.startswith("lost")]


@pytest.mark.parametrize("release", IN_DETAIL)
def test_each_agent_sends_its_shell_call_as_the_fixture_has_it(scenes, release):
    agent = BY_ID[release]["agent"]
    name = next(
        name
        for each, name in CAPTURED
        if each == release
        and (CASES[agent, name]["event"]["event"], CASES[agent, name]["event"]["tool"])
        == ("post_tool", "Bash")
    )
    _, found = changes(scenes, release, name)
    assert [text for text in found if not text.startswith("gained")] == []
