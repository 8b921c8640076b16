"""Running a hook command as a host would."""

import json
import os
import signal
import subprocess
import tempfile
from contextlib import suppress
from dataclasses import dataclass

from acp_adapters.samples import Answer, Sample

# A container may report far more processors than its share of them.
_MOST_AT_ONCE = 8


@dataclass(frozen=True)
class Finished:
    """How a hook's process ended."""

    answer: Answer
    stray: str
    """All of stdout, if it is anything but one JSON object."""
    timed_out: bool


def patience_ms(deadline_ms: int) -> int:
    """How long to wait for a hook with this deadline. The margin covers a slow start of Python."""
    return deadline_ms + 20_000


def hooks_at_once() -> int:
    """Return how many hooks to run at a time. One that waits for a processor loses its deadline."""
    if hasattr(os, "sched_getaffinity"):
        return min(len(os.sched_getaffinity(0)), _MOST_AT_ONCE)
    return min(os.cpu_count() or 1, _MOST_AT_ONCE)


def run_hook(argv: list[str], sample: Sample, cwd: str, seconds: float) -> Finished:
    """Run a hook command on a sample as a host would, and end it after `seconds`."""
    # Files, not pipes: a helper that a shell profile leaves running would hold a pipe open.
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        with subprocess.Popen(
            argv,
            stdin=subprocess.PIPE,
            stdout=out,
            stderr=err,
            cwd=cwd,
            env={**os.environ, **sample.env},
            start_new_session=True,
        ) as process:
            timed_out = False
            try:
                process.communicate(json.dumps(sample.stdin).encode(), seconds)
            except subprocess.TimeoutExpired:
                timed_out = True
            finally:
                if process.returncode is None:
                    end(process)
        out.seek(0)
        err.seek(0)
        stdout, stderr = (file.read().decode(errors="replace") for file in (out, err))
    body = None
    with suppress(ValueError):
        body = json.loads(stdout)
    if isinstance(body, dict):
        return Finished(Answer(process.returncode, body, stderr.strip()), "", timed_out)
    return Finished(Answer(process.returncode, {}, stderr.strip()), stdout.strip(), timed_out)


def end(process: "subprocess.Popen[bytes]") -> None:
    """End a process that was started in a session of its own, with its children."""
    if hasattr(os, "killpg"):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
