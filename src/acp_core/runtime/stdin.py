"""Reading the host's payload under a deadline."""

from __future__ import annotations

import os
import select
from time import monotonic

from acp_core.runtime.framing import Framer, InputError
from acp_core.runtime.settings import DEFAULT_TIMEOUT_MS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CHUNK = 1 << 16
taken: list[bytes] = []
"""Chunks that were read before the hook proper began."""


def read_stdin(timeout_ms: float = DEFAULT_TIMEOUT_MS) -> dict[str, Any]:
    """Read one JSON object from stdin, and return as soon as it is complete.

    Raises `ValueError` if the input is no JSON object, is over 64 MiB or 200 levels deep, or is
    still incomplete after `timeout_ms`.
    """
    return framed(monotonic(), timeout_ms).value()


def framed(started: float, timeout_ms: float) -> Framer:
    deadline = started + timeout_ms / 1000
    framer = Framer()
    try:
        while (chunk := _read(deadline)) and not framer.feed(chunk):
            pass
    except InputError:
        _drain(min(deadline, monotonic() + 1))
        raise
    except OSError as error:
        raise InputError(f"stdin cannot be read: {error.strerror}") from None
    if chunk is None:
        raise InputError(
            f"timed out after {timeout_ms} ms waiting for a whole JSON object on stdin"
        )
    return framer


def _drain(deadline: float) -> None:
    """Let a host finish writing. One that meets a broken pipe may never read our answer."""
    while _read(min(deadline, monotonic() + 0.1)):
        pass


def _read(deadline: float) -> bytes | None:
    """The next chunk: empty at the end of the input, and None at the deadline."""
    if taken:
        return taken.pop(0)
    wait = deadline - monotonic()
    if wait <= 0:
        return None
    if not hasattr(os, "fork"):  # Windows cannot select on a pipe
        from acp_core.runtime.threaded import within

        return within(wait, lambda: os.read(0, _CHUNK))
    return os.read(0, _CHUNK) if select.select([0], [], [], wait)[0] else None
