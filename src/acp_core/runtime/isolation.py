"""Running work under a deadline, so that it cannot hang, crash or pollute the process that asks.

`run_isolated` is the way in. The work is a plain function that reports each verdict or failure as
it reaches it, so an early deny survives a later crash or hang. It runs in a forked child, or in a
thread where there is no fork.
"""

from __future__ import annotations

import gc
import io
import json
import os
import select
import sys
from functools import partial
from time import monotonic

from acp_contract import Verdict
from acp_core.judges import describe_exit
from acp_core.runtime.call import Failure, NextJudge

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    from collections.abc import Callable, Sequence
    from typing import Any, NoReturn, TypeVar

    from acp_core.runtime.call import Finding, Tally

    T = TypeVar("T")
    Work = Callable[[Callable[[Finding], None]], None]
else:
    import _signal as signal  # the wrapper module takes a millisecond to build its enums

KEPT_PRINTS = 8192
"""How many bytes are kept of what the work prints, counted from the end."""
# The child writes one JSON line for each finding, then this byte, which JSON never holds.
_DONE = b"\0"
# Past the deadline: after the recorder's 5 s of grace, and before the 20 s that an installed
# entry's host waits. Some hosts run the tool when their own timeout ends a hook.
_WATCHDOG_SECONDS = 10


class Outcome:
    """How isolated work ended: whether before its deadline, and the end of what it printed."""

    def __init__(self, in_time: bool, printed: bytes = b"") -> None:
        self.in_time, self.printed = in_time, printed


def run_isolated(
    work: Work,
    tally: Tally,
    deadline: float,
    *,
    as_main: bool = False,
    inherited_files: Sequence[io.IOBase] = (),
) -> Outcome:
    """Run `work` until `deadline`, a time on the monotonic clock, and add its findings to `tally`.

    `as_main` is for the one piece of work that the process exists for, which is a hook's judging.
    A child then ends as a program would: it runs the exit handlers, and flushes the files that it
    opened and the `inherited_files`. A thread then takes over the process's stdout and stderr.
    """
    if not hasattr(os, "fork"):
        if as_main:
            return _run_in_thread_as_main(work, tally, deadline)
        return run_in_thread(work, tally, deadline)
    child = Child(
        lambda pipe: work_and_exit(
            work, pipe, deadline, as_main=as_main, inherited_files=inherited_files
        )
    )
    outcome = child.collect(tally, deadline)
    child.end()
    return outcome


class Executor:
    """Isolates the two parts of a hook's call that may hang. A warm worker has a faster one."""

    def payload_arrived(self, payload: dict[str, Any], size: int) -> None:
        """Take note of the payload. A child that is forked later inherits it, and needs no note."""

    def run_judges(self, work: Work, tally: Tally, deadline: float) -> Outcome:
        """Run the work that loads and calls the judges."""
        return run_isolated(work, tally, deadline, as_main=True)

    def run_recorder(self, work: Work, tally: Tally, deadline: float) -> Outcome:
        """Run the work that writes the ledger."""
        return run_isolated(work, tally, deadline)


# With fork: the parent's side.


class Child:
    """A forked process in a process group of its own, with none of the parent's streams."""

    def __init__(self, main: Callable[[int], object]) -> None:
        """Fork, and call `main` in the child, with the pipe to give to `work_and_exit`."""
        self._findings, findings = os.pipe()
        self._prints, prints = os.pipe()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if the host ignores it, so would we
        gc.freeze()
        self._pid = os.fork()
        if self._pid == 0:
            try:
                os.close(self._findings)
                os.close(self._prints)
                os.setpgid(0, 0)
                os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
                os.dup2(prints, 1)
                os.dup2(prints, 2)
                sys.stdout = sys.stderr = print_stream()
                main(findings)
            finally:
                os._exit(0)
        os.close(findings)
        os.close(prints)
        self._status: int | None = None

    def collect(self, tally: Tally, deadline: float) -> Outcome:
        """Add the child's findings to `tally`, until it is done, dies or passes the deadline.

        The caller must call `end` afterwards. That is a step of its own so that a warm worker can
        answer before it waits for the child's exit.
        """
        received, outcome = self._read_until(deadline)
        lines, is_done, _ = received.partition(_DONE)
        findings = [finding_from(line) for line in lines.split(b"\n")[:-1]]
        for finding in findings:
            tally.add(finding)
        # A judge that answered may leave a helper running. One that failed goes with its children.
        if not is_done or any(isinstance(finding, Failure) for finding in findings):
            _kill(-self._pid)
        if not is_done:
            status = self.end()
            # If this process was suspended, the child's own alarm may have ended the child first.
            if status == -signal.SIGALRM and monotonic() > deadline:
                outcome.in_time = False
            if outcome.in_time:
                tally.fail(f"the judge's process {describe_exit(status)} before it had answered")
        return outcome

    def _read_until(self, deadline: float) -> tuple[bytearray, Outcome]:
        """Read both pipes until the findings end or the deadline passes. Return the findings."""
        received, printed, has_ended = bytearray(), b"", False
        # select() refuses a descriptor over 1023, and a host can leave that many open.
        pipes = select.poll()
        pipes.register(self._prints, select.POLLIN)
        pipes.register(self._findings, select.POLLIN)
        while not has_ended:
            wait = deadline - monotonic()
            # Poll once more after the deadline has passed: a deny may already be in the pipe.
            for pipe, _ in pipes.poll(max(wait, 0) * 1000):
                chunk = os.read(pipe, 1 << 16)
                if pipe == self._findings:
                    received += chunk
                    has_ended = not chunk or _DONE in chunk
                elif chunk:
                    printed = (printed + chunk)[-KEPT_PRINTS:]
                else:
                    pipes.unregister(self._prints)
            if wait <= 0:
                break
        return received, Outcome(has_ended, printed)

    def end(self) -> int:
        """End the child if it still runs, and return its exit status."""
        if self._status is None:
            _kill(self._pid)
            os.close(self._findings)
            os.close(self._prints)
            self._status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        return self._status


