"""The files beside a host's settings file: Cline's script for each event, and Goose's manifest."""

import json
import shutil

import pytest

from tests.hooks import run
from tests.install.conftest import without_canaries
from tests.support import native, shell

COMPANIONS = {
    "cline": ".cline/hooks/PostToolUse.sh",
    "goose": ".agents/plugins/acp-hook/plugin.json",
}
USERS_OWN = {"cline": "#!/bin/sh\necho '{}'\n", "goose": '{"name": "mine"}\n'}
every_host = pytest.mark.parametrize("agent", COMPANIONS)
pytestmark = without_canaries


def problems(box):
    return [finding["problem"] for finding in box.doctor()["findings"]]


def scripts(box):
    return sorted(file.name for file in (box.home / ".cline/hooks").iterdir())


def test_each_of_clines_scripts_runs_the_entry_of_its_own_event(box):
    source = (
        "from acp_core import Verdict\n"
        "def judge(event):\n"
        "    if event.event == 'pre_tool': return Verdict.deny('WHY')\n"
        "    return Verdict.allow(additional_context='AFTER')\n"
    )
    box.install("cline", judge=box.write(box.home / "it's a $guard) ;;" / "guard.py", source))
    assert scripts(box) == ["PostToolUse.sh", "PreToolUse.sh"]

    def reply(name, payload):
        del payload["hookName"]  # so that only the script can name the event
        program = [shutil.which("sh"), str(box.home / ".cline/hooks" / name)]
        return json.loads(run("cline", payload, program=program, cwd=box.project).stdout)

    assert reply("PreToolUse.sh", shell("cline", "ls")) == {"cancel": True, "errorMessage": "WHY"}
    assert reply("PostToolUse.sh", native("cline", "post-shell")) == {
        "contextModification": "AFTER"
    }
    assert problems(box) == []


def test_the_script_of_an_event_goes_with_its_entry(box):
    box.install("cline", "--record")
    assert scripts(box) == ["PostToolUse.sh", "PreToolUse.sh", "TaskComplete.sh"]
    assert problems(box) == []
    box.install("cline")
    assert scripts(box) == ["PostToolUse.sh", "PreToolUse.sh"]


def test_gooses_plugin_gets_a_manifest(box):
    box.install("goose")
    assert json.loads((box.home / COMPANIONS["goose"]).read_bytes())["name"] == "acp-hook"
    assert problems(box) == []


@every_host
@pytest.mark.parametrize("damage", ["deleted", "emptied", "cut short"])
def test_the_doctor_finds_a_damaged_companion_and_an_install_repairs_it(box, agent, damage):
    box.install(agent)
    file = box.home / COMPANIONS[agent]
    whole = file.read_bytes()
    file.write_bytes(whole[:-5] if damage == "cut short" else b"")
    if damage == "deleted":
        file.unlink()
    assert problems(box) == [f"{file} is missing, changed or not executable."]
    box.install(agent)
    assert (file.read_bytes(), problems(box)) == (whole, [])


@pytest.mark.parametrize("name", ["PreToolUse.sh", "PostToolUse.sh"])
def test_the_doctor_finds_a_script_that_is_not_executable(box, name):
    box.install("cline")
    file = box.home / ".cline/hooks" / name
    file.chmod(0o644)
    assert problems(box) == [f"{file} is missing, changed or not executable."]
    box.install("cline")
    assert problems(box) == []


def test_the_doctor_finds_a_script_that_is_a_link(box):
    box.install("cline")
    file = box.file("cline")
    file.symlink_to(file.rename(box.home / "kept.sh"))
    assert problems(box) == [f"{file} is a symbolic link, and Cline runs none."]


@without_canaries
def test_a_deadline_that_cline_would_not_wait_for_is_refused(box):
    result = box.install("cline", "--hook-timeout-ms=130000", code=1)
    assert "waits 120 s for a hook at most" in result.stderr
    assert not box.file("cline").exists()


@pytest.mark.parametrize(
    ("agent", "name"), [*COMPANIONS.items(), ("cline", ".cline/hooks/PreToolUse.sh")]
)
def test_a_users_own_file_in_the_way_stops_the_install_and_stays(box, agent, name):
    box.write(box.home / name, USERS_OWN[agent])
    before = box.snapshot()
    assert "is in the way" in box.install(agent, code=1).output
    box.acp("uninstall", "--agent", agent, code=None)
    assert box.snapshot() == before


@every_host
def test_a_companion_that_the_user_has_replaced_is_reported_and_not_removed(box, agent):
    box.install(agent)
    file = box.write(box.home / COMPANIONS[agent], USERS_OWN[agent])
    assert problems(box) == [f"{file} is in the way, and acp install did not write it."]
    box.acp("uninstall", "--agent", agent)
    assert (box.file(agent).exists(), file.read_text()) == (False, USERS_OWN[agent])


def test_a_users_own_hooks_stay_beside_our_scripts(box):
    for name in ("PreToolUse", "PostToolUse", "TaskStart.sh"):
        box.write(box.home / ".cline/hooks" / name, USERS_OWN["cline"], 0o755)
    before = box.snapshot()
    box.install("cline")
    assert (len(scripts(box)), problems(box)) == (5, [])
    box.acp("uninstall", "--agent", "cline")
    assert box.snapshot() == before


def test_cline_has_no_room_for_a_second_guard(box):
    box.install("cline", "--name=first")
    before = box.snapshot()
    assert "the guard first has it" in box.install("cline", "--name=second", code=1).output
    box.acp("uninstall", "--agent", "cline", "--name=second")
    assert box.snapshot() == before


def test_gooses_manifest_stays_until_the_last_guard_goes(box):
    before = box.snapshot()
    for name in ("first", "second"):
        box.install("goose", f"--name={name}")
    box.acp("uninstall", "--agent", "goose", "--name=first")
    assert (box.home / COMPANIONS["goose"]).exists()
    box.acp("uninstall", "--agent", "goose", "--name=second")
    assert box.snapshot() == before


@every_host
@pytest.mark.parametrize("scope", ["user", "project"])
def test_an_uninstall_leaves_nothing_behind(box, agent, scope):
    before = box.snapshot()
    box.install(agent, "--record", f"--scope={scope}")
    box.acp("uninstall", "--agent", agent, f"--scope={scope}")
    assert box.snapshot() == before


@every_host
def test_an_uninstall_removes_the_companions_of_a_file_that_is_gone(box, agent):
    box.install(agent)
    box.file(agent).unlink()
    box.acp("uninstall", "--agent", agent, "--dry-run")
    assert (box.home / COMPANIONS[agent]).exists()
    box.acp("uninstall", "--agent", agent)
    assert not (box.home / COMPANIONS[agent]).exists()
