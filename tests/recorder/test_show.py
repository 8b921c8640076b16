"""The table of `acp ledger show`, and the filters that it shares with `report` and `replay`."""

import json

import pytest
from click.testing import CliRunner

from acp_core.cli import main
from tests.recorder.conftest import GUARD
from tests.recorder.ledgers import ASKED, BLOCKED, RESULT, WOULD_BLOCK, terminal_lines, write

BESIDE = {"decision": "ask", "would_deliver": "asks", "rules": ["new.rule"], "alerts": ["new.hint"]}
EVENTS = {
    2: {"project": "shop"},
    3: {**BLOCKED, "rules": ["git.force-push"], "judge": "policy", "project": "shop"},
    4: {"decision": "ask", "delivered": "blocked", "rules": ["git.reset"], "project": "Blog"},
    5: {**ASKED, "judge": "guard.py", "tool_name": "mcp__github__merge"},
    6: {**WOULD_BLOCK, "rules": ["git.force-push"]},
    7: {"alerts": ["odd[1]"], "judge": "policy", "shadow_judges": BESIDE},
    8: {"delivered": "blocked", "failure": "the judge timed out", "judge": "slow.py"},
    9: {**RESULT, "decision": "deny", "delivered": "withheld"},
    10: {"shadow": True, "would_deliver": "runs"},
}


def numbers(home, *flags):
    return [event["seq"] for event in home.json("ledger", "show", *flags)]


def rows(home, *flags):
    headers, *lines = (line.split("\t") for line in home.acp("ledger", "show", *flags).splitlines())
    return [dict(zip(headers, line, strict=True)) for line in lines]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--blocked", [3, 4, 8, 9]),
        ("--asked", [5]),
        ("--would-stop", [6, 7]),
        ("--alerted", [7]),
        ("--asked --would-stop", [5, 6, 7]),
        ("--blocked --decision=ask", [4]),
        ("--decision=failed", [8]),
        ("--rule=git.force-push", [3, 6]),
        ("--rule=git.force-push --would-stop", [6]),
        ("--rule=git", []),
        ("--rule=git.* -n2", [4, 6]),
        ("--rule=new.rule --rule=git.reset", [4, 7]),
        ("--rule=odd[1]", [7]),
        ("--rule=guard.py", [5]),
        ("--rule=(slow.py)", [8]),
        ("--rule=(no?rule)", [9]),
        ("--rule=policy", []),
        ("--tool=MCP__github__*", [5]),
        ("--tool=bash --project=shop", [2, 3]),
        ("--project=blog", [4]),
        ("--project=*", [2, 3, 4]),
        (f"--asked -n{2**70}", [5]),
    ],
)
def test_filters_on_the_record(home, flags, expected):
    write(home, *EVENTS.values())
    assert numbers(home, *flags.split()) == expected


def test_a_pipe_gets_the_released_columns_and_then_the_rules(home):
    write(home, *EVENTS.values())
    found = rows(home)
    assert ",".join(found[0]) == (
        "Record,Time (UTC),Agent,Conversation,Event,Judge,Host,What,Rule,Shadow,Project"
    )
    assert [(row["Host"], row["Rule"], row["Shadow"]) for row in found] == [
        ("runs", "", ""),
        ("blocked", "git.force-push", ""),
        ("blocked", "git.reset", ""),
        ("asks", "(guard.py)", ""),
        ("runs", "shadow: git.force-push", "would block"),
        ("runs", "alert: odd[1], shadow: new.rule, shadow: alert: new.hint", "would ask"),
        ("blocked", "(slow.py)", ""),
        ("withheld", "(no rule)", ""),
        ("runs", "", ""),
    ]


@pytest.mark.parametrize("columns", [80, 120])
def test_the_table_fits_a_terminal(home, columns):
    long = {"command": "echo " + "字" * 100 + "\x1b[2J\n\n\nrm -rf build", "project": "a\x1b[2J"}
    write(home, *EVENTS.values(), {**ASKED, **long, "rules": ["operations-strict.restart"]})
    lines = terminal_lines(home, "show", columns)
    assert max(len(line) + line.count("字") for line in lines) <= columns
    assert "\x1b" not in "".join(lines)
    spaced = [" ".join(line.split()) for line in lines]
    for expected in (
        "Record Time Event Outcome Rule",
        "2026-03-01 UTC claude in shop one",
        "4 00:02:00 Bash blocked (said ask) git.reset",
        "6 00:04:00 Bash shadow: would block git.force-push",
        "7 00:05:00 Bash runs alert: odd[1]",
        "shadow: would ask new.rule",
        "11 00:09:00 Bash asks operations-strict.restart",
        "| rm -rf build",
    ):
        assert expected in spaced


def test_the_end_of_a_long_command_is_shown_and_what_is_left_out_is_counted(home):
    many = "\n".join(f"echo {number}." for number in range(1, 101))
    write(home, {"command": f"echo {'a' * 1000}; sync\nrm -rf b"}, {"command": many})
    wide, tall = (row["What"].split(" \\n ") for row in rows(home))
    assert wide[0].endswith("a; sync")
    assert ("(651 more characters" in wide[0], wide[1:]) == (True, ["rm -rf b"])
    assert tall[7:10] == ["echo 8.", "... (88 more lines: see --full)", "echo 97."]
    assert "echo 50." in rows(home, "--text=ECHO 50")[0]["What"]
    assert rows(home, "--full")[1]["What"] == many.replace("\n", " \\n ")


