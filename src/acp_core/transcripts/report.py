"""What a replay found, and its figures."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime

from acp_adapters.transcripts.reader import Json
from acp_core.transcripts.records import Unread


@dataclass(frozen=True)
class Stop:
    """A call that a judge asked about or denied. Its texts are masked."""

    agent: str
    conversation: str
    time: str
    decision: str
    nobody_to_ask: bool
    """Whether it is an ask that the host, in the conversation's mode, would have made a block."""
    judge: str
    rule: str | None
    """The strictest of the policy's rules that fired. None for another judge."""
    other_rules: list[str]
    reason: str
    tool: str
    call: str


@dataclass
class ConversationCounts:
    """One conversation that had a call to count."""

    agent: str
    id: str
    started: str
    project: str
    file: str
    calls: int = 0
    stops: list[Stop] = field(default_factory=list)


@dataclass
class Approvals:
    """How many calls the judges approved."""

    calls: int = 0
    approved_calls: int = 0
    shell_commands: int = 0
    approved_shell_commands: int = 0

    def count(self, *, is_shell: bool, is_approved: bool) -> None:
        """Count one call."""
        self.calls += 1
        self.approved_calls += is_approved
        self.shell_commands += is_shell
        self.approved_shell_commands += is_shell and is_approved


@dataclass
class Report:
    """All that a replay has found so far."""

    conversations: list[ConversationCounts] = field(default_factory=list)
    other_stops: Counter[str] = field(default_factory=Counter)
    """How many prompts and results a judge objected to, by the kind of event."""
    failures: Counter[str] = field(default_factory=Counter)
    """On how many events a judge failed, by the cause."""
    unread: Unread = field(default_factory=Unread)
    interrupted: bool = False
    approvals: Approvals | None = None
    """None without `--may-approve`."""

    def to_dict(self) -> Json:
        """Return the report as `--json` prints it. Rules and conversations come worst first."""
        calls = sum(each.calls for each in self.conversations)
        stops = [stop for each in self.conversations for stop in each.stops]
        by_stops = sorted(self.conversations, key=lambda each: -len(each.stops))
        return {
            "assumes_yes": True,
            "interrupted": self.interrupted,
            "conversations": len(self.conversations),
            "calls": calls,
            **_figures(stops, calls),
            **({"approvals": asdict(self.approvals)} if self.approvals else {}),
            "stopped_prompts": self.other_stops["prompt_submit"],
            "stopped_results": self.other_stops["post_tool"],
            "failed": self.failures.total(),
            "failures": [{"cause": cause, "events": n} for cause, n in self.failures.most_common()],
            "unread": asdict(self.unread),
            "by_rule": _by_rule(stops, calls),
            "by_conversation": [vars(each) | _figures(each.stops, each.calls) for each in by_stops],
            "stopped_calls": list(map(asdict, stops)),
        }


def time_text(seconds: float) -> str:
    """Return a time as `2026-01-31T09:00:00Z`."""
    return datetime.fromtimestamp(max(int(seconds), 0), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _figures(stops: Sequence[Stop], calls: int) -> Json:
    denies = sum(stop.decision == "deny" for stop in stops)
    counts = {"stops": len(stops), "asks": len(stops) - denies, "denies": denies}
    rates = {name: round(1000 * n / calls, 2) if calls else 0.0 for name, n in counts.items()}
    return counts | {"nobody_to_ask": sum(stop.nobody_to_ask for stop in stops), "per_1000": rates}


def _by_rule(stops: Sequence[Stop], calls: int) -> list[Json]:
    """Group stops by the policy's rule, or for another judge by its reason."""
    groups: dict[tuple[str, str | None, str | None], list[Stop]] = {}
    for stop in stops:
        key = (stop.judge, stop.rule, None if stop.rule else stop.reason)
        groups.setdefault(key, []).append(stop)
    rows = []
    for (judge, rule, reason), members in sorted(groups.items(), key=lambda item: -len(item[1])):
        names = {"judge": judge, "rule": rule, "reason": reason}
        rows.append(names | _figures(members, calls) | {"examples": _examples(members)})
    return rows


def _examples(stops: Sequence[Stop]) -> list[Json]:
    """Return up to three different calls, from different conversations where there are such."""
    distinct = {stop.call: stop for stop in reversed(stops)}.values()
    one_each = {stop.conversation: stop for stop in distinct}.values()
    chosen = {stop.call: stop for stop in (*one_each, *distinct)}
    return [asdict(stop) for stop in list(chosen.values())[:3]]
