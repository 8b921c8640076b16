"""`acp policy` acts on what the installed entries use, whatever the shell's variables say."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.install.conftest import without_canaries
from tests.servers import Servers

PUSH = "git push --force origin main"


@pytest.fixture
def elsewhere(box, monkeypatch):
    """Install the policy with a data folder that no variable names afterwards."""

    def install(*flags, judge="policy", agent="codex"):
        monkeypatch.setenv("ACP_HOME", str(box.top / "data"))
        box.install(agent, *flags, judge=judge)
        monkeypatch.delenv("ACP_HOME")
        return box.top / "data"

    return install


def explained(box, *args):
    return json.loads(box.acp("policy", "explain", "--json", *args).stdout)


@without_canaries
def test_each_command_reaches_the_entrys_folder(box, elsewhere):
    folder = elsewhere()
    assert box.fire("codex", PUSH).effect == "blocked"
    assert PUSH in box.acp("policy", "last").stdout
    assert "nothing" in box.acp("policy", "last", "--home", box.home).stdout
    box.acp("policy", "allow", "--yes", "--always")
    assert PUSH in (folder / "policy.toml").read_text()
    assert box.fire("codex", PUSH).effect == "runs"
    assert explained(box, PUSH)["level"] == "allow"
    box.acp("policy", "pause", "1h")
    assert box.fire("codex", "git reset --hard").effect == "runs"
    assert box.acp("policy", "reset").stdout == "Cleared 1 conversation.\n"


def test_the_doctor_shows_a_pause_and_its_canaries_are_answered(box, elsewhere):
    folder = elsewhere()
    box.acp("policy", "pause", "1h")
    report = box.doctor()
    (pause,) = report["pauses"]
    assert pause["folder"] == str(folder)
    assert 0 < pause["seconds_left"] <= 3600
    assert (report["findings"], report["checked"][0]["answered"]) == ([], 4)
    assert f"warning: The policy in {folder} is paused until" in box.acp("doctor").stdout
    box.acp("policy", "pause", "off")
    assert box.doctor()["pauses"] == []


@without_canaries
def test_a_warm_server_sees_a_release_and_a_pause_at_once(box, elsewhere):
    with Servers(elsewhere("--warm")) as servers:
        effects = [box.fire("codex", PUSH).effect]
        before = servers.only()["pid"]
        for command in ("allow --yes", "last", "pause 1h", "pause off"):
            box.acp("policy", *command.split())
            effects.append(box.fire("codex", PUSH).effect)
        assert effects == ["blocked", "runs", "blocked", "runs", "blocked"]
        assert servers.only()["pid"] == before


@without_canaries
def test_a_pause_says_which_administrators_file_it_does_not_reach(box, elsewhere):
    file = box.write(box.top / "admin.toml", "")
    elsewhere(judge=f"policy:{file}")
    assert "Nothing was changed" in box.acp("policy", "pause", "1h", code=2).stderr
    elsewhere(agent="gemini")
    assert f"{file} still stops calls" in box.acp("policy", "pause", "1h").stdout
    assert [box.fire(agent, PUSH).effect for agent in ("codex", "gemini")] == ["blocked", "runs"]


@without_canaries
def test_explain_uses_the_entrys_file_folder_and_guards_and_names_it(box, elsewhere):
    assert "No installed entry" in box.acp("policy", "explain", "ls").stdout
    file = box.write(box.top / "admin.toml", 'rules.force-push = "deny"')
    folder = elsewhere("--judge", box.guard, judge=f"policy:{file}")
    found = explained(box, PUSH)
    assert (found["level"], found["settings"]) == ("deny", [str(file)])
    assert explained(box, f"ls {folder}")["hits"][0]["rule"] == "self-protection"
    assert explained(box, f"rm {box.guard}")["hits"][0]["rule"] == "hook-tamper"
    assert (
        f"entry: policy:{file} in {box.file('codex')}" in box.acp("policy", "explain", "ls").stdout
    )

    elsewhere(agent="gemini")
    levels = {entry["agent"]: entry["level"] for entry in explained(box, PUSH)["entries"]}
    assert (levels, explained(box, PUSH)["level"]) == ({"codex": "deny", "gemini": "ask"}, "deny")
    assert explained(box, PUSH, "--agent=gemini")["level"] == "ask"
    other = box.write(box.top / "other.toml", 'rules.force-push = "off"')
    assert explained(box, PUSH, "--settings", other)["level"] == "allow"


@without_canaries
def test_explain_finds_a_projects_relative_files_from_a_folder_below(box, monkeypatch):
    box.write(box.project / ".git/HEAD", "")
    box.write(box.project / "team.toml", 'rules.force-push = "deny"')
    box.write(box.project / "guard.py", box.guard.read_text())
    box.install("claude", "--scope=project", "--judge=guard.py", judge="policy:team.toml")
    monkeypatch.chdir(box.write(box.project / "sub/a", "").parent)
    assert explained(box, PUSH)["level"] == "deny"
    assert explained(box, "rm ../guard.py")["hits"][0]["rule"] == "hook-tamper"


@without_canaries
@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE stops SET flags = 'x'",
        "UPDATE pause SET period = 'x'",
        "ALTER TABLE hits DROP COLUMN reason",
    ],
)
def test_damage_to_a_stop_or_a_pause_is_found_and_repaired(box, elsewhere, damage):
    folder = elsewhere()
    box.fire("codex", PUSH)
    box.acp("policy", "pause", "1h")
    with closing(sqlite3.connect(folder / "policy.sqlite3")) as db, db:
        db.execute(damage)
    assert [finding["code"] for finding in box.doctor()["findings"]] == ["data-folder"]
    box.acp("repair")
    assert (box.doctor()["findings"], box.fire("codex", PUSH).effect) == ([], "blocked")
