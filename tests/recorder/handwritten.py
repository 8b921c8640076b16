"""Ledgers whose records are written out by the test, with any times and fields."""

from acp_core.recorder.store import opened
from acp_core.recorder.vault import Packed, Vault

NATIVE_EVENTS = {
    "pre_tool": "PreToolUse",
    "post_tool": "PostToolUse",
    "prompt_submit": "UserPromptSubmit",
}


def event(text, *, kind="pre_tool", at="2026-03-02T09:00", reason=None, result=None, **fields):
    """Return the fields and the payload of one record. `text` is its command or its prompt."""
    tool = None if kind == "prompt_submit" else "Bash"
    fields = {
        "ts": f"{at}:00.000Z",
        "agent": "claude",
        "session_id": "one",
        "event": NATIVE_EVENTS[kind],
        "event_kind": kind,
        **({"tool_name": tool} if tool else {}),
        "decision": "allow",
        "delivered": "runs",
        "duration_ms": 7,
        **fields,
    }
    payload = {
        "event": {
            "tool": tool,
            "input": {"command" if tool else "prompt": text},
            "response": result,
            "meta": {"cwd": "/home/user/app"},
        },
        "verdict": {"decision": fields["decision"], **({"reason": reason} if reason else {})},
        "failure": fields.get("failure"),
        "reply": {"stdout": None, "stderr": None},
    }
    if beside := fields.get("shadow_judges"):
        verdict = {"decision": beside["decision"], "reason": "The new guard objects."}
        payload["shadow_judges"] = {"verdict": verdict, "failure": None}
    return fields, payload


def denied(text, **fields):
    return event(text, **{"decision": "deny", "delivered": "blocked", **fields})


def write(folder, events):
    """Append events to the ledger in a folder. In a new ledger the first of them is record 2."""
    with opened(str(folder), creates=True) as ledger, ledger.writing():
        for fields, payload in events:
            Vault(ledger).append(fields, Packed(payload), {})
