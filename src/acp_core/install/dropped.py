"""What a new `acp install` takes out of the entries that it replaces, and how to keep it."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from acp_core.home import data_folder
from acp_core.install.hosts.entry import Entry
from acp_core.install.request import Request
from acp_core.install.settings_paths import Machine
from acp_core.install.setup import hook_command
from acp_core.judges.spec import PolicySpec, PythonSpec, parse_spec
from acp_core.runtime.settings import (
    DEFAULT_CONTINUATIONS,
    DEFAULT_TIMEOUT_MS,
    DEFAULT_TURN_END_TIMEOUT_MS,
    Settings,
)
from acp_core.testing.specs import anchored, respelled


@dataclass(frozen=True)
class Dropped:
    """What the old entries had and a request does not repeat."""

    names: list[str]
    """Each judge and option, as the user would give it."""
    keeping: Request | None = None
    """The request that has both the old and the new. None if nothing can be kept."""


def dropped_by(request: Request, entries: list[Entry], machine: Machine) -> Dropped:
    """Compare a request with the `entries` that it is about to replace."""
    entry = next((each for each in entries if not each.by_hand and each.settings.judge_flags), None)
    if entry is None:
        return Dropped([])
    old = entry.settings
    names, judges = _judges(request, old, machine)
    shadow_judges = _shadow_judges(request, old, machine)
    names += [f"--shadow-judge {judge}" for judge in shadow_judges]
    was_portable = request.scope == "user" and entry.argv[0] == hook_command(entry.place)
    has_timeout = request.timeout_ms != DEFAULT_TIMEOUT_MS
    has_turn_end_timeout = request.turn_end_timeout_ms != DEFAULT_TURN_END_TIMEOUT_MS
    has_continuations = request.max_continuations != DEFAULT_CONTINUATIONS
    # --fail-open, --shadow and --ask-fallback allow are not kept: without them there is only more
    # protection.
    keeping = replace(
        request,
        judges=judges,
        shadow_judges=(*request.shadow_judges, *shadow_judges),
        protect=request.protect or old.protects,
        effects=request.effects or old.effects,
        lifecycle=request.lifecycle or old.lifecycle,
        turn_end_timeout_ms=(request if has_turn_end_timeout else old).turn_end_timeout_ms,
        max_continuations=(request if has_continuations else old).max_continuations,
        may_approve=request.may_approve or old.may_approve,
        record=request.record or old.must_record,
        retain_days=request.retain_days or old.retain_days or None,
        portable=request.portable or was_portable,
        timeout_ms=request.timeout_ms if has_timeout else old.timeout_ms,
        variables=_variables(old),
    )
    options = {
        "protect": "--protect",
        "effects": "--effects",
        "lifecycle": "--lifecycle",
        "turn_end_timeout_ms": f"--turn-end-timeout-ms {old.turn_end_timeout_ms}",
        "max_continuations": f"--max-continuations {old.max_continuations}",
        "may_approve": "--may-approve",
        "record": "--record",
        "retain_days": f"--retain-days {old.retain_days}",
        "portable": "--portable",
        "timeout_ms": f"--hook-timeout-ms {old.timeout_ms}",
    }
    for attribute, option in options.items():
        if getattr(keeping, attribute) != getattr(request, attribute):
            names.append(option)
    names += [f"{name}={value}" for name, value in keeping.variables.items()]
    return Dropped(names, None if keeping == request else keeping)


def _judges(request: Request, old: Settings, machine: Machine) -> tuple[list[str], tuple[str, ...]]:
    """Return the old judges that go, and the judges of a request that keeps them, the old first."""
    written = request.setup(machine).judges
    given = {_identity(judge): judge for judge in request.judges}
    given |= dict(zip(written, request.judges, strict=True))
    names, judges = [], []
    for spec in old.judge_flags:
        local = respelled(spec, lambda word: _local_path(word, request.scope, machine))
        if same := given.get(spec) or given.get(_identity(local)):
            judges.append(same)
        elif spec != "policy" or not request.has_policy:  # policy:FILE is the built-in policy too
            names.append(f"--judge {spec}")
            found = anchored(local)
            if not found.missing and all(map(os.path.exists, found.files)):
                judges.append(local)
    if set(judges) <= set(request.judges):
        return names, request.judges
    judges += [judge for judge in request.judges if judge not in judges]
    if any(isinstance(spec, PolicySpec) and spec.file for spec in map(parse_spec, judges)):
        judges = [judge for judge in judges if judge != "policy"]
    return names, tuple(judges)


def _shadow_judges(request: Request, old: Settings, machine: Machine) -> list[str]:
    """Return the old shadow judges that a request has neither in shadow nor as a judge."""
    setup = request.setup(machine)
    return [
        respelled(spec, lambda word: _local_path(word, request.scope, machine))
        for spec in old.shadow_judge_flags
        if spec not in (*setup.judges, *setup.shadow_judges)
    ]


def _identity(spec: str) -> str:
    """Return one spelling for all the SPECs that name the same judge."""
    absolute = anchored(spec).spec.replace(",engine=embedded", "")
    return absolute.removesuffix(":judge") if isinstance(parse_spec(spec), PythonSpec) else absolute


def _local_path(word: str, scope: str, machine: Machine) -> str:
    """Return a path from an entry as it must be typed here. Any other word stays as it is."""
    if scope == "project" and word.startswith("./"):
        return (machine.project / word).as_posix()
    staged = machine.root / word.lstrip("/")
    is_staged = word.startswith("/") and machine.root != Path("/")
    if is_staged and (os.path.isfile(staged) or any(staged.glob("*.toml"))):  # a folder of rules
        return staged.as_posix()
    return word


def _is_used(folder: str, old: Settings) -> bool:
    """Return whether the old entries kept files in their data folder, or found grammars there."""
    has_policy = any(isinstance(spec, PolicySpec) for spec in old.specs())
    keeps_files = old.records or has_policy
    return os.path.isdir(folder if keeps_files else os.path.join(folder, "programs.d"))


def _variables(old: Settings) -> dict[str, str]:
    """Return the variables that the old entries recorded and that are not set so now."""
    variables = {}
    if old.home and (folder := data_folder(old.home)) != data_folder() and _is_used(folder, old):
        variables["ACP_HOME"] = folder
    file = os.path.expanduser(old.ca_file or "")
    if os.path.isfile(file) and not os.environ.get("SSL_CERT_FILE"):
        variables["SSL_CERT_FILE"] = file
    return variables
