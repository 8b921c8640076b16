"""The files that must lie beside a host's settings file, or the host does not run its hooks."""

import json
import os
from pathlib import Path

from acp_core.install import editing, files, script_file
from acp_core.install.errors import SetupError
from acp_core.install.files import Change
from acp_core.install.hosts.host import Host
from acp_core.install.names import MARK
from acp_core.install.settings_paths import Place


def changes(host: Host, place: Place, data: bytes) -> list[Change]:
    """Return what makes the companions fit a settings file that holds `data`.

    They go when the file has no entry of ours.
    """
    events = {entry.event for entry in editing.ours(host, place, editing.parsed(place, data))}
    found = _script_copies(host, place, data, events) if host.description["script"] else []
    for name, content in host.description["beside"].items():
        file = Path(os.path.normpath(place.file.parent / name))
        wanted = json.dumps(content, indent=2).encode() + b"\n" if events else None
        before = files.read(file)
        if not before or MARK.encode() in before:
            found.append(Change(file, before, wanted))
        elif events:
            raise _in_the_way(file)
    return found


def remove(host: Host, place: Place) -> list[Path]:
    """Delete the companions of a settings file that has lost our entries. Return their paths."""
    if not (host.description["script"] or host.description["beside"]):
        return []
    needed = list(filter(Change.is_needed, changes(host, place, b"")))
    for change in needed:
        change.apply()
    return [change.path for change in needed]


def _script_copies(host: Host, place: Place, data: bytes, events: set[str]) -> list[Change]:
    """Return a copy of the script for each of `events`, and the removal of our other copies."""
    found = []
    for event in sorted({*events, *host.events, *host.lifecycle, *host.moments, *host.approvals}):
        file = place.file.with_stem(event)
        if file == place.file:
            continue
        before = files.read(file)
        if not before or script_file.is_ours(before):
            found.append(Change(file, before, data if event in events else None, host.file_mode))
        elif event in events:
            raise _in_the_way(file)
    return found


def _in_the_way(file: Path) -> SetupError:
    return SetupError(f"{file} is in the way, and acp install did not write it")
