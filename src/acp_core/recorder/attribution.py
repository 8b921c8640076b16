"""Which judge and which rules are behind a call's decision, as a record names them."""

from __future__ import annotations

from acp_adapters.values import same
from acp_contract import ABSENT, Decision, Verdict
from acp_core.judges.public_name import public_name
from acp_core.runtime.call import Failure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from acp_contract import ToolCallEvent
    from acp_core.judges.spec import Spec
    from acp_core.recorder import Record
    from acp_core.runtime.call import Tally

_MAX_RULES = 20


def attribution(tally: Tally, event: ToolCallEvent, specs: Iterable[Spec]) -> Record:
    """Return the `judge`, `rules`, `alerts` and `failure` of a record. Any of them may be empty.

    The judge is the first one behind the decision, or else the first that failed or alerted.
    """
    final = tally.verdict()
    deciding, alerting, failing = [], [], []
    for judge, finding in tally.by_judge:
        if isinstance(finding, Failure):
            failing.append(judge)
        elif _is_behind(finding, final, event):
            deciding.append((judge, finding))
        elif finding.rule and _only_alerts(finding, event):
            alerting.append((judge, finding))
    judges = [*(judge for judge, _ in deciding), *failing, *(judge for judge, _ in alerting)]
    return {
        "judge": next(filter(None, judges), None),
        "rules": _rules_of(deciding),
        "alerts": _rules_of(alerting),
        "failure": _what_failed(tally, specs),
    }


def _what_failed(tally: Tally, specs: Iterable[Spec]) -> str:
    """Return the start of a failure's cause. The rest may quote the call, so it is encrypted."""
    cause = tally.cause()
    for spec in specs:
        cause = cause.replace(f"the judge {spec.label} ", f"the judge {public_name(spec)} ")
    return cause.partition(": ")[0]


def said(verdict: Verdict, event: ToolCallEvent) -> str:
    """Return the verdict in a word: deny, ask, rewrite, redact or allow."""
    if verdict.decision is not Decision.ALLOW:
        return verdict.decision.value
    if verdict.mutated_input is not None and not same(verdict.mutated_input, event.input):
        return "rewrite"
    redacts = verdict.mutated_output is not ABSENT
    return "redact" if redacts and not same(verdict.mutated_output, event.response) else "allow"


def _is_behind(verdict: Verdict, final: Verdict, event: ToolCallEvent) -> bool:
    """Return whether one judge's verdict has a part in the final one."""
    if final.decision is not Decision.ALLOW:
        return verdict.decision is final.decision
    if verdict.approve:
        return bool(final.approve)
    return not _only_alerts(verdict, event)


def _only_alerts(verdict: Verdict, event: ToolCallEvent) -> bool:
    """Return whether a verdict lets the agent go on just as it would have."""
    return said(verdict, event) == "allow" and not (verdict.approve or verdict.keep_working)


def _rules_of(verdicts: list[tuple[str, Verdict]]) -> list[str]:
    """Return the rules that some verdicts name, once each."""
    rules = dict.fromkeys(verdict.rule for _, verdict in verdicts if verdict.rule)
    return list(rules)[:_MAX_RULES]
