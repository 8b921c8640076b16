"""Which files hold credentials, and which ones give an agent instructions or code to run."""

import os
import re

from acp_contract._settings import SETTINGS
from acp_core.rules.sensitive import is_sensitive

__all__ = ["host_that_would_run", "is_memory", "is_sensitive"]

_MAX_BYTES = 1 << 20


def is_memory(path: str) -> bool:
    """Return whether an agent takes instructions from a path."""
    shared = ("AGENTS.md", "SKILL.md", ".agents", ".windsurfrules", ".clinerules")
    names = (name for each in SETTINGS.values() for name in each.get("instructions", ()))
    return any(f"/{name.lower()}/" in f"{path.lower()}/" for name in (*shared, *names))


def host_that_would_run(path: str, written: str, sources: list[str]) -> str | None:
    """Return the name of a host that would run code with no hook after a write to `path`.

    `written` is the text of the call, and `sources` are the files that it may copy there.
    """
    for settings in SETTINGS.values():
        for row in settings.get("runs_code_from", ()):
            if not any(f"/{folder}/" in f"{path.lower()}/" for folder in row["folders"]):
                continue
            texts = [written, *map(_text_of, sources)]
            for pattern in row["patterns"]:
                if any(re.search(pattern, text) for text in texts):
                    return str(settings["name"])
    return None


def _text_of(path: str) -> str:
    """Return the start of a file, or for a folder that of the skill in it."""
    file = f"{path}/SKILL.md" if os.path.isdir(path) else path
    if not os.path.isfile(file):
        return ""
    try:
        with open(file, encoding="utf-8-sig", errors="replace") as stream:
            return stream.read(_MAX_BYTES)
    except OSError:
        return ""
