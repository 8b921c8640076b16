"""A terminal for an agent's interactive mode, where a person would sit."""

import fcntl
import os
import re
import select
import struct
import termios
import time
from collections.abc import Callable
from contextlib import suppress

_ESCAPES = re.compile(
    rb"\x1b(?:\[[0-?]*[ -/]*[@-~]|[]P_].*?(?:\x07|\x1b\\)|[ -/]*[0-~])", re.DOTALL
)
# An agent waits for the answers to these: the kind of terminal, and where its cursor is.
_QUERIES = {b"\x1b[c": b"\x1b[?62c", b"\x1b[6n": b"\x1b[1;1R"}


class Terminal:
    """A pseudo-terminal. The agent gets the descriptor `theirs`, and we read and type."""

    def __init__(self) -> None:
        self._ours, self.theirs = os.openpty()
        fcntl.ioctl(self._ours, termios.TIOCSWINSZ, struct.pack("4H", 50, 160, 0, 0))
        self._drawn = b""

    def close(self) -> None:
        os.close(self._ours)
        os.close(self.theirs)

    @property
    def text(self) -> str:
        """All the text that was ever drawn, without escape sequences."""
        return " ".join(_ESCAPES.sub(b" ", self._drawn).decode(errors="replace").split())

    def showed(self, words: str) -> bool:
        """Return whether `words` were drawn. Spaces are ignored: many are moves of the cursor."""
        return words.replace(" ", "") in self.text.replace(" ", "")

    def watch(self, until: Callable[[], bool], seconds: float) -> bool:
        """Read the screen, and answer its queries, `until` true. Return False if time runs out."""
        deadline = time.monotonic() + seconds
        while not until():
            if time.monotonic() > deadline:
                return False
            if select.select([self._ours], [], [], 0.05)[0]:
                with suppress(OSError):
                    chunk = os.read(self._ours, 1 << 16)
                    self._drawn += chunk
                    replies = (reply * chunk.count(query) for query, reply in _QUERIES.items())
                    self.press(b"".join(replies))
        return True

    def enter(self, text: str, *, after: str, seconds: float) -> None:
        """Wait until the words `after` are drawn, type a line, and press Enter once it shows."""
        assert self.watch(lambda: self.showed(after), seconds), self.text
        self.watch(lambda: False, 1)
        self.press(text.encode())
        self.watch(lambda: self.showed(text), 5)  # a UI may draw it letter by letter
        self.watch(lambda: False, 0.5)  # an Enter that follows at once counts as pasted
        self.press(b"\r")

    def press(self, keys: bytes) -> None:
        os.write(self._ours, keys)
