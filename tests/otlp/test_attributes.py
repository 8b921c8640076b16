"""The severity and the attributes with which a record arrives."""

import json
import socket
from pathlib import Path

from tests.otlp.conftest import attributes, over_http

pytestmark = over_http

JUDGE = """
command = event.input["command"]
if command == "crash":
    raise ValueError
return {
    "deny": Verdict("deny", "no", rule="team.deny"),
    "ask": Verdict("ask", "sure?", rule="team.ask"),
    "alert": Verdict("allow", rule="team.alert"),
    "rewrite": Verdict("allow", mutated_input={"command": "true"}),
}.get(command, Verdict.allow())
"""


def shipped(home, collector):
    """Ship, and return the log records of the events."""
    with collector.up():
        home.acp("ledger", "ship")
    return collector.logs()[1:]


def test_each_outcome_has_its_severity(home, collector, guard):
    unasked = ("--never-ask", "--ask-fallback=allow")
    expected = {
        ("ls",): ("allowed", "INFO", 9),
        ("rewrite",): ("changed", "INFO", 10),
        ("alert",): ("alert", "WARN", 13),
        ("deny",): ("stopped", "WARN", 14),
        ("ask",): ("stopped", "WARN", 14),
        ("ask", *unasked): ("not-stopped", "WARN", 15),
        ("crash",): ("failed", "ERROR", 17),
        ("ls", "--shadow"): ("allowed", "INFO", 9),
        ("rewrite", "--shadow"): ("would-change", "INFO", 10),
        ("alert", "--shadow"): ("would-alert", "INFO", 11),
        ("deny", "--shadow"): ("would-stop", "INFO", 12),
        ("crash", "--shadow"): ("would-fail", "INFO", 12),
    }
    for call in expected:
        home.shell(*call, judge=guard(JUDGE))
    arrived = [
        (attributes(log)["acp.outcome"], log["severityText"], log["severityNumber"])
        for log in shipped(home, collector)
    ]
    assert arrived == list(expected.values())


def test_lists_shadow_judges_and_standard_names_are_attributes(home, collector, guard):
    alerts = guard('return Verdict("allow", rule="team.watch")', name="watch.py")
    home.shell("deny", "--shadow-judge", guard(JUDGE), judge=alerts, cwd=home.box.project)
    home.shell("deny", "--shadow-judge", guard(JUDGE), judge=guard(name="quiet.py"), session="")
    first, second = shipped(home, collector)
    record = json.loads(first["body"]["stringValue"])
    wanted = {
        "acp.outcome": "alert",
        "acp.alerts": ["team.watch"],
        "acp.judge": "watch.py",
        "acp.project": record["project"],
        "acp.guard_digest": record["guard_digest"],
        "acp.shadow_judges.outcome": "would-stop",
        "acp.shadow_judges.decision": "deny",
        "acp.shadow_judges.would_deliver": "blocked",
        "acp.shadow_judges.rules": ["team.deny"],
        "acp.shadow_judges.judge": "guard.py",
        "gen_ai.agent.name": "claude",
        "gen_ai.conversation.id": "one",
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": "Bash",
        "log.record.uid": record["hash"],
    }
    assert wanted.items() <= attributes(first).items()
    assert (first["severityNumber"], second["severityNumber"]) == (13, 12)
    assert "gen_ai.conversation.id" not in attributes(second)


def test_the_standard_names_are_those_of_the_semantic_conventions(home, collector):
    from opentelemetry.semconv._incubating import attributes as package

    home.shell("ls", judge="missing.py")
    (log,) = shipped(home, collector)
    names = {*attributes(log), *attributes(collector.batches()[0]["resource"])}
    foreign = {name for name in names if not name.startswith(("acp.", "telemetry."))}
    assert {"error.type", "user.name", "gen_ai.tool.name"} <= foreign
    (folder,) = package.__path__
    known = "".join(file.read_text() for file in Path(folder).glob("*.py"))
    assert [name for name in foreign if f'"{name}"' not in known] == []


def test_the_user_and_the_machine_can_be_overridden(home, collector, monkeypatch):
    home.fill(1)
    monkeypatch.setenv("LOGNAME", "dev1")
    shipped(home, collector)
    given = {"user.name": "e1001", "host.name": "asset-7", "service.name": "guard"}
    pairs = [f"{name}={value}" for name, value in given.items()]
    monkeypatch.setenv("OTEL_RESOURCE_ATTRIBUTES", ",".join([*pairs, "acp.key_id=forged"]))
    shipped(home, collector)
    records, status, later = (attributes(batch["resource"]) for batch in collector.batches())
    for each in (records, status):
        assert (each["user.name"], each["host.name"]) == ("dev1", socket.gethostname())
    assert {**given, "acp.key_id": records["acp.key_id"]}.items() <= later.items()


def test_a_damaged_record_arrives_as_it_is_and_stops_no_other(home, collector):
    home.fill(1)
    lines = [
        "not JSON",
        json.dumps({"ts": "0001-01-01T00:00:00Z", "seq": 10**30, "kind": "\ud800", "\ud800": 1}),
        json.dumps({"ts": "9999-01-01T00:00:00Z", "rules": [1, {}], "agent": "\ud800"}),
        json.dumps({"decision": [], "shadow_judges": {"rules": 3}, "session_id": ["none-"]}),
    ]
    for line in lines:
        home.sql("INSERT INTO records VALUES (NULL, ?)", line)
    assert [log["body"]["stringValue"] for log in shipped(home, collector)[1:]] == lines
