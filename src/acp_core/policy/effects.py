"""What one call would do, in the terms that the rules are written in."""

from __future__ import annotations

from acp_core.policy.catalogue import Hit
from acp_core.policy.places import is_unknown
from acp_core.shell.script import Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from acp_core.policy.places import Places

READS, WRITES, TREES, NAMES, LOOKS, RUNS = "reads", "writes", "trees", "names", "looks", "runs"
"""How a call uses a path. It shows or copies the content; changes the file; removes, moves or
replaces it with all that is below; gives it to a program that we do not know; only lists it;
or runs it, or otherwise uses it without showing it."""


class Send:
    """One use of the network. `host` is None if it cannot be told."""

    def __init__(self, command: tuple[str, ...], host: str | None, url: str = "") -> None:
        self.command, self.host, self.url = command, host, url
        self.uploads = False
        """It has a body, or an argument that the shell fills in."""
        self.publishes = False
        self.browses = False
        """It is a tool that only fetches or searches, which counts if its URL holds data."""
        self.credentials: list[Word] = []
        """The arguments that authenticate it."""

    def __str__(self) -> str:
        """With the host as it was spelt, so that a secret in it can still be found and removed."""
        start = self.url.lower().find(self.host or "")
        spelt = self.url[start : start + len(self.host or "")] if start >= 0 else ""
        return f"{self.command[0]} to {spelt}" if spelt else self.command[0]


class Effects:
    def __init__(self, places: Places, text: str) -> None:
        self.places = places
        self.text = text
        """All the text of the call that could leave the machine."""
        self.paths: dict[str, dict[str, None]] = {
            use: {} for use in (READS, WRITES, TREES, NAMES, LOOKS, RUNS)
        }
        self.open_ended: set[str] = set()
        """The uses for which some path cannot be told."""
        self.sends: list[Send] = []
        self.code: list[tuple[str, ...]] = []
        """The commands that run code which we cannot inspect."""
        self.private: list[str] = []
        """The commands and servers whose output is private."""
        self.untrusted: list[str] = []
        """Where the result comes from, if others can write there."""
        self.written = ""
        """The text that it puts into files."""
        self.hits: list[Hit] = []
        """What needs neither the conversation nor the settings to be told."""

    def use(self, use: str, words: Iterable[str], directory: Word | None = None) -> None:
        for word, _ in dict.fromkeys((word, type(word)) for word in words):
            if word and len(word) < 4096 and "\n" not in word:
                for path in self.places.absolute(
                    word if isinstance(word, Word) else Word(word), directory
                ):
                    self.paths[use] |= dict.fromkeys(self.places.spellings(path))
                    if is_unknown(path):
                        self.open_ended.add(use)

    def too_large(self, limit: str) -> None:
        reason = f"This command is too large to check: {limit}. Split it into smaller ones."
        self.hits.append(Hit("too-large", reason))

    def of(self, *uses: str) -> list[str]:
        return list({path: None for use in uses for path in self.paths[use]})
