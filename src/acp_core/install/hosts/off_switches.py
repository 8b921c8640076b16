"""Finding what turns a host's hooks off: the `switches` in its description."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from acp_adapters.templates import fill
from acp_contract._install import INSTALL
from acp_contract._settings import SETTINGS
from acp_core.install import files, toml_block
from acp_core.install.errors import SetupError
from acp_core.install.findings import Finding
from acp_core.install.hosts.entry import Entry
from acp_core.install.json_values import as_list, dig
from acp_core.install.jsonc import Document
from acp_core.install.round_trip import YamlDocument
from acp_core.install.settings_paths import Machine, has_scope


class Layer(NamedTuple):
    """One source of a host's settings. A stronger layer overrides a weaker one."""

    scope: str
    file: Path
    value: dict[str, Any]

    def get(self, setting: str) -> Any:
        """Return the value of a setting with a dotted name, or None."""
        return dig(self.value, *setting.split("."))


def read_settings(file: Path) -> dict[str, Any]:
    """Return what a settings file holds. A host takes no setting from an unreadable one."""
    try:
        data = files.read(file) or b""
        if file.suffix == ".yaml":
            return YamlDocument(data).value
        return toml_block.parsed(data) if file.suffix == ".toml" else Document(data).value
    except (SetupError, ValueError):
        return {}


def read_layers(agent: str, machine: Machine) -> list[Layer]:
    """Return the settings that apply in the current directory, the weakest first."""
    names = INSTALL[agent]["switches"]["files"]
    if names is None:
        sources = [(place.scope, place.file) for place in machine.places(agent)]
    else:
        sources = [("user", machine.user_folder(agent) / name) for name in names["user"]]
        for place in machine.project_places(agent):
            if place.project:
                sources += [("project", place.project / name) for name in names["project"]]
        if machine.sees_projects:
            for folder in (machine.cwd, *machine.cwd.parents):
                sources += [("project", folder / name) for name in names["ancestors"]]
        if has_scope(agent, "managed") and not SETTINGS[agent].get("own_file"):
            sources.append(("managed", machine.place(agent, "managed").file))
    return [Layer(scope, file, read_settings(file)) for scope, file in sources]


def strongest(layers: list[Layer], setting: str) -> tuple[Path | None, Any]:
    """Return the file whose value for a setting wins, and that value."""
    for layer in reversed(layers):
        if layer.get(setting) is not None:
            return layer.file, layer.get(setting)
    return None, None


def findings(agent: str, layers: list[Layer], entries: list[Entry]) -> Iterator[Finding]:
    """Report each of a host's switches that keeps it from running `entries`."""

    def finding(row: dict[str, Any], code: str = "switched-off", **values: object) -> Finding:
        problem = fill(row["problem"], **{name: str(each) for name, each in values.items()})
        return Finding(agent, "note" if row.get("note") else code, problem, row["fix"])

    switches = INSTALL[agent]["switches"]
    for row in switches["variables"]:
        if os.environ.get(row["variable"], "").lower() in row["values"]:
            yield finding(row)
    for row in switches["settings"]:
        if any(entry.place.scope in row["stops"] for entry in entries):
            for file, value in _values_that_count(row, layers, entries):
                if _is_value(value, row["is"]):
                    yield finding(row, file=file)
    for row in switches["lists"]:
        for file, setting, item in _listed_items(row["settings"], layers):
            if re.fullmatch(row["matches"], str(item), re.DOTALL):
                yield finding(row, file=file, setting=setting, item=item)
    if (row := switches["project_file_replaces_users"]) and (
        file := _foreign_project_file(layers, entries)
    ):
        yield finding(row, file=file)
    if row := switches["trusted_folders"]:
        for project in _untrusted_projects(row["setting"], layers, entries):
            yield finding(row, "untrusted", project=project)


def _is_value(value: object, reported: bool | str) -> bool:
    """Return whether a setting has the reported value. Text may have any case."""
    return value.strip().lower() == reported if isinstance(value, str) else value is reported


def _foreign_project_file(layers: list[Layer], entries: list[Entry]) -> Path | None:
    """Return a project's settings file that lacks one of the judges in the user's."""

    def judges(chosen: Iterable[Entry]) -> set[str]:
        return {judge for entry in chosen for judge in entry.settings.judge_flags}

    users = judges(entry for entry in entries if entry.place.scope == "user")
    for file in (layer.file for layer in layers if layer.scope == "project"):
        if file.exists() and users - judges(each for each in entries if each.place.file == file):
            return file
    return None


def _values_that_count(
    row: dict[str, Any], layers: list[Layer], entries: list[Entry]
) -> list[tuple[Path | None, Any]]:
    """Return the values of a row's setting that the host obeys, each with its file."""
    setting, source = row["setting"], row["read_from"]
    if source == "strongest_file":
        return [strongest(layers, setting)]
    if source == "managed_files":
        return [strongest([layer for layer in layers if layer.scope == "managed"], setting)]
    if source == "entry_file":
        places = dict.fromkeys(entry.place for entry in entries)
        layers = [Layer(place.scope, place.file, read_settings(place.file)) for place in places]
    return [(layer.file, layer.get(setting)) for layer in layers]


def _listed_items(settings: list[str], layers: list[Layer]) -> Iterator[tuple[Path, str, Any]]:
    """Yield each item of the lists with these names, after its file and its list's name."""
    for layer in layers:
        for setting in settings:
            for item in as_list(layer.get(setting)):
                yield layer.file, setting, item


def _untrusted_projects(setting: str, layers: list[Layer], entries: list[Entry]) -> list[Path]:
    """Return the projects with an entry that lie in no folder on the user's list."""
    users = [layer for layer in layers if layer.scope == "user"]
    trusted = [Path(str(item)).resolve() for _, _, item in _listed_items([setting], users)]
    projects = dict.fromkeys(entry.place.project for entry in entries if entry.place.project)
    return [each for each in projects if not any(map(each.resolve().is_relative_to, trusted))]
