"""A reinstall names what it drops, and the command that it shows brings that back."""

import json
import shlex
import subprocess

import pytest
import trustme

from acp_core.install import request
from tests.install.conftest import GUARD
from tests.install.test_entries import AWKWARD


def install(box, *args):
    return json.loads(box.acp("install", "--json", *args).stdout)


def follow(box, command):
    """Run a command that we showed, with the words and the variables that a real shell gives it."""
    script = '#!/bin/sh\nprintf "%s\\0" "$ACP_HOME" "$SSL_CERT_FILE" "$@"'
    box.write(box.bin / "acp", script, 0o755)
    home, authority, *words, _ = subprocess.check_output(["sh", "-c", command]).decode().split("\0")
    box.monkeypatch.setenv("ACP_HOME", home)
    box.monkeypatch.setenv("SSL_CERT_FILE", authority)
    assert "This install" not in box.acp(*words).output


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_the_built_in_policy_does_not_go_unmentioned(box, flags):
    agents = ["--agent", "claude", "--agent", "opencode", "--agent", "amp"]
    box.acp("install", *agents)
    result = box.acp("install", "--judge", box.guard, *agents, *flags)
    verb, printed = ("would drop", result.stderr) if flags else ("drops", result.stdout)
    assert (
        f"warning: claude, opencode, amp: This install {verb} --judge policy. "
        "To keep the old with the new, run:\n"
        f"  acp install --judge policy --judge {box.guard} {shlex.join(agents)}\n"
    ) in printed


def test_every_judge_and_option_comes_back_through_a_real_shell(box):
    guard = box.write(box.home / AWKWARD / "guard.py", GUARD)
    program = box.write(guard.with_name("run"), "#!/bin/sh\n", 0o755)
    judges = [str(guard), f"exec:{shlex.join([str(program), 'a b'])}", "https://127.0.0.1:1/?a&b"]
    trustme.CA().cert_pem.write_to_path(box.top / "ca.pem")
    variables = {"ACP_HOME": str(box.top / "my data"), "SSL_CERT_FILE": str(box.top / "ca.pem")}
    options = ["--protect", "--record", "--retain-days 9", "--warm", "--hook-timeout-ms 15000"]
    with pytest.MonkeyPatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(name, value)
        flags = [*(f"--judge={judge}" for judge in judges), *" ".join(options).split()]
        install(box, "--agent=claude", *flags)
    before = box.entries("claude")[0].argv

    (result,) = install(box, "--agent=claude", "--judge", box.guard)["results"]
    assert result["dropped"] == [
        *(f"--judge {judge}" for judge in judges),
        *(option for option in options if option != "--warm"),  # the mode is kept
        *(f"{name}={value}" for name, value in variables.items()),
    ]
    follow(box, result["keep_command"])
    at = before.index("--event")
    assert box.entries("claude")[0].argv == [*before[:at], "--judge", str(box.guard), *before[at:]]


@pytest.mark.parametrize("scope", ["project", "managed"])
def test_the_command_finds_a_guard_that_the_entry_names_for_another_place(box, scope):
    (box.project / ".git").mkdir()
    top = box.project if scope == "project" else box.root
    old, new = (box.write(top / "tools" / name, GUARD) for name in ("old.py", "new.py"))
    options = ["--agent=codex", "--scope", scope, "--fail-open"]
    options += ["--root", box.root, "--python=/opt/python"] if scope == "managed" else []
    box.monkeypatch.chdir(old.parent)
    install(box, "--judge=old.py:judge", *options)
    follow(box, install(box, "--judge", new, *options)["results"][0]["keep_command"])
    entry, start = box.entries("codex", scope)[0], "./" if scope == "project" else "/"
    assert entry.settings.judge_flags == [f"{start}tools/old.py:judge", f"{start}tools/new.py"]
    assert not entry.settings.fail_closed
    assert entry.argv[0] == ("acp-codex-hook" if scope == "project" else "/opt/python")


def test_each_agent_is_told_its_own_loss(box):
    box.install("claude", "--protect")
    box.install("gemini", "--record")
    report = install(box, "--judge", box.guard, "--agent=claude", "--agent=gemini", "--agent=qwen")
    assert [result["dropped"] for result in report["results"]] == [["--protect"], ["--record"], []]
    assert [text.splitlines()[1] for text in report["warnings"] if "drops" in text] == [
        f"  acp install --judge {box.guard} --protect --agent claude",
        f"  acp install --judge {box.guard} --record --agent gemini",
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("--judge=~/guard.py", "--judge=../home/guard.py:judge --portable"),
        ("--judge=policy", "--judge=policy:~/mine.toml"),
        ("--record --retain-days=9 --fail-open", "--record --retain-days=30"),
    ],
)
def test_nothing_is_said_when_nothing_goes(box, old, new):
    box.write(box.home / "mine.toml", "")
    install(box, "--agent=claude", *old.split())
    (result,) = install(box, "--agent=claude", *new.split())["results"]
    assert (result["status"], result["dropped"], result["keep_command"]) == ("updated", [], None)


def test_a_guard_that_is_gone_is_named_but_not_offered(box):
    box.install("claude")
    moved = box.guard.rename(box.home / "moved.py")
    (result,) = install(box, "--agent=claude", "--judge", moved)["results"]
    assert (result["dropped"], result["keep_command"]) == ([f"--judge {box.guard}"], None)


def test_the_command_is_quoted_for_powershell():
    line = request._powershell_line({"ACP_HOME": "C:/a b"}, ["acp", "--judge", "it's $x.py"])
    assert line == "$env:ACP_HOME = 'C:/a b'; acp --judge 'it''s $x.py'"
