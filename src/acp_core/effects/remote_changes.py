"""What a call does that may change where git's remotes lead."""

from __future__ import annotations

from acp_core.effects.paths import is_unknown
from acp_core.effects.patterns import inside
from acp_core.effects.routes import texts_of
from acp_core.programs.grammar import names_in
from acp_core.shell.context import LOCAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.effects.analysis import Analysis, File
    from acp_core.programs.grammar import Row
    from acp_core.shell.steps import Step


_MAX_NEW = 8  # remotes, and URLs of each


def add_row(analysis: Analysis, step: Step, row: Row) -> None:
    """Note a `changes` row. One that names arguments counts only if they are given and match."""
    changes, invocation = analysis.remote_changes, step.invocation
    words = invocation.subjects(row, "changes")
    if names_in(row["changes"]) and not words:
        return
    if row["what"] == "branch":
        changes.switches_branch = True
        return
    changes.is_any = True
    if row["what"] == "repository":  # a new one, which has no remotes yet
        return
    given = invocation.values(*names_in(row.get("to")))
    names = [text for word in words for text in texts_of(analysis, word)]
    urls = [text for word in given for text in texts_of(analysis, word)]
    if not urls or None in (*names, *urls):
        changes.is_unclear = True
    for name in filter(None, names):
        changes.urls.setdefault(name, []).extend(filter(None, urls))
        if len(changes.urls) > _MAX_NEW or len(changes.urls[name]) > _MAX_NEW:
            changes.is_unclear = True


def may_hide_a_change(analysis: Analysis) -> bool:
    """Return whether the remotes on the disk may not be those that the line's commands find."""
    if analysis.remote_changes.is_unclear or analysis.changes_git_settings():
        return True
    for gap in analysis.gaps:
        is_code = gap.kind in ("command", "code", "syntax") and not gap.is_offline
        if gap.place == LOCAL and (is_code or gap.hides_commands):
            return True
    return any(_may_hold_settings(analysis, file) for file in analysis.changed_files())


def _may_hold_settings(analysis: Analysis, file: File) -> bool:
    """Return whether a change is to an unknown path, or to all that is in or above the project."""
    step, root = file.use.step, analysis.paths.root
    if step and step.invocation.program == "git":  # it leaves its own folder alone
        return False
    if file.use.kind == "unknown":
        return False
    is_around = file.use.recursive and (file.path == root or inside(root, file.path))
    return is_around or is_unknown(file.path)
