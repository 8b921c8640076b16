"""Showing recorded events to other judges."""

import json
import os
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING, Any

from acp_adapters.registry import ADAPTERS
from acp_contract import ToolCallEvent
from acp_core.judges import LoadOptions
from acp_core.judges.spec import Spec
from acp_core.recorder import LedgerError, history
from acp_core.recorder.attribution import said
from acp_core.recorder.vault import Vault
from acp_core.runtime.call import Tally
from acp_core.runtime.isolation import run_isolated
from acp_core.runtime.judging import cannot_be_loaded, run_judges
from acp_core.secrets.markers import LEDGER_MARKER

if TYPE_CHECKING:
    from acp_core.judges import Analyser, Loader


def changes(
    records: Iterable[dict[str, Any]],
    vault: Vault,
    judges: Sequence[Spec],
    load_judge: "Loader",
    analyse: "Analyser | None",
    seconds: float,
    counts: Counter[str],
) -> Iterator[dict[str, Any]]:
    """Yield each recorded decision that the judges would change, and add to the `counts`.

    As in a hook, each event gets a process of its own, in which the judges are loaded. The
    ledger keeps no effects, so `analyse` works them out anew there.
    """
    broken = tuple(map(cannot_be_loaded, judges))
    with tempfile.TemporaryDirectory() as memory:
        options = LoadOptions(beside=judges, memory=memory, hook_pid=os.getpid())
        for record in records:
            payload, summary = history.content(vault, record)
            if payload is None or payload["native"] is None:
                counts["skipped"] += 1
                continue
            event, tally = _event(payload), Tally()
            adapter = ADAPTERS.get(event.meta.agent)
            work = partial(
                run_judges,
                adapter,
                judges,
                event,
                load_judge=load_judge,
                options=options,
                analyse=analyse,
            )
            if not run_isolated(work, tally, monotonic() + seconds).in_time:
                tally.fail(f"the judge timed out after {seconds * 1000:.0f} ms")
            if not counts["replayed"] and any(f.cause.startswith(broken) for f in tally.failures):
                raise LedgerError(tally.cause())
            verdict = tally.verdict()
            was = _word(record["decision"], "failure" in record)
            now = _word(said(verdict, event), bool(tally.failures))
            counts.update(replayed=1, changed=was != now, failed=bool(tally.failures))
            if was != now:
                why = tally.cause() or verdict.user_message or verdict.reason or ""
                facts = ("seq", "ts", "agent", "session_id", "event_kind", "tool_name")
                yield {
                    **{key: record.get(key) for key in facts},
                    "was": was,
                    "now": now,
                    "summary": summary,
                    "why": why,
                }


def _word(decision: str, failed: bool) -> str:
    return "failed" if failed and decision == "allow" else decision


def _event(payload: dict[str, Any]) -> ToolCallEvent:
    """Return a record's event. Each secret becomes a made-up token, which a guard can follow."""
    text = json.dumps([payload["event"], payload["native"]])
    event, native = json.loads(re.sub(LEDGER_MARKER, r"sk-\1\1\1", text))
    return replace(ToolCallEvent.from_dict(event), native=native)
