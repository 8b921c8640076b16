"""A rule that has been read and checked, and one match of it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from acp_core.effects.analysis import Connection

    Clause = Mapping[str, Any]
    """Conditions that must all hold. Under `unless` it has the clauses of which none may."""


class Rule:
    """One rule. It fires if any of its `clauses` holds."""

    def __init__(self, table: Mapping[str, Any], source: str) -> None:
        self.table = table
        """The rule as it was checked, with its examples. A pack's hook gets only a part of it."""
        self.source = source
        """The path of its file, or `pack NAME`."""
        self.id: str = table["id"]
        self.decision: str = table["decision"]
        self.approves = self.decision == "approve"
        """Such a rule never fires. `acp_core.rules.approval` applies it."""
        self.message: str = table["message"]
        self.clauses: list[Clause] = table["clauses"]
        self.asks_if_unknown: bool = table.get("if_unknown", "ask") == "ask"
        self.through_folders: str = table.get("through_folders", "except-searches")
        self.remembers: bool = table.get("remember", True)


class Match:
    """A rule that fires, and what it fires on. One that is not `sure` is at most an ask."""

    def __init__(self, rule: Rule, *, sure: bool) -> None:
        self.rule, self.sure = rule, sure
        self.command: tuple[str, ...] = ()
        self.path: str | None = None
        self.use: str | None = None
        """How the file is used: `read`, `write`, `delete` and so on."""
        self.command_says_all = False
        """The words of `command`, or else the tool's name, hold all that the rule fires on.

        They do not hold a statement that is piped in, or the machine that `ssh` runs them on.
        """
        self.connection: Connection | None = None
        self.is_cut_short = False
        """The rule was too costly to try on this call."""

    @property
    def decision(self) -> str:
        """The rule's decision, except that a deny which is not sure becomes an ask."""
        return "ask" if self.rule.decision == "deny" and not self.sure else self.rule.decision

    @property
    def message(self) -> str:
        """The rule's message with its path filled in, and a note if the match is not sure."""
        text = self.rule.message.replace("{path}", self.path or "its target")
        if self.is_cut_short:
            return f"{text} (This call is too large to check against that rule.)"
        return text if self.sure else f"{text} (The call may do this: it cannot be told for sure.)"
