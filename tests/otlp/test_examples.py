"""The files in examples/fleet. test_rollout.py also runs the service's command and the queries."""

import json
import plistlib
import shutil
import subprocess
import time

import pytest

from tests.otlp.conftest import attributes
from tests.otlp.fleet import EXAMPLES, TOKEN, User, jq, query

HOUR = 3600


def test_systemd_accepts_the_units(fleet):
    analyze = shutil.which("systemd-analyze")
    assert analyze, "not on PATH: systemd-analyze. .ci/run installs it."
    units = [fleet.top / name for name in ("acp-ship.service", "acp-ship.timer")]
    for unit in units:
        unit.write_text(fleet.here((EXAMPLES / unit.name).read_text()))
    env = {"HOME": str(fleet.top), "XDG_RUNTIME_DIR": str(fleet.top)}
    argv = [analyze, "--user", "verify", *units]
    done = subprocess.run(argv, env=env, capture_output=True, text=True)
    # A misspelt setting is only a warning, which names its file.
    assert (done.returncode, "acp-ship" in done.stderr) == (0, False), done.stderr


def test_the_command_for_launchd_ships_and_the_collector_wants_its_token(fleet):
    job = plistlib.loads((EXAMPLES / "acp.ship.plist").read_bytes())
    assert (job["Label"], job["StartInterval"], job["RunAtLoad"]) == ("acp.ship", HOUR, True)
    user = User(fleet, "dev1", "claude")
    argv = [*map(fleet.here, job["ProgramArguments"]), "--root", fleet.top]
    with fleet.collecting():
        assert "there is no ledger" in user.run(*argv, code=2)
        fleet.settings.write_text(fleet.settings.read_text().replace(TOKEN, "wrong"))
        assert "HTTP status 401" in user.run(*argv, code=2)
    (batch,) = fleet.batches()
    assert attributes(batch["resource"])["host.name"] == "dev1-laptop"
    assert fleet.query("not-covered")[0][:4] == ["dev1", "dev1-laptop", "claude", "unguarded"]


def batch(user, scope, fields, *, hours_ago=0, host="pc", body="", severity=9):
    """Return one log record as a line of the Collector's file."""

    def value(given):
        if isinstance(given, list):
            return {"arrayValue": {"values": [value(item) for item in given]}}
        return {"stringValue": given}

    def pairs(given):
        return [{"key": key, "value": value(each)} for key, each in given.items()]

    log = {
        "timeUnixNano": str(int(time.time() - hours_ago * HOUR) * 10**9),
        "severityNumber": severity,
        "body": value(body),
        "attributes": pairs(fields),
    }
    resource = {"attributes": pairs({"user.name": user, "host.name": host, "acp.key_id": user})}
    scopes = [{"scope": {"name": scope}, "logRecords": [log]}]
    return json.dumps({"resourceLogs": [{"resource": resource, "scopeLogs": scopes}]})


def status(user, state, *, ledger="ok", records=True, findings=(), **more):
    guards = [{"records": records}]
    agent = {"agent": "codex", "state": state, "findings": findings, "guards": guards}
    body = {"state": state, "agents": [] if state in ("unknown", "no-agent") else [agent]}
    return batch(user, "acp.status", {"acp.status.ledger": ledger}, body=json.dumps(body), **more)


@pytest.fixture
def ask(tmp_path):
    def run(name, lines, *options):
        (tmp_path / "fleet.jsonl").write_text("\n".join(lines))
        return query(name, [tmp_path / "fleet.jsonl"], *options)

    return run


def test_who_is_not_covered(ask, tmp_path):
    lines = [
        status("mended", "broken", hours_ago=2),
        status("mended", "enforcing"),
        status("two", "enforcing"),
        status("two", "paused", host="other"),
        status("away", "enforcing", hours_ago=100),
        status("ahead", "enforcing", hours_ago=-100),
        status("reset", "enforcing", hours_ago=-100),
        status("reset", "unguarded"),
        status("failing", "broken", findings=["guard-fails", "untrusted"]),
        status("lost", "enforcing", ledger="missing"),
        status("plain", "enforcing", ledger="missing", records=False),
        status("odd\x1b[2J\n", "unknown"),
        batch("old", "acp.ledger", {}),
    ]
    roster = tmp_path / "roster.txt"
    roster.write_bytes(
        "\ufeffmended\r\n# the team\r\n\r\n old # a release with no status\r\n".encode()
    )
    assert [row[:4] for row in ask("not-covered", lines, "--rawfile", "roster", roster)] == [
        ["ahead", "pc", "-", "wrong-clock"],
        ["away", "pc", "-", "silent"],
        ["failing", "pc", "codex", "broken: guard-fails, untrusted"],
        ["lost", "pc", "-", "ledger-missing"],
        ["odd [2J ", "pc", "-", "unknown"],
        ["old", "-", "-", "never-reported"],
        ["reset", "pc", "codex", "unguarded"],
        ["two", "other", "codex", "paused"],
    ]
    assert "away" not in [row[0] for row in ask("not-covered", lines, "--arg", "hours", "101")]


def test_which_rule_is_noisiest(ask):
    def record(user, hashed, fields, **more):
        named = {f"acp.{key}": value for key, value in {"hash": hashed, **fields}.items()}
        return batch(user, "acp.ledger", named, severity=14, **more)

    tried = {"shadow_judges.outcome": "would-stop", "shadow_judges.rules": ["new"]}
    lines = [
        *[record("a", "1", {"outcome": "stopped", "rules": ["one", "new"]})] * 2,
        record("b", "2", {"outcome": "alert", "alerts": ["watch"], **tried}),
        record("a", "3", {"outcome": "would-stop", "judge": "guard.py"}),
        record("a", "4", {"outcome": "failed", "judge": "guard.py"}),
        record("a", "5", {"outcome": "changed", "rules": ["rewriter"]}),
        record("a", "6", {"outcome": "stopped", "rules": ["past"]}, hours_ago=8 * 24),
        status("a", "broken", severity=17),
    ]
    assert ask("noisiest-rules", lines) == [
        ["new", "1", "1", "0", "0", "2"],
        ["(guard.py)", "0", "1", "0", "1", "1"],
        ["one", "1", "0", "0", "0", "1"],
        ["watch", "0", "0", "1", "0", "1"],
    ]
    assert "past" in [row[0] for row in ask("noisiest-rules", lines, "--arg", "days", "9")]


def test_an_export_has_each_record_of_one_ledger_once_and_in_order(tmp_path):
    sent = [("a", '{"seq":10}'), ("a", '{"seq":9}'), ("b", '{"seq":1}'), ("a", '{"seq":9}')]
    lines = [batch(user, "acp.ledger", {}, body=body) for user, body in sent]
    (tmp_path / "fleet.jsonl").write_text("\n".join([*lines, status("a", "enforcing")]))
    printed = jq("export", [tmp_path / "fleet.jsonl"], "--arg", "key", "a")
    assert printed == '{"seq":9}\n{"seq":10}\n'
