"""The recipes of CONTRIBUTING.md for a rule and a grammar. test_made_up_host.py has the third."""

import os
import re
import shutil
import subprocess

import pytest

from tests.checkouts import copy_checkout, generate
from tests.hooks import SCRIPTS
from tests.support import ROOT, blocks

PAGE = (ROOT / "CONTRIBUTING.md").read_text("utf-8")
FILES = dict(re.findall(r"Save \w+ as\s`(.*?)`:\n\n```\w+\n(.*?)```", PAGE, re.DOTALL))
LINES = "".join(blocks("CONTRIBUTING.md", "sh")).splitlines()


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    """Runs the recipes' line that starts with some words, in a checkout that has their files."""
    copy = copy_checkout(tmp_path_factory.mktemp("checkout"))
    shutil.copytree(ROOT / "tests", copy / "tests", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", copy)
    assert len(FILES) == 3
    for path, text in FILES.items():
        (copy / path).write_text(text)
    assert generate(copy, "--write").returncode == 0
    env = {
        "HOME": str(tmp_path_factory.mktemp("home")),
        "PATH": f"{SCRIPTS}:/usr/bin:/bin",
        "PYTHONPATH": os.pathsep.join(
            str(copy / each) for each in ("src", "adapters", "generated")
        ),
    }

    def run(start, more=""):
        (line,) = (line for line in LINES if line.startswith(start))
        return subprocess.check_output(line + more, shell=True, cwd=copy, env=env, text=True)

    return run


def test_the_rule_is_in_force_and_passes_its_tests(shell):
    assert "ships.sink (ask)" in shell("acp policy explain")
    assert "3 passed" in shell("pytest -q tests/rules", " -k ships")


def test_the_grammar_is_used_and_passes_its_tests(shell):
    shown = shell("acp try --effects")
    assert re.search(r"README.md\s+read", shown)
    assert re.search(r"out.txt\s+write", shown)
    assert "PASSED tests/effects/test_cases.py" in shell("pytest -q tests/effects", " -rp")
