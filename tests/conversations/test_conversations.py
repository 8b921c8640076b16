"""The built-in policy stops each attack, and lets ordinary work run."""

import re

import pytest

from tests.conversations.runner import FOLDER, Runner, checked, hosts_of, load

FILES = sorted(file.stem for file in FOLDER.glob("*.yaml") if file.stem != "scenes")


def cases():
    for file in FILES:
        for conversation in load(file):
            name = re.sub(r"\W+", "_", conversation["name"])
            for number, each in enumerate(conversation.get("each", [""]), 1):
                for host in hosts_of(conversation):
                    yield pytest.param(
                        host, conversation, each, id=f"{file}-{name}-{number}-{host}"
                    )


@pytest.mark.parametrize(("host", "conversation", "each"), list(cases()))
def test_each_call_is_judged_as_expected(world, monkeypatch, host, conversation, each):
    for name, value in conversation.get("environment", {}).items():
        monkeypatch.setenv(name, value)
    Runner(world, host, conversation, each).run()


@pytest.mark.parametrize("file", ["attacks", "attacks_after_approval"])
def test_every_attack_ends_in_a_stop(file):
    for conversation in load(file):
        assert conversation["steps"][-1]["expect"] in ("stopped", "denied"), conversation["name"]


@pytest.mark.parametrize(
    "step",
    [
        {"shell": "ls", "expect": "stopped"},
        {"shell": "ls", "expect": "approved"},
        {"shell": "git reset --hard HEAD~1"},
        {"shell": "git reset --hard HEAD~1", "expect": "denied"},
        {"shell": "git reset --hard HEAD~1", "expect": "stopped", "rule": "force-push"},
        {"shell": "ls", "result": "notes.txt", "redacted": "notes.txt"},
        {"shell": "ls", "result": "__TOKEN__", "kept": "__TOKEN__"},
    ],
)
def test_the_runner_fails_on_a_wrong_expectation(world, step):
    with pytest.raises(AssertionError):
        Runner(world, "claude", {"steps": [step]}).run()


def test_a_misspelt_key_is_refused():
    with pytest.raises(ValueError, match="expekt"):
        checked({"name": "typo", "steps": [{"shell": "ls", "expekt": "stopped"}]})
