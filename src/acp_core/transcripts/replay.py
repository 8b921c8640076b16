"""Showing conversations to the judges, one after another, and counting what they stop."""

import math
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace

from acp_adapters.results import as_text
from acp_adapters.transcripts.reader import Json, Step
from acp_contract import TOOL_INPUT_KEYS, EventKind, ToolCallEvent
from acp_core.transcripts.environment import variables_for
from acp_core.transcripts.finding import Conversation
from acp_core.transcripts.judges import Judges, adapter_of
from acp_core.transcripts.masking import Masker, excerpt
from acp_core.transcripts.reading import steps_of
from acp_core.transcripts.records import Unread
from acp_core.transcripts.report import ConversationCounts, Report, Stop, time_text


@dataclass(frozen=True)
class Period:
    """The times whose events count. Earlier events of a conversation are shown, and not counted."""

    since: float = -math.inf
    until: float = math.inf

    def holds(self, step: Step) -> bool:
        """Return whether a step lies within the period."""
        return self.since <= step.time < self.until


def replay(
    conversations: Iterable[Conversation], judges: Judges, period: Period, report: Report
) -> Generator[None, None, None]:
    """Fill `report`. This yields after each call, so that the caller can show progress."""
    met: set[bytes] = set()
    for conversation in conversations:
        if period != Period():
            own: set[bytes] = set()
            if not any(map(period.holds, steps_of(conversation, Unread(), own))):
                met |= own  # a fork may repeat these under a later time
                continue
        run = _ConversationRun(conversation, judges, report)
        try:
            for step in steps_of(conversation, report.unread, met):
                if step.time < period.until:
                    run.show(step, is_counted=period.holds(step))
                    if step.kind is EventKind.PRE_TOOL:
                        yield
        finally:  # after Ctrl-C too
            run.add_to_report()


class _ConversationRun:
    """One conversation, going past the judges."""

    def __init__(self, conversation: Conversation, judges: Judges, report: Report) -> None:
        self._conversation, self._judges, self._report = conversation, judges, report
        self._variables = variables_for(conversation.agent, conversation.project)
        self._calls = 0
        # The texts in these two are not fully masked yet.
        self._stops: list[Stop] = []
        self._failures: Counter[str] = Counter()

    def show(self, step: Step, *, is_counted: bool) -> None:
        """Show the judges a step, and note their answer."""
        answer = self._judges.answer(self._conversation.agent, step.payload, self._variables)
        if answer.failures:
            self._failures[excerpt("; ".join(dict.fromkeys(answer.failures)))] += 1
        if not is_counted:
            return
        objection = answer.strictest()
        if step.kind is EventKind.PRE_TOOL:
            self._calls += 1
            if objection:
                self._stops.append(self._stop(step, objection))
            if approvals := self._report.approvals:
                event = adapter_of(self._conversation.agent).parse(step.payload)
                is_approved = answer.has_approval and not objection and not answer.failures
                approvals.count(is_shell=event.tool == "Bash", is_approved=is_approved)
        elif objection:
            self._report.other_stops[step.kind] += 1

    def _stop(self, step: Step, objection: Json) -> Stop:
        adapter = adapter_of(self._conversation.agent)
        event = adapter.parse(step.payload)
        can_ask = adapter.can_ask(event) and not step.is_headless
        rule, *other_rules = objection["rules"] or [None]
        return Stop(
            agent=self._conversation.agent,
            conversation=self._conversation.id,
            time=time_text(step.time),
            decision=objection["decision"],
            nobody_to_ask=objection["decision"] == "ask" and not can_ask,
            judge=objection["judge"],
            rule=rule,
            other_rules=other_rules,
            reason=excerpt(objection["reason"]),
            tool=excerpt(event.tool or ""),
            call=excerpt(_summary(event)),
        )

    def add_to_report(self) -> None:
        """Mask what was noted, and add it. To find the secrets, the files are read once more."""
        conversation, report = self._conversation, self._report
        quotes_text = self._stops or self._failures
        mask = Masker(_all_steps(conversation) if quotes_text else ()).masked
        for cause, count in self._failures.items():
            report.failures[mask(cause)] += count
        if self._calls:
            stops = [replace(s, reason=mask(s.reason), call=mask(s.call)) for s in self._stops]
            where = (conversation.project, conversation.files[0].path)
            names = (conversation.agent, conversation.id, time_text(conversation.started))
            report.conversations.append(ConversationCounts(*names, *where, self._calls, stops))


def _all_steps(conversation: Conversation) -> Iterator[Step]:
    """Read a conversation with all that it repeats of others, and without counting anything."""
    return steps_of(conversation, Unread(), set())


def _summary(event: ToolCallEvent) -> str:
    """Return what a call acts on: its command, its files or its URLs, or else all its input."""
    for key in ("file_paths", "urls", TOOL_INPUT_KEYS.get(event.tool or "")):
        if key and (target := event.input.get(key)):
            return " ".join(map(as_text, target if isinstance(target, list) else [target]))
    return as_text(event.input)
