"""Remembering a person's yes, so that one conversation does not ask the same thing twice.

A hook never hears the answer to its ask. The sign of a yes is that the same call has a result.
"""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_contract import ToolCallEvent
    from acp_core.policy.catalogue import Hit
    from acp_core.policy.conversation import Conversation


def is_approved(conversation: Conversation, hit: Hit) -> bool:
    """Return whether a person has said yes to this rule, for this file or destination."""
    if not _may_be_remembered(hit):
        return False
    return conversation.noted(f"approved {_approval(conversation, hit)}") is not None


def await_answer(
    conversation: Conversation, call_id: str, event: ToolCallEvent, hits: list[Hit]
) -> None:
    """Note what a yes to this call would approve."""
    if approvals := _approvals(conversation, hits):
        conversation.note(f"asked {call_id} {_input_of(event)}", " ".join(approvals))


def take_answer(conversation: Conversation, call_id: str, event: ToolCallEvent) -> None:
    """Take a result as the yes to its call, if a person was asked about that very call."""
    approvals = conversation.noted(f"asked {call_id} {_input_of(event)}") or ""
    for approval in approvals.split():
        conversation.note(f"approved {approval}", "yes")


def assume_yes(conversation: Conversation, hits: list[Hit]) -> None:
    """Remember a yes that nobody gave, as a replay does."""
    for approval in _approvals(conversation, hits):
        conversation.note(f"approved {approval}", "yes")


def _approvals(conversation: Conversation, hits: list[Hit]) -> list[str]:
    covered = [each for hit in filter(_may_be_remembered, hits) for each in (hit, *hit.implies)]
    return [_approval(conversation, hit) for hit in covered]


def _may_be_remembered(hit: Hit) -> bool:
    return hit.level == "ask" and hit.approval_key is not None


def _approval(conversation: Conversation, hit: Hit) -> str:
    return conversation.digest(f"{hit.rule} {hit.approval_key}").hex()


def _input_of(event: ToolCallEvent) -> str:
    return json.dumps([event.tool, event.input], sort_keys=True)
