"""Claude Code 2.1.358."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from acp_core.install.findings import Finding
from acp_core.install.hosts.base import Entry, Host, dig, expect, last_set, members
from acp_core.install.jsonc import JsonPath
from acp_core.install.places import Machine, Place
from acp_core.install.setup import Setup

# One bad value for any setting drops the whole file. These are the ones that people edit most.
_TYPES: dict[JsonPath, type] = {
    **{(key,): dict for key in ("env", "permissions", "statusLine", "enabledPlugins", "sandbox")},
    **{(key,): str for key in ("model", "apiKeyHelper", "outputStyle")},
    **{(key,): bool for key in ("disableAllHooks", "includeCoAuthoredBy", "alwaysThinkingEnabled")},
    **{("permissions", key): list for key in ("allow", "ask", "deny", "additionalDirectories")},
    ("cleanupPeriodDays",): float,
}
_MODES = ("default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions")


class Claude(Host):
    agent = "claude"
    tolerates = frozenset({"a byte order mark"})

    def fields(self, setup: Setup, place: Place, event: str) -> dict[str, Any]:
        fields = super().fields(replace(setup, windows=False), place, event)
        # On Windows its shell is Git Bash or PowerShell, whichever it finds. `args` skips both.
        if setup.windows:
            program, *args = setup.argv(place, event)
            fields |= {"command": program, "args": args}
        # On a result the switch hides nothing.
        if setup.closes(place, event) and self.events.get(event) == "pre_tool":
            fields["onFailure"] = "block"
        return fields

    def argv_of(self, fields: dict[str, Any], place: Place) -> list[str] | None:
        argv = [str(fields.get("command")), *(str(a) for _, a in members(fields.get("args"), list))]
        ours = argv[0] == "acp-claude-hook" or "acp_core.hook" in argv
        return argv if ours and "--installed" in argv else super().argv_of(fields, place)

    def invocation(self, entry: Entry) -> list[str]:
        return entry.argv if "args" in entry.fields else super().invocation(entry)

    def shell(self) -> str:
        return "/bin/sh"

    def mistakes(self, value: dict[str, Any]) -> Iterator[tuple[JsonPath, str]]:
        yield from super().mistakes(value)
        for path, kind in _TYPES.items():
            yield from expect(value, path, kind)
        if dig(value, "permissions", "defaultMode") not in (None, *_MODES):
            yield ("permissions", "defaultMode"), f"must be one of {', '.join(_MODES)}"

    def switches(self, machine: Machine, entries: list[Entry]) -> Iterator[Finding]:
        local = [
            p.file.with_name("settings.local.json") for p in machine.project_places(self.agent)
        ]
        layers = self.layers(machine, *local)
        # Only the administrator's own disableAllHooks stops a managed hook.
        switches = {"disableAllHooks": layers[-1:]}
        if any(entry.place.scope != "managed" for entry in entries):
            switches = {"disableAllHooks": layers, "allowManagedHooksOnly": layers[-1:]}
        for key, applies in switches.items():
            file, value = last_set(applies, key)
            if value is True:
                yield self.finding("switched-off", f"{file} sets {key}.", f"Remove {key} from it.")


host = Claude()
