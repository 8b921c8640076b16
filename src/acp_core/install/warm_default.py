"""Whether an entry is warm, when `acp install` is given neither `--warm` nor `--no-warm`."""

import os
from collections.abc import Sequence

from acp_core.install.hosts.entry import Entry
from acp_core.install.request import Request
from acp_core.install.settings_paths import Machine
from acp_core.judges.spec import PROTECT, PolicySpec, PythonSpec, Spec, parse_spec


def is_warm(request: Request, old: list[Entry], machine: Machine) -> bool:
    """Return whether the entries that replace `old` are warm.

    Installing again keeps the mode, since Codex stops trusting an entry that changes. Only an entry
    that may have been warm by default goes cold, once its new judges no longer suit that default.
    """
    if request.warm is not None:
        return request.warm
    installed = next((entry for entry in old if not entry.by_hand), None)
    if installed is None:
        return suits_default(request, machine)
    was = installed.settings
    if was.warm and _is_users_own_on_linux(request, machine):
        return suits_default(request, machine) or not _judges_suit(was.specs(), was.shadow_specs())
    return was.warm


def suits_default(request: Request, machine: Machine) -> bool:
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
