"""The rows of a grammar that use files: `reads`, `writes`, `copies` and the others."""

from __future__ import annotations

from acp_core.effects.analysis import DELETE, LIST, READ, RUN, UNKNOWN, WRITE, Use
from acp_core.effects.arguments import (
    MATCHES_ALL,
    add_filtered,
    add_input,
    add_unexplained,
    add_words,
    as_paths,
    local_words,
)
from acp_core.effects.copies import add_copy, replaces
from acp_core.effects.variables import in_posix_form
from acp_core.programs.grammar import names_in
from acp_core.word import UnknownWord, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.effects.analysis import Analysis
    from acp_core.programs.grammar import Row
    from acp_core.shell.context import Context
    from acp_core.shell.steps import Step

_USES = {
    "reads": READ,
    "writes": WRITE,
    "deletes": DELETE,
    "lists": LIST,
    "loads": RUN,
    "script": RUN,
    "touches": UNKNOWN,
}
_COPYING = ("copies", "moves", "links")


def add_row(analysis: Analysis, step: Step, row: Row) -> None:
    """Add the files of one row, if its verb is one for files."""
    invocation = step.invocation
    verb = next((key for key in row if key in _USES or key in _COPYING), None)
    if verb is None:
        return
    words = invocation.subjects(row, verb)
    takes_piped_files = "piped_files" in row and not invocation.values(*names_in(row[verb]))
    if not words and not takes_piped_files:
        return
    narrowing = names_in(row.get("narrowed_by"))
    use = Use(
        _USES.get(verb, READ),
        recursive=invocation.holds(row, "recursive"),
        partial=invocation.holds(row, "partial") or any(_narrows(step, n) for n in narrowing),
        quiet=invocation.holds(row, "quiet"),
        replaces=verb == "writes" and replaces(step, row),
        step=step,
    )
    context = context_of(step, row)
    if takes_piped_files:
        add_input(analysis, step, use, context, takes_text=False)
    if invocation.holds(row, "in_subfolders"):
        words = [_in_subfolders(word) for word in as_paths(words, context)] + words
    if verb in _COPYING:
        return add_copy(analysis, step, row, use, words, context)
    words = local_words(analysis, step, row, words, sends=use.kind != READ)
    if verb == "touches" and not use.recursive and "within" not in row:
        add_unexplained(analysis, step, words)
    elif filters := invocation.values(*row.get("filter", ())):
        add_filtered(analysis, use, as_paths(words, context), filters, context)
    else:
        add_words(analysis, step, use, words, context)


def context_of(step: Step, row: Row) -> Context:
    """Return the step's context, in the folder that a row's `within` names."""
    context = step.context.copy()
    for folder in step.invocation.values(*names_in(row.get("within"))):
        context.move(folder)
    if context.language != "bash":
        context.directory = in_posix_form(context.directory)
    return context


def _in_subfolders(path: Word) -> Word:
    """Return the pattern for `del /s a/*.tmp`, which looks for the name in every folder of `a`."""
    folder, slash, name = path.rpartition("/")
    return UnknownWord(f"{folder}{slash}**/{name}")


def _narrows(step: Step, name: str) -> bool:
    """Return whether an option or operand picks out some files. `*` picks out none."""
    values = step.invocation.values(name)
    return step.invocation.has(name) and not any(value in MATCHES_ALL for value in values)
