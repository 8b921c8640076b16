"""What a record says of its judges: what they decided, by which rules, and whether it counted."""

from typing import Any, NamedTuple

BLOCKS = ("blocked", "withheld")
"""The values of `delivered` with which a call, a prompt or a result does not get through."""
STOPS = (*BLOCKS, "asks")
"""The values of `delivered` that interrupt the agent."""


class Judgement(NamedTuple):
    """What one group of judges made of one event."""

    decision: str
    """What they said: allow, ask, deny, rewrite or redact."""
    delivered: str
    """What the host was told or, in shadow, would have been told."""
    is_shadow: bool
    rules: tuple[str, ...]
    """The rules behind the decision."""
    alerts: tuple[str, ...]
    """The rules that fired and changed nothing."""
    judge: str
    failure: str

    @property
    def is_stop(self) -> bool:
        """Whether the judges interrupted the agent or, in shadow, would have."""
        return self.delivered in STOPS


def judgements(record: dict[str, Any]) -> list[Judgement]:
    """Return the judgement of a record's own judges, then that of its shadow judges if it has any.

    A field that is missing, as in an older record, or that has the wrong type, reads as empty.
    """
    found = [_judgement(record, is_shadow=record.get("shadow") is True)]
    beside = record.get("shadow_judges")
    if isinstance(beside, dict):
        found.append(_judgement(beside, is_shadow=True))
    return found


def _judgement(fields: dict[str, Any], *, is_shadow: bool) -> Judgement:
    return Judgement(
        decision=_text(fields.get("decision")),
        delivered=_text(fields.get("would_deliver" if is_shadow else "delivered")),
        is_shadow=is_shadow,
        rules=_texts(fields.get("rules")),
        alerts=_texts(fields.get("alerts")),
        judge=_text(fields.get("judge")),
        failure=_text(fields.get("failure")),
    )


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""


def _texts(value: object) -> tuple[str, ...]:
    if not isinstance(value, list):
        return ()
    return tuple(item for item in value if isinstance(item, str))
