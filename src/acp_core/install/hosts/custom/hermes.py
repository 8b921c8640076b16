"""Hermes Agent, which runs a hook only with the user's consent. Seen on 0.19.0."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from acp_core.install import files
from acp_core.install.errors import SetupError
from acp_core.install.findings import Finding
from acp_core.install.hosts.entry import Entry
from acp_core.install.hosts.host import Host
from acp_core.install.hosts.off_switches import read_settings
from acp_core.install.json_values import as_list, dig
from acp_core.install.jsonc import decode
from acp_core.install.settings_paths import Machine

_YES = ("1", "true", "yes", "on")


class Hermes(Host):
    """Adds the checks for consent and for the active profile."""

    def switch_findings(self, machine: Machine, entries: list[Entry]) -> Iterator[Finding]:
        yield from super().switch_findings(machine, entries)
        folder = machine.user_folder(self.agent)
        profile = _text_of(folder / "active_profile").strip()
        if profile not in ("", "default"):
            home = folder / "profiles" / profile
            problem = f"Hermes starts in the profile {profile}, which has settings of its own."
            fix = f"Run `acp install` and `acp doctor` with HERMES_HOME={home}."
            yield self.finding("switched-off", problem, fix)
        if events := [entry.event for entry in entries if not self._has_consent(entry)]:
            problem = (
                f"Hermes skips the hook for {', '.join(events)}: you have not consented to it."
            )
            fix = "Start `hermes --cli` in a terminal, and answer yes for each hook."
            yield self.finding("untrusted", problem, fix)

    def _has_consent(self, entry: Entry) -> bool:
        """Return whether the user has accepted this very command, or every hook."""
        file = entry.place.file
        accepts_all = read_settings(file).get("hooks_auto_accept")
        if accepts_all is True or _is_yes(accepts_all) or _is_yes(os.getenv("HERMES_ACCEPT_HOOKS")):
            return True
        try:
            allowlist = json.loads(_text_of(file.with_name("shell-hooks-allowlist.json")))
        except (ValueError, RecursionError):
            return False
        command = _expanded(self.command(entry.fields)).strip()
        return any(
            (dig(approval, "event"), dig(approval, "command")) == (entry.event, command)
            for approval in as_list(dig(allowlist, "approvals"))
        )


def _is_yes(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() in _YES


def _expanded(text: str) -> str:
    """Return a setting as Hermes reads it, with the value of each `${VARIABLE}` that is set."""
    return re.sub(r"\$\{([^}]+)\}", lambda found: os.environ.get(found[1], found[0]), text)


def _text_of(file: Path) -> str:
    """Return what a file holds, or nothing if it cannot be read."""
    try:
        return decode(files.read(file) or b"")
    except (SetupError, OSError):
        return ""
