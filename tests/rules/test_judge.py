"""`--judge rules:PATH`, through the real hooks and wherever else a SPEC goes."""

import json

import pytest
from click.testing import CliRunner

from acp_core.cli import main
from acp_core.judges.spec import parse_spec
from acp_core.testing import Guard
from acp_core.testing.specs import anchored, respelled
from tests import hooks
from tests.rules.conftest import rule
from tests.support import call, patch, shell

RULES = "".join(
    (
        rule('command = "terraform destroy"', "destroy"),
        rule('files = "secrets/"', "secrets"),
        rule('files = "tests/"; content = "mark.skip"', "skip"),
        rule('host = "paste.example"', "paste"),
        rule('mcp = "*"; unless = { mcp = "our-git/*" }', "servers"),
    )
)


@pytest.mark.parametrize(
    ("action", "stopped", "passed", "name"),
    [
        ("shell", ["env terraform destroy"], ["terraform plan"], "destroy"),
        ("read", ["secrets/key"], ["README"], "secrets"),
        ("write", ["tests/a.py", "@mark.skip"], ["tests/a.py", "pass"], "skip"),
        ("fetch", ["https://paste.example/a"], ["https://a.example"], "paste"),
        ("mcp", ["other", "get_a"], ["our-git", "get_a"], "servers"),
    ],
)
def test_every_host_obeys(project, action, stopped, passed, name):
    project.rules.write_text(RULES)
    do = getattr(Guard(f"rules:{project.rules}", cwd=project.root), action)
    unguarded = ["cursor"] if action == "fetch" else []  # it has no hook for that
    do(*stopped).assert_blocked(f"{name}: No.", except_on=unguarded)
    do(*passed).assert_allowed(except_on=unguarded)


@pytest.mark.parametrize(
    ("last", "effect"),
    [
        (["*** Add File: secrets/a", "+a"], "blocked"),
        (["*** Add File: tests/a.py", "+@mark.skip"], "blocked"),
        (["*** Update File: a", "*** Move to: secrets/a", "@@", "+a"], "blocked"),
        (["*** Delete File: secrets/a"], "blocked"),
        (["*** Add File: tests/a.py", "+pass"], "runs"),
    ],
)
def test_the_last_of_a_patchs_many_files_counts(project, last, effect):
    project.rules.write_text(RULES)
    lines = [line for n in range(200) for line in (f"*** Add File: src/{n}", "+a")]
    payload = call("codex", "apply_patch", {"command": patch(*lines, *last)}, cwd=str(project.root))
    assert hooks.run("codex", payload, f"--judge=rules:{project.rules}").effect == effect


def test_a_mistake_is_a_failure_that_undoes_no_other_rule(project):
    project.rules.write_text(rule('comand = "a"') + RULES)
    spec = f"--judge=rules:{project.rules}"
    denied = hooks.run("claude", shell("claude", "terraform destroy"), spec, "--fail-open")
    assert denied.effect == "blocked"
    failed = hooks.run("claude", shell("claude", "ls"), spec, "--fail-closed")
    hooks.assert_failure(failed, "--fail-closed", "rule r: unknown key comand")


def test_a_warm_server_sees_each_edit_at_once(project, servers):
    def now():
        return servers.run(*arguments).effect

    arguments = ("claude", shell("claude", "b"), f"--judge=rules:{project.root}/team")
    project.make("team/a.toml", text=rule('command = "a"'))
    servers.served(*arguments)
    assert now() == "runs"
    project.make("team/a.toml", text=rule('command = "b"'))
    assert now() == "blocked"
    project.make("team/a.toml", text=rule('command = "c"'))
    assert now() == "runs"
    project.make("team/b.toml", text=rule('command = "b"', "new"))
    assert now() == "blocked"


def test_a_path_is_anchored(project, monkeypatch):
    project.make("team/a.toml", text=RULES)
    monkeypatch.chdir(project.root)
    for text in ("rules:team", "rules:./team/", f"rules:~/{project.root.name}/team"):
        assert anchored(text).spec == f"rules:{project.root}/team"
        assert anchored(text, project.root).spec == "rules:./team"
        assert anchored(text, portable=True).spec == f"rules:~/{project.root.name}/team"
    project.make("check/notes.txt")
    assert anchored("rules:check").spec == "rules:check"


def test_a_bare_name_is_still_a_modules_function(project):
    guard = "def check(event):\n    return {'decision': 'deny', 'reason': 'No.'}"
    project.make("rules.py", text=guard)
    arguments = ("claude", shell("claude", "ls"), "--judge=rules:check")
    assert (
        hooks.run(*arguments, "--fail-open", env={"PYTHONPATH": str(project.root)}).effect
        == "blocked"
    )
    assert "as rules:./check" in hooks.run(*arguments).stderr


def test_acp_try(project, monkeypatch):
    project.make("team/a.toml", text=RULES)
    monkeypatch.chdir(project.root)
    words = ["try", "--judge", "rules:team", "--agent", "claude", "--shell", "cat secrets/a"]
    assert "secrets: No." in json.dumps(
        json.loads(CliRunner().invoke(main, [*words, "--json"]).stdout)
    )


@pytest.mark.parametrize("command", ["rm team/a.toml", "echo > team/new.toml", "mv team old"])
def test_protect_guards_the_folder(project, command):
    project.make("team/a.toml", text=RULES)
    payload = {**shell("claude", command), "cwd": str(project.root)}
    arguments = ("claude", payload, f"--judge=rules:{project.root}/team")
    env = {"ACP_HOME": str(project.home / "data")}
    assert hooks.run(*arguments, env=env).effect == "runs"
    assert "hook-tamper" in hooks.run(*arguments, "--protect", env=env).stdout


def test_replay(project, monkeypatch):
    project.make("team/a.toml", text=RULES)
    monkeypatch.chdir(project.root)
    payload = shell("claude", "terraform destroy")
    hooks.run("claude", payload, "--judge=policy", "--record", f"--home={project.home}/data")
    assert "destroy: No." in CliRunner().invoke(main, ["replay", "--judge", "rules:team"]).output


def test_a_drive_letter_is_part_of_the_path():
    assert parse_spec("rules:C:\\team\\a.toml").path == "C:\\team\\a.toml"
    assert respelled("rules:C:/team", str.upper) == "rules:C:/TEAM"
