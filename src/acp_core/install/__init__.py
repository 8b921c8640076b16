"""Writing hook entries into the agents' settings, removing them, and proving that they work.

`acp install`, `acp doctor` and `acp uninstall` call these functions. See docs/products.md.
"""

from acp_core.install.api import doctor, install, uninstall
from acp_core.install.errors import IncompleteError, SetupError
from acp_core.install.findings import Finding
from acp_core.install.results import Changes, Checked, Engine, FileResult, Pause, Report, Server

__all__ = [
    "Changes",
    "Checked",
    "Engine",
    "FileResult",
    "Finding",
    "IncompleteError",
    "Pause",
    "Report",
    "Server",
    "SetupError",
    "doctor",
    "install",
    "uninstall",
]
