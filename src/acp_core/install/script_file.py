"""Our entries as a shell script, for a host that runs the file that is named after an event.

One script holds the entries of all events, and runs the one whose name it was started under,
less the suffix. A copy of it is installed under the name of each event.
"""

import re
from typing import Any

from acp_core.install.errors import SetupError
from acp_core.install.names import MARK

_HEADER = (
    f"#!/bin/sh\n# {MARK}: written by `acp install`. Do not edit it: run that command again.\n"
)
_ROW = re.compile(r"^(\w+)\) exec (.*?) ;;$", re.MULTILINE | re.DOTALL)


def written(hooks: dict[str, dict[str, Any]]) -> bytes:
    """Return the script with one entry for each event in `hooks`."""
    rows = "".join(f"{event}) exec {fields['command']} ;;\n" for event, fields in hooks.items())
    return f'{_HEADER}name=${{0##*/}}\ncase "${{name%.*}}" in\n{rows}esac\n'.encode()


def is_ours(data: bytes) -> bool:
    return f"# {MARK}: written by".encode() in data


def settings(data: bytes) -> dict[str, Any]:
    """Return the entries in a script, in the form of a settings file."""
    if not data:
        return {}
    if not is_ours(data):
        raise SetupError("it is in the way, and acp install did not write it")
    rows = _ROW.findall(data.decode(errors="replace").replace("\r\n", "\n"))
    return {"hooks": {event: [{"command": command}] for event, command in rows}}


def is_intact(data: bytes) -> bool:
    """Return whether a script has the bytes that we would write for the entries in it."""
    hooks = settings(data).get("hooks", {})
    return data == written({event: entries[0] for event, entries in hooks.items()})
