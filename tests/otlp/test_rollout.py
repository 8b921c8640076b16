"""The story of docs/rollout.md, with three users and the real Collector."""

import json

from tests.hooks import PATIENCE
from tests.otlp.conftest import attributes
from tests.otlp.fleet import User, jq
from tests.support import ROOT

PAGE = (ROOT / "docs/rollout.md").read_text()
OWN_BRANCH, MAIN = "git push --force origin scratch/try", "git push --force origin main"
RESET = "git reset --hard"
EXCEPTION = '[[exceptions]]\nrule = "force-push"\ncommand = "git push --force origin scratch/*"\n'
ROOMY = f"--hook-timeout-ms={PATIENCE * 1000}"


def in_the_page(rows):
    """Return whether the page shows each of these rows, however it aligns them."""
    return all(" ".join(row) in " ".join(PAGE.split()) for row in rows)


def test_watch_tune_enforce_and_see_who_is_not_covered(fleet):
    users = dev1, dev2, dev3 = [
        User(fleet, name, agent)
        for name, agent in (("dev1", "claude"), ("dev2", "qwen"), ("dev3", "claude"))
    ]
    policy, roster = fleet.top / "etc/acp/team.toml", fleet.top / "roster.txt"
    policy.write_text("")
    roster.write_text("dev1\ndev2\ndev3\ndev4\n")
    judge = ("--judge", f"policy:{policy}")

    def not_covered():
        return [row[:4] for row in fleet.query("not-covered", "--rawfile", "roster", roster)]

    # Watch: everything runs.
    week = {dev1: ["ls", OWN_BRANCH, OWN_BRANCH], dev2: [OWN_BRANCH, RESET], dev3: [OWN_BRANCH]}
    with fleet.collecting():
        for user, commands in week.items():
            user.acp("install", "--shadow", *judge, ROOMY)
            assert {user.work(command) for command in commands} == {"runs"}
            user.ship()
    watching = [
        ["dev1", "dev1-laptop", "claude", "shadow"],
        ["dev2", "dev2-laptop", "qwen", "shadow"],
        ["dev3", "dev3-laptop", "claude", "shadow"],
        ["dev4", "-", "-", "never-reported"],
    ]
    assert not_covered() == watching

    # Find the noisy rule.
    noisiest = [["force-push", "0", "4", "0", "0", "3"], ["hard-reset", "0", "1", "0", "0", "1"]]
    assert fleet.query("noisiest-rules") == noisiest
    assert in_the_page(noisiest)

    # Add an exception, and replay: it lifts the noisy rule, and leaves the other.
    assert EXCEPTION in PAGE
    policy.write_text(EXCEPTION)
    replayed = json.loads(dev2.acp("replay", *judge, "--json", ROOMY))
    changes = [(each["summary"], each["was"], each["now"]) for each in replayed["changes"]]
    assert (replayed["replayed"], changes) == (2, [(OWN_BRANCH, "ask", "allow")])

    # Enforce.
    for user in users:
        user.acp("install", "--record", *judge, ROOMY)
    assert [dev1.work(command) for command in (OWN_BRANCH, MAIN)] == ["runs", "asks"]

    # One user takes the hook out by hand. The Collector has been restarted meanwhile.
    dev3.settings.write_text("{}")
    with fleet.collecting():
        for user in users:
            user.ship()
    gaps = [["dev3", "dev3-laptop", "claude", "unguarded"], ["dev4", "-", "-", "never-reported"]]
    assert not_covered() == gaps
    assert in_the_page(gaps)
    assert fleet.query("noisiest-rules")[0] == ["force-push", "1", "4", "0", "0", "3"]

    # The digest shows who has the tuned guard, and it is the one that judged the last call.
    statuses, records = logs_of(fleet, dev1, "acp.status"), logs_of(fleet, dev1, "acp.ledger")
    before, after = (attributes(log)["acp.status.claude.digests"] for log in statuses)
    assert before != after == [attributes(records[-1])["acp.guard_digest"]]
    assert attributes(logs_of(fleet, dev2, "acp.status")[-1])["acp.status.qwen.digests"] == after
    with_the_old = fleet.query("not-covered", "--arg", "digest", before[0])
    assert [row[3] for row in with_the_old] == ["other-guard", "other-guard", "unguarded"]
    assert [row[0] for row in fleet.query("not-covered", "--arg", "digest", after[0])] == ["dev3"]
    assert attributes(statuses[-1])["acp.status.claude.version"] == "9.1.0"

    # No command has left a machine, and what has left verifies as an export.
    assert "scratch/try" not in fleet.received.read_text()
    for user, count in ((dev1, 6), (dev2, 3), (dev3, 2)):
        export = fleet.top / "export.jsonl"
        key_id = attributes(batches_of(fleet, user)[0]["resource"])["acp.key_id"]
        export.write_text(jq("export", [fleet.received], "--arg", "key", key_id))
        verified = json.loads(user.acp("ledger", "verify", export, "--json"))
        assert (verified["ok"], verified["records"], verified["key_id"]) == (True, count, key_id)


def batches_of(fleet, user):
    return [b for b in fleet.batches() if attributes(b["resource"])["user.name"] == user.name]


def logs_of(fleet, user, scope):
    scopes = (each for batch in batches_of(fleet, user) for each in batch["scopeLogs"])
    return [log for each in scopes if each["scope"]["name"] == scope for log in each["logRecords"]]
