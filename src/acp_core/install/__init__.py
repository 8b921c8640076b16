"""Writing hook entries into the agents' settings, removing them, and proving that they work.

`acp install`, `acp doctor` and `acp uninstall` call these functions. See docs/products.md.
"""

from acp_core.install.api import doctor, install, uninstall
from acp_core.install.errors import IncompleteError, SetupError
from acp_core.install.findings import Finding
from acp_core.install.results import (
    AgentStatus,
    Changes,
    Checked,
    Engine,
    FileResult,
    GuardStatus,
    Pause,
    Report,
    Server,
    Status,
)

__all__ = [
    "AgentStatus",
    "Changes",
    "Checked",
    "Engine",
    "FileResult",
    "Finding",
    "GuardStatus",
    "IncompleteError",
    "Pause",
    "Report",
    "Server",
    "SetupError",
    "Status",
    "doctor",
    "install",
    "uninstall",
]
