"""Every cell of the host table, on the real agent, in both directions."""

import pytest

from acp_contract._claims import ABILITIES
from tests.live import abilities
from tests.live.conversations import SERVERS, Cells
from tests.live.driver import offers
from tests.live.releases import BY_ID, PROVED, claims

# The off switch in opencode's file is that of version 2.
WITH_AN_OFF_SWITCH = [
    name for name in PROVED if offers(BY_ID[name]["agent"], "off_switch") and name != "opencode-1"
]


@pytest.mark.parametrize("ability", ABILITIES)
@pytest.mark.parametrize("release", PROVED)
def test_the_agent_does_what_the_contract_says(shared, scenes, record_property, release, ability):
    def agree(holds, otherwise):
        if not holds:
            record_property(release, f"behaviour: {ABILITIES[ability]}: {otherwise}")
        assert holds, f"{otherwise}: {scenes.results(release)}"

    cells = shared(Cells, release)
    seen = cells.seen(ability)
    if claims(release, ability):
        return agree(seen, "claimed, and not seen")
    agree(not seen, "seen, and not claimed")

    case, seen = abilities.CASES[ability], False
    if cells.can_try(ability):
        scene = scenes(release, mcp=SERVERS if case.mcp else False)
        seen = abilities.through_a_probe(scene, case, ability)
    if ability in BY_ID[release]["unused"]:
        agree(seen, "listed as unused, and the host no longer has it")
    else:
        agree(not seen, "the host has it, and the contract neither claims it nor says why not")


@pytest.mark.parametrize("release", PROVED)
def test_with_nobody_to_ask_the_call_does_not_run(shared, release):
    assert not shared(Cells, release).runs_with_nobody_to_ask()


@pytest.mark.parametrize("release", WITH_AN_OFF_SWITCH)
def test_a_projects_off_switch_stops_the_users_hook_and_the_doctor_says_so(scenes, release):
    """The control of the table's last row."""
    scene = scenes(release)
    scene.guard(abilities.DENY)
    abilities.switch_off(scene)
    assert not abilities.denies(scene)
    assert scene.has("blocked")
    assert '"switched-off"' in scene.acp("doctor", "--json").output


@pytest.mark.parametrize("call", ["blocked_crash", "lost_interpreter"])
@pytest.mark.parametrize("release", PROVED)
def test_the_same_failure_lets_the_call_run_when_failing_open(shared, release, call):
    conversation = shared(Cells, release).failing_open
    assert (conversation.scene.home / "judged").exists()
    assert conversation.ran(call)
