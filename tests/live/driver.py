"""The parts of a host's `live` section that only the tests of the host table use."""

import shlex

from acp_adapters.samples import Action
from acp_adapters.templates import as_string, fill
from acp_contract._live import LIVE
from acp_core.live.driver import Driver


def offers(agent, feature):
    """Whether an agent has `mcp`, `delegate`, `resumes`, `dialog` or `off_switch`."""
    live = LIVE[agent]
    modes = {row["when"] for row in (*live["arguments"], *live["environment"])}
    return feature in live["calls"] or feature in modes or bool(live.get(feature))


class FullDriver(Driver):
    """A driver that can make every kind of call, switch hooks off, and probe for an ability."""

    @property
    def dialog(self):
        """Words of the agent's permission dialog."""
        return self._description["dialog"]

    @property
    def approval_keys(self):
        """The keys that approve one call in the permission dialog."""
        return self._description["approval_keys"].encode()

    @property
    def trust_dialog(self):
        """Words of the dialog that asks whether to trust the project, if there is one."""
        return self._description["trust_dialog"]

    @property
    def types_prompt_after(self):
        """Words that the terminal UI shows once the prompt can be typed, if it must be typed."""
        return self._description["types_prompt_after"]

    def gated(self, command):
        """Return a shell call that the host asks about when its prompts are on."""
        name = "gated" if "gated" in self._description["calls"] else "shell"
        return self._call(name, command=command)

    def write(self, path, text):
        patch = Action("write", path, text).as_patch()
        return self._call("write", path=path, text=text, patch=patch)

    def read(self, path):
        if "read" not in self._description["calls"]:
            return self.shell(f"cat {shlex.quote(path)}")
        return self._call("read", path=path, quoted_path=shlex.quote(path))

    def mcp(self, tool, arguments, server="demo"):
        return self._call("mcp", server=server, tool=tool, arguments=arguments)

    def delegate(self, prompt):
        """Return the calls that start a subagent and wait for it."""
        return [
            self._filled(call, prompt=prompt) for call in self._description["calls"]["delegate"]
        ]

    def off_switch(self, names):
        """Return the file with which a project does all it can to turn hooks off, and its text.

        `names` has the name of each hook, or its command if it has none.
        """
        switch = self._description["off_switch"]
        return switch["file"], as_string(fill(switch["content"], hook_names=names))

    def probes(self, word, command):
        """Return, for abilities that are not claimed, the event and the reply that come closest.

        `word` is the text to carry, and `command` that of a rewrite. In the place of a reply there
        may be the source of a file, and in the place of the event its path below the home folder.
        """
        probes = {}
        for ability, probe in self._description["probes"].items():
            where, what = ("event", "reply") if "event" in probe else ("file", "text")
            probes[ability] = (probe[where], fill(probe[what], word=word, command=command))
        return probes
