"""Checking that a git command only reads: its options, the repository's settings, what it shows."""

from __future__ import annotations

import os
import re
from contextlib import suppress

from acp_core.effects.git.config import UnreadableError, parse_config, read_file
from acp_core.effects.git.layout import common_folder, find_git_folder, git_folder, worktrees
from acp_core.effects.git.repository import Repository
from acp_core.rules.approval import NotApprovedError
from acp_core.rules.approval.allowlist import Arguments, GlobMatch, allowlist

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from acp_core.effects.git.process import Git
    from acp_core.rules.approval.project import Project

_SUBMODULE_MODE = "160000"
_NO_REFRESH = ("-c", "diff.autoRefreshIndex=false")
_ONLY_NAMES = ("--name-only", "-z", "--no-renames", "--no-relative", "--ignore-submodules")


def check_git(words: Sequence[str], directory: str, project: Project, checked: set[str]) -> None:
    """Raise unless git only reads, given these words. `checked` has repositories that passed."""
    rest = list(words)
    while rest[:1] == ["--no-pager"] or (rest[:1] == ["-C"] and rest[1:]):
        if rest.pop(0) == "-C":
            if isinstance(rest[0], GlobMatch):
                raise NotApprovedError("`git -C` has no plain value")
            directory = project.check_inside(rest.pop(0), directory)
    count = 2 if " ".join(["git", *rest[:2]]) in allowlist()["programs"] else 1
    if any(" " in word for word in rest[:count]):
        raise NotApprovedError(f"`git {rest[0]}` is not known to only read")
    arguments = Arguments(" ".join(["git", *rest[:count]]), rest[count:])
    _check_values(arguments, rest)
    for name, value in project.paths.environ.items():
        if name.startswith("GIT_") and not _is_listed("variables", f"{name}={value}"):
            raise NotApprovedError(f"the variable {name} changes what git does")
    for word in arguments.operands:
        project.check_inside(word, directory)
        if ":" in word:
            _check_path_in_revision(word, arguments, directory, project)
    if not os.path.lexists(directory):  # git fails, and reads nothing
        return
    top = _top_of(directory, project)
    if top is None:  # outside a repository, `git diff` compares any two paths
        for word in arguments.operands:
            project.check_read(word, directory, recursive=True)
        return
    git = project.git
    _check_repository(top, git, project, checked)
    if arguments.has("shows_settings"):
        for file in Repository(git_folder(top), project.paths.home, project.paths.environ).files:
            project.check_git_settings(file)
    if arguments.has("shows_content") and not _shows_only_names(arguments):
        for name in _files_shown(arguments, rest, directory, top, git):
            project.check_name(f"{top}/{name.strip()}")


def _is_listed(key: str, text: str) -> bool:
    return any(re.fullmatch(pattern, text, re.DOTALL) for pattern in allowlist()["git"][key])


def _check_values(arguments: Arguments, words: Sequence[str]) -> None:
    """Check that git cannot take an option's value for another option.

    Most commands read their words in two passes. In `git log --grep -q --grep --output=FILE` the
    first pass removes `-q`, so the second writes the file. `git grep` has only one pass.
    """
    if arguments.name == "git grep":
        return
    for option, values in arguments.given.items():
        for value in values:
            if value.startswith("-") and value in words:
                raise NotApprovedError(f"git may take `{value}`, after `{option}`, for an option")


def _check_path_in_revision(
    word: str, arguments: Arguments, directory: str, project: Project
) -> None:
    """Check an operand with a colon: `HEAD:path`, or a pathspec that leaves some files out."""
    if word in arguments.after_dashes and word.startswith((":!", ":^", ":(exclude)")):
        return
    revision, _, path = word.partition(":")
    if arguments.name != "git show" or not revision or ":" in path or "{" in revision:
        raise NotApprovedError(f"it cannot be told which file {word} is")
    is_relative = path.startswith(("./", "../")) or not os.path.lexists(directory)
    start = directory if is_relative else _top_of(directory, project)
    project.check_inside(path, start or directory)


def _top_of(directory: str, project: Project) -> str | None:
    """Return the top of the work tree that git would use. It must be the project's own."""
    folder = find_git_folder(directory)
    if folder is None:
        return None
    for top in sorted(project.folders, key=len, reverse=True):
        is_above = f"{directory}/".startswith(f"{top}/") and "/.git/" not in f"{directory}/"
        if is_above and os.path.lexists(f"{top}/.git") and git_folder(top) == folder:
            return top
    raise NotApprovedError(f"git would use {folder}, and not the project's work tree")


