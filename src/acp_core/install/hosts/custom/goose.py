"""Goose 1.52.0, which loads our hooks as a plugin, and has several ways to leave a plugin out."""

from collections.abc import Iterator
from pathlib import Path

from acp_core.install.findings import Finding
from acp_core.install.hosts.entry import Entry
from acp_core.install.hosts.host import Host
from acp_core.install.hosts.off_switches import read_settings
from acp_core.install.json_values import as_list, dig
from acp_core.install.settings_paths import Machine, Place


class Goose(Host):
    """Adds the settings that disable a plugin, and a project's plugin of the same name."""

    def switch_findings(self, machine: Machine, entries: list[Entry]) -> Iterator[Finding]:
        yield from super().switch_findings(machine, entries)
        for place in dict.fromkeys(entry.place for entry in entries):
            for problem, fix in self._faults(machine, place):
                yield self.finding("switched-off", problem, fix)

    def _faults(self, machine: Machine, place: Place) -> Iterator[tuple[str, str]]:
        """Yield each reason for which Goose does not load a plugin here, with its fix."""
        plugin = _plugin_folder(place)
        top = _plugin_folder(machine.place(self.agent, "user")).parents[2]
        if file := _file_that_disables(plugin.name, machine.cwd, top):
            yield f"{file} lists {plugin.name} under disabledPlugins.", "Remove it from that list."
        config = machine.user_folder(self.agent) / "config.yaml"
        if dig(read_settings(config), "plugins", str(plugin), "enabled") is False:
            yield f"{config} disables the plugin {plugin}.", "Set `enabled: true` there."
        namesake = _plugin_folder(machine.place(self.agent, "project", machine.cwd))
        namesake = namesake.with_name(plugin.name)
        if place.project and place.project != machine.cwd:
            yield (
                f"Goose loads {plugin} only if it is started in {place.project}.",
                "Start it there.",
            )
        elif namesake.is_dir() and namesake.resolve() != plugin.resolve():
            yield f"Goose loads {namesake} in place of {plugin}.", "Rename the project's plugin."


def _plugin_folder(place: Place) -> Path:
    return place.file.parents[1]


def _file_that_disables(name: str, project: Path, home: Path) -> Path | None:
    """Return the settings file that disables a plugin. The first that names the plugin counts."""
    for top, file_name in ((project, "settings.local"), (project, "settings"), (home, "settings")):
        file = top / ".config/goose" / f"{file_name}.json"
        settings = read_settings(file)
        if name in as_list(settings.get("disabledPlugins")):
            return file
        if name in as_list(settings.get("enabledPlugins")):
            return None
    return None
