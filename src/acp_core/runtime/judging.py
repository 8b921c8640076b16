"""Showing an event to the judges, one target at a time."""

from __future__ import annotations

from dataclasses import replace

from acp_adapters.base import listed_targets
from acp_adapters.registry import ADAPTERS
from acp_adapters.values import copied, same
from acp_contract import ABSENT, Decision, EventKind, Verdict
from acp_core.judges import load_judge
from acp_core.runtime.answers import checked, failed
from acp_core.runtime.tally import Tally

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from acp_adapters.base import Adapter
    from acp_contract import ToolCallEvent
    from acp_core.judges import Judge
    from acp_core.runtime.tally import Failure


def judge_event(judge: Judge, event: ToolCallEvent) -> Verdict:
    """Show `judge` every target of the event, and return the strictest verdict.

    If the judge fails and no deny or ask was reached, its error is raised.
    """
    tally = Tally(steps(ADAPTERS.get(event.meta.agent), [judge], event))
    verdict = tally.verdict()
    if verdict.decision is Decision.ALLOW and tally.failures and tally.failures[0].error:
        raise tally.failures[0].error
    return verdict


def steps(
    adapter: Adapter | None, judges: Sequence[Judge | str], event: ToolCallEvent
) -> Iterator[Verdict | Failure]:
    """Each verdict and failure as it comes. One failure does not hide a later deny."""
    current = event
    for entry in judges:
        name = f"the judge {entry if isinstance(entry, str) else getattr(entry, '__name__', '')}"
        try:
            judge = load_judge(entry) if isinstance(entry, str) else entry
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            yield from failed(f"{name} cannot be loaded", error, event)
            continue
        for step in _judge_targets(name.strip(), judge, current, _targets(adapter, current)):
            yield step
            if not isinstance(step, Verdict):
                continue
            if step.mutated_output is not ABSENT and event.event is EventKind.POST_TOOL:
                current = replace(current, response=step.mutated_output)
            if step.mutated_input is not None and event.event is EventKind.PRE_TOOL:
                current = (
                    adapter.rewritten(event, step.mutated_input)
                    if adapter
                    else replace(event, input=step.mutated_input)
                )


def _targets(adapter: Adapter | None, event: ToolCallEvent) -> list[dict[str, Any]]:
    # The judge gets a copy. Were it to edit the original, its rewrite would look like no change.
    event = replace(event, input=copied(event.input))
    return adapter.targets(event) if adapter else listed_targets(event)


def _judge_targets(
    name: str, judge: Judge, event: ToolCallEvent, targets: list[dict[str, Any]]
) -> Iterator[Verdict | Failure]:
    response, loop = event.response, None
    for target in targets:
        try:
            answer = judge(replace(event, input=dict(target), response=copied(response)))
            if hasattr(answer, "__await__"):
                from acp_core.runtime.awaiting import Loop

                loop = loop or Loop()
                answer = loop.wait(answer)
            verdict = checked(answer)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            yield from failed(f"{name} failed", error, event)
            continue
        if verdict.mutated_output is not ABSENT and event.event is EventKind.POST_TOOL:
            response = verdict.mutated_output
        yield verdict if len(targets) == 1 else _without_rewrite(verdict, event, target)
    if loop:
        loop.close()


def _without_rewrite(verdict: Verdict, event: ToolCallEvent, target: dict[str, Any]) -> Verdict:
    """One target's new input cannot be put back into a call that has several."""
    if verdict.mutated_input is None:
        return verdict
    if same(verdict.mutated_input, target) or verdict.decision is Decision.DENY:
        return replace(verdict, mutated_input=None)
    if event.event is not EventKind.PRE_TOOL:
        return verdict
    reason = (
        "A guardrail rewrote this call, and a call with several targets cannot be rewritten. "
        "Make one call for each target."
    )
    return replace(verdict, decision=Decision.DENY, reason=reason, mutated_input=None)
