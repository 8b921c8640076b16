"""The values that the pipeline passes from step to step: the call, and its tally of findings."""

from __future__ import annotations

from dataclasses import replace

from acp_contract import ABSENT, Decision, Verdict
from acp_contract._hosts import CONTINUING_MOMENTS
from acp_core import remedies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import TypeAlias

    from acp_adapters.base import Adapter
    from acp_contract import ToolCallEvent
    from acp_core.runtime.settings import Settings

    Report = Callable[["Verdict | Failure"], None]
    """Takes each verdict or failure as soon as it is known, so that a later crash loses none."""
    Finding: TypeAlias = "Verdict | Failure | NextJudge"
    """What isolated work can send to the process that waits for it."""

_STRICTEST_FIRST = (Decision.DENY, Decision.ASK, Decision.ALLOW)
_MAX_CAUSES = 3


class HookCall:
    """One parsed call of a hook. Only its tallies change once the judges have started."""

    def __init__(
        self,
        adapter: Adapter,
        settings: Settings,
        event: ToolCallEvent,
        tally: Tally,
        *,
        is_readable: bool,
    ) -> None:
        self.adapter, self.settings, self.event, self.tally = adapter, settings, event, tally
        self.is_readable = is_readable
        """False if the payload could not be read. The event is then only a stand-in."""
        self.is_shadow = settings.shadow and not adapter.ALLOW_APPROVES
        """Whether the host gets no objection, whatever the judges say."""
        self.shadow_tally: Tally | None = None
        """The findings of the judges of `--shadow-judge`, once they have run."""

    @property
    def can_continue(self) -> bool:
        """Whether the event ends a turn or a subagent, where a judge may want more work."""
        return self.event.meta.moment in CONTINUING_MOMENTS

    @property
    def timeout_ms(self) -> int:
        """The deadline. The end of a turn has its own, since a judge may run tests there."""
        return self.settings.turn_end_timeout_ms if self.can_continue else self.settings.timeout_ms


class Failure:
    """Something that kept a judge from giving a verdict, and what the user can do about it."""

    def __init__(
        self, cause: str, remedy: str = remedies.MEND_JUDGE, error: BaseException | None = None
    ) -> None:
        self.cause, self.remedy, self.error = cause, remedy, error


class NextJudge:
    """A marker among the findings: those after it come from the judge with this label.

    It is sent only if the call is recorded, so that the record can name the judge.
    """

    def __init__(self, label: str) -> None:
        self.label = label


class Tally:
    """The verdicts and the failures of a call so far, which it folds into one verdict."""

    def __init__(self) -> None:
        self._verdicts: list[Verdict] = []
        self.failures: list[Failure] = []
        self.notices: list[str] = []
        """What the runtime itself has to tell the person."""
        self.judge = ""
        """The label of the judge that is running, if the call is recorded."""
        self.by_judge: list[tuple[str, Verdict | Failure]] = []
        """Each verdict and failure, with the label of its judge. The runtime's own have none."""

    def add(self, finding: Finding) -> None:
        """Add a verdict or a failure, or note which judge is next. This method is a `Report`."""
        if isinstance(finding, NextJudge):
            self.judge = finding.label
            return
        self.by_judge.append((self.judge, finding))
        if isinstance(finding, Failure):
            self.failures.append(finding)
        else:
            self._verdicts.append(finding)

    def fail(self, cause: str, remedy: str = remedies.MEND_JUDGE) -> None:
        """Add a failure."""
        self.add(Failure(cause, remedy))

    def drop_keep_working(self) -> None:
        """Take `keep_working` out of every verdict so far."""
        self._verdicts = [replace(verdict, keep_working=None) for verdict in self._verdicts]

    def count(self, decision: Decision) -> int:
        """Return how many verdicts have this decision."""
        return sum(verdict.decision is decision for verdict in self._verdicts)

    def cause(self) -> str:
        """Return the first few causes of failure as one text, which is empty if nothing failed."""
        causes = list(dict.fromkeys(failure.cause for failure in self.failures))
        text = "; ".join(causes[:_MAX_CAUSES])
        if len(causes) > _MAX_CAUSES:
            text += f"; and {len(causes) - _MAX_CAUSES} more"
        return text

    def remedy(self) -> str:
        """Return the remedy of each kind of failure, once."""
        return " ".join(dict.fromkeys(failure.remedy for failure in self.failures))

    def verdict(self) -> Verdict:
        """Return the strictest decision with its reasons, and the last rewrite and redaction."""
        verdicts = self._verdicts
        decisions = {verdict.decision for verdict in verdicts}
        decision = next((d for d in _STRICTEST_FIRST if d in decisions), Decision.ALLOW)
        inputs = [v.mutated_input for v in verdicts if v.mutated_input is not None]
        outputs = [v.mutated_output for v in verdicts if v.mutated_output is not ABSENT]
        allows = [v for v in verdicts if v.decision is Decision.ALLOW]
        return Verdict(
            decision,
            reason=joined(v.reason for v in verdicts if v.decision is decision),
            mutated_input=inputs[-1] if inputs else None,
            mutated_output=outputs[-1] if outputs else ABSENT,
            additional_context=joined(v.additional_context for v in verdicts),
            user_message=joined(v.user_message for v in verdicts),
            keep_working=joined((v.keep_working or "").strip() for v in allows),
            approve=True if self._is_approved() else None,
            rule=next((v.rule for v in verdicts if v.rule and v.decision is decision), None),
        )

    def _is_approved(self) -> bool:
        """Return whether a verdict approves the call, and nothing objected or failed."""
        if self.failures or self.count(Decision.ALLOW) < len(self._verdicts):
            return False
        return any(verdict.approve for verdict in self._verdicts)


def joined(texts: Iterable[str | None]) -> str | None:
    """Return each distinct text on a line of its own, or None if there is no text."""
    return "\n".join(dict.fromkeys(filter(None, texts))) or None
