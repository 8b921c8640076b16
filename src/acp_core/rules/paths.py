"""Matching the files of a call against patterns like those of `.gitignore`."""

from __future__ import annotations

import os

from acp_core.effects.analysis import LIST, READ
from acp_core.effects.paths import is_unknown, project_folders, slashed
from acp_core.effects.patterns import inside
from acp_core.rules.globs import MAYBE, NO, YES, clue_in, fits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from acp_core.effects.analysis import File
    from acp_core.effects.paths import Paths

TEMPORARY_FOLDERS = (
    "/tmp",
    "/var/tmp",
    "/private/tmp",
    "/var/folders",
    "/private/var/folders",
    "/dev/shm",
)
_MAX_LISTED = 20_000
_SEARCH_PROGRAMS = frozenset(
    "grep egrep fgrep rg ag ack git select-string findstr ast-grep".split()
)


class Files:
    """Matches the files of one call. `project` is the folder at which patterns start."""

    def __init__(self, paths: Paths, project: str) -> None:
        self._paths = paths
        self._projects = list(dict.fromkeys((*project_folders(project), paths.real(project))))
        self._listings: dict[str, tuple[list[str], str, bool]] = {}
        self._names_left = _MAX_LISTED

    def is_in_project(self, path: str) -> bool:
        return any(inside(path, each) for each in self._projects if each != self._paths.home)

    def is_temporary(self, path: str) -> bool:
        """Return whether a path lies in a temporary folder, and not in the project or `~`."""
        paths = self._paths
        real = paths.real_but_last(path)
        kept = (*self._projects, paths.real(paths.home))
        if any(inside(f"{real}/", each) or inside(each, real) for each in kept):
            return False
        own = [
            paths.real(slashed(each)) for each in map(paths.environ.get, ("TMPDIR", "TEMP")) if each
        ]
        return any(inside(real, folder) for folder in (*TEMPORARY_FOLDERS, *own))

    def fit(self, file: File, patterns: Sequence[str], through_folders: str) -> int:
        """Return how well a file fits some patterns, itself or by what is below it."""
        if is_unknown(file.path):
            # Only the names after the part that cannot be told are left to go by.
            start = self._projects[0] if not os.path.isabs(file.path) else ""
            return MAYBE if self._covers(patterns, f"{start}/{file.path.lstrip('/')}") else NO
        if self._covers(patterns, file.path):
            return YES
        if file.use.recursive and file.path.known and self._counts(file, through_folders):
            found = self._fit_below(file.path, patterns)
            return min(found, MAYBE) if file.use.partial else found
        return NO

    def _counts(self, folder: File, through_folders: str) -> bool:
        """Return whether a use of a folder counts as a use of what is below it."""
        if through_folders != "except-searches":
            return through_folders == "always"
        if not any(inside(f"{each}/", folder.path) for each in self._projects):
            return True
        use = folder.use
        is_search = use.step is None or use.step.invocation.program in _SEARCH_PROGRAMS
        return not (use.partial or use.kind == LIST or (use.kind == READ and is_search))

    def _fit_below(self, folder: str, patterns: Sequence[str]) -> int:
        """Return whether a folder holds something that fits. Only `**` needs a look at the disk."""
        floating = []
        for pattern in (each for each in patterns if not each.startswith("!")):
            for start, parts in self._readings(pattern):
                if start and inside(f"{start}/", folder) and "**" not in parts:
                    return YES
                names = _names_below(f"{folder}/", start)
                if "**" in parts:
                    floating.append(pattern)
                elif names and len(names) < len(parts) and all(map(fits, names, parts)):
                    return YES
        if not floating:
            return NO
        listed, as_text, is_complete = self._listing(folder)
        has_clue = any(clue_in(pattern) in as_text for pattern in floating)
        if has_clue and any(self._covers(patterns, path) for path in listed):
            return YES
        return NO if is_complete else MAYBE

    def _listing(self, folder: str) -> tuple[list[str], str, bool]:
        """Return the paths below a folder, those as one text, and whether that is all of them."""
        if folder not in self._listings:
            found, is_complete = [], True
            for above, folders, files in os.walk(folder):
                if self._names_left <= 0:
                    is_complete = False
                    break
                self._names_left -= len(folders) + len(files)
                found += [f"{above.replace(os.sep, '/')}/{name}" for name in (*folders, *files)]
            self._listings[folder] = found, "\n".join(found), is_complete
        return self._listings[folder]

    def _covers(self, patterns: Sequence[str], path: str) -> bool:
        """Return whether a path is covered. The last pattern that fits decides."""
        for pattern in reversed(patterns):
            is_negated = pattern.startswith("!")
            if self._names(pattern.removeprefix("!"), path):
                return not is_negated
        return False

    def _names(self, pattern: str, path: str) -> bool:
        """Return whether a pattern names a path, or a folder above it."""
        if clue_in(pattern) not in path:
            return False
        for start, parts in self._readings(pattern):
            names = _names_below(path, start)
            for count in _lengths_that_fit(names, parts) if names else ():
                is_the_path = names is not None and count == len(names)
                if not (is_the_path and pattern.endswith("/") and os.path.isfile(path)):
                    return True
        return False

    def _readings(self, pattern: str) -> list[tuple[str, list[str]]]:
        """Return each folder at which a pattern can start, with the names that follow it."""
        parts = [part for part in pattern.split("/") if part not in ("", ".")]
        if parts[:1] == ["~"]:
            homes = dict.fromkeys((self._paths.home, self._paths.real(self._paths.home)))
            return [(home, parts[1:]) for home in homes]
        if pattern.startswith("**/") or pattern[1:3] == ":/":
            return [("", parts)]
        if "/" not in pattern.rstrip("/"):
            parts = ["**", *parts]
        starts = [*self._projects, ""] if pattern.startswith("/") else self._projects
        return [(start, parts) for start in starts]


def _names_below(path: str, start: str) -> list[str] | None:
    """Return the names that lead from a folder to a path, or None if it is not below that."""
    if start and not inside(path, start):
        return None
    return [name for name in path[len(start) :].split("/") if name]


def _lengths_that_fit(names: list[str], parts: list[str]) -> set[int]:
    """Return each number of leading names for which the parts of a pattern can stand."""
    lengths = {0}
    for index, part in enumerate(parts):
        if part == "**":
            at_least = int(index == len(parts) - 1)  # `a/**` is what lies in `a`
            lengths = set(range(min(lengths) + at_least, len(names) + 1))
        else:
            lengths = {n + 1 for n in lengths if n < len(names) and fits(names[n], part)}
        if not lengths:
            break
    return lengths
