"""What the HTML report says of the chain: in its banner, and on each record that has a problem."""

from collections import defaultdict
from typing import Any, NamedTuple

from acp_core.recorder import history
from acp_core.recorder.store import Ledger
from acp_core.recorder.verify import MEANINGS, Result

_MAX_PROBLEMS = 20
# The other kinds of finding are about a record that is absent, or about a line and not a number.
_FINDINGS_ON_RECORDS = ("edited", "reordered", "rewritten")


class _Problem(NamedTuple):
    text: str
    seq: int | None
    """The record that the banner links to."""


class ChainStatus:
    """The result of verifying a ledger, with each problem traced to the records that it concerns.

    `anchors` are the heads that the user gave.
    """

    def __init__(self, ledger: Ledger, checked: Result, anchors: list[dict[str, Any]]) -> None:
        self._checked = checked
        self._anchored = max((anchor["seq"] for anchor in anchors), default=None)
        self._problems: list[_Problem] = []
        self._by_record: dict[int, list[str]] = defaultdict(list)
        self._lost_keys: set[str] = set()
        self._add_findings()
        self._add_errors(ledger)

    def _add_findings(self) -> None:
        for finding in self._checked.findings:
            text = f"{finding.kind.capitalize()}: {finding.text}"
            if finding.kind not in _FINDINGS_ON_RECORDS:
                self._problems.append(_Problem(text, None))
                continue
            self._problems.append(_Problem(text, finding.first))
            for seq in range(finding.first, finding.last + 1):
                self._by_record[seq].append(finding.text)

    def _add_errors(self, ledger: Ledger) -> None:
        codes_by_line: dict[int, list[str]] = defaultdict(list)
        for each in self._checked.errors + self._checked.warnings:
            codes_by_line[each["line"]].append(each["code"])
        for code in codes_by_line.pop(0, ()):  # these are about the ledger as a whole
            self._problems.append(_Problem(f"The ledger: {MEANINGS[code]}", None))
        if not codes_by_line:
            return
        # In a broken chain, a line's number is no longer its record's.
        for number, (_, line) in enumerate(ledger.lines(), 1):
            if number in codes_by_line:
                self._add_line(number, history.parsed(line), codes_by_line[number])

    def _add_line(self, number: int, record: dict[str, Any], codes: list[str]) -> None:
        meanings = [MEANINGS[code] for code in codes]
        seq = record.get("seq")
        if type(seq) is not int:
            self._problems.append(_Problem(f"Line {number}: {'; '.join(meanings)}", None))
            return
        self._problems.append(_Problem(f"Record {seq}: {'; '.join(meanings)}", seq))
        self._by_record[seq] += meanings
        if "KEY_MISSING" in codes:  # it is reported once for a whole conversation
            self._lost_keys.add(record["key"])

    def problems_of(self, record: dict[str, Any]) -> list[str]:
        """Return what is wrong with one event's record."""
        found = list(self._by_record.get(record["seq"], ()))
        if record["key"] in self._lost_keys:
            found.append(MEANINGS["KEY_MISSING"])
        return list(dict.fromkeys(found))

    def banner(self) -> dict[str, Any]:
        """Return the data of the banner at the top of the page."""
        checked = self._checked
        if not checked.ok:
            state = "broken"
        elif checked.warnings:
            state = "incomplete"
        else:
            state = "intact"
        return {
            "state": state,
            "records": checked.records,
            "key_id": checked.key_id,
            "head": str((checked.head or {}).get("hash"))[:16],
            "anchored": self._anchored,
            "stopped": checked.stopped,
            "problems": [problem._asdict() for problem in self._problems[:_MAX_PROBLEMS]],
            "more_problems": len(self._problems[_MAX_PROBLEMS:]),
        }
