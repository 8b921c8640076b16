"""Recorded events, as the HTML report shows them."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from acp_adapters.reply import plain
from acp_adapters.results import as_text
from acp_contract._settings import SETTINGS
from acp_core.recorder import history
from acp_core.recorder.judgement import BLOCKS, Judgement, judgements
from acp_core.recorder.report_chain import ChainStatus
from acp_core.recorder.scrub import scrubbed
from acp_core.recorder.store import Ledger
from acp_core.recorder.vault import Vault

MAX_TEXT = 2000
"""The page holds this many characters of an input, a result or a reason."""
_MAX_SUMMARY, _MAX_SUMMARY_LINES = 300, 6
_MARGIN = 1000  # a secret that the cut would split must still be found whole
_FINGERPRINT = re.compile(r"(\[secret:[0-9a-f]{12}\])")
_FIELDS = (
    "ts agent session_id agent_id event event_kind tool_name duration_ms project guard guard_digest"
).split()
_UNTRUSTED = "untrusted-content"
"""The policy's alert on the event that first brings untrusted text into a conversation."""

Event = dict[str, Any]


def shown_events(
    records: Iterable[dict[str, Any]], ledger: Ledger, status: ChainStatus
) -> list[Event]:
    """Return the page's data for each record. A field that would be empty is left out."""
    vault, excerpts = Vault(ledger), _Excerpts(ledger.keys.fingerprint)
    events = [_event(record, vault, excerpts, status) for record in records]
    _mark_untrusted_calls(events)
    return [{key: value for key, value in event.items() if value != ""} for event in events]


class _Excerpts:
    """Makes recorded values into texts that are short, printable and without known secrets.

    A payload was scrubbed when it was recorded, but perhaps by a release that knew fewer formats.
    """

    def __init__(self, fingerprint: Callable[[str], str]) -> None:
        self._fingerprint = fingerprint

    def text(self, value: Any) -> str:
        """Return the start of a value, with the number of characters that are left out."""
        start, left_out = self._start(_as_lines(value), MAX_TEXT)
        return f"{start}\u2026 ({left_out:,} more characters)" if left_out else start

    def summary(self, whole: str) -> tuple[str, str]:
        """Return the first lines of a text, and a note of what follows them if anything does."""
        whole = whole.strip()
        start, left_out = self._start(whole, _MAX_SUMMARY)
        lines = start.split("\n")[:_MAX_SUMMARY_LINES]
        more_lines = whole.count("\n") + 1 - len(lines)
        if more_lines > 0:
            return "\n".join(lines), _more(more_lines, "line")
        return start, _more(left_out, "character") if left_out else ""

    def _start(self, whole: str, length: int) -> tuple[str, int]:
        read = whole[: length + _MARGIN]
        # A fingerprint in the place of a password would itself be taken for a password.
        pieces, _ = scrubbed(_FINGERPRINT.split(read), self._fingerprint, {})
        masked = "".join(pieces)
        start = masked[:length]
        return plain(start), len(masked) - len(start) + len(whole) - len(read)


def _more(count: int, noun: str) -> str:
    return f"1 more {noun}" if count == 1 else f"{count:,} more {noun}s"


def _as_lines(value: Any) -> str:
    if not isinstance(value, dict):
        return as_text(value)
    return "\n".join(
        f"{key}: {as_text(item)}" for key, item in value.items() if item not in (None, "")
    )


def _event(record: dict[str, Any], vault: Vault, excerpts: _Excerpts, status: ChainStatus) -> Event:
    payload, absence = history.content(vault, record)
    found = judgements(record)
    # The payload has a verdict for each judgement, in the same order.
    answers = [payload, payload.get("shadow_judges")] if payload else [None, None]
    event: Event = {key: plain(str(record.get(key, ""))) for key in _FIELDS}
    event["seq"] = record["seq"]
    event["agent_name"] = SETTINGS[event["agent"]]["name"] if event["agent"] in SETTINGS else ""
    event["untrusted"] = any(_UNTRUSTED in judgement.alerts for judgement in found)
    event["problems"] = status.problems_of(record)
    event["judgements"] = [
        _judgement(judgement, excerpts.text(_reason(answer)))
        for judgement, answer in zip(found, answers, strict=False)
    ]
    if payload:
        return event | _content(payload, excerpts)
    return event | {"absence": absence}


def _reason(answer: dict[str, Any] | None) -> str:
    """Return why a group of judges answered as it did, and what failed if anything did."""
    if not answer:
        return ""
    verdict = answer["verdict"]
    reasons = (verdict.get("user_message") or verdict.get("reason"), answer["failure"])
    return "\n".join(filter(None, reasons))


def _judgement(judgement: Judgement, why: str) -> dict[str, Any]:
    return {
        "outcome": _outcome(judgement),
        "decision": plain(judgement.decision),
        "delivered": plain(judgement.delivered),
        "shadow": judgement.is_shadow,
        "judge": plain(judgement.judge),
        "rules": [plain(rule) for rule in judgement.rules],
        "alerts": [plain(rule) for rule in judgement.alerts if rule != _UNTRUSTED],
        "failure": plain(judgement.failure),
        "why": why,
    }


def _outcome(judgement: Judgement) -> str:
    """Return what became of an event, or in shadow would have, as the page's filter names it.

    It follows the reply and not the verdict: an ask is a block on a host that cannot ask.
    """
    if judgement.delivered in BLOCKS:
        return "blocked"
    if judgement.delivered == "asks":
        return "asked"
    if judgement.delivered in ("rewritten", "redacted"):
        return judgement.delivered
    return "allowed" if judgement.decision == "allow" else "unenforced"


def _content(payload: dict[str, Any], excerpts: _Excerpts) -> Event:
    """Return the part of an event that comes from its payload."""
    event, reply = payload["event"], payload["reply"]
    parts = {
        "Input": event["input"] or event["meta"].get("passthrough"),
        "Result": event.get("response"),
        "Verdict": _unless_plain_allow(payload),
        "Verdict of the shadow judges": _unless_plain_allow(payload.get("shadow_judges")),
        "Reply to the host": reply["stdout"] or reply["stderr"],
    }
    summary, more = excerpts.summary(history.subject(payload))
    return {
        "summary": summary,
        "more": more,
        "cwd": excerpts.text(event["meta"].get("cwd")),
        "details": {name: excerpts.text(value) for name, value in parts.items() if value},
    }


def _unless_plain_allow(answer: dict[str, Any] | None) -> Any:
    if answer and answer["verdict"] != {"decision": "allow"}:
        return answer["verdict"]
    return None


def _mark_untrusted_calls(events: list[Event]) -> None:
    """Mark the call behind each result that brought in untrusted text.

    The policy learns of the text from the result, which is a record of its own.
    """
    latest_calls: dict[tuple[str, ...], Event] = {}
    for event in events:
        if not event.get("summary"):
            continue
        call = tuple(event[key] for key in ("agent", "session_id", "tool_name", "summary"))
        if event["event_kind"] == "pre_tool":
            latest_calls[call] = event
        elif event["untrusted"] and call in latest_calls:
            latest_calls[call]["untrusted"] = True
