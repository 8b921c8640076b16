"""Showing recorded events to other judges."""

import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import Any

from acp_adapters.registry import ADAPTERS
from acp_contract import ToolCallEvent
from acp_core.judges import load_judge
from acp_core.recorder import LedgerError, history
from acp_core.recorder.recording import said
from acp_core.recorder.scrub import MARKER
from acp_core.recorder.vault import Vault
from acp_core.runtime.contained import contained
from acp_core.runtime.judging import steps, unloadable
from acp_core.runtime.tally import Tally


def changes(
    records: Iterable[dict[str, Any]],
    vault: Vault,
    judges: Sequence[str],
    seconds: float,
    counts: Counter[str],
) -> Iterator[dict[str, Any]]:
    """As in a hook, each event gets a process of its own, in which the judges are loaded."""
    broken = tuple(map(unloadable, judges))
    with tempfile.TemporaryDirectory() as memory:
        load = partial(load_judge, beside=judges, memory=memory)
        for record in records:
            payload, summary = history.content(vault, record)
            if payload is None or payload["native"] is None:
                counts["skipped"] += 1
                continue
            event, tally = _event(payload), Tally()
            work = steps(ADAPTERS.get(event.meta.agent), judges, event, load)
            if not contained(work, tally, monotonic() + seconds):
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
    """Each secret comes back as a token of its own, so that a guard can still follow it."""
    text = json.dumps([payload["event"], payload["native"]])
    event, native = json.loads(re.sub(MARKER, r"sk-\1\1\1", text))
    return replace(ToolCallEvent.from_dict(event), native=native)
