"""Checking a chain, with the error codes of the ledger format."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_pem_public_key

from acp_adapters.values import refuse_constant
from acp_core.recorder import chain
from acp_core.recorder.damage import Damage, Finding
from acp_core.recorder.signatures import are_signed, is_signed
from acp_core.recorder.vault import UnreadableError, Vault

MAX_ERRORS = 10_000
_BATCH_LINES, _BATCH_CHARACTERS = 1024, 2**20
MEANINGS = {
    "EMPTY_LEDGER": "there is no record",
    "INVALID_JSON": "it is not a JSON object",
    "DUPLICATE_KEY": "it has a key twice",
    "UNSUPPORTED_VERSION": "it is in a later format",
    "SEQ_GAP": "its number does not follow the one before",
    "PREV_MISMATCH": "it does not link to the line before",
    "HASH_MISMATCH": "its content does not match its hash",
    "BAD_SIGNATURE": "the chain's key did not sign it",
    "GENESIS_REQUIRED": "the first record is not a genesis",
    "GENESIS_DUPLICATE": "it is a second genesis",
    "KEY_ID_MISMATCH": "its key id does not belong to an Ed25519 public key in it",
    "TRUSTED_KEY_MISMATCH": "the chain has another key than the one given",
    "ANCHOR_MISMATCH": "the record of an anchor, or of the database's own head, is gone or changed",
    "BLOB_CHANGED": "its payload has been changed",
    "BLOB_MISSING": "its payload is gone, and no purge says so",
    "KEY_MISSING": "the key of its conversation is gone, and no purge says so",
}


@dataclass
class Result:
    """What a check of the chain found."""

    ok: bool = False
    records: int = 0
    head: dict[str, Any] | None = None
    key_id: str | None = None
    findings: list[Finding] = field(default_factory=list)
    errors: list[dict[str, Any]] = field(default_factory=list)
    warnings: list[dict[str, Any]] = field(default_factory=list)
    stopped: bool = False
    """At `MAX_ERRORS`."""


def public_key(pem: object) -> Ed25519PublicKey | None:
    """Return the Ed25519 key in a PEM text, or None if it holds none."""
    try:
        key = load_pem_public_key(str(pem).encode())
    except (ValueError, UnsupportedAlgorithm):
        return None
    return key if isinstance(key, Ed25519PublicKey) else None


def verify(
    lines: Iterable[str],
    *,
    key: Ed25519PublicKey | None = None,
    anchors: Iterable[dict[str, Any]] = (),
    vault: Vault | None = None,
) -> Result:
    """Check a ledger's lines: chain, signatures, anchors and, with a vault, payloads."""
    verifier = _Verifier(key, {(each["seq"], each["hash"]) for each in anchors})
    for batch in _batches(lines, vault):
        verifier.check_all(batch)
        if verifier.is_full():
            break
    return verifier.finish()


class _Line(NamedTuple):
    """One line of a ledger, with what can be told of it without the others."""

    number: int
    record: Any
    has_unique_keys: bool
    payload_fault: str
    """Why the payload cannot be read, as an error code. Empty if it can, or if there is none."""


def _batches(lines: Iterable[str], vault: Vault | None) -> Iterator[list[_Line]]:
    """Yield the lines that are not blank, in batches of a bounded size.

    A payload is read along with its line. So if a hook purges it first, the record of that purge
    is among the lines to come.
    """
    parser, batch, size = _Parser(), list[_Line](), 0
    for number, text in enumerate(lines, 1):
        if not text.strip():
            continue
        record, has_unique_keys = parser.parse(text)
        batch.append(_Line(number, record, has_unique_keys, _payload_fault(record, vault)))
        size += len(text)
        if len(batch) == _BATCH_LINES or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch


def _payload_fault(record: Any, vault: Vault | None) -> str:
    """Return why a record's payload cannot be read. The record may yet turn out to be forged."""
    if not (vault and isinstance(record, dict) and "payload" in record):
        return ""
    if [type(record.get(name)) for name in ("seq", "key", "payload")] != [int, str, str]:
        return "BLOB_CHANGED"
    try:
        vault.read(record)
    except UnreadableError as error:
        return str(error)
    return ""


