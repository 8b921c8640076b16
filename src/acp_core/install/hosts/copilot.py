"""GitHub Copilot CLI 1.0.102."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

from acp_contract._settings import SETTINGS
from acp_core.install.findings import Finding
from acp_core.install.hosts.base import Entry, FlatHost, dig, expect, last_set, members, read_json
from acp_core.install.jsonc import JsonPath
from acp_core.install.places import Machine, Place
from acp_core.install.setup import Setup

_PROJECT_SETTINGS = (".github/copilot", ".claude")


class Copilot(FlatHost):
    agent = "copilot"
    timeout_key = "timeoutSec"
    command_keys = ("bash", "command", "powershell")
    default_timeout_ms = 30_000
    base_keys: ClassVar[dict[str, Any]] = {"version": 1}
    loads_other_settings = ("project",)

    def shell(self) -> str:
        return "bash"

    def fields(self, setup: Setup, place: Place, event: str) -> dict[str, Any]:
        rescue = None
        if SETTINGS[self.agent]["register"].get(event) == "pre_tool":
            # Any exit code but 0 blocks a call, and the model never reads stderr.
            deny = {"permissionDecision": "deny", "permissionDecisionReason": setup.message(place)}
            rescue = (json.dumps(deny), 2) if setup.closes(place, event) else ("{}", 0)
        shell = "powershell" if setup.windows else "bash"
        timeout = super().fields(setup, place, event)[self.timeout_key]
        return {"type": "command", shell: setup.line(place, event, rescue), "timeoutSec": timeout}

    def notices(self, place: Place, *, changed: bool) -> list[str]:
        return ["Copilot runs a project's hooks only once you trust it."] * (
            place.scope == "project"
        )

    def mistakes(self, value: dict[str, Any]) -> Iterator[tuple[JsonPath, str]]:
        yield from expect(value, ("hooks",), dict)
        for event, _ in members(value.get("hooks"), dict):
            yield from expect(value, ("hooks", event), list)
        for _, path, _, _ in self.listed(value):
            yield from expect(value, path, dict)
            yield from expect(value, (*path, self.timeout_key), float)

    def switches(self, machine: Machine, entries: list[Entry]) -> Iterator[Finding]:
        home = machine.place(self.agent, "user").file.parents[1]
        tops = [place.project for place in machine.project_places(self.agent) if place.project]
        paths = [home / "config.json", home / "settings.json"]
        paths += [
            top / folder / name
            for top in tops
            for folder in _PROJECT_SETTINGS
            for name in ("settings.json", "settings.local.json")
        ]
        layers = [(path, read_json(path)) for path in paths]
        own = [(file, read_json(file)) for file in {entry.place.file for entry in entries}]
        below_policy = any(entry.place.scope != "managed" for entry in entries)
        for applies in (*([layer] for layer in own), layers if below_policy else []):
            file, off = last_set(applies, "disableAllHooks")
            if off is True:
                problem = f"{file} sets disableAllHooks."
                yield self.finding("switched-off", problem, "Remove disableAllHooks from it.")
        trusted = [
            Path(str(folder)).resolve()
            for _, value in layers[:2]
            for _, folder in members(dig(value, "trustedFolders"), list)
        ]
        for top in {entry.place.project for entry in entries if entry.place.project}:
            if not any(map(top.resolve().is_relative_to, trusted)):
                problem = f"Copilot loads no hook of {top}, which is not trusted."
                fix = "Start `copilot` there, and have it remember that you trust the folder."
                yield self.finding("untrusted", problem, fix)


host = Copilot()
