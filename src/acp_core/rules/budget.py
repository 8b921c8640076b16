"""A bound on the work of reading and matching rules, so that no file or call can outlast the hook.

Work is counted in steps of about a microsecond, and not timed: a busy machine answers the same.
"""

from __future__ import annotations

from contextlib import contextmanager
from contextvars import ContextVar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


class OverBudgetError(Exception):
    """A piece of work has used all the steps that it was given."""


class Budget:
    """The steps that are left for one file, or for one owner's rules on one call."""

    def __init__(self, steps: int) -> None:
        self.left = steps
        self._kept = 0
        self._paid_for: set[str] = set()

    @contextmanager
    def for_one_rule(self) -> Iterator[None]:
        """Let `spend` use up to half of what is left, so a costly rule leaves room for the next."""
        self._kept = max(self.left // 2, 0)
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)


_current: ContextVar[Budget | None] = ContextVar("budget", default=None)


def spend(steps: int) -> None:
    """Count work that is about to be done. Raise `OverBudgetError` if there is no room for it."""
    budget = _current.get()
    if budget is not None:
        if budget.left - steps < budget._kept:
            raise OverBudgetError
        budget.left -= steps


def spend_once(name: str, steps: int) -> None:
    """Count work whose result is cached under a name."""
    budget = _current.get()
    if budget is not None and name not in budget._paid_for:
        spend(steps)
        budget._paid_for.add(name)
