"""From where a chain breaks to what was done to it."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass
class Finding:
    """One kind of tampering, and the run of records that it affects."""

    kind: str
    """edited, removed, inserted, reordered, cut-off or rewritten"""
    first: int
    last: int
    """The records concerned, by their numbers."""
    text: str


def span(first: int, last: int) -> str:
    """Return "record 3" or "records 3 to 7"."""
    return f"record {first}" if first == last else f"records {first} to {last}"


class Damage:
    """Works out how a chain was tampered with. Its memory grows only with the damage."""

    def __init__(self) -> None:
        self.highest = self._slot = 0
        self._gaps: list[tuple[int, int]] = []
        self._forged: list[tuple[int, int, int]] = []
        self._late: list[list[int]] = []
        self._copies: list[Finding] = []

    def authentic(self, line: int, seq: int) -> None:
        """Note that this line holds the genuine record `seq`."""
        self._slot = seq
        if seq > self.highest:
            if seq > self.highest + 1:
                self._gaps.append((self.highest + 1, seq - 1))
            self.highest = seq
        elif not self._fill(seq):
            text = f"line {line} is a second record {seq}"
            self._copies.append(Finding("inserted", seq, seq, text))
        elif self._late and self._late[-1][1:] == [seq - 1, self.highest]:
            self._late[-1][1] = seq
        else:
            self._late.append([seq, seq, self.highest])

    def forged(self, line: int, seq: int) -> None:
        """A line that the key did not sign. The number that it claims may be false too."""
        self._slot += 1
        self._forged.append((line, seq, self._slot))

    def _fill(self, seq: int) -> bool:
        index = bisect_right(self._gaps, seq, key=lambda gap: gap[0]) - 1
        if index < 0 or seq > self._gaps[index][1]:
            return False
        first, last = self._gaps[index]
        rest = ((first, seq - 1), (seq + 1, last))
        self._gaps[index : index + 1] = [(a, b) for a, b in rest if a <= b]
        return True

    def findings(self, head: int | None) -> Iterator[Finding]:
        """Yield what was done to the chain, which is known to have reached record `head`."""
        end = max(self.highest, self._slot if head is None and self._forged else head or 0)
        if end > self.highest:
            self._gaps.append((self.highest + 1, end))
        for line, claimed, slot in self._forged:
            if seq := next((seq for seq in (claimed, slot) if self._fill(seq)), None):
                yield Finding("edited", seq, seq, f"record {seq} is not as it was signed")
            else:
                text = f"line {line}, after record {slot - 1}, was not signed into this chain"
                yield Finding("inserted", slot, slot, text)
        yield from self._copies
        for first, last, after in self._late:
            text = f"record {after} stands before {span(first, last)}"
            yield Finding("reordered", first, last, text)
        for first, last in self._gaps:
            kind = "cut-off" if last == end else "removed"
            yield Finding(kind, first, last, f"the ledger lacks {span(first, last)}")
