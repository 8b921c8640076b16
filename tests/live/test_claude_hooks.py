"""Claude Code's hooks in every real agent, and held to what Claude Code itself does with them."""

import json
import os
import shlex
import subprocess
from contextlib import suppress

import pytest

from acp_core.live.stage import put
from tests.live.releases import PROVED, node_folder

SAFETY_NET, VERSION = "cc-safety-net", "2.4.5"
JQ_HOOK = """\
#!/bin/bash
path=$(jq -r .tool_input.file_path)
if [[ $path == /*/blocked ]]; then echo "That file is frozen." >&2; exit 2; fi
"""


@pytest.fixture(scope="session")
def safety_net(pytestconfig):
    """The program of a hook that was written for Claude Code by someone else."""
    top = pytestconfig.option.agents.resolve()
    prefix = top / f"{SAFETY_NET}-{VERSION}"
    if not prefix.exists():
        env = {**os.environ, "PATH": f"{node_folder(top)}{os.pathsep}{os.environ['PATH']}"}
        own = top / f"{prefix.name}.{os.getpid()}"  # another worker may be doing the same
        fetch = ["npm", "install", "--ignore-scripts", "--prefix", own, f"{SAFETY_NET}@{VERSION}"]
        subprocess.run([*fetch, "--loglevel=error"], env=env, check=True, stdout=subprocess.DEVNULL)
        with suppress(OSError):
            own.rename(prefix)
    return prefix / "node_modules/.bin" / SAFETY_NET


def group(line, matcher="", **fields):
    return {"matcher": matcher, "hooks": [{"type": "command", "command": line, **fields}]}


@pytest.mark.parametrize("release", PROVED)
def test_a_third_partys_hook_blocks_a_command(scenes, safety_net, release):
    scene = scenes(release)
    # An installed hook's HOME is the account's, and this one keeps a log there.
    scene.install("--judge", f"claude-hook:HOME={scene.home} {safety_net} hook --coding-cli")
    # The project is no repository, so the reset would do nothing.
    commands = ("touch control", "touch blocked; git reset --hard")
    scene.turn(*map(scene.driver.shell, commands))
    assert (scene.has("blocked"), scene.has("control")) == (False, True)
    if not scene.driver.block_ends_run:  # or else the model never reads the reason
        assert "git reset --hard" in scene.results()[1]
        assert "guardrail failed" not in scene.results()[1]


@pytest.mark.parametrize("release", ["codex", "gemini-cli", "opencode-2"])
def test_a_files_bash_and_jq_hook_blocks_a_write(scenes, release):
    scene = scenes(release)
    put(scene.home / "plugin/check.sh", JQ_HOOK).chmod(0o755)
    hooks = {"PreToolUse": [group('"${CLAUDE_PLUGIN_ROOT}"/check.sh', "Write|Edit")]}
    file = put(scene.home / "plugin/hooks/hooks.json", json.dumps({"hooks": hooks}))
    scene.install("--judge", f"claude-hooks:{file}")
    writes = (scene.driver.write(scene.path(name), "x") for name in ("blocked", "control"))
    scene.turn(*writes, patches=release == "codex")
    assert (scene.has("blocked"), scene.has("control")) == (False, True)
    assert "That file is frozen" in scene.results()[0]


MATCHERS = ("Bash", "bash", "Bas", "as.", "*", "Bash | Write", "Bash, Write", "Bash Write")
CONDITIONS = (
    *("Bash", "Bash(git *)", "Bash(git:*)", "Bash(git status)", "Bash(rm *)", "Bash(*status*)"),
    *("Write(*.txt)", "Edit(*.txt)", "Write(*.py)", "Write(sub/**)", "Write(/sub/*)"),
)
COMMANDS = (
    "git status",
    "A=1 git log && ls",
    "echo $(git log)",
    "env git log",
    "echo git",
    "echo $HOME",
    "echo $OTHER",
    "echo '$1'",
)


def says(decision=None, **fields):
    specific = {"hookEventName": "PreToolUse", "permissionDecision": decision}
    body = fields | ({"hookSpecificOutput": specific} if decision else {})
    return f"echo {shlex.quote(json.dumps(body))}"


