"""Writing the answer and leaving."""

from __future__ import annotations

import os
import select

from acp_adapters.values import encoded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from acp_contract import NativeResponse

Output = tuple[int, bytes, bytes]
"""An exit code, stdout and stderr."""

host_streams = {"stdout": 1, "stderr": 2}
"""The descriptors that lead to the host. They move when a judge runs inside this process."""


def emit(response: NativeResponse) -> NoReturn:
    """Write the whole response, then end the process with its exit code.

    The process ends by `os._exit`: nothing that is buffered in `sys.stdout` follows the reply, and
    no `atexit` handler can change the exit code.
    """
    deliver(serialised(response))


def serialised(response: NativeResponse) -> Output:
    body = "" if response.stdout is None else encoded(response.stdout) + "\n"
    text = response.stderr.rstrip("\n") + "\n" if response.stderr else ""
    return int(response.exit_code), body.encode(), text.encode(errors="backslashreplace")


def deliver(output: Output) -> NoReturn:
    code, *contents = output
    for descriptor, content in zip(host_streams.values(), contents, strict=True):
        try:
            write_all(descriptor, content)
        except OSError:
            continue  # the other stream and the exit code can still carry a deny
    os._exit(code)


def write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:
            select.select([], [descriptor], [])
