"""`acp replay --transcripts`: showing judges the conversations that agents keep on disk.

`finding` groups files into conversations, `reading` gives the steps of each, `judges` shows a step
to the judges in `worker`, and `replay` counts their answers in a `report`. None is public API.
"""


class ReplayError(Exception):
    """A replay cannot start, for a reason that the message states in full."""
