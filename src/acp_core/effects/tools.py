"""The effects of an event's tool, as the `tools` section of its host's file describes them.

contract/tools.schema.json explains the rows.
"""

from __future__ import annotations

import re
from functools import lru_cache

from acp_adapters.paths import cleaned
from acp_adapters.payload import MCP_PREFIX
from acp_adapters.values import same, strings_in
from acp_contract import TOOL_INPUT_KEYS
from acp_contract._host_tools import DEFAULT_TOOLS, TOOLS
from acp_contract._hosts import DESCRIPTIONS
from acp_contract._vocabulary import TARGET_LIST_KEYS
from acp_core.effects.analysis import DELETE, LIST, READ, UNKNOWN, WRITE, Connection, Use
from acp_core.effects.mcp import mcp_call_of
from acp_core.effects.tool_arguments import (
    add_fetch,
    add_guesses,
    add_search,
    as_patterns,
    guessed_commands,
    tool_paths,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from acp_contract import ToolCallEvent
    from acp_core.effects.analysis import Analysis

    Table = Mapping[str, Any]

_SEARCH = {"paths": ["path"], "default": ".", "recursive": True}
_CANONICAL: dict[str, list[Table]] = {
    "Bash": [{"command": "command"}],
    "Read": [{"use": READ, "paths": ["file_path"]}],
    "Write": [{"use": WRITE, "paths": ["file_path"], "replaces": True}],
    "Edit": [{"use": WRITE, "paths": ["file_path"]}],
    "Grep": [{"use": READ, "filters": ["glob"], **_SEARCH}],
    "Glob": [{"use": LIST, "filters": ["pattern"], **_SEARCH}],
    "WebFetch": [{"urls": ["url"]}],
    "WebSearch": [],  # see `add_tool`
}
"""What each canonical tool does, unless its host says otherwise."""
_PATCH_USES = {
    "written": [Use(WRITE)],
    "deleted": [Use(DELETE)],
    "moved": [Use(READ), Use(DELETE, moves=True)],
}
# What a tool that nobody has described does to its paths, by the verbs in its name.
_VERBS = {
    DELETE: frozenset("delete remove move rename".split()),
    WRITE: frozenset("write edit create update append replace patch put save copy".split()),
    READ: frozenset("read get cat view open load download upload attach search".split()),
    LIST: frozenset("list info tree".split()),
}


def add_tool(analysis: Analysis, event: ToolCallEvent, *, one_target: bool = False) -> None:
    """Add what an event's tool does. With `one_target`, leave out its other files or URLs."""
    if event.tool is None:
        return
    tools = TOOLS.get(event.meta.agent, DEFAULT_TOOLS)
    rows = _rows_for(event, tools)
    arguments = event.input if one_target else _with_all_targets(event)
    analysis.mcp = mcp_call_of(event, analysis.paths.environ)
    analysis.mcp_arguments = arguments if analysis.mcp else None
    is_servers_tool = analysis.mcp is not None and not any("server" in row for row in rows or ())
    if rows is None or is_servers_tool:
        analysis.note("tool", event.tool)
        add_guesses(analysis, event.tool, _guessed_use(event.tool), arguments)
        if is_servers_tool:  # many servers run what they get under this key
            _add_command(analysis, {"command": "command"}, arguments, ["bash", "powershell"])
        else:  # it may be the shell of an agent that imitates this host
            for line in guessed_commands(arguments):
                _add_line(analysis, line, ["bash", "powershell"])
    elif tools["keys_unverified"] and event.tool not in _CANONICAL and rows:
        named = {key for row in rows for key in (*row.get("paths", ()), *row.get("urls", ()))}
        others = {key: value for key, value in arguments.items() if key not in named}
        add_guesses(analysis, event.tool, Use(UNKNOWN), others)
    if event.tool == "WebSearch":
        add_fetch(analysis, event.tool, "")  # the host chooses where the query goes
    for row in rows or ():
        if _applies(row, arguments):
            _add_row(analysis, event, row, arguments, tools["windows_shells"])


def _rows_for(event: ToolCallEvent, tools: Table) -> Sequence[Table] | None:
    """Return the rows that describe a call, or None if none do."""
    tool, native = event.tool or "", event.meta.native_tool or event.tool
    if tool.startswith(MCP_PREFIX):
        return None
    if tool in TOOL_INPUT_KEYS and not isinstance(event.input.get(TOOL_INPUT_KEYS[tool]), str):
        return None
    if native in tools["inert"]:
        return []
    rows: Sequence[Table] | None = tools["does"].get(native, _CANONICAL.get(tool))
    return rows


def verbs_in(tool: str) -> set[str]:
    """Return the words of a tool's name, such as `send` and `email` for `mcp__a__sendEmail`."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", tool.rpartition("__")[2])
    return set(re.findall("[a-z]+", spaced.lower()))


def _guessed_use(tool: str) -> Use:
    verbs = verbs_in(tool)
    kind = next((kind for kind, words in _VERBS.items() if verbs & words), UNKNOWN)
    moves, replaces = bool(verbs & {"move", "rename"}), kind == WRITE and "write" in verbs
    return Use(kind, recursive=kind == DELETE, moves=moves, replaces=replaces)


def _with_all_targets(event: ToolCallEvent) -> Table:
    """Return the input, with every file or URL of the call under the key of the first.

    A judge sees such a call once for each target. The event of the first is also that of the whole
    call, so only it gets them all. For each to get them all would take quadratic time.
    """
    tool = event.tool or ""
    if tool not in TARGET_LIST_KEYS:
        return event.input
    key = TOOL_INPUT_KEYS[tool]
    own, listed = event.input.get(key), event.input.get(TARGET_LIST_KEYS[tool])
    if not isinstance(listed, list) or own in listed[1:]:
        return event.input
    return {**event.input, key: [own, *listed]}


def _applies(row: Table, arguments: Table) -> bool:
    is_excepted = "unless" in row and _has_values(arguments, row["unless"])
    return _has_values(arguments, row.get("when", {})) and not is_excepted


def _has_values(arguments: Table, condition: Table) -> bool:
    return all(
        any(same(arguments.get(key), value) for value in values)
        for key, values in condition.items()
    )


def _add_row(
    analysis: Analysis,
    event: ToolCallEvent,
    row: Table,
    arguments: Table,
    windows_shells: Sequence[str],
) -> None:
    """Add the effect that one row describes. That of `server` is found by `mcp_call_of`."""
    tool = event.tool or ""
    if "use" in row:
        _add_files(analysis, event, row, arguments)
    elif "command" in row:
        _add_command(analysis, row, arguments, windows_shells)
    elif "urls" in row:
        for url in _texts(arguments, row["urls"]):
            add_fetch(analysis, tool, url)
    elif "sends_to" in row:
        connection = Connection((tool,), row["sends_to"])
        connection.sends = True
        analysis.connections.append(connection)
    elif "opaque" in row:
        analysis.note(row["opaque"], tool)


def _texts(arguments: Table, keys: Sequence[str]) -> list[str]:
    """Return the strings that some arguments hold, less any that is empty."""
    return [text for text in strings_in([arguments.get(key) for key in keys]) if text]


def _add_command(
    analysis: Analysis, row: Table, arguments: Table, windows_shells: Sequence[str]
) -> None:
    """Add the command line in the argument that a row names."""
    line = arguments.get(row["command"])
    if not isinstance(line, str):
        if line is not None:
            analysis.note("command", " ".join(strings_in(line)))
        return
    _add_line(analysis, line, windows_shells, row.get("language"))


def _add_line(
    analysis: Analysis, line: str, windows_shells: Sequence[str], own_language: str | None = None
) -> None:
    """Add a command line, in each language in which the host may run it."""
    from acp_core.effects.lines import add_line

    cwd = analysis.paths.cwd
    languages = windows_shells if cwd[1:2] == ":" or cwd.startswith("//") else ["bash"]
    if own_language:
        languages = [own_language]
    for language in languages:
        add_line(analysis, line, language)


def _add_files(analysis: Analysis, event: ToolCallEvent, row: Table, arguments: Table) -> None:
    """Add the files that a tool's call uses, as the tool's row in the host's table says."""
    use = Use(row["use"], recursive="recursive" in row, partial="partial" in row)
    use.quiet, use.replaces = "quiet" in row, "replaces" in row
    texts = _texts(arguments, row.get("paths", ())) or _default_paths(row, arguments)
    if event.tool not in TOOL_INPUT_KEYS:  # the adapter has done this for a tool with an alias
        texts = _as_the_host_reads(texts, event.meta.agent)
    if "filters" in row:
        return add_search(analysis, use, tool_paths(texts), _texts(arguments, row["filters"]))
    if "patterns" in row:
        return analysis.add(use, as_patterns(texts))
    changes: Mapping[str, list[str]] = {}
    if event.tool == "Edit" and "file_paths" in event.input:  # as every patch has
        from acp_adapters.patch_changes import patch_changes

        changes = patch_changes(event)
    added = _added_by(_patches_of(event), analysis.paths.cwd) if changes else frozenset()
    for text in texts:
        uses = [each for change in changes.get(text, ()) for each in _PATCH_USES[change]]
        for each in uses or [use]:
            is_added = each.kind == WRITE and text in added
            analysis.add(each.but(replaces=True) if is_added else each, tool_paths([text]))


def _as_the_host_reads(paths: list[str], agent: str) -> list[str]:
    """Return some paths, and with them what the host's `paths` section makes of each."""
    changes = DESCRIPTIONS[agent]()["paths"] if agent in DESCRIPTIONS else {}
    return list(dict.fromkeys([*paths, *(cleaned(path, **changes) or "." for path in paths)]))


def _patches_of(event: ToolCallEvent) -> tuple[str, ...]:
    """Return the texts of an input that may be a patch. A target's own text is none."""
    own_keys = ("file_path", "content", "old_string", "new_string")
    return tuple(v for key, v in event.input.items() if isinstance(v, str) and key not in own_keys)


@lru_cache(maxsize=1)  # each target of a patch asks in turn
def _added_by(patches: tuple[str, ...], cwd: str) -> frozenset[str]:
    """Return the paths that some patches add. One that is there already is overwritten."""
    from acp_adapters.paths import resolve
    from acp_core.effects.patches import added_files

    return frozenset(resolve(name, cwd) for text in patches for name in added_files(text))


def _default_paths(row: Table, arguments: Table) -> list[str]:
    """Return the path that a tool uses if its arguments give none."""
    if "default" not in row:
        return []
    if "named_after" not in row:
        return [row["default"]]
    names = (text.rpartition("/")[2] for text in _texts(arguments, [row["named_after"]]))
    return [f"{row['default']}/{name}" for name in names]
