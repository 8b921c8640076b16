"""Codex 0.177.3, which runs a hook only once the user has trusted its exact text and position."""

import json
import os
import re
import shutil
import subprocess
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from acp_adapters.versions import pinned_version_order
from acp_contract._hosts import ENFORCES_FROM
from acp_core.install.errors import SetupError
from acp_core.install.findings import Finding
from acp_core.install.hosts.entry import Entry
from acp_core.install.hosts.host import ANSWER_TIMEOUT_SECONDS, Host
from acp_core.install.hosts.malformed import Mistake
from acp_core.install.json_values import as_list, dig
from acp_core.install.settings_paths import Machine
from acp_core.testing.process import end

_TRUST = 'Start `codex` and trust the hooks when it says "Hooks need review", or use /hooks there.'
_VARIABLE = "ACP_CODEX_VERSION"


class Codex(Host):
    """Adds the trust protocol, and the pinned version."""

    def pinned_versions(self, entries: list[Entry], notices: list[str]) -> dict[str, str]:
        # A pin that still holds is kept, since any edit voids the user's trust.
        threshold = ENFORCES_FROM[self.agent]
        version = os.environ.get(_VARIABLE, "").strip() or self.installed_version()
        old = next((entry.settings.versions[self.agent][1] for entry in entries), None)
        try:
            newest = self._order(version) if version else None
        except ValueError as error:
            raise SetupError(f"{_VARIABLE}: {error}") from None
        with suppress(ValueError):
            kept = self._order(old or "")
            if old and self._order(threshold) <= kept <= (newest or kept):
                return {self.agent: old}
        if newest is None or newest < self._order(threshold):
            # An upgrade needs no edit even so: the deny is printed all the same, at exit 0.
            found = f"is {version}" if version else "was not found"
            notices.append(
                f"Codex {found}, so blocks are sent but not promised. To pin {threshold} or later, "
                f"set {_VARIABLE} and install again."
            )
        return {self.agent: version} if version else {}

    def _order(self, version: str) -> tuple[int, ...]:
        """Return a sort key for a version. Raises `ValueError` if it cannot be read."""
        return pinned_version_order(self.agent, version)

    def removal_notices(self, before: dict[str, Any], after: dict[str, Any]) -> list[str]:
        old = list(self.hooks(before))
        if all(hook in old for hook in self.hooks(after)):
            return []
        return [f"Hooks that came after ours have moved, and need trust again. {_TRUST}"]

    def mistakes(self, value: dict[str, Any]) -> Iterator[Mistake]:
        yield from super().mistakes(value)
        for key in value:
            if key not in ("hooks", "description"):
                yield (key,), "is not a key that Codex knows"
        for hook in self.hooks(value):
            if isinstance(dig(hook.fields, "timeout"), float):
                yield (*hook.path, "timeout"), "must be a whole number"

    def switch_findings(self, machine: Machine, entries: list[Entry]) -> Iterator[Finding]:
        if machine.runs_agents:
            yield from self._pin_findings(entries)
        if switched_off := next(super().switch_findings(machine, entries), None):
            yield switched_off
            return
        config = self.layers(machine)[0].value  # the user's config.toml
        needing_trust = [entry for entry in entries if entry.place.scope != "managed"]
        tops = (str(machine.cwd), str(machine.project))
        is_trusted = any(dig(config, "projects", top, "trust_level") == "trusted" for top in tops)
        if not is_trusted and any(entry.place.scope == "project" for entry in entries):
            problem = f"Codex loads no hook of {machine.project}, which is not trusted."
            yield self.finding("untrusted", problem, "Start `codex` there and trust the folder.")
            needing_trust = [entry for entry in entries if entry.place.scope == "user"]
        yield from self._hook_trust_findings(machine, needing_trust, config)

    def _pin_findings(self, entries: list[Entry]) -> Iterator[Finding]:
        """Report an installed Codex that is older than an entry assumes."""
        installed = self.installed_version()
        for pin in {entry.settings.versions[self.agent][1] for entry in entries}:
            with suppress(ValueError):  # the canary reports a pin that cannot be read
                if pin and installed and self._order(installed) < self._order(pin):
                    problem = f"Codex is {installed}, older than the {pin} that the hook assumes."
                    yield self.finding(
                        "too-old", problem, "Upgrade Codex, or run `acp install` again."
                    )

    def _hook_trust_findings(
        self, machine: Machine, entries: list[Entry], config: dict[str, Any]
    ) -> Iterator[Finding]:
        """Report the entries that the user has disabled, or not trusted as they are now."""
        if not entries:
            return
        listed = ask_codex(machine.cwd) if machine.runs_agents else None
        if listed is None:
            yield self.finding(
                "note", "Codex could not be asked, so an edit that voids trust is missed."
            )
        for entry in entries:
            event = re.sub(r"(?<!^)(?=[A-Z])", "_", entry.event).lower()
            key = f"{entry.place.file}:{event}:{entry.path[2]}:{entry.path[4]}"
            state = dig(config, "hooks", "state", key)
            status: str | None = "trusted" if dig(state, "trusted_hash") else "untrusted"
            enabled = dig(state, "enabled")
            if listed is not None:
                hook = next((h for h in listed if h.get("command") == entry.fields["command"]), {})
                status, enabled = hook.get("trustStatus"), hook.get("enabled")
            file = entry.place.file
            if enabled is False:
                problem = f"A hook in {file} is disabled."
                yield self.finding("switched-off", problem, "Enable it with /hooks in `codex`.")
            elif status is None:
                problem = f"Codex does not list the hooks in {file}."
                yield self.finding(
                    "dropped", problem, "Start `codex` to see its warning about the file."
                )
            elif status in ("untrusted", "modified"):
                yield self.finding(
                    "untrusted", f"Codex skips the {status} hooks in {file}.", _TRUST
                )


def ask_codex(cwd: Path) -> list[dict[str, Any]] | None:
    """Return the hooks as Codex sees them from `cwd`. Only Codex knows how it hashes an entry."""
    program = shutil.which("codex")
    if program is None:
        return None
    requests = (
        {
            "id": 1,
            "method": "initialize",
            "params": {"clientInfo": {"name": "acp", "version": "1"}},
        },
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(cwd)]}},
    )
    pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
    with (
        suppress(OSError, ValueError),
        subprocess.Popen(
            [program, "app-server"], stdin=pipe, stdout=pipe, stderr=quiet, start_new_session=True
        ) as server,
    ):
        timer = threading.Timer(ANSWER_TIMEOUT_SECONDS, end, [server])
        timer.start()
        try:
            if server.stdin and server.stdout:
                server.stdin.write("".join(json.dumps(each) + "\n" for each in requests).encode())
                server.stdin.flush()
                reply = next((r for r in map(json.loads, server.stdout) if dig(r, "id") == 2), None)
                hooks = dig(reply, "result", "data", 0, "hooks")
                return None if hooks is None else as_list(hooks)
        finally:
            timer.cancel()
            end(server)
    return None
