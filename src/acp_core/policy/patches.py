"""A command that applies a patch writes the files that the patch names."""

from __future__ import annotations

import os
import re

from acp_adapters.patches import files as envelope_files
from acp_core.policy.effects import WRITES
from acp_core.shell.options import Arguments
from acp_core.shell.script import Word, like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_core.policy.effects import Effects
    from acp_core.shell import Command, Script

_HEADER = r"""(?m)(?:^\t*+|['"])(?:\+\+\+|---|rename from|rename to|copy to) "?([^\t\r\n'"]++)"""
_MAX_CHARACTERS, _MAX_PATHS = 2**26, 5000


def analyse(effects: Effects, scripts: list[Script]) -> None:
    """The patch may be anywhere in the line, or in any file that the line names."""
    commands = [command for script in scripts for command in script.commands]
    folders = [folder for command in commands for folder in _folders(command)]
    if not folders:
        return
    named = [(word, c.directory) for c in commands for word in c.argv[1:]]
    named += [
        (each.path, each.directory) for s in scripts for each in s.redirections if not each.writes
    ]
    files = {file for word, at in named for file in effects.places.files(word, at)}
    room, paths = _MAX_CHARACTERS, dict.fromkeys(_paths(effects.text))
    for file in (f for f in sorted(files) if os.path.isfile(f) and os.access(f, os.R_OK)):
        with open(file, encoding="utf-8", errors="replace") as stream:
            text = stream.read(room + 1)
        if (room := room - len(text)) < 0:
            return effects.too_large(f"a patch among over {_MAX_CHARACTERS >> 20} MiB of files")
        paths |= dict.fromkeys(_paths(text))
    folders = list(dict.fromkeys(folders))
    if len(paths) * len(folders) > 3 * _MAX_PATHS:  # a/x, b/x and x
        return effects.too_large(f"a patch of more than {_MAX_PATHS:,} files")
    for folder in folders:
        effects.use(WRITES, paths, folder)


def _folders(command: Command) -> list[Word]:
    """Where the command applies a patch. Empty if it applies none."""
    program, words, here = command.program.lower(), command.argv[1:], command.directory
    if program == "git":
        given = Arguments(words, "C c git-dir work-tree namespace", in_order=True)
        applies, below = given.operands[:1] in (["apply"], ["am"]), given.values("C")
        given = Arguments(given.operands[1:], "directory")
    else:
        given = Arguments(words, "d directory")
        applies, below = program in ("patch", "apply_patch", "applypatch"), []
    only_looks = given.has("dry-run check stat numstat summary cached") and not given.has("apply")
    for name in (*below, *given.values("d directory"))[:8]:
        start = "" if name.startswith(("/", "~", "$")) else f"{here}/"
        here = like(name if here.known else here, start + name)
    return [here] if applies and not only_looks else []


def _paths(text: str) -> Iterator[str]:
    yield from (path for path, _ in envelope_files(text))
    for path in re.findall(_HEADER, text):
        # As it is written, and without the `a/` or `b/` that -p1 strips.
        yield from (path, path.partition("/")[2]) if path != "/dev/null" else ()
