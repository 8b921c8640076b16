"""Grok CLI 1.0.41, which can disable a hook by name, and runs no untrusted project's hooks."""

import os
from collections.abc import Iterator
from pathlib import Path

from acp_core.install import files
from acp_core.install.findings import Finding
from acp_core.install.hosts.entry import Entry
from acp_core.install.hosts.host import Host
from acp_core.install.hosts.off_switches import read_settings
from acp_core.install.json_values import dig
from acp_core.install.settings_paths import Machine

_POLICY_FILES = ("managed_config.toml", "requirements.toml")
_ONLY_MANAGED = ("allow_managed_hooks_only", "allowManagedHooksOnly")
_NAME_PREFIXES = {"user": "global", "project": "project"}


class Grok(Host):
    """Adds the list of disabled hooks, the policy against a user's hooks, and folder trust."""

    def switch_findings(self, machine: Machine, entries: list[Entry]) -> Iterator[Finding]:
        yield from super().switch_findings(machine, entries)
        folder = machine.user_folder(self.agent)
        yield from self._disabled(folder / "disabled-hooks", entries)
        yield from self._only_managed(machine, folder)
        for project in dict.fromkeys(entry.place.project for entry in entries):
            if project:
                yield from self._not_loaded(project, folder)

    def _not_loaded(self, project: Path, folder: Path) -> Iterator[Finding]:
        """Report why Grok does not load the hooks of a project, if it does not."""
        if not (project / ".git").exists():
            problem = f"Grok runs no hook of {project}, which is not the top of a git repository."
            fix = "Run `git init` there, or install with --scope user."
            yield self.finding("switched-off", problem, fix)
        elif not _is_trusted(project, folder):
            problem = f"Grok does not trust {project}, so it runs no hook of that project."
            yield self.finding("untrusted", problem, "Run /hooks-trust in `grok` there.")

    def _disabled(self, file: Path, entries: list[Entry]) -> Iterator[Finding]:
        """Report each line that names a hook of ours, as in `global/acp-hook:stop[0].hooks[0]`."""
        ours = {f"{_NAME_PREFIXES[each.place.scope]}/{each.place.file.stem}" for each in entries}
        for name in (files.read(file) or b"").decode("utf-8-sig", "replace").splitlines():
            if name.strip().partition(":")[0] in ours:
                problem = f"{file} lists the hook {name.strip()}."
                yield self.finding("switched-off", problem, "Remove that line.")

    def _only_managed(self, machine: Machine, folder: Path) -> Iterator[Finding]:
        """Report each file that allows only managed hooks. Any value but false does that."""
        system = machine.root / "etc/grok"
        sources = [top / name for top in (folder, system) for name in _POLICY_FILES]
        for file in (*sources, machine.place("claude", "managed").file):
            settings = read_settings(file)
            for key in _ONLY_MANAGED:
                if settings.get(key, False) is not False:
                    problem = f"{file} sets {key}."
                    yield self.finding("switched-off", problem, f"Remove {key} from it.")


def _is_trusted(project: Path, folder: Path) -> bool:
    """Return whether Grok trusts a project. The trust in a folder above it does not count."""
    asks_for_trust = dig(read_settings(folder / "config.toml"), "folder_trust", "enabled")
    if asks_for_trust is False or os.environ.get("GROK_FOLDER_TRUST") == "0":
        return True
    decisions = read_settings(folder / "trusted_folders.toml")
    return dig(decisions, "folders", str(project.resolve()), "trusted") is True
