"""`acp_core.install` as a product calls it, and the example product."""

import dataclasses
import inspect
import json
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

import acp_core.install
from acp_core.cli import main
from acp_core.install import IncompleteError, SetupError, doctor, install, uninstall
from tests.hooks import run
from tests.install.conftest import without_canaries
from tests.support import ROOT, shell

PUBLIC = """
    AgentStatus Changes Checked Engine FileResult Finding GuardStatus IncompleteError Pause Report
    Server SetupError Status doctor install uninstall
"""


def test_the_public_surface():
    assert acp_core.install.__all__ == PUBLIC.split()


@pytest.mark.parametrize("function", [install, doctor, uninstall])
def test_each_flag_is_a_keyword_argument(function):
    flags = [(o.secondary_opts or o.opts)[0] for o in main.commands[function.__name__].params]
    flags = ["--warm" if flag == "--no-warm" else flag for flag in flags]
    names = {flag[2:].replace("-", "_") for flag in flags} - {"json"}
    plurals = {"judge": "judges", "agent": "agents", "shadow_judge": "shadow_judges"}
    assert set(inspect.signature(function).parameters) == {plurals.get(n, n) for n in names}


def test_importing_it_loads_no_library_and_calling_it_loads_no_click(box):
    code = """
import sys
from acp_core.install import doctor, uninstall
assert not {"click", "rich", "tree_sitter", "acp_core.policy"} & set(sys.modules)
doctor(), uninstall()
assert not {"click", "rich"} & set(sys.modules)
from acp_core.install import doctor as again
assert again is doctor
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_three_functions_print_nothing_and_return_frozen_results(box, capfd):
    changes = install(name="one", judges=[str(box.guard)], agents=["claude"], fail_open=True)
    (result,) = changes.results
    assert (result.agent, result.status) == ("claude", "installed")
    assert not any(entry.settings.fail_closed for entry in box.entries("claude"))
    assert box.fire("claude", "deny").effect == "blocked"
    report = doctor(name="one", root=box.root)
    assert report.ok
    assert [checked.name for checked in report.checked] == ["one"]
    for value, field in ((changes, "results"), (result, "status"), (report, "findings")):
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(value, field, ())
    assert uninstall().other_guards == ("one",)
    assert [each.status for each in uninstall(name="one").results] == ["removed"]
    assert not doctor(name="one", root=box.root).ok
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"judges": "guard.py"}, "judges must be a list of strings"),
        ({"judges": [Path("guard.py")]}, "judges must be a list of strings"),
        ({"judges": []}, "judges is empty"),
        ({"judges": ["no_such_package.guard"]}, "no_such_package"),
        ({"agents": "claude"}, "agents must be a list"),
        ({"agents": ["clod"]}, "'clod', not one of claude"),
        ({"name": None}, "--name is None"),
        ({"scope": "global"}, "--scope is 'global'"),
        ({"scope": "managed"}, "--root go together"),
        ({"platform": "beos"}, "--platform is 'beos'"),
        ({"hook_timeout_ms": 0}, "--hook-timeout-ms is 0"),
        ({"hook_timeout_ms": 1.5}, "--hook-timeout-ms is 1.5"),
        ({"record": True, "retain_days": 0}, "--retain-days is 0"),
        ({"lifecycle": True, "max_continuations": 101}, "--max-continuations is 101"),
        ({"max_continuations": 5}, "goes with --lifecycle"),
        ({"turn_end_timeout_ms": 5}, "goes with --lifecycle"),
        ({"ask_fallback": "yes"}, "--ask-fallback is 'yes'"),
    ],
)
def test_a_mistake_is_raised_and_nothing_is_written(box, arguments, cause):
    before = box.snapshot()
    with pytest.raises(SetupError, match=cause):
        install(**{"agents": ["claude"], **arguments})
    assert box.snapshot() == before


@without_canaries
def test_a_file_that_is_left_untouched_raises_and_the_others_are_written(box):
    box.write(box.file("claude"), "{ not json")
    with pytest.raises(IncompleteError, match=r"settings\.json is untouched") as raised:
        install(agents=["claude", "qwen"])
    assert [result.status for result in raised.value.changes.results] == ["error", "installed"]


def test_the_example_product_is_built_installed_and_used(box):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", box.top]
    subprocess.run(build, cwd=ROOT / "examples/product", check=True)
    folder = box.top / "product"
    venv.create(folder, symlinks=True)
    # Its dependencies come from the environment of the tests.
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    box.write(
        packages / "ours.pth", f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"
    )
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "-q"]
    subprocess.run([*pip, "--no-index", "--no-deps", *box.top.glob("*.whl")], check=True)

    def product(*arguments):
        command = [folder / "bin/push-guard", *arguments, "--agent=claude"]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    box.install("claude")
    with_default = box.file("claude").read_bytes()
    assert "claude: installed" in product("install").stdout
    assert product("doctor").returncode == 0
    _, group = json.loads(box.file("claude").read_bytes())["hooks"]["PreToolUse"]
    program = ["/bin/sh", "-c", group["hooks"][0]["command"]]
    commands = {"git status": "runs", "sudo git push": "blocked", "push-guard uninstall": "blocked"}
    for command, effect in commands.items():
        assert run("claude", shell("claude", command), program=program).effect == effect
    assert "claude: removed" in product("uninstall").stdout
    assert box.file("claude").read_bytes() == with_default
    gone = product("doctor")
    assert (gone.returncode, "`push-guard install --agent claude`" in gone.stdout) == (1, True)
