"""The data for docs/cli.md, read from the commands themselves.

The commands import generated modules, and those on disk may be stale or missing. So another
process imports them from a temporary copy of the packages, which has the newly rendered modules.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

_PACKAGE_FOLDERS = ("src", "adapters", "generated")
# A word of a help text that is code: a pattern in quotes, an option, a variable or ~/.
_CODE = re.compile(r"`[^`]*`|'[^' ]*\*[^' ]*'|(?<![\w-])--[a-z][\w-]*|\b[A-Z]+_[A-Z_]+\b|~/")


def describe(root: Path, rendered: dict[str, str]) -> dict[str, Any]:
    """Return the commands as they will be once the files in `rendered` are written."""
    with TemporaryDirectory() as copy:
        for package in ("src/acp_core", "adapters/acp_adapters"):
            shutil.copytree(root / package, Path(copy, package))
        for path, text in rendered.items():
            if path.startswith(_PACKAGE_FOLDERS):
                Path(copy, path).parent.mkdir(parents=True, exist_ok=True)
                Path(copy, path).write_text(text, encoding="utf-8")
        search_path = os.pathsep.join(str(Path(copy, folder)) for folder in _PACKAGE_FOLDERS)
        printed = subprocess.check_output(
            [sys.executable, "-B", "-P", Path(__file__).with_name("describe_cli.py")],
            env=os.environ | {"PYTHONPATH": search_path},
        )
    description: dict[str, Any] = json.loads(printed)
    return description


def markdown(text: str) -> str:
    """Return a help text as Markdown, with its options and variables set as code."""
    text = _CODE.sub(lambda match: "`" + match[0].strip("`'") + "`", text)
    return " ".join(text.split())


def option_markdown(text: str) -> str:
    """Return an option's help as Markdown, with click's note on its default and range in words."""
    text, _, note = text.partition("  [")
    note = re.sub(r"(\d+)<=x<=(\d+)", r"from \1 to \2", note.removesuffix("]"))
    note = re.sub(r"x>=(\d+)", r"at least \1", note)
    if not note:
        return markdown(text)
    return f"{markdown(text)} {note[0].upper()}{note[1:]}."
