# Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit.

from __future__ import annotations

from enum import StrEnum
from typing import Any

from pydantic import MISSING, BaseModel, ConfigDict, StrictBool


class Decision(StrEnum):
    """What a judge decides."""

    ALLOW = "allow"
    DENY = "deny"
    ASK = "ask"


class Verdict(BaseModel):
    """A judge's answer to one event."""

    model_config = ConfigDict(
        extra="forbid",
    )
    decision: Decision
    """What the judge decides."""
    reason: str | MISSING = MISSING
    """Why. The model reads the reason for a deny, and the person that for an ask."""
    mutated_input: dict[str, Any] | MISSING = MISSING
    """The whole new input of the tool, on `pre_tool`."""
    mutated_output: Any | MISSING = MISSING
    """What the model reads in place of the result, on `post_tool`. Null differs from absent."""
    additional_context: str | MISSING = MISSING
    """Text to put before the model."""
    user_message: str | MISSING = MISSING
    """Text for the person alone, never the model. Dropped where the host has no such channel."""
    keep_working: str | MISSING = MISSING
    """Sends the agent back to work with this text, at a `turn_end` or a `subagent_end`. It counts only beside an allow."""
    approve: StrictBool | MISSING = MISSING
    """True skips the host's own prompt for this one call, on `pre_tool`. It counts only beside an allow, and only if the hook runs with `--may-approve`."""
    rule: str | MISSING = MISSING
    """The id of the rule behind this verdict, which the ledger keeps unencrypted. No host is sent it. An allow that changes nothing and names a rule is recorded as an alert."""
