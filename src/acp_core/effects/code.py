"""The effects of code that is not a shell's, such as that of `python -c`."""

from __future__ import annotations

import re

from acp_core.effects import network
from acp_core.effects.analysis import DELETE, READ, UNKNOWN, WRITE, Connection, Use
from acp_core.shell.context import LOCAL
from acp_core.word import UnknownWord, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.effects.analysis import Analysis
    from acp_core.shell.steps import Step

_MAX_PATHS = 5000


def add_code(analysis: Analysis, step: Step) -> None:
    """Add what was read of a command's inline code, and what can be guessed of the rest."""
    is_local = step.context.place == LOCAL
    for reading in step.readings:
        copied = {path for kind, path, recursive in reading.files if kind == READ and recursive}
        local_files = reading.files if is_local else []
        for kind, path, recursive in local_files:
            moves = kind == DELETE and path in copied
            replaces = kind == WRITE and path in reading.replaced
            use = Use(kind, recursive=recursive, moves=moves, replaces=replaces, step=step)
            analysis.add(use, [path], step.context)
        for url, sends in reading.urls:
            network.add_address(analysis, step, url, {}, sends=sends, receives=True)
    for gap in step.unread:
        guess_from_words(analysis, gap.text, step, is_offline=gap.is_offline)


def guess_from_words(
    analysis: Analysis, code: str, step: Step | None, *, is_offline: bool = False
) -> None:
    """Add each path that unread code names, and a connection if it has words for the network."""
    argv = step.words if step else ("PowerShell",)
    if not is_offline and re.search(network.NETWORK_CODE, code):
        connection = Connection(argv, None)  # it need not connect to a URL that it names
        connection.sends = connection.receives = True
        analysis.connections.append(connection)
    if step and step.context.place != LOCAL:
        return
    paths = _paths_in(code)
    if len(paths) > _MAX_PATHS:
        analysis.note("limit", f"more than {_MAX_PATHS:,} paths")
    use = Use(UNKNOWN, partial=True, step=step, code=code)
    analysis.add(use, paths[:_MAX_PATHS], step.context if step else None)


def _paths_in(code: str) -> list[Word]:
    """Return the words of some code that look like paths.

    `process.env` and `self.key` are no files, so a bare name needs quotes or a leading dot.
    """
    code = re.sub(r"\b\w+://[^\s'\"]*", " ", code) if "://" in code else code
    found = re.findall(r"""(?<![\w.)\]])(?:['"]([\w.-]++)['"]|(\.[\w.-]++))""", code)
    names = {name for pair in found for name in pair}
    words = dict.fromkeys(re.findall(r"[\w~$.@/-]++(?::/[\w./-]++)?", code))
    return [
        UnknownWord(word) for word in words if word in names or ("/" in word and word.strip("/"))
    ]
