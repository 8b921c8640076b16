"""The bytes of a settings file with our entries in it, or without them."""

import re
from typing import Any

from acp_core.install import files, names, plugin_file, toml_block
from acp_core.install.errors import SetupError
from acp_core.install.hosts import host_for
from acp_core.install.hosts.entry import Entry
from acp_core.install.hosts.host import Host
from acp_core.install.json_values import as_list, dig
from acp_core.install.jsonc import Document, JsonPath
from acp_core.install.settings_paths import Place
from acp_core.runtime.settings import DEFAULT_NAME

Wanted = dict[str, dict[str, Any]]
"""The fields of the entry for each event."""


def parsed(place: Place, data: bytes) -> dict[str, Any]:
    """Return what a settings file holds, be it a plugin, TOML or JSON."""
    if place.file.suffix == ".js":
        # A damaged plugin is still ours to replace or remove.
        damaged: dict[str, Any] = {"hooks": {"damaged": [{}]}}
        return damaged if (value := plugin_file.settings(data)) is None else value
    if place.file.suffix == ".toml":
        return toml_block.parsed(data)
    return Document(data).value


def mentions_us(place: Place) -> bool:
    """Return whether a file names a hook command of ours. True if it cannot be opened."""
    try:
        data = (files.read(place.file) or b"").replace(b"\0", b"")
    except SetupError:
        return True
    return re.search(rb"acp-([\w-]+-)?hook|acp_core\.hook", data) is not None


def entries_in(place: Place, name: str | None = None) -> list[Entry]:
    """Return the entries that run a hook command of ours: all, or those of one guard.

    A file that cannot be read has none.
    """
    host = host_for(place.agent)
    place = host.locate(place)
    try:
        found = host.entries(parsed(place, files.read(place.file) or b""), place)
    except (SetupError, OSError):
        return []
    return [entry for entry in found if name in (None, entry.name)]


def ours(host: Host, place: Place, value: dict[str, Any], name: str | None = None) -> list[Entry]:
    """Return the entries in a parsed file that `acp install` wrote: all, or those of one guard."""
    entries = host.entries(value, place)
    return [entry for entry in entries if not entry.by_hand and name in (None, entry.name)]


def with_entries(
    host: Host, place: Place, data: bytes, wanted: Wanted, name: str = DEFAULT_NAME
) -> bytes:
    """Return the file with one entry of a guard for each wanted event.

    An entry that is already there keeps its position, since Codex files its trust by position.
    """
    if place.file.suffix == ".toml":
        return _with_block(host, place, data, wanted, name)
    if place.file.suffix == ".js":
        return plugin_file.written(host.agent, wanted, name)
    document = Document(data)
    while True:
        kept: dict[str, Entry] = {}
        entries = ours(host, place, document.value, name)
        for entry in entries:
            if entry.event in wanted and host.keeps_position(entry, document.value):
                kept.setdefault(entry.event, entry)
        extra = [entry for entry in entries if entry is not kept.get(entry.event)]
        if not extra:
            break
        _take_out(host, document, extra[-1], {})
    for key, value in host.file_keys(place).items():
        if key not in document.value:
            document.add((), key, value)
    for event, fields in wanted.items():
        if event in kept:
            if kept[event].fields != fields or document.strings_like_comments(kept[event].path):
                document.replace(kept[event].path, fields)
        elif vacant := _placeholders(host, document, event):
            document.replace(vacant[0], host.list_item(fields))
        else:
            document.append(host.list_path(event), host.list_item(fields))
    return document.data


def without_entries(
    host: Host, place: Place, data: bytes, original: bytes | None, name: str = DEFAULT_NAME
) -> bytes:
    """Return the file without a guard's entries.

    That is `original` itself if nothing else has changed since. Otherwise the changes stay.
    """
    if place.file.suffix == ".toml":
        return _with_block(host, place, data, {}, name)
    if place.file.suffix == ".js":
        return b""
    had = Document(original or b"").value
    wanted = {entry.event: entry.fields for entry in ours(host, place, Document(data).value, name)}

    def stripped(text: bytes) -> bytes:
        document = Document(text)
        while entries := ours(host, place, document.value, name):
            _take_out(host, document, entries[-1], had)
        has_hooks = dig(document.value, *host.description["hooks_at"]) is not None
        if original is not None and not has_hooks:
            for key in host.file_keys(place).keys() & document.value.keys() - had.keys():
                document.remove((key,))
        return document.data

    result = stripped(data)
    if original is None or ours(host, place, had, name):
        return result
    is_unedited = result == stripped(with_entries(host, place, original, wanted, name))
    return original if is_unedited else result


def _take_out(host: Host, document: Document, entry: Entry, had: dict[str, Any]) -> None:
    """Remove an entry. Where the host trusts a hook by its position, no other guard's may move."""
    placeholder = host.description["placeholder"]
    if placeholder is None:
        _remove(document, entry.path, had)
        return
    depth = len(host.list_path(entry.event)) + 1
    item = entry.path[:depth]
    others = [
        other.path[:depth]
        for other in ours(host, entry.place, document.value)
        if other.event == entry.event and other.name != entry.name
    ]
    is_alone = sum(hook.path[:depth] == item for hook in host.hooks(document.value)) == 1
    if is_alone and any(other > item for other in others):
        document.replace(item, placeholder)
        return
    _remove(document, entry.path, had)
    for path in reversed(_placeholders(host, document, entry.event)):
        if not any(other > path for other in others):
            _remove(document, path, had)


def _placeholders(host: Host, document: Document, event: str) -> list[JsonPath]:
    """Return the positions in an event's list that a removed guard has left vacant."""
    placeholder, path = host.description["placeholder"], host.list_path(event)
    items = as_list(dig(document.value, *path)) if placeholder else []
    return [(*path, index) for index, item in enumerate(items) if item == placeholder]


def _remove(document: Document, path: JsonPath, had: dict[str, Any]) -> None:
    """Remove an entry, with the containers that hold nothing else and are not in `had`."""
    while len(path) > 1:
        parent = dig(document.value, *path[:-1])
        is_group = isinstance(path[-2], int)
        was_there = (
            all(isinstance(step, str) for step in path[:-1]) and dig(had, *path[:-1]) is not None
        )
        if was_there or (len(parent) > 1 and not is_group):
            break
        path = path[:-1]
    document.remove(path)


def _with_block(host: Host, place: Place, data: bytes, wanted: Wanted, name: str) -> bytes:
    """Return a TOML file with the `wanted` entries in a guard's block, or without that block."""
    toml_block.parsed(data)
    rest = toml_block.removed(data, name)
    if ours(host, place, toml_block.parsed(rest), name):
        mark = names.marked(name)
        raise SetupError(f"it has {mark} entries outside their marked block; delete them")
    if not wanted:
        return rest
    result = toml_block.written(data, wanted, host.file_keys(place), name)
    toml_block.parsed(result)
    return result
