"""Installing the agents from npm. Their install scripts run in isolation, like the agents."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from acp_contract._claims import RELEASES
from acp_contract._settings import SETTINGS
from acp_core.live.isolation import Isolation
from acp_core.live.stage import Build

NODE = 22  # Qwen Code needs it
BY_ID = {re.sub(r"\W+", "-", each["name"].lower()).strip("-"): each for each in RELEASES}
PROVED = [name for name, release in BY_ID.items() if release["proves"]]


def node_folder(top):
    """The folder of a Node that is new enough: the one on PATH, or else conda-forge's."""
    own = top / "node/bin"
    if (found := shutil.which("node")) and not own.is_dir():
        asked = "process.execPath + ' ' + parseInt(process.versions.node)"
        path, major = subprocess.check_output([found, "-p", asked], text=True).rsplit(None, 1)
        if int(major) >= NODE:
            return Path(path).parent
    if not own.is_dir():
        if not shutil.which("micromamba"):
            raise pytest.UsageError(f"put Node {NODE} or later on PATH, or install micromamba")
        create = ["micromamba", "create", "-y", "-q", "-p", own.parent, "-c", "conda-forge"]
        subprocess.run([*create, f"nodejs={NODE}"], check=True)
    return own


def install(top, node, release, wanted):
    """`wanted` is a version or a tag. Returns the build."""
    package = release["package"]
    env = {**os.environ, "PATH": f"{node}{os.pathsep}{os.environ['PATH']}"}
    version = wanted
    if not wanted[0].isdigit():
        asked = ["npm", "view", f"{package}@{wanted}", "version", "--json"]
        version = json.loads(subprocess.check_output(asked, env=env))
    prefix = top / f"{package.strip('@').replace('/', '-')}-{version}"
    if not (prefix / "complete").exists():
        fetch = ["npm", "install", "--ignore-scripts", "--prefix", prefix, f"{package}@{version}"]
        subprocess.run([*fetch, "--loglevel=error"], env=env, check=True, stdout=subprocess.DEVNULL)
        bare = {"PATH": f"{node}:/usr/bin:/bin", "HOME": str(prefix)}
        argv = [shutil.which("npm", path=env["PATH"]), "rebuild", "--offline", package]
        with tempfile.TemporaryFile() as log:
            isolated = Isolation(prefix).started(
                argv, bare, prefix, subprocess.DEVNULL, log.fileno()
            )
            with isolated as (process, _):
                status = process.wait(300)
            log.seek(0)
            assert status == 0, log.read().decode()
        (prefix / "complete").touch()
    program = prefix / "node_modules/.bin" / SETTINGS[release["agent"]]["program"]
    return Build(release["agent"], program, node / "node", version)
