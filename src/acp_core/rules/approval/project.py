"""Checking that a path lies in the project, wherever its links lead, and is not sensitive."""

from __future__ import annotations

import os
import re
from fnmatch import fnmatchcase
from functools import cached_property

from acp_core.effects.git.config import read_file
from acp_core.effects.paths import project_folders
from acp_core.rules.approval import NotApprovedError
from acp_core.rules.sensitive import is_sensitive

# Most projects' copies hold no secret, so the policy does not ask about them. But some do.
_MAY_HOLD_TOKENS = (".npmrc", ".yarnrc.yml", ".envrc")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from acp_core.effects.git.process import Git
    from acp_core.effects.paths import Paths

_MAX_LISTED = 20_000
_LOGIN_IN_GIT_SETTINGS = r"(?i)https?://[^/\s]*@|://[^/\s]*:[^/\s]*@|extraheader|password|token"


def _is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder.rstrip('/')}/")


class Project:
    """The project of one call. Each `check_` method raises `NotApprovedError`, or `OSError`."""

    def __init__(self, paths: Paths, is_listed_as_sensitive: Callable[[str], bool]) -> None:
        self.paths, self._is_listed = paths, is_listed_as_sensitive
        self._spellings = project_folders(paths.root)
        self.folders = [os.path.realpath(each) for each in self._spellings]
        """The real paths of the project and of its worktrees."""
        self._names_left = _MAX_LISTED
        self._readable: set[str] = set()
        """The folders in which a search has found nothing to object to."""
        self.is_too_wide = _is_within(os.path.realpath(paths.home), self.folders[0])
        """Whether it is the home folder, or one above that."""

    @cached_property
    def git(self) -> Git:
        """The git that looks into it. All the commands of a call share its time."""
        from acp_core.effects.git.process import Git

        return Git(self.paths.environ, self.folders)

    def holds(self, real: str) -> bool:
        """Return whether `real`, a path with its links resolved, is in one of `folders`."""
        return any(_is_within(real, folder) for folder in self.folders)

    def check_inside(self, word: str, directory: str) -> str:
        """Check that a path is in the project and is not sensitive. Return its real path."""
        if os.name == "nt" or not self.paths.root.startswith("/"):
            raise NotApprovedError("no command or file is approved on Windows")
        if self.is_too_wide:
            raise NotApprovedError("the home folder, or one above it, is no project")
        if re.search(r"(?:^|/)(?!\.\.?/)[^/]+/+(?:\./+)*\.\.(?:/|$)", word):
            raise NotApprovedError(f"{word} has `..` after a name, which may be a link")
        path = os.path.join(directory, word)
        spelt, real = os.path.normpath(path), os.path.realpath(path)
        # A path such as /proc/self/cwd leads elsewhere for the agent than it does for us.
        is_spelt_inside = any(_is_within(spelt, f) for f in (*self._spellings, *self.folders))
        if not is_spelt_inside or not self.holds(real):
            raise NotApprovedError(f"{word} is outside the project, or a link leads out")
        self.check_name(spelt)
        self.check_name(real)
        return real

    def check_name(self, path: str) -> None:
        """Check that an absolute path is not that of a sensitive file."""
        # The settings' patterns start at the project as the host spells it.
        tops = [folder for folder in self.folders if _is_within(path, folder)]
        spellings = {path, *(self.paths.root + path[len(top) :] for top in tops)}
        if is_sensitive(path, self.paths.home) or any(map(self._is_listed, spellings)):
            raise NotApprovedError(f"{path} is sensitive")
        if os.path.basename(path).lower() in _MAY_HOLD_TOKENS:
            raise NotApprovedError(f"{path} may hold a token")

    def check_read(self, word: str, directory: str, *, recursive: bool) -> None:
        """Check a path whose content is read, and with `recursive` all that is below it."""
        real = self.check_inside(word, directory)
        if not os.path.isdir(real):
            self._check_file(real)
        elif recursive and real not in self._readable:
            for entry in self._through_links(real, {real}):
                if entry.is_symlink():
                    self.check_read(entry.path, real, recursive=False)
                elif not entry.is_dir():
                    self.check_name(entry.path)
                    self._check_file(entry.path)
            self._readable.add(real)

    def check_links_to_folders(self, word: str, directory: str) -> None:
        """Check that a listing which follows links would stay in the project."""
        real = self.check_inside(word, directory)
        for _ in self._through_links(real, {real}):
            pass

    def _through_links(self, top: str, seen: set[str]) -> Iterator[os.DirEntry[str]]:
        """Yield all that is below a folder, and below each folder that a link in it leads to."""
        for entry in self._below(top):
            yield entry
            if entry.is_symlink() and entry.is_dir():
                real = self.check_inside(entry.path, top)
                if real not in seen:
                    seen.add(real)
                    yield from self._through_links(real, seen)

    def _check_file(self, real: str) -> None:
        if not os.path.isfile(real) and os.path.lexists(real):
            raise NotApprovedError(f"{real} is not a regular file")
        if re.search(r"(?i)/\.git/(?:.*/)?config(?:\.worktree)?$", real):
            self.check_git_settings(real)

    def check_git_settings(self, file: str) -> None:
        """Check that a file of git's settings has no login, as a remote's URL may."""
        if re.search(_LOGIN_IN_GIT_SETTINGS, read_file(file) or ""):
            raise NotApprovedError(f"{file} may hold credentials")

    def matches(self, pattern: str, directory: str) -> list[str]:
        """Return the words that the shell makes of a glob. It may look only into the project."""
        names = pattern.split("/")
        if "**" in pattern or any(re.match(r"\.[*?]", name) for name in names):
            raise NotApprovedError(f"what {pattern} matches depends on the shell")
        found = [""]
        for index, name in enumerate(names):
            slash = "/" if index < len(names) - 1 else ""
            if not re.search(r"[*?[]", name):
                found = [f"{start}{name}{slash}" for start in found]
                continue
            found = [
                f"{start}{entry.name}{slash}"
                for start in found
                for entry in self._entries(self.check_inside(start or ".", directory))
                # Case may not count, and outside UTF-8 a `?` is one byte.
                if fnmatchcase(entry.name.lower(), name.lower().replace("?", "*"))
                and (name.startswith(".") or not entry.name.startswith("."))
            ]
        return sorted(word for word in found if os.path.lexists(os.path.join(directory, word)))

    def _below(self, top: str) -> Iterator[os.DirEntry[str]]:
        """Yield all that is below a folder. No link is followed."""
        folders = [top]
        while folders:
            for entry in self._entries(folders.pop()):
                yield entry
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)

    def _entries(self, folder: str) -> Iterator[os.DirEntry[str]]:
        if not os.path.isdir(folder):
            return
        with os.scandir(folder) as entries:
            for entry in entries:
                self._names_left -= 1
                if self._names_left < 0:
                    raise NotApprovedError(f"there are more than {_MAX_LISTED:,} files to check")
                yield entry
