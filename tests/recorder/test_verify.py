"""What `acp ledger verify` names."""

import json
import os
from base64 import b64decode
from hashlib import sha256

import pytest
import rfc8785
from cryptography.hazmat.primitives.serialization import load_pem_public_key
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from acp_core.recorder import chain
from tests.recorder.ledgers import write


@pytest.fixture
def lines(home):
    home.fill(7)
    return home.acp("ledger", "export").splitlines()


@pytest.fixture
def check(home, tmp_path):
    def findings(lines, *flags, code=1):
        (tmp_path / "export").write_text("\r\n".join(lines), "utf-8-sig")
        found = home.json("ledger", "verify", tmp_path / "export", *flags, code=code)["findings"]
        return ", ".join(f"{each['kind']} {each['first']}-{each['last']}" for each in found)

    return findings


def edited(line, *, rehashed=False, **changes):
    record = {**json.loads(line), "agent": "b", **changes}
    return json.dumps(record | ({"hash": chain.digest(record).hex()} if rehashed else {}))


def test_an_export_verifies_without_our_code(home, lines):
    key, previous = load_pem_public_key(home.acp("ledger", "export", "--public-key").encode()), 0
    for record in map(json.loads, lines):
        hashed, signature = record.pop("hash"), b64decode(record.pop("sig"))
        digest = sha256(json.dumps(record, sort_keys=True, separators=(",", ":")).encode())
        key.verify(signature, digest.digest())
        assert (digest.hexdigest(), record["prev"]) == (hashed, previous or "0" * 64)
        previous = hashed
    assert len(lines) == 8


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda a: [*a[:3], edited(a[3]), *a[4:]], "edited 4-4"),
        (lambda a: [*a[:3], edited(a[3], rehashed=True), *a[4:]], "edited 4-4"),
        (lambda a: [*a[:3], edited(a[3], seq=[]), "{", *a[5:]], "edited 4-4, edited 5-5"),
        (lambda a: [*a[:3], a[3].replace("{", '{"agent":"b",'), *a[4:]], "edited 4-4"),
        (lambda a: [*a[:7], edited(a[7])], "edited 8-8"),
        (lambda a: [*a[:2], *a[4:]], "removed 3-4"),
        (lambda a: [*a[:3], edited(a[3], rehashed=True), *a[3:]], "inserted 4-4"),
        (lambda a: [*a[:5], a[1], *a[5:]], "inserted 2-2"),
        (lambda a: [*a[:2], a[5], *a[2:5], *a[6:]], "reordered 3-5"),
        (lambda a: [a[0], edited(a[2]), *a[3:]], "edited 3-3, removed 2-2"),
    ],
)
def test_each_change_is_named(lines, check, change, named):
    assert check(change(lines)) == named


def test_anchors_show_a_cut_off_tail_and_a_rewrite(home, lines, check, tmp_path):
    anchors, key = tmp_path / "anchors", tmp_path / "key"
    anchors.write_text(home.acp("ledger", "anchor") * 2, "utf-8-sig")
    key.write_text(home.acp("ledger", "export", "--public-key"))
    assert check(lines, "--anchor", anchors, "--key", key, code=0) == ""
    assert check(lines[:5], code=0) == ""
    assert check(lines[:5], "--anchor", anchors) == "cut-off 6-8"
    home.file.unlink()
    (home.folder / "ledger.key").unlink()
    home.fill(7)
    assert "rewritten: record 8" in home.acp("ledger", "verify", "--anchor", anchors, code=1)
    assert "TRUSTED_KEY_MISMATCH" in home.acp("ledger", "verify", "--key", key, code=1)
    assert "anchor 1 is not" in home.acp("ledger", "verify", "--anchor", key, code=2)


def test_a_later_record_does_not_hide_a_cut_off_tail(home, lines):
    home.sql("DELETE FROM records WHERE position > 6")
    assert "cut-off: the ledger lacks records 7 to 8" in home.acp("ledger", "verify", code=1)
    home.fill(1)
    assert "removed: the ledger lacks records 7 to 8" in home.acp("ledger", "verify", code=1)


