"""Which guard may ask, on a host where a later hook's ask undoes an earlier hook's deny.

Only the guard that runs first may. The entries of the others get `--never-ask`.
"""

from collections.abc import Iterator

from acp_core.install.editing import entries_in
from acp_core.install.findings import Finding, about
from acp_core.install.hosts.entry import Entry
from acp_core.install.hosts.host import Host
from acp_core.install.settings_paths import Machine, Place


def guards_before(host: Host, machine: Machine, place: Place, name: str) -> list[str]:
    """Return the other guards whose deny an ask of this guard, in this file, could undo."""
    if not host.description["last_answer_wins"]:
        return []
    found, place = [], host.locate(place)
    for each in map(host.locate, machine.places(host.agent)):
        if (place.scope, each.scope) == ("project", "user"):  # the user's hooks come later
            continue
        entries = _of_tool_calls(host, each)
        own = {e.event: e.path for e in entries if e.name == name and each.file == place.file}
        earlier = (e for e in entries if e.event not in own or e.path < own[e.event])
        found += [entry.name for entry in earlier if entry.name != name]
    return sorted(set(found))


def findings(host: Host, machine: Machine) -> Iterator[Finding]:
    """Report each guard that may ask, although another guard runs before it."""
    if not host.description["last_answer_wins"]:
        return
    for place in machine.places(host.agent):
        asking = {e.name for e in _of_tool_calls(host, place) if not e.settings.never_asks}
        for name in sorted(asking):
            if earlier := guards_before(host, machine, place, name):
                problem = (
                    f"{host.name} takes the last answer, so an ask of the guard {name} in "
                    f"{place.file} undoes a deny of {', '.join(earlier)}."
                )
                fix = "Run `acp install` again from here, or add --never-ask to an entry by hand."
                yield about(name, host.finding("not-blocked", problem, fix))


def _of_tool_calls(host: Host, place: Place) -> list[Entry]:
    """Return a file's entries that can object to a tool call."""
    entries = (entry for entry in entries_in(place) if host.events.get(entry.event) == "pre_tool")
    return [entry for entry in entries if not entry.settings.shadow]
