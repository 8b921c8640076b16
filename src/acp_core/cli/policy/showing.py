"""One decision of the policy, for a person or a script."""

from datetime import datetime
from typing import TYPE_CHECKING, Any

from acp_core.cli.output import say

if TYPE_CHECKING:
    from acp_core.policy.stop_history import Record

# Another judge, or the host itself, may still stop a call that the policy lets through.
_OUTCOMES = {
    "asked": "asked",
    "blocked": "blocked, since nobody could be asked",
    "fallback": "let through by --ask-fallback allow, since nobody could be asked",
    "denied": "denied",
    "alert": "let through with an alert",
    "released": "let through by `acp policy allow`",
    "paused": "let through by `acp policy pause`",
}
_ALLOWED = {
    "once": "once",
    "conversation": "for the rest of the conversation",
    "always": "by an exception",
}
_FLAGS = {"private": "private since", "untrusted": "untrusted since", "denied": "earlier deny"}


def as_data(record: "Record") -> dict[str, Any]:
    """Return a decision for `--json`."""
    return {
        "at": _time_of(record),
        "conversation": record.conversation,
        "tool": record.tool,
        "level": record.level,
        "reasons": record.reasons.split("\n"),
        "call": record.shown,
        "directory": record.directory,
        "hits": [{"rule": h.rule, "level": h.level, "reason": h.reason} for h in record.hits],
        "outcome": record.outcome,
        "ran": bool(record.has_run),
        "flagged_by": record.flags,
        "code": record.code,
        "waiting": record.is_waiting,
        "allowed": record.allowed,
        "home": record.folder,
    }


def show(record: "Record", *, err: bool = False) -> None:
    """Print a decision. The call comes first, so that a long one cannot push the rest from view."""
    heading = f"{record.tool} at {_time_of(record)} in {record.conversation}"
    say(one_line(heading), record.level, err=err)
    if record.shown is None:
        say("\n".join(f"  {line}" for line in record.reasons.split("\n")), err=err)
        return
    call = record.shown.split("\n")
    facts = [f"{hit.rule}: {hit.reason}" for hit in record.hits]
    if len(call) > 10:
        facts.insert(0, f"length: the call above has {len(call):,} lines")
    if record.directory:
        facts.append(f"directory: {record.directory}")
    facts += [f"{_FLAGS.get(name, name)}: {why}" for name, why in record.flags.items()]
    if record.settings:
        facts.append(f"settings: {record.settings}")
    facts.append(f"outcome: {_what_became_of(record)}")
    if record.is_waiting:
        facts.append(f"code: {record.code}")
    # The bar keeps a line of the agent's from passing for one of ours.
    say("\n".join(f"  | {line}" for line in call), err=err)
    say("\n".join(f"  {one_line(fact)}" for fact in dict.fromkeys(facts)), err=err)


def summary(record: "Record") -> str:
    """Return the start of a call, in one line."""
    text = one_line(record.shown or "")
    return text if len(text) <= 60 else f"{text[:60]} [...]"


def one_line(text: str) -> str:
    """Return an agent's text with its line breaks spelt out."""
    return text.replace("\r", "\\r").replace("\n", "\\n")


def _what_became_of(record: "Record") -> str:
    text = _OUTCOMES.get(str(record.outcome), str(record.outcome))
    if record.has_run and record.outcome in ("blocked", "denied"):
        text += ", but the agent reported that it ran"
    elif record.has_run:
        text += ", and then it ran"
    elif record.outcome == "asked":
        text += ", and no result has shown that it ran"
    if record.allowed:
        text += f". You have since allowed it {_ALLOWED.get(record.allowed, record.allowed)}"
    return text


def _time_of(record: "Record") -> str:
    return datetime.fromtimestamp(record.at).astimezone().isoformat(timespec="seconds")
