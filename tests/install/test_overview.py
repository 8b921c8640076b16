"""`acp status`."""

import json

import pytest

from tests.install.conftest import without_canaries
from tests.support import every_host

RULE = '[[rule]]\nid = "no-make"\ndecision = "deny"\nmessage = "No."\ncommand = "make"\n'


def status(box):
    return json.loads(box.acp("status", "--json", "--root", box.root).stdout)


def screen(box):
    return box.acp("status", "--root", box.root).stdout


def modes(box):
    return [(row["agent"], row["mode"]) for row in status(box)["agents"]]


def test_a_machine_with_no_guard(box):
    assert modes(box) == [("codex", "unguarded")]
    assert "`acp install` guards" in screen(box)
    (box.bin / "codex").unlink()
    assert screen(box).startswith("No agent was found")
    assert list(box.home.iterdir()) == [box.guard]


@without_canaries
def test_each_guard_with_its_judges_mode_and_rules(box):
    rules = box.write(box.project / "team.toml", RULE)
    box.acp("install", "--agent=claude", "--shadow-judge", box.guard)
    box.install("claude", "--name=team", "--scope=project", "--shadow", judge="rules:team.toml")
    box.install("gemini", "--protect", "--fail-open")
    box.trust("gemini")
    box.write(box.bin / "acp-claude-hook", "", 0o755)
    own = box.write(box.project / ".acp/rules.d/own.toml", RULE)
    assert screen(box).splitlines()[:5] == [
        "Agent\tMode\tJudges\tOptions",
        "claude\tenforcing\tpolicy, guard.py in shadow\trecord",
        "claude\tshadow\trules:team.toml (guard team, project scope)\trecord",
        "gemini\tenforcing\t--protect, guard.py\tfail-open",
        "codex\tunguarded\t\t",
    ]
    policy, team = status(box)["rules"]
    assert (policy["built_in"], policy["files"]) == (15, {str(own): 1})
    assert ("git" in policy["packs"], "git-strict" in policy["packs"]) == (True, False)
    assert (team["judge"], team["files"]) == ("rules:team.toml", {str(rules): 1})


@without_canaries
def test_what_is_plainly_broken(box):
    environment = box.environment()
    box.install("claude")
    box.guard.rename(box.home / "away.py")
    assert (modes(box)[0], f"{box.guard} is missing" in screen(box)) == (("claude", "broken"), True)
    (box.home / "away.py").rename(box.guard)
    assert modes(box)[0] == ("claude", "enforcing")
    (environment / "bin/python").unlink()
    assert "bin/python is missing" in screen(box)
    box.write(box.file("claude"), box.file("claude").read_text()[:-9])
    assert (modes(box)[0], "cannot be read" in screen(box)) == (("claude", "broken"), True)


@without_canaries
def test_an_agent_that_would_not_run_the_hook(box):
    for agent in ("claude", "codex", "gemini"):
        box.install(agent)
    box.write(box.project / ".claude/settings.json", {"disableAllHooks": True})
    assert modes(box) == [("claude", "off"), ("codex", "off"), ("gemini", "off")]
    assert all(words in screen(box) for words in ("disableAllHooks", "/hooks", "does not trust"))


@without_canaries
@every_host
def test_every_agent_is_shown_with_no_process_started(box, agent):
    box.install(agent)
    for name in ("subprocess.Popen", "os.fork"):
        box.monkeypatch.setattr(name, lambda *args, **more: pytest.fail("a process was started"))
    (row,) = (row for row in status(box)["agents"] if row["agent"] == agent)
    assert (row["judges"], row["mode"] in ("enforcing", "off")) == (["guard.py"], True)


def test_the_latest_stops_of_every_judge_come_once(box):
    box.acp("install", "--agent=claude", "--judge=policy", "--judge", box.guard, "--record")
    box.install("gemini", "--shadow")
    assert "Nothing was stopped lately." in screen(box)
    for agent, command in (("claude", "rm -rf /usr"), ("claude", "ask"), ("gemini", "deny")):
        box.fire(agent, command)
        box.fire(agent, "ls")
    stops = [[s[key] for key in ("agent", "outcome", "rule", "call")] for s in status(box)["stops"]]
    assert stops == [
        ["gemini", "would block", "(guard.py)", "deny"],
        ["claude", "asked", "(guard.py)", "ask"],
        ["claude", "blocked", "recursive-delete", "rm -rf /usr"],
    ]
    box.monkeypatch.setenv("CLAUDECODE", "1")
    assert (status(box)["stops"], "recursive-delete" in screen(box)) == (None, False)


def test_a_pause_and_an_agents_text(box):
    box.acp("install", "--agent=claude", "--no-warm")
    box.fire("claude", "echo '\x1b[2J'\nrm -rf /usr")
    box.acp("policy", "pause", "5m", "--root", box.root)
    assert modes(box)[0] == ("claude", "paused")
    assert "[2J'\\nrm -rf /usr" in screen(box)
    assert "\x1b" not in screen(box)


@without_canaries
def test_it_says_when_stops_are_not_kept(box):
    box.install("claude")
    assert "only after `acp install --record`" in screen(box)


@pytest.mark.parametrize("name", ["policy.sqlite3", "ledger.sqlite3", "policy.toml"])
def test_a_damaged_file_is_named(box, data, name):
    (data / name).write_bytes(b"not what it should be" * 99)
    assert name in screen(box)
