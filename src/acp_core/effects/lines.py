"""The effects of a command line."""

from __future__ import annotations

import re

from acp_core.effects import files, network, routes
from acp_core.effects.analysis import READ, RUN, WRITE, Use
from acp_core.effects.arguments import add_unexplained, add_words
from acp_core.effects.variables import in_posix_form
from acp_core.shell.context import LOCAL
from acp_core.shell.walk import walk
from acp_core.word import UnknownWord

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.effects.analysis import Analysis
    from acp_core.shell.context import Context
    from acp_core.shell.steps import Findings, Step

_MAX_WORDS, _MAX_PIECES = 20_000, 2000


def add_line(analysis: Analysis, line: str, language: str = "bash") -> None:
    """Add all that a command line does. `language` is `bash`, `powershell` or `cmd`."""
    analysis.line = line
    parts = [walk(line, language, analysis.catalogue, for_effects=True)]
    if any(gap.kind == "syntax" for gap in parts[0].gaps.values()):
        # The shell may take what we could not, so every piece is also read as a command of its own.
        pieces = dict.fromkeys(re.split(r"[\n;&|()`]", line))
        if len(pieces) > _MAX_PIECES:
            analysis.note("limit", f"a syntax error among more than {_MAX_PIECES:,} commands")
            return
        parts += [walk(piece, language, analysis.catalogue, for_effects=True) for piece in pieces]
    if not add_walked(analysis, parts):
        return
    # A gap in PowerShell, such as a call of a method, belongs to no command.
    if any(gap.kind == "code" and not gap.argv for gap in analysis.gaps):
        from acp_core.effects.code import guess_from_words

        guess_from_words(analysis, line.replace("\\", "/"), None)
    for problem in analysis.catalogue.problems:
        analysis.note("program", problem)
    if analysis.connections:
        follow_routes(analysis, [step for part in parts for step in part.steps])


def add_walked(analysis: Analysis, parts: list[Findings]) -> bool:
    """Add the commands and files that were found in a line. Return False if there are too many."""
    words = sum(len(step.argv) for part in parts for step in part.steps)
    if words + len(parts[0].redirections) > _MAX_WORDS:
        analysis.note("limit", f"more than {_MAX_WORDS:,} words")
        return False

    patchers: list[tuple[Step, Context]] = []
    for part in parts:
        _add_findings(analysis, part)
        for step in part.steps:
            rows = [row for row in step.invocation.rows() if "patches" in row]
            if step.context.place == LOCAL:
                patchers += [(step, files.context_of(step, row)) for row in rows]
    if patchers:
        from acp_core.effects.patches import add_patches

        add_patches(analysis, patchers)
    return True


def follow_routes(analysis: Analysis, steps: list[Step]) -> None:
    """Settle where the connections lead, which any other command of the line may change."""
    connecting = {each.step for each in analysis.connections}
    located = [
        step
        for step in steps
        if step in connecting and any("locates" in row for row in step.invocation.rows())
    ]
    if located:
        from acp_core.effects.remotes import locate

        locate(analysis, located)
    routes.withdraw_detoured(analysis)


def _add_findings(analysis: Analysis, findings: Findings) -> None:
    """Add the steps, the redirections and the gaps of a command line to the analysis."""
    variables = analysis.paths.variables
    variables.ignores_case |= any(step.context.language != "bash" for step in findings.steps)
    variables.assign(findings.assignments)
    for step in findings.steps:
        if _sets_variables(step):
            names = filter(variables.assigned, step.invocation.args)
            variables.assign([UnknownWord(f"{name}=$REPLY") for name in names])
    for gap in findings.gaps.values():
        # A pattern and the home folder are resolved, so nothing of them is left untold.
        if gap.kind != "argument" or gap.place != LOCAL or not variables.is_certain(gap.text):
            analysis.gaps.append(gap)
    analysis.steps += findings.steps
    for step in findings.steps:
        _add_step(analysis, step)
    for path, operator, context in findings.redirections:
        if not network.add_device(analysis, path, context) and context.place == LOCAL:
            if context.language != "bash":
                context.directory = in_posix_form(context.directory)
            use = Use(READ if operator == "<" else WRITE, replaces=operator == ">")
            add_words(analysis, None, use, [path], context)


def _sets_variables(step: Step) -> bool:
    """Return whether a command gives the variables that it names a value that cannot be told."""
    program = step.invocation.program
    is_printf = program == "printf" and "-v" in step.invocation.args[:1]
    return is_printf or program in ("read", "mapfile", "readarray", "getopts")


def _add_step(analysis: Analysis, step: Step) -> None:
    """Add the files, the connections and the gaps of one command to the analysis."""
    invocation, is_local = step.invocation, step.context.place == LOCAL
    if step.context.language != "bash":
        step.context.directory = in_posix_form(step.context.directory)
    if invocation.program in ("shopt", "setopt") and "glob" in " ".join(invocation.args):
        analysis.paths.has_loose_patterns = True
    names_a_file = "/" in step.argv[0] or "\\" in step.argv[0]
    if not invocation.grammar.is_known and (step.argv[0].known or names_a_file):
        kind = "script" if names_a_file else "program"
        analysis.note(kind, " ".join((step.argv[0], *invocation.subcommand)), step.argv)
    if is_local and names_a_file:
        add_words(analysis, step, Use(RUN, step=step), step.argv[:1], step.context)
    first_connection = len(analysis.connections)
    for row in invocation.rows():
        if "connects" in row:
            network.add_row(analysis, step, row)
        elif "forwards" in row:
            routes.add_tunnels(analysis, step, row)
        elif "changes" in row and is_local:
            from acp_core.effects import remote_changes

            remote_changes.add_row(analysis, step, row)
        elif is_local:
            files.add_row(analysis, step, row)
    # A program that reads a file and connects somewhere may well send that file.
    files_used = analysis.files_by_step.get(step, ())
    if any(file.use.kind == READ and not file.use.quiet for file in files_used):
        for connection in analysis.connections[first_connection:]:
            connection.sends = True
    for word in invocation.cut_short:
        analysis.note("argument", word)
    if is_local and invocation.unexplained:
        add_unexplained(analysis, step, invocation.unexplained)
    if step.readings or step.unread:
        from acp_core.effects.code import add_code

        add_code(analysis, step)
