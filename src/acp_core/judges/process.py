"""A program that a judge runs: its environment, its input and output, and its end."""

from __future__ import annotations

import os
import select
import signal
import subprocess
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Thread
from time import monotonic

from acp_core.judges import TOKEN_VARIABLE, JudgeError, replies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence
    from typing import IO

_TICK_SECONDS = 0.25
_CAN_POLL = hasattr(select, "poll")  # not on Windows
_HARMLESS = ("PATH", "LANG", "LC_ALL", "TZ", "TMPDIR", "TEMP", "USER", "SYSTEMROOT")


def program_environment(*, installed: bool) -> dict[str, str]:
    """Return the variables for a judge's program.

    An installed hook keeps only harmless ones: every runtime has one that loads code, as
    NODE_OPTIONS does.
    """
    environment = {k: v for k, v in os.environ.items() if k != TOKEN_VARIABLE}
    # A relative entry would let a project supply the program, or the interpreter of a script.
    folders = [folder for folder in os.get_exec_path() if os.path.isabs(folder)]
    environment["PATH"] = os.pathsep.join(folders) or os.defpath
    if not installed:
        return environment
    kept = {k: v for k, v in environment.items() if k.upper() in _HARMLESS}
    if os.name == "posix":
        import pwd

        with suppress(KeyError):
            kept["HOME"] = pwd.getpwuid(os.getuid()).pw_dir  # jq loads ~/.jq
    return kept


class Process:
    """A program that has been started with `data` on its stdin. It is killed after `seconds`."""

    def __init__(
        self,
        argv: Sequence[str],
        data: bytes,
        environment: Mapping[str, str],
        hook_pid: int | None,
        *,
        cwd: str | None = None,
        stderr: IO[bytes] | None = None,
        seconds: float = float("inf"),
    ) -> None:
        self._hook_pid, self._deadline = hook_pid, monotonic() + seconds
        self.timed_out = False
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                argv, stdin=pipe, stdout=pipe, stderr=stderr, env=environment, cwd=cwd
            )
        except OSError as error:
            raise JudgeError(f"{argv[0]} cannot be started: {error.strerror}") from None
        self._chunks: SimpleQueue[bytes] = SimpleQueue()
        self._has_exited = Event()
        Thread(target=_feed, args=(self._process.stdin, data), daemon=True).start()
        draining = (self._process.stdout, self._chunks, self._has_exited)
        Thread(target=_drain, args=draining, daemon=True).start()

    def output(self) -> Iterator[bytes]:
        """Yield stdout until it closes, or stays quiet after the exit: a helper may hold it."""
        while not self._kill_if_late():
            try:
                chunk = self._chunks.get(timeout=_TICK_SECONDS)
            except Empty:
                # Silence may only mean that `_drain` is held up, so it decides wherever it can.
                if self._has_exited.is_set() and not _CAN_POLL:
                    return
                if self._process.poll() is not None:
                    self._has_exited.set()
                self._end_if_orphaned()
                continue
            if not chunk:
                return
            yield chunk

    def wait(self) -> int:
        """Wait for the program to exit, and return its status."""
        while self._process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_TICK_SECONDS)
            self._kill_if_late()
            self._end_if_orphaned()
        return self._process.returncode

    def kill(self) -> None:
        """End the program, if it still runs."""
        self._process.kill()

    def _kill_if_late(self) -> bool:
        """Kill the program if it is still running when its time is up. Return whether it was."""
        if monotonic() > self._deadline and self._process.poll() is None:
            self.timed_out = True
            self.kill()
        return self.timed_out

    def _end_if_orphaned(self) -> None:
        """Kill this child's process group if the host has killed the hook: nobody else will."""
        if self._hook_pid is None or self._hook_pid == os.getpid():  # not in a child of the hook
            return
        if os.getppid() != self._hook_pid:
            os.killpg(0, signal.SIGKILL)


def _feed(stdin: IO[bytes], data: bytes) -> None:
    with suppress(OSError), stdin:  # a program need not read its input
        stdin.write(data)


def _drain(stdout: IO[bytes], chunks: SimpleQueue[bytes], has_exited: Event) -> None:
    """Put the program's stdout on the queue, up to the size limit, and then an empty chunk."""
    size = 0
    with stdout:
        while size <= replies.MAX_BYTES and (chunk := _next_chunk(stdout.fileno(), has_exited)):
            size += len(chunk)
            chunks.put(chunk)
    chunks.put(b"")


def _next_chunk(pipe: int, has_exited: Event) -> bytes:
    """Read from a pipe. Return nothing at its end, or if it stays quiet after the exit."""
    if _CAN_POLL:
        poller = select.poll()
        poller.register(pipe, select.POLLIN)
        had_exited = False
        while not poller.poll(_TICK_SECONDS * 1000):
            if had_exited:
                return b""
            had_exited = has_exited.is_set()
    return os.read(pipe, 1 << 16)
