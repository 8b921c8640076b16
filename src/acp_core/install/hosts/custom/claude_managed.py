"""The sources of Claude Code's managed settings, of which the file that we write is the lowest.

The order and the rules are those of `resolveSettings` in its SDK, 0.3.358.
"""

import getpass
import plistlib
import sys
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from acp_core.install import files
from acp_core.install.errors import SetupError
from acp_core.install.hosts.off_switches import Layer, read_settings
from acp_core.install.jsonc import Document
from acp_core.install.settings_paths import Machine

BEHAVIOR = "managedSourcesBehavior"
_PROFILE = "com.anthropic.claudecode.plist"
_REGISTRY_KEY = r"SOFTWARE\Policies\ClaudeCode"
# These say how sources combine, and do not make a source count as present.
_NOT_SETTINGS = (BEHAVIOR, "wslInheritsWindowsSettings")


def layers(machine: Machine) -> list[Layer]:
    """Return the managed settings that are in force, the weakest first."""
    file = machine.place("claude", "managed").file
    drop_ins = sorted(file.with_name("managed-settings.d").glob("[!.]*.json"))
    higher = _higher_sources(machine)
    if higher and higher[-1].get(BEHAVIOR) != "merge":
        return higher[-1:]
    return [Layer("managed", path, read_settings(path)) for path in (file, *drop_ins)] + higher


def _higher_sources(machine: Machine) -> list[Layer]:
    """Return the device management and server-managed settings that are present, in that order."""
    device = _profiles(machine) if machine.platform == "darwin" else _registry()
    found = [layer for layer in device if _is_present(layer.value)][:1]
    # The server is never asked. This is Claude Code's copy of its last answer.
    cache = machine.user_folder("claude") / "remote-settings.json"
    if _is_present(value := read_settings(cache)):
        found.append(Layer("managed", cache, value))
    return found


def _is_present(value: dict[str, Any]) -> bool:
    """Return whether a source sets anything, and so outranks the sources below it."""
    return any(key not in _NOT_SETTINGS and not _is_empty(each) for key, each in value.items())


def _is_empty(value: object) -> bool:
    return isinstance(value, dict) and all(map(_is_empty, value.values()))


def _profiles(machine: Machine) -> list[Layer]:
    """Return the user's macOS profile and then the device's. The first that is present counts."""
    folder = machine.root / "Library/Managed Preferences"
    found = []
    for path in (folder / getpass.getuser() / _PROFILE, folder / _PROFILE):
        try:
            value = plistlib.loads(files.read(path) or b"")
        except (SetupError, ValueError, ExpatError):
            continue
        if isinstance(value, dict):
            found.append(Layer("managed", path, value))
    return found


def _registry() -> list[Layer]:
    """Return the policy in the Windows registry, under the name of its key."""
    if sys.platform != "win32":
        return []
    import winreg

    try:
        with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, _REGISTRY_KEY) as key:
            text = str(winreg.QueryValueEx(key, "Settings")[0])
        return [Layer("managed", Path("HKLM", _REGISTRY_KEY), Document(text.encode()).value)]
    except (OSError, SetupError, ValueError):
        return []
