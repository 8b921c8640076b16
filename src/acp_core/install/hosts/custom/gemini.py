"""Gemini CLI 0.72.0, which can disable a hook by name, and runs none in an untrusted folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from acp_core.install.findings import Finding
from acp_core.install.hosts.entry import Entry
from acp_core.install.hosts.host import Host
from acp_core.install.hosts.off_switches import Layer, read_settings, strongest
from acp_core.install.json_values import as_list
from acp_core.install.settings_paths import Machine


class Gemini(Host):
    """Adds the list of disabled hooks, and the rules of folder trust."""

    def switch_findings(self, machine: Machine, entries: list[Entry]) -> Iterator[Finding]:
        yield from super().switch_findings(machine, entries)
        layers = self.layers(machine)
        names = [entry.fields.get("name") or entry.fields["command"] for entry in entries]
        for layer in layers:
            if any(name in names for name in as_list(layer.get("hooksConfig.disabled"))):
                problem = f"{layer.file} lists the hook under hooksConfig.disabled."
                yield self.finding("switched-off", problem, "Remove it from that list.")
        if machine.sees_projects and not self._trusts_cwd(machine, layers):
            problem = f"Gemini does not trust {machine.cwd}, so it runs no hook there."
            fix = "Start `gemini` in the folder and choose to trust it, or use /permissions there."
            yield self.finding("untrusted", problem, fix)

    def _trusts_cwd(self, machine: Machine, layers: list[Layer]) -> bool:
        """Return whether Gemini trusts the current directory. The longest path's rule counts."""
        forced = os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")
        if forced in ("true", "false"):
            return forced == "true"
        # A project cannot vouch for itself.
        outside_project = [layer for layer in layers if layer.scope != "project"]
        if strongest(outside_project, "security.folderTrust.enabled")[1] is False:
            return True
        file = machine.user_folder(self.agent) / "trustedFolders.json"
        rules = read_settings(Path(os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or file))
        for path in sorted(rules, key=len, reverse=True):
            folder = Path(path).parent if rules[path] == "TRUST_PARENT" else Path(path)
            if machine.cwd.resolve().is_relative_to(folder.resolve()):
                return rules[path] in ("TRUST_FOLDER", "TRUST_PARENT")
        return False
