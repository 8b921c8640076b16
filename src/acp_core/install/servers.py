"""The servers of `--warm`, as `acp doctor` and `acp uninstall` see them."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from acp_core.home import data_folder
from acp_core.install.findings import Finding
from acp_core.install.hosts.base import Entry

_START_SECONDS = 5


@dataclass(frozen=True)
class Server:
    pid: int
    judges: list[str]
    calls: int
    preloaded: bool
    folder: str


def folders_of(entries: Iterable[Entry]) -> list[str]:
    """The default one too: a hook may be run from somewhere that we do not read."""
    homes = [None, *(entry.settings.home for entry in entries if entry.settings.warm)]
    return list(dict.fromkeys(os.path.join(data_folder(home), "warm") for home in homes))


def examine(entries: list[Entry]) -> tuple[list[Server], list[Finding]]:
    """Call it after the canaries, which start a server as any call does."""
    wanted = any(entry.settings.warm for entry in entries)
    if not hasattr(os, "fork"):
        return [], [Finding("", "note", "This system has no fork, so --warm runs cold.")] * wanted
    servers, findings = [], []
    for folder in folders_of(entries):
        try:
            statuses = _statuses(folder)
        except OSError as error:
            problem = f"--warm runs cold, since it cannot use {folder}: {error.strerror}."
            findings += [Finding("", "not-warm", problem, "Remove it, or give it mode 700.")]
            continue
        for status in statuses:
            judges, obstacle = status["judges"], status["obstacle"]
            servers.append(Server(status["pid"], judges, status["calls"], not obstacle, folder))
            if obstacle:
                problem = f"Each call loads {', '.join(judges)} anew: at import, it {obstacle}."
                findings.append(Finding("", "note", problem))
    if wanted and not servers and not findings:
        findings.append(Finding("", "note", "No warm server is running, so calls run cold."))
    return servers, findings


def _statuses(folder: str) -> list[dict[str, Any]]:
    """Of those that listen. One that is still loading gets a moment."""
    from acp_core.warm.places import places

    deadline = time.monotonic() + _START_SECONDS
    while True:
        alive = [status for place in places(folder) if (status := place.status()) is not None]
        ready = [status for status in alive if "pid" in status]
        if len(ready) == len(alive) or time.monotonic() > deadline:
            return ready
        time.sleep(0.05)


def stop(folders: Iterable[str]) -> int:
    """How many were running. Any that another entry needs starts again on its next call."""
    stopped = 0
    for folder in folders if hasattr(os, "fork") else ():
        from acp_core.warm.places import places

        with suppress(OSError):  # no server starts in a folder that cannot be used
            stopped += sum(place.stop() for place in places(folder))
        with suppress(OSError):
            os.rmdir(folder)
    return stopped
