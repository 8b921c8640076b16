"""Kimi Code drops every hook in its file over one that is malformed."""

import tomllib

import pytest

from tests.install.conftest import without_canaries

pytestmark = without_canaries


@pytest.mark.parametrize(
    ("hook", "words"),
    [
        ('event = "Stop"\ncommand = "a"\nname = "a"', "hooks.0.name must be one of the keys"),
        ('event = "stop"\ncommand = "a"', "hooks.0.event must name an event"),
        ('event = "Stop"\ncommand = ""', "hooks.0 needs a command"),
        ('event = "Stop"\ncommand = "a"\ntimeout = 601', "timeout must be a whole number"),
        ('event = "Stop"\ncommand = "a"\ntimeout = 1.5', "timeout must be a whole number"),
        ('event = "Stop"\ncommand = "a"\nmatcher = 1', "hooks.0.matcher must be a string"),
    ],
)
def test_install_and_doctor_report_a_malformed_hook_of_the_users(box, hook, words):
    box.write(box.file("kimi"), f"[[hooks]]\n{hook}\n")
    assert words in " ".join(box.install("kimi").output.split())
    (finding,) = box.doctor()["findings"]
    assert finding["code"] == "dropped"
    assert words in finding["problem"]


def test_a_long_deadline_at_the_end_of_a_turn_gets_the_longest_timeout_that_loads(box):
    box.install("kimi", "--lifecycle", "--turn-end-timeout-ms=900000")
    hooks = tomllib.loads(box.file("kimi").read_text())["hooks"]
    assert [hook["timeout"] for hook in hooks if hook["event"] == "Stop"] == [600]
    assert box.doctor()["findings"] == []


def test_a_deadline_for_a_call_that_it_would_not_wait_for_is_refused(box):
    output = box.install("kimi", "--hook-timeout-ms=580001", code=1).output
    assert "--hook-timeout-ms can be 580000 at most" in " ".join(output.split())
    assert not box.file("kimi").exists()
    box.install("kimi", "--hook-timeout-ms=580000")
