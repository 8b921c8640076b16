"""The public functions. They print nothing, and import the installer only when they are called."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Literal

from acp_contract._hosts import DESCRIPTIONS
from acp_core.install import names
from acp_core.install.errors import IncompleteError, SetupError
from acp_core.install.results import Changes, Report
from acp_core.install.settings_paths import Machine, machine_for
from acp_core.runtime.settings import (
    DEFAULT_CONTINUATIONS,
    DEFAULT_NAME,
    DEFAULT_TIMEOUT_MS,
    DEFAULT_TURN_END_TIMEOUT_MS,
)

Scope = Literal["user", "project", "managed"]
Platform = Literal["linux", "darwin", "win32"]


def install(
    *,
    name: str = DEFAULT_NAME,
    judges: Sequence[str] | None = None,
    agents: Sequence[str] = (),
    protect: bool = False,
    effects: bool = False,
    lifecycle: bool = False,
    turn_end_timeout_ms: int = DEFAULT_TURN_END_TIMEOUT_MS,
    max_continuations: int = DEFAULT_CONTINUATIONS,
    may_approve: bool = False,
    record: bool = False,
    retain_days: int | None = None,
    shadow: bool = False,
    shadow_judges: Sequence[str] = (),
    warm: bool | None = None,
    portable: bool = False,
    scope: Scope = "user",
    root: str | os.PathLike[str] | None = None,
    platform: Platform | None = None,
    python: str | None = None,
    fail_open: bool = False,
    hook_timeout_ms: int = DEFAULT_TIMEOUT_MS,
    ask_fallback: Literal["deny", "allow"] = "deny",
    dry_run: bool = False,
) -> Changes:
    """Put a guard into the agents' settings, in place of the guard with the same name.

    Each argument is a flag of `acp install`. With no `judges` the guard is the built-in policy.
    Raises `SetupError` if nothing was tried, and `IncompleteError` if a file is left untouched.
    """
    from acp_core.install.operations import install_guard
    from acp_core.install.request import Request

    names.check(name)
    request = Request(
        name=name,
        judges=("policy",) if judges is None else _strings("judges", judges),
        protect=protect,
        effects=effects,
        lifecycle=lifecycle,
        turn_end_timeout_ms=turn_end_timeout_ms,
        max_continuations=max_continuations,
        may_approve=may_approve,
        record=record or shadow,
        shadow=shadow,
        shadow_judges=_strings("shadow_judges", shadow_judges),
        retain_days=retain_days,
        warm=warm,
        portable=portable,
        scope=scope,
        root=None if root is None else Path(root),
        platform=platform,
        python=python,
        fail_closed=not fail_open,
        timeout_ms=hook_timeout_ms,
        ask_fallback=ask_fallback,
    )
    with _raising_setup_errors():
        machine = machine_for(scope, request.root, platform)
        request.check()
        changes = install_guard(
            request, machine, _agents(agents), names_judges=judges is not None, dry_run=dry_run
        )
    return _if_complete(changes)


def uninstall(
    *,
    name: str = DEFAULT_NAME,
    agents: Sequence[str] = (),
    scope: Scope = "user",
    root: str | os.PathLike[str] | None = None,
    platform: Platform | None = None,
    dry_run: bool = False,
) -> Changes:
    """Take one guard out of the agents' settings, and stop its warm servers.

    Each argument is a flag of `acp uninstall`. A guard that is not installed is no error.
    Raises `SetupError` if nothing was tried, and `IncompleteError` if a file is left untouched.
    """
    from acp_core.install.operations import uninstall_guard

    names.check(name)
    with _raising_setup_errors():
        machine = machine_for(scope, None if root is None else Path(root), platform)
        changes = uninstall_guard(name, machine, _agents(agents), scope, dry_run=dry_run)
    return _if_complete(changes)


def doctor(
    *,
    name: str | None = None,
    agents: Sequence[str] = (),
    root: str | os.PathLike[str] | None = None,
) -> Report:
    """Run the entries of one guard, or of all, as their agents would from the current directory.

    Each argument is a flag of `acp doctor`. A fault is a finding in the report, and is not raised.
    """
    from acp_core.install.status import machine_status, unknown_status

    report = doctor_without_status(name, agents, root)
    try:
        status = machine_status(Path(root or "/").absolute(), _agents(agents), name, report.checked)
    except (OSError, SetupError):  # as on a full disk, where the findings are needed most
        status = unknown_status()
    return replace(report, status=status)


def doctor_without_status(
    name: str | None, agents: Sequence[str], root: str | os.PathLike[str] | None
) -> Report:
    """Return the report of `doctor` without its status, for which agents may have to be run."""
    from acp_core.install.examination import examine

    if name is not None:
        names.check(name)
    with _raising_setup_errors():
        return examine(Machine(Path(root or "/").absolute()), _agents(agents), name)


def _strings(argument: str, values: Sequence[str]) -> tuple[str, ...]:
    """Return a list of strings as a tuple. A bare string would be read letter by letter."""
    if not isinstance(values, str):
        strings = tuple(values)
        if all(isinstance(value, str) for value in strings):
            return strings
    raise SetupError(f"{argument} must be a list of strings, not {values!r}.")


def _agents(given: Sequence[str]) -> tuple[str, ...]:
    """Return the ids of some agents, each once, or raise if one is unknown."""
    agents = tuple(dict.fromkeys(_strings("agents", given)))
    for agent in agents:
        if agent not in DESCRIPTIONS:
            raise SetupError(f"--agent is {agent!r}, not one of {', '.join(DESCRIPTIONS)}.")
    return agents


def _if_complete(changes: Changes) -> Changes:
    """Return `changes`, or raise: a caller must not take a guard for installed when it is not."""
    if any(result.error for result in changes.results):
        raise IncompleteError(changes)
    return changes


@contextmanager
def _raising_setup_errors() -> Iterator[None]:
    """Turn an `OSError` into a `SetupError`, so that a caller has one thing to catch."""
    try:
        yield
    except OSError as error:
        where = error.filename or "the working directory"
        raise SetupError(f"{where}: {error.strerror}") from error