class _Verifier:
    """Checks the lines of a chain in their order."""

    def __init__(self, key: Ed25519PublicKey | None, anchors: set[tuple[int, str]]) -> None:
        self._key, self._anchors = key, anchors
        self._reached = max((seq for seq, _ in anchors), default=None)
        self._result, self._damage = Result(), Damage()
        self._line = self._seq = 0
        self._prev: object = chain.START
        self._keyless: dict[str, int] = {}

    def is_full(self) -> bool:
        self._result.stopped = len(self._result.errors) >= MAX_ERRORS
        return self._result.stopped

    def _expect(self, holds: object, code: str) -> bool:
        if not holds:
            self._result.errors.append({"line": self._line, "code": code})
        return bool(holds)

    def check_all(self, lines: list[_Line]) -> None:
        """Check the next lines, or as many of them as it takes to reach `MAX_ERRORS`."""
        signed: dict[int, bool] = {}
        for index, line in enumerate(lines):
            if self._key and not signed:  # without a given key, only after the first record
                records = [each.record for each in lines[index:]]
                signed = dict(enumerate(are_signed(self._key, records), index))
            self._check(line, signed.get(index))
            if self.is_full():
                return

    def _check(self, line: _Line, has_signature: bool | None) -> None:
        """Check one line, and its place after the line before.

        `has_signature` says whether its signature holds, and is None if that is yet to be checked.
        """
        number, record, unique, payload_fault = line
        self._line = number
        if not self._expect(isinstance(record, dict), "INVALID_JSON"):
            return self._damage.forged(number, 0)
        self._result.records += 1
        seq = record["seq"] if type(record.get("seq")) is int else 0
        self._expect(unique, "DUPLICATE_KEY")
        is_known = self._expect(record.get("v") == chain.VERSION, "UNSUPPORTED_VERSION")
        self._expect(seq == self._seq + 1, "SEQ_GAP")
        self._expect(record.get("prev") == self._prev, "PREV_MISMATCH")
        if is_known and self._is_authentic(record, has_signature) and unique:
            self._damage.authentic(number, seq)
            self._note_payload(record, payload_fault)
        else:
            self._damage.forged(number, seq)
        self._seq, self._prev = seq or self._seq + 1, record.get("hash")
        self._result.head = {"seq": seq, "hash": self._prev}
        self._anchors.discard((seq, str(self._prev)))

    def _is_authentic(self, record: dict[str, Any], has_signature: bool | None) -> bool:
        """Return whether a record's hash and signature hold. The first record gives the key."""
        is_first, is_genesis = self._result.records == 1, record.get("kind") == "genesis"
        self._expect(is_genesis or not is_first, "GENESIS_REQUIRED")
        self._expect(is_first or not is_genesis, "GENESIS_DUPLICATE")
        if is_first and is_genesis:
            own = public_key(record.get("public_key"))
            self._result.key_id = chain.identity(own)["key_id"] if own else None
            self._expect(own and self._result.key_id == record.get("key_id"), "KEY_ID_MISMATCH")
            self._expect(self._key in (None, own), "TRUSTED_KEY_MISMATCH")
            self._key = self._key or own
        try:
            matches = chain.digest(record).hex() == record.get("hash")
        except (ValueError, RecursionError):
            matches = False
        self._expect(matches, "HASH_MISMATCH")
        if not self._key:
            return matches
        if has_signature is None:
            has_signature = is_signed(self._key, record)
        return self._expect(has_signature, "BAD_SIGNATURE") and matches

    def _note_payload(self, record: dict[str, Any], fault: str) -> None:
        """Note a payload that cannot be read. A later record that purges it takes that back."""
        if self._keyless:
            for name in record.get("erased_keys", ()):
                self._keyless.pop(name, None)
        if fault == "KEY_MISSING":
            self._keyless.setdefault(record["key"], self._line)
        elif fault == "BLOB_CHANGED":
            self._expect(False, fault)
        elif fault and len(self._result.warnings) < MAX_ERRORS:
            self._result.warnings.append({"line": self._line, "code": fault})

    def finish(self) -> Result:
        """Return the result, with what shows only at the end, such as a missed anchor."""
        result, self._line = self._result, 0
        result.findings += self._damage.findings(None if result.stopped else self._reached)
        if not result.stopped:
            self._expect(result.records, "EMPTY_LEDGER")
            self._expect(not self._anchors, "ANCHOR_MISMATCH")
            result.warnings += [{"line": n, "code": "KEY_MISSING"} for n in self._keyless.values()]
            for seq, _ in sorted(self._anchors):
                if not any(each.first <= seq <= each.last for each in result.findings):
                    text = f"record {seq} is not the one that was anchored"
                    result.findings.append(Finding("rewritten", seq, seq, text))
        result.ok = not result.errors
        return result


class _Parser:
    """Reads lines as JavaScript does, and notices a key that stands twice."""

    def __init__(self) -> None:
        self._has_unique_keys = True
        self._decoder = json.JSONDecoder(
            object_pairs_hook=self._object,
            parse_int=_number,
            parse_float=_number,
            parse_constant=refuse_constant,
        )

    def parse(self, line: str) -> tuple[Any, bool]:
        """Return a line's value, or None if it is not JSON, and whether no key stands twice."""
        self._has_unique_keys = True
        try:
            return self._decoder.decode(line), self._has_unique_keys
        except (ValueError, RecursionError):
            return None, True

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        if len(found) != len(pairs):
            self._has_unique_keys = False
        return found


def _number(text: str) -> float:
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value
