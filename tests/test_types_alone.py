"""The distribution in generated/, by itself and beside the full package."""

import json
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.hooks import run
from tests.support import CASES, ROOT, blocks, shell
from tests.wheels import Environment, build_wheel

EVENT = CASES["claude", "PreToolUse-Bash"]["event"]
# Rule files are no part of the contract, so their schema ships with acp_core alone.
SCHEMAS = sorted(
    f for f in ROOT.glob("schema/control-plane/v1/*.schema.json") if f.name != "rules.schema.json"
)
USE = f"""
import importlib.metadata, importlib.resources, json, typing
import acp_contract
from acp_contract import *
event = ToolCallEvent.from_dict({EVENT!r})
typing.get_type_hints(ToolCallEvent)
folder = importlib.resources.files("acp_contract") / "schema"
print(json.dumps({{
    "installed": [each.name for each in importlib.metadata.distributions()],
    "verdict": Verdict.deny(event.command).to_dict(),
    "schemas": {{file.name: file.read_text("utf-8") for file in folder.iterdir()}},
}}))
"""


def copy_of_generated(folder):
    ignored = shutil.ignore_patterns("__pycache__", "target", "node_modules")
    return shutil.copytree(ROOT / "generated", folder / "generated", ignore=ignored)


def from_a_folder(folder):
    return ROOT / "generated"


def from_a_git_url(folder):
    copy_of_generated(folder)
    git = ["git", "-C", folder, "-c", "user.name=a", "-c", "user.email=a@example.com"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "-m", "a"]):
        subprocess.run([*git, *arguments], check=True)
    return f"git+{folder.as_uri()}#subdirectory=generated"


def from_an_sdist(folder):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", folder]
    subprocess.run(build, cwd=ROOT / "generated", check=True)
    (sdist,) = folder.glob("*.tar.gz")
    return sdist


@pytest.mark.parametrize("source", [from_a_folder, from_a_git_url, from_an_sdist])
def test_it_brings_the_types_and_the_schemas_and_nothing_else(tmp_path, source):
    wheel = build_wheel(source(tmp_path / "source"), tmp_path / "wheel")
    environment = Environment(tmp_path / "venv")
    environment.install(wheel)  # with no index, a dependency would fail this
    assert json.loads(environment.run(USE)) == {
        "installed": ["acp-contract"],
        "verdict": {"decision": "deny", "reason": EVENT["input"]["command"]},
        "schemas": {file.name: file.read_text("utf-8") for file in SCHEMAS},
    }
    (example,) = (
        text for text in blocks("docs/languages-reference.md", "python") if "resources" in text
    )
    assert environment.run(example) == "Verdict"

    # The Pydantic models, on this environment's pydantic.
    libraries = f"import sys; sys.path += {sys.path!r}\n"
    models = "import acp_contract.pydantic as m; print(m.Verdict.ask().decision, m.__file__)"
    assert environment.run(libraries + models).startswith(f"ask {environment.folder}")


def test_both_distributions_ask_for_the_same_python_and_tools():
    alone, full = (
        tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))
        for folder in (ROOT / "generated", ROOT)
    )
    assert alone["build-system"] == full["build-system"]
    assert alone["project"]["requires-python"] == full["project"]["requires-python"]
    extras = alone["project"]["optional-dependencies"]
    assert extras.items() <= full["project"]["optional-dependencies"].items()


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    return build_wheel(ROOT, tmp_path_factory.mktemp("full"))


@pytest.fixture(scope="module")
def other_release(tmp_path_factory):
    """The types alone, from a release that the hook could not run on."""
    source = copy_of_generated(tmp_path_factory.mktemp("source"))
    (source / "acp_contract/__init__.py").write_text("OTHER_RELEASE = True\n")
    return build_wheel(source, tmp_path_factory.mktemp("other"))


def hook_blocks(environment):
    program = [environment.folder / "bin/acp-claude-hook"]
    flags = ("--judge", ROOT / "examples/command_guard.py")
    return run("claude", shell("claude", "rm -rf x"), *flags, program=program).effect == "blocked"


def test_installing_or_removing_the_types_leaves_the_hook_alone(tmp_path, full, other_release):
    environment = Environment(tmp_path)
    environment.install(full, "--no-deps")
    environment.install(other_release)
    assert hook_blocks(environment)
    environment.pip("uninstall", "-y", "acp-contract")
    assert hook_blocks(environment)


def test_the_types_are_back_once_the_full_package_is_removed(tmp_path, full, other_release):
    environment = Environment(tmp_path)
    environment.install(other_release)
    environment.install(full, "--no-deps")
    assert hook_blocks(environment)
    environment.pip("uninstall", "-y", "agent-control-plane-core")
    assert environment.run("import acp_contract; print(acp_contract.OTHER_RELEASE)") == "True"
