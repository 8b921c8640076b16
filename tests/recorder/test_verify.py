"""What `acp ledger verify` names."""

import json
from base64 import b64decode
from hashlib import sha256

import pytest
from cryptography.hazmat.primitives.serialization import load_pem_public_key

from acp_core.recorder import chain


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
