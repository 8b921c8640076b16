"""The latest stops, for `acp status`: from the policy's memory, and from the ledger."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from acp_core.policy import state, stop_history
from acp_core.recorder import DATABASE_NAME, LedgerError, missing_extra
from acp_core.storage import faults

# `acp status` must be instant, so it looks no further back than this in a ledger.
_RECORDS_READ = 2000
_OUTCOME_OF_POLICY = {"asked": "asked", "blocked": "blocked", "denied": "blocked"}


@dataclass(frozen=True)
class Stop:
    """A call that was stopped or, in shadow, would have been."""

    at: float
    agent: str
    outcome: str
    """blocked, asked, would block or would ask."""
    rule: str
    call: str


def recent_stops(
    memories: list[str], ledgers: list[str], count: int
) -> tuple[list[Stop], list[str]]:
    """Return the last `count` stops in some data folders, and why any folder could not be read."""
    stops, problems = list[Stop](), []
    for folder in memories:
        try:
            stops += islice(_of_policy(folder), count)
        except faults.ERRORS as error:
            cause = faults.describe(error, os.path.join(folder, state.NAME))
            problems.append(f"{cause}. {faults.remedy_for(error)}")
    for folder in ledgers:
        try:
            stops += _of_other_judges(folder, count)
        except ImportError as error:
            problems.append(str(missing_extra(error)))
        except LedgerError as error:
            problems.append(f"{error}. {error.remedy}".strip())
    return sorted(stops, key=lambda stop: -stop.at)[:count], problems


def _of_policy(folder: str) -> Iterator[Stop]:
    """Yield the stops that the policy remembers, the newest first."""
    for record in stop_history.records_in(folder):
        # A hook of the first release kept only the level.
        outcome = record.outcome or {"deny": "denied", "ask": "asked"}.get(record.level)
        if outcome in _OUTCOME_OF_POLICY:
            rule = record.hits[0].rule if record.hits else record.reasons.partition(":")[0]
            agent, call = record.conversation.partition(":")[0], record.shown or record.tool
            yield Stop(record.at, agent, _OUTCOME_OF_POLICY[outcome], rule, call)


def _of_other_judges(folder: str, count: int) -> list[Stop]:
    """Return a ledger's last stops, apart from those that the policy remembers itself."""
    from acp_core.recorder import history, store
    from acp_core.recorder.judgement import judgements
    from acp_core.recorder.vault import Vault

    stops: list[Stop] = []
    if not os.path.exists(os.path.join(folder, DATABASE_NAME)):
        return stops
    with store.opened(folder) as ledger:
        for record in history.all_events(islice(ledger.lines(backwards=True), _RECORDS_READ)):
            for each in judgements(record):
                is_policys = re.match(r"policy($|[: ])", each.judge) and not each.failure
                if not each.is_stop or (is_policys and not each.is_shadow):
                    continue
                outcome = "asked" if each.delivered == "asks" else "blocked"
                if each.is_shadow:
                    outcome = "would " + outcome.removesuffix("ed")
                rule = each.rules[0] if each.rules else history.in_place_of_rule(each.judge)
                call = history.content(Vault(ledger), record)[1]
                stops.append(Stop(_seconds(record["ts"]), record["agent"], outcome, rule, call))
            if len(stops) >= count:
                break
    return stops


def _seconds(timestamp: str) -> float:
    try:
        return datetime.fromisoformat(timestamp).timestamp()
    except ValueError:  # the record has been edited, which `acp ledger verify` reports
        return 0
