"""Looking at a repository, to tell whether a git command has anything to destroy.

Each look returns True if the command may lose something, and also if looking fails for any reason.
"""

from __future__ import annotations

import os
import re
from functools import wraps
from weakref import WeakKeyDictionary

from acp_core.effects.analysis import DELETE, WRITE
from acp_core.effects.git.config import UnreadableError, read_file
from acp_core.effects.git.layout import common_folder, find_git_folder, worktrees
from acp_core.effects.git.process import Git
from acp_core.effects.git.refs import is_branch
from acp_core.effects.git.worktree import Worktree
from acp_core.effects.order import Order
from acp_core.effects.paths import enclosing_projects, project_folders, project_root
from acp_core.shell.context import LOCAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from acp_core.effects.analysis import Analysis
    from acp_core.programs.invocation import Invocation
    from acp_core.shell.steps import Step

    Look = Callable[[Analysis, Step], bool]

# These change no file, unless their entry says that an option does.
_READ_ONLY_PROGRAMS = frozenset(
    """cd pushd popd pwd ls cat head tail wc grep echo printf true false : test [ set export which
    date sleep stat basename dirname realpath cut tr diff set-location push-location pop-location
    get-location get-childitem get-content test-path write-host write-output""".split()
)
_READ_ONLY_GIT = (
    *("status", "diff", "log", "show", "rev-parse", "rev-list", "ls-files", "ls-tree", "describe"),
    *("merge-base", "show-ref", "check-ignore", "stash list", "stash show", "worktree list"),
)
# These run their command once, as it is.
_PLAIN_WRAPPERS = ("command", "env", "time", "timeout", "nice", "sh", "bash", "zsh", "dash")
_OPTIONS_NOT_FOLLOWED = (
    *("config", "config-env", "git-dir", "work-tree", "namespace", "bare", "exec-path"),
    "attr-source",
)
_VARIABLES_NOT_FOLLOWED = ("GIT_", "HOME", "XDG_CONFIG_HOME", "PATH", "CDPATH", "LD_", "BASH_ENV")
_OVERWRITING = ("force", "merge", "patch", "pathspec-from-file")
_HEAD = ("HEAD", "@")
_MAX_STEPS = 200
_gits: WeakKeyDictionary[Analysis, Git] = WeakKeyDictionary()
"""The git of each call, whose looks share one limit on time."""


def _look(loses: Callable[[Git, str, Invocation], bool]) -> Look:
    """Make a look from a function that answers for one directory, or raises if it cannot."""

    @wraps(loses)
    def look(analysis: Analysis, step: Step) -> bool:
        try:
            if not _can_be_followed(analysis, step):
                return True
            directories = _directories(analysis, step)
            if all(_only_switches(step.invocation, each) for each in directories):
                return False
            if _may_change_first(analysis, step):
                return True
            if analysis not in _gits:
                _gits[analysis] = Git(analysis.paths.environ, _projects(analysis))
            return any(loses(_gits[analysis], each, step.invocation) for each in directories)
        except (OSError, ValueError):  # which `UnreadableError` is
            return True

    return look


@_look
def _uncommitted_changes(git: Git, directory: str, invocation: Invocation) -> bool:
    """The files that the command resets, restores or removes have uncommitted changes."""
    subcommand = " ".join(invocation.subcommand)
    if subcommand == "reset" and any(word not in _HEAD for word in invocation.operands):
        return True
    worktree = Worktree(git, directory)
    paths: list[str] = [*invocation.values("paths")]
    if subcommand == "reset":
        return worktree.has_changes()
    if subcommand == "rm":
        return worktree.has_changes(_pathspecs(invocation, paths), untracked_in_submodules=True)
    if subcommand == "restore":
        source = invocation.values("source")[-1:]
        return _overwrites(worktree, source[0] if source else "HEAD", _pathspecs(invocation, paths))
    if subcommand not in ("checkout", "switch"):
        return True

    revision = next(iter(invocation.values("revision", "branch")), "HEAD")
    if revision == "-":
        revision = "@{-1}"
    may_be_path = subcommand == "checkout" and "--" not in invocation.args and revision not in _HEAD
    is_no_revision = may_be_path and (revision.startswith(":") or not worktree.tree_of(revision))
    if is_no_revision and (paths or worktree.tracks(revision)):
        revision, paths = "HEAD", [revision, *paths]
    if not paths and not invocation.has(*_OVERWRITING):
        return False  # git refuses a switch of branches that would lose a change
    return _overwrites(worktree, revision, _pathspecs(invocation, paths))


@_look
def _untracked_files(git: Git, directory: str, invocation: Invocation) -> bool:
    """`git clean` has something to delete, with the command's flags and paths."""
    if invocation.subcommand != ["clean"] or not all(word.known for word in invocation.args):
        return True
    flags = {"directories": "-d", "ignored": "-x", "only-ignored": "-X"}
    args = [flag for name, flag in flags.items() if invocation.has(name)]
    args += [f"--exclude={pattern}" for pattern in invocation.values("exclude")]
    # A second `-f` deletes nested repositories too.
    if sum(word.count("f") for word in invocation.args if word.startswith("-")) > 1:
        args.append("-ff")
    output = git.ask(directory, "clean", "--dry-run", *args, "--", *invocation.values("paths"))
    return any(not line.startswith("Would skip repository") for line in output.splitlines())


