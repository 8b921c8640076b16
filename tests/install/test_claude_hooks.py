"""Installing Claude Code's hooks as judges."""

import json
import shutil

import pytest

from tests.hooks import SCRIPTS

HOOK = 'read -r payload; case "$payload" in *publish*) echo no >&2; exit 2;; esac\n'


def hooks(line):
    return {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": line}]}]}}


@pytest.mark.parametrize("flags", [(), ("--portable",), ("--scope", "project")])
@pytest.mark.parametrize(
    "spec", ["claude-hook:sh 'my hook.sh'", "claude-hooks:.claude/settings.json"]
)
def test_an_entry_works_from_another_folder(box, spec, flags):
    box.write(box.project / "my hook.sh", HOOK)
    box.write(box.project / ".claude/settings.json", hooks('sh "$CLAUDE_PROJECT_DIR/my hook.sh"'))
    (box.bin / "acp-gemini-hook").symlink_to(SCRIPTS / "acp-gemini-hook")
    box.install("gemini", *flags, judge=spec)
    scope = "project" if "project" in flags else "user"
    assert (str(box.project) in box.file("gemini", scope).read_text()) == (scope == "user")
    (box.project / "sub").mkdir()
    where = {"scope": scope, "cwd": box.project / "sub", "env": {"PATH": str(box.bin)}}
    assert box.fire("gemini", "npm publish", **where).stderr.strip() == "no"
    assert box.fire("gemini", "ls", **where).effect == "runs"


def test_the_doctor_finds_that_a_script_has_gone(box):
    script = box.write(box.home / "hook.sh", HOOK)
    box.install("claude", judge=f"claude-hook:sh {script}")
    assert box.doctor()["findings"] == []
    script.unlink()
    assert "hook.sh is missing" in json.dumps(box.doctor()["findings"])


def test_a_portable_entry_names_its_script_from_the_home(box):
    box.write(box.home / "hook.sh", HOOK)
    box.install("gemini", "--portable", judge=f"claude-hook:sh {box.home}/hook.sh")
    assert "claude-hook:sh ~/hook.sh" in box.file("gemini").read_text()


@pytest.mark.parametrize("flags", [(), ("--portable",), ("--warm",)])
def test_the_file_may_be_the_one_that_holds_our_entries(box, flags):
    script = box.write(box.home / "hook.sh", HOOK)
    file = box.write(box.file("claude"), hooks(f"{shutil.which('sh')} {script}"))
    box.install("claude", *flags, judge=f"claude-hooks:{file}")
    assert len(json.loads(file.read_text())["hooks"]["PreToolUse"]) == 2
    box.acp("try", "--judge", f"claude-hooks:{file}", "--agent", "codex", "--shell", "ls")


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("claude-hook:sh missing.sh", "missing.sh is missing"),
        ("claude-hook:no-such-program", "no-such-program is not a program"),
        ("claude-hook:echo 'open", "cannot be split into words"),
        ("claude-hook:", "needs a command"),
        ("claude-hooks:missing.json", "No such file"),
        ("claude-hooks:stale.json", "/nowhere/hook.py, which is missing"),
        ("claude-hooks:other.json", 'has no "hooks"'),
    ],
)
def test_a_mistake_stops_the_install(box, spec, cause):
    box.write(box.project / "stale.json", hooks("python3 /nowhere/hook.py"))
    box.write(box.project / "other.json", {"name": "app"})
    assert cause in box.install("gemini", judge=spec, code=2).output


def test_a_script_that_each_project_has_for_itself_is_no_mistake(box):
    file = box.write(box.home / "mine.json", hooks('sh "$CLAUDE_PROJECT_DIR"/hook.sh'))
    box.install("gemini", judge=f"claude-hooks:{file}")
