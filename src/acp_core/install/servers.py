"""The servers of `--warm`, as `acp doctor` and `acp uninstall` see them."""

import errno
import os
import stat
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from acp_core import remedies
from acp_core.home import data_folder
from acp_core.install.data_faults import WARM, DataFault
from acp_core.install.findings import Finding, about
from acp_core.install.hosts.entry import Entry
from acp_core.install.results import Server
from acp_core.runtime.settings import DEFAULT_NAME

_START_SECONDS = 5


def folders_of(entries: Iterable[Entry]) -> list[str]:
    """Return the entries' server folders, and the default one, which any other hook may use."""
    homes = [None, *(entry.settings.home for entry in entries if entry.settings.warm)]
    return list(dict.fromkeys(map(_folder, homes)))


def _folder(home: str | None) -> str:
    return os.path.join(data_folder(home), "warm")


def examine(entries: list[Entry], name: str | None = None) -> tuple[list[Server], list[Finding]]:
    """Return the running servers, or those of one guard, and whatever keeps calls from being warm.

    Call it after the canaries, which start a server as any call does.
    """
    warm = [entry for entry in entries if entry.settings.warm]
    if not hasattr(os, "fork"):
        if not warm:
            return [], []
        return [], [Finding("", "note", "This system has no fork, so --warm runs cold.")]
    servers, findings = [], []
    for folder in folders_of(entries):
        users = sorted({entry.name for entry in warm if _folder(entry.settings.home) == folder})
        try:
            statuses = _statuses(folder)
            if not statuses and users:
                _try_to_start(folder)
        except OSError as error:
            fault = _fault(folder, error)
            finding = Finding("", "not-warm", fault.cause, fault.remedy)
            findings += [about(user, finding) for user in users] or [finding]
            continue
        for status in (status for status in statuses if name in (None, _guard_of(status))):
            judges, obstacle, guard = tuple(status["judges"]), status["obstacle"], _guard_of(status)
            calls = status["calls"]
            servers.append(Server(status["pid"], judges, calls, not obstacle, folder, guard))
            if obstacle:
                problem = f"Each call loads {', '.join(judges)} anew: at import, it {obstacle}."
                findings.append(about(guard, Finding("", "note", problem)))
    accounted_for = {server.name for server in servers} | {finding.name for finding in findings}
    cold = Finding("", "note", "No warm server is running, so calls run cold.")
    findings += [about(guard, cold) for guard in sorted({e.name for e in warm} - accounted_for)]
    return servers, findings


def faults_in(home: str) -> list[DataFault]:
    """Return what keeps a server from starting in a data folder where one has been tried."""
    folder = _folder(home)
    if not hasattr(os, "fork") or not os.path.lexists(folder):
        return []
    try:
        _try_to_start(folder)
    except OSError as error:
        return [_fault(folder, error)]
    return []


def _try_to_start(folder: str) -> None:
    """Make and remove the files that a server needs. Raises the `OSError` that it would meet."""
    from acp_core.warm.server_files import ServerFiles, make_folder

    make_folder(folder)
    with ServerFiles(folder, f"trial-{os.getpid()}") as files:
        try:
            files.claim()
            files.publish()
            os.close(files.listen())
        finally:
            files.remove()


def _fault(folder: str, error: OSError) -> DataFault:
    cause = f"--warm runs cold, since it cannot use {folder}: {error.strerror}."
    return DataFault(WARM, cause, _remedy(folder, error))


def _remedy(folder: str, error: OSError) -> str:
    """Return the remedy for an error in the servers' folder, which must be a private one."""
    if remedies.for_os_error(error) == remedies.FREE_SPACE:
        return remedies.FREE_SPACE
    if error.errno != errno.EROFS and os.path.lexists(folder):
        status = os.lstat(folder)
        is_shared = status.st_mode & 0o077 or status.st_uid != os.geteuid()
        if is_shared or not stat.S_ISDIR(status.st_mode):
            return remedies.REPAIR
        if error.errno == errno.EACCES:
            return remedies.MAKE_WRITABLE
    return remedies.OTHER_FOLDER


def _statuses(folder: str) -> list[dict[str, Any]]:
    """Return the status of each server that is ready. One that is still loading gets a moment."""
    from acp_core.warm.server_files import servers_in

    deadline = time.monotonic() + _START_SECONDS
    while True:
        alive = [status for files in servers_in(folder) if (status := files.status()) is not None]
        ready = [status for status in alive if "pid" in status]
        if len(ready) == len(alive) or time.monotonic() > deadline:
            return ready
        time.sleep(0.05)


def _guard_of(status: dict[str, Any]) -> str:
    """Return the name of a server's guard. A server of a release with no names gives none."""
    return str(status.get("name", DEFAULT_NAME))


def stop(folders: Iterable[str], name: str | None = None) -> int:
    """Stop the servers in the folders, or those of one guard, and return how many there were.

    A server that another entry needs starts again on that entry's next call.
    """
    if not hasattr(os, "fork"):
        return 0
    from acp_core.warm.server_files import servers_in

    stopped = 0
    for folder in folders:
        with suppress(OSError):  # no server starts in a folder that cannot be used
            for files in servers_in(folder):
                if name in (None, _guard_of(files.status() or {})):
                    stopped += files.stop()
        with suppress(OSError):
            os.rmdir(folder)
    return stopped
