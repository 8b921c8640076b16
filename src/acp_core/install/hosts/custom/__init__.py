# Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit.
"""What the `install` section of some hosts cannot say. It names its module under `custom`."""

from acp_core.install.hosts.custom.amp import Amp
from acp_core.install.hosts.custom.claude import Claude
from acp_core.install.hosts.custom.cline import Cline
from acp_core.install.hosts.custom.codex import Codex
from acp_core.install.hosts.custom.cursor import Cursor
from acp_core.install.hosts.custom.gemini import Gemini
from acp_core.install.hosts.custom.goose import Goose
from acp_core.install.hosts.custom.grok import Grok
from acp_core.install.hosts.custom.hermes import Hermes
from acp_core.install.hosts.custom.kimi import Kimi
from acp_core.install.hosts.custom.pi import Pi
from acp_core.install.hosts.custom.vibe import Vibe
from acp_core.install.hosts.host import Host

HOST_CLASSES: dict[str, type[Host]] = {
    "claude": Claude,
    "codex": Codex,
    "gemini": Gemini,
    "amp": Amp,
    "cursor": Cursor,
    "grok": Grok,
    "pi": Pi,
    "kimi": Kimi,
    "hermes": Hermes,
    "vibe": Vibe,
    "goose": Goose,
    "cline": Cline,
}
"""For each host that has a module here, the subclass that the installer uses for it."""
