"""Installing `--judge rules:PATH`."""

import pytest

from tests.hooks import command
from tests.rules.conftest import rule


@pytest.mark.parametrize(("scope", "start"), [("user", "{}"), ("project", ".")])
def test_a_folder_is_anchored_and_doctor_sees_it_break(box, scope, start):
    (box.bin / "acp-claude-hook").symlink_to(command("claude"))
    file = box.write(box.project / "team/a.toml", rule('command = "a"'))
    box.install("claude", "--scope", scope, judge="rules:team")
    specs = {tuple(entry.settings.judge_flags) for entry in box.entries("claude", scope)}
    assert specs == {(f"rules:{start.format(box.project)}/team",)}
    assert "comand" not in str(box.doctor())
    box.write(file, rule('comand = "a"'))
    assert "rule r: unknown key comand" in str(box.doctor()["findings"])


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("rules:broken.toml", "broken.toml: rule r: unknown key comand. Did you mean command?"),
        ("rules:gone.toml", "no such regular file"),
        ("rules:../bin", "holds no rule"),
        ("rules:team", "as rules:./team"),
        ("rules:", "as rules:PATH"),
        ("broken.toml", "as rules:FILE.toml"),
    ],
)
def test_what_would_not_guard_is_refused(box, spec, cause):
    box.write(box.project / "broken.toml", rule('comand = "a"'))
    assert cause in box.install("claude", judge=spec, code=2).output
    assert not box.file("claude").exists()
