"""Matching the files of a call against patterns like those of `.gitignore`."""

from __future__ import annotations

import os
import re

from acp_core.effects.analysis import LIST, READ
from acp_core.effects.paths import enclosing_projects, is_unknown, project_folders
from acp_core.effects.patterns import has_wildcard, inside, matches
from acp_core.rules.budget import spend
from acp_core.rules.globs import MAYBE, NO, YES, clue_in, fits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from acp_core.effects.analysis import File
    from acp_core.effects.paths import Paths

_MAX_LISTED = 20_000
_SEARCH_PROGRAMS = frozenset(
    "grep egrep fgrep rg ag ack git select-string findstr ast-grep".split()
)


class Files:
    """Matches the files of one call. `project` is the folder at which patterns start."""

    def __init__(self, paths: Paths, project: str) -> None:
        self._paths = paths
        self._projects = list(dict.fromkeys((*project_folders(project), paths.real(project))))
        self._starts = [*self._projects, *enclosing_projects(project)]
        """Where patterns start. A `cd` into a submodule does not leave its superproject."""
        self._known_readings: dict[str, list[tuple[str, list[str]]]] = {}
        self._listings: dict[str, tuple[list[str], str, bool]] = {}
        self._found: dict[str, list[str]] = {}
        self._names_left = _MAX_LISTED

    def is_in_project(self, path: str) -> bool:
        """Return whether a path lies below the project or a worktree. `~` is no project."""
        return any(inside(path, each) for each in self._projects if each != self._paths.home)

    def is_temporary(self, path: str) -> bool:
        """Return whether a path lies in a temporary folder, and not in the project or `~`."""
        paths = self._paths
        real = paths.real_but_last(path)
        kept = (*self._projects, paths.real(paths.home))
        if any(inside(f"{real}/", each) or inside(each, real) for each in kept):
            return False
        return any(inside(real, folder) for folder in paths.temporary_folders(real))

    def starts_within(self, file: File, patterns: Sequence[str]) -> bool:
        """Return whether a path fits whatever its variable holds, as `/dev/sda$N` fits `sda*`."""
        start = file.path.partition("$")[0]
        has_exception = any(pattern.startswith("!") for pattern in patterns)
        if not is_unknown(file.path) or not os.path.isabs(start) or has_exception:
            return False
        return self._covers(patterns, f"{start}$")

    def fit(self, file: File, patterns: Sequence[str], through_folders: str) -> int:
        """Return how well a file fits some patterns, itself or by what is below it."""
        if is_unknown(file.path):
            guesses = self._guesses_at(file.path)
            return MAYBE if any(self._covers(patterns, each) for each in guesses) else NO
        if self._covers(patterns, file.path):
            return YES
        if file.use.recursive and file.path.known and self._counts(file, through_folders):
            found = self._fit_below(file.path, patterns)
            return min(found, MAYBE) if file.use.partial else found
        is_filter = "/**/" in file.path and not _only_searches(file)
        if is_filter and through_folders != "never":
            return (
                MAYBE if any(self._covers(patterns, p) for p in self._found_by(file.path)) else NO
            )
        return NO

    def _found_by(self, pattern: str) -> list[str]:
        """Return the files that a filter picks, such as `app/**/*.key` for find's `-name`."""
        if pattern not in self._found:
            names_left = self._names_left
            listed = self._listing(pattern.partition("/**/")[0])[0]
            self._names_left = names_left  # a filter must not use up what a folder's search needs
            spend(5 * len(listed))
            self._found[pattern] = [path for path in listed if matches(path, pattern)]
        return self._found[pattern]

    def _guesses_at(self, path: str) -> list[str]:
        """Return what a path such as `$DIR/config/prod.yml` may be, going by the names in it."""
        spend(5 + len(path) // 20)
        start = "" if os.path.isabs(path) else self._projects[0]
        guesses = [f"{start}/{path.lstrip('/')}"]
        rest = re.split(r"[$`]", path)[-1].partition("/")[2]
        if rest and not os.path.isabs(path):  # what is filled in may be where a pattern starts
            guesses += [f"{each}/{rest}" for each in (start, self._paths.home, "")]
        return guesses

    def _counts(self, folder: File, through_folders: str) -> bool:
        """Return whether a use of a folder counts as a use of what is below it."""
        if through_folders != "except-searches":
            return through_folders == "always"
        if not any(inside(f"{each}/", folder.path) for each in self._projects):
            return True
        return not (folder.use.partial or _only_searches(folder))

    def _fit_below(self, folder: str, patterns: Sequence[str]) -> int:
        """Return whether a folder holds something that fits. Wildcards need a look at the disk."""
        to_search: dict[str, list[str]] = {}
        for pattern in (each for each in patterns if not each.startswith("!")):
            for start, parts in self._readings(pattern):
                spend(3 + len(parts) + len(folder) // 100)
                count = next((i for i, part in enumerate(parts) if has_wildcard(part)), len(parts))
                fixed = "/".join([start.rstrip("/"), *parts[:count]])
                if inside(f"{fixed}/", folder):
                    names_all_of_it = all(part in ("*", "**") for part in parts[count:])
                    if names_all_of_it and self._covers(
                        patterns, "/".join([fixed, *parts[count:]])
                    ):
                        return YES
                    to_search.setdefault(fixed or "/", []).append(pattern)
                elif _may_lead_to(_names_below(folder, start), parts):
                    to_search.setdefault(folder, []).append(pattern)
        result = NO
        for top, wanted in to_search.items():
            listed, as_text, is_complete = self._listing(top)
            spend(len(wanted) * (2 + len(as_text) // 1000))
            for clue in {clue for clue in map(clue_in, wanted) if clue in as_text}:
                spend(len(listed) // 10)
                if any(self._covers(patterns, path) for path in listed if clue in path):
                    return YES
            if not is_complete:
                result = MAYBE
        return result

    def _listing(self, folder: str) -> tuple[list[str], str, bool]:
        """Return the paths below a folder, those as one text, and whether that is all of them."""
        if folder not in self._listings:
            found, is_complete = [], True
            spend(20)
            for above, folders, files in os.walk(folder) if os.path.isdir(folder) else ():
                if self._names_left <= 0:
                    is_complete = False
                    break
                self._names_left -= len(folders) + len(files)
                prefix = above.replace(os.sep, "/").rstrip("/")
                found += [f"{prefix}/{name}" for name in (*folders, *files)]
            self._listings[folder] = found, "\n".join(found), is_complete
        return self._listings[folder]

    def _covers(self, patterns: Sequence[str], path: str) -> bool:
        """Return whether a path, or a folder above it, is covered.

        For each of them the last pattern that fits decides. So, as in git, a `!` cannot take a
        file out of a folder that is covered as a whole.
        """
        covered: set[int] = set()
        for pattern in patterns:
            if pattern.startswith("!"):
                covered -= self._depths(pattern[1:], path, is_negated=True)
            else:
                covered |= self._depths(pattern, path, is_negated=False)
        return bool(covered)

    def _depths(self, pattern: str, path: str, *, is_negated: bool) -> set[int]:
        """Return what a pattern names: 0 for the path itself, 1 for its folder, and so on."""
        spend(2 + (len(pattern) + len(path)) // 100)
        depths: set[int] = set()
        if clue_in(pattern) not in path:
            return depths
        for start, parts in self._readings(pattern):
            spend(3 + len(path) // 50)
            # In `["/*", "!/src"]`, the first is not meant for the folders above the project.
            is_any_top = not start and re.match(r"/[^/]*[*?[]", pattern)
            if is_any_top and self.is_in_project(path):
                continue
            names = _names_below(path, start)
            if names is not None:
                depths |= {len(names) - count for count in _lengths_that_fit(names, parts)}
        if 0 in depths and pattern.endswith("/"):
            spend(10)
            # What is not there yet may become a folder, or a file: the doubt never lets it pass.
            if not os.path.isdir(path) if is_negated else os.path.isfile(path):
                depths.remove(0)
        return depths

    def _readings(self, pattern: str) -> list[tuple[str, list[str]]]:
        """Return each folder at which a pattern can start, with the names that follow it."""
        if pattern not in self._known_readings:
            spend(5 + len(pattern) // 10 + len(self._starts))
            self._known_readings[pattern] = self._read(pattern)
        return self._known_readings[pattern]

    def _read(self, pattern: str) -> list[tuple[str, list[str]]]:
        parts = [part for part in pattern.split("/") if part not in ("", ".")]
        if parts[:1] == ["~"]:
            homes = dict.fromkeys((self._paths.home, self._paths.real(self._paths.home)))
            return [(home, parts[1:]) for home in homes]
        if pattern.startswith(("**/", "//")) or pattern[1:3] == ":/":
            return [("", parts)]
        if "/" not in pattern.rstrip("/"):
            parts = ["**", *parts]
        starts = [*self._starts, ""] if pattern.startswith("/") else self._starts
        return [(start, parts) for start in starts]


def _only_searches(file: File) -> bool:
    """Return whether a file is only listed, or read by a search tool or a program such as grep."""
    use = file.use
    is_search = use.step is None or use.step.invocation.program in _SEARCH_PROGRAMS
    return use.kind == LIST or (use.kind == READ and is_search)


def _names_below(path: str, start: str) -> list[str] | None:
    """Return the names that lead from a folder to a path, or None if it is not below that."""
    if start and not inside(f"{path}/", start):
        return None
    return [name for name in path[len(start) :].split("/") if name]


def _may_lead_to(names: list[str] | None, parts: list[str]) -> bool:
    """Return whether something below the folder with these names could fit a pattern's parts."""
    if names is None:
        return False
    for name, part in zip(names, parts, strict=False):
        if part == "**":
            return True
        if not fits(name, part):
            return False
    return len(names) < len(parts)


def _lengths_that_fit(names: list[str], parts: list[str]) -> set[int]:
    """Return each number of leading names for which the parts of a pattern can stand."""
    lengths = {0}
    for index, part in enumerate(parts):
        spend(1 + len(names) // 10)
        if part == "**":
            at_least = int(index == len(parts) - 1)  # `a/**` is what lies in `a`
            lengths = set(range(min(lengths) + at_least, len(names) + 1))
        else:
            lengths = {n + 1 for n in lengths if n < len(names) and fits(names[n], part)}
        if not lengths:
            break
    return lengths
