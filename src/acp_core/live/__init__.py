"""Running a real agent offline against a scripted model. Not public API.

`acp verify` and `nox -s live` are built on it.
"""


class LiveError(Exception):
    """An agent could not be run. The message says why."""


class IsolationError(LiveError):
    """This machine cannot isolate an agent."""
