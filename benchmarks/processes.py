"""Running a hook as a host does, and what that costs."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field

import psutil

MEGABYTE = 1_000_000
# A process inherits the peak memory of whoever starts it, so a bare interpreter does that.
_PEAK = (
    "import os, sys; argv = sys.argv[1:];"
    "quiet = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_WRONLY, 0) for fd in (1, 2)];"
    "print(os.wait4(os.posix_spawn(argv[0], argv, os.environ, file_actions=quiet), 0)[2].ru_maxrss)"
)


@dataclass
class Process:
    name: str
    argv: list[str]
    env: dict[str, str]
    stdin: bytes
    server: psutil.Process | None = None
    wall: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)
    _server_cpu: float = 0
    _answer: tuple[int, bytes] | None = None

    def run(self, stdin: bytes) -> tuple[int, bytes]:
        """The exit code and all the output. The clock runs until the pipes close."""
        (source, feed), (output, sink) = os.pipe(), os.pipe()
        streams = [(os.POSIX_SPAWN_DUP2, *pair) for pair in ((source, 0), (sink, 1), (sink, 2))]
        started = time.perf_counter()
        process = os.posix_spawn(self.argv[0], self.argv, self.env, file_actions=streams)
        os.close(source)
        os.close(sink)
        with suppress(BrokenPipeError), open(feed, "wb") as file:
            file.write(stdin)
        with open(output, "rb") as pipe:
            printed = pipe.read()
        _, status, used = os.wait4(process, 0)
        self.wall.append(time.perf_counter() - started)
        self.cpu.append(used.ru_utime + used.ru_stime)
        return os.waitstatus_to_exitcode(status), printed

    def blocks(self, stdin: bytes) -> bool:
        code, printed = self.run(stdin)
        if b"guardrail failed" in printed or code not in (0, 2):
            sys.exit(f"{self.name} failed: {printed[:500]!r}")
        return code == 2 or b'"deny"' in printed or b'"block"' in printed

    def start(self) -> None:
        """Forget the runs so far. Each later one must answer as this one does."""
        self._answer = self.run(self.stdin)
        self.wall, self.cpu, self._server_cpu = [], [], self._spent_by_server()

    def measure(self) -> None:
        if self.run(self.stdin) != self._answer:
            sys.exit(f"{self.name} changed its answer")
        time.sleep(0.005)  # what a server does after its answer must not fall on the next process

    def _spent_by_server(self) -> float:
        time.sleep(0.05 if self.server else 0)
        return sum(self.server.cpu_times()[:4]) if self.server else 0

    @property
    def median(self) -> float:
        return statistics.median(self.wall)

    @property
    def p95(self) -> float:
        return statistics.quantiles(self.wall, n=20, method="inclusive")[-1]

    def cpu_seconds(self) -> float:
        """The hook's median, and the mean that a server and its forks spent on a call."""
        served = (self._spent_by_server() - self._server_cpu) / len(self.cpu)
        return statistics.median(self.cpu) + served

    def peak_bytes(self) -> int:
        """Of the largest process that takes part. Those of a server can only be sampled."""
        held = 0
        with tempfile.TemporaryFile() as stdin:
            stdin.write(self.stdin)
            stdin.seek(0)
            argv = [sys.executable, "-S", "-c", _PEAK, *self.argv]
            with subprocess.Popen(argv, stdin=stdin, stdout=subprocess.PIPE, env=self.env) as probe:
                while self.server and probe.poll() is None:
                    for each in (self.server, *self.server.children(recursive=True)):
                        with suppress(psutil.Error):
                            held = max(held, each.memory_info().rss)
                peak = int(probe.communicate()[0])
        return max(peak * (1 if sys.platform == "darwin" else 1024), held)
