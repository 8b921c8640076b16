"""Where a repository keeps its files, and which folders are its worktrees and superprojects."""

from __future__ import annotations

import os

from acp_core.effects.git.config import UnreadableError, parse_config, read_file

_MAX_WORKTREES = 500


def git_folder(top: str) -> str:
    """Return the folder that `top/.git` is, or that it names if it is a file."""
    return followed(os.path.join(top, ".git"))


def followed(path: str) -> str:
    """Return the real path of a git folder, which may be given by a file with a `gitdir:` line."""
    if os.path.isdir(path):
        return os.path.realpath(path)
    text = read_file(path) or ""
    if not text.startswith("gitdir: "):
        raise UnreadableError(f"{path} names no git folder")
    return _named(os.path.dirname(path), text.removeprefix("gitdir: "))


def common_folder(folder: str) -> str:
    """Return the git folder that all the worktrees share, given that of one of them."""
    text = read_file(os.path.join(folder, "commondir"))
    return folder if text is None else _named(folder, text)


def find_git_folder(directory: str) -> str | None:
    """Return the git folder that git would use in a directory, or None if there is none."""
    folder = os.path.realpath(directory)
    while True:
        if os.path.lexists(os.path.join(folder, ".git")):
            found = git_folder(folder)
            if _is_git_folder(found):
                return found
        if _is_git_folder(folder):  # a bare repository
            return folder
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)


def worktrees(top: str) -> list[str]:
    """Return the main and linked worktrees of the repository at `top`, by their real paths.

    A folder counts only if the repository names it and its own `.git` names the repository. So to
    forge a worktree takes a write inside that folder.
    """
    try:
        common = common_folder(git_folder(top))
    except UnreadableError:
        return []
    try:
        names = sorted(os.listdir(os.path.join(common, "worktrees")))[:_MAX_WORKTREES]
    except OSError:
        names = []
    folders = [common, *(os.path.join(common, "worktrees", name) for name in names)]
    found = [tree for folder in folders if (tree := _worktree_of(folder, common))]
    return found if os.path.realpath(top) in found else []


def is_submodule_of(top: str, above: str) -> bool:
    """Return whether the repository at `above` has the one at `top` as a submodule."""
    try:
        modules = os.path.join(git_folder(above), "modules", "")
        if git_folder(top).startswith(modules):
            return True
        settings = parse_config(read_file(os.path.join(above, ".gitmodules")) or "")
    except UnreadableError:
        return False
    paths = [value for key, value in settings if key.endswith(".path")]
    return os.path.relpath(top, above) in map(os.path.normpath, paths)


def _worktree_of(folder: str, common: str) -> str | None:
    """Return the worktree that a git folder names, if the worktree names that folder in turn."""
    try:
        if folder != common:
            link = read_file(os.path.join(folder, "gitdir")) or ""
            tree = _named(folder, os.path.dirname(link.rstrip("\r\n")))
        elif os.path.basename(common) == ".git":
            tree = os.path.dirname(common)
        else:  # that of a submodule
            settings = dict(parse_config(read_file(os.path.join(common, "config")) or ""))
            tree = _named(common, settings.get("core.worktree", "."))
        is_mutual = git_folder(tree) == folder and common_folder(folder) == common
    except UnreadableError:
        return None
    return tree if is_mutual else None


def _is_git_folder(folder: str) -> bool:
    if not os.path.lexists(os.path.join(folder, "HEAD")):
        return False
    common = common_folder(folder)
    if not all(os.path.isdir(os.path.join(common, name)) for name in ("objects", "refs")):
        return False
    head = (read_file(os.path.join(folder, "HEAD")) or "").strip()
    is_commit = len(head) in (40, 64) and not head.strip("0123456789abcdef")
    if not is_commit and not head.startswith("ref: refs/"):
        # Git may pass over this folder and use the one above it, or may not.
        raise UnreadableError(f"{folder}/HEAD names no branch or commit")
    return True


def _named(folder: str, text: str) -> str:
    """Return the real path that a line in one of git's files names, from `folder`."""
    try:
        return os.path.realpath(os.path.join(folder, text.rstrip("\r\n")))
    except (OSError, ValueError) as error:
        raise UnreadableError(str(error)) from None
