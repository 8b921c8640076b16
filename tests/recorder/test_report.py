"""The file that `acp ledger report` writes. tests/live/test_report.py opens it in a browser."""

import json
import re
import shutil

import pytest

from tests.recorder.handwritten import event, write
from tests.support import ROOT

KEY = "Zq8vN2mK4pR7wX1cT5yB"


@pytest.fixture
def report(home, tmp_path):
    """Returns the events in the data of a new report."""

    def make(*flags, code=0):
        home.acp("ledger", "report", "-o", tmp_path / "report.html", *flags, code=code)
        page = (tmp_path / "report.html").read_text("utf-8")
        return json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])["events"]

    return make


@pytest.mark.parametrize("padding", [0, 270, 1965])
def test_a_secret_that_an_older_release_recorded_is_masked_even_where_the_text_is_cut(
    home, report, padding
):
    write(home.folder, [event(f"{'x' * padding} deploy --api-key {KEY}")])
    (shown,) = report()
    assert "--api-key [s" in shown["details"]["Input"]
    assert KEY[:4] not in json.dumps(shown)


def test_a_fingerprint_is_not_masked_again(home, report):
    command = "psql postgres://app:[secret:0123456789ab]@db.corp.net/shop"
    write(home.folder, [event(command)])
    assert report()[0]["summary"] == command


@pytest.mark.parametrize(
    ("command", "summary", "more"),
    [
        ("a\r\nb\rc", "a\nb\\rc", None),
        ("a\n" * 6 + "rm -rf x", "a\na\na\na\na\na", "1 more line"),
        ("a" * 400 + "\nb\nrm -rf x", "a" * 300, "2 more lines"),
        ("ls" + " " * 5000 + "; rm", "ls" + " " * 298, "4,706 more characters"),
        ("echo \u202egnp.exe \ud800", "echo \\u202egnp.exe \\ud800", None),
    ],
    ids=["returns", "lines", "long line", "spaces", "unprintable"],
)
def test_a_summary_says_what_it_leaves_out(home, report, command, summary, more):
    write(home.folder, [event(command)])
    (shown,) = report()
    assert (shown["summary"], shown.get("more")) == (summary, more)


@pytest.mark.parametrize(
    ("decision", "delivered", "outcome"),
    [
        ("deny", "blocked", "blocked"),
        ("ask", "blocked", "blocked"),
        ("rewrite", "blocked", "blocked"),
        ("allow", "blocked", "blocked"),
        ("redact", "withheld", "blocked"),
        ("ask", "asks", "asked"),
        ("deny", "asks", "asked"),
        ("rewrite", "rewritten", "rewritten"),
        ("redact", "redacted", "redacted"),
        ("deny", "runs", "unenforced"),
        ("ask", "unknown", "unenforced"),
        ("allow", "unknown", "allowed"),
    ],
)
def test_the_outcome_follows_the_reply(home, report, decision, delivered, outcome):
    write(home.folder, [event("ls", decision=decision, delivered=delivered)])
    assert report()[0]["judgements"][0]["outcome"] == outcome


def test_only_the_call_behind_an_untrusted_result_is_marked_with_it(home, report):
    result = event("cat notes", kind="post_tool", alerts=["untrusted-content"])
    others = [event("ls"), event("cat notes", session_id="two")]
    write(home.folder, [event("cat notes"), event("cat notes"), *others, result])
    assert [shown["seq"] for shown in report() if shown["untrusted"]] == [3, 6]


def test_a_problem_is_traced_to_its_record_after_a_line_was_removed(home, report):
    write(home.folder, [event(f"echo {number}") for number in range(5)])
    home.sql("DELETE FROM records WHERE position = 3")
    home.sql("DELETE FROM payloads WHERE seq = 6")
    problems = {shown["seq"]: shown["problems"] for shown in report(code=1) if shown["problems"]}
    assert list(problems) == [4, 6]
    assert problems[6] == ["its payload is gone, and no purge says so"]


def test_the_command_warns_of_payloads_that_are_gone(home, tmp_path):
    write(home.folder, [event("ls")])
    home.sql("DELETE FROM payloads")
    assert "no purge says so" in home.acp("ledger", "report", "-o", tmp_path / "report.html")


def test_a_file_that_others_could_read_becomes_private(home, report, tmp_path):
    write(home.folder, [event("ls")])
    (file := tmp_path / "report.html").touch()
    file.chmod(0o644)
    report()
    assert file.stat().st_mode & 0o777 == 0o600


def test_a_ledger_of_the_first_release_is_shown(home, report):
    shutil.copytree(ROOT / "tests/released_data/data", home.folder)
    outcomes = {shown["judgements"][0]["outcome"] for shown in report()}
    assert {"allowed", "blocked"} <= outcomes
