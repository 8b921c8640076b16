"""Cline CLI 3.0.76, which has one timeout for all hooks, and follows no link to a script."""

import math
from collections.abc import Iterator

from acp_core.install.findings import Finding
from acp_core.install.hosts.entry import Entry
from acp_core.install.hosts.host import Host
from acp_core.install.settings_paths import Machine


class Cline(Host):
    """Adds the fixed timeout, and the scripts that Cline passes over."""

    def timeout_ms(self, entry: Entry) -> float:
        """Cline neither waits for nor stops the hook of an event that is not about a tool."""
        return self.max_timeout_ms if entry.event in self.events else math.inf

    def switch_findings(self, machine: Machine, entries: list[Entry]) -> Iterator[Finding]:
        yield from super().switch_findings(machine, entries)
        for entry in entries:
            script = entry.place.file.with_stem(entry.event)
            if script.is_symlink():
                problem = f"{script} is a symbolic link, and Cline runs none."
                yield self.finding("switched-off", problem, "Replace it with a copy of the file.")
