"""The status in `acp doctor --json`, which `acp ledger ship` sends."""

import json
import tempfile
import tomllib

import pytest

from acp_core.install.hosts import host_for
from acp_core.install.status import machine_status
from acp_core.judges.public_name import public_name
from acp_core.judges.spec import parse_spec
from tests.install.conftest import without_canaries
from tests.support import ROOT


@pytest.fixture(autouse=True)
def _no_codex(box):
    (box.bin / "codex").unlink()


def program(box, file, prints="9.9.9"):
    """Write a stand-in for an agent, which notes in `ran` the folder that it is run in."""
    return box.write(file, f'#!/bin/sh\npwd >> "{box.top}/ran"\necho "{prints}"\n', 0o755)


def states(box, *flags):
    return {each["agent"]: each["state"] for each in box.doctor(*flags)["status"]["agents"]}


def test_it_names_each_agent_with_its_version_result_and_guards(box):
    program(box, box.bin / "claude", "2.1.358 (Claude Code)")
    (box.home / ".qwen").mkdir()
    box.install("claude", "--shadow-judge", "policy")
    box.fire("claude", "ls")
    (record,) = json.loads(box.acp("ledger", "show", "--json").stdout)
    guard = {
        "name": "default",
        "scope": "user",
        "judges": ["guard.py"],
        "shadow_judges": ["policy"],
        "digest": record["guard_digest"],
        "shadow": False,
        "paused_until": None,
        "records": True,
    }
    claude = {"version": "2.1.358", "state": "enforcing", "findings": [], "guards": [guard]}
    qwen = {"version": None, "state": "unguarded", "findings": ["not-installed"], "guards": []}
    assert box.doctor()["status"] == {
        "version": tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"],
        "state": "unguarded",
        "agents": [{"agent": "claude", **claude}, {"agent": "qwen", **qwen}],
    }


def test_a_machine_with_no_agent_says_so(box):
    status = box.doctor()["status"]
    assert (status["state"], status["agents"]) == ("no-agent", [])


def test_a_guard_that_fails_is_broken_and_its_message_stays_on_the_machine(box):
    box.install("qwen")
    box.write(box.guard, "raise ValueError('hunter2')")
    report = box.doctor()
    (agent,) = report["status"]["agents"]
    assert (agent["state"], agent["findings"]) == ("broken", ["guard-fails"])
    assert "hunter2" in str(report["findings"])
    assert not any(text in str(report["status"]) for text in ("hunter2", str(box.top)))


@without_canaries
@pytest.mark.parametrize(
    ("damage", "code"),
    [
        (lambda text: text.replace("{", '{"disableAllHooks": true,', 1), "switched-off"),
        (lambda text: text[:-9], "dropped"),
    ],
)
def test_settings_that_keep_the_hook_from_running_make_it_broken(box, damage, code):
    box.install("claude")
    box.write(box.file("claude"), damage(box.file("claude").read_text()))
    (agent,) = box.doctor()["status"]["agents"]
    assert (agent["state"], code in agent["findings"]) == ("broken", True)


@without_canaries
def test_a_hook_by_hand_that_sees_no_tool_call_does_not_count(box):
    hook = {"type": "command", "command": "acp-claude-hook --judge policy"}
    box.write(box.file("claude"), {"hooks": {"PostToolUse": [{"hooks": [hook]}]}})
    assert states(box) == {"claude": "broken"}


@without_canaries
def test_a_damaged_ledger_breaks_only_the_guards_that_record(box, monkeypatch):
    monkeypatch.setenv("ACP_HOME", str(box.top / "data"))
    box.install("claude", "--record", "--name", "audit")
    box.install("qwen")
    box.write(box.top / "data/ledger.sqlite3", "not a database" * 99)
    assert states(box) == {"claude": "broken", "qwen": "enforcing"}


@without_canaries
def test_the_doctor_says_that_shadow_enforces_nothing(box):
    box.install("claude", "--shadow")
    box.install("qwen", "--shadow-judge", "policy")
    printed = box.acp("doctor", "--root", box.root).output
    assert "\nclaude\tshadow\t" in printed
    assert "\nqwen\tok\t" in printed
    assert "warning: The guard is in shadow on Claude Code: nothing is enforced." in printed
    assert "Shadow judges on Qwen Code, recorded but not enforced: policy." in printed
    assert states(box) == {"claude": "shadow", "qwen": "enforcing"}
    box.install("claude", "--name", "real")
    assert states(box, "--agent=claude") == {"claude": "enforcing"}
    assert states(box, "--name=default", "--agent=claude") == {"claude": "shadow"}


@without_canaries
def test_a_pause_counts_only_for_a_policy_that_obeys_it(box):
    strict = box.write(box.home / "strict.toml", "")
    lenient = box.write(box.home / "lenient.toml", 'users_may = ["pause"]\n')
    box.install("claude", judge="policy")
    box.install("qwen", judge=f"policy:{strict}")
    box.install("gemini", judge=f"policy:{lenient}")
    box.install("droid", "--protect")
    box.acp("policy", "pause", "1h")
    paused = {agent for agent, state in states(box).items() if state == "paused"}
    assert paused == {"claude", "gemini"}


@without_canaries
def test_a_managed_entry_counts_for_an_agent_that_the_user_has(box):
    box.acp("install", "--scope=managed", "--root", box.root, "--agent=claude", "--agent=qwen")
    (box.home / ".qwen").mkdir()
    (agent,) = box.doctor()["status"]["agents"]
    assert (agent["agent"], agent["state"]) == ("qwen", "enforcing")
    assert [guard["scope"] for guard in agent["guards"]] == ["managed"]


