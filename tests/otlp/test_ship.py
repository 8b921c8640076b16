"""`acp ledger ship`, over both protocols."""

import os
from datetime import datetime

from tests.otlp.conftest import attributes


def test_it_resumes_after_an_outage_with_nothing_lost_or_repeated(home, collector, monkeypatch):
    # A collector that is down is tried until the timeout.
    timeout = "OTEL_EXPORTER_OTLP_TIMEOUT"
    home.fill(1100)
    monkeypatch.setenv(timeout, "0.5")
    assert home.json("ledger", "ship", code=1) == {"ok": False, "sent": 0, "status_sent": False}
    monkeypatch.setenv(timeout, "60")
    with collector.up(room=1):
        assert home.json("ledger", "ship", code=1)["sent"] == 500
    with collector.up():
        assert [home.json("ledger", "ship")["sent"] for _ in range(2)] == [601, 0]
    bodies = [log["body"]["stringValue"] for log in collector.logs()]
    assert bodies == home.acp("ledger", "export").splitlines()


def test_payloads_go_only_when_asked_for(home, collector):
    with collector.up():
        home.shell("rm -rf /first")
        home.acp("ledger", "ship")
        home.shell("ls /second")
        home.acp("ledger", "ship", "--payloads")
    received = str(collector.batches())
    assert ("/first" in received, "/second" in received) == (False, True)


def test_a_record_arrives_with_its_time_level_and_fields(home, collector, monkeypatch):
    monkeypatch.setenv("OTEL_RESOURCE_ATTRIBUTES", "team=red")
    home.shell("rm -rf /")
    with collector.up():
        home.acp("ledger", "ship")
    (record,), (batch, _), log = home.events(), collector.batches(), collector.logs()[1]
    assert (log["severityText"], log["eventName"]) == ("WARN", "acp.hook")
    milliseconds = round(datetime.fromisoformat(record["ts"]).timestamp() * 1000)
    assert int(log["timeUnixNano"]) == milliseconds * 10**6
    wanted = {"acp.decision": "deny", "acp.enforced": True, "acp.hash": record["hash"]}
    assert wanted.items() <= attributes(log).items()
    assert {"service.name": "acp", "team": "red"}.items() <= attributes(batch["resource"]).items()


def test_large_payloads_stay_within_what_a_collector_takes(home, collector):
    for _ in range(5):
        home.result(" ".join(os.urandom(3).hex() for _ in range(200_000)))
    with collector.up():
        assert home.json("ledger", "ship", "--payloads") == {
            "ok": True,
            "sent": 6,
            "status_sent": True,
        }
    assert [len(attributes(log)["acp.content"]) for log in collector.logs()[1:]] == [2**20] * 5
