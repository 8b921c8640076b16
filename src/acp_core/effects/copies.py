"""The rows of a grammar that copy, move or link files."""

from __future__ import annotations

import os
import re

from acp_core.effects.analysis import DELETE, UNKNOWN, WRITE, Use
from acp_core.effects.arguments import (
    add_filtered,
    add_words,
    as_paths,
    local_words,
)
from acp_core.programs.grammar import names_in
from acp_core.word import Word, joined, like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.effects.analysis import Analysis
    from acp_core.programs.grammar import Row
    from acp_core.shell.context import Context
    from acp_core.shell.steps import Step


def add_copy(
    analysis: Analysis, step: Step, row: Row, use: Use, sources: list[Word], context: Context
) -> None:
    """Add both ends of a copy, a move or a link."""
    targets = step.invocation.values(*names_in(row.get("to")))[-1:]
    targets = targets or [Word(text) for text in names_in(row.get("default_to"))]
    if row.get("beside"):  # a new name is one in the source's own folder
        folders = [like(word, word[: word.rfind("/") + 1]) for word in as_paths(sources, context)]
        targets = [joined([folder, name], "") for folder in folders[:1] for name in targets]
    targets = local_words(analysis, step, row, targets, sends=True)
    local_sources = local_words(analysis, step, row, sources, sends=False)
    if "copies" not in row:  # a folder is moved or linked with all that it holds
        use = use.but(recursive=True)
    source_use = use.but(kind=UNKNOWN) if "links" in row else use
    if filters := step.invocation.values(*row.get("filter", ())):
        add_filtered(analysis, source_use, as_paths(local_sources, context), filters, context)
    else:
        add_words(analysis, step, source_use, local_sources, context)
    if "moves" in row:
        add_words(
            analysis, step, use.but(kind=DELETE, moves=True, quiet=False), local_sources, context
        )
    write = use.but(kind=WRITE, quiet=False, replaces=replaces(step, row))
    for target in as_paths(targets, context):
        if step.invocation.holds(row, "replaces_target"):
            analysis.add(write, [target], context)
        else:
            _write_copies(analysis, write, as_paths(sources, context), target, context)


def replaces(step: Step, row: Row) -> bool:
    """Return whether what a row writes takes the place of what the file held."""
    return step.invocation.holds(row, "replaces") and not step.invocation.holds(row, "keeps")


def _write_copies(
    analysis: Analysis, use: Use, sources: list[Word], target: Word, context: Context
) -> None:
    """Add what a copy writes: the target, or if that is a folder, each source's name in it."""
    is_folder = len(sources) > 1 or _is_folder(analysis, target, context)
    if not is_folder:
        analysis.add(use, [target], context)
    if is_folder is False:
        return
    for source in sources:
        if source.endswith(("/", "/.")) or source == ".":  # what it holds may go into the target
            analysis.add(use.but(partial=True), [target], context)
        name = re.split("[/:]", source.rstrip("/"))[-1]
        if name.strip("."):
            below = joined([target, like(source, name)], "/")
            is_doubtful = not is_folder or source.endswith("/")  # as programs differ on that slash
            analysis.add(use.but(partial=use.partial or is_doubtful), [below], context)


def _is_folder(analysis: Analysis, target: Word, context: Context) -> bool | None:
    """Return whether a copy's target is a folder, or None if that cannot be told."""
    name = target.rpartition("/")[2]
    paths = analysis.paths.absolute(target, context.directory)
    if name in ("", ".", "..", "~") or all(map(os.path.isdir, paths)):
        return True
    if all(map(os.path.exists, paths)) or "." in name[1:]:
        return False
    return None
