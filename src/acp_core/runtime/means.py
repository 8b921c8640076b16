"""How a hook gets its payload, its judges and their process. A warm server has its own means."""

from __future__ import annotations

import os

from acp_core.runtime.stdin import framed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from acp_contract import Verdict
    from acp_core.judges import Judge
    from acp_core.runtime.tally import Failure, Tally

    Work = Iterator[Verdict | Failure]


class Means:
    def read(self, started: float, timeout_ms: int) -> dict[str, Any]:
        return framed(started, timeout_ms).value()

    def loaded(self, spec: str) -> Judge | None:
        """The judge, if it need not be loaded."""
        return None

    def supervise(self, work: Work, tally: Tally, deadline: float) -> tuple[bool, bytes]:
        """Run the judges. Returns whether they ended in time, and the end of what they printed."""
        if hasattr(os, "fork"):
            from acp_core.runtime import forked

            return forked.supervise(work, tally, deadline)
        from acp_core.runtime import threaded

        return threaded.supervise(work, tally, deadline)

    def contain(self, work: Work, tally: Tally, deadline: float) -> bool:
        """Run the recorder. Returns whether it ended in time."""
        from acp_core.runtime.contained import contained

        return contained(work, tally, deadline)
