"""Records of the ledger, and a machine's status, in OpenTelemetry's terms. See docs/fleet.md."""

import getpass
import json
import platform
import socket
import time
from contextlib import suppress
from datetime import datetime
from typing import Any

from opentelemetry.logs import LogRecord, SeverityNumber
from opentelemetry.sdk.resources import OTELResourceDetector, Resource

from acp_adapters.reply import plain
from acp_core.recorder.judgement import Judgement, judgements

# The text is one of the three that dashboards know, and the number tells the outcomes apart.
# Nothing in shadow reaches WARN, so that trying a guard pages nobody.
_SEVERITIES = {
    "allowed": ("INFO", SeverityNumber.INFO),
    "changed": ("INFO", SeverityNumber.INFO2),
    "would-change": ("INFO", SeverityNumber.INFO2),
    "would-alert": ("INFO", SeverityNumber.INFO3),
    "would-stop": ("INFO", SeverityNumber.INFO4),
    "would-fail": ("INFO", SeverityNumber.INFO4),
    "alert": ("WARN", SeverityNumber.WARN),
    "stopped": ("WARN", SeverityNumber.WARN2),
    "not-stopped": ("WARN", SeverityNumber.WARN3),
    "failed": ("ERROR", SeverityNumber.ERROR),
}
_IN_SHADOW = {
    "allowed": "allowed",
    "changed": "would-change",
    "alert": "would-alert",
    "not-stopped": "would-alert",
    "stopped": "would-stop",
    "failed": "would-fail",
}
_STATUS_LEVELS = {"enforcing": "INFO", "no-agent": "INFO", "shadow": "WARN", "paused": "WARN"}
"""Any other state is an ERROR."""
_ONLY_IN_THE_BODY = ("prev", "sig", "ts", "v")
_STANDARD_NAMES = {
    "gen_ai.agent.name": "acp.agent",
    "gen_ai.conversation.id": "acp.session_id",
    "gen_ai.tool.name": "acp.tool_name",
    "error.type": "acp.failure",
    "log.record.uid": "acp.hash",
}
_MADE_UP_SESSION = "none-"


def resource(version: str, key_id: str | None) -> Resource:
    """Return who is sending. The standard variables override all but the ledger's key."""
    defaults = {
        "service.name": "acp",
        "service.version": version,
        "host.name": plain(socket.gethostname()),
        "os.type": platform.system().lower(),
    }
    with suppress(KeyError, OSError, ImportError):  # a container's user may have no name
        defaults["user.name"] = plain(getpass.getuser())
    merged = Resource.create().merge(Resource(defaults)).merge(OTELResourceDetector().detect())
    return merged.merge(Resource({"acp.key_id": key_id})) if key_id else merged


def of_record(line: str, record: dict[str, Any], content: str | None) -> LogRecord:
    """Return the log record for a line of the ledger, given its parsed form and its payload.

    The body is the line itself, so that the chain verifies at the far end too.
    """
    fields = {key: value for key, value in record.items() if key not in _ONLY_IN_THE_BODY}
    attributes = _attributes("acp", fields)
    if isinstance(record.get("shadow_judges"), dict):
        attributes |= _attributes("acp.shadow_judges", record["shadow_judges"])
    attributes |= _standard_attributes(attributes)
    outcomes = [_outcome(judgement) for judgement in judgements(record)]
    if "decision" in record:
        attributes.update(zip(("acp.outcome", "acp.shadow_judges.outcome"), outcomes, strict=False))
    if content is not None:
        attributes["acp.content"] = content
    text, number = max(map(_SEVERITIES.__getitem__, outcomes), key=lambda pair: pair[1].value)
    return LogRecord(
        timestamp=_nanoseconds(record.get("ts")),
        severity_text=text,
        severity_number=number,
        event_name=plain(f"acp.{record.get('kind')}"),
        body=line,
        attributes=attributes,
    )


def _outcome(judgement: Judgement) -> str:
    """Return what became of an event, as a key of `_SEVERITIES`."""
    if judgement.failure:
        outcome = "failed"
    elif judgement.is_stop:
        outcome = "stopped"
    elif judgement.decision in ("deny", "ask"):
        outcome = "not-stopped"
    elif judgement.alerts:
        outcome = "alert"
    elif judgement.decision in ("rewrite", "redact"):
        outcome = "changed"
    else:
        outcome = "allowed"
    return _IN_SHADOW[outcome] if judgement.is_shadow else outcome


def _attributes(prefix: str, fields: dict[str, Any]) -> dict[str, Any]:
    """Return the fields that every backend can index: texts, integers and lists of texts."""
    found: dict[str, Any] = {}
    for key, value in fields.items():
        name = plain(f"{prefix}.{key}")
        if isinstance(value, str):
            found[name] = plain(value)
        elif isinstance(value, int) and abs(value) < 2**63:
            found[name] = value
        elif isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
            found[name] = [plain(item) for item in value]
    return found


def _standard_attributes(ours: dict[str, Any]) -> dict[str, Any]:
    """Return what the semantic conventions have a name for, under that name."""
    found = {name: ours[own] for name, own in _STANDARD_NAMES.items() if own in ours}
    # The conventions want no id at all if the conversation has none.
    if str(ours.get("acp.session_id")).startswith(_MADE_UP_SESSION):
        del found["gen_ai.conversation.id"]
    if ours.get("acp.event_kind") in ("pre_tool", "post_tool"):
        found["gen_ai.operation.name"] = "execute_tool"
    return found


def _nanoseconds(timestamp: object) -> int | None:
    """Return a record's time, or None if it is damaged or OTLP has no room for it."""
    try:
        nanoseconds = round(datetime.fromisoformat(str(timestamp)).timestamp() * 1000) * 10**6
    except (ValueError, OverflowError, OSError):
        return None
    return nanoseconds if 0 <= nanoseconds < 2**64 else None


def of_status(status: dict[str, Any], ledger: str) -> LogRecord:
    """Return the log record for a status as `acp doctor --json` has it, and the ledger's state."""
    summary = {
        "state": status["state"],
        "ledger": ledger,
        "agents": [agent["agent"] for agent in status["agents"]],
    }
    attributes = _attributes("acp.status", summary)
    for agent in status["agents"]:
        guards = agent["guards"]
        fields = {
            "version": agent["version"],
            "state": agent["state"],
            "findings": agent["findings"],
            "judges": [judge for guard in guards for judge in guard["judges"]],
            "shadow_judges": [judge for guard in guards for judge in guard["shadow_judges"]],
            "digests": [guard["digest"] for guard in guards],
        }
        attributes |= _attributes(f"acp.status.{agent['agent']}", fields)
    level = _STATUS_LEVELS.get(status["state"], "ERROR")
    return LogRecord(
        timestamp=time.time_ns(),
        severity_text=level,
        severity_number=SeverityNumber[level],
        event_name="acp.status",
        body=json.dumps(status, separators=(",", ":")),
        attributes=attributes,
    )
