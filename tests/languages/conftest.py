"""`nox -s languages`. Everything is built in a copy of the checkout, which stays clean."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.hooks import SCRIPTS
from tests.support import ROOT

BUILT = shutil.ignore_patterns(
    "node_modules", "target", "dist", "*lock.json", "*.lock", "__pycache__", "guard"
)


class Tree:
    def __init__(self, root):
        self.root = root
        for folder in ("contract", "adapters", "src", "templates", "generated", "examples"):
            shutil.copytree(ROOT / folder, root / folder, ignore=BUILT)
        shutil.copy(ROOT / "README.md", root)
        shutil.copytree(Path(__file__).with_name("echo"), root / "echo")
        self.env = {**os.environ, "PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}

    def attempt(self, line, folder=".", stdin=""):
        options = {"cwd": self.root / folder, "env": self.env, "text": True, "timeout": 900}
        return subprocess.run(line, shell=True, input=stdin, capture_output=True, **options)

    def run(self, line, folder=".", stdin=""):
        done = self.attempt(line, folder, stdin)
        assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
        return done.stdout


@pytest.fixture(scope="session")
def tree(tmp_path_factory):
    """The copy, with Node's tools installed, and the npm package as a user would get it."""
    missing = [tool for tool in ("node", "npm", "go", "cargo", "jq") if not shutil.which(tool)]
    if missing:
        pytest.exit(f"not on PATH: {', '.join(missing)}. .ci/run installs them.", 1)
    tree = Tree(tmp_path_factory.mktemp("tree"))
    tree.run("npm pack ../../generated/typescript && npm install ./acp-contract-*.tgz", "echo/node")
    return tree
