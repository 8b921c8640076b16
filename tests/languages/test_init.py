"""`acp init` from an installed wheel: each starter is put to work by the printed commands."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import venv

import pytest

from tests.hooks import run
from tests.support import ROOT, native, shell
from tests.wheels import build_wheel

SOURCES = {
    "rules": "rules.toml",
    "python": "guard.py",
    "typescript": "guard.ts",
    "go": "guard.go",
    "rust": "src/main.rs",
}
DENIED = "rm -rf is not allowed. Delete the files by name."
VERDICTS = {
    "git push; rm --force -R build": ("deny", "no-rm-rf"),
    "git -C app push": ("ask", "ask-before-push"),
    "rm -r build; git stash push": ("allow", None),
}


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """The commands of an environment that has the wheel and its dependencies, but no pytest."""
    folder = tmp_path_factory.mktemp("tools") / "my tools"
    venv.create(folder, symlinks=True, with_pip=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "-q"]
    subprocess.run([*pip, "--no-compile", build_wheel(ROOT, folder.parent)], check=True)
    return folder / "bin"


class Newcomer:
    """A user with Claude Code's settings folder and nothing else, who has just run `acp init`.

    The build tools keep this machine's settings and caches. `acp` gets an environment of its own.
    """

    def __init__(self, home, scripts, language):
        self.home, self.language, self.folder = home, language, home / "Ann's guard"
        programs = home / "bin"
        programs.mkdir()
        (home / ".claude").mkdir()
        (programs / "node").symlink_to(shutil.which("node"))
        self.own_env = {"HOME": str(home), "PATH": str(programs)}
        settings = [f"{name}={value}" for name, value in self.own_env.items()]
        acp = shlex.join(["/usr/bin/env", "-i", *settings, str(scripts / "acp")])
        (programs / "acp").write_text(f'#!/bin/sh\nexec {acp} "$@"\n')
        (programs / "acp").chmod(0o755)

        printed = self.run(f"acp init --language {language} {shlex.quote(self.folder.name)}")
        self.cd, *commands = [line.strip() for line in printed.splitlines()[2:]]
        *self.build, self.test, self.trial, self.install = commands

    def attempt(self, line):
        env = {**os.environ, "PATH": f"{self.own_env['PATH']}{os.pathsep}{os.environ['PATH']}"}
        if "-m pytest" in line:  # this test starts hooks without `acp`
            env = self.own_env
        options = {"cwd": self.home, "env": env, "text": True, "timeout": 900}
        return subprocess.run(line, shell=True, capture_output=True, **options)

    def run(self, line):
        done = self.attempt(line)
        assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
        return done.stdout

    def run_in_folder(self, line):
        return self.run(f"{self.cd} && {line}")

    def verdict(self, trial):
        output = self.run_in_folder(f"{trial} --json --agent codex")
        return json.loads(output)[0]["verdict"]


@pytest.fixture(scope="module", params=SOURCES)
def user(request, tmp_path_factory, scripts, tree):
    """A newcomer who has built the starter."""
    user = Newcomer(tmp_path_factory.mktemp("home"), scripts, request.param)
    if user.language == "rust":  # the examples have compiled the same dependencies
        tree.run("cargo build --release", "examples/languages/rust")
        built = tree.root / "examples/languages/rust/target/release"
        shutil.copytree(built, user.folder / "target/release")
        (user.folder / "target/release/guard").unlink()
    for line in user.build:
        user.run_in_folder(line)
    return user


def test_the_printed_try_blocks_on_every_agent(user):
    rows = [line.split("\t") for line in user.run_in_folder(user.trial).splitlines()]
    verdicts = rows[rows.index(["Agent", "The judge said", "The action", "Why"]) + 1 :]
    assert {effect for _, _, effect, _ in verdicts} == {"blocked"}
    assert all(DENIED in said for _, said, _, _ in verdicts)


def test_every_starter_gives_the_same_verdicts(user):
    for command, expected in VERDICTS.items():
        verdict = user.verdict(user.trial.replace("'rm -rf build'", shlex.quote(command)))
        assert (verdict["decision"], verdict.get("rule")) == expected


def test_no_starter_fails_open_without_effects(user):
    assert user.verdict(user.trial.replace(" --effects", ""))["decision"] == "deny"


def test_the_printed_install_guards_the_agent_and_keeps_an_earlier_guard(user, tmp_path):
    user.run(shlex.join(["acp", "install", "--judge", str(ROOT / "examples/command_guard.py")]))
    user.run_in_folder(user.install)
    hooks = json.loads((user.home / ".claude/settings.json").read_bytes())["hooks"]

    def reply(payload):
        _earlier, starter = hooks[payload["hook_event_name"]]
        program = ["/bin/sh", "-c", starter["hooks"][0]["command"]]
        return run("claude", payload, program=program, cwd=tmp_path, env=user.own_env)

    denied = reply(shell("claude", "rm -rf build"))
    assert (denied.effect, DENIED in denied.stderr) == ("blocked", True)
    assert reply(shell("claude", "ls")).effect == "runs"
    pushed = reply(native("claude", "PostToolUse-Bash", tool_input={"command": "git push"}))
    assert (pushed.code, "approval" in pushed.stdout) == (0, False)


def test_the_printed_test_passes_and_fails_once_the_guard_is_broken(user):
    user.run_in_folder(user.test)
    source = user.folder / SOURCES[user.language]
    original = source.read_text()
    source.write_text(original.replace('"rm"', '"mv"').replace('"rm -r -f"', '"mv -f"'))
    done = user.attempt(f"{user.cd} && {user.test}")
    assert done.returncode != 0
    assert "sudo rm -r -f build" in done.stdout + done.stderr
