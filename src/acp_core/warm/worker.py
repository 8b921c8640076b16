"""One call, in a fork of the server: the cold hook's own code, in the caller's surroundings."""

from __future__ import annotations

import marshal
import os
import select
import signal
import socket
import sys
from contextlib import suppress
from dataclasses import dataclass, field

from acp_adapters.registry import adapter_for
from acp_core.runtime import forked
from acp_core.runtime.entry import respond
from acp_core.runtime.output import write_all
from acp_core.runtime.settings import Settings
from acp_core.warm import preload
from acp_core.warm.client import ANSWER, BEAT, COLD, LENGTH_BYTES, frame, is_ours

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from acp_core.judges import Judge
    from acp_core.warm.watch import Watch

# What a worker tells the server.
TAKEN, ANSWERED, STALE = b"t", b"a", b"s"
_REQUEST_SECONDS, _BEATS = 10, 4


@dataclass
class Loaded:
    identity: str
    sources: list[tuple[str, str]]
    watch: Watch
    judges: dict[str, Callable[[], Judge]] = field(default_factory=dict)


def work(listener: socket.socket, server: socket.socket, loaded: Loaded) -> None:
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    if server in select.select([listener, server], [], [])[0]:
        return
    with listener, listener.accept()[0] as connection:
        server.send(TAKEN)
        if not is_ours(connection):
            return
        signal.alarm(_REQUEST_SECONDS)
        connection.send(BEAT)
        start, (directory,), _, _ = socket.recv_fds(connection, LENGTH_BYTES, 1)
        request = marshal.loads(connection.recv(int.from_bytes(start), socket.MSG_WAITALL))
        os.dup2(connection.fileno(), 0)  # the judge's process replaces this one, as it does stdin
    identity, agent, sys.argv, environment, umask, patience = request
    _beat_every(patience / _BEATS)
    os.fchdir(directory)
    os.close(directory)
    os.umask(umask)
    _set_environment(environment)
    settings, watch = Settings(sys.argv[1:], os.environ), loaded.watch
    fits = identity == loaded.identity and preload.sources(settings, agent) == loaded.sources
    if not fits or watch.files_changed() or not watch.fits(environment):
        # Wait until the server has gone, so that this same call can start the next one.
        with suppress(OSError):
            server.send(STALE)
            server.recv(1)
        return _reply(COLD)
    _set_environment(watch.with_writes(environment))
    forked.reaps_later, forked.private = True, [server.fileno()]
    _reply(ANSWER + frame(respond(adapter_for(agent), settings, preloaded=loaded.judges)))
    with suppress(OSError):
        server.send(ANSWERED)
    with suppress(ChildProcessError):
        while True:
            os.wait()


def _beat_every(seconds: float) -> None:
    """So the client can tell a slow judge from a stuck worker."""

    def beat(number: int, frame: object) -> None:
        try:
            os.write(0, BEAT)
        except OSError:  # the host has ended the hook
            os._exit(0)

    signal.signal(signal.SIGALRM, beat)
    signal.setitimer(signal.ITIMER_REAL, seconds, seconds)


def _reply(data: bytes) -> None:
    signal.signal(signal.SIGALRM, signal.SIG_IGN)
    write_all(0, data)
    os.close(0)


def _set_environment(wanted: dict[bytes, bytes]) -> None:
    now = os.environb._data  # type: ignore[attr-defined]
    if now != wanted:
        for name in now.keys() - wanted.keys():
            del os.environb[name]
        os.environb.update(wanted.items() - now.items())
