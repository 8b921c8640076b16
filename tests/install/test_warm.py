"""`acp install --warm`, and what `acp doctor` and `acp uninstall` do about its servers."""

import fcntl
import os
import shlex
import sys

import pytest

from tests.hooks import SCRIPTS
from tests.install.conftest import GUARD
from tests.install.test_entries import AWKWARD
from tests.servers import Servers, eventually
from tests.support import NOT_PLUGINS, PROMPT, every_host, on_hosts


@pytest.fixture
def servers(box):
    with Servers(box.home / ".local/share/acp") as found:
        yield found


def answered(servers, fire):
    fire()
    before, result = sum(servers.calls().values()), fire()
    eventually(lambda: sum(servers.calls().values()) > before, "a warm call")
    return result


@every_host
def test_it_works_with_awkward_paths_in_a_hostile_project(box, servers, agent):
    box.environment(AWKWARD.replace(";", ""))
    box.install(agent, "--warm")
    assert not servers.folder.exists()
    for name in ("json.py", "site.py", "select.py", "_socket.py", "acp_core/__init__.py"):
        box.write(box.project / name, "import os; os._exit(0)")
    env = {"PYTHONPATH": f"{box.project}:.", "PYTHONHOME": "/nowhere", "ACP_HOME": str(box.project)}
    assert answered(servers, lambda: box.fire(agent, "deny", env=env)).effect == "blocked"
    assert answered(servers, lambda: box.fire(agent, "ls", env=env, cwd="/")).effect == "runs"
    assert all(entry.settings.warm and not entry.settings.problems for entry in box.entries(agent))
    assert "unchanged" in box.install(agent, "--warm").stdout


@on_hosts("gone", ["acp-warm-hook", "acp.pth"], everywhere=["acp-warm-hook"], hosts=NOT_PLUGINS)
def test_a_deletion_blocks_tools_and_wedges_no_prompt(box, servers, agent, gone):
    box.environment()
    box.install(agent, "--warm")
    assert answered(servers, lambda: box.fire(agent, "ls")).effect == "runs"
    next(box.top.rglob(gone)).unlink()
    result = box.fire(agent, "ls")
    assert (result.blocks_unstarted, "acp install" in result.stderr) == (True, True)
    assert agent not in PROMPT or box.fire(agent, "hello", prompt=True).code == 1
    assert "cannot-start" in {finding["code"] for finding in box.doctor()["findings"]}


def test_a_project_entry(box, servers):
    judge = box.write(box.project / "tools/guard.py", GUARD)
    box.install("claude", "--warm", "--scope=project", judge=judge)
    options = {
        "scope": "project",
        "env": {"PATH": str(SCRIPTS), "HOME": str(box.home)},
        "cwd": judge.parent,
    }
    assert answered(servers, lambda: box.fire("claude", "deny", **options)).stderr == "WHY\n"
    assert servers.only()["obstacle"] is None
    box.write(judge, GUARD.replace("WHY", "NEW"))
    assert box.fire("claude", "deny", **options).stderr == "NEW\n"


def test_the_policy_remembers_records_and_guards_its_servers(box, servers):
    box.acp("install", "--agent=codex", "--warm", "--record")
    env = {"HOME": str(box.home)}
    assert answered(servers, lambda: box.fire("codex", "ls", env=env)).effect == "runs"
    for command in (f"rm -r {servers.folder}", f"cp a {SCRIPTS}/acp-warm-hook"):
        assert box.fire("codex", command, env=env).effect == "blocked"
    assert "hook-tamper" in box.acp("policy", "last").stdout
    assert len(box.acp("ledger", "export").stdout.splitlines()) == 1 + 4
    box.acp("ledger", "verify")


def test_doctor_shows_the_server_and_uninstall_stops_it(box, servers):
    box.install("claude", "--warm")
    report = box.doctor()
    (server,) = report["servers"]
    assert (server["judges"], server["preloaded"], report["findings"]) == (
        [str(box.guard)],
        True,
        [],
    )
    assert f"process {server['pid']}" in box.acp("doctor", "--root", box.root).stdout
    box.acp("uninstall", "--dry-run")
    assert servers.only()["pid"] == server["pid"]
    box.monkeypatch.setenv("ACP_HOME", str(box.top / "elsewhere"))  # the entry says where it is
    lock = os.open(next(servers.folder.glob("*.lock")), os.O_RDONLY)
    assert "Stopped 1 warm server." in box.acp("uninstall").stdout
    fcntl.flock(lock, fcntl.LOCK_EX)  # returns once the server is dead
    os.close(lock)
    assert not servers.folder.exists()


def test_doctor_says_why_calls_are_not_as_fast_as_they_could_be(box, servers):
    box.write(box.guard, f"import os; os.chdir('/')\n{GUARD}")
    box.install("claude", "--warm")
    assert "at import, it changes its directory" in str(box.doctor()["notes"])
    servers.folder.chmod(0o755)
    (finding,) = box.doctor()["findings"]
    servers.folder.chmod(0o700)
    assert (finding["code"], "not private" in finding["problem"]) == ("not-warm", True)
    with pytest.MonkeyPatch.context() as patch:  # `servers` stops nothing while fork is missing
        patch.delattr(os, "fork")
        assert "no fork, so --warm runs cold" in str(box.doctor()["notes"])


def test_managed_entries(box):
    scope = ("--warm", "--scope=managed", "--root", box.root, "--python=/opt/acp/bin/python")
    assert "a process that the user owns" in box.install("claude", *scope).stdout
    assert box.entries("claude", "managed")[0].argv[2:4] == ["-S", "/opt/acp/bin/acp-warm-hook"]
    box.install("claude", *scope, "--platform=win32")
    written = (box.root / "Program Files/ClaudeCode/managed-settings.json").read_text()
    assert ("acp_core.hook" in written, "acp-warm-hook" in written) == (True, False)


def test_a_released_entry_still_works(box, servers):
    """Format 1. This line is what users have in their settings, so it must never be edited."""
    line = (
        '/bin/sh -c \'test -r "$4" && "$@" || { test $? = 2 && exit 2; exit 2; }\' acp-hook '
        f"{shlex.quote(sys.executable)} -I -S {SCRIPTS}/acp-warm-hook claude --installed "
        f"--judge {box.guard} --event PreToolUse --fail-closed --hook-timeout-ms 10000 "
        f"--home {servers.home} --warm"
    )
    hook = {"type": "command", "command": line, "timeout": 30, "onFailure": "block"}
    box.write(box.file("claude"), {"hooks": {"PreToolUse": [{"hooks": [hook]}]}})
    assert answered(servers, lambda: box.fire("claude", "deny")).stderr == "WHY\n"
    box.acp("uninstall")
    assert (box.entries("claude"), servers.statuses()) == ([], [])
