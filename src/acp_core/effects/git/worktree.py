"""What a worktree holds that no commit does."""

from __future__ import annotations

import os

from acp_core.effects.git.config import UnreadableError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from acp_core.effects.git.process import Git

_IN_PROGRESS = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
_SUBMODULE_MODE, _SKIPS_WORKTREE = "160000", "S"
# To look into a submodule, git would start another git, with that one's filters.
_OWN_FILES_ONLY = ("--ignore-submodules=dirty", "--no-renames")


class Worktree:
    """The worktree that holds `directory`, where pathspecs start. With none, all of it counts."""

    def __init__(self, git: Git, directory: str) -> None:
        self._git, self._directory = git, directory
        lines = git.ask(directory, "rev-parse", "--show-toplevel", "--absolute-git-dir").split("\n")
        if len(lines) != 3:
            raise UnreadableError("there is no worktree, or its path has a line break")
        self.top, self.git_folder = lines[:2]

    @classmethod
    def at(cls, git: Git, top: str) -> Worktree:
        """Return the worktree whose top is this very folder."""
        found = cls(git, top)
        if not os.path.samefile(found.top, top):
            raise UnreadableError(f"{top} is not the top of a worktree")
        return found

    def has_changes(
        self,
        pathspecs: Sequence[str] = (),
        *,
        untracked: bool = False,
        untracked_in_submodules: bool = False,
    ) -> bool:
        """Return whether tracked files have staged or unstaged changes, or may hide some."""
        if not pathspecs and any(os.path.lexists(f"{self.git_folder}/{n}") for n in _IN_PROGRESS):
            return True
        shown = f"--untracked-files={'normal' if untracked else 'no'}"
        if self._list(["status", "--porcelain", shown, *_OWN_FILES_ONLY], pathspecs):
            return True
        for entry in self._list(["ls-files", "--stage", "-v", "--full-name"], pathspecs):
            details, _, name = entry.partition("\t")
            tag, mode = details.split()[:2]
            path = f"{self.top}/{name}"
            # `status` passes over a file that is marked assume-unchanged or skip-worktree.
            if (tag.islower() or tag == _SKIPS_WORKTREE) and os.path.lexists(path):
                return True
            if mode == _SUBMODULE_MODE and os.path.lexists(path) and os.listdir(path):
                inner = untracked or untracked_in_submodules
                if Worktree.at(self._git, path).has_changes(untracked=inner):
                    return True
        return False

    def tracks(self, pathspec: str) -> bool:
        """Return whether a pathspec matches a tracked file."""
        return bool(self._list(["ls-files"], [pathspec]))

    def tree_of(self, revision: str) -> str | None:
        """Return the id of a revision's tree, or None if the text names no revision."""
        if revision.startswith(("-", ":")):
            raise UnreadableError(f"{revision} may be read as an option or a search")
        args = ("rev-parse", "--verify", "--quiet", f"{revision}^{{tree}}")
        return self._git.ask(self._directory, *args, may_fail=True).strip() or None

    def is_in_the_way_of(self, tree: str, pathspecs: Sequence[str] = ()) -> bool:
        """Return whether a file of a tree would replace an untracked one, ignored or not."""
        items = self._list(["diff-index", "--cached", "--raw", *_OWN_FILES_ONLY, tree], pathspecs)
        for details, name in zip(items[::2], items[1::2], strict=True):
            path = f"{self.top}/{name}"
            if _SUBMODULE_MODE in details.lstrip(":").split()[:2]:
                return True  # what its other commit holds is not looked at
            if details.endswith("D") and _is_taken(path):
                return True
        return False

    def _list(self, command: list[str], pathspecs: Sequence[str]) -> list[str]:
        directory = self._directory if pathspecs else self.top
        return self._git.names(directory, command[0], "-z", *command[1:], "--", *pathspecs)


def _is_taken(path: str) -> bool:
    """Return whether something is at a path, or a file is where one of its folders would be."""
    if os.path.lexists(path):
        return True
    while not os.path.lexists(path):
        path = os.path.dirname(path)
    return os.path.islink(path) or not os.path.isdir(path)
