"""Counting calls and stops by rule, agent and day, from the records' fields in the clear."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from acp_core.recorder.history import Filter, is_notable, lacks_rule
from acp_core.recorder.judgement import Judgement, judgements
from acp_core.recorder.pairing import Pairing

COUNTS = ("stops", "would_stop", "alerts", "failures", "other")
"""What is counted of the judges' findings. `other` is a rewrite, or else what stopped nothing."""
_NOISE = "noise"
"""An event that was stopped or would have been. One that is both counts once."""


class _Source(NamedTuple):
    """Where a finding comes from: a rule, or else a judge. Either may be unknown."""

    rule: str = ""
    judge: str = ""


def statistics(records: Iterable[dict[str, Any]], wanted: Filter) -> dict[str, Any]:
    """Return the totals of some events, and their rows by rule, by agent and by day.

    The records come oldest first. The decisions, outcomes and rules of `wanted` narrow the
    findings, and not the calls, so that a rate is still one of all calls.
    """
    pairing = Pairing()
    by_source = defaultdict[_Source, Counter[str]](Counter)
    by_agent_and_day = defaultdict[tuple[str, str], Counter[str]](Counter)
    for record in filter(wanted.covers, records):
        event, is_new = pairing.event_of(record)
        counts = by_agent_and_day[record["agent"], event.day]
        if is_new and record["event_kind"] == "pre_tool":
            counts["calls"] += 1
        for kind, source in _wanted_findings(record, wanted):
            if event.is_first(kind):
                counts[kind] += 1
            if event.is_first((kind, source)):
                by_source[source][kind] += 1
    total = Counter[str]()
    by_agent = defaultdict[str, Counter[str]](Counter)
    by_day = defaultdict[str, Counter[str]](Counter)
    for (agent, day), counts in by_agent_and_day.items():
        for sums in (total, by_agent[agent], by_day[day]):
            sums.update(counts)
    return {
        **_with_calls(total),
        "rules": [
            {"rule": rule or None, "judge": judge or None, **_figures(counts, total["calls"])}
            for (rule, judge), counts in sorted(by_source.items(), key=_noisiest_first)
        ],
        "agents": [
            {"agent": agent, **_with_calls(counts)}
            for agent, counts in sorted(by_agent.items(), key=_noisiest_first)
        ],
        "days": [{"day": day, **_with_calls(by_day[day])} for day in sorted(by_day)],
    }


def _wanted_findings(record: dict[str, Any], wanted: Filter) -> list[tuple[str, _Source]]:
    """Return the findings of a record that the filter lets through."""
    notable = list(filter(is_notable, judgements(record)))
    if not notable or not wanted.matches_judgements(record):
        return []
    return [
        (kind, source)
        for judgement in notable
        for kind, source in _findings(judgement)
        if (wanted.wants_rule(source.rule) if source.rule else wanted.wants_judge(source.judge))
    ]


def _findings(judgement: Judgement) -> Iterator[tuple[str, _Source]]:
    """Yield each count that a judgement adds to, with the rule or the judge behind it."""
    for rule in judgement.alerts:
        yield "alerts", _Source(rule)
    has_objection = judgement.decision != "allow" or bool(judgement.rules)
    if judgement.failure:
        # A record names one judge. Beside an objection, that may not be the one that failed.
        yield "failures", _Source(judge="" if has_objection else judgement.judge)
    sources = [_Source(rule) for rule in judgement.rules]
    if lacks_rule(judgement):
        sources = [_Source(judge=judgement.judge)]
    for source in sources:
        if judgement.is_stop:
            yield "would_stop" if judgement.is_shadow else "stops", source
            yield _NOISE, source
        elif has_objection:
            yield "other", source


def _noisiest_first(row: tuple[Any, Counter[str]]) -> tuple[Any, ...]:
    name, counts = row
    return *(-counts[kind] for kind in (_NOISE, "alerts", "failures", "other", "calls")), name


def _with_calls(counts: Counter[str]) -> dict[str, Any]:
    return {"calls": counts["calls"], **_figures(counts, counts["calls"])}


def _figures(counts: Counter[str], calls: int) -> dict[str, Any]:
    rate = round(1000 * counts[_NOISE] / calls, 2) if calls else None
    return {**{kind: counts[kind] for kind in COUNTS}, "per_1000_calls": rate}