def test_how_a_line_is_spelt_does_not_matter(lines, check):
    lines[1] = lines[1].replace('"seq":2,', '"s\\u0065q" : 2.0,')
    assert check(["", *lines], code=0) == ""


def test_a_lone_surrogate_is_hashed_as_its_escape():
    assert chain.digest({"a": ["\ud800"]}) == sha256(b'{"a":["\\ud800"]}').digest()


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**53) + 1, 2**53 - 1)
    | st.text()
    | st.floats(-1e30, 1e30),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=50, deadline=None, suppress_health_check=list(HealthCheck))
@given(JSON)
@example("".join(map(chr, range(0x100))) + "\u2028\U0001f600")
@example({"\U0001f600": 1, "\ufb33": 2})
@example([1.0, 1e21, 1e-7])
def test_a_digest_is_that_of_the_canonical_form(value):
    assert chain.digest({"a": value, "sig": ""}) == sha256(rfc8785.dumps({"a": value})).digest()


def test_an_integer_that_the_format_cannot_hold_has_no_digest():
    with pytest.raises(ValueError, match="exceeds"):
        chain.digest({"a": [2**53]})


def test_every_signature_and_payload_of_a_long_ledger_is_checked(home):
    home.fill(1200)
    forged, changed = [2, 64, 65, 66, 1024, 1025, 1201], [3, 255, 256, 1026]
    ((other,),) = home.sql("SELECT json_extract(line, '$.sig') FROM records WHERE position = 1")
    for line in forged:
        home.sql(
            "UPDATE records SET line = json_set(line, '$.sig', ?) WHERE position = ?", other, line
        )
    for line in changed:
        home.sql("UPDATE payloads SET sealed = randomblob(60) WHERE seq = ?", line)
    home.sql("DELETE FROM payloads WHERE seq = 512")
    home.sql("DELETE FROM keys WHERE id = (SELECT key FROM payloads WHERE seq = 700)")
    found = home.json("ledger", "verify", code=1)
    expected = [(n, "BAD_SIGNATURE") for n in forged] + [(n, "BLOB_CHANGED") for n in changed]
    assert [(each["line"], each["code"]) for each in found["errors"]] == sorted(expected)
    warnings = [(each["line"], each["code"]) for each in found["warnings"]]
    assert warnings == [(512, "BLOB_MISSING"), (700, "KEY_MISSING")]


def test_the_key_of_an_export_checks_the_lines_after_its_first(lines, check):
    signature = json.loads(lines[0])["sig"]
    lines[4] = json.dumps({**json.loads(lines[4]), "sig": signature})
    assert check(["[]", *lines]) == "inserted 1-1, edited 5-5"


def test_checking_stops_at_the_line_of_the_last_error(home, tmp_path):
    (tmp_path / "export").write_text("x\n" * 11_000)
    found = home.json("ledger", "verify", tmp_path / "export", code=1)
    assert (found["stopped"], len(found["errors"])) == (True, 10_000)


def test_a_payload_too_large_to_be_read_ahead_is_checked(home):
    write(home, {"command": os.urandom(40_000).hex()})
    assert home.json("ledger", "verify")["warnings"] == []
    home.sql("UPDATE payloads SET sealed = randomblob(40000)")
    assert home.json("ledger", "verify", code=1)["errors"] == [{"line": 2, "code": "BLOB_CHANGED"}]


@pytest.mark.parametrize("field", ["seq", "key", "payload"])
@pytest.mark.parametrize("value", [1.5, None, [], 2**52, "\ud800"])
def test_a_forged_record_is_named_whatever_it_says_of_its_payload(home, lines, field, value):
    home.sql("UPDATE records SET line = ? WHERE position = 8", edited(lines[7], **{field: value}))
    found = home.json("ledger", "verify", code=1)
    assert [(each["kind"], each["first"]) for each in found["findings"]] == [("edited", 8)]
    assert found["warnings"] == []
