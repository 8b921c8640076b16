"""Amp's plugin API, 0.0.1790142911-g7618fb."""

from acp_core.install.hosts.plugin import PluginHost
from acp_core.install.places import Place


class AmpPlugin(PluginHost):
    agent = "amp-plugin"

    def notices(self, place: Place, *, changed: bool) -> list[str]:
        return [
            "No real turn has run through Amp's plugin. Restart Amp to load it, and with `amp -x` "
            "pass --plugin-ready-timeout."
        ]


host = AmpPlugin()
