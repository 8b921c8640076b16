"""Judging in a forked child, so that no judge can hang, crash or pollute the hook itself."""

from __future__ import annotations

import gc
import io
import json
import os
import select
import sys
from time import monotonic

from acp_contract import Verdict
from acp_core import judges
from acp_core.runtime.output import write_all
from acp_core.runtime.tally import Failure

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    from collections.abc import Iterator
    from typing import NoReturn

    from acp_core.runtime.tally import Tally
else:
    import _signal as signal  # the wrapper module takes a millisecond to build its enums

# The child reports one JSON line for each step, then this byte, which JSON never holds.
_DONE = b"\0"
KEPT_PRINTS = 8192

# Set by a warm server, whose processes go on after the answer and hold more than a hook's do.
reaps_later = False
private: list[int] = []
"""Descriptors that a judge must not have."""
inherited_files: list[io.IOBase] = []
"""What guards opened before the fork."""


def supervise(
    work: Iterator[Verdict | Failure], tally: Tally, deadline: float, *, finishes: bool = True
) -> tuple[bool, bytes]:
    """Run `work` into `tally`. Returns whether it ended in time, and the end of what it printed.

    A child that `finishes` runs this process's exit handlers, which only one child may.
    """
    reports, report_end = os.pipe()
    prints, print_end = os.pipe()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if the host ignores it, so would we
    gc.freeze()
    child = os.fork()
    if child == 0:
        for descriptor in (reports, prints, *private):
            os.close(descriptor)
        _child(work, report_end, print_end, deadline, finishes)
    os.close(report_end)
    os.close(print_end)

    reported, printed, in_time = _collect(reports, prints, deadline)
    lines, done, _ = reported.partition(_DONE)
    reached = [
        Failure(step) if isinstance(step, str) else Verdict.from_dict(step)
        for step in map(json.loads, lines.split(b"\n")[:-1])
    ]
    tally.extend(reached)
    # A judge that answered may leave a helper running. One that failed is ended with its children.
    answered = done and not any(isinstance(step, Failure) for step in reached)
    for target in (child,) if answered else (-child, child):
        try:
            os.kill(target, signal.SIGKILL)
        except OSError:
            continue
    os.close(reports)
    os.close(prints)
    if done and reaps_later:
        return in_time, printed
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if in_time and not done:
        tally.fail(f"the judge's process {judges.ending(status)} before it had answered")
    return in_time, printed


def _collect(reports: int, prints: int, deadline: float) -> tuple[bytearray, bytes, bool]:
    reported, printed, sources = bytearray(), b"", [prints, reports]
    while reports in sources:
        wait = deadline - monotonic()
        # One last look at the deadline: a deny may already lie in the pipe.
        for source in select.select(sources, [], [], max(wait, 0))[0]:
            chunk = os.read(source, 1 << 16)
            if source == prints:
                printed = (printed + chunk)[-KEPT_PRINTS:]
            else:
                reported += chunk
            if not chunk or (source == reports and _DONE in chunk):
                sources.remove(source)
        if wait <= 0:
            break
    return reported, printed, reports not in sources


def _child(
    work: Iterator[Verdict | Failure], reports: int, prints: int, deadline: float, finishes: bool
) -> NoReturn:
    try:
        os.setpgid(0, 0)
        judges.supervisor = os.getppid()
        # Should the host kill the hook, this ends a judge that would otherwise spin for ever.
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(int(max(deadline - monotonic(), 0)) + 2)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(prints, 1)
        os.dup2(prints, 2)
        sys.stdout = sys.stderr = text_stream(1)
        for step in work:
            data = step.cause if isinstance(step, Failure) else step.to_dict()
            write_all(reports, json.dumps(data).encode() + b"\n")
        if finishes:
            _finish()
        write_all(reports, _DONE)
    except BaseException as error:
        write_all(reports, json.dumps(f"{type(error).__name__}: {error}").encode() + b"\n" + _DONE)
    finally:
        os._exit(0)


def text_stream(descriptor: int) -> io.TextIOWrapper:
    """Where a judge's `print` goes. It takes any text, whatever the locale."""
    return open(descriptor, "w", 1, "utf-8", "backslashreplace", closefd=False)


def _finish() -> None:
    """What a normal exit would do for the judge's logs, without its cost."""
    if "atexit" in sys.modules:
        sys.modules["atexit"]._run_exitfuncs()
    flush([*inherited_files, *open_files()])


def open_files() -> list[io.IOBase]:
    """Only those made since the fork: the rest is frozen."""
    kinds = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)
    return [item for item in gc.get_objects() if type(item) in kinds]


def flush(files: list[io.IOBase]) -> None:
    for file in files:
        try:
            file.flush()
        except (OSError, ValueError):
            continue
