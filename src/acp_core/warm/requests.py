"""What a client says of its call, and making this process look like that client."""

from __future__ import annotations

import marshal
import os
import select
import socket
import sys
from dataclasses import dataclass

from acp_core.warm.client import LENGTH_BYTES, frame, wait_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


@dataclass
class Request:
    """A client's call, apart from its payload."""

    directory: int
    """A descriptor: the path may have been renamed or deleted."""
    identity: str
    agent: str
    argv: list[str]
    environment: dict[bytes, bytes]
    umask: int
    patience: float
    started: float
    """When the client began, on the monotonic clock. A wait in the queue uses up the deadline."""

    def enter(self) -> None:
        """Take on the client's directory, umask, arguments and environment."""
        os.fchdir(self.directory)
        os.close(self.directory)
        os.umask(self.umask)
        sys.argv = self.argv
        set_environment(self.environment)


def readable(sockets: Iterable[socket.socket], seconds: float | None) -> list[socket.socket]:
    """Wait until some of the sockets can be read or have been closed, and return those."""
    by_descriptor = {each.fileno(): each for each in sockets}
    ready = wait_for(dict.fromkeys(by_descriptor, select.POLLIN), seconds)
    return [by_descriptor[descriptor] for descriptor in ready]


def receive(connection: socket.socket) -> Request:
    """Read a request, whose directory comes as a descriptor."""
    length, (directory,), _, _ = socket.recv_fds(connection, LENGTH_BYTES, 1)
    return Request(directory, *_read_frame(connection, length))


def send(connection: socket.socket, request: Request) -> None:
    """Pass a request on, in the form that `receive` reads."""
    directory, *fields = vars(request).values()
    data = frame(fields)
    connection.sendall(data[socket.send_fds(connection, [data], [directory]) :])


def send_value(connection: socket.socket, value: object) -> None:
    """Send one value, for `receive_value` to read."""
    connection.sendall(frame(value))


def receive_value(connection: socket.socket) -> Any:
    """Read what `send_value` sent. Raises `EOFError` if the other end has gone."""
    return _read_frame(connection, connection.recv(LENGTH_BYTES, socket.MSG_WAITALL))


def _read_frame(connection: socket.socket, length: bytes) -> Any:
    """Read the value of a frame whose length has been read."""
    return marshal.loads(connection.recv(int.from_bytes(length), socket.MSG_WAITALL))


def set_environment(wanted: dict[bytes, bytes]) -> None:
    """Replace the environment. Its order is kept too, since a program judge inherits that."""
    if list(os.environb._data.items()) != list(wanted.items()):  # type: ignore[attr-defined]
        os.environb.clear()
        os.environb.update(wanted)
