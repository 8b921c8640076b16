"""The result of `read_code`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.word import Word


class Reading:
    """What a piece of code may do, whichever branch it takes.

    A relative path or directory is relative to where the interpreter starts, even after a `chdir`.
    """

    def __init__(self, *, is_complete: bool) -> None:
        self.files: list[tuple[str, Word, bool]] = []
        """The use (`read`, `write`, `delete` or `list`), the path, and whether it is recursive."""
        self.replaced: set[Word] = set()
        """The written paths whose content is discarded."""
        self.commands: list[tuple[Word | tuple[Word, ...], Word | None]] = []
        """A shell line or an argv, and its directory unless that is the interpreter's."""
        self.urls: list[tuple[Word, bool]] = []
        """A URL, and whether the request carries data."""
        self.is_complete = is_complete
        """True only if the code does nothing else to files, processes or the network."""
        self.limit: str | None = None
        """The limit that ended the reading early, if one did."""