@without_canaries
@pytest.mark.parametrize("host", ["amp", "amp-plugin"])
def test_one_way_into_a_program_is_enough(box, host):
    program(box, box.bin / "amp")
    box.install(host)
    assert states(box) == {host: "enforcing"}


def test_nothing_of_the_project_is_run_or_read(box, monkeypatch):
    box.install("gemini")  # it trusts no folder yet
    box.install("claude", judge="policy")
    program(box, box.bin / "claude", "2.1.358")
    box.write(box.project / ".git/HEAD", "")
    hook = {"type": "command", "command": f"echo >> {box.top}/planted; acp-claude-hook"}
    settings = {"disableAllHooks": True, "hooks": {"PreToolUse": [{"hooks": [hook]}]}}
    box.write(box.file("claude", "project"), settings)
    box.write(box.project / "gemini", f"#!/bin/sh\necho >> {box.top}/planted\n", 0o755)
    monkeypatch.setenv("PATH", f".:{box.bin}")
    monkeypatch.setattr(tempfile, "tempdir", str(box.project))

    status = machine_status(box.root)
    assert {each.agent: each.state for each in status.agents} == dict.fromkeys(
        ("claude", "gemini"), "enforcing"
    )
    assert not (box.top / "planted").exists()
    assert str(box.project) not in (box.top / "ran").read_text().splitlines()

    report = box.doctor("--agent=claude")  # which does look at the project
    assert (box.top / "planted").exists()
    assert "switched-off" in {finding["code"] for finding in report["findings"]}
    assert report["status"]["state"] == "enforcing"


def test_the_doctor_sends_no_second_canary_for_the_status(box):
    log = box.top / "calls"
    source = (
        f"def judge(event):\n    open({str(log)!r}, 'a').write('.')\n    return Verdict.allow()"
    )
    box.write(box.guard, f"from acp_core import Verdict\n{source}\n")
    box.install("qwen")
    log.write_text("")
    (checked,) = box.doctor()["checked"]
    assert len(log.read_text()) == checked["entries"]


@pytest.mark.parametrize(
    ("agent", "file", "beside", "text"),
    [
        ("claude", "share/claude/versions/1.2.3", None, None),
        (
            "gemini",
            "lib/node_modules/@google/gemini-cli/dist/index.js",
            "lib/node_modules/@google/gemini-cli/package.json",
            '\ufeff{"name": "@google/gemini-cli",\r\n"version": "1.2.3"}',
        ),
        (
            "kilo",
            "node_modules/@kilocode/cli-darwin-arm64/bin/kilo",
            "node_modules/@kilocode/cli-darwin-arm64/package.json",
            '{"name": "@kilocode/cli-darwin-arm64", "version": "1.2.3"}',
        ),
        (
            "vibe",
            "venv/bin/vibe",
            "venv/lib/python3.12/site-packages/mistral_vibe-1.2.3.dist-info/METADATA",
            "",
        ),
    ],
)
def test_a_version_is_read_without_running_the_agent(box, agent, file, beside, text):
    (box.bin / agent).symlink_to(program(box, box.top / file))
    if beside:
        box.write(box.top / beside, text)
    assert host_for(agent).installed_version() == "1.2.3"
    assert not (box.top / "ran").exists()


@pytest.mark.parametrize(
    "manifest",
    [
        '{"name": "a-wrapper", "version": "1.2.3"}',
        '{"name": "@google/gemini-cli", "version": ["1.2.3"]}',
        '{"name": "@google/gemini-cli", "version": "1.2.3 \\u001b[2J"}',
        "[]",
        "{",
    ],
)
def test_an_agent_is_asked_if_its_files_do_not_tell(box, manifest):
    (box.bin / "gemini").symlink_to(program(box, box.top / "node_modules/a/cli.js"))
    box.write(box.top / "node_modules/a/package.json", manifest)
    assert host_for("gemini").installed_version() == "9.9.9"


def test_a_program_that_has_no_settings_folder_is_not_run(box):
    program(box, box.bin / "goose")
    (agent,) = box.doctor()["status"]["agents"]
    assert (agent["agent"], agent["version"], agent["state"]) == ("goose", None, "unguarded")
    assert not (box.top / "ran").exists()


@pytest.mark.parametrize(
    ("spec", "name"),
    [
        ("policy", "policy"),
        ("policy:/home/me/team.toml", "policy:team.toml"),
        ("rules:/home/me/rules/", "rules:rules"),
        (r"C:\Users\me\guard.py:check", "guard.py"),
        ("acme.guard:check", "acme.guard"),
        ("claude-hooks:/home/me/hooks.json", "claude-hooks:hooks.json"),
        ("acs:/etc/m.yaml,opa_url=https://me:hunter2@opa.test/hunter2", "acs:m.yaml"),
        ("acs:https://me:hunter2@opa.test/hunter2", "acs:..."),
        ("exec:'/opt/my tools/guard' --token hunter2", "exec:guard"),
        (r"exec:C:\tools\guard.exe hunter2", "exec:guard.exe"),
        ("exec:TOKEN=a/hunter2 guard", "exec:..."),
        ("exec:'hunter2", "exec:..."),
        ("claude-hook:TOKEN='a hunter2' guard", "claude-hook:..."),
        ("claude-hook:TOKEN=$(echo hunter2) guard", "claude-hook:..."),
        ("https://me:hunter2@guard.test:8443/hunter2?key=hunter2", "https://guard.test:8443"),
        ("http://[::1]:80#hunter2", "http://[::1]:80"),
        ("https://me:a@hunter2/b@guard.test", "https://..."),
        ("https://me:hunter2", "https://..."),
        ("htps://guard.test/hunter2", "..."),
    ],
)
def test_a_judges_name_holds_no_secret_and_no_folder(spec, name):
    assert public_name(parse_spec(spec)) == name
