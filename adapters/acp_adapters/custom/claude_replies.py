"""What the reply of a Claude Code hook means, as a verdict. This follows Claude Code 2.1.358.

Claude Code runs the tool after a malformed deny. Here any plain no counts.
"""

from __future__ import annotations

from dataclasses import replace

from acp_adapters.custom.claude_payloads import (
    MOMENTS,
    POST_TOOL,
    PRE_TOOL,
    PROMPT,
    SESSION_START,
    TOOL_EVENTS,
)
from acp_contract import Decision, Verdict
from acp_contract._hosts import CONTINUING_MOMENTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from acp_adapters.custom.claude_payloads import ClaudePayload

BLOCKING_STATUS = 2
BLOCKABLE_EVENTS = (PRE_TOOL, PROMPT)
_TAKE_PLAIN_CONTEXT = (PROMPT, SESSION_START)
_NO = ("deny", "block")
_HOLD = ("ask", "defer")  # no other host can put a call off, so a person decides
_YES = ("allow", "approve")
_REPLY_KEYS = ("hookSpecificOutput", "permissionDecision", "decision")
_NO_REASON = "A Claude Code hook objects, and gives no reason."
_CANNOT_REWRITE = "A Claude Code hook rewrote this call in a way that this tool cannot take."


class Reply:
    """A hook's answer to `payload`.

    `body` is the JSON object on its stdout, and `text` its stdout if that is no such object.
    `blocking_error` is its stderr if it exited with `BLOCKING_STATUS`.
    """

    def __init__(
        self,
        payload: ClaudePayload,
        body: dict[str, Any],
        text: str = "",
        blocking_error: str | None = None,
    ) -> None:
        self._payload, self._body, self._text = payload, body, text
        self._blocking_error = blocking_error
        specific = body.get("hookSpecificOutput")
        self._specific: dict[str, Any] = specific if isinstance(specific, dict) else {}
        self._decisions = [
            (str(part[key]).lower(), _text(part, reason_key))
            for part in (self._specific, body)
            for key, reason_key in (
                ("permissionDecision", "permissionDecisionReason"),
                ("decision", "reason"),
            )
            if part.get(key) is not None
        ]

    def fault(self) -> str | None:
        """Return what is wrong with the reply, if that leaves its meaning in doubt."""
        if any(word not in (*_NO, *_HOLD, *_YES) for word, _ in self._decisions):
            return "its reply has a decision that Claude Code does not know"
        if not isinstance(self._body.get("hookSpecificOutput"), dict | None):
            return "its hookSpecificOutput is not an object"
        if not isinstance(self._specific.get("updatedInput"), dict | None):
            return "its updatedInput is not an object"
        return None

    def verdict(self) -> Verdict:
        """Return the verdict that has the reply's effect."""
        name, block = self._payload.name, self._block()
        context = _text(self._specific, "additionalContext")
        message = _text(self._body, "systemMessage")
        if name in _TAKE_PLAIN_CONTEXT:
            context = context or self._text or None
        if name in BLOCKABLE_EVENTS:
            # We cannot end a turn, and to refuse what it was about to do comes nearest.
            reason = block or self._halt()
            verdict = Verdict.deny(reason) if reason else self._unless_denied()
            return replace(verdict, additional_context=context, user_message=message)
        message = _joined(message, self._halt())
        if name in TOOL_EVENTS:  # a block only adds its reason, and the result is still delivered
            context = _joined(block, context)
            return replace(self._redaction(), additional_context=context, user_message=message)
        if MOMENTS.get(name) in CONTINUING_MOMENTS:
            work = None if self._halt() else _joined(block, context)
            return Verdict.allow(keep_working=work, user_message=message)
        return Verdict.allow(additional_context=context, user_message=_joined(message, block))

    def _block(self) -> str | None:
        """Return the reason if the hook blocks. One in the JSON comes before stderr."""
        reasons = [reason for word, reason in self._decisions if word in _NO]
        if self._blocking_error is not None:
            reasons.append(self._blocking_error)
        return next(filter(None, reasons), _NO_REASON) if reasons else None

    def _halt(self) -> str | None:
        """Return the reason if the hook wants the turn to end."""
        if self._body.get("continue") is not False:
            return None
        return _text(self._body, "stopReason") or "A Claude Code hook wants the agent to stop."

    def _unless_denied(self) -> Verdict:
        """Return the ask, the approval and the rewrite of a reply that does not block."""
        if self._payload.name != PRE_TOOL:
            return Verdict.allow()
        updated, rewrite = self._specific.get("updatedInput"), None
        if isinstance(updated, dict):
            rewrite = self._payload.canonical_input(updated)
            if rewrite is None:
                return Verdict.deny(_CANNOT_REWRITE)
        for word, reason in self._decisions:
            if word in _HOLD:
                return Verdict(Decision.ASK, reason or _NO_REASON, mutated_input=rewrite)
        return Verdict.allow(mutated_input=rewrite, approve=self._approves() or None)

    def _approves(self) -> bool:
        """Return whether the reply skips the prompt. Only Claude Code's exact forms do."""
        allows = self._specific.get("permissionDecision") == "allow"
        is_exact = allows and self._specific.get("hookEventName") == PRE_TOOL
        return self._payload.shows_all and (is_exact or self._body.get("decision") == "approve")

    def _redaction(self) -> Verdict:
        """Return an allow with the hook's replacement for the tool's result, if it gives one."""
        for key in ("updatedToolOutput", "updatedMCPToolOutput"):
            if self._payload.name == POST_TOOL and self._specific.get(key) is not None:
                output = self._payload.canonical_output(self._specific[key])
                return Verdict.allow(mutated_output=output)
        return Verdict.allow()


def is_only_claudes(reply: dict[str, Any]) -> bool:
    """Return whether a reply has a decision or a key that a verdict of ours never has."""
    own_keys = ("hookSpecificOutput", "continue", "systemMessage", "suppressOutput")
    return reply.get("decision") in ("block", "approve") or any(key in reply for key in own_keys)


def is_meant_as_reply(text: str, event_name: str) -> bool:
    """Return whether output that is not one JSON object holds a reply all the same."""
    if event_name in _TAKE_PLAIN_CONTEXT and not text.startswith("{"):
        return False
    return any(f'"{key}":' in text for key in _REPLY_KEYS)


def _text(part: dict[str, Any], key: str) -> str | None:
    value = part.get(key)
    return value if isinstance(value, str) and value.strip() else None


def _joined(*texts: str | None) -> str | None:
    return "\n".join(filter(None, texts)) or None
