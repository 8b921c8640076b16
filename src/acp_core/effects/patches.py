"""The `patches` rows of a grammar: a command that applies a patch changes the files in it."""

from __future__ import annotations

import os
import re

from acp_adapters.patches import files as envelope_files
from acp_core.effects.analysis import DELETE, READ, WRITE, Use
from acp_core.word import Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_core.effects.analysis import Analysis
    from acp_core.shell.context import Context
    from acp_core.shell.steps import Step

_HEADER = r"""(?m)(?:^\t*+|['"])(\+\+\+|---|rename from|rename to|copy to) "?([^\t\r\n'"]++)"""
_STRIP_LEVELS = tuple(str(level) for level in range(20))
_MAX_CHARACTERS, _MAX_PATHS = 2**26, 5000


def add_patches(analysis: Analysis, patchers: list[tuple[Step, Context]]) -> None:
    """Add the files that some commands patch, each in its own directory.

    The patch may be anywhere in the line, or in any file that the line reads.
    """
    texts = [analysis.line or "", *(" ".join(step.argv) for step in analysis.steps)]
    given = (value for step, _ in patchers for value in step.invocation.values("strip"))
    strips = {0, 1, *(int(value) for value in given if value in _STRIP_LEVELS)}
    changes = dict.fromkeys(_changes("\n".join(texts), strips))
    added = added_files("\n".join(texts))
    room = _MAX_CHARACTERS
    for file in sorted({file.path for file in analysis.files if file.use.kind == READ}):
        if not os.path.isfile(file) or not os.access(file, os.R_OK):
            continue
        with open(file, encoding="utf-8", errors="replace") as stream:
            text = stream.read(room + 1)
        room -= len(text)
        if room < 0:
            analysis.note("limit", f"a patch among over {_MAX_CHARACTERS >> 20} MiB of files")
            return
        changes |= dict.fromkeys(_changes(text, strips))
        added |= added_files(text)
    by_folder = {context.directory: (step, context) for step, context in patchers}
    if len({path for _, path in changes}) * len(by_folder) > 3 * _MAX_PATHS:  # a/x, b/x and x
        analysis.note("limit", f"a patch of more than {_MAX_PATHS:,} files")
        return
    for step, _ in patchers:
        feeder = step.piped_from
        is_made_up = feeder and step.stdin.text is None and feeder.invocation.program != "cat"
        if is_made_up or not changes:
            analysis.note("argument", " ".join(step.argv))
    for step, context in by_folder.values():
        for kind, path in changes:
            is_prefixed = path.startswith(("a/", "b/"))  # which is nearly always stripped
            replaces = kind == WRITE and path in added
            use = Use(kind, partial=is_prefixed, replaces=replaces, step=step)
            analysis.add(use, [Word(path)], context)


def added_files(text: str) -> set[str]:
    """Return the names that follow `*** Add File:` in a text."""
    return {name.strip() for name in re.findall(r"(?m)^[ \t]*+\*\*\* Add File:(.*)", text)}


def _changes(text: str, strips: set[int]) -> Iterator[tuple[str, str]]:
    """Yield the use and the path of each file that the patches in a text name.

    `strips` are the numbers of leading folders that may be removed from a path, as by `-p1`.
    """
    for path, added in envelope_files(text):
        yield DELETE if added is None else WRITE, path
    headers = re.findall(_HEADER, text)
    for (header, path), (_, following) in zip(headers, [*headers[1:], ("", "")], strict=False):
        if path == "/dev/null":
            continue
        is_removed = header == "rename from" or (header, following) == ("---", "/dev/null")
        kind = DELETE if is_removed else WRITE
        names = path.split("/")
        for count in sorted(strips) if header in ("+++", "---") else [0]:
            if count < len(names):
                yield kind, "/".join(names[count:])
