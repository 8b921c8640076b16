"""`acp install` and `acp uninstall`, one settings file at a time."""

import os
import re
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from acp_adapters.registry import adapter_for
from acp_core import recorder, remedies
from acp_core.home import data_folder
from acp_core.install import canaries, companions, editing, files
from acp_core.install.errors import SetupError
from acp_core.install.examination import file_findings
from acp_core.install.files import Backup, Change
from acp_core.install.hosts import host_for
from acp_core.install.hosts.entry import Entry
from acp_core.install.hosts.host import Host
from acp_core.install.json_values import dig
from acp_core.install.results import FileResult
from acp_core.install.settings_paths import Machine, Place
from acp_core.install.setup import Setup, hook_command
from acp_core.judges.spec import ServiceSpec, parse_spec
from acp_core.runtime import shadow
from acp_core.runtime.settings import DEFAULT_NAME
from acp_core.testing.specs import Anchored

# /path or C:/path at the start of a word or of a value, and not the // of a URL.
_ABSOLUTE_PATH = re.compile(r"(?:^|[\s'=:,])(?:/(?!/)|[A-Za-z]:[/\\])")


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
    """Load `judges` once, as an installed hook will: isolated, and far from this directory."""
    for text in (setup.python, *setup.judges, *setup.shadow_judges):
        # Settings are UTF-8, and Codex drops a file that holds a lone surrogate.
        if re.search("[\ud800-\udfff]", text):
            raise SetupError(f"{text} is not UTF-8 text, so no settings file can name it")
    for judge in judges:
        if judge.missing:
            raise SetupError(f"the judge cannot be loaded: {judge.missing}")
    host, place = host_for(agent), Machine().place(agent, "user")
    event, kind = next(iter(host.events.items()))
    specs = tuple(judge.spec for judge in judges)
    records = setup.records or bool(setup.shadow_judges)
    here = replace(setup, python=sys.executable, judges=specs, warm=False, records=records)
    here = replace(here, shadow=False, shadow_judges=())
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
        for judge in (*setup.judges, *setup.shadow_judges)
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
        blocks = setup.fail_closed and not setup.shadow
        outcome = "every tool call is blocked" if blocks else "no call is judged"
        warnings.append(
            f"Not on PATH: {', '.join(missing)}. Add {sysconfig.get_path('scripts')} to the PATH "
            f"that the agent starts with, or {outcome}."
        )
    return warnings


def other_environment_warnings(setup: Setup, places: list[Place]) -> list[str]:
    """Warn of entries that would run another environment's hook, which may lack this guard."""
    scripts = Path(sysconfig.get_path("scripts")).resolve()
    found = (shutil.which(hook_command(place)) for place in places if setup.uses_path(place))
    return [
        f"The entries run {program}, the first on PATH. Its environment needs the judges of "
        f"{setup.name}, and a release of agent-control-plane-core that has --name."
        for program in found
        if program and Path(program).resolve().parent != scripts
    ]


def install(setup: Setup, place: Place, *, dry_run: bool) -> FileResult:
    """Put a guard's entries into one settings file, in place of those that it has there."""
    host, name = host_for(place.agent), setup.name
    place = host.locate(place)
    notices, backup = list[str](), None
    try:
        if setup.windows and not host.description["on_windows"]:
            raise SetupError(f"a hook for {host.name} cannot be installed on Windows")
        if setup.shadow and adapter_for(place.agent).ALLOW_APPROVES:
            raise SetupError(shadow.REFUSAL.format(agent=host.name))
        before = files.read(place.file)
        of_any_guard = editing.ours(host, place, editing.parsed(place, before or b""))
        old = [entry for entry in of_any_guard if entry.name == name]
        pinned = replace(setup, versions=host.pinned_versions(old, notices))
        is_shared = setup.portable or place.scope != "user"
        events = host.events_for(place, notices, is_shared=is_shared)
        notices += _mode_notices(setup, old)
        if setup.records:
            events += host.lifecycle
        if setup.lifecycle:
            events += host.moments
        if setup.may_approve:
            events += host.approvals
        wanted = {event: host.fields(pinned, place, event) for event in events}
        after = editing.with_entries(host, place, before or b"", wanted, name)
        notices += host.notices(place, changed=after != before)
        notices += _file_warnings(host, place, after)

        changes = [*host.launchers(pinned, place, name), *companions.changes(host, place, after)]
        changes.append(Change(place.file, before, after, host.file_mode))
        changes = list(filter(Change.is_needed, changes))
        if changes and not dry_run:
            backup = _back_up(place, before, is_original=not of_any_guard)
            for change in changes:
                change.apply()
    except (SetupError, OSError) as error:
        return failure(place, error)
    status = "updated" if old else "installed"
    return FileResult(
        place.agent,
        str(place.file),
        status if changes else "unchanged",
        diff="".join(change.diff() for change in changes),
        backup=backup,
        notices=tuple(remedies.for_guard(notice, name) for notice in notices),
        snippet=host.snippet(place, wanted),
    )


