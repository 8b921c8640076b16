"""Deciding whether the rules with `decision = "approve"` cover all of a call.

A rule that stops a call acts on a suspicion. An approval needs certainty, so each module here is an
allowlist, and raises `NotApprovedError` for whatever it does not know.
"""


class NotApprovedError(Exception):
    """A call is not approved. The message says why."""
