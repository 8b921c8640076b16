"""The commands that `acp install` writes, run as the hosts run them."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tomllib

import pytest
import trustme
from hypothesis import given, settings
from hypothesis import strategies as st

from acp_adapters import samples
from acp_core.install import lines
from tests.hooks import SCRIPTS, run
from tests.install.conftest import GUARD, SCOPES, without_canaries
from tests.support import (
    EXPECTED,
    NOT_PLUGINS,
    PLUGINS,
    PROJECT,
    PROMPT,
    ROOT,
    SHELL_ENTRIES,
    every_host,
    on_hosts,
)

# A plugin answers for a hook that cannot start. tests/live/test_plugins.py has those cases.
every_shell_entry = pytest.mark.parametrize("agent", NOT_PLUGINS)
AWKWARD = "a b'c\"d $HOME ${PATH} `id` \\ é;"


@without_canaries
@every_host
def test_the_events_timeouts_and_switches(box, agent):
    def has(entry, fields):
        return fields.items() <= entry.fields.items()

    expected = EXPECTED[agent].settings
    box.install(agent)
    entries = box.entries(agent)
    assert [entry.event for entry in entries] == expected.events
    assert all(has(entry, expected.timeout) for entry in entries)
    assert {entry.settings.timeout_ms for entry in entries} == {10_000}
    assert [e.event for e in entries if not e.settings.fail_closed] == expected.fail_open_events
    assert "matcher" not in box.file(agent).read_text()
    if switch := expected.fail_closed_switch:
        assert [e.event for e in entries if has(e, switch)] == expected.switched_events
        box.install(agent, "--fail-open")
        assert not any(has(entry, switch) for entry in box.entries(agent))


@every_host
def test_it_works_with_awkward_paths_in_a_hostile_project(box, agent):
    box.environment(AWKWARD.replace(";", ""))
    guard = box.write(box.home / AWKWARD / "guard.py", GUARD)
    box.monkeypatch.chdir(guard.parent)
    box.install(agent, judge="guard.py")
    for name in ("json.py", "guard.py", "sitecustomize.py", "acp_core/__init__.py", "runpy.py"):
        box.write(box.project / name, "import os; os._exit(0)")
    env = {"PYTHONPATH": f"{box.project}:.", "PYTHONHOME": "/nowhere", "PYTHONINSPECT": "1"}
    assert box.fire(agent, "deny", env=env).effect == "blocked"
    assert box.fire(agent, "ls", env=env, cwd="/").effect == "runs"
    # Gemini expands these wherever they stand in its settings.
    assert agent in PLUGINS or "$HOME" not in box.file(agent).read_text()
    assert agent in PLUGINS or "${PATH}" not in box.file(agent).read_text()


@every_host
def test_no_variable_loosens_it(box, agent):
    box.install(agent)
    loose = {
        "ACP_JUDGE": str(
            box.write(box.project / "allow.py", "judge = lambda e: dict(decision='allow')")
        ),
        "ACP_FAIL_CLOSED": "0",
        "ACP_ASK_FALLBACK": "allow",
        "ACP_HOOK_TIMEOUT_MS": "1",
        "ACP_CODEX_VERSION": "0.1.0",
        "ACP_EVENT": "Stop",
    }
    loose["PYTHONPATH"] = os.path.relpath(ROOT / "adapters", box.project)
    assert box.fire(agent, "deny", env=loose).stderr == "WHY\n"
    assert box.fire(agent, "ask", env=loose).effect != "runs"
    box.write(box.guard, "def judge(event): 1 / 0")
    assert box.fire(agent, "ls", env=loose).effect == "blocked"


def test_a_program_is_found_now_and_gets_no_variable_that_loads_code(box):
    script = """#!/usr/bin/env bash
        read -r why <"$1"; echo '{"decision": "deny", "reason": "'"$why$NODE_OPTIONS"'"}'"""
    box.write(box.bin / "my-guard", script, 0o755)
    box.write(box.project / "why.txt", "WHY\n")
    box.install("claude", judge="exec:my-guard why.txt")
    env = {"NODE_OPTIONS": "--require=x", "BASH_ENV": box.write(box.top / "rc", "exit 0")}
    assert box.fire("claude", "ls", env=env, cwd="/").stderr == "WHY\n"


def test_a_services_authority_is_recorded(box):
    trustme.CA().cert_pem.write_to_path(box.top / "ca.pem")
    box.monkeypatch.setenv("SSL_CERT_FILE", "../ca.pem")
    box.monkeypatch.setenv("ACP_JUDGE_TOKEN", "tok_0123456789")
    box.install("claude", judge="https://127.0.0.1:1/judge")
    assert box.entries("claude")[0].settings.ca_file == str(box.top / "ca.pem")
    assert "tok_" not in box.file("claude").read_text()


@on_hosts("gone", ["guard.py", "env", "acp.pth"], everywhere=["guard.py", "env"], hosts=NOT_PLUGINS)
def test_a_deletion_blocks_tools_says_what_to_do_and_wedges_no_prompt(box, agent, gone):
    environment = box.environment()
    box.install(agent)
    if agent in PROMPT:
        assert box.fire(agent, "deny", prompt=True).blocks_a_prompt
    shutil.rmtree(environment) if gone == "env" else next(box.top.rglob(gone)).unlink()
    result = box.fire(agent, "ls")
    assert result.effect == "blocked" if gone == "guard.py" else result.blocks_unstarted
    assert "acp install" in result.stderr
    assert ("acp uninstall" if gone == "guard.py" else str(box.file(agent))) in result.stderr
    if agent in PROMPT:
        assert box.fire(agent, "hello", prompt=True).code == (0 if gone == "guard.py" else 1)


@every_shell_entry
def test_fail_open_opts_out(box, agent):
    environment = box.environment()
    box.install(agent, "--fail-open")
    assert box.fire(agent, "deny").effect == "blocked"
    shutil.rmtree(environment)
    assert box.fire(agent, "deny").code == EXPECTED[agent].settings.cannot_start_exit


@pytest.mark.parametrize("agent", [each for each in NOT_PLUGINS if (each, "project") in SCOPES])
def test_a_project_entry_is_fit_to_commit(box, agent):
    (box.project / ".git").mkdir()
    box.write(box.project / "tools/guard.py", GUARD)
    box.monkeypatch.chdir(box.project / "tools")
    assert (
        "where an agent can edit it"
        in box.install(agent, "--scope=project", judge="guard.py").stdout
    )
    written = "".join(file.read_text() for file in box.file(agent, "project").parent.iterdir())
    assert str(box.top) not in written
    assert sys.prefix not in written

    box.project = box.project.rename(box.top / "a clone")
    box.write(box.project / "json.py", "import os; os._exit(0)")
    is_delegate = EXPECTED[agent].settings.entry == "delegate"  # its rule has a relative path
    cwd = box.project if is_delegate else box.project / "tools"
    box.monkeypatch.chdir(cwd)
    env = {"PATH": str(SCRIPTS), "PYTHONPATH": str(box.project)}
    assert box.fire(agent, "deny", scope="project", env=env, cwd=cwd).stderr == "WHY\n"
    missing = box.fire(agent, "ls", scope="project", cwd=cwd)
    assert (missing.blocks_unstarted, "pipx install" in missing.stderr) == (True, True)


def test_a_project_entry_follows_claude_out_of_the_project(box):
    box.install("claude", "--scope=project", judge=box.write(box.project / "guard.py", GUARD))
    env = {"PATH": str(SCRIPTS)}
    assert (
        "no .claude/settings.json"
        in box.fire("claude", "ls", scope="project", env=env, cwd="/").stderr
    )
    env["CLAUDE_PROJECT_DIR"] = str(box.project)
    assert box.fire("claude", "deny", scope="project", env=env, cwd="/").stderr == "WHY\n"


def test_managed_settings_are_written_below_the_root(box):
    guard = box.write(box.root / "opt/acp/guard.py", GUARD)
    toml = box.write(
        box.root / "etc/codex/requirements.toml", "# ours\r\n[features]\r\nhooks = true"
    )
    before = box.snapshot()
    scope = ("--scope", "managed", "--root", box.root)
    for _ in range(2):
        box.acp("install", "--judge", guard, *scope, "--python", "/opt/acp/bin/python")
    files = {
        str(p.relative_to(box.root))
        for p, data in box.snapshot().items()
        if data and p not in before
    }
    # A delegate is installed only by name, and Codex's file was there before.
    expected = {EXPECTED[agent].settings.managed_file for agent in SHELL_ENTRIES}
    assert files == expected - {None, "etc/codex/requirements.toml"}
    (group,) = tomllib.loads(toml.read_text())["hooks"]["PreToolUse"]
    argv = lines.argv_of(group["hooks"][0]["command"])
    assert (argv[0], argv[argv.index("--judge") + 1]) == (
        "/opt/acp/bin/python",
        "/opt/acp/guard.py",
    )
    assert str(box.root) not in toml.read_text() + box.file("claude", "managed").read_text()
    box.acp("uninstall", *scope)
    assert box.snapshot() == before


def test_the_windows_forms(box):
    python = "C:/Program Files/it's $x/python.exe"
    scope = ("--scope=managed", "--root", box.root, "--platform=win32")
    before = box.snapshot()
    box.acp("install", "--judge=https://127.0.0.1:1/", *scope, "--python", python)
    claude = json.loads((box.root / "Program Files/ClaudeCode/managed-settings.json").read_text())
    entry = claude["hooks"]["PreToolUse"][0]["hooks"][0]
    assert (entry["command"], entry["args"][:4]) == (
        python,
        ["-I", "-m", "acp_core.hook", "claude"],
    )
    gemini = json.loads((box.root / "ProgramData/gemini-cli/settings.json").read_text())
    line = gemini["hooks"]["BeforeTool"][0]["hooks"][0]["command"]
    assert line.startswith(
        "<# acp-hook #> try { & ('C:/Program Files/it''s $' + 'x/python.exe') '-I' "
    )
    assert line.endswith("exit 2")
    assert "commandWindows" in (box.root / "ProgramData/OpenAI/Codex/requirements.toml").read_text()
    copilot = box.root / "ProgramData/GitHub/Copilot/policy.d/acp-hook.json"
    (entry,) = json.loads(copilot.read_text())["hooks"]["preToolUse"]
    assert """[Console]::Out.Write('{"permissionDecision": "deny",""" in entry["powershell"]
    assert "none for Windows" in box.install("amp", *scope, code=1).stderr
    box.acp("uninstall", *scope)
    assert box.snapshot() == before


words = st.lists(st.text("a '\"\\$`{}!#()+;\n\u2019é", max_size=6), min_size=1, max_size=3)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(words, st.sampled_from(["sh", "bash"]))
def test_any_words_reach_the_program_as_they_are(argv, program):
    argv = ["printf", "%s\\0", *argv]
    line = lines.posix(argv, argv[-1], 2)
    assert subprocess.check_output([program, "-c", line]).decode().split("\0")[:-1] == argv[2:]
    assert lines.argv_of(line) == argv
    argv = [word.replace('"', "") for word in argv]
    assert lines.argv_of(lines.powershell(argv, argv[-1], 2)) == argv


@on_hosts("session", ["acp-canary-1", "acp-canary-load-1"], everywhere=["acp-canary-load-1"])
def test_to_pose_as_a_canary_is_to_be_denied(guard, agent, session):
    sample = samples.sample(agent, samples.Action("shell", "ls"), PROJECT, session)
    result = run(agent, json.dumps(sample.stdin).encode(), "--judge", guard(), env=sample.env)
    assert (result.effect, session in result.stderr) == ("blocked", True)


def test_a_released_entry_still_works(box):
    """Format 1. This line is what users have in their settings, so it must never be edited."""
    line = (
        '/bin/sh -c \'"$@" || { test $? = 2 && exit 2; echo "The guardrail cannot start." >&2; '
        f"exit 2; }}' acp-hook {shlex.quote(sys.executable)} -I -m acp_core.hook codex --installed "
        f"--judge {box.guard} --event PreToolUse --fail-closed --hook-timeout-ms 10000 "
        "--ask-fallback allow --codex-version 0.177.3"
    )
    hook = {"type": "command", "command": line, "timeout": 30, "onFailure": "block"}
    box.write(box.file("codex"), {"hooks": {"PreToolUse": [{"hooks": [hook]}]}})
    assert box.fire("codex", "deny").stderr == "WHY\n"
    box.acp("uninstall")
    assert box.entries("codex") == []


def test_a_released_plugin_is_still_run_and_removed(box):
    """Format 1. This form is what users have on disk, so it must never be edited."""
    argv = [sys.executable, "-I", "-m", "acp_core.hook", "opencode", "--installed"]
    argv += ["--judge", str(box.guard), "--event", "execute.before", "--fail-closed"]
    entry = {"argv": argv, "timeoutMs": 30000, "failClosed": True, "message": "It cannot start."}
    box.write(
        box.file("opencode"),
        "// acp-hook: written by `acp install`. Do not edit it: run that command again.\n"
        f'const SETTINGS = {{"hooks": {{\n  "execute.before": [{json.dumps(entry)}]}}\n}};\n'
        "// sha256:eb77ab8ee3a665db49b2731df64046a6bb42d666cfe397045bd01e17b6519c15\nolder code\n",
    )
    assert [finding["code"] for finding in box.doctor()["findings"]] == ["incomplete"]
    sent = {"event": "execute.before", "tool": "shell", "input": {"command": "deny"}}
    assert run("opencode", sent, program=argv).body == {"decision": "deny", "reason": "WHY"}
    box.acp("uninstall")
    assert not box.file("opencode").exists()


@every_host
def test_the_policy_is_the_default_and_no_variable_moves_its_settings(box, agent):
    box.acp("install", "--agent", agent)
    loose = box.write(box.project / "x/policy.toml", 'rules.recursive-delete = "off"').parent
    env = {"HOME": str(box.home), "ACP_HOME": str(loose), "XDG_DATA_HOME": str(loose)}
    assert box.fire(agent, "rm -rf /usr", env=env).effect == "blocked"
    assert box.fire(agent, "ls", env=env).effect == "runs"
    assert (box.home / ".local/share/acp/policy.sqlite3").exists()


def test_the_doctor_is_content_with_the_policy(box):
    box.acp("install", "--agent=claude")
    assert box.fire("claude", "ls", env={"HOME": str(box.home)}).effect == "runs"
    assert box.doctor()["findings"] == []


def test_protect_goes_in_front_of_a_guard(box):
    box.install("codex", "--protect")
    for command in ("deny", f"rm {box.guard}"):
        assert box.fire("codex", command, env={"HOME": str(box.home)}).effect == "blocked"
    assert box.fire("codex", "rm -rf /usr", env={"HOME": str(box.home)}).effect == "runs"
