"""A plugin as it is installed: our entries as JSON, then the code that runs them."""

import hashlib
import json
import re
from importlib.resources import files
from typing import Any

from acp_contract._install import INSTALL
from acp_core import remedies
from acp_core.install.errors import SetupError
from acp_core.install.names import MARK
from acp_core.runtime.settings import DEFAULT_NAME

_HEADER = f"// {MARK}: written by `acp install`. Do not edit it: run that command again."
# The settings, then the code under its digest. Installed plugins depend on this form.
_FORM = re.compile(r"const SETTINGS = (\{.*?\n\});\n// sha256:(\w+)\n(.*)", re.DOTALL)


def written(agent: str, hooks: dict[str, dict[str, Any]], guard: str = DEFAULT_NAME) -> bytes:
    """Return a host's plugin with one entry for each event in `hooks`."""
    names = ("plugin.js", INSTALL[agent]["plugin"])
    code = "\n".join(
        (files("acp_adapters") / "plugins" / name).read_text("utf-8") for name in names
    )
    rows = (f"  {json.dumps(event)}: [{json.dumps(fields)}]" for event, fields in hooks.items())
    settings = '{"hooks": {\n' + ",\n".join(rows) + "}\n}"
    header = remedies.for_guard(_HEADER, guard)
    return f"{header}\nconst SETTINGS = {settings};\n// sha256:{_digest(code)}\n{code}".encode()


def settings(data: bytes) -> dict[str, Any] | None:
    """Return the entries in a plugin, or None if the plugin is ours and has been damaged."""
    text = _text(data)
    if not text:
        return {}
    if f"// {MARK}:" not in text:
        raise SetupError("it is in the way, and acp install did not write it")
    found = _FORM.search(text)
    try:
        return dict(json.loads(found[1])) if found else None
    except ValueError:
        return None


def is_intact(data: bytes) -> bool:
    """Return whether a plugin has the form that we wrote, and code that matches its digest."""
    found = _FORM.fullmatch(_text(data).partition("\n")[2])
    return found is not None and found[2] == _digest(found[3]) and settings(data) is not None


def _text(data: bytes) -> str:
    """Return a plugin's text with LF line endings, since git may change those in a project."""
    return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


def _digest(code: str) -> str:
    return hashlib.sha256(code.strip().encode()).hexdigest()