def test_fields_of_the_wrong_type_do_not_stop_a_reader(home):
    odd = {"rules": "a", "alerts": [1], "project": [], "guard": {}, "shadow_judges": {"rules": 1}}
    write(home, {**odd, "duration_ms": "long", "agent_id": [], "judge": 5})
    assert len(rows(home)) == 1
    assert numbers(home, "--project=a", "--rule=a") == []
    assert home.json("ledger", "stats")["calls"] == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("STRASSE", [2]),
        ('"a\\b"', [2]),
        ("needle", [3, 4, 5]),
        ("command", []),
        ("/home/user", []),
    ],
)
def test_text_is_found_in_inputs_results_and_reasons(home, text, expected):
    verdict = {"decision": "deny", "reason": "A needle."}
    write(
        home,
        {"command": 'echo Straße "a\\b"'},
        {**RESULT, "response": {"stdout": "hay " * 5000 + "Needle"}},
        {**BLOCKED, "verdict": verdict},
        {"more": {"shadow_judges": {"verdict": verdict, "failure": None}}},
    )
    assert numbers(home, "--text", text) == expected


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        (".env", [2, 3, 4, 5]),
        ("./.env", [2, 3]),
        ("~/shop/.env", [2, 3]),
        ("api/.env", [4]),
        ("api", [4]),
        ("./api/", [4]),
        ("env", []),
        (".env*", [2, 3, 4, 5, 7]),
        ("build/out/a.o", [8]),
        ("debug.log", [8]),
        ("logs/debug.log", []),
        ("app/[id]/page.tsx", [9]),
        ("*.tsx", [9]),
    ],
)
def test_a_file_is_found_whichever_tool_uses_it(home, tmp_path, monkeypatch, file, expected):
    shop = tmp_path.resolve() / "shop"
    (shop / "api").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(shop.parent))
    monkeypatch.chdir(shop)
    events = (
        {"tool_name": "Read", "input": {"file_path": f"{shop}/.env"}},
        {"command": "echo start\nsudo cat .e'nv' | wc"},
        {"command": "cd api && echo A=1 >> .env"},
        {"command": "cat .env", "cwd": "/elsewhere"},
        {"command": "echo .env"},
        {"command": "cat .env.example; grep -r KEY ."},
        {"command": "rm -r build *.log"},
        {"tool_name": "Write", "input": {"file_path": f"{shop}/app/[id]/page.tsx", "content": ""}},
    )
    write(home, *({"cwd": str(shop), **event} for event in events))
    assert numbers(home, "--file", file) == expected


@pytest.mark.parametrize("flag", ["--text=cat", "--file=.env"])
def test_a_search_says_how_many_events_it_could_not_read(home, flag):
    gone = {"command": "cat .env", "session_id": "gone"}
    write(home, {"command": "cat .env"}, gone, gone, {**gone, "agent": "codex"})
    home.acp("ledger", "purge", "--conversation=gone")
    result = CliRunner().invoke(main, ["ledger", "show", "--json", "--agent=claude", flag])
    assert [event["seq"] for event in json.loads(result.stdout)] == [2]
    assert result.stderr == "note: Left out 2 events that could not be searched (purged).\n"
    assert numbers(home, "--tool=Bash") == [2, 3, 4, 5]


def test_report_and_replay_take_the_filters(home, tmp_path):
    for line in ("cat notes.txt", "rm -rf / notes.txt", "make"):
        home.shell(line)
    page = tmp_path / "page.html"
    assert "Wrote 1 event" in home.acp("ledger", "report", "-o", page, "--blocked", "--text=NOTES")
    assert "cat notes.txt" not in page.read_text()
    assert home.json("replay", "--judge", GUARD, "--file=notes.txt")["replayed"] == 2
    for flag in ("--blocked", "--file=a", "--rule=a", "--decision=ask"):
        refusal = home.acp("replay", "--transcripts", flag, code=2)
        assert f"{flag.partition('=')[0]} selects records of the ledger" in refusal


def test_what_a_hook_records_in_shadow_is_found_and_counted(home, guard):
    judge = guard("return Verdict(decision='deny', reason='No.', rule='team.no')")
    home.shell("make", "--shadow", judge=judge)
    home.shell("rm -rf /", "--shadow-judge", judge)
    assert [(row["Host"], row["Rule"]) for row in rows(home, "--would-stop")] == [
        ("runs", "shadow: team.no"),
        ("blocked", "(command_guard.py), shadow: team.no"),
    ]
    counted = home.json("ledger", "stats")
    assert (counted["calls"], counted["stops"], counted["would_stop"]) == (2, 1, 2)


def test_a_call_that_cannot_be_analysed_does_not_end_a_search(home):
    write(home, {"command": "cat .env"}, {"input": {"command": "cat .env"}, "event_kind": "later"})
    result = CliRunner().invoke(main, ["ledger", "show", "--json", "--file=.env"])
    assert [event["seq"] for event in json.loads(result.stdout)] == [2]
    assert "1 event that could not be searched (its files cannot be told" in result.stderr