def _check_repository(top: str, git: Git, project: Project, checked: set[str]) -> None:
    """Check that git runs no program for a repository, or for one of its submodules."""
    if top in checked:
        return
    folder, paths = git_folder(top), project.paths
    common = common_folder(folder)
    if top not in worktrees(top) or os.path.lexists(f"{common}/objects/info/alternates"):
        raise NotApprovedError(f"{top}/.git leads to another repository")
    users_files = Repository(None, paths.home, paths.environ).files
    for file in Repository(folder, paths.home, paths.environ).files:
        for key, value in parse_config(read_file(file) or ""):
            setting = f"{key}={value}"
            if key == "core.worktree" and os.path.realpath(os.path.join(folder, value)) == top:
                continue
            if file not in users_files:
                is_plain = _is_listed("repository_may_set", setting)
            elif _is_listed("large_file_storage", setting):
                is_plain = not os.path.lexists(f"{common}/lfs")
            else:
                is_plain = not _is_listed("user_may_not_set", setting)
            if not is_plain:
                raise NotApprovedError(f"{file} sets {key}, which may make git do more than read")
    if os.path.lexists(f"{common}/hooks/post-index-change"):
        raise NotApprovedError("the repository has a post-index-change hook")
    for line in git.names(top, "ls-files", "--stage", "-z"):
        below = f"{top}/" + line.partition("\t")[2]
        if line.startswith(_SUBMODULE_MODE) and os.path.lexists(f"{below}/.git"):
            if project.check_inside(below, top) != below or below == top:
                raise NotApprovedError(f"the submodule {below} is a link")
            _check_repository(below, git, project, checked)
    checked.add(top)


def _shows_only_names(arguments: Arguments) -> bool:
    """Return whether `git diff` prints no line of a file. `git show` may always print a blob."""
    return arguments.has("hides_content") and not arguments.has("shows_content_anyway")


def _files_shown(
    arguments: Arguments, words: list[str], directory: str, top: str, git: Git
) -> list[str]:
    """Return the files whose content a git command may print, relative to `top`.

    For `diff`, `log` and `show`, we run the command itself with `--name-only`. If that fails, or
    an option could hide a name, we return every file in the history and the index instead.
    """
    before_dashes = arguments.operands[: len(arguments.operands) - len(arguments.after_dashes)]
    revisions = [word for word in before_dashes if ":" not in word]
    # One at a time, since rev-parse takes all that follows a path for paths.
    objects = [
        name.lstrip("^")
        for word in revisions
        for name in git.ask(directory, "rev-parse", "--revs-only", word).split()
    ]
    if objects:  # this fails for a blob or a tree, of which the path cannot be told
        git.ask(directory, "rev-parse", *(f"{name}^{{commit}}" for name in objects))
    if any(isinstance(word, GlobMatch) for word in words):
        raise NotApprovedError(f"it cannot be told which files a glob gives `git {words[0]}`")
    if words[0] == "grep":
        if objects:
            raise NotApprovedError("`git grep` is not approved for a revision")
        return git.names(directory, "ls-files", "-z", "--full-name", "--", *arguments.operands)
    if len(revisions) < len(before_dashes):  # `git show HEAD:path`, whose path has been checked
        if revisions:
            raise NotApprovedError("`git show` is given both a file and a commit")
        return []
    if arguments.given.keys().isdisjoint(allowlist()["git"]["hides_names"]):
        end = words.index("--") if "--" in words else len(words)
        if not arguments.late_words:  # git takes no option after a path
            end -= len(before_dashes)
        ours = _ONLY_NAMES if words[0] == "diff" else (*_ONLY_NAMES, "--format=")
        with suppress(UnreadableError):  # as for an unknown revision
            return git.names(directory, *_NO_REFRESH, *words[:end], *ours, *words[end:])
    # The command itself cannot list them, so each file that git has ever had counts.
    history = git.names(top, "log", "--all", "--reflog", "-m", "--format=", *_ONLY_NAMES, *objects)
    return [*history, *git.names(top, "ls-files", "-z")]
