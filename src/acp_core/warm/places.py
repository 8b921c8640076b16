"""The two files of a server: its socket, and a lock that holds what it says of itself."""

from __future__ import annotations

import fcntl
import marshal
import os
from _signal import SIGKILL  # type: ignore[import-not-found]
from contextlib import suppress

from acp_core.warm.client import open_private, surroundings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Self

_STATUS_BYTES = 1 << 16


class Place:
    """A server is alive for as long as its lock is held. The kernel frees that of a dead one."""

    def __init__(self, folder: str, name: str) -> None:
        self.folder, self.socket, self._name = open_private(folder), f"{name}.sock", f"{name}.lock"
        self.lock: int | None = None

    @property
    def descriptors(self) -> list[int]:
        return [self.folder] if self.lock is None else [self.folder, self.lock]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        for descriptor in self.descriptors:
            os.close(descriptor)

    def claim(self) -> bool:
        """Of any number of processes that try at once, one gets the place."""
        if self.lock is not None:
            os.close(self.lock)
        self.lock = None
        self.lock = os.open(self._name, os.O_RDWR | os.O_CREAT, 0o600, dir_fd=self.folder)
        try:
            fcntl.flock(self.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        os.ftruncate(self.lock, 0)
        return self.is_current()

    def is_current(self) -> bool:
        """False once the lock that we opened has been deleted."""
        return self.lock is not None and os.fstat(self.lock).st_nlink > 0

    def leave(self) -> None:
        """Let another server start at once."""
        for name in (self.socket, self._name) if self.is_current() else ():
            with suppress(FileNotFoundError):
                os.unlink(name, dir_fd=self.folder)

    def publish(self, **status: Any) -> None:
        if self.lock is not None:
            os.pwrite(self.lock, marshal.dumps({**status, "where": surroundings()}), 0)

    def status(self) -> dict[str, Any] | None:
        """None if the server is dead, and then its files are removed."""
        if self.claim() or self.lock is None:
            self.leave()
            return None
        try:
            return dict(marshal.loads(os.pread(self.lock, _STATUS_BYTES, 0)))
        except (EOFError, ValueError, TypeError):
            return {}

    def stop(self) -> bool:
        """Calls in progress go cold. A server in another container leaves when its files go."""
        status = self.status()
        self.leave()
        if status and status["where"] == surroundings():
            for group in status["groups"]:
                with suppress(ProcessLookupError):
                    os.killpg(group, SIGKILL)
        return status is not None


def places(folder: str) -> Iterator[Place]:
    for name in sorted(os.listdir(folder)) if os.path.lexists(folder) else ():
        if name.endswith(".lock"):
            with Place(folder, name.removesuffix(".lock")) as place:
                yield place
