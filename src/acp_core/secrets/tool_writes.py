"""The changes to files that a tool call would make."""

from __future__ import annotations

import re
from functools import lru_cache

from acp_adapters.results import texts
from acp_core.secrets.changes import Change, located, of_patch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from acp_contract import ToolCallEvent

_READING_TOOLS = ("Read", "Grep", "Glob", "WebFetch", "WebSearch")
_PATCH_KEYS = ("command", "input", "patchText", "diff")

# A tool that is not modelled, such as an MCP server's, is read by the words in its name and keys.
_WRITING_VERBS = frozenset(
    """write edit multiedit create update append replace patch put save insert modify overwrite
    apply push upload editor set""".split()
)
_TALKING_NOUNS = frozenset("comment review issue discussion message".split())
_PATH_WORDS = frozenset("path filepath file filename pathname".split())
_CONTENT_WORDS = frozenset("text content contents data".split())  # `file_text` is no path
_OLD_WORDS = frozenset("old search find pattern regex needle original before".split())
_PROSE_WORDS = frozenset("message title description instruction instructions explanation".split())
_WHOLE_KEYS = ("content", "contents", "file_text")


def changes_of(event: ToolCallEvent) -> Iterator[Change]:
    """The changes to every target of the call."""
    tool, given, folder = event.tool, event.input, event.meta.cwd
    if tool is None or tool in _READING_TOOLS:
        return
    if tool == "Bash":
        is_powershell = (event.meta.native_tool or "").lower() == "powershell"
        yield from _of_command(_text(given, "command"), folder, is_powershell=is_powershell)
    elif tool == "Write":
        appends = event.meta.native_tool == "save_memory"
        for path in _targets(given):
            yield Change(path, _text(given, "content"), whole=not appends)
    elif tool == "Edit":
        yield from _of_edit(given, folder)
    else:
        yield from _of_other_tool(tool, given, folder)


def _text(given: dict[str, Any], key: str) -> str:
    value = given.get(key)
    return value if isinstance(value, str) else ""


def _of_command(line: str, folder: str | None, *, is_powershell: bool = False) -> list[Change]:
    """Return the changes that a command line makes, in bash or in PowerShell."""
    from acp_core.secrets import code_writes

    # On Windows a host's shell tool may well be PowerShell, and nothing says so.
    on_windows = (folder or "")[1:2] == ":"
    if is_powershell or (on_windows and code_writes.has_cmdlet(line)):
        return code_writes.of_other_shell(line, folder)
    from acp_core.secrets import shell_writes

    return shell_writes.of_line(line, folder)


def _targets(given: dict[str, Any]) -> list[str]:
    """Return the files that the host may take the path of a write or an edit to mean."""
    return list(dict.fromkeys(texts([given.get("file_path"), given.get("file_paths")])))


@lru_cache(maxsize=len(_PATCH_KEYS))
def _marked_in_patch(text: str, folder: str | None) -> list[Change] | None:
    """The changes of a patch that involve a marker. None if the text is no patch.

    A judge is shown a patch once for each of its files, and the patch is read only for the first.
    """
    changes = of_patch(text, folder)
    return [change for change in changes if change.has_marker] if changes else None


def _of_edit(given: dict[str, Any], folder: str | None) -> Iterator[Change]:
    """Yield the changes of an edit, whether it is a patch or pairs of old and new text."""
    for key in _PATCH_KEYS:
        if (changes := _marked_in_patch(_text(given, key), folder)) is not None:
            yield from changes
            if not {"old_string", "edits"} & given.keys():
                return
    listed = given.get("edits")
    edits = [edit for edit in listed if isinstance(edit, dict)] if isinstance(listed, list) else []
    # If the edits have other keys, the call's own `new_string` holds all their new texts.
    if not any(_side(edit, "new") for edit in edits):
        edits.append(given)
    for edit in edits:
        for path in _targets(given):
            yield Change(path, _side(edit, "new"), _side(edit, "old"))


def _side(edit: dict[str, Any], side: str) -> str:
    """Return the `old` or `new` text of an edit. In a list of edits the keys are the host's own."""
    return _text(edit, f"{side}_string") or _text(edit, f"{side}Text")


def _words(name: str) -> set[str]:
    """The words of a name such as `write_file` or `oldText`."""
    return {word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}


def _of_other_tool(tool: str, given: dict[str, Any], folder: str | None) -> Iterator[Change]:
    """Yield the changes that a tool we do not model seems to make, by its name and its keys."""
    for key in ("command", "cmd"):
        if line := _text(given, key):
            yield from _of_command(line, folder)
    if code := _text(given, "code"):
        from acp_core.secrets import code_writes

        yield from code_writes.of_code(code, folder)
    words = _words(tool.rpartition("__")[2])
    if words & _WRITING_VERBS and not words & _TALKING_NOUNS:
        appends = "append" in words or given.get("mode") == "append" or given.get("append") is True
        yield from _of_arguments(given, None, folder, appends=appends)


def _of_arguments(
    given: dict[str, Any], path: str | None, folder: str | None, *, appends: bool
) -> Iterator[Change]:
    """The changes in one object of a writing tool's input. `path` is that of the enclosing object.

    With no path, as in the text of a pull request, only a patch counts.
    """
    path_keys = [key for key in given if _is_path(key, given[key])]
    if path_keys:
        path = located(given[path_keys[0]].removeprefix("file://"), folder)
    added, removed = list[str](), list[str]()
    for key, value in given.items():
        words = _words(key)
        if key in path_keys or words & _PROSE_WORDS:
            continue
        if key == "files" and isinstance(value, dict):  # the text of each, by its path
            for name, content in value.items():
                yield Change(located(name, folder), "\n".join(texts(content)), whole=True)
            continue
        items = value if isinstance(value, list) else [value]
        for item in items:
            if isinstance(item, dict):
                yield from _of_arguments(item, path, folder, appends=appends)
        text = "\n".join(texts([item for item in items if not isinstance(item, dict)]))
        if words & {"patch", "diff", "input"} and (patched := of_patch(text, folder)):
            yield from patched
        elif words & _OLD_WORDS:
            removed.append(text.replace("\\[", "[").replace("\\]", "]"))
        else:
            added.append(text)
    if path is not None:
        whole = not appends and not removed and any(key in given for key in _WHOLE_KEYS)
        yield Change(path, "\n".join(added), "\n".join(removed), whole=whole)


def _is_path(key: str, value: object) -> bool:
    words = _words(key)
    if not isinstance(value, str) or words & _CONTENT_WORDS:
        return False
    return bool(words & _PATH_WORDS) or (key in ("uri", "url") and value.startswith("file://"))
