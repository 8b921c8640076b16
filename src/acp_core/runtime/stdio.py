"""The bytes between a hook and its host: one JSON object on stdin, and the reply."""

from __future__ import annotations

import json
import os
import select
from itertools import accumulate
from time import monotonic

from acp_adapters.values import encoded, finite_float, refuse_constant
from acp_core.runtime.isolation import call_with_timeout, write_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from acp_contract import NativeResponse

Output = tuple[int, bytes, bytes]
"""An exit code, stdout and stderr."""

MAX_BYTES = 64 * 2**20
MAX_DEPTH = 200

_CHUNK = 1 << 16
_BOM = b"\xef\xbb\xbf"
# As signed bytes, an opening bracket becomes 1 and a closing one -1.
_DEPTH_CHANGES = bytes.maketrans(b"{[}]", b"\x01\x01\xff\xff")
_NOT_BRACKETS = bytes(range(256)).translate(None, b"{[}]")


class InputError(ValueError):
    """What the host sent cannot be judged."""


class Stdio:
    """The standard streams of a hook process, which lead to the host."""

    def __init__(self, stdin_chunks: list[bytes] | None = None) -> None:
        """`stdin_chunks` are what a warm client has already read. Reading empties that list."""
        self._unread = stdin_chunks or []
        self._stdout, self._stderr = 1, 2
        self.payload_size = 0
        """How many bytes `read_payload` has read."""

    def open_missing_descriptors(self) -> None:
        """Open the null device on a closed standard descriptor, or a pipe would take its number."""
        while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
            pass
        os.close(spare)

    def read_payload(self, started: float, timeout_ms: float) -> dict[str, Any]:
        """Return the JSON object on stdin as soon as it is complete, or raise `InputError`."""
        deadline = started + timeout_ms / 1000
        framer = Framer()
        try:
            while (chunk := self._next_chunk(deadline)) and not framer.feed(chunk):
                pass
        except InputError:
            self._drain(min(deadline, monotonic() + 1))
            raise
        except OSError as error:
            raise InputError(f"stdin cannot be read: {error.strerror}") from None
        if chunk is None:
            raise InputError(
                f"timed out after {timeout_ms} ms waiting for a whole JSON object on stdin"
            )
        self.payload_size = framer.size
        return framer.value()

    def _drain(self, deadline: float) -> None:
        """Let a host finish writing. One that meets a broken pipe may never read our answer."""
        while self._next_chunk(min(deadline, monotonic() + 0.1)):
            pass

    def _next_chunk(self, deadline: float) -> bytes | None:
        """Return the next chunk of stdin: empty at its end, and None at the deadline."""
        if self._unread:
            return self._unread.pop(0)
        wait = deadline - monotonic()
        if wait <= 0:
            return None
        if not hasattr(os, "fork"):  # Windows cannot select on a pipe
            return call_with_timeout(wait, lambda: os.read(0, _CHUNK))
        return os.read(0, _CHUNK) if select.select([0], [], [], wait)[0] else None

    def set_host_streams_aside(self) -> None:
        """Keep copies of stdout and stderr for the reply, so that a judge can have 1 and 2."""
        if self._stdout == 1:  # after the first time, 1 and 2 are no longer the host's
            self._stdout, self._stderr = os.dup(1), os.dup(2)

    def deliver(self, output: Output) -> NoReturn:
        """Write the reply to the host, and end the process with its exit code."""
        code, stdout, stderr = output
        for descriptor, content in ((self._stdout, stdout), (self._stderr, stderr)):
            try:
                write_all(descriptor, content)
            except OSError:
                continue  # the other stream and the exit code can still carry a deny
        os._exit(code)


def serialised(response: NativeResponse) -> Output:
    """Return a response as the bytes that the host reads."""
    body = "" if response.stdout is None else encoded(response.stdout) + "\n"
    text = response.stderr.rstrip("\n") + "\n" if response.stderr else ""
    return int(response.exit_code), body.encode(), text.encode(errors="backslashreplace")


class Framer:
    """Finds the end of one JSON object in a stream of chunks, within the size and depth limits.

    A host may leave stdin open, so the end of the input cannot be waited for. Each byte is scanned
    once, at C speed.
    """

    def __init__(self) -> None:
        self._data = bytearray()
        self._lead = b""
        self.size = self._depth = self._in_string = 0
        self._escaped = False

    def feed(self, chunk: bytes) -> bool:
        """Add a chunk, and return whether the object has closed."""
        self.size += len(chunk)
        if self.size > MAX_BYTES:
            raise InputError(f"the input is larger than {MAX_BYTES // 2**20} MiB")
        if not self._data:
            chunk = self._skip_lead(chunk)
        self._data += chunk

        # With the escapes gone, the pieces between quotes are inside and outside a string by turns.
        chunk = chunk[self._escaped :].replace(b"\\\\", b"").replace(b'\\"', b"")
        self._escaped = chunk.endswith(b"\\")
        pieces = chunk.split(b'"')
        changes = b"".join(pieces[self._in_string :: 2]).translate(_DEPTH_CHANGES, _NOT_BRACKETS)
        self._in_string = (self._in_string + len(pieces) - 1) % 2
        depths = list(accumulate(memoryview(changes).cast("b"), initial=self._depth))[1:]
        closed = 0 in depths
        if max(depths[: depths.index(0)] if closed else depths, default=0) > MAX_DEPTH:
            raise InputError(f"the input is nested more than {MAX_DEPTH} levels deep")
        self._depth = depths[-1] if depths else self._depth
        return closed

    def _skip_lead(self, chunk: bytes) -> bytes:
        """Drop byte order marks and white space, which may be cut across chunks."""
        head, brace, tail = (self._lead + chunk).partition(b"{")
        self._lead = head.replace(_BOM, b"").strip()
        if self._lead and (brace or not _BOM.startswith(self._lead)):
            start = (self._lead + brace)[:20]
            raise InputError(f"the input is not a JSON object in UTF-8: it starts with {start!r}")
        return brace + tail

    def value(self) -> dict[str, Any]:
        """Return the object. Whatever follows it is ignored, as it would be had it come later."""
        if not self._data:
            raise InputError("the input is empty, not a JSON object")
        # One stray byte in a command must not keep the guard from judging it.
        text, self._data = self._data.decode(errors="replace"), bytearray()
        decoder = json.JSONDecoder(parse_float=finite_float, parse_constant=refuse_constant)
        try:
            value: dict[str, Any] = decoder.raw_decode(text)[0]
        except ValueError as error:
            raise InputError(f"the input is not valid JSON: {error}") from None
        return value


def decode(data: bytes) -> dict[str, Any]:
    """Read a payload that is already in memory."""
    framer = Framer()
    framer.feed(data)
    return framer.value()
