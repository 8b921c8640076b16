"""The status record of `acp ledger ship`, as the Collector's receiver gets it."""

import json

import pytest

from tests.install.conftest import without_canaries
from tests.otlp.conftest import attributes, over_http

pytestmark = over_http


def ship(home, collector, code=0):
    """Ship, and return the one status record that this sent."""
    before = len(collector.logs("acp.status"))
    with collector.up():
        home.acp("ledger", "ship", code=code)
    (status,) = collector.logs("acp.status")[before:]
    return status


@without_canaries
def test_each_run_sends_the_doctors_status_though_no_record_is_new(home, collector):
    home.box.install("claude", "--shadow", "--shadow-judge", "policy")
    for _ in range(2):
        log = ship(home, collector)
    status = home.box.doctor()["status"]
    assert json.loads(log["body"]["stringValue"]) == status
    assert (log["eventName"], log["severityText"]) == ("acp.status", "WARN")
    assert attributes(log) == {
        "acp.status.state": "shadow",
        "acp.status.ledger": "ok",
        "acp.status.agents": ["claude"],
        "acp.status.claude.state": "shadow",
        "acp.status.claude.findings": [],
        "acp.status.claude.judges": ["guard.py"],
        "acp.status.claude.shadow_judges": ["policy"],
        "acp.status.claude.digests": [status["agents"][0]["guards"][0]["digest"]],
    }
    assert len(collector.logs()) == 1  # the start of the chain


def test_a_machine_with_no_hook_and_no_ledger_does_not_look_idle(home, collector):
    (home.box.home / ".claude").mkdir()
    log = ship(home, collector, code=2)
    wanted = {"acp.status.state": "unguarded", "acp.status.ledger": "missing"}
    assert wanted.items() <= attributes(log).items()
    assert log["severityText"] == "ERROR"
    assert not home.folder.exists()


@pytest.mark.parametrize("file", ["ledger.sqlite3", "ledger.key"])
def test_a_broken_ledger_is_reported(home, collector, file):
    home.fill(1)
    (home.folder / file).write_text("damaged" * 99)
    assert attributes(ship(home, collector, code=2))["acp.status.ledger"] == "broken"


def test_a_machine_that_cannot_be_examined_says_so(home, collector):
    home.fill(1)
    home.box.project.rmdir()  # the working directory
    log = ship(home, collector)
    assert (attributes(log)["acp.status.state"], log["severityText"]) == ("unknown", "ERROR")


@without_canaries
def test_no_secret_of_a_judge_leaves_the_machine(home, collector):
    judges = ("http://127.0.0.1:9/hunter2?key=hunter2", "exec:sh --token hunter2")
    home.box.install("claude", "--record", "--shadow-judge", judges[1], judge=judges[0])
    assert "hunter2" in home.box.file("claude").read_text()
    assert attributes(ship(home, collector))["acp.status.claude.judges"] == ["http://127.0.0.1:9"]
    assert "hunter2" not in collector.file.read_text()


def test_a_refused_status_fails_the_run_and_the_records_stay_sent(home, collector):
    home.fill(1)
    with collector.up(room=1):
        assert home.json("ledger", "ship", code=1) == {"ok": False, "sent": 2, "status_sent": False}
    with collector.up():
        assert home.json("ledger", "ship") == {"ok": True, "sent": 0, "status_sent": True}