@_look
def _worktree_changes(git: Git, directory: str, invocation: Invocation) -> bool:
    """The worktree that the command removes has uncommitted changes or untracked files."""
    names = invocation.operands
    if invocation.subcommand != ["worktree", "remove"] or len(names) != 1 or not names[0].known:
        return True
    # Git takes the name for the end of a worktree's path, or else for a path. Both are looked at.
    path, end = os.path.realpath(os.path.join(directory, names[0])), f"/{names[0]}".lower()
    named = [
        Worktree.at(git, top)
        for top in worktrees(Worktree(git, directory).top)
        if top == path or top.replace(os.sep, "/").lower().endswith(end)
    ]
    # The repositories of its submodules go with it, and so do commits that only they have.
    return not named or any(
        os.path.isdir(f"{each.git_folder}/modules") or each.has_changes(untracked=True)
        for each in named
    )


@_look
def _stashes(git: Git, directory: str, invocation: Invocation) -> bool:
    """The stash is not empty."""
    if read_file(f"{common_folder(Worktree(git, directory).git_folder)}/logs/refs/stash"):
        return True
    return bool(git.ask(directory, "for-each-ref", "--format=%(refname)", "refs/stash"))


LOOKS: dict[str, Look] = {
    "uncommitted-changes": _uncommitted_changes,
    "untracked-files": _untracked_files,
    "worktree-changes": _worktree_changes,
    "stashes": _stashes,
}


def _pathspecs(invocation: Invocation, paths: list[str]) -> list[str]:
    """Return the pathspecs to look at. Those in a file may be any, so then there are none."""
    return [] if invocation.has("pathspec-from-file") else paths


def _overwrites(worktree: Worktree, revision: str, pathspecs: list[str]) -> bool:
    """Return whether to take files from a revision may replace something that no commit has."""
    if worktree.has_changes(pathspecs):
        return True
    if revision in _HEAD:
        return False
    tree = worktree.tree_of(revision)
    return tree is None or worktree.is_in_the_way_of(tree, pathspecs)


def _only_switches(invocation: Invocation, directory: str) -> bool:
    """Return whether a checkout plainly switches branches, which git refuses if it loses a change.

    That holds whatever comes before it, as in `git fetch && git checkout main`.
    """
    if invocation.subcommand != ["checkout"] or invocation.has("paths", *_OVERWRITING):
        return False
    if invocation.has("create", "force-create"):
        return True
    name, folder = "".join(invocation.operands), find_git_folder(directory)
    if folder is None or os.path.lexists(os.path.join(directory, name)):
        return False
    return is_branch(name, folder)


def _can_be_followed(analysis: Analysis, step: Step) -> bool:
    """Return whether a step is a local git command that means what its words say."""
    invocation = step.invocation
    if step.context.place != LOCAL or invocation.program != "git":
        return False
    if invocation.has_undeclared_option or invocation.has(*_OPTIONS_NOT_FOLLOWED):
        return False
    # Of what the shell fills in, only a simple pattern is safe: git's own matches no fewer files.
    words = [*invocation.operands, *invocation.values("source", "exclude")]
    if not all(word.known or re.fullmatch(r"[\w./*?-]+", word) for word in words):
        return False
    if len(analysis.steps) > _MAX_STEPS or analysis.is_full:
        return False
    if analysis.paths.variables.assigns_any(_VARIABLES_NOT_FOLLOWED):
        return False
    if analysis.paths.environ.get("CDPATH") and step.shell_directory != ".":
        return False
    return not any(
        gap.kind in ("syntax", "limit") or (gap.kind in ("code", "command") and not gap.argv)
        for gap in analysis.gaps
    )


def _may_change_first(analysis: Analysis, step: Step) -> bool:
    """Return whether the line may change a file or the repository before it comes to a step."""
    if _writes(analysis, None):  # a redirection, whose place in the line is not kept
        return True
    return not all(_is_read_only(analysis, each) for each in Order(analysis, step).earlier())


def _is_read_only(analysis: Analysis, step: Step) -> bool:
    """Return whether a step plainly changes nothing. What a wrapper runs is a step of its own."""
    invocation = step.invocation
    if re.search(r"[/\\]", step.argv[0]) or _writes(analysis, step):
        return False
    if any(gap.argv == step.words for gap in analysis.gaps):
        return False
    if invocation.program != "git":
        return invocation.program in _READ_ONLY_PROGRAMS or invocation.program in _PLAIN_WRAPPERS
    if invocation.has(*_OPTIONS_NOT_FOLLOWED):
        return False
    if invocation.subcommand == ["branch"]:
        return not invocation.operands and not invocation.has_undeclared_option
    if invocation.subcommand == ["clean"]:
        return invocation.has("dry-run")
    return " ".join(invocation.subcommand) in _READ_ONLY_GIT


def _writes(analysis: Analysis, step: Step | None) -> bool:
    return any(file.use.kind in (WRITE, DELETE) for file in analysis.files_by_step.get(step, ()))


def _directories(analysis: Analysis, step: Step) -> list[str]:
    """Return each directory that a git command may run in."""
    found = analysis.directories_of(step.context)
    if not found or not all(each.known and os.path.isdir(each) for each in found):
        raise UnreadableError("the directory cannot be told")
    moves = step.invocation.values("chdir")
    if any(".." in move for move in moves):  # `git -C link/..` is not where `cd link/..` is
        real = {os.path.realpath(each) for each in found}
        for start in analysis.paths.absolute(step.shell_directory):
            if os.path.realpath(os.path.join(start, *moves)) not in real:
                raise UnreadableError("the directory is behind a link")
    return [str(each) for each in found]


def _projects(analysis: Analysis) -> list[str]:
    """Return the project's folders, and each repository in which the line runs a command."""
    root = analysis.paths.root
    tops = {
        project_root(directory)
        for step in analysis.steps
        for directory in analysis.directories_of(step.context)
        if directory.known
    }
    repositories = [top for top in tops if os.path.lexists(f"{top}/.git")]
    return [*project_folders(root), *enclosing_projects(root), *repositories]
