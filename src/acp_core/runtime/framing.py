"""Finding the end of one JSON object in a stream of bytes, within the size and depth limits."""

from __future__ import annotations

import json
from itertools import accumulate

from acp_adapters.values import refuse_constant

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_BYTES = 64 * 2**20
MAX_DEPTH = 200

_BOM = b"\xef\xbb\xbf"
_STEPS = bytes.maketrans(b"{[}]", b"\x01\x01\xff\xff")
_NOT_BRACKETS = bytes(range(256)).translate(None, b"{[}]")


class InputError(ValueError):
    """What the host sent cannot be judged."""


class Framer:
    """Takes chunks until an object is complete. Each byte is scanned once, at C speed."""

    def __init__(self) -> None:
        self._data = bytearray()
        self._lead = b""
        self.size = self._depth = self._in_string = 0
        self._escaped = False

    def feed(self, chunk: bytes) -> bool:
        """Add a chunk. True once the object has closed."""
        self.size += len(chunk)
        if self.size > MAX_BYTES:
            raise InputError(f"the input is larger than {MAX_BYTES // 2**20} MiB")
        if not self._data:
            chunk = self._skip_lead(chunk)
        self._data += chunk

        chunk = chunk[self._escaped :].replace(b"\\\\", b"").replace(b'\\"', b"")
        self._escaped = chunk.endswith(b"\\")
        pieces = chunk.split(b'"')
        steps = b"".join(pieces[self._in_string :: 2]).translate(_STEPS, _NOT_BRACKETS)
        self._in_string = (self._in_string + len(pieces) - 1) % 2
        depths = list(accumulate(memoryview(steps).cast("b"), initial=self._depth))[1:]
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
        """The object. Whatever follows it is ignored, as it would be had it come later."""
        if not self._data:
            raise InputError("the input is empty, not a JSON object")
        # One stray byte in a command must not keep the guard from judging it.
        text, self._data = self._data.decode(errors="replace"), bytearray()
        try:
            value: dict[str, Any] = json.JSONDecoder(parse_constant=refuse_constant).raw_decode(
                text
            )[0]
        except ValueError as error:
            raise InputError(f"the input is not valid JSON: {error}") from None
        return value


def decode(data: bytes) -> dict[str, Any]:
    """Read a payload that is already in memory."""
    framer = Framer()
    framer.feed(data)
    return framer.value()
