"""Scrubbing, sealing and purging."""

import json
import re

import pytest

from tests.recorder.conftest import GUARD, TOKEN
from tests.support import call

KEY = "-----BEGIN PRIVATE " + f"KEY-----\n{'MIIE' * 16}\n-----END PRIVATE KEY-----"


def test_a_secret_keeps_its_fingerprint_with_or_without_its_label(home, guard):
    home.result(f"db_passwd: {TOKEN}\nagain {TOKEN}\n{KEY}")
    home.shell(f"curl a.test/{TOKEN}?k={TOKEN}", judge=guard("return Verdict.deny(str(event))"))
    home.hook("claude", call("claude", "mcp__a__b", {"password": TOKEN, "ghp_" + "a" * 36: 1}))
    text = json.dumps(events := home.events())
    assert not any(secret in text for secret in (TOKEN, "MIIE", "ghp_"))
    mark = events[2]["content"]["event"]["input"]["password"]
    assert re.fullmatch(r"\[secret:[0-9a-f]{12}\]", mark)
    assert events[1]["summary"] == f"curl a.test/{mark}?k={mark}"
    assert "[private-key:" in text
    assert b"a.test" not in home.bytes()


def test_a_password_with_signs_in_it_is_known_again(home):
    password = "k2&(x=9,m;" * 3
    home.result(f"DB_PASSWORD='{password}'")
    home.shell(f"login '{password}'")
    assert re.fullmatch(r"login '\[secret:\w+\]'", home.events()[1]["summary"])


def test_words_passed_off_as_secrets_do_not_break_later_records(home):
    home.result("\n".join(f"TOKEN={w}" for w in ("tool_name", "pre_tool", "external_hook")))
    home.shell("ls")
    assert home.events()[1]["tool_name"] == "Bash"
    assert "0 of 2 decisions" in home.acp("replay", "--judge", GUARD)


def test_a_purge_leaves_no_byte_of_a_key_and_the_chain_verifies(home):
    home.fill(1500)
    home.sql("UPDATE conversations SET seen = 0 WHERE session % 3 AND session + 0 < 120")
    query = "SELECT wrapped FROM keys JOIN conversations ON id = key WHERE seen = 0"
    keys = [key for (key,) in home.sql(query)]
    assert home.json("ledger", "purge", "--before=30d", "--dry-run")["purged"] == 80
    before = home.bytes()
    assert all(key in before for key in keys)
    assert home.json("ledger", "purge", "--before=30d")["purged"] == 80
    after = home.bytes()
    assert not any(key[12:28] in after for key in keys)
    assert home.sql("SELECT count(*) FROM payloads") == [(1420,)]
    checked = home.json("ledger", "verify")
    assert (checked["records"], checked["warnings"]) == (1502, [])


def test_a_purged_conversation_can_go_on_and_others_are_kept(home):
    home.shell("first")
    home.shell("other", session="two")
    home.acp("ledger", "purge", "--conversation=one")
    home.shell("later")
    assert [event["summary"] for event in home.events()] == ["(purged)", "other", "later"]
    assert "no conversation on" in home.acp("ledger", "purge", "--conversation=on", code=2)
    assert "Give one of" in home.acp("ledger", "purge", code=2)


def test_a_key_that_is_lost_is_not_called_purged(home):
    home.shell("first")
    home.shell("other", session="two")
    home.acp("ledger", "purge", "--conversation=one")
    home.sql("DELETE FROM keys")
    home.sql("DELETE FROM conversations")
    assert [event["summary"] for event in home.events()] == ["(purged)", "(its key is gone)"]


@pytest.mark.parametrize(("days", "summary"), [(2, "(purged)"), (4, "old")])
def test_retention(home, days, summary):
    home.shell("old")
    home.sql("UPDATE conversations SET seen = seen - 3 * 86400")
    home.shell("new", f"--retain-days={days}", session="two")
    assert [event["summary"] for event in home.events()] == [summary, "new"]


@pytest.mark.parametrize(
    ("statement", "kind", "code"),
    [
        ("UPDATE payloads SET sealed = zeroblob(60)", "errors", "BLOB_CHANGED"),
        ("DELETE FROM payloads", "warnings", "BLOB_MISSING"),
        ("DELETE FROM keys", "warnings", "KEY_MISSING"),
    ],
)
def test_verify_reads_the_payloads(home, statement, kind, code):
    home.fill(1)
    home.sql(statement)
    checked = home.json("ledger", "verify", code=int(kind == "errors"))
    assert checked[kind] == [{"line": 2, "code": code}]
