"""Judging many targets at once, with the outcome of judging them in order."""

from __future__ import annotations

from queue import SimpleQueue
from threading import Thread

from acp_contract import ABSENT, Decision, Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from acp_core.runtime.tally import Failure

    Step = Verdict | Failure


class _Job:
    """One target, being judged in a thread. Its steps arrive on `news`, then None."""

    def __init__(self, work: Iterator[Step], news: SimpleQueue[tuple[_Job, Step | None]]) -> None:
        self.steps: list[Step] = []
        self.done = False
        Thread(target=self._run, args=(work, news), daemon=True).start()

    def _run(self, work: Iterator[Step], news: SimpleQueue[tuple[_Job, Step | None]]) -> None:
        try:
            for step in work:
                news.put((self, step))
        finally:
            news.put((self, None))


def in_parallel(
    start: Callable[[int], Iterator[Step]],
    count: int,
    workers: int,
    result: Callable[[], object],
) -> Iterator[Step]:
    """The steps of `start(0)` to `start(count - 1)`, in that order.

    `result` gives the tool's result as it now stands. When a step has redacted it, the targets
    that were started on the old one are judged again.
    """
    news: SimpleQueue[tuple[_Job, Step | None]] = SimpleQueue()
    jobs: list[_Job] = []
    finished = 0
    while finished < count:
        ahead = min(2 * workers, count - finished)
        while len(jobs) < ahead and sum(not job.done for job in jobs) < workers:
            jobs.append(_Job(start(finished + len(jobs)), news))
        job, step = news.get()
        if step is None:
            job.done = True
        else:
            job.steps.append(step)
        # An objection must not wait behind a target that may never answer. Its reason can.
        counts = job is jobs[0] or result() is ABSENT
        if counts and isinstance(step, Verdict) and step.decision is not Decision.ALLOW:
            yield Verdict(step.decision)
        while jobs and jobs[0].done:
            before = result()
            yield from jobs.pop(0).steps
            finished += 1
            if result() is not before:
                jobs.clear()
