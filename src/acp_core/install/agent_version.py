"""Reading an agent's version from the files that it was installed with, without running it."""

import json
import re
from pathlib import Path

from acp_contract._claims import RELEASES
from acp_core.install import files
from acp_core.install.errors import SetupError
from acp_core.install.json_values import dig

VERSION = re.compile(r"\d+\.\d+\.\d+(-[\w.]+)?", re.ASCII)


def read_version(agent: str, program: str) -> str | None:
    """Return the version of an agent's program, or None if its files do not say.

    Only the agent's own package counts: a wrapper or a version manager has a version of its own.
    """
    file = Path(program).resolve()
    stated = [file.name]  # as in Claude Code's versions/2.1.358
    for release in RELEASES:
        if release["agent"] == agent:
            read = _of_python_package if release["registry"] == "pypi" else _of_npm_package
            stated.append(read(file, release["package"]))
    return next(filter(VERSION.fullmatch, stated), None)


def _of_npm_package(file: Path, package: str) -> str:
    """Return the version of `package` if the file lies in it, or in its build for one platform."""
    for folder in file.parents:
        if "node_modules" not in folder.parent.parts:
            break
        try:
            manifest = json.loads(files.read(folder / "package.json") or b"{}")
        except (SetupError, ValueError, RecursionError):
            continue
        if _without_platform(str(dig(manifest, "name"))) == _without_platform(package):
            return str(dig(manifest, "version"))
    return ""


def _without_platform(package: str) -> str:
    return re.sub(r"-(linux|darwin|win32|windows)-.*", "", package)


def _of_python_package(file: Path, package: str) -> str:
    """Return the version of `package` if it installed the file into a virtual environment."""
    prefix = f"{package.replace('-', '_')}-"
    found = list(file.parent.parent.glob(f"lib/python*/site-packages/{prefix}*.dist-info"))
    return found[0].stem.removeprefix(prefix) if len(found) == 1 else ""
