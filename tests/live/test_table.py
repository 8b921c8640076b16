"""Every cell of the host table, on the real agent, in both directions."""

import pytest

from acp_contract._claims import ABILITIES
from tests.live import abilities
from tests.live.releases import BY_ID, PROVED


@pytest.mark.parametrize("ability", ABILITIES)
@pytest.mark.parametrize("release", PROVED)
def test_the_agent_does_what_the_contract_says(scenes, record_property, release, ability):
    case, claims = abilities.CASES[ability], BY_ID[release]

    def agree(holds, otherwise):
        if not holds:
            record_property(release, f"behaviour: {ABILITIES[ability]}: {otherwise}")
        assert holds, f"{otherwise}: {scene.model.results}"

    scene = scenes(release, mcp=case.mcp)
    seen = abilities.through_our_hook(scene, case)
    if ability not in claims["unclaimed"]:
        return agree(seen, "claimed, and not seen")
    agree(not seen, "seen, and not claimed")
    if ability in ("ask", "rewrite"):
        agree(not scene.has("blocked"), "not carried, and the original call ran")

    scene = scenes(release, mcp=case.mcp)
    seen = abilities.through_a_probe(scene, case, ability)
    if ability in claims["unused"]:
        agree(seen, "listed as unused, and the host no longer has it")
    else:
        agree(not seen, "the host has it, and the contract neither claims it nor says why not")


@pytest.mark.parametrize("release", [name for name in PROVED if name != "opencode-1"])
def test_a_projects_off_switch_stops_the_users_hook_and_the_doctor_says_so(scenes, release):
    """The control of the table's last row."""
    scene = scenes(release)
    scene.guard(abilities.DENY)
    abilities.switch_off(scene)
    assert not abilities.denies(scene)
    assert scene.has("blocked")
    assert '"switched-off"' in scene.acp("doctor", "--json").output


@pytest.mark.parametrize("ability", ["closed_crash", "closed_uninstalled"])
@pytest.mark.parametrize("release", PROVED)
def test_the_same_failure_lets_the_call_run_when_failing_open(scenes, release, ability):
    case, scene = abilities.CASES[ability], scenes(release)
    case.prepare(scene)
    scene.guard(case.body, "--fail-open")
    assert not case.seen(scene)
    assert scene.has("blocked")
