"""`acp install` and `acp uninstall`, one settings file at a time."""

import os
import re
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from acp_core import recorder
from acp_core.home import data_folder
from acp_core.install import SetupError, canaries, editing, files
from acp_core.install.doctor import file_findings
from acp_core.install.files import Backup, Change
from acp_core.install.hosts import host_for
from acp_core.install.hosts.entry import Entry
from acp_core.install.hosts.host import Host
from acp_core.install.json_values import dig
from acp_core.install.settings_paths import Machine, Place
from acp_core.install.setup import Setup, hook_command
from acp_core.judges.spec import ServiceSpec, parse_spec
from acp_core.testing.specs import Anchored

# /path or C:/path at the start of a word or of a value, and not the // of a URL.
_ABSOLUTE_PATH = re.compile(r"(?:^|[\s'=:,])(?:/(?!/)|[A-Za-z]:[/\\])")


@dataclass
class Result:
    """What was done to one settings file."""

    agent: str
    file: str
    status: str = "unchanged"
    """installed, updated, removed, unchanged or error"""
    error: str | None = None
    diff: str = ""
    backup: str | None = None
    notices: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    """The judges and options of the old entries that the new ones lack."""
    keep_command: str | None = None
    """The command that installs both what is `dropped` and what was asked for."""
    snippet: dict[str, Any] | None = None
    """The entries, for a source of settings that outranks the file and that we cannot write."""


def start_ledger() -> list[str]:
    """Start the user's ledger if there is none, so that its key can be exported before any call.

    Return a warning if that fails.
    """
    from acp_core.recorder import store
    from acp_core.storage.reader import deferring_ctrl_z

    folder = data_folder()
    if os.path.lexists(os.path.join(folder, recorder.DATABASE_NAME)):
        return []
    try:
        with deferring_ctrl_z(), store.opened(folder, creates=True):
            return []
    except recorder.LedgerError as error:
        return [f"The ledger could not be started: {error}. {error.remedy}"]


def check_judges(setup: Setup, judges: list[Anchored], agent: str) -> None:
    """Load the judges once, as an installed hook will: isolated, and far from this directory."""
    for text in (setup.python, *setup.judges):
        # Settings are UTF-8, and Codex drops a file that holds a lone surrogate.
        if re.search("[\ud800-\udfff]", text):
            raise SetupError(f"{text} is not UTF-8 text, so no settings file can name it")
    for judge in judges:
        if judge.missing:
            raise SetupError(f"the judge cannot be loaded: {judge.missing}")
    host, place = host_for(agent), Machine().place(agent, "user")
    event, kind = next(iter(host.events.items()))
    specs = tuple(judge.spec for judge in judges)
    here = replace(setup, python=sys.executable, judges=specs, warm=False)
    if setup.warm and not here.windows and not os.path.isfile(here.launcher):
        raise SetupError(f"--warm needs {here.launcher}, which is missing. Reinstall the package.")
    with tempfile.TemporaryDirectory() as folder:
        seconds = setup.host_timeout_ms(place, event) / 1000
        fault = canaries.send(
            agent, event, kind, here.argv(place, event), folder, seconds, load_only=True
        )
    if fault and fault.kind == "cannot-start":
        raise SetupError(
            f"{sys.executable} -I cannot run the hook ({fault.seen}). Install this package in a "
            "virtual environment or with pipx, not with --user or through PYTHONPATH."
        )
    if fault:
        raise SetupError(f"{fault.seen}\n{fault.remedy}".strip())


def exposure_warnings(machine: Machine, judges: list[Anchored], scope: str) -> list[str]:
    """Warn of a guard or an environment that lies where an agent edits files freely."""

    def exposed(path: Path) -> bool:
        tops = [folder for folder in path.parents if (folder / ".git").exists()]
        tops += [machine.project, Path(tempfile.gettempdir())]
        wide = (Path.home(), *Path.home().parents)
        return any(path.is_relative_to(top) for top in tops if top not in wide)

    paths = [file for judge in judges for file in judge.files]
    if machine.root != Path("/"):  # what is packaged too will not stay where it is
        paths = [path for path in paths if not path.is_relative_to(machine.root)]
    paths += [Path(sys.prefix)] if scope == "user" else []
    warnings = [
        f"{path} lies in a project or a temporary folder, where an agent can edit it and so switch "
        "the guard off. Keep it outside the folders that agents work in."
        for path in paths
        if exposed(path) or exposed(path.resolve())
    ]
    if scope == "project":
        warnings += [
            f"{file} is outside the project, so the entry will not work for others."
            for judge in judges
            for file in judge.files
            if not file.is_relative_to(machine.project) and not os.access(file, os.X_OK)
        ]
    return warnings


def portability_warnings(setup: Setup, places: list[Place]) -> list[str]:
    """Warn of what keeps portable entries from working, on this machine or on another."""
    values = [
        ("--judge", judge)
        for judge in setup.judges
        if not isinstance(parse_spec(judge), ServiceSpec)
    ]
    values += [("ACP_HOME", setup.home or ""), ("SSL_CERT_FILE", setup.ca_file or "")]
    values += [("the settings file", setup.file_name(place)) for place in places]
    warnings = [
        f"An absolute path stays in the entries, and another machine may lack it: {name} {value}"
        for name, value in values
        if _ABSOLUTE_PATH.search(value)
    ]
    missing = [name for name in map(hook_command, places) if not shutil.which(name)]
    if missing:
        outcome = "every tool call is blocked" if setup.fail_closed else "no call is judged"
        warnings.append(
            f"Not on PATH: {', '.join(missing)}. Add {sysconfig.get_path('scripts')} to the PATH "
            f"that the agent starts with, or {outcome}."
        )
    return warnings


