"""Amp's permission delegate, 0.0.1790142911-g7618fb.

The delegate is one rule in a list where the first match wins. It takes a program with no
arguments, so our command goes into a launcher script beside the settings.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from acp_core.install import files, lines, names
from acp_core.install.errors import SetupError
from acp_core.install.findings import Finding
from acp_core.install.hosts.entry import Entry
from acp_core.install.hosts.host import Host
from acp_core.install.hosts.malformed import Mistake
from acp_core.install.hosts.off_switches import read_settings
from acp_core.install.json_values import dig
from acp_core.install.settings_paths import Machine, Place
from acp_core.install.setup import Setup
from acp_core.runtime.settings import DEFAULT_NAME

_HEADER = b"#!/bin/sh\n# Written by acp install.\n"
_SCRIPT = """\
set -- {argv}
{prelude}"$@"
status=$?
# Exit 1 is an ask, but also what Python answers when the package is gone.
case $status in 0 | 2) exit $status ;; 1) "$@" --help >/dev/null 2>&1 && exit 1 ;; esac
printf '%s\\n' {message} >&2
exit {code}
"""


def _launcher(name: str) -> PurePosixPath:
    """Return the path of a guard's launcher, from the folder of the settings.

    A named guard's lies in a folder with the path of the default launcher. The tampering rule
    covers that path, and a release with no names cannot add a second guard while it is taken.
    """
    if name == DEFAULT_NAME:
        return PurePosixPath(names.MARK)
    return PurePosixPath(names.MARK, names.marked(name))


class Amp(Host):
    """Adds the launcher, the order of the rules, and settings.jsonc."""

    def locate(self, place: Place) -> Place:
        other = place.file.with_suffix(".jsonc")
        if place.file.exists() or not other.exists():
            return place
        return replace(place, file=other, name=f"{place.name}c")

    def fields(self, setup: Setup, place: Place, event: str) -> dict[str, Any]:
        if setup.windows:
            raise SetupError("Amp's delegate needs a launcher, and there is none for Windows")
        launcher = PurePosixPath(setup.file_name(place)).parent / _launcher(setup.name)
        return super().fields(setup, place, event) | {"to": str(launcher)}

    def launchers(self, setup: Setup | None, place: Place, name: str) -> list[files.Change]:
        file = place.file.parent / _launcher(name)
        if file.is_dir() or file.parent.is_file():
            raise SetupError(f"{place.file.with_name(names.MARK)} is in the way: delete it")
        before = files.read(file)
        if before is not None and not before.startswith(_HEADER):
            raise SetupError(f"{file} is in the way, and acp install did not write it")
        if setup is None:
            return [files.Change(file, before, None)]
        (event,) = self.events
        script = _SCRIPT.format(
            argv=" ".join(map(lines.quote, setup.argv(place, event))),
            prelude=setup.prelude(place),
            message=lines.quote(setup.message(place, is_private=True)),
            code=2 if setup.fail_closed else 1,
        )
        return [files.Change(file, before, _HEADER + os.fsencode(script), 0o755)]

    def matcher(self, item: object) -> object:
        return dig(item, "matches") or dig(item, "context") or dig(item, "tool")

    def installed_argv(self, fields: dict[str, Any], place: Place) -> list[str] | None:
        program = PurePosixPath(str(fields.get("to")))
        name = names.name_in(program.name)
        if name is None or not program.match(str(_launcher(name))):
            return None
        data = files.read(place.file.parent / _launcher(name)) or b""
        script = os.fsdecode(data[len(_HEADER) :])
        set_statement = re.split(r'\n(?:unset |test -r |"\$@"\n)', script)[0]
        return lines.split(set_statement)[2:] or ["?", "--name", name]

    def keeps_position(self, entry: Entry, value: dict[str, Any]) -> bool:
        # Our rule matches every call, so it must be the last.
        return not entry.matcher and entry.path == list(self.hooks(value))[-1].path

    def invocation(self, entry: Entry) -> list[str]:
        return [str(Path(entry.fields["to"]).expanduser())]

    def mistakes(self, value: dict[str, Any]) -> Iterator[Mistake]:
        yield from super().mistakes(value)
        for rule in self.hooks(value):
            if dig(rule.fields, "action") not in ("allow", "ask", "reject", "delegate"):
                yield rule.path, "needs an action: allow, ask, reject or delegate"

    def switch_findings(self, machine: Machine, entries: list[Entry]) -> Iterator[Finding]:
        yield from super().switch_findings(machine, entries)
        ours = [entry.path for entry in entries]
        for entry in entries:
            file, value = entry.place.file, read_settings(entry.place.file)
            for number, rule in enumerate(self.hooks(value), start=1):
                if rule.path < entry.path and rule.matcher == "*" and rule.path not in ours:
                    problem = f"Rule {number} in {file} matches every call before ours."
                    yield self.finding("switched-off", problem, "Remove that rule, or narrow it.")
            if value.get("amp.dangerouslyAllowAll") is True:
                problem = f"{file} sets amp.dangerouslyAllowAll, so a turn may skip the delegate."
                yield self.finding("switched-off", problem, "Remove that setting.")
