"""Ledgers with records of a test's own choosing, and what a command shows on a terminal."""

import re
from datetime import UTC, datetime, timedelta
from itertools import count

from acp_core.recorder.store import opened
from acp_core.recorder.vault import Packed, Vault
from tests.hooks import SCRIPTS
from tests.test_try import on_a_terminal

START = datetime(2026, 3, 1, tzinfo=UTC)
DAY = 86400
BLOCKED = {"decision": "deny", "delivered": "blocked"}
ASKED = {"decision": "ask", "delivered": "asks"}
WOULD_BLOCK = {"decision": "deny", "shadow": True, "would_deliver": "blocked"}
RESULT = {"event": "PostToolUse", "event_kind": "post_tool"}


def write(home, *events):
    """Append events, a minute apart unless one says at which `second` it is.

    An event is the fields of its record, with its `command` or `input`, and other parts of its
    payload under `response`, `verdict`, `cwd` and `more`.
    """
    with opened(str(home.folder), creates=True) as ledger, ledger.writing():
        for second, given in zip(count(0, 60), events):
            fields = {
                "agent": "claude",
                "session_id": "one",
                "event": "PreToolUse",
                "event_kind": "pre_tool",
                "tool_name": "Bash",
                "decision": "allow",
                "delivered": "runs",
                **given,
            }
            time = START + timedelta(seconds=fields.pop("second", second))
            fields["ts"] = time.strftime("%Y-%m-%dT%H:%M:%S.000Z")
            Vault(ledger).append(fields, Packed(_take_payload(fields)), {})


def _take_payload(fields):
    event = {
        "schema_version": 1,
        "event": fields["event_kind"],
        "tool": fields["tool_name"],
        "input": fields.pop("input", {"command": fields.pop("command", "ls")}),
        "this_call_vetoable": True,
        "meta": {
            "agent": fields["agent"],
            "native_event": fields["event"],
            "integration_mode": "external_hook",
            "primary_gate_present": True,
            "passthrough": {},
            "native_tool": fields["tool_name"],
            "cwd": fields.pop("cwd", "/home/user/shop"),
        },
    }
    if "response" in fields:
        event["response"] = fields.pop("response")
    return {
        "event": event,
        "native": {},
        "verdict": fields.pop("verdict", {"decision": "allow"}),
        "failure": None,
        "reply": {"stdout": None, "stderr": None},
        **fields.pop("more", {}),
    }


def terminal_lines(home, command, columns):
    """Return the lines that `acp ledger COMMAND` shows on a terminal, without colours."""
    shown = on_a_terminal(f"ACP_HOME='{home.folder}' '{SCRIPTS}/acp' ledger {command}", columns)
    return [line.rstrip() for line in re.sub(r"\x1b\[[\d;]*m", "", shown).splitlines()]