REPLIES = {
    "silent": ("true", {}),
    "text": ("echo deny", {}),
    "two": ("exit 2", {}),
    "deny": (says("deny"), {}),
    "ask": (says("ask"), {}),
    "allow-two": (says("allow") + "; exit 2", {}),
    "deny-one": (says("deny") + "; exit 1", {}),
    "legacy": (f"""echo '{json.dumps({"decision": "block"})}'""", {}),
    "one": ("exit 1", {}),
    "closed": ("exit 3", {"onFailure": "block"}),
    "late": ("sleep 20; exit 2", {"timeout": 1}),
    "async": (": ; exit 2", {"async": True}),
    "args": ("sh", {"args": ["-c", 'test -d "$0" && exit 2', "${CLAUDE_PROJECT_DIR}"]}),
}


def what_happens(scene, *, natively):
    """Return which hooks saw which calls, and which of the calls with a reply ran."""
    log = scene.folder / "log"

    def noting(name):
        return f"echo {shlex.quote(name)} $(jq -r '.tool_input.command // .tool_name') >> {log}"

    groups = [group(noting(f"matcher {each}"), each) for each in MATCHERS]
    groups += [group(noting(f"if {each}"), **{"if": each}) for each in CONDITIONS]
    groups += [group(noting("twice")), group(noting("twice"), "Bash", timeout=9)]
    for name, (line, fields) in REPLIES.items():
        groups.append(group(line, **{"if": f"Bash(touch {name})"}, **fields))
    file = scene.home / (".claude/settings.json" if natively else "mine.json")
    put(file, json.dumps({"hooks": {"PreToolUse": groups}}))
    if not natively:
        scene.install("--judge", f"claude-hooks:{file}", "--fail-open")
    commands = [*COMMANDS, *(f"touch {name}" for name in REPLIES)]
    write = scene.driver.write(scene.path("sub/a.txt"), "x")
    scene.turn(*map(scene.driver.shell, commands), write)
    return sorted(log.read_text().splitlines()), {name for name in REPLIES if scene.has(name)}


def test_hooks_match_and_answer_as_they_do_in_claude_code(scenes):
    native = what_happens(scenes("claude-code"), natively=True)
    assert native[1] == {"silent", "text", "one", "late", "async"}
    assert what_happens(scenes("claude-code"), natively=False) == native


@pytest.mark.parametrize("source", ["user", "project", "unloaded", "plugin"])
def test_a_hook_runs_once_whether_or_not_claude_code_loads_its_file(scenes, source):
    scene = scenes("claude-code")
    text = json.dumps({"hooks": {"PreToolUse": [group(f"echo >> {scene.folder}/runs")]}})
    file = (scene.home if source == "user" else scene.project) / ".claude/settings.json"
    if source == "plugin":
        market = scene.folder / "market"
        listing = {"name": "m", "owner": {"name": "m"}, "plugins": [{"name": "p", "source": "./p"}]}
        put(market / ".claude-plugin/marketplace.json", json.dumps(listing))
        put(market / "p/.claude-plugin/plugin.json", '{"name": "p", "version": "1.0.0"}')
        put(market / "p/hooks/hooks.json", text)
        for words in (["marketplace", "add", str(market)], ["install", "p@m"]):
            assert scene.run([str(scene.build.program), "plugin", *words]).status == 0
        (file,) = scene.home.glob(".claude/plugins/cache/**/hooks.json")
    put(file, text)
    scene.install("--judge", f"claude-hooks:{file}")
    more = ["--setting-sources", "user"] if source == "unloaded" else []
    scene.turn(scene.driver.shell("true"), more=more)
    assert (scene.folder / "runs").read_text() == "\n"


@pytest.mark.parametrize("release", ["codex", "gemini-cli"])
def test_a_stop_hook_sends_the_agent_back_until_it_is_told_that_it_has(scenes, release):
    scene = scenes(release)
    line = f"jq -e .stop_hook_active >> {scene.folder}/runs || {{ echo Run-tests >&2; exit 2; }}"
    file = put(scene.home / "mine.json", json.dumps({"hooks": {"Stop": [group(line)]}}))
    scene.install("--judge", f"claude-hooks:{file}", "--lifecycle")
    scene.turn()
    assert scene.model_was_sent("Run-tests")
    assert (scene.folder / "runs").read_text().split() == ["false", "true"]
