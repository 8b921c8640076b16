"""Whether an entry is warm, when `acp install` is given neither `--warm` nor `--no-warm`."""

import os
from collections.abc import Sequence

from acp_core.install.hosts.entry import Entry
from acp_core.install.request import Request
from acp_core.install.settings_paths import Machine, Place
from acp_core.judges.spec import PROTECT, PolicySpec, PythonSpec, Spec, parse_spec

_IS_ON = (
    "Warm mode is on: a background process keeps the judges loaded, so that calls are faster, and "
    "leaves after 15 idle minutes. --no-warm turns it off."
)
_GOES_OFF = "Warm mode is now off, since it is not the default for these judges. --warm keeps it."
_STAYS_OFF = "Warm mode stays off, as it was. --warm makes calls several times faster."


def is_warm(request: Request, old: list[Entry], machine: Machine) -> bool:
    """Return whether the entries that replace `old` are warm.

    Installing again keeps the mode, since Codex stops trusting an entry that changes. Only an entry
    that may have been warm by default goes cold, once its new judges no longer suit that default.
    """
    if request.warm is not None:
        return request.warm
    installed = next((entry for entry in old if not entry.by_hand), None)
    if installed is None:
        return _suits_default(request, machine)
    was = installed.settings
    if was.warm and _is_users_own_on_linux(request, machine):
        return _suits_default(request, machine) or not _judges_suit(was.specs(), was.shadow_specs())
    return was.warm


def notes_on_mode(request: Request, old: dict[Place, list[Entry]], machine: Machine) -> list[str]:
    """Say which mode was chosen, unless the user chose it. `old` has each file's old entries."""
    if request.warm is not None:
        return []
    notes: dict[str, list[str]] = {}
    for place, entries in old.items():
        if is_warm(request, entries, machine):
            notes.setdefault(_IS_ON, []).append(place.agent)
        elif any(entry.settings.warm and not entry.by_hand for entry in entries):
            notes.setdefault(_GOES_OFF, []).append(place.agent)
        elif _suits_default(request, machine):
            notes.setdefault(_STAYS_OFF, []).append(place.agent)
    if len(notes) == 1 and len(*notes.values()) == len(old):
        return list(notes)
    return [f"{', '.join(agents)}: {note}" for note, agents in notes.items()]


def _suits_default(request: Request, machine: Machine) -> bool:
    """Return whether a first install with this request is warm."""
    judges: list[Spec] = [PROTECT] if request.protect else []
    judges += map(parse_spec, request.judges)
    shadow_judges = [parse_spec(judge) for judge in request.shadow_judges]
    return (
        _is_users_own_on_linux(request, machine)
        and _judges_suit(judges, shadow_judges)
        and os.path.isfile(request.setup(machine).launcher)
    )


def _is_users_own_on_linux(request: Request, machine: Machine) -> bool:
    """Return whether the entry is for one user on Linux, where warm mode has been tested.

    Any other entry finds the server's folder by a variable, which a project may be able to set.
    """
    return machine.platform == "linux" and request.scope == "user" and not request.portable


def _judges_suit(judges: Sequence[Spec], shadow_judges: Sequence[Spec]) -> bool:
    """Return whether the judges guard the server's folder, and none is the user's own Python.

    A server runs the top level of a Python guard only once, which its author must know of.
    """
    for spec in (*judges, *shadow_judges):
        if isinstance(spec, PythonSpec) and (
            spec.is_file or not spec.source.startswith("acp_core.")
        ):
            return False
    return any(isinstance(spec, PolicySpec) for spec in judges)
