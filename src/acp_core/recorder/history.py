"""Reading recorded events back: parsing and filtering records, and opening their payloads."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from acp_adapters.results import as_text
from acp_contract import TOOL_INPUT_KEYS
from acp_core.recorder.judgement import BLOCKS, Judgement, judgements
from acp_core.recorder.vault import UnreadableError, Vault

_REQUIRED = ("ts", "agent", "session_id", "event_kind", "decision", "delivered", "key", "payload")
_UNREADABLE = {
    "KEY_MISSING": "(its key is gone)",
    "BLOB_MISSING": "(its payload is gone)",
    "BLOB_CHANGED": "(its payload has been changed)",
}


@dataclass(frozen=True)
class Filter:
    """Which records a command reads, by their fields in the clear. An empty field matches all."""

    agents: tuple[str, ...] = ()
    conversation: str = ""
    """The start of its id."""
    decisions: tuple[str, ...] = ()
    since: str = ""
    until: str = ""
    tools: tuple[str, ...] = ()
    projects: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    """Patterns for the ids of rules, or for the label of a judge that names none."""
    outcomes: tuple[str, ...] = ()
    """Any of the words of `outcomes_of`."""

    def matches(self, record: dict[str, Any]) -> bool:
        """Return whether a record passes every field of the filter."""
        return self.covers(record) and self.matches_judgements(record)

    def covers(self, record: dict[str, Any]) -> bool:
        """Return whether an event is of the wanted time, place and tool, whatever became of it."""
        return (
            (not self.agents or record["agent"] in self.agents)
            and record["session_id"].startswith(self.conversation)
            and self.since <= record["ts"]
            and (not self.until or record["ts"] < self.until)
            and (not self.tools or _fits(record.get("tool_name"), self.tools))
            and (not self.projects or _fits(record.get("project"), self.projects))
        )

    def matches_judgements(self, record: dict[str, Any]) -> bool:
        """Return whether an event has the wanted decision, outcome and rule."""
        said = {record["decision"], "failed"} if "failure" in record else {record["decision"]}
        if self.decisions and said.isdisjoint(self.decisions):
            return False
        if not (self.outcomes or self.rules):
            return True
        found = judgements(record)
        if self.outcomes and outcomes_of(found).isdisjoint(self.outcomes):
            return False
        return not self.rules or any(map(self._has_wanted_rule, found))

    def wants_rule(self, rule: str) -> bool:
        """Return whether the filter wants the findings of a rule."""
        return not self.rules or _fits(rule, self.rules)

    def wants_judge(self, judge: str) -> bool:
        """Return whether the filter wants the findings of a judge that named no rule."""
        return self.wants_rule(judge) or self.wants_rule(in_place_of_rule(judge))

    def _has_wanted_rule(self, judgement: Judgement) -> bool:
        if any(map(self.wants_rule, (*judgement.rules, *judgement.alerts))):
            return True
        return lacks_rule(judgement) and self.wants_judge(judgement.judge)


def _fits(name: object, patterns: Sequence[str]) -> bool:
    """Return whether a name is one of the patterns, or fits one. Case does not matter."""
    if not isinstance(name, str) or not name:
        return False
    name = name.lower()
    return any(name == each or fnmatchcase(name, each) for each in map(str.lower, patterns))


def outcomes_of(found: Iterable[Judgement]) -> set[str]:
    """Return what became of an event: any of blocked, asked, would_stop and alerted."""
    outcomes = set()
    for judgement in found:
        if judgement.is_stop and judgement.is_shadow:
            outcomes.add("would_stop")
        elif judgement.is_stop:
            outcomes.add("blocked" if judgement.delivered in BLOCKS else "asked")
        if judgement.alerts:
            outcomes.add("alerted")
    return outcomes


def is_notable(judgement: Judgement) -> bool:
    """Return whether there is more to a judgement than a plain allow."""
    return bool(judgement.rules or judgement.alerts) or lacks_rule(judgement)


def lacks_rule(judgement: Judgement) -> bool:
    """Return whether the judges objected, changed something or failed, and named no rule for it."""
    if judgement.rules:
        return False
    return judgement.is_stop or judgement.decision != "allow" or bool(judgement.failure)


def in_place_of_rule(judge: str) -> str:
    """Return what a table shows for a judge that named no rule. Older records name no judge."""
    return f"({judge or 'no rule'})"


def parsed(line: str) -> dict[str, Any]:
    """Return a line's record, or an empty dict if it is none. `verify` reports such a line."""
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) else {}


def is_event(record: dict[str, Any]) -> bool:
    """Return whether a record is that of a hook, with the fields that every reader needs."""
    return type(record.get("seq")) is int and set(map(type, map(record.get, _REQUIRED))) == {str}


def all_events(lines: Iterable[tuple[int, str]]) -> Iterator[dict[str, Any]]:
    """Return the hooks' records among a ledger's lines."""
    return filter(is_event, (parsed(line) for _, line in lines))


def events(lines: Iterable[tuple[int, str]], wanted: Filter) -> Iterator[dict[str, Any]]:
    """Return the hooks' records among a ledger's lines that pass a filter."""
    return filter(wanted.matches, all_events(lines))


def content(vault: Vault, record: dict[str, Any]) -> tuple[dict[str, Any] | None, str]:
    """Return a record's payload and the start of its `subject`, or else None and the cause."""
    try:
        payload = payload_of(vault, record)
    except UnreadableError as error:
        return None, why_unreadable(vault, record, error)
    return payload, shortened(subject(payload), 300)


def why_unreadable(vault: Vault, record: dict[str, Any], error: UnreadableError) -> str:
    """Return the note that stands in the place of a payload which cannot be read."""
    if str(error) == "KEY_MISSING" and vault.was_purged(record["key"]):
        return "(purged)"
    return _UNREADABLE[str(error)]


def payload_of(vault: Vault, record: dict[str, Any]) -> dict[str, Any]:
    """Return a record's payload, or raise `UnreadableError`."""
    payload: dict[str, Any] = json.loads(vault.read(record))
    del payload["salt"]
    return payload


def subject(payload: dict[str, Any]) -> str:
    """Return what an event is about: its command, files, URLs or prompt, or else its input."""
    event = payload["event"]
    given = event["input"]
    keys = ("file_paths", "urls", TOOL_INPUT_KEYS.get(event["tool"] or "", "prompt"))
    target = next((given[key] for key in keys if given.get(key)), given or "")
    return " ".join(map(as_text, target)) if isinstance(target, list) else as_text(target)


def shortened(text: str, length: int) -> str:
    """Return the start of a text, with the number of characters that are left out."""
    return text if len(text) <= length else f"{text[:length]}... ({len(text) - length:,} more)"
