"""What a call does to the text of a file, and the changes that a patch makes."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, replace

from acp_adapters import patches
from acp_adapters.paths import resolve
from acp_core.secrets import markers


@dataclass(frozen=True)
class Change:
    """Text that a call puts into one file."""

    path: str | None
    """None if the file cannot be told."""
    added: str
    removed: str = ""
    """The text that `added` replaces, which the call expects to find in the file."""
    context: str = ""
    """Other text that the call expects to find, and leaves."""
    whole: bool = False
    """`added` replaces all of the file."""
    certain: bool = True
    """False if the call may well write something else there, or nothing."""

    @property
    def has_marker(self) -> bool:
        """Return whether any text of the change has the marker of a redacted secret."""
        return any(map(markers.find, (self.added, self.removed, self.context)))


def located(name: str, folder: str | None) -> str:
    """The path of the file that `name` means in `folder`."""
    if name.startswith("~/"):
        name = os.path.expanduser("~") + name[1:]
    return resolve(name, folder)


def of_patch(text: str, folder: str | None) -> list[Change]:
    """The changes of a `*** Begin Patch` text or a unified diff.

    For a file that is moved, `Change.path` is the old place, since the text is still there.
    """
    found = []
    sections = patches.sections(text) or _diff_sections(text, folder)
    previous = None
    for kind, name, lines in sections:
        path = located(name.strip(), folder)
        change = _of_lines(path, lines)
        if kind == patches.ADD:
            change = replace(change, whole=True)
        elif kind == patches.MOVE:
            change = replace(change, path=previous)
        found.append(change)
        previous = path
    return found


def _of_lines(path: str, lines: list[str]) -> Change:
    def starting(*signs: str) -> str:
        return "".join(line[1:] + "\n" for line in lines if line.startswith(signs))

    # What follows `@@` is a line of the file, which says where the hunk belongs.
    anchors = "".join(line.rpartition("@@")[2] + "\n" for line in lines if line.startswith("@@"))
    return Change(path, starting("+"), starting("-"), starting(" ") + anchors)


def _diff_sections(text: str, folder: str | None) -> list[tuple[str, str, list[str]]]:
    """The files of a unified diff, in the form of `patches.sections`."""
    _, *pieces = re.split(r"(?m)^--- ([^\t\r\n]++).*+\n\+\+\+ ([^\t\r\n]++).*+\n", text)
    sections = []
    for old, new, body in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        name = old if new == "/dev/null" else new
        if name.startswith(("a/", "b/")):
            # Copilot CLI puts the prefix before an absolute path.
            is_absolute = folder is not None and name[1:].startswith(folder + "/")
            name = name[1:] if is_absolute else name[2:]
        sections.append((patches.UPDATE, name, body.split("\n")))
    return sections
