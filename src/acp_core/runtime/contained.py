"""Work other than a hook's own judging, under a deadline."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_contract import Verdict
    from acp_core.runtime.tally import Failure, Tally


def contained(work: Iterator[Verdict | Failure], tally: Tally, deadline: float) -> bool:
    """Run `work` into `tally`, and return whether it ended in time. It can be called many times."""
    if hasattr(os, "fork"):
        from acp_core.runtime.forked import supervise

        return supervise(work, tally, deadline, finishes=False)[0]
    from acp_core.runtime.threaded import gathered

    return gathered(work, tally, deadline)
