"""opencode 1.19.5 and 2.2.5."""

import os
from collections.abc import Iterator

from acp_core.install import lines
from acp_core.install.findings import Finding
from acp_core.install.hosts.base import Entry, members, read_json
from acp_core.install.hosts.plugin import PluginHost
from acp_core.install.places import Machine, Place


class Opencode(PluginHost):
    agent = "opencode"

    def notices(self, place: Place, *, changed: bool) -> list[str]:
        return ["Restart opencode, and in version 2 its service, to load the plugin."] * changed

    def switches(self, machine: Machine, entries: list[Entry]) -> Iterator[Finding]:
        if os.environ.get("OPENCODE_PURE", "").lower() in ("1", "true"):
            problem = "OPENCODE_PURE is set, so opencode 1 loads no plugin."
            yield self.finding("switched-off", problem, "Unset it.")
        folders = [machine.place(self.agent, "user").file.parents[1]]
        for top in (machine.cwd, *machine.cwd.parents):
            folders += [top, top / ".opencode"]
        for file in (f / name for f in folders for name in ("opencode.json", "opencode.jsonc")):
            config = read_json(file)
            for key in ("plugins", "plugin"):
                for _, name in members(config.get(key), list):
                    if name == "-*" or str(name).startswith(f"-{lines.MARK}."):
                        problem = f"{file} lists {name} under {key}, which opencode 2 obeys."
                        yield self.finding("switched-off", problem, "Remove it from that list.")


host = Opencode()
