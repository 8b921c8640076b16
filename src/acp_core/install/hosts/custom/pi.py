"""Pi 1.10.0, which chooses among the files in a folder of extensions, and trusts projects."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from acp_core.install import files
from acp_core.install.findings import Finding
from acp_core.install.hosts.entry import Entry
from acp_core.install.hosts.host import Host
from acp_core.install.hosts.off_switches import read_settings
from acp_core.install.json_values import as_list, dig
from acp_core.install.settings_paths import Machine

_INDEX_FILES = ("index.ts", "index.js")
_IGNORE_FILES = (".gitignore", ".ignore", ".fdignore")


class Pi(Host):
    """Adds the ways in which Pi passes over an extension, and the rules of project trust."""

    def switch_findings(self, machine: Machine, entries: list[Entry]) -> Iterator[Finding]:
        yield from super().switch_findings(machine, entries)
        for place in dict.fromkeys(entry.place for entry in entries):
            for file in _files_that_hide(place.file):
                problem = f"{file} keeps Pi from loading {place.file.name}."
                yield self.finding("switched-off", problem, "Move that file away, or correct it.")
            for layer in self.layers(machine):
                if item := _exclusion(as_list(layer.get("extensions")), place.file):
                    problem = f"{layer.file} lists {item} under extensions."
                    yield self.finding("switched-off", problem, "Remove it from that list.")
            if place.project and place.project != machine.cwd:
                problem = f"Pi loads {place.file} only if it is started in {place.project}."
                yield self.finding("switched-off", problem, "Start it there.")
            elif place.project and not self._trusts_cwd(machine):
                problem = f"Pi does not trust {place.project}, so it loads no extension from there."
                yield self.finding("untrusted", problem, "Start `pi` there, and type /trust.")

    def _trusts_cwd(self, machine: Machine) -> bool:
        """Return whether Pi trusts the current directory. The nearest saved decision counts."""
        folder, cwd = machine.user_folder(self.agent), machine.cwd.resolve()
        decisions = read_settings(folder / "trust.json")
        for each in (cwd, *cwd.parents):
            if isinstance(decision := decisions.get(str(each)), bool):
                return decision
        return read_settings(folder / "settings.json").get("defaultProjectTrust") == "always"


def _files_that_hide(extension: Path) -> Iterator[Path]:
    """Yield the files beside an extension for which Pi does not load it."""
    manifest = extension.with_name("package.json")
    if listed := as_list(dig(read_settings(manifest), "pi", "extensions")):
        if extension.name not in (Path(str(item)).name for item in listed):
            yield manifest
    else:  # an index file makes the whole folder one extension
        yield from filter(Path.exists, map(extension.with_name, _INDEX_FILES))
    for file in map(extension.with_name, _IGNORE_FILES):
        lines = (files.read(file) or b"").decode("utf-8-sig", errors="replace").splitlines()
        matching = [line for line in lines if _names(line.strip().removeprefix("!"), extension)]
        if matching and not matching[-1].startswith("!"):
            yield file


def _exclusion(items: list[object], extension: Path) -> str | None:
    """Return the item of `extensions` that excludes a file. `+` beats `!`, and `-` beats both."""
    texts = [item for item in items if isinstance(item, str)]
    by_sign = {text[0]: text for text in texts if _names(text[1:], extension)}
    return by_sign.get("-") or (None if "+" in by_sign else by_sign.get("!"))


def _names(pattern: str, extension: Path) -> bool:
    """Return whether a path or a glob pattern can stand for an extension's file."""
    folder, _, name = pattern.rpartition("/")
    is_its_folder = folder.rpartition("/")[2] in ("", ".", "*", "**", extension.parent.name)
    return is_its_folder and fnmatchcase(extension.name, name)
