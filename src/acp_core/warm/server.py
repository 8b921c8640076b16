"""The process that keeps the judges loaded. It judges nothing itself, so no call can change it."""

from __future__ import annotations

import gc
import os
import signal
import socket
import sys
from contextlib import contextmanager, suppress
from time import monotonic

from acp_adapters.registry import AGENT_IDS
from acp_core.judges import describe_exit
from acp_core.runtime.settings import Settings
from acp_core.warm import worker
from acp_core.warm.preload import Preloaded
from acp_core.warm.requests import readable
from acp_core.warm.watch import UnshareableError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from acp_core.runtime.pipeline import Wiring
    from acp_core.warm.rehearsal import PracticeRecorder
    from acp_core.warm.server_files import ServerFiles

_POLL_SECONDS, _PROGRESS_SECONDS = 1, 0.1
_LOADED = b"\n"


def serve(
    files: ServerFiles,
    listener: int,
    identity: str,
    agent: str,
    cold_wiring: Wiring,
    make_recorder: Callable[[], PracticeRecorder],
) -> None:
    """Load the judges, and answer calls until the server is idle or out of date.

    A child tries to load the guards, and then serves. If it cannot, this process serves, unspoilt,
    and each call loads them. So a guard that is broken fails in each call just as it does cold.
    """
    if agent not in AGENT_IDS:  # the cold call reports it
        files.remove()
        return
    settings, obstacle = Settings(sys.argv[1:], os.environ), None
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    with _showing_progress(files):
        preloaded = Preloaded(identity, settings, agent, cold_wiring, make_recorder)
    if preloaded.sources:
        parent_end, child_end = socket.socketpair()
        if child := os.fork():
            child_end.close()
            files.publish(groups=[os.getpid(), child])
            with parent_end, _showing_progress(files):
                obstacle = _obstacle(child, parent_end, settings.timeout_ms)
            if not obstacle:
                return
        else:
            parent_end.close()
            os.setpgid(0, 0)
            with child_end:
                _load_or_exit(preloaded, child_end)
    preloaded.watch.settle()
    status: dict[str, object] = {
        "judges": [spec.label for spec in settings.specs()],
        "obstacle": obstacle,
        "name": settings.name,
    }
    # The sockets must stay open until the files are gone. Closing them wakes the queued calls,
    # which would all run cold if they still found this server's lock taken.
    server = _Server(files, socket.socket(fileno=listener), preloaded)
    try:
        server.run(status, settings.warm_idle_ms / 1000)
    finally:
        files.remove()


@contextmanager
def _showing_progress(files: ServerFiles) -> Iterator[None]:
    """Keep the status changing, so that queued calls do not take a slow start for a stuck one."""
    signal.signal(signal.SIGALRM, lambda number, frame: files.publish())
    signal.setitimer(signal.ITIMER_REAL, _PROGRESS_SECONDS, _PROGRESS_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)


def _load_or_exit(preloaded: Preloaded, parent: socket.socket) -> None:
    """Load the guards in the child, and tell the parent how that went."""
    try:
        preloaded.load_guards()
    except BaseException as error:
        known = isinstance(error, UnshareableError)
        parent.send((str(error) if known else f"raises {type(error).__name__}").encode())
        os._exit(0)
    parent.send(_LOADED)
    parent.recv(1)  # returns once the parent has stopped writing the status


def _obstacle(child: int, channel: socket.socket, timeout_ms: int) -> str | None:
    """Wait for the child, and return what kept it from loading the guards, if anything."""
    said = b"outlasts the deadline"
    if readable([channel], timeout_ms / 1000):
        said = channel.recv(1000)
    if said == _LOADED:
        return None
    for target in (-child, child):
        with suppress(OSError):
            os.kill(target, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return said.decode() or describe_exit(status)


class _Server:
    """Forks a worker for each call. A spare one waits, so that a call need not wait for a fork."""

    def __init__(self, files: ServerFiles, listener: socket.socket, preloaded: Preloaded) -> None:
        self._files, self._listener, self._preloaded = files, listener, preloaded
        self._calls = 0
        self._spare: socket.socket | None = None
        self._workers: dict[socket.socket, int] = {}
        """The process id at the end of each channel, the spare's too."""

    @property
    def _is_busy(self) -> bool:
        return any(channel is not self._spare for channel in self._workers)

    def run(self, status: dict[str, object], idle_seconds: float) -> None:
        """Serve until the server is idle or out of date, or its files have gone."""
        os.chdir("/")
        gc.freeze()
        self._fork_spare()
        self._files.publish(**status, pid=os.getpid(), groups=[os.getpid()], calls=0)
        last = monotonic()
        while self._files.is_current() and (self._is_busy or monotonic() - last < idle_seconds):
            sources = [*self._workers] if self._spare else [*self._workers, self._listener]
            ready = readable(sources, min(_POLL_SECONDS, idle_seconds))
            if not ready and not self._files.has_socket():
                return
            for source in ready:
                last = monotonic()
                if not self._handle(source):
                    return

    def _handle(self, source: socket.socket) -> bool:
        """Act on a waiting call or a worker's news. Returns False if the server must leave.

        A new spare is forked only when a call has ended or another is waiting, since the fork
        would slow the call that is being judged.
        """
        news = b"" if source is self._listener else source.recv(1)
        if source is self._spare:
            if not news:
                return False  # a spare that dies unused would die again
            self._spare = None
        if news == worker.STALE:
            return False
        if news == worker.ANSWERED:
            self._calls += 1
        if news:
            self._files.publish(calls=self._calls)
            return True
        if source in self._workers:
            source.close()
            os.waitpid(self._workers.pop(source), 0)
        if self._spare is None:
            self._fork_spare()
        return True

    def _fork_spare(self) -> None:
        """Fork the spare worker."""
        ours, theirs = socket.socketpair()
        if not (child := os.fork()):
            try:
                for other in (ours, *self._workers):
                    other.close()
                self._files.close()
                worker.work(self._listener, theirs, self._preloaded)
            finally:
                os._exit(0)
        theirs.close()
        self._spare, self._workers[ours] = ours, child