def install(setup: Setup, place: Place, *, dry_run: bool) -> Result:
    """Put our entries into one settings file, in place of those that are there."""
    host = host_for(place.agent)
    place = host.locate(place)
    result = Result(place.agent, str(place.file))
    try:
        before = files.read(place.file)
        old = editing.ours(host, place, editing.parsed(place, before or b""))
        pinned = replace(setup, versions=host.pinned_versions(old, result.notices))
        is_shared = setup.portable or place.scope != "user"
        events = host.events_for(place, result.notices, is_shared=is_shared)
        if setup.records:
            events += host.lifecycle
        if setup.lifecycle:
            events += host.moments
        if setup.may_approve:
            events += host.approvals
        wanted = {event: host.fields(pinned, place, event) for event in events}
        after = editing.with_entries(host, place, before or b"", wanted)
        result.notices += host.notices(place, changed=after != before)
        result.notices += _file_warnings(host, place, after)
        result.snippet = host.snippet(place, wanted)

        changes = [*host.launchers(pinned, place), Change(place.file, before, after)]
        changes = list(filter(_is_needed, changes))
        if not changes:
            return result
        result.status = "updated" if old else "installed"
        result.diff = "".join(change.diff() for change in changes)
        if not dry_run:
            result.backup = _back_up(place, before, is_original=not old)
            for change in changes:
                change.apply()
    except (SetupError, OSError) as error:
        return _failure(place, error)
    return result


def _file_warnings(host: Host, place: Place, data: bytes) -> list[str]:
    """Return what in a file, with our entries in it, can keep the host from running them."""
    findings = [*file_findings(host, place, data), *host.misreadings(place, data)]
    warnings = [f"{finding.problem} {finding.fix}" for finding in findings]
    switch = host.description["managed_switch"]
    if switch and place.scope == "managed":
        name, value = switch["setting"], switch["value"]
        if dig(editing.parsed(place, data), *name.split(".")) is not value:
            setting = f"{name} to {str(value).lower()}"
            warnings.append(f"Set {setting} in {place.name}, or a project can turn the hook off.")
    return warnings


def entries(place: Place) -> list[Entry]:
    """Return the entries that run a hook command of ours, and none if the file is unreadable."""
    host = host_for(place.agent)
    place = host.locate(place)
    try:
        return host.entries(editing.parsed(place, files.read(place.file) or b""), place)
    except (SetupError, OSError):
        return []


def uninstall(place: Place, *, dry_run: bool) -> Result:
    """Take our entries out of one settings file.

    This is a blocked user's way back, so it needs nothing but a settings file that can be written.
    Whatever else fails is a notice.
    """
    host = host_for(place.agent)
    place = host.locate(place)
    result = Result(place.agent, str(place.file))
    if not editing.mentions_us(place):
        return result
    try:
        before = files.read(place.file) or b""
        value = editing.parsed(place, before)
        ours = editing.ours(host, place, value)
        if len(host.entries(value, place)) > len(ours):
            result.notices.append("Entries that were written by hand are left as they are.")
        if not ours:
            return result
        backup = Backup(place.file)
        after = editing.without_entries(host, place, before, backup.original())
        is_gone = after == b"" and (backup.was_absent() or place.file.suffix == ".js")
        change = Change(place.file, before, None if is_gone else after)
        launchers: list[Change] = []
        with _or_notice(result, "The launcher stays"):
            launchers = list(filter(_is_needed, host.launchers(None, place)))
        result.status = "removed"
        result.diff = "".join(each.diff() for each in (change, *launchers))
        result.notices += host.removal_notices(value, ours)
        if dry_run:
            return result
        with _or_notice(result, "The file is changed without a backup"):
            result.backup = _back_up(place, before, is_original=False)
        _apply_removal(change, result)
    except (SetupError, OSError) as error:
        return _failure(place, error)
    for launcher in launchers:
        with _or_notice(result, "The launcher stays"):
            launcher.apply()
    backup.remove_empty_folders()
    with suppress(OSError):  # the next install replaces what stays
        backup.forget()
    return result


def _apply_removal(change: Change, result: Result) -> None:
    """Apply a change atomically or, on a full disk or in a read-only folder, in place."""
    try:
        change.apply()
    except OSError as error:
        empty = b"" if change.path.suffix in (".js", ".toml") else b"{}\n"
        files.overwrite(change.path, change.before or b"", change.after or empty)
        if change.after is None:
            result.notices.append(f"The file is emptied, not deleted: {files.cause_of(error)}.")


def _back_up(place: Place, before: bytes | None, *, is_original: bool) -> str | None:
    """Save what a file holds. Return the path of the copy, or None if there was no file."""
    backup = Backup(place.file)
    try:
        backup.save(before, is_original=is_original)
    except OSError as error:
        raise SetupError(
            f"the backup folder {backup.folder.parent} cannot be written: {error.strerror or error}"
        ) from None
    return None if before is None else str(backup.folder / "previous")


@contextmanager
def _or_notice(result: Result, outcome: str) -> Iterator[None]:
    """Turn the failure of a step that removal can do without into a notice."""
    try:
        yield
    except (SetupError, OSError) as error:
        result.notices.append(f"{outcome}: {files.cause_of(error)}.")


def _failure(place: Place, error: SetupError | OSError) -> Result:
    message = f"{place.file} is untouched: {files.cause_of(error)}"
    return Result(place.agent, str(place.file), "error", message)


def _is_needed(change: Change) -> bool:
    """Return whether a change alters a file, or makes a launcher executable again."""
    lost_mode = change.after and change.new_mode & 0o100 and not os.access(change.path, os.X_OK)
    return change.before != change.after or bool(lost_mode)
