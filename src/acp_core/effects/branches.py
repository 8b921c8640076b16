"""The branches that a git command acts on. Only files are read."""

from __future__ import annotations

import os
import re

from acp_core.effects.git.config import UnreadableError, read_file
from acp_core.effects.git.layout import common_folder, find_git_folder, followed, git_folder
from acp_core.effects.git.push import HEADS, Push
from acp_core.effects.git.refs import is_branch
from acp_core.effects.git.repository import Repository
from acp_core.effects.order import Order
from acp_core.effects.paths import project_root
from acp_core.effects.routes import texts_of
from acp_core.shell.context import LOCAL
from acp_core.word import INPUT, Word, like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.effects.analysis import Analysis
    from acp_core.programs.invocation import Invocation
    from acp_core.shell.steps import Step

_DETACHED = ""
_PUSHES = ("push", "send-pack", "subtree push")
_MAX_STEPS, _MAX_REFSPECS = 200, 200
_CURRENT_BRANCH = (
    r"\$\(git (?:branch --show-current|rev-parse --abbrev-ref HEAD|symbolic-ref --short HEAD)\)"
)
_SETTINGS_ON_PUSHES = r"(?i)push\.default|remote\b|branch\b|include|[$`]"
# After one of these commands, the current branch cannot be told.
_OTHER_SWITCHES = (
    *("git bisect", "git stash branch", "git clone", "git init", "git worktree add"),
    *("gh pr checkout", "gh pr merge", "gh issue develop", "glab mr checkout"),
)


def branches_of(analysis: Analysis, step: Step) -> list[str | None]:
    """Return the remote branches that a push changes, or the branch that another git command is on.

    None is a branch that cannot be told. A detached HEAD is on no branch.
    """
    if step.invocation.program != "git":
        return []
    if len(analysis.steps) > _MAX_STEPS or len(step.invocation.operands) > _MAX_REFSPECS:
        return [None]
    order, found = Order(analysis, step), list[str | None]()
    for folder in _git_folders(analysis, step):
        branches = _current_branches(analysis, order, folder)
        if " ".join(step.invocation.subcommand) not in _PUSHES:
            found += [each for each in branches if each != _DETACHED]
            continue
        settings = _settings(analysis, [*order.earlier(), step], folder)
        for branch in branches:
            for remote in _remotes(analysis, step.invocation):
                push = Push(folder, settings, branch, remote or "")
                push.knows_upstreams = not any(map(_may_set_upstream, order.earlier()))
                found += _pushed(analysis, step.invocation, push, branch)
                if remote is None and _depends_on_remote(step.invocation, settings):
                    found.append(None)
    return list(dict.fromkeys(found))


# The push


def _remotes(analysis: Analysis, invocation: Invocation) -> list[str | None]:
    """Return each name that the remote may have. An empty one is the default."""
    words = invocation.operands[:1] or invocation.values("repository")[-1:]
    return _texts(analysis, words[0]) if words else [""]


def _texts(analysis: Analysis, word: Word) -> list[str | None]:
    """Return each text that an operand can become. An option, or several words, is None."""
    texts = texts_of(analysis, word)
    return [None if text and re.search(r"^-|\s", text) else text for text in texts]


def _depends_on_remote(invocation: Invocation, settings: Repository | None) -> bool:
    """Return whether a remote that cannot be told may bring refspecs with it."""
    words = invocation.operands[:1]
    if settings is None or any(word.may_split or word == INPUT or "@" in word for word in words):
        return True
    return bool(settings.named("remote", "push") or settings.named("remote", "mirror"))


def _pushed(
    analysis: Analysis, invocation: Invocation, push: Push, branch: str | None
) -> list[str | None]:
    """Return the branches that a `git push` updates. None is one that cannot be told."""
    push.prunes = invocation.has("mirror", "prune")
    refspecs: list[str | None] = []
    words = iter(invocation.operands[1:])
    for word in words:
        if word == "tag":  # `tag v1` is short for `refs/tags/v1`
            next(words, None)
        elif branch and not word.known and re.search(_CURRENT_BRANCH, word):
            text = branch.join(re.split(_CURRENT_BRANCH, word))
            refspecs += _texts(analysis, like(word, text))
        else:
            refspecs += _texts(analysis, word)
    if invocation.has("delete"):
        refspecs = [each and f":{each}" for each in refspecs]
    if invocation.has("all", "mirror"):
        refspecs.append(f"{HEADS}*")
    if not refspecs and not invocation.operands[1:] and not invocation.has("tags"):
        try:
            return [*push.by_default()]
        except UnreadableError:
            return [None]
    found: list[str | None] = []
    for refspec in refspecs:
        try:
            found += [None] if refspec is None else push.of(refspec)
        except UnreadableError:
            found.append(None)
            if refspec and re.fullmatch(r"\+?[\w./-]+", refspec) and "HEAD" not in refspec.upper():
                found += Push(None, None, None, "").of(refspec)  # most likely, the same name
    return found


