"""The entries that `acp install` writes on Windows, run in the shell and form of each host."""

import json
import shutil

import pytest

from tests.hooks import SCRIPTS
from tests.support import EXPECTED, shell
from tests.windows import hosts
from tests.windows.conftest import GUARD

AWKWARD = "it's \u2019 $HOME ${HOME} %PATH% `n (a) [1] & é日本"


@pytest.mark.parametrize("form", hosts.FORMS)
def test_awkward_paths_stay_text_and_a_missing_interpreter_blocks(user, form):
    agent = form.partition(" ")[0]
    environment = user.own_environment(AWKWARD)
    guard = user.write(user.home / AWKWARD / "guard.py", GUARD)
    user.install("--judge", guard, agents=[agent])

    assert user.fire(form, shell(agent, "ls")).effect == "runs"
    reason = 'é日本 "$HOME" ' + "long " * 400 + "end"
    denied = user.fire(form, shell(agent, f"deny {reason}"))
    assert denied.effect == "blocked"
    assert json.dumps(reason) in denied.stdout

    shutil.rmtree(environment)
    if hosts.has_no_shell(agent):  # with no shell to answer for us, its own switch blocks
        switch = EXPECTED[agent].settings.fail_closed_switch
        assert switch
        assert switch.items() <= hosts.entry(agent, user.home).items()
        with pytest.raises(FileNotFoundError):
            user.fire(form, shell(agent, "ls"))
    else:
        missing = user.fire(form, shell(agent, "ls"))
        assert (missing.code, "The guardrail cannot start" in missing.stderr) == (2, True)


@pytest.mark.parametrize("form", ["gemini", "cursor here-string"])
def test_in_shadow_neither_a_deny_nor_a_missing_interpreter_blocks(user, form):
    agent = form.partition(" ")[0]
    environment = user.own_environment("env")
    user.install("--judge", user.guard, "--shadow", agents=[agent])
    denied = user.fire(form, shell(agent, "deny WHY"))
    assert (denied.effect, denied.stderr) == ("runs", "")
    (record,) = json.loads(user.acp("ledger", "show", "--json"))
    assert (record["would_deliver"], record["judge"]) == ("blocked", user.guard.name)
    shutil.rmtree(environment)
    missing = user.fire(form, shell(agent, "deny WHY"))
    assert (missing.effect, "The guardrail cannot start" in missing.stderr) == ("runs", True)


def test_failing_open_keeps_a_deny_and_lets_a_missing_interpreter_pass(user):
    environment = user.own_environment("env")
    user.install("--judge", user.guard, "--fail-open", agents=["cursor", "copilot"])
    assert user.fire("cursor file", shell("cursor", "deny WHY")).effect == "blocked"
    shutil.rmtree(environment)
    assert user.fire("cursor file", shell("cursor", "ls")).code == 1
    assert user.fire("copilot", shell("copilot", "ls")).effect == "runs"


@pytest.mark.parametrize("form", ["gemini", "cursor here-string"])
def test_a_project_entry_is_found_on_path_and_not_shadowed(user, form):
    agent = form.partition(" ")[0]
    user.write(user.project / "guard.py", GUARD)
    user.install("--judge=guard.py", "--scope=project", agents=[agent])
    user.write(user.project / "sitecustomize.py", "import os; os._exit(0)")
    env = {"PATH": f"{SCRIPTS};{user.env['PATH']}", "PYTHONPATH": str(user.project)}
    denied = user.fire(form, shell(agent, "deny WHY"), scope="project", **env)
    assert (denied.effect, denied.stderr) == ("blocked", "WHY\n")