def _kill(target: int) -> None:
    """Kill a process, or for a negative number a process group, unless it has gone."""
    try:
        os.kill(target, signal.SIGKILL)
    except OSError:
        return


def line_for(finding: Finding) -> bytes:
    """Return a finding as a line of JSON: an object, a list for a failure, or a judge's label."""
    value: object
    if isinstance(finding, NextJudge):
        value = finding.label
    elif isinstance(finding, Failure):
        value = [finding.cause, finding.remedy]
    else:
        value = finding.to_dict()
    return json.dumps(value).encode() + b"\n"


def finding_from(line: bytes | bytearray) -> Finding:
    """Return the finding that `line_for` wrote."""
    value = json.loads(line)
    if isinstance(value, str):
        return NextJudge(value)
    return Failure(*value) if isinstance(value, list) else Verdict.from_dict(value)


# With fork: the child's side.


def work_and_exit(
    work: Work, pipe: int, deadline: float, *, as_main: bool, inherited_files: Sequence[io.IOBase]
) -> NoReturn:
    """Run `work` in a `Child`, write each finding to the parent's pipe at once, and exit."""
    try:
        # Should the host kill the hook, this ends a judge that would otherwise spin for ever.
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(int(max(deadline - monotonic(), 0)) + 2)
        work(partial(_send, pipe))
        if as_main:  # what a normal exit would do for the judge's logs, without its cost
            if "atexit" in sys.modules:
                sys.modules["atexit"]._run_exitfuncs()
            flush([*inherited_files, *open_files()])
        write_all(pipe, _DONE)
    except BaseException as error:
        write_all(pipe, line_for(Failure(f"{type(error).__name__}: {error}")) + _DONE)
    finally:
        os._exit(0)


def _send(pipe: int, finding: Finding) -> None:
    write_all(pipe, line_for(finding))


def write_all(descriptor: int, data: bytes) -> None:
    """Write all of `data`, even if the descriptor is non-blocking."""
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:
            select.select([], [descriptor], [])


def print_stream() -> io.TextIOWrapper:
    """Return the stream for a judge's `print`. It takes any text, whatever the locale."""
    return open(1, "w", 1, "utf-8", "backslashreplace", closefd=False)


def open_files() -> list[io.IOBase]:
    """Return the files that were opened for writing since the last `gc.freeze`."""
    kinds = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)
    return [item for item in gc.get_objects() if type(item) in kinds]


def flush(files: Sequence[io.IOBase]) -> None:
    """Flush each file that can still be flushed."""
    for file in files:
        try:
            file.flush()
        except (OSError, ValueError):
            continue


# Without fork. A thread cannot be ended, so at the deadline the caller goes on without it.


def run_in_thread(work: Work, tally: Tally, deadline: float) -> Outcome:
    """As `run_isolated`, but always in a thread. What the work raises is raised here."""
    findings: list[Finding] = []

    def run() -> bool:
        work(findings.append)
        return True

    try:
        return Outcome(in_time=call_with_timeout(deadline - monotonic(), run) is not None)
    finally:
        for finding in findings.copy():  # a late thread may still be adding to them
            tally.add(finding)


def _run_in_thread_as_main(work: Work, tally: Tally, deadline: float) -> Outcome:
    """As `run_in_thread`, and catch what the work prints. Descriptors 1 and 2 stay with the work.

    A call that holds the interpreter's lock, such as a runaway regular expression, keeps the hook
    from answering at all. A watchdog then ends the process with exit code 1, which an installed
    entry takes for a failure.
    """
    import faulthandler
    import tempfile

    with tempfile.TemporaryFile() as prints:
        os.dup2(prints.fileno(), 1)
        os.dup2(prints.fileno(), 2)
        sys.stdout = sys.stderr = print_stream()
        # faulthandler's timer is a C thread, so it needs no interpreter lock.
        patience = max(deadline - monotonic(), 0) + _WATCHDOG_SECONDS
        faulthandler.dump_traceback_later(patience, exit=True, file=2)
        in_time = run_in_thread(work, tally, deadline).in_time
        if in_time:
            faulthandler.cancel_dump_traceback_later()
        prints.seek(max(prints.seek(0, os.SEEK_END) - KEPT_PRINTS, 0))
        return Outcome(in_time, prints.read(KEPT_PRINTS))


def call_with_timeout(seconds: float, function: Callable[[], T]) -> T | None:
    """Call `function` in a thread. Return or raise what it does, or return None if it is late."""
    import threading

    results: list[T] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            results.append(function())
        except BaseException as error:
            errors.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(max(seconds, 0))
    if errors:
        raise errors[0]
    return results[0] if results else None
