"""What keeps Hermes from running a hook: no consent, a profile, an interface, a timeout."""

import pytest

from tests.install.conftest import without_canaries

pytestmark = without_canaries
ALLOWLIST = ".hermes/shell-hooks-allowlist.json"


def codes(box):
    return [finding["code"] for finding in box.doctor()["findings"]]


def test_consent_is_for_one_event_and_one_command_and_install_never_gives_it(box):
    box.monkeypatch.delenv("HERMES_ACCEPT_HOOKS")
    assert "consented" in box.install("hermes").output
    assert codes(box) == ["untrusted"]
    all_four = [{"event": e.event, "command": e.fields["command"]} for e in box.entries("hermes")]
    box.write(box.home / ALLOWLIST, {"approvals": all_four[1:]})
    assert "hook for pre_tool_call:" in box.doctor()["findings"][0]["problem"]
    box.write(box.home / ALLOWLIST, {"approvals": all_four})
    assert codes(box) == []
    box.install("hermes", "--hook-timeout-ms=5000")
    assert codes(box) == ["untrusted"]


@pytest.mark.parametrize("allowlist", ["", "[]", '{"approvals": [1]}', b"\xff"])
def test_a_damaged_allowlist_is_no_consent(box, allowlist):
    box.monkeypatch.delenv("HERMES_ACCEPT_HOOKS")
    box.install("hermes")
    box.write(box.home / ALLOWLIST, allowlist)
    assert codes(box) == ["untrusted"]


@pytest.mark.parametrize(
    ("settings", "found"),
    [
        ("hooks_auto_accept: true\n", []),
        ("hooks_auto_accept: yes\n", []),
        ("hooks_auto_accept: no\n", ["untrusted"]),
        ("hooks_auto_accept: 1\n", ["untrusted"]),
        ("hooks_auto_accept: true\ndisplay: {interface: cli}\n", []),
        ("hooks_auto_accept: true\ndisplay: {interface: TUI}\n", ["switched-off"]),
    ],
)
def test_the_doctor_reads_the_settings_as_hermes_does(box, settings, found):
    box.monkeypatch.delenv("HERMES_ACCEPT_HOOKS")
    box.write(box.file("hermes"), settings)
    box.install("hermes")
    assert codes(box) == found


@pytest.mark.parametrize("variable", ["HERMES_SAFE_MODE", "HERMES_TUI"])
def test_a_variable_switches_hooks_off(box, variable):
    box.install("hermes")
    box.monkeypatch.setenv(variable, "1")
    assert codes(box) == ["switched-off"]


def test_an_active_profile_needs_its_own_install(box):
    box.install("hermes")
    box.write(box.home / ".hermes/active_profile", "work\n")
    assert codes(box) == ["switched-off"]
    box.monkeypatch.setenv("HERMES_HOME", str(box.home / ".hermes/profiles/work"))
    box.install("hermes")
    assert codes(box) == []


def test_the_default_deadline_of_lifecycle_is_cut_to_what_hermes_waits(box):
    box.install("hermes", "--lifecycle")
    assert max(entry.fields["timeout"] for entry in box.entries("hermes")) == 300
    assert codes(box) == []


def test_the_doctor_knows_that_a_longer_timeout_counts_as_300_seconds(box):
    box.install("hermes", "--hook-timeout-ms=280000")
    file = box.file("hermes")
    file.write_text(file.read_text().replace("280000", "400000").replace(": 300", ": 900"))
    assert set(codes(box)) == {"timeout"}
