"""Writing a verdict in a host's protocol, as the `replies` section of its description says.

A reply table has one JSON template for each case, which is called a row: `deny`, `ask`, `allow`
and so on. Rendering chooses a row and fills in its placeholders. A rewrite, a redaction or
context is reported as dropped unless the chosen row has a placeholder for it that can be filled.
"""

from __future__ import annotations

from acp_contract import CONTENT_FIELDS, Decision, NativeResponse
from acp_contract._hosts import CONTINUING_MOMENTS, PLACEHOLDER_FIELDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from acp_contract import ToolCallEvent, Verdict

    Table = Mapping[str, Any]

_DEFAULT_REASONS = {
    Decision.ALLOW: "",
    Decision.DENY: "Blocked by a guardrail.",
    Decision.ASK: "A guardrail wants a person to approve this.",
}
# For each case, the rows that can answer it, the best first. The generator checks that an event
# which can be blocked has a `deny` row, so only one that cannot falls through to `allow`.
_ROWS_FOR = {
    "deny": ("deny", "allow"),
    "advisory_deny": ("advisory_deny", "deny", "allow"),
    "ask": ("ask", "advisory_deny", "deny", "allow"),
    "approve": ("approve",),
    "keep_working": ("keep_working",),
    "redact": ("redact",),
    "rewrite": ("rewrite",),
    "message": ("message", "allow"),
    "allow": ("allow",),
}
# Controls, surrogates, line and paragraph separators, and format characters. The last are
# invisible, and some of them, such as U+202E, reverse the text that follows.
_ESCAPED_CATEGORIES = ("Cc", "Cs", "Zl", "Zp", "Cf")
# Emoji and several scripts are spelt with the two joiners.
_HARMLESS = {"\n", "\t", "\u200d", "\u200c"}


def plain(text: str) -> str:
    """Return `text` with escapes for what could steer a terminal, mislead or not be encoded.

    A reason often quotes the agent's text. One lone surrogate voids a deny on Codex 0.177.3.
    """
    if text.isprintable():
        return text
    suspects = {char for char in set(text) if not char.isprintable()} - _HARMLESS
    if not suspects:
        return text
    from unicodedata import category

    escapes = {
        ord(char): char.encode("unicode_escape").decode()
        for char in suspects
        if category(char) in _ESCAPED_CATEGORIES
    }
    return text.replace("\r\n", "\n").translate(escapes)


def reason_of(verdict: Verdict) -> str:
    """Return the reason to send. A deny or an ask gets a default, as a blank would void it."""
    reason = verdict.reason or ""
    return plain(reason) if reason.strip() else _DEFAULT_REASONS[verdict.decision]


def event_name(host: Table, event: ToolCallEvent) -> str:
    """Return the host's name for an event. Without one, return the main name of its kind."""
    return event.meta.native_event or str(host["main_events"].get(event.event, ""))


def reply_table(host: Table, event: ToolCallEvent) -> Table:
    """Return the rows with which a host is answered about an event."""
    name = event_name(host, event)
    replies: dict[str, Table] = host["replies"] or {}
    special = host["special_events"].get(name, {})
    if "reply" in special and host["event_kinds"].get(name, "unknown") == event.event:
        return dict(special["reply"])
    if not name and "unnamed" in replies:
        return replies["unnamed"]
    return replies.get(event.event, {})


def keeps_working(rows: Table, event: ToolCallEvent) -> bool:
    """Return whether the rows of an event can send the agent back to work."""
    return "keep_working" in rows and event.meta.moment in CONTINUING_MOMENTS


def render_reply(
    host: Table,
    rows: Table,
    verdict: Verdict,
    event: ToolCallEvent,
    content: Table,
    *,
    sole_gate: bool,
) -> NativeResponse:
    """Return the response that tells the host a verdict.

    `rows` is the event's `reply_table`. `content` has the values for `$input`, `$output` and
    `$withheld` that the adapter could put into the host's shape.
    """
    case = _case(verdict, event, rows, content, sole_gate=sole_gate)
    row: Table = next((rows[name] for name in _ROWS_FOR[case] if name in rows), {})
    values = _placeholder_values(verdict, event_name(host, event), content)

    body = None
    used: set[str] = set()
    if host["replies"] is not None:
        body = _fill_row({**row, **host["replies"].get("always", {})}, values, used)
    if not body and not host["prints_empty_reply"]:
        body = None
    carried = {field for name in used for field in PLACEHOLDER_FIELDS[name]}
    if "input" not in content:
        carried.discard("mutated_input")
    given = verdict.to_dict()

    exit_code = host["exit_codes"].get(case, 0)
    enforced = case == "deny"
    if enforced:
        exit_code = host["deny_exit_codes"].get(event.event, exit_code)
    return NativeResponse(
        transport=event.meta.integration_mode,
        exit_code=exit_code,
        enforced=enforced,
        stdout=body,
        stderr=values["reason"] if exit_code or enforced else None,
        dropped=tuple(field for field in CONTENT_FIELDS if field in given and field not in carried),
    )


def _case(
    verdict: Verdict, event: ToolCallEvent, rows: Table, content: Table, *, sole_gate: bool
) -> str:
    """Return which of the cases in `_ROWS_FOR` a verdict is."""
    if verdict.decision is Decision.DENY:
        return "deny" if event.this_call_vetoable else "advisory_deny"
    if verdict.decision is Decision.ASK:
        return "ask"
    if (verdict.keep_working or "").strip() and keeps_working(rows, event):
        return "keep_working"
    # Approving a call whose rewrite is left behind would run the original.
    if sole_gate and "approve" in rows and (verdict.mutated_input is None or "input" in content):
        return "approve"
    if "output" in content:
        return "redact"
    if "input" in content:
        return "rewrite"
    return "message" if verdict.user_message else "allow"


def _placeholder_values(verdict: Verdict, name: str, content: Table) -> dict[str, Any]:
    """Return the value of every placeholder. None stands for a value that this verdict lacks."""
    reason = reason_of(verdict)
    message = plain(verdict.user_message or "") or None
    context = verdict.additional_context or None
    output = content.get("output")
    return {
        "event": name,
        "reason": reason,
        "message": message,
        "context": context,
        "keep_working": plain(verdict.keep_working or ""),
        "input": content.get("input"),
        "output": output,
        "withheld": content.get("withheld"),
        "reason_and_message": _joined("\n", reason, message),
        "reason_and_context": _joined("\n\n", reason, context),
        "output_and_context": _joined("\n\n", output, context) if isinstance(output, str) else None,
    }


def _joined(separator: str, *texts: str | None) -> str:
    return separator.join(text for text in texts if text)


def _fill_row(row: Table, values: Table, used: set[str]) -> dict[str, Any]:
    """Return a row with its placeholders filled in, and add their names to `used`.

    Hosts refuse nulls and empty objects. So a key whose placeholder has no value is left out, and
    so is an inner object that is left with nothing but the name of the event.
    """
    body = {}
    for key, template in row.items():
        if isinstance(template, str) and template.startswith("$"):
            name = template[1:]
            used.add(name)
            if values[name] is not None:
                body[key] = values[name]
        elif isinstance(template, dict):
            inner = _fill_row(template, values, used)
            if any(template[inner_key] != "$event" for inner_key in inner):
                body[key] = inner
        else:
            body[key] = template
    return body
