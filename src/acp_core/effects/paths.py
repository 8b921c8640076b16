"""From a word in a call to the files that it can mean. This is what looks at the disk."""

from __future__ import annotations

import os
import re

from acp_adapters.paths import resolve
from acp_core.effects.patterns import has_wildcard, inside, matches, without_extended_globs
from acp_core.effects.variables import MAX_VALUES, Variables, has_expansion
from acp_core.word import UnknownWord, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

MAX_PATH_LENGTH, MAX_LISTED, _MAX_DEPTH = 4096, 5000, 64
# Where these lead depends on the process that opens them, which is not ours.
_OWN_TO_A_PROCESS = ("/dev/fd/", "/dev/std", "/proc/self/", "/proc/thread-self/")
_MACOS_LINKS = ("/private/etc/", "/private/tmp/", "/private/var/")
_TEMPORARY_FOLDERS = (
    "/tmp",
    "/var/tmp",
    "/private/tmp",
    "/var/folders",
    "/private/var/folders",
    "/dev/shm",
)
_WINDOWS_TEMPORARY = r"(?i)/?[a-z]:/(?:te?mp|windows/temp|users/[^/]+/appdata/local/temp)(?=/|$)"
_EXPANSION_STARTS = ("$", "`", "{")


class _UnresolvedPath(UnknownWord):
    """A path in which an expansion is left. Any other path that is not known is a pattern."""

    __slots__ = ()


def is_unknown(path: str) -> bool:
    """Return whether an expansion is left in a path that `Paths.absolute` gave."""
    return isinstance(path, _UnresolvedPath)


def slashed(path: str) -> str:
    """Return an absolute path with forward slashes."""
    return resolve(os.path.abspath(path), None)


def project_root(start: str) -> str:
    """Return the top of the repository that holds `start`, or else `start`."""
    folder, home = start, slashed(os.path.expanduser("~"))
    while folder != home and folder != os.path.dirname(folder):
        if os.path.lexists(f"{folder}/.git"):
            return folder
        folder = os.path.dirname(folder)
    return start


def project_folders(root: str) -> list[str]:
    """Return `root`, and then the other worktrees of its repository, by their real paths.

    The home folder and those above it never count, even if they are a repository's worktree.
    """
    if not os.path.isfile(f"{root}/.git") and not os.path.isdir(f"{root}/.git/worktrees"):
        return [root]
    from acp_core.effects.git.layout import worktrees

    own, home = (slashed(os.path.realpath(each)) for each in (root, os.path.expanduser("~")))
    others = [each for each in map(slashed, worktrees(root)) if each not in (own, home)]
    return [root, *(each for each in others if not inside(home, each))]


def enclosing_projects(root: str) -> list[str]:
    """Return the superprojects above a submodule, the innermost first."""
    found: list[str] = []
    while root != os.path.dirname(root) and os.path.lexists(f"{root}/.git"):
        above = project_root(os.path.dirname(root))
        if not os.path.lexists(f"{above}/.git"):
            break
        from acp_core.effects.git.layout import is_submodule_of

        if not is_submodule_of(root, above):
            break
        found.append(above)
        root = above
    return found


