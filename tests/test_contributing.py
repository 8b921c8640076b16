"""The recipes of CONTRIBUTING.md for a rule and a grammar. test_made_up_host.py has the third."""

import os
import re
import subprocess

import pytest

from acp_core.programs.catalogue import Catalogue
from acp_core.rules.examples import failures_of
from acp_core.rules.reading import RuleFile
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
    (copy / "tests/effects/cases").mkdir(parents=True)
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

    def run(start):
        (line,) = (line for line in LINES if line.startswith(start))
        return subprocess.check_output(line, shell=True, cwd=copy, env=env, text=True)

    return run


def test_the_rule_is_in_force(shell):
    assert "ships.sink (ask)" in shell("acp policy explain")


def test_the_rule_gets_its_examples_right(tmp_path):
    pack = tmp_path / "ships.toml"
    pack.write_text(FILES["contract/packs/ships.toml"])
    (rule,) = RuleFile(str(pack), is_pack=True).rules
    assert list(failures_of(rule, Catalogue())) == []


def test_the_grammar_gives_the_effects_of_its_case(shell):
    _, *effects = FILES["tests/effects/cases/ships.txt"].splitlines()
    files = re.findall(r"^file\t.*/(.*)\t(.*)", shell("acp try --effects"), re.MULTILINE)
    assert sorted(f"{use} {name}" for name, use in files) == effects


def test_the_recipes_name_tests_that_exist():
    named = re.findall(r"tests/\S+\.py", "\n".join(LINES))
    assert named
    assert [path for path in named if not (ROOT / path).exists()] == []
