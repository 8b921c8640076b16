"""Check the replies in a host's description, and work out what they carry.

The checks refuse a table with which a verdict would be lost in silence.
"""

from collections.abc import Iterator
from typing import Any

from contract.generator.documents import InvalidContractError
from contract.generator.sections import placeholders_in

Host = dict[str, Any]
Rows = dict[str, Any]

# For each placeholder of a reply, the content fields of the verdict that it carries.
PLACEHOLDER_FIELDS = {
    "event": [],
    "reason": [],
    "message": [],
    "context": ["additional_context"],
    "input": ["mutated_input"],
    "output": ["mutated_output"],
    "withheld": [],
    "keep_working": [],
    "reason_and_message": [],
    "reason_and_context": ["additional_context"],
    "output_and_context": ["mutated_output", "additional_context"],
}
_REASONS = {"reason", "reason_and_message", "reason_and_context", "withheld"}
_ONLY_FOR_KIND = {
    "keep_working": "unknown",
    "approve": "pre_tool",
    "rewrite": "pre_tool",
    "redact": "post_tool",
}


def carried_fields(host: Host, kind: str) -> set[str]:
    """Return the content fields that the reply to at least one native event of a kind carries."""
    fields: set[str] = set()
    for name in host["events"][kind]["names"]:
        for row in _rows_for(host, name).values():
            fields |= _fields_in(row)
    return fields


def check_replies(where: str, host: Host) -> None:
    """Raise if the replies cannot say all that the host is claimed to do."""
    if host["replies"] is None:
        _check_exit_codes_alone(where, host)
        return
    for place, kind, rows in _tables(host):
        _check_rows(f"{where}.{place}", kind, rows)
        # `always` would replace that key of the row, decision and all.
        for key in host["replies"].get("always", {}):
            if any(key in row for row in rows.values()):
                raise InvalidContractError(f"{where}.replies.always: {key} is in {place} too")
    for name, kind in host["event_kinds"].items():
        special, rows = host["special_events"].get(name, {}), _rows_for(host, name)
        is_vetoable = kind in host["vetoable_kinds"] and special.get("vetoable", True)
        if is_vetoable and not _REASONS & placeholders_in(rows.get("deny")):
            raise InvalidContractError(
                f"{where}.replies: {name} is vetoable, and needs a deny row with the $reason"
            )
        can_ask = kind == "pre_tool" and host["native_ask_tier"] and special.get("can_ask", True)
        if can_ask and "ask" not in rows:
            raise InvalidContractError(
                f"{where}.replies: {name} needs an ask row, or can_ask false"
            )


def check_approval(where: str, host: Host) -> None:
    """Raise if `approval` names an event that has no reply to approve with."""
    for name in host["approval"]["events"] if host["approval"] else []:
        if name not in host["event_kinds"] or "approve" not in _rows_for(host, name):
            raise InvalidContractError(f"{where}.approval.events: {name} has no approve row")


def _check_exit_codes_alone(where: str, host: Host) -> None:
    """Raise if a host that reads only the exit code would take an objection for an allow."""
    if 0 in (*host["exit_codes"].values(), *host["deny_exit_codes"].values()):
        raise InvalidContractError(f"{where}.exit_codes: without replies, only an allow may be 0")


def _tables(host: Host) -> Iterator[tuple[str, str, Rows]]:
    """Yield each table of rows, with its place in the file and the kind of event that it is for."""
    for kind, rows in host["replies"].items():
        if kind != "always":
            yield f"replies.{kind}", kind, rows
    for name, special in host["special_events"].items():
        if "reply" in special:
            kind = host["event_kinds"].get(name, "unknown")
            yield f"special_events.{name}.reply", kind, special["reply"]


def _check_rows(where: str, kind: str, rows: Rows) -> None:
    """Raise if a row is under the wrong kind of event, or lacks the content that it is for."""
    for name, row in rows.items():
        if _ONLY_FOR_KIND.get(name, kind) != kind:
            raise InvalidContractError(f"{where}.{name}: only for {_ONLY_FOR_KIND[name]} events")
        if "withheld" in placeholders_in(row) and "redact" not in rows:
            raise InvalidContractError(f"{where}.{name}: $withheld needs a redact row beside it")
    if "redact" in rows and "mutated_output" not in _fields_in(rows["redact"]):
        raise InvalidContractError(f"{where}.redact: it has no $output")
    if "keep_working" in rows and "keep_working" not in placeholders_in(rows["keep_working"]):
        raise InvalidContractError(f"{where}.keep_working: it has no $keep_working")
    # An approval without the rewrite would run the original call.
    for name in ("rewrite", "approve"):
        if name in rows and ("input" in placeholders_in(rows[name])) != ("rewrite" in rows):
            raise InvalidContractError(f"{where}.{name}: it needs $input if there is a rewrite row")


def _rows_for(host: Host, native_event: str) -> Rows:
    """Return the rows with which one native event is answered."""
    by_kind = (host["replies"] or {}).get(host["event_kinds"][native_event], {})
    rows: Rows = host["special_events"].get(native_event, {}).get("reply", by_kind)
    return rows


def _fields_in(row: object) -> set[str]:
    return {field for name in placeholders_in(row) for field in PLACEHOLDER_FIELDS[name]}
