"""Reading a no out of an answer that is not a valid verdict.

A malformed answer is a failure, and a hook that fails open lets the call run after a failure. A
judge that plainly meant to say no must not be overruled for how it said it.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping

from acp_contract import CONTENT_FIELDS, Decision, Verdict

_MAX_DEPTH = 4
_FREE_TEXT = ("reason", "user_message", "keep_working", "rule", *CONTENT_FIELDS)


def objection_in(answer: object, cause: str) -> Verdict | None:
    """Return the deny or the ask that `answer` holds. `cause` stands in for a missing reason."""
    fields = _fields(answer)
    decision, reason = fields.get("decision"), fields.get("reason")
    if not isinstance(reason, str):
        reason = cause
    if decision in (Decision.DENY, Decision.ASK):
        return Verdict(Decision(str(decision)), reason)
    if decision not in (None, Decision.ALLOW):
        return Verdict.ask(cause)  # "block" or "DENY" was not meant as an allow
    words = set(_words(answer, _MAX_DEPTH))
    if "deny" in words:
        return Verdict.deny(reason)
    if "ask" in words or "block" in words:
        return Verdict.ask(reason)
    return None


def _fields(answer: object) -> Mapping[object, object]:
    """Return the items of a mapping, or the verdict's fields of any other object that has them."""
    if isinstance(answer, Mapping):
        return answer
    return {name: getattr(answer, name) for name in ("decision", "reason") if hasattr(answer, name)}


def _words(answer: object, depth: int) -> Iterator[str]:
    """Yield each string in `answer` in lower case, such as those of a host's native reply."""
    if depth == 0:
        return
    if isinstance(answer, bytes):
        answer = answer.decode(errors="replace")
    parts: list[object]
    if isinstance(answer, str):
        yield answer.strip().lower()
        parts = _values_in_json(answer)
    elif isinstance(answer, list | tuple):
        parts = list(answer)
    else:
        parts = [value for key, value in _fields(answer).items() if key not in _FREE_TEXT]
    for part in parts:
        yield from _words(part, depth - 1)


def _values_in_json(text: str) -> list[object]:
    """Return what the text encodes, as a list of one. Return no value if it is not JSON."""
    try:
        return [json.loads(text)]
    except (ValueError, RecursionError):
        return []
