"""`acp try --effects` and `Guard(effects=True)`."""

import json

import pytest

from acp_core import AGENT_IDS
from acp_core.testing import Guard
from tests.support import PROJECT, call, patch
from tests.test_try import attempt, rows

NO_READS = """
reads = [file.path for file in event.effects.files if file.use == "read"]
return Verdict.deny(f"reads {reads}") if reads else Verdict.allow()
"""


def paths(outcome):
    return [(file.path, file.use) for file in outcome.effects.files]


def test_a_guard_gets_the_effects_on_every_host(guard, tmp_path):
    outcomes = Guard(guard(NO_READS), agents="all", cwd=tmp_path, effects=True).read("db.txt")
    outcomes.assert_blocked(f"reads ['{tmp_path}/db.txt']")
    assert {agent: paths(outcome) for agent, outcome in outcomes.items()} == {
        agent: [(f"{tmp_path}/db.txt", "read")] for agent in AGENT_IDS
    }


def test_without_the_flag_nothing_has_effects(guard):
    judge = guard("return Verdict.deny(repr(event.effects))")
    (row,) = rows("--judge", judge, "--shell", "cat a", "--agent", "claude").values()
    assert (row["text"], "effects" in row) == ("None", False)


def test_a_guard_needs_a_judge_or_effects():
    with pytest.raises(ValueError, match="at least one judge"):
        Guard()
    attempt("--shell", "ls", code=2)


def test_with_no_judge_only_the_analysis_is_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = attempt("--effects", "--shell", "cat a", "--agent", "claude", "--agent", "gemini")
    assert text.splitlines() == [
        "Effects on claude, gemini:",
        "Kind\tWhat\tDetails",
        f"command\tcat a\toperands a; in {tmp_path}",
        f"file\t{tmp_path}/a\tread",
    ]


def test_hosts_with_other_effects_are_shown_apart_above_the_verdicts(guard):
    agents = ("--agent", "claude", "--agent", "codex")
    lines = attempt("--effects", "--judge", guard(NO_READS), "--read", "a", *agents).splitlines()
    starts = [line.split("\t")[0] for line in lines]
    assert starts == [
        *("Effects on claude:", "Kind", "file", ""),
        *("Effects on codex:", "Kind", "command", "file", ""),
        *("Agent", "claude", "codex"),
    ]


def test_a_prompt_has_no_effects():
    agents = ("--agent", "claude")
    assert attempt("--effects", "--prompt", "cat a", *agents) == "Effects on claude: none.\n"


def test_text_from_the_agent_cannot_steer_the_terminal_or_fake_a_row():
    text = attempt("--effects", "--read", "a\x1b[2J\u202e\nfile\tb", "--agent", "claude")
    assert len(text.splitlines()) == 3
    assert r"a\u001b[2J\u202e\nfile\tb" in text


def test_a_long_text_is_cut_with_a_mark_and_is_whole_in_json():
    arguments = ("--effects", "--shell", "echo " + "a" * 1000, "--agent", "claude")
    assert "705 more characters in --json" in attempt(*arguments)
    assert rows(*arguments)["claude"]["effects"]["commands"][0]["args"] == ["a" * 1000]


def test_every_file_of_a_patch_is_shown(tmp_path):
    text = patch("*** Add File: a", "+1", "*** Add File: b", "+2")
    payload = json.dumps(call("codex", "apply_patch", {"command": text}))
    shown = rows("--effects", "--payload", "-", "--agent", "codex", stdin=payload)
    files = shown["codex"]["effects"]["files"]
    assert [file["path"] for file in files] == [f"{PROJECT}/a", f"{PROJECT}/b"]
