"""Cursor, from documents and users' reports."""

from collections.abc import Iterator
from typing import Any, ClassVar

from acp_core.install.findings import Finding
from acp_core.install.hosts.base import Entry, FlatHost, dig, expect, members
from acp_core.install.jsonc import JsonPath
from acp_core.install.places import Machine, Place
from acp_core.install.setup import Setup


class Cursor(FlatHost):
    agent = "cursor"
    default_timeout_ms = 60_000
    tolerates = frozenset({"comments"})
    base_keys: ClassVar[dict[str, Any]] = {"version": 1}
    loads_other_settings = ("user", "project", "managed")

    def fields(self, setup: Setup, place: Place, event: str) -> dict[str, Any]:
        fields = super().fields(setup, place, event)
        del fields["type"]
        closes = setup.closes(place, event) and self.events.get(event) == "pre_tool"
        return fields | ({"failClosed": True} if closes else {})

    def notices(self, place: Place, *, changed: bool) -> list[str]:
        trust = " Trust the workspace when Cursor asks." if place.scope == "project" else ""
        return [f"Cursor support is unverified. Restart cursor-agent to load the hook.{trust}"]

    def mistakes(self, value: dict[str, Any]) -> Iterator[tuple[JsonPath, str]]:
        yield from expect(value, ("hooks",), dict)
        yield from expect(value, ("version",), float)
        for event, _ in members(value.get("hooks"), dict):
            yield from expect(value, ("hooks", event), list)
        for _, path, fields, _ in self.listed(value):
            if not isinstance(dig(fields, "command") or dig(fields, "prompt"), str):
                yield path, "needs a command of its own, not a nested list of hooks"
            yield from expect(value, (*path, "timeout"), float)

    def switches(self, machine: Machine, entries: list[Entry]) -> Iterator[Finding]:
        for file in dict.fromkeys(entry.place.file for entry in entries):
            for link in filter(lambda path: path.is_symlink(), (file, file.parent)):
                problem = f"{link} is a symbolic link, and Cursor is reported to load no hook then."
                yield self.finding("dropped", problem, "Replace the link with what it points to.")


host = Cursor()
