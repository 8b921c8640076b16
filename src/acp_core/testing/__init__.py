"""Test a guard on every host: describe an action once, and assert what each would do.

    guard = Guard("guard.py", agents="all")

    def test_a_recursive_delete_is_blocked():
        guard.shell("rm -rf build").assert_blocked()

Each host's real payload goes to the real hook command. The action itself is never carried out.
"""

from acp_core.testing.guard import Guard
from acp_core.testing.outcomes import Outcome, Outcomes

__all__ = ["Guard", "Outcome", "Outcomes"]
