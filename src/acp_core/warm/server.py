"""The process that keeps the judges loaded. It judges nothing itself, so no call can change it."""

from __future__ import annotations

import gc
import os
import select
import signal
import socket
import sys
from contextlib import suppress
from time import monotonic

from acp_core.judges import ending, label
from acp_core.runtime.entry import specs_of
from acp_core.runtime.settings import Settings
from acp_core.warm import worker
from acp_core.warm.preload import Loaded
from acp_core.warm.watch import UnshareableError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.warm.places import Place

_BACKLOG, _POLL_SECONDS = 256, 1


def serve(place: Place, identity: str, agent: str) -> None:
    """A child tries to load the guards, and then serves.

    If it cannot, this process serves, unspoilt, and each call loads them. So a guard that is
    broken fails in each call just as it does cold.
    """
    place.publish(groups=[os.getpid()])
    settings = Settings(sys.argv[1:], os.environ)
    loaded = Loaded(identity, settings, agent)
    news, news_end = os.pipe()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if loaded.sources and (child := os.fork()):
        os.close(news_end)
        if not (obstacle := _outcome(child, news, settings.timeout_ms)):
            return
    else:
        obstacle = None
        if loaded.sources:
            os.setpgid(0, 0)
            place.publish(groups=[os.getsid(0), os.getpid()])
            _load_or_exit(loaded, news_end)
        os.close(news_end)
    os.close(news)
    loaded.watch.settle()
    status: dict[str, object] = {
        "judges": list(map(label, specs_of(settings))),
        "obstacle": obstacle,
    }
    try:
        _Server(place, loaded, status).run(settings.warm_idle_ms / 1000)
    finally:
        place.leave()


def _load_or_exit(loaded: Loaded, news: int) -> None:
    try:
        loaded.load_guards()
    except BaseException as error:
        known = isinstance(error, UnshareableError)
        os.write(news, (str(error) if known else f"raises {type(error).__name__}").encode())
        os._exit(0)
    os.write(news, b"\n")


def _outcome(child: int, news: int, timeout_ms: int) -> str | None:
    """What kept the child from loading the guards."""
    in_time = select.select([news], [], [], timeout_ms / 1000)[0]
    if (said := os.read(news, 1000).decode() if in_time else "outlasts the deadline") == "\n":
        return None
    for target in (-child, child):
        with suppress(OSError):
            os.kill(target, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return said or ending(status)


class _Server:
    """It keeps one worker forked and waiting, so that a call does not wait for that fork."""

    def __init__(self, place: Place, loaded: Loaded, status: dict[str, object]) -> None:
        self._place, self._loaded = place, loaded
        self._status, self._calls = {**status, "pid": os.getpid(), "groups": [os.getpid()]}, 0
        self._listener = socket.socket(socket.AF_UNIX)
        self._spare: socket.socket | None = None
        self._workers: dict[socket.socket, int] = {}
        """The process id at the end of each channel, the spare's too."""

    @property
    def _is_busy(self) -> bool:
        return any(channel is not self._spare for channel in self._workers)

    def run(self, idle_seconds: float) -> None:
        if not self._place.is_current():
            return
        os.fchdir(self._place.folder)
        with suppress(FileNotFoundError):
            os.unlink(self._place.socket)
        self._listener.bind(self._place.socket)
        self._listener.listen(_BACKLOG)
        os.chdir("/")
        gc.freeze()
        self._fork()
        self._place.publish(**self._status, calls=0)
        last = monotonic()
        while self._place.is_current() and (self._is_busy or monotonic() - last < idle_seconds):
            sources = [*self._workers] if self._spare else [*self._workers, self._listener]
            for source in select.select(sources, [], [], min(_POLL_SECONDS, idle_seconds))[0]:
                last = monotonic()
                if not self._handle(source):
                    return

    def _handle(self, source: socket.socket) -> bool:
        """False if the server must go. A new spare waits for the call to end, or for another."""
        news = b"" if source is self._listener else source.recv(1)
        if source is self._spare:
            if not news:
                return False  # a spare that dies unused would die again
            self._spare = None
        if news == worker.STALE:
            return False
        if news == worker.ANSWERED:
            self._calls += 1
            self._place.publish(**self._status, calls=self._calls)
        elif not news:
            if source in self._workers:
                source.close()
                os.waitpid(self._workers.pop(source), 0)
            if self._spare is None:
                self._fork()
        return True

    def _fork(self) -> None:
        ours, theirs = socket.socketpair()
        if not (child := os.fork()):
            try:
                for other in (ours, *self._workers):
                    other.close()
                self._place.close()
                worker.work(self._listener, theirs, self._loaded)
            finally:
                os._exit(0)
        theirs.close()
        self._spare, self._workers[ours] = ours, child