def _settings(analysis: Analysis, steps: list[Step], folder: str | None) -> Repository | None:
    """Return a repository's settings, or None if those on pushes may differ when it comes to it."""
    if folder is None or analysis.changes_git_settings():
        return None
    for invocation in (each.invocation for each in steps if each.invocation.program == "git"):
        names = invocation.values("config", "config-env")
        is_change = invocation.has("value", "unset", "remove-section") and not invocation.has("get")
        if invocation.subcommand[:1] == ["config"] and is_change:
            names += invocation.operands
        if any(re.match(_SETTINGS_ON_PUSHES, name) for name in names):
            return None
        if invocation.subcommand[:1] == ["remote"] and invocation.has("mirror"):
            return None
    try:
        return Repository(folder, analysis.paths.home, analysis.paths.environ)
    except UnreadableError:
        return None


def _may_set_upstream(step: Step) -> bool:
    invocation = step.invocation
    names = ("create", "force-create", "track", "set-upstream", "set-upstream-to", "branches")
    is_switch = invocation.subcommand in (["checkout"], ["switch"])
    return invocation.program == "git" and (is_switch or invocation.has(*names))


# The current branch


def _git_folders(analysis: Analysis, step: Step) -> list[str | None]:
    """Return each git folder that a command may use, with None for one that cannot be told."""
    paths = analysis.paths
    if step.context.place != LOCAL or paths.variables.assigns_any(("GIT_DIR", "GIT_COMMON_DIR")):
        return [None]
    chosen = step.invocation.values("git-dir")[-1:]
    if not chosen and paths.environ.get("GIT_DIR"):
        chosen = [Word(paths.environ["GIT_DIR"])]
    found: list[str | None] = []
    for directory in analysis.directories_of(step.context):
        for start in paths.absolute(chosen[0], directory) if chosen else [directory]:
            try:
                if not start.known or not os.path.exists(start):
                    found.append(None)
                else:
                    found.append(followed(start) if chosen else _git_folder_above(start))
            except UnreadableError:
                found.append(None)
    return list(dict.fromkeys(found)) or [None]


def _git_folder_above(directory: str) -> str:
    """Return a directory's git folder. Failing a whole one, a `.git` with only a HEAD will do."""
    return find_git_folder(directory) or git_folder(project_root(directory))


def _current_branches(analysis: Analysis, order: Order, folder: str | None) -> list[str | None]:
    """Return each branch that a repository may be on, after the earlier commands of the line."""
    branches = [_branch_on_disk(folder)]
    for step in order.earlier():
        command = " ".join((step.invocation.program, *step.invocation.subcommand))
        if command in ("git checkout", "git switch"):
            switched, is_sure = _after_switch(analysis, step.invocation, folder)
        elif _switches_otherwise(command, step.invocation):
            switched, is_sure = [None], False
        else:
            continue
        folders = _git_folders(analysis, step)
        if folder is None or folder in folders or None in folders:
            is_sure = is_sure and folder is not None and folders == [folder]
            branches = (
                switched if is_sure and order.follows_success_of(step) else branches + switched
            )
    is_hidden = any(
        gap.hides_commands or (gap.kind in ("command", "syntax") and gap.place == LOCAL)
        for gap in analysis.gaps
    )
    if is_hidden or any(file.path.endswith("/HEAD") for file in analysis.changed_files()):
        branches.append(None)
    return list(dict.fromkeys(branches))


def _branch_on_disk(folder: str | None) -> str | None:
    try:
        head = (read_file(f"{folder}/HEAD") or "").strip() if folder else ""
    except UnreadableError:
        return None
    if re.fullmatch("[0-9a-f]{40,64}", head):
        return _DETACHED
    branch = head.removeprefix(f"ref: {HEADS}")
    return None if branch in (head, ".invalid") else branch  # with reftable, HEAD does not name it


def _switches_otherwise(command: str, invocation: Invocation) -> bool:
    if command == "git branch":
        return invocation.has("move", "force-move")
    if command == "git rebase":  # it switches to its last operand, or back to where it began
        names_a_branch = len(invocation.operands) > (0 if invocation.has("root") else 1)
        return names_a_branch or invocation.has("continue", "abort", "skip")
    if command == "git symbolic-ref":
        return len(invocation.operands) > 1
    return command.startswith(_OTHER_SWITCHES)


def _after_switch(
    analysis: Analysis, invocation: Invocation, folder: str | None
) -> tuple[list[str | None], bool]:
    """Return the branches that a checkout may switch to, and whether it surely is a switch."""
    if created := invocation.values("create", "force-create", "orphan"):
        return texts_of(analysis, created[-1]), True
    if invocation.has("detach"):
        return [_DETACHED], True
    if invocation.has("paths", "patch", "pathspec-from-file") or not invocation.operands:
        return [], False
    name = invocation.operands[0]
    if name in ("HEAD", "@", "."):
        return [], False
    if not name.known or invocation.has("track") or not re.fullmatch(r"\w[\w./+-]*", name):
        return [None], True
    return [str(name)], invocation.subcommand == ["switch"] or _is_branch(name, folder)


def _is_branch(name: str, folder: str | None) -> bool:
    """Return whether a checkout's operand is surely a branch, here or on a remote, and no path."""
    if folder is None:
        return False
    try:
        if not os.path.isdir(f"{common_folder(folder)}/refs"):
            return not os.path.lexists(f"{os.path.dirname(folder)}/{name}")
        return is_branch(name, folder)
    except UnreadableError:
        return False
