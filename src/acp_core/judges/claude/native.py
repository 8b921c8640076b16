"""Whether Claude Code runs the hooks of a file itself, so that we need not.

A wrong yes would switch a guard off, and a wrong no only runs it twice. So any doubt is a no.
"""

from __future__ import annotations

import glob
import os
import subprocess
import sys

from acp_adapters.custom.claude_payloads import AGENT
from acp_adapters.payload import ParsedPayload
from acp_contract._settings import SETTINGS
from acp_core.judges import JudgeError
from acp_core.judges.claude.hooks import (
    PROJECT_VARIABLE,
    SETTINGS_NAMES,
    config_folder,
    installed_names,
    read_settings,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from acp_contract import ToolCallEvent
    from acp_core.judges.claude.hooks import Hooks

_SWITCHES = ("disableAllHooks", "allowManagedHooksOnly", "strictPluginOnlyCustomization")
_FLAGS_ON_SETTINGS = (b"--setting", b"--bare", b"--plugin-dir", b"--safe-mode", b"--restricted")
_TYPES: dict[str, Any] = {
    "object": dict,
    "list": list,
    "string": str,
    "boolean": bool,
    "number": int | float,
}


def is_from_claude_code(event: ToolCallEvent) -> bool:
    """Return whether Claude Code sent the event. A test or a replay has another session."""
    session = event.meta.session_id
    is_running = session is not None and session == os.environ.get("CLAUDE_CODE_SESSION_ID")
    return event.meta.agent == AGENT and is_running


def claude_code_loads(hooks: Hooks) -> bool:
    """Return whether the Claude Code that started this process has loaded the hooks' file."""
    project = os.environ.get(PROJECT_VARIABLE)
    if not hooks.file or not project or hooks.mistakes or not _has_usual_settings():
        return False
    own = [os.path.join(config_folder(), SETTINGS_NAMES[0])]
    own += [os.path.join(project, ".claude", name) for name in SETTINGS_NAMES]
    file, managed = os.path.realpath(hooks.file), _managed_files()
    try:
        settings = [_accepted(each) for each in (*own, *managed, file) if os.path.exists(each)]
    except JudgeError:
        return False
    if any(each.get(switch) for each in settings for switch in _SWITCHES):
        return False
    if file in map(os.path.realpath, own):
        return True
    if file in map(os.path.realpath, managed):
        # Settings from a server replace this file, and nothing here need show that.
        return hooks.has_our_entry
    root = hooks.plugin_root
    if root is None or file != os.path.realpath(os.path.join(root, "hooks", "hooks.json")):
        return False
    enabled = {k: v for each in settings[:-1] for k, v in each.get("enabledPlugins", {}).items()}
    return any(enabled.get(name) is True for name in installed_names(root))


def _managed_files() -> list[str]:
    """Return the files in which an administrator's settings may be."""
    main = SETTINGS[AGENT]["managed"].get(sys.platform, SETTINGS[AGENT]["managed"]["linux"])
    parts = sorted(glob.glob(f"{main.removesuffix('.json')}.d/*.json"))
    return [main, *parts, os.path.join(config_folder(), "remote-settings.json")]


def _accepted(file: str) -> dict[str, Any]:
    """Return the settings in a file. Raises `JudgeError` if Claude Code would drop them."""
    from acp_contract._install import INSTALL

    settings = read_settings(file, strict=True)
    for path, kind in INSTALL[AGENT]["setting_types"].items():
        value = ParsedPayload(settings).look_up(path)
        fits = isinstance(value, _TYPES[kind]) if isinstance(kind, str) else value in kind
        if not fits and (value is not None or path in settings):
            raise JudgeError(f"{file}: {path} has a wrong value")
    return settings


def _has_usual_settings() -> bool:
    """Return whether Claude Code was started with no flag that changes which settings it loads.

    Return False if its command line cannot be read.
    """
    pid = os.environ.get("CLAUDE_PID", "")
    if not pid.isdecimal() or os.name != "posix":
        return False
    try:
        if sys.platform == "linux":
            with open(f"/proc/{pid}/cmdline", "rb") as file:
                line = file.read()
        else:
            line = subprocess.check_output(["/bin/ps", "-ww", "-o", "args=", "-p", pid])
    except (OSError, subprocess.CalledProcessError):
        return False
    return bool(line) and not any(flag in line for flag in _FLAGS_ON_SETTINGS)
