"""A host that is added as one YAML file works from a wheel, from its first payload to its removal.

made_up_host/ holds the file, and fixtures whose expected values do not come from our code.
"""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.checkouts import copy_checkout, generate
from tests.expected import load
from tests.support import ROOT, blocks

ACME = Path(__file__).with_name("made_up_host")
CASES = {file.stem: json.loads(file.read_bytes()) for file in sorted(ACME.glob("*.json"))}
GUARD = """\
from acp_core import Verdict

def judge(event):
    return Verdict.deny("No rm.") if "rm " in event.input.get("command", "") else Verdict.allow()
"""


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A copy of the checkout, with the host added as CONTRIBUTING.md says."""
    copy = copy_checkout(tmp_path_factory.mktemp("checkout"))
    for name in ("pyproject.toml", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    shutil.copytree(ACME, copy / "tests/made_up_host")
    (recipe,) = (block for block in blocks("CONTRIBUTING.md", "sh") if "acme.yaml" in block)
    subprocess.run(["sh", "-ec", recipe.partition("nox -s gen")[0]], cwd=copy, check=True)
    generated = generate(copy, "--write")
    assert generated.returncode == 0, generated.stderr
    return copy


@pytest.fixture(scope="module")
def programs(checkout):
    """The `bin` folder of an environment with the wheel of that copy, and this one's libraries."""
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-twheel"], cwd=checkout, check=True
    )
    venv.create(checkout / "venv", symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", checkout / "venv/bin/python", "install", "-q"]
    subprocess.run([*pip, "--no-index", "--no-deps", *checkout.glob("dist/*.whl")], check=True)
    (site_packages,) = checkout.glob("venv/lib/*/site-packages")
    (site_packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return checkout / "venv/bin"


@pytest.fixture
def user(programs, tmp_path):
    """Runs a program as a user with a new home, in a project below it."""
    (tmp_path / "project").mkdir()
    (tmp_path / "guard.py").write_text(GUARD)

    def run(*argv, stdin=None):
        return subprocess.run(
            argv,
            input=json.dumps(stdin),
            env={"HOME": str(tmp_path), "PATH": f"{programs}:/usr/bin:/bin"},
            cwd=tmp_path / "project",
            capture_output=True,
            text=True,
        )

    return run


def terminal(line):
    return {**CASES["before_action-terminal"]["native"], "arguments": {"line": line}}


def test_it_parses_and_renders_its_fixtures(user):
    suite = {"agent": "acme", "cases": [{"name": name, **case} for name, case in CASES.items()]}
    code = "import json, sys, acp_core as acp\n"
    code += "acp.run_adapter_conformance(acp.acme_adapter, json.load(sys.stdin))"
    done = user("python", "-c", code, stdin=suite)
    assert (done.returncode, done.stderr) == (0, "")


def test_it_has_a_hook_command(user):
    done = user("acp-acme-hook", "--judge=../guard.py", stdin=terminal("rm x"))
    assert (done.returncode, json.loads(done.stdout)) == (0, {"verdict": "stop", "why": "No rm."})


def test_it_is_in_the_host_table(checkout):
    assert "`acp install --agent acme`" in (checkout / "docs/hosts/acme.md").read_text("utf-8")
    row = "| [Acme Coder](docs/hosts/acme.md) | | doc | doc | · | doc | doc | · | · | doc |"
    assert row in " ".join((checkout / "README.md").read_text("utf-8").split())


def test_it_is_in_the_manual_of_the_commands(checkout):
    assert "`acme`" in (checkout / "docs/cli.md").read_text("utf-8")


def test_its_expectations_have_every_key():
    assert load(ACME / "expected.toml").fixtures.shell in CASES


def test_acp_try_stands_in_for_it(user):
    code = "from acp_core.testing import Guard\n"
    code += "guard = Guard('../guard.py', agents=['acme'])\n"
    code += "for each in (guard.shell('rm x'), guard.shell('ls'), guard.prompt('hi')):\n"
    code += "    print(each['acme'].effect)"
    assert user("python", "-c", code).stdout.split() == ["blocked", "runs", "unguarded"]


def test_a_guard_tests_it_only_when_asked_and_acp_try_shows_it_last(user):
    released = "claude codex gemini amp cursor copilot qwen opencode amp-plugin".split()
    code = "from acp_core.testing import Guard\nprint(*Guard('../guard.py').prompt('hi'))"
    assert user("python", "-c", code).stdout.split() == released
    done = user(
        "acp", "try", "--judge=../guard.py", "--payload=-", "--json", stdin=terminal("rm x")
    )
    effects = {row["agent"]: row["effect"] for row in json.loads(done.stdout)}
    assert (list(effects)[:9], list(effects)[-1], effects["acme"]) == (released, "acme", "blocked")


def test_it_is_installed_checked_and_uninstalled(user, tmp_path):
    settings, original = tmp_path / ".acme/config.json", '{"theme": "dark"}\n'
    settings.parent.mkdir()
    settings.write_text(original)

    installed = user("acp", "install", "--agent=acme", f"--judge={tmp_path / 'guard.py'}")
    assert installed.returncode == 0, installed.stdout + installed.stderr
    triggers = json.loads(settings.read_text())["triggers"]
    assert list(triggers) == ["before_action", "after_action"]
    (entry,) = triggers["before_action"]
    assert entry == {"run": entry["run"], "wait_ms": 30_000}
    for line, reply in (("ls", {}), ("rm x", {"verdict": "stop", "why": "No rm."})):
        assert json.loads(user("/bin/sh", "-c", entry["run"], stdin=terminal(line)).stdout) == reply

    report = json.loads(user("acp", "doctor", "--agent=acme", "--json").stdout)
    assert report["findings"] == []
    assert [(each["entries"], each["answered"]) for each in report["checked"]] == [(2, 2)]
    (tmp_path / "project/.acme").mkdir()
    (tmp_path / "project/.acme/config.json").write_text('{"safe_mode": true}')
    report = json.loads(user("acp", "doctor", "--agent=acme", "--json").stdout)
    assert [finding["code"] for finding in report["findings"]] == ["switched-off"]

    assert user("acp", "uninstall", "--agent=acme").returncode == 0
    assert settings.read_text() == original
