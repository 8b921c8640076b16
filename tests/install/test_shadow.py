"""`acp install --shadow` and `--shadow-judge`, and the entries that they write."""

import json
import shutil

import pytest

from acp_core import ADAPTERS
from acp_core.install.hosts import host_for
from tests.hooks import run
from tests.install.conftest import without_canaries
from tests.support import EXPECTED, NOT_PLUGINS, PROMPT, native


def records(box):
    return json.loads(box.acp("ledger", "show", "--json").stdout)


@pytest.mark.parametrize("agent", [agent for agent in ADAPTERS if agent != "amp"])
def test_a_deny_is_only_recorded(box, agent):
    assert "NOTHING IS ENFORCED" in " ".join(box.install(agent, "--shadow").output.split())
    assert box.fire(agent, "deny").effect == "runs"
    assert [(r["decision"], r["would_deliver"]) for r in records(box)] == [("deny", "blocked")]
    if switch := EXPECTED[agent].settings.fail_closed_switch:
        assert not any(switch.items() <= entry.fields.items() for entry in box.entries(agent))


# A plugin answers for a hook that cannot start. tests/live/test_plugins.py has those cases.
@without_canaries
@pytest.mark.parametrize("agent", [agent for agent in NOT_PLUGINS if agent != "amp"])
def test_an_entry_has_no_objection_whatever_stands_in_the_hooks_place(box, agent):
    python = box.environment() / "bin/python"
    box.install(agent, "--shadow")
    python.unlink()
    answers = [box.fire(agent, "deny")]
    assert "The guardrail cannot start" in answers[0].stderr
    box.write(python, """#!/bin/sh\necho '{"decision": "block"}'; exit 2\n""", 0o755)
    answers.append(box.fire(agent, "deny"))
    assert [answer.effect for answer in answers] == ["runs", "runs"]


@without_canaries
@pytest.mark.parametrize("agent", [agent for agent in NOT_PLUGINS if agent in PROMPT])
def test_an_entrys_fixed_reply_is_the_hooks_own(box, agent):
    allowed = run(agent, native(agent, PROMPT[agent]), "--judge", box.guard)
    environment = box.environment()
    box.install(agent, "--shadow", "--warm")
    shutil.rmtree(environment)
    answer = box.fire(agent, "deny", prompt=True)
    assert (answer.code, answer.stdout.strip()) == (0, allowed.stdout.strip())


@pytest.mark.parametrize("agent", ["claude", "opencode"])
def test_the_doctor_tries_a_guard_in_shadow(box, agent):
    box.install(agent, "--shadow")
    report = box.doctor()
    assert report["findings"] == []
    assert [each["answered"] for each in report["checked"]] == [len(host_for(agent).events)]
    box.guard.unlink()
    assert {finding["code"] for finding in box.doctor()["findings"]} == {"guard-fails"}
    assert records(box) == []


def test_amps_delegate_is_refused(box):
    output = box.install("amp", "--shadow", code=1).output
    assert "approves the call" in output
    assert "NOTHING IS ENFORCED" not in output
    assert "acp doctor" not in output
    assert not box.file("amp").exists()


def test_a_change_of_mode_is_told(box):
    def told(*flags):
        (result,) = json.loads(box.install("claude", "--json", *flags).stdout)["results"]
        return result["notices"][-1], result["dropped"]

    box.install("claude")
    assert "blocks nothing" in told("--shadow")[0]
    assert told() == ("The guard was in shadow, and is now enforced.", ["--record"])
    assert box.fire("claude", "deny").effect == "blocked"


def test_a_shadow_judge_from_trial_to_enforcement(box):
    source = "def judge(event): return {'decision': 'deny', 'rule': 'all'}"
    box.write(box.project / "new.py", source)
    box.install("claude", "--shadow-judge=new.py")
    assert [box.fire("claude", word, cwd="/").effect for word in ("ls", "ask")] == ["runs", "asks"]
    assert [record["shadow_judges"]["rules"] for record in records(box)] == [["all"], ["all"]]
    assert box.doctor()["findings"] == []

    (result,) = json.loads(box.install("claude", "--dry-run", "--json").stdout)["results"]
    assert result["dropped"] == [f"--shadow-judge {box.project}/new.py"]
    assert result["dropped"][0] in result["keep_command"]
    (result,) = json.loads(box.install("claude", "--judge=new.py", "--json").stdout)["results"]
    assert (result["dropped"], box.fire("claude", "ls").effect) == ([], "blocked")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ((), "cannot be loaded"),
        (("--scope=managed", "--root=stage", "--platform=win32"), "on Windows a Python judge"),
    ],
)
def test_a_shadow_judge_that_could_not_run_is_refused(box, flags, cause):
    result = box.install("claude", "--shadow-judge=missing.py", *flags, code=2)
    assert cause in " ".join(result.output.split())


def test_a_guard_in_shadow_does_not_keep_another_from_asking(box):
    box.install("qwen", "--shadow", "--name=trial")
    box.install("qwen")
    assert not any(entry.settings.never_asks for entry in box.entries("qwen"))
    assert box.doctor()["findings"] == []
