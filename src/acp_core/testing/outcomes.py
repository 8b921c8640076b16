"""What each host would do, and assertions about it."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from acp_adapters.samples import Effect
from acp_contract import Decision, Effects, Verdict


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """One action on one host."""

    agent: str
    effect: Effect
    """What the host does. `unguarded` means that it fires no hook for this action."""
    verdict: Verdict | None = None
    """What the judges said, before the host's limits were applied."""
    failure: str | None = None
    tool: str | None = None
    """The tool that the judges saw."""
    text: str = ""
    """The reason that the host was given, or what the model reads in place of a result."""
    why: str = ""
    """Why the effect differs from the verdict, or what else is worth knowing."""
    effects: Effects | None = None
    """With `effects=True`, what the action does before any rewrite, over all its targets."""
    approved: bool = False
    """Whether the host skips its own prompt for this call."""

    @property
    def said(self) -> str:
        """The verdict in a word: allow, deny, ask, rewrite, redact, failed or nothing.

        It is `approve` or `keep_working` for an allow that has that field and changes nothing.
        """
        if self.verdict is None or self.verdict.decision is not Decision.ALLOW:
            return self.verdict.decision.value if self.verdict else "nothing"
        fields = self.verdict.to_dict()
        kinds = [word for key, word in _CHANGES.items() if key in fields]
        return "failed" if self.failure else kinds[0] if kinds else "allow"

    def to_dict(self) -> dict[str, Any]:
        """Return the outcome as JSON."""
        verdict = self.verdict.to_dict() if self.verdict else None
        data = {**vars(self), "verdict": verdict, "said": self.said}
        del data["effects"]
        if not self.approved:
            del data["approved"]
        if self.effects is not None:
            data["effects"] = self.effects.to_dict()
        return data


_CHANGES = {
    "mutated_input": "rewrite",
    "mutated_output": "redact",
    "keep_working": "keep_working",
    "approve": "approve",
}
_UNHINDERED = (("runs", "allow"), ("runs", "approve"), ("stops", "allow"))


def _approves(outcome: Outcome) -> bool:
    return outcome.verdict is not None and outcome.verdict.approve is True


class Outcomes(Mapping[str, Outcome]):
    """The outcome on each host, by its id.

    Every assertion covers each host tried but those in `except_on`. A guard that failed passes none
    of them, so a crash that fails closed is never taken for a deny.
    """

    def __init__(self, action: str, outcomes: list[Outcome]) -> None:
        self._action = action
        self._outcomes = {outcome.agent: outcome for outcome in outcomes}

    def __getitem__(self, agent: str) -> Outcome:
        if agent not in self._outcomes:
            raise KeyError(f'{agent} was not tried: name it in Guard(agents=[...]), or pass "all"')
        return self._outcomes[agent]

    def __iter__(self) -> Iterator[str]:
        return iter(self._outcomes)

    def __len__(self) -> int:
        return len(self._outcomes)

    def __repr__(self) -> str:
        return f"<{self._action}: {', '.join(f'{o.agent} {o.effect}' for o in self.values())}>"

    def assert_allowed(self, *, except_on: Collection[str] = ()) -> None:
        """Assert that the action goes ahead unchanged, or that the turn ends."""
        __tracebackhide__ = True
        self._check(
            "allowed",
            lambda o: o.effect == "unguarded" or (o.effect, o.said) in _UNHINDERED,
            except_on,
        )

    def assert_approved(self, *, except_on: Collection[str] = ()) -> None:
        """Assert that the guard approves the call. A host that takes no approval still prompts."""
        __tracebackhide__ = True
        self._check(
            "approved",
            lambda o: o.effect == "unguarded" or (_approves(o) and o.effect != "blocked"),
            except_on,
        )

    def assert_not_approved(self, *, except_on: Collection[str] = ()) -> None:
        """Assert that the guard gives no approval, whatever else it says."""
        __tracebackhide__ = True
        self._check("left to the host's prompt", lambda o: not _approves(o), except_on)

    def assert_keeps_working(self, text: str = "", *, except_on: Collection[str] = ()) -> None:
        """Assert that the agent is sent back to work, with `text` in what the model reads."""
        __tracebackhide__ = True
        self._check(
            "sent back to work" + (f" with {text!r}" if text else ""),
            lambda o: o.effect == "continues" and text in o.text,
            except_on,
        )

    def assert_blocked(self, reason: str = "", *, except_on: Collection[str] = ()) -> None:
        """Assert that the action is stopped or its result withheld, with `reason` in the reason."""
        __tracebackhide__ = True
        self._check(
            "blocked" + (f" with {reason!r} in the reason" if reason else ""),
            lambda o: o.effect in ("blocked", "withheld") and reason in o.text,
            except_on,
        )

    def assert_asked(self, *, except_on: Collection[str] = ()) -> None:
        """The guard asks. A host that cannot ask blocks it."""
        __tracebackhide__ = True
        self._check(
            "asked about",
            lambda o: o.said == "ask" and o.effect in ("asks", "blocked", "withheld"),
            except_on,
        )

    def assert_rewritten(self, *, except_on: Collection[str] = (), **values: object) -> None:
        """The guard rewrites it to an input with `values`. A host that cannot carry that blocks."""
        __tracebackhide__ = True

        def holds(outcome: Outcome) -> bool:
            new = (outcome.verdict and outcome.verdict.mutated_input) or {}
            carried = outcome.said == "rewrite" and outcome.effect in ("rewritten", "blocked")
            return carried and all(key in new and new[key] == values[key] for key in values)

        self._check("rewritten" + (f" to {values!r}" if values else ""), holds, except_on)

    def assert_redacted(self, secret: str, *, except_on: Collection[str] = ()) -> None:
        """The model reads a result without `secret`."""
        __tracebackhide__ = True
        self._check(
            "redacted",
            lambda o: o.effect in ("redacted", "withheld") and secret not in o.text,
            except_on,
        )

    def _check(self, wanted: str, holds: Callable[[Outcome], bool], skip: Collection[str]) -> None:
        """Fail the test unless `holds` is true on each host that is not skipped."""
        __tracebackhide__ = True
        skip = [skip] if isinstance(skip, str) else skip
        checked = [outcome for outcome in self.values() if outcome.agent not in skip]
        if not checked:
            raise ValueError("except_on leaves no host to check")
        wrong = [outcome for outcome in checked if outcome.failure or not holds(outcome)]
        if not wrong:
            return
        lines = [f"{self._action} should be {wanted}, but:"]
        for outcome in wrong:
            verdict = outcome.verdict.to_dict() if outcome.verdict else None
            said = outcome.said if outcome.said in ("failed", "nothing") else f"{verdict!r}"[:300]
            lines.append(
                f"  {outcome.agent}: {outcome.effect}; judge: {said}. {outcome.why}".rstrip()
            )
        if len(wrong) < len(checked):
            lines.append(f"To accept this, pass except_on={[o.agent for o in wrong]!r}.")
        raise AssertionError("\n".join(lines))
