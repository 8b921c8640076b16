# Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit.
"""The models that are made from the schemas, with the members that the dataclasses have."""

from __future__ import annotations

from typing import Any, Self

from pydantic import MISSING, field_validator

from acp_contract._checks import Json, input_targets, input_text, tool_constant
from acp_contract._vocabulary import ABSENT
from acp_contract.pydantic._tool_call_event import EventKind
from acp_contract.pydantic._tool_call_event import ToolCallEvent as EventFields
from acp_contract.pydantic._verdict import Decision
from acp_contract.pydantic._verdict import Verdict as VerdictFields


class ToolCallEvent(EventFields):
    """One hook event, in the same shape for every host."""

    @field_validator("tool")
    @classmethod
    def _as_constant(cls, name: str | None) -> str | None:
        return tool_constant(name)

    @property
    def command(self) -> str | None:
        """The `command` of a call of `Bash`. None for any other event."""
        if self.tool != "Bash":
            return None
        return input_text(self.input, "command")

    @property
    def file_path(self) -> str | None:
        """The `file_path` of a call of `Edit`, `Write` or `Read`. None for any other event."""
        if self.tool not in ("Edit", "Write", "Read"):
            return None
        return input_text(self.input, "file_path")

    @property
    def file_paths(self) -> tuple[str, ...] | None:
        """Every `file_path` of a call of `Edit`, `Write` or `Read`. None for any other event."""
        if self.tool not in ("Edit", "Write", "Read"):
            return None
        return input_targets(self.input, "file_path", "file_paths")

    @property
    def url(self) -> str | None:
        """The `url` of a call of `WebFetch`. None for any other event."""
        if self.tool != "WebFetch":
            return None
        return input_text(self.input, "url")

    @property
    def urls(self) -> tuple[str, ...] | None:
        """Every `url` of a call of `WebFetch`. None for any other event."""
        if self.tool not in ("WebFetch",):
            return None
        return input_targets(self.input, "url", "urls")

    @property
    def prompt(self) -> str | None:
        """The text of a submitted prompt. None for any other event."""
        if self.event != EventKind.PROMPT_SUBMIT:
            return None
        return input_text(self.input, "prompt")


class Verdict(VerdictFields):
    """A judge's answer to one event."""

    @classmethod
    def allow(
        cls,
        reason: str | None = None,
        *,
        mutated_input: dict[str, Json] | None = None,
        mutated_output: Json = ABSENT,
        additional_context: str | None = None,
        user_message: str | None = None,
        keep_working: str | None = None,
        approve: bool | None = None,
        rule: str | None = None,
    ) -> Self:
        """No objection. The host's own permission prompts still apply."""
        return cls(
            decision=Decision.ALLOW,
            reason=_or_missing(reason, None),
            mutated_input=_or_missing(mutated_input, None),
            mutated_output=_or_missing(mutated_output, ABSENT),
            additional_context=_or_missing(additional_context, None),
            user_message=_or_missing(user_message, None),
            keep_working=_or_missing(keep_working, None),
            approve=_or_missing(approve, None),
            rule=_or_missing(rule, None),
        )

    @classmethod
    def deny(
        cls,
        reason: str | None = None,
        *,
        mutated_input: dict[str, Json] | None = None,
        mutated_output: Json = ABSENT,
        additional_context: str | None = None,
        user_message: str | None = None,
        rule: str | None = None,
    ) -> Self:
        """Block the call or the prompt, or withhold the result."""
        return cls(
            decision=Decision.DENY,
            reason=_or_missing(reason, None),
            mutated_input=_or_missing(mutated_input, None),
            mutated_output=_or_missing(mutated_output, ABSENT),
            additional_context=_or_missing(additional_context, None),
            user_message=_or_missing(user_message, None),
            rule=_or_missing(rule, None),
        )

    @classmethod
    def ask(
        cls,
        reason: str | None = None,
        *,
        mutated_input: dict[str, Json] | None = None,
        mutated_output: Json = ABSENT,
        additional_context: str | None = None,
        user_message: str | None = None,
        rule: str | None = None,
    ) -> Self:
        """Hold the call for a person. Where nobody can be asked, this is a deny."""
        return cls(
            decision=Decision.ASK,
            reason=_or_missing(reason, None),
            mutated_input=_or_missing(mutated_input, None),
            mutated_output=_or_missing(mutated_output, ABSENT),
            additional_context=_or_missing(additional_context, None),
            user_message=_or_missing(user_message, None),
            rule=_or_missing(rule, None),
        )


def _or_missing(value: object, left_out: object) -> Any:
    """Turn the dataclasses' marker for a key that is left out into Pydantic's."""
    return MISSING if value is left_out else value
