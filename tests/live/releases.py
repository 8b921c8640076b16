"""Installing the agents from npm and PyPI.

An npm package's install script runs in isolation, like the agents. From PyPI only wheels are taken.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest

from acp_contract._claims import RELEASES
from acp_contract._settings import SETTINGS
from acp_core.live.isolation import Isolation
from acp_core.live.stage import Build, put

NODE = 22  # Qwen Code needs it
BY_ID = {re.sub(r"\W+", "-", each["name"].lower()).strip("-"): each for each in RELEASES}
PROVED = [name for name, release in BY_ID.items() if release["proves"]]
# These also run the tests that go into detail. The table and test_everyday.py run on all.
IN_DETAIL = ["claude-code", "codex", "gemini-cli", "copilot-cli", "qwen-code"]
IN_DETAIL += ["opencode-1", "opencode-2"]
# For a part that is the same in every host: one host with a command hook, and one with a plugin.
ONE_OF_EACH_KIND = ["claude-code", "opencode-2"]
UV = [sys.executable, "-m", "uv", "--quiet", "--no-config"]
UNPACK = """
const [from, to] = process.argv.slice(1);
fs.writeFileSync(to, zlib.brotliDecompressSync(fs.readFileSync(from)), { mode: 0o755 });
"""
_ONE_AT_A_TIME = threading.Lock()


def claims(release, ability):
    return ability not in BY_ID[release]["unclaimed"]


def from_conda_forge(prefix, package, otherwise):
    """Install a package into `prefix`, unless it is there. `otherwise` says how to do without."""
    with _ONE_AT_A_TIME:
        if not (prefix / "bin").is_dir():
            if not shutil.which("micromamba"):
                raise pytest.UsageError(f"{otherwise}, or install micromamba")
            create = ["micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge"]
            subprocess.run([*create, package], check=True)
    return prefix / "bin"


def node_folder(top):
    """The folder of a Node that is new enough: the one on PATH, or else conda-forge's."""
    own = top / "node/bin"
    if (found := shutil.which("node")) and not own.is_dir():
        asked = "process.execPath + ' ' + parseInt(process.versions.node)"
        path, major = subprocess.check_output([found, "-p", asked], text=True).rsplit(None, 1)
        if int(major) >= NODE:
            return Path(path).parent
    return from_conda_forge(own.parent, f"nodejs={NODE}", f"put Node {NODE} or later on PATH")


def python_of(top, version):
    """The interpreter of a version: the one that uv finds, or else conda-forge's."""
    find = [*UV, "python", "find", "--system", "--no-python-downloads", version]
    found = subprocess.run(find, capture_output=True, text=True, check=False)
    if found.returncode == 0:
        return found.stdout.strip()
    otherwise = f"put Python {version} on PATH"
    return from_conda_forge(top / f"python{version}", f"python={version}", otherwise) / "python"


def install(top, node, release, wanted):
    """`wanted` is a version or a tag. Returns the build."""
    package, from_npm = release["package"], release["registry"] == "npm"
    version = wanted
    if not wanted[0].isdigit():
        version = tagged_on_npm(node, package, wanted) if from_npm else newest_on_pypi(release)
    prefix = top / f"{package.strip('@').replace('/', '-')}-{version}"
    if release["program"]:
        program = prefix / "node_modules" / package / release["program"]
    else:
        folder = "node_modules/.bin" if from_npm else "bin"
        program = prefix / folder / SETTINGS[release["agent"]]["program"]
    if not (prefix / "complete").exists():
        if from_npm:
            install_from_npm(prefix, node, package, version)
        else:
            python = python_of(top, release["python"])
            install_from_pypi(prefix, python, release, version)
        if release["brotli"]:
            subprocess.run([node / "node", "-e", UNPACK, f"{program}.br", program], check=True)
        (prefix / "complete").touch()
    return Build(release["agent"], program, node / "node", version)


def with_node(node):
    return {**os.environ, "PATH": f"{node}{os.pathsep}{os.environ['PATH']}"}


def tagged_on_npm(node, package, tag):
    asked = ["npm", "view", f"{package}@{tag}", "version", "--json"]
    return json.loads(subprocess.check_output(asked, env=with_node(node)))


def install_from_npm(prefix, node, package, version):
    env = with_node(node)
    fetch = ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
    fetch += ["--prefix", prefix, f"{package}@{version}"]
    subprocess.run(fetch, env=env, check=True, stdout=subprocess.DEVNULL)
    bare = {"PATH": f"{node}:/usr/bin:/bin", "HOME": str(prefix)}
    argv = [shutil.which("npm", path=env["PATH"]), "rebuild", "--offline", package]
    with tempfile.TemporaryFile() as log:
        isolated = Isolation(prefix).started(argv, bare, prefix, subprocess.DEVNULL, log.fileno())
        with isolated as (process, _):
            status = process.wait(300)
        log.seek(0)
        assert status == 0, log.read().decode()


def pips_index():
    """The arguments that send uv to the index that pip is set to use, which uv does not read."""
    asked = [sys.executable, "-m", "pip", "config", "get", "global.index-url"]
    url = os.environ.get("PIP_INDEX_URL")
    url = url or subprocess.run(asked, capture_output=True, text=True, check=False).stdout.strip()
    return ["--default-index", url] if url else []


def newest_on_pypi(release):
    resolve = [*UV, "pip", "compile", "-", "--no-deps", "--only-binary=:all:", *pips_index()]
    resolve += ["--python-version", release["python"]]
    resolve.remove("--quiet")
    pinned = subprocess.check_output(resolve, input=release["package"], text=True)
    return re.search(r"^[\w.-]+==(\S+)", pinned, re.MULTILINE)[1]


def install_from_pypi(prefix, python, release, version):
    subprocess.run([*UV, "venv", "--clear", "--python", python, prefix], check=True)
    fetch = [*UV, "pip", "install", "--python", prefix, "--only-binary=:all:", *pips_index()]
    if prefix.is_relative_to(Path.home()):  # read-only to the agent, which would compile each time
        fetch.append("--compile-bytecode")
    if without := release["without"]:
        fetch += ["--excludes", put(prefix / "left-out.txt", "\n".join(without))]
    wanted = f"{release['package']}[{','.join(release['extras'])}]=={version}"
    subprocess.run([*fetch, wanted], check=True)
