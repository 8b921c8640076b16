"""The destructive rules that a pack cannot express. Each reason says what to do instead."""

from __future__ import annotations

import os
import re

from acp_core.effects.analysis import DELETE, UNKNOWN
from acp_core.effects.paths import is_unknown, project_folders
from acp_core.effects.patterns import inside
from acp_core.policy.catalogue import Hit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_core.effects.analysis import Analysis, File
    from acp_core.effects.paths import Paths
    from acp_core.policy.call import Call
    from acp_core.shell.steps import Step

# Programs fill these again by themselves. They lie in the home folder.
_CACHES = (".cache", ".npm", "Library/Caches")
# Each of these belongs to one build tool, so all of it may go.
_BUILD_CACHES = (".gradle/caches", "Library/Developer/Xcode/DerivedData")
# Folders that a build or an install makes. Outside the project they get an ask, and no deny.
_REBUILT = frozenset("node_modules __pycache__ .venv .next .turbo .pytest_cache".split())
_OUTSIDE = "outside the project"
_THEMSELVES = "If it is really meant, ask the user to run it."


def hits(call: Call) -> Iterator[Hit]:
    """Yield the hits of each rule here."""
    yield from too_large(call.analysis)
    for argv in call.code:
        reason = f"What {argv[0]} would run cannot be told. Write the commands out."
        yield Hit("unresolved-code", reason, command=argv)
    yield from recursive_deletes(call.analysis)


def too_large(analysis: Analysis) -> Iterator[Hit]:
    """Yield a `too-large` hit for each part of a call that a limit kept from being read."""
    for gap in analysis.gaps:
        if gap.hides_commands:
            reason = f"This command is too large to check: {gap.text}. Split it into smaller ones."
            yield Hit("too-large", reason)


def recursive_deletes(analysis: Analysis) -> Iterator[Hit]:
    """Yield a `recursive-delete` hit for each delete that may lose what it should not."""
    reported: set[File] = set()
    for file in filter(_is_recursive_delete, analysis.files):
        # A hit on a pattern stands for the files that it matches.
        if file.origin not in reported and (hit := _recursive_delete(file, analysis.paths)):
            reported.add(file)
            yield hit


def _is_recursive_delete(file: File) -> bool:
    use = file.use
    if use.step is None:
        return False
    invocation, name = use.step.invocation, use.step.argv[0]
    if use.kind == UNKNOWN and not name.known and name[0] in "$`":  # `$X -rf /` is surely rm
        return invocation.has("r", "R", "recursive") and invocation.has("f")
    if invocation.has("whatif") and not invocation.values("whatif"):  # PowerShell's dry run
        return False
    # What git deletes is the matter of `hard-reset`.
    return use.kind == DELETE and use.recursive and not use.moves and invocation.program != "git"


def _recursive_delete(file: File, paths: Paths) -> Hit | None:
    """Return the hit for one recursive delete, or None if it is harmless."""
    path, command = file.path, _command_of(file.use.step)
    real = paths.real_but_last(path)
    what = _what_is_lost(real, paths, emptied=not file.use.partial, is_pattern=not path.known)
    if what == _OUTSIDE and _is_cached(real, paths):
        return None
    if is_unknown(path):
        if _is_below_a_temporary_variable(path, paths):
            return None
        if not what and not _is_lost_if_empty(path, paths):
            return None
        reason = f"What {path} is cannot be told. To delete it, write the path out."
        return Hit("recursive-delete", reason, path=path, command=command, sure=False)
    if what is None:
        return None
    if file.after_failure:
        if what == _OUTSIDE and path.known and not os.path.lexists(path):
            return None
        reason = (
            f"If an earlier cd or mktemp fails or is skipped, this recursively deletes {path}, "
            f"which is {what}. Join the commands with &&."
        )
        return Hit("recursive-delete", reason, path=path, command=command, sure=False)
    reason = (
        f"This recursively deletes {path}, which is {what}. Delete only what lies "
        f"inside {paths.root} or a temporary folder. {_THEMSELVES}"
    )
    is_rebuilt = what == _OUTSIDE and real.rpartition("/")[2] in _REBUILT
    return Hit("recursive-delete", reason, path=path, command=command, sure=not is_rebuilt)


def _is_below_a_temporary_variable(path: str, paths: Paths) -> bool:
    """Return whether a path is a name in `$env:TEMP`, which Windows always sets, or the like."""
    found = re.fullmatch(r"\$\{(?:(TEMP|TMP)|(TMPDIR):-/tmp)\}(?:/\w[\w.* -]*)+", path)
    return found is not None and not paths.variables.assigned(found[1] or found[2])


def _is_cached(path: str, paths: Paths) -> bool:
    """Return whether a path lies in a cache, and is not a project that happens to be there."""
    home = paths.real(paths.home)
    if inside(f"{paths.real(paths.root)}/", path.removesuffix("/*")):
        return False
    if any(f"{path}/".startswith(f"{home}/{name}/") for name in _BUILD_CACHES):
        return "$" not in path
    is_all = path.rpartition("/")[2].startswith(("*", "$"))
    return any(inside(path, f"{home}/{name}") for name in _CACHES) and not is_all


def _command_of(step: Step | None) -> tuple[str, ...]:
    """Return the words that an exception is matched against: for `find -exec rm`, those of find."""
    if step is None:
        return ()
    if step.wrapper and step.wrapper.invocation.commands:
        step = step.wrapper
    return step.words


def _is_lost_if_empty(path: str, paths: Paths) -> bool:
    """Return whether an unset variable would make a path such as `./$NAME` a protected folder."""
    start = path.partition("$")[0]
    if not start.endswith("/"):
        return False
    return _what_is_lost(paths.real(f"{start}*"), paths, emptied=True, is_pattern=True) is not None


def _what_is_lost(path: str, paths: Paths, *, emptied: bool, is_pattern: bool) -> str | None:
    """Describe a folder that must not be deleted. Unless `emptied`, only some of its files go."""
    root, home = paths.real(paths.root), paths.real(paths.home)
    if is_pattern and path.rpartition("/")[2] in ("*", ".*", "**", "*.*"):
        path = path.rpartition("/")[0] or "/"
    # A worktree may lie inside another, so the innermost folder decides.
    for folder in sorted(map(paths.real, project_folders(paths.root)), key=len, reverse=True):
        if folder == home or inside(home, folder):  # the home folder is no project
            continue
        if path == folder and (path == root or not inside(path, root)):
            return "the whole project" if emptied else None
        if inside(path, folder):
            is_history = path[len(folder) :].lower() in ("/.git", "/.git/objects", "/.git/refs")
            return "the project's history" if is_history and emptied else None
    if any(path == folder or inside(folder, path) for folder in (root, home)):
        return _OUTSIDE
    for folder in paths.temporary_folders(path):
        is_in_it = inside(path, folder) or (path == folder and not emptied)
        if is_in_it and folder != home and (not inside(path, home) or inside(folder, home)):
            return None
    return _OUTSIDE
