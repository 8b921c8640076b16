"""When `acp install` chooses warm mode by itself, and that installing again keeps the mode."""

import json
import sys

import pytest

from tests.install.conftest import without_canaries

OWN = "--judge=~/guard.py"


def install(box, *flags, scope="user"):
    """Install for Codex, and return whether the entries are warm, with what `--json` printed."""
    flags = (*flags, "--agent=codex", "--json", f"--scope={scope}")
    printed = json.loads(box.acp("install", *flags).stdout)
    (is_warm,) = {"--warm" in entry.argv for entry in box.entries("codex", scope)}
    return is_warm, printed


@without_canaries
@pytest.mark.parametrize(
    ("flags", "is_warm"),
    [
        ((), True),
        (("--record",), True),
        (("--judge=policy", "--judge=acp_core.secrets:judge"), True),
        (("--judge=exec:sh", "--protect"), True),
        (("--judge=exec:sh",), False),
        (("--judge=policy", OWN), False),
        (("--judge=policy", "--judge=acme.guard"), False),
        (("--shadow-judge=~/guard.py",), False),
        (("--judge=exec:sh", "--shadow-judge=policy"), False),
        ((OWN, "--protect"), False),
        (("--portable",), False),
    ],
)
def test_the_default_of_a_users_entry(box, flags, is_warm):
    found, printed = install(box, *flags)
    assert (found, "--no-warm turns it off" in str(printed["notes"])) == (is_warm, is_warm)


@without_canaries
def test_other_scopes_and_systems_stay_cold(box):
    assert not install(box, scope="project")[0]
    assert not install(box, f"--root={box.root}", scope="managed")[0]
    box.monkeypatch.setattr("acp_core.install.api.machine_for", on_a_mac)
    assert not install(box)[0]


def on_a_mac(*options):
    from acp_core.install.settings_paths import Machine

    return Machine(platform="darwin")


@without_canaries
def test_an_environment_without_the_launcher_stays_cold(box):
    box.monkeypatch.setattr("acp_core.install.setup.WARM_LAUNCHER", "gone")
    assert not install(box)[0]


@without_canaries
@pytest.mark.parametrize(
    ("judges", "first", "is_warm"),
    [((), (), True), ((), ("--no-warm",), False), ((OWN,), ("--warm",), True), ((OWN,), (), False)],
)
def test_installing_again_changes_no_byte(box, judges, first, is_warm):
    install(box, *judges, *first)
    before = box.file("codex").read_bytes()
    found, printed = install(box, *judges)
    assert (found, box.file("codex").read_bytes()) == (is_warm, before)
    assert [(r["status"], r["dropped"]) for r in printed["results"]] == [("unchanged", [])]
    assert ("stays off" in str(printed["notes"])) == ("--no-warm" in first)


@without_canaries
def test_a_flag_changes_the_mode_with_no_warning(box):
    for flag, is_warm in (("--warm", True), ("--no-warm", False), ("--warm", True)):
        found, printed = install(box, flag)
        assert (found, printed["results"][0]["dropped"], printed["notes"]) == (is_warm, [], [])


@without_canaries
def test_a_python_guard_does_not_inherit_the_default(box):
    install(box)
    found, printed = install(box, "--judge=policy", OWN)
    assert (found, "is now off" in printed["notes"][0]) == (False, True)


def test_a_plain_install_says_so_and_a_server_answers(box):
    assert sys.platform == "linux"
    assert "Warm mode is on" in box.acp("install", "--agent=claude").stdout
    assert box.fire("claude", "rm -rf /usr").effect == "blocked"
    assert [server["judges"] for server in box.doctor()["servers"]] == [["policy"]]
    assert "Stopped 1 warm server" in box.acp("uninstall").stdout