def _mode_notices(setup: Setup, old: list[Entry]) -> list[str]:
    """Return a notice if the entries go from enforcing to shadow, or back."""
    if not old or setup.shadow == old[0].settings.shadow:
        return []
    if setup.shadow:
        return ["The guard that was enforced here is replaced by one that blocks nothing."]
    return ["The guard was in shadow, and is now enforced."]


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


def uninstall(place: Place, name: str = DEFAULT_NAME, *, dry_run: bool) -> FileResult:
    """Take a guard's entries out of one settings file.

    This is a blocked user's way back, so it needs nothing but a settings file that can be written.
    Whatever else fails is a notice.
    """
    host = host_for(place.agent)
    place = host.locate(place)
    result, notices, saved = FileResult(place.agent, str(place.file)), list[str](), None
    if not editing.mentions_us(place):
        if not dry_run:
            with _or_notice(notices, "A file beside it stays"):
                notices += [f"{file} is removed." for file in companions.remove(host, place)]
        return replace(result, notices=tuple(notices))
    try:
        before = files.read(place.file) or b""
        value = editing.parsed(place, before)
        if any(entry.by_hand and entry.name == name for entry in host.entries(value, place)):
            notices.append("Entries that were written by hand are left as they are.")
        if not editing.ours(host, place, value, name):
            return replace(result, notices=tuple(notices))
        is_last = all(entry.name == name for entry in editing.ours(host, place, value))
        backup = Backup(place.file)
        after = editing.without_entries(host, place, before, backup.original(), name)
        is_gone = after == b"" and (backup.was_absent() or editing.is_code(place))
        change = Change(place.file, before, None if is_gone else after)
        launchers, folders = list[Change](), set[Path]()
        with _or_notice(notices, "The launcher stays"):
            launchers = [
                *host.launchers(None, place, name),
                *companions.changes(host, place, after),
            ]
            folders = {launcher.path.parent for launcher in launchers}
            launchers = list(filter(Change.is_needed, launchers))
        diff = "".join(each.diff() for each in (change, *launchers))
        result = replace(result, status="removed", diff=diff)
        notices += host.removal_notices(value, editing.parsed(place, after))
        if dry_run:
            return replace(result, notices=tuple(notices))
        with _or_notice(notices, "The file is changed without a backup"):
            saved = _back_up(place, before, is_original=False)
        _apply_removal(change, notices)
    except (SetupError, OSError) as error:
        return failure(place, error)
    for launcher in launchers:
        with _or_notice(notices, "The launcher stays"):
            launcher.apply()
    for folder in folders - {place.file.parent}:
        with suppress(OSError):
            folder.rmdir()
    if is_last:  # until then, the file's original is for the last guard to give back
        backup.remove_empty_folders()
        with suppress(OSError):  # the next install replaces what stays
            backup.forget()
    return replace(result, backup=saved, notices=tuple(notices))


def _apply_removal(change: Change, notices: list[str]) -> None:
    """Apply a change atomically or, on a full disk or in a read-only folder, in place."""
    try:
        change.apply()
    except OSError as error:
        empty = b"{}\n" if change.path.suffix in (".json", ".jsonc") else b""
        files.overwrite(change.path, change.before or b"", change.after or empty)
        if change.after is None:
            notices.append(f"The file is emptied, not deleted: {files.cause_of(error)}.")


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
def _or_notice(notices: list[str], outcome: str) -> Iterator[None]:
    """Turn the failure of a step that removal can do without into a notice."""
    try:
        yield
    except (SetupError, OSError) as error:
        notices.append(f"{outcome}: {files.cause_of(error)}.")


def failure(place: Place, error: SetupError | OSError) -> FileResult:
    """Return the result for a file that is left untouched."""
    message = f"{place.file} is untouched: {files.cause_of(error)}"
    return FileResult(place.agent, str(place.file), "error", message)