class Paths:
    """Resolves the paths of one call, which runs in `cwd`, in the project `root`."""

    def __init__(self, cwd: str, root: str, environ: Mapping[str, str]) -> None:
        self.cwd, self.root, self.environ = cwd, root, environ
        self.home = slashed(os.path.expanduser("~"))
        self.variables = Variables(self.home, self._repository_of, environ)
        self.has_loose_patterns = False
        """Whether a pattern may ignore case and match a leading dot, as `shopt` can make it."""
        self._entries: dict[str, list[str]] = {}
        # What this call has left: names to read, to compare with a pattern, and to find by one.
        self._names_to_read, self._comparisons = MAX_LISTED, 20 * MAX_LISTED
        self._matches = MAX_LISTED
        self._real: dict[str, str] = {}
        self._ignores_case: bool | None = None

    def _repository_of(self, folder: str) -> str:
        """Return the top of the repository that holds a folder, which need not exist."""
        top = project_root(folder)
        is_repository = os.path.lexists(f"{top}/.git")
        return self.root if not is_repository and inside(folder, self.root) else top

    def absolute(
        self, word: Word, directory: Word | None = None, empty: str | None = None
    ) -> list[Word]:
        """Return each path that `word` can be. One is known unless it has a pattern or a variable.

        `directory` is relative to the call's own. The variable `empty` is taken to have no value.
        """
        folders = [Word(self.cwd)]
        if directory is not None and directory != ".":  # `cd ""` stays where it is
            folders = self.absolute(directory, None, empty) or folders
        found = []
        for folder in folders:
            texts = [word] if word.known else self._expanded(word, folder, empty)
            found += [_below(folder, text, is_literal=word.known) for text in texts if text]
        if len(found) > MAX_VALUES:
            return [*found[:MAX_VALUES], _UnresolvedPath("$UNKNOWN")]
        return found

    def _expanded(self, word: Word, folder: Word, empty: str | None) -> list[str]:
        texts = self.variables.expand(word, folder, empty)
        return [each for text in texts for each in without_extended_globs(text)]

    def temporary_folders(self, path: str) -> list[str]:
        """Return the usual temporary folders. Of Windows' own, only one that `path` starts with."""
        named = filter(None, map(self.environ.get, ("TMPDIR", "TEMP")))
        folders = [*_TEMPORARY_FOLDERS, *(self.real(slashed(each)) for each in named)]
        if ":" in path[:3] and (found := re.match(_WINDOWS_TEMPORARY, path)):
            folders.append(found[0])
        return folders

    def other_spellings(self, path: str, *, follows_link: bool = True) -> list[str]:
        """Return where a path's links lead, and that place as the project's own path spells it."""
        real = self.real(path) if follows_link else self.real_but_last(path)
        found = [real]
        real_root = self.real(self.root)
        if real == real_root or inside(real, real_root):
            found.append(self.root + real[len(real_root) :])
        if f"{real}/".startswith(_MACOS_LINKS):
            found.append(real.removeprefix("/private"))
        return [each for each in dict.fromkeys(found) if each != path]

    def real(self, path: str) -> str:
        """Return a path with its links resolved, and in the case that the disk has it in."""
        if path not in self._real:
            self._real[path] = self._resolved(path)
        return self._real[path]

    def real_but_last(self, path: str) -> str:
        """Return a path with its folder resolved. To remove a link leaves what it leads to."""
        return self._in_real_folder(path) if os.path.islink(path) else self.real(path)

    def _in_real_folder(self, path: str) -> str:
        folder, name = os.path.split(path)
        return f"{self.real(folder).rstrip('/')}/{name}"

    def _resolved(self, path: str) -> str:
        if (
            not os.path.isabs(path)
            or len(path) >= MAX_PATH_LENGTH
            or path.startswith(_OWN_TO_A_PROCESS)
        ):
            return str(path)
        # What is missing is no link. So only its folder is resolved, which many paths may share.
        head = "/".join(path.split("/")[:_MAX_DEPTH])
        if "/.." not in path and not head.endswith("/") and not os.path.lexists(head):
            return self._in_real_folder(head) + path[len(head) :]
        try:
            return self._in_true_case(slashed(os.path.realpath(path)))
        except (OSError, ValueError):  # it cannot be encoded, so there is no such file
            return str(path)

    def _in_true_case(self, path: str) -> str:
        """Return a path as the disk spells it. On macOS, `SECRETS` usually opens `secrets`."""
        if self._ignores_case is None:
            other = self.cwd.swapcase()
            self._ignores_case = other != self.cwd and os.path.lexists(other)
        if not self._ignores_case:
            return path
        true, *names = path.split("/")
        for name in names:
            entries = self._entries_of(true) or []
            if name not in entries:
                name = next((each for each in entries if each.lower() == name.lower()), name)
            true = f"{true}/{name}"
        return true

    def matching(self, pattern: str, *, as_shell: bool = True) -> tuple[list[str], bool]:
        """Return the files that a pattern matches now, and whether the search was completed.

        `**` is not followed down: it stands for no folder here, or for one name if it comes last.
        """
        first, *names = pattern.replace("/**/", "/").split("/")
        found, is_complete, is_past_wildcard = [first], True, False
        for name in names:
            if not has_wildcard(name) and not (is_past_wildcard and self.variables.ignores_case):
                found = [f"{folder}/{name}" for folder in found]
                continue
            folders, found, is_past_wildcard = found, [], True
            for folder in folders:
                entries = self._entries_of(folder)
                if entries is None or self._comparisons < len(entries):
                    is_complete = False
                    continue
                self._comparisons -= len(entries)
                found += [f"{folder}/{e}" for e in entries if self._fits(e, name, as_shell)]
        found = [path for path in found if os.path.lexists(path)]
        if len(found) > self._matches:
            found, is_complete = found[: self._matches], False
        self._matches -= len(found)
        return found, is_complete

    def _fits(self, name: str, pattern: str, as_shell: bool) -> bool:
        if self.has_loose_patterns or self.variables.ignores_case:
            return matches(name.lower(), pattern.lower())
        return matches(name, pattern, as_shell=as_shell)

    def _entries_of(self, folder: str) -> list[str] | None:
        """Return the names in a folder, or None if this call has listed too many."""
        if folder not in self._entries:
            if self._names_to_read <= 0:
                return None
            try:
                entries = sorted(os.listdir(f"{folder}/"))
            except (OSError, ValueError):
                entries = []
            self._names_to_read -= len(entries) + 1
            self._entries[folder] = entries
        return self._entries[folder]


def _below(folder: Word, text: str, *, is_literal: bool) -> Word:
    """Return `text` as a path, which starts at `folder` if it is relative."""
    if not is_literal and text.startswith(_EXPANSION_STARTS):
        return _UnresolvedPath(text)
    if text.startswith("/proc/"):
        text = re.sub(r"^/proc/(?:thread-)?self/cwd\b", ".", text)
        text = re.sub(r"^/proc/[^/]+/root\b", "/.", text)
    is_relative = not text.startswith("/") and text[1:2] != ":"
    if not is_relative and is_unknown(folder):
        folder = Word("/")
    if is_unknown(folder) and folder.startswith(_EXPANSION_STARTS):
        return _UnresolvedPath(f"{folder}/{text}".removesuffix("/."))
    path = resolve(text, folder)
    if is_unknown(folder) or (not is_literal and has_expansion(text)):
        return _UnresolvedPath(path)
    is_pattern = (not is_literal and has_wildcard(text)) or (is_relative and not folder.known)
    return UnknownWord(path) if is_pattern else Word(path)
