"""What `acp ledger stats` counts."""

import shutil

import pytest

from tests.recorder.ledgers import ASKED, BLOCKED, DAY, RESULT, WOULD_BLOCK, terminal_lines, write
from tests.support import ROOT

KINDS = ("stops", "would_stop", "alerts", "failures", "other", "per_1000_calls")
TEAM = {"guard": "team"}


def figures(rows, *names):
    return [tuple(row[key] for key in (*names, *KINDS)) for row in rows]


@pytest.fixture
def week(home):
    beside = {"decision": "deny", "would_deliver": "blocked", "rules": ["push"]}
    write(
        home,
        {},
        RESULT,
        {**BLOCKED, "rules": ["push", "reset"], "shadow_judges": beside},
        {**WOULD_BLOCK, "rules": ["push"]},
        {**ASKED, "judge": "guard.py"},
        {"alerts": ["untrusted"], "judge": "policy"},
        {**RESULT, "decision": "redact", "delivered": "redacted", "rules": ["secret"]},
        {"delivered": "blocked", "failure": "the judge timed out", "judge": "guard.py"},
        {"event": "Stop", "event_kind": "unknown"},
        {**BLOCKED, "agent": "codex", "second": DAY},
        {**WOULD_BLOCK, "rules": ["push"], "agent": "codex", "second": DAY + 60},
    )
    return home


def test_counts_by_rule_agent_and_day(week):
    counted = week.json("ledger", "stats")
    assert figures([counted], "calls") == [(8, 4, 3, 1, 1, 1, 750)]
    assert figures(counted["rules"], "rule", "judge") == [
        ("push", None, 1, 3, 0, 0, 0, 375),
        (None, "guard.py", 2, 0, 0, 1, 0, 250),
        (None, None, 1, 0, 0, 0, 0, 125),
        ("reset", None, 1, 0, 0, 0, 0, 125),
        ("untrusted", None, 0, 0, 1, 0, 0, 0),
        ("secret", None, 0, 0, 0, 0, 1, 0),
    ]
    first, second = (6, 3, 2, 1, 1, 1, 666.67), (2, 1, 1, 0, 0, 0, 1000)
    assert figures(counted["agents"], "agent", "calls") == [("claude", *first), ("codex", *second)]
    assert figures(counted["days"], "day", "calls") == [
        ("2026-03-01", *first),
        ("2026-03-02", *second),
    ]


def test_a_rule_narrows_the_findings_and_an_agent_the_calls(week):
    counted = week.json("ledger", "stats", "--rule=reset", "--agent=claude")
    assert figures([counted], "calls") == [(6, 1, 0, 0, 0, 0, 166.67)]
    assert [row["rule"] for row in counted["rules"]] == ["reset"]
    assert week.json("ledger", "stats", "--asked")["stops"] == 1
    assert week.json("ledger", "stats", "--since=2026-03-02T00:00Z")["calls"] == 2
    assert week.acp("ledger", "stats", "--agent=none") == "No event matches.\n"
    assert "No such option" in week.acp("ledger", "stats", "--text=a", code=2)


def test_it_needs_neither_the_key_nor_the_payloads(week):
    before = week.acp("ledger", "stats")
    (week.folder / "ledger.key").unlink()
    week.sql("DROP TABLE payloads")
    week.sql("DROP TABLE keys")
    assert week.acp("ledger", "stats") == before
    assert "push\t1\t3\t375.0\t0\t0\t0\n" in before


@pytest.mark.parametrize(
    ("events", "calls", "stops"),
    [
        pytest.param([BLOCKED, {**BLOCKED, **TEAM}], 1, 1, id="two guards"),
        pytest.param([{}, TEAM, {**BLOCKED, **TEAM}, BLOCKED], 2, 1, id="in either order"),
        pytest.param([{}, {}, TEAM, TEAM], 2, 0, id="parallel calls"),
        pytest.param([BLOCKED, {}, {**BLOCKED, **TEAM}], 2, 2, id="a guard missed a call"),
        pytest.param([BLOCKED, BLOCKED], 2, 2, id="a retry"),
        pytest.param([ASKED, {**ASKED, "event": "PermissionRequest"}], 1, 1, id="two events"),
        pytest.param([{}, {**TEAM, "tool_name": "Read"}], 2, 0, id="another tool"),
        pytest.param([{}, {**TEAM, "session_id": "two"}], 2, 0, id="another conversation"),
        pytest.param([{}, {**TEAM, "agent_id": "sub"}], 2, 0, id="a subagent"),
        pytest.param([{}, {**TEAM, "second": 40}], 2, 0, id="much later"),
        pytest.param([{"second": 40}, TEAM], 2, 0, id="the clock was set back"),
        pytest.param([{}, {**TEAM, "second": 40, "duration_ms": 39000}], 1, 0, id="a slow guard"),
        pytest.param([{"second": DAY - 1}, {**TEAM, "second": DAY}], 1, 0, id="at midnight"),
    ],
)
def test_a_call_with_several_records_counts_once(home, events, calls, stops):
    write(home, *({"second": 0, **event} for event in events))
    counted = home.json("ledger", "stats")
    assert (counted["calls"], counted["stops"]) == (calls, stops)
    assert sum(row["stops"] for row in counted["rules"]) == stops


def test_a_stop_with_no_call_has_no_rate(home):
    write(home, {**BLOCKED, "event": "UserPromptSubmit", "event_kind": "prompt_submit"})
    assert figures([home.json("ledger", "stats")], "calls") == [(0, 1, 0, 0, 0, 0, None)]
    assert "(no rule)\t1\t0\t-\t" in home.acp("ledger", "stats")


def test_a_failure_beside_an_objection_is_not_laid_to_the_judge_that_objected(home):
    write(home, {**BLOCKED, "judge": "guard.py", "failure": "the judge timed out"})
    rows = home.json("ledger", "stats")["rules"]
    assert [(row["judge"], row["failures"]) for row in rows] == [("guard.py", 0), (None, 1)]


def test_a_released_ledger_is_counted(home):
    shutil.copytree(ROOT / "tests/released_data/data", home.folder)
    records = [line for (line,) in home.sql("SELECT line FROM records")]
    calls = sum('"event_kind":"pre_tool"' in line for line in records)
    assert home.json("ledger", "stats")["calls"] == calls > 0


def test_the_tables_fit_a_terminal(home):
    write(home, {**ASKED, "rules": ["operations-strict.restart", "[red]\x1b[2J"]})
    lines = terminal_lines(home, "stats", 80)
    assert max(map(len, lines)) <= 80
    assert lines[0] == "1 call, 1 stop and 0 would-be stops in shadow: 1,000.0 per 1,000 calls."
    names = [line.split()[0] for line in lines[4:6]]
    assert names == ["[red]\\x1b[2J", "operations-strict.restart"]
