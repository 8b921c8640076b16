"""Mistral Vibe, which runs only the first hook of each name. Seen on 3.0.2."""

from collections.abc import Iterator
from pathlib import Path

from acp_core.install.findings import Finding
from acp_core.install.hosts.entry import Entry
from acp_core.install.hosts.host import Host
from acp_core.install.hosts.off_switches import read_settings
from acp_core.install.json_values import as_list, dig
from acp_core.install.settings_paths import Machine


class Vibe(Host):
    """Adds the checks for a project's trust, and for a hook that has taken an entry's name."""

    def switch_findings(self, machine: Machine, entries: list[Entry]) -> Iterator[Finding]:
        yield from super().switch_findings(machine, entries)
        for project in dict.fromkeys(filter(None, (entry.place.project for entry in entries))):
            if not self._is_trusted(machine, project):
                problem = f"Vibe does not trust {project}, so it runs none of the project's hooks."
                yield self.finding(
                    "untrusted", problem, "Start `vibe` there, and trust the folder."
                )
            elif project != machine.cwd:
                problem = f"Vibe runs the hooks of {project} only if it is started in that folder."
                yield self.finding("note", problem)
        for entry in entries:
            if file := self._file_with_namesake(machine, entry):
                problem = (
                    f"{file} has another hook named {entry.fields['name']}, which Vibe runs in "
                    f"place of our {entry.event} entry in {entry.place.file}."
                )
                yield self.finding("switched-off", problem, "Rename or remove that hook.")

    def _is_trusted(self, machine: Machine, project: Path) -> bool:
        """Return the user's decision on the nearest folder that has one."""
        decisions = read_settings(machine.user_folder(self.agent) / "trusted_folders.toml")
        for folder in map(str, (project.resolve(), *project.resolve().parents)):
            if folder in as_list(decisions.get("trusted")):
                return True
            if folder in as_list(decisions.get("untrusted")):
                return False
        return False

    def _file_with_namesake(self, machine: Machine, entry: Entry) -> Path | None:
        """Return the file of a different hook that has an entry's name and is loaded before it.

        A project's hooks come first. An untrusted project counts too: one keypress trusts it.
        """
        name, projects = entry.fields.get("name"), machine.project_places(self.agent)
        earlier = [place.file for place in projects] if entry.place.scope == "user" else []
        for file in (*earlier, entry.place.file):
            for hook in self.hooks(read_settings(file)):
                if name and dig(hook.fields, "name") == name:
                    return None if hook.fields == entry.fields else file
        return None
