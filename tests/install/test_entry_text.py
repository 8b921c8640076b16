"""Hosts show a shell entry after an ordinary block, so its text must not advise removing it."""

import re

import pytest

from tests.install.conftest import SCOPES, without_canaries
from tests.support import PLUGINS, SHELL_ENTRIES, hosts_where


@without_canaries
@pytest.mark.parametrize(("agent", "scope"), [row for row in SCOPES if row[0] in SHELL_ENTRIES])
def test_a_shell_entry_names_its_file_and_a_remedy(box, agent, scope):
    root = ["--root", box.root] if scope == "managed" else []
    box.install(agent, "--record", "--scope", scope, *root)
    text = box.file(agent, scope).read_text()
    assert not re.search("delete|remove|uninstall|disable ", text, re.IGNORECASE)
    assert f"This hook is set in {box.place(agent, scope).name}." in text
    assert ("pipx install" if scope == "project" else "acp install") in text


@without_canaries
@pytest.mark.parametrize(
    "agent", hosts_where(lambda host: host.settings.entry in ("plugin", "delegate"))
)
def test_a_file_that_no_host_shows_gives_the_way_out(box, agent):
    box.install(agent)
    file = box.file(agent) if agent in PLUGINS else box.file(agent).with_name("acp-hook")
    assert re.search(f"or delete .*{re.escape(str(box.file(agent)))}", file.read_text())


def test_each_gemini_entry_has_a_name_of_its_own_which_doctor_looks_for(box):
    box.monkeypatch.setenv("GEMINI_CLI_TRUST_WORKSPACE", "true")
    box.install("gemini")
    box.install("gemini", "--scope=managed", "--root", box.root, "--protect")
    entries = [*box.entries("gemini"), *box.entries("gemini", "managed")]
    names = [entry.fields["name"] for entry in entries]
    assert len(set(names)) == len(entries)
    assert all(re.fullmatch(r"acp-hook-[0-9a-f]{8}", name) for name in names)
    box.acp("uninstall")
    box.write(box.project / ".gemini/settings.json", {"hooksConfig": {"disabled": [names[-1]]}})
    assert [finding["code"] for finding in box.doctor()["findings"]] == ["switched-off"]
