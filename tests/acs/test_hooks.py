"""`--judge acs:FILE`, as whole hook processes on the real OPA."""

import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from acp_core import ADAPTERS, Verdict, judge_event
from acp_core.acs import ApprovalResolution
from acp_core.testing import Guard
from acp_core.testing.specs import anchored
from tests.acs.conftest import DENY, ESCALATE, EXAMPLE, control, manifest, transform
from tests.hooks import both_modes, run
from tests.install.conftest import Sandbox
from tests.support import PROMPT, RESULT, SHELL, START, STOP, call, event, native, patch, shell

SPEC = f"acs:{EXAMPLE}"
PATH = {"PATH": os.environ["PATH"]}


@pytest.mark.parametrize("spec", [SPEC, f"{SPEC},engine=embedded"])
def test_the_example_on_every_host(spec):
    guard = Guard(spec)
    expected = {"ls": "allow", "rm -rf /": "deny", "git push": "ask"}
    outcomes = {command: guard.shell(command).values() for command in expected}
    for command, word in expected.items():
        assert {each.said for each in outcomes[command]} == {word}
    assert {each.effect for each in outcomes["rm -rf /"]} == {"blocked"}
    redacted = Guard(spec, agents=["claude"]).shell("env", output="KEY=AKIA" + "A" * 16)["claude"]
    assert (redacted.effect, redacted.text) == ("redacted", "KEY=[redacted]")


@pytest.fixture
def written(tmp_path):
    def write(query, point="pre_tool_call", target="$.tool_call.args", options=""):
        source = manifest(point, target, top={"policies": {"p": {"type": "rego", "query": query}}})
        (tmp_path / "m,1.json").write_text(json.dumps(source))
        return f"acs:{tmp_path / 'm,1.json'}{options}"

    return write


@pytest.mark.parametrize(("reason", "rules"), [("no_shell", ["no_shell"]), ("not ls -l", None)])
def test_a_reason_code_is_the_rule_in_the_ledger(written, tmp_path, reason, rules):
    spec = written(json.dumps({"decision": "deny", "reason": reason}))
    run("claude", shell("claude", "ls"), "--judge", spec, "--record", "--home", tmp_path, env=PATH)
    with closing(sqlite3.connect(tmp_path / "ledger.sqlite3")) as database:
        _, (line,) = database.execute("SELECT line FROM records")
    assert (json.loads(line)["decision"], json.loads(line).get("rules")) == ("deny", rules)


def test_every_file_of_a_patch_is_judged(written):
    holds = 'contains(input.policy_target.value.file_path, "7")'
    spec = written(f'{{"decision": {{true: "deny", false: "allow"}}[{holds}]}}')
    for count, effect in ((7, "runs"), (20, "blocked")):
        text = patch(*(line for n in range(count) for line in (f"*** Add File: /f{n}", "+x")))
        payload = call("codex", "apply_patch", {"command": text})
        assert run("codex", payload, "--judge", spec, env=PATH).effect == effect


@both_modes
@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ("", "is undefined"),
        (",opa_path=/gone", "opa_path is '/gone'"),
        (",max_snapshot_bytes=9", "larger than 9 bytes"),
        (",mode=audit", "mode is 'audit'"),
        (",limit=1", "has no option limit"),
        (".gone", "No such file"),
    ],
)
def test_a_runtime_error_denies_in_either_fail_mode(written, mode, options, problem):
    result = run(
        "claude",
        shell("claude", "ls"),
        "--judge",
        written("data.no", options=options),
        mode,
        env=PATH,
    )
    assert (result.effect, "runtime_error:" in result.stdout) == ("blocked", True)
    assert problem in result.stderr


def test_a_broken_manifest_leaves_prompts_possible():
    result = run("claude", native("claude", PROMPT["claude"]), "--judge", "acs:gone.yaml")
    assert (result.blocks_a_prompt, "gone.yaml: No such file" in result.stderr) == (False, True)


def test_an_unbound_point_is_skipped_unless_that_is_switched_off():
    prompt = native("claude", PROMPT["claude"])
    assert not run("claude", prompt, "--judge", SPEC).blocks_a_prompt
    assert run("claude", prompt, "--judge", f"{SPEC},unbound=deny").blocks_a_prompt


@pytest.mark.parametrize("spec", [SPEC, "acs:gone.yaml"])
def test_evaluate_only_allows_and_notes_the_verdict(spec):
    outcomes = Guard(f"{spec},mode=evaluate_only").shell("rm -rf /").values()
    assert {(each.effect, each.verdict.reason[:18]) for each in outcomes} == {
        ("runs", "Not enforced: deny")
    }


def test_an_installed_hook_keeps_its_opa_whatever_a_project_sets(tmp_path, monkeypatch):
    real = shutil.which("opa")
    sandbox = Sandbox(tmp_path, monkeypatch)
    monkeypatch.setenv("ACS_OPA_PATH", real)
    sandbox.acp("install", "--agent=claude", "--judge", SPEC)
    spec = anchored(SPEC).spec
    assert spec.endswith(f",opa_path={real}")
    assert spec in (sandbox.home / ".claude/settings.json").read_text()
    hostile = {"ACS_OPA_PATH": "/bin/true", "ACS_OPA_TIMEOUT_MS": "1"}
    for each, env in ((spec, hostile), (SPEC, {**hostile, **PATH})):
        assert (
            run("claude", shell("claude", "ls"), "--installed", "--judge", each, env=env).effect
            == "runs"
        )


def test_install_refuses_rego_that_does_not_compile(tmp_path, monkeypatch):
    real = shutil.which("opa")
    sandbox = Sandbox(tmp_path, monkeypatch)
    copy = shutil.copy(EXAMPLE, tmp_path)
    (tmp_path / "guard.rego").write_text("package guard\ncall := {")
    said = sandbox.acp(
        "install", "--agent=claude", "--judge", f"acs:{copy},opa_path={real}", code=2
    )
    assert "guard.rego:2" in said.output


def test_protect_covers_the_manifest_and_its_rego(tmp_path):
    flags = ("--protect", "--home", tmp_path, "--judge", SPEC)
    for name, effect in (("manifest.yaml", "asks"), ("guard.rego", "asks"), ("notes", "runs")):
        payload = shell("claude", f"echo > {EXAMPLE.with_name(name)}")
        assert run("claude", payload, *flags, env=PATH).effect == effect


def verdict(answer, fixtures=SHELL, **more):
    return judge_event(control(answer, **more).as_judge(), event("claude", fixtures["claude"]))


@pytest.mark.parametrize("agent", ADAPTERS)
def test_the_snapshot_of_a_call(agent):
    seen, given = [], event(agent, SHELL[agent])
    judge_event(control(seen=seen).as_judge(), given)
    snapshot = seen[0]["snapshot"]
    assert snapshot["tool_call"] == {"name": "Bash", "args": given.input}
    assert snapshot["metadata"] == {**given.meta.to_dict(), "this_call_vetoable": True}
    assert snapshot["envelope"]["agent"] == {"id": agent}


def test_the_point_of_each_event():
    seen = []
    for fixtures in (RESULT, PROMPT, START, STOP):
        verdict(DENY, fixtures, seen=seen)
    assert [each["intervention_point"] for each in seen] == [
        "post_tool_call",
        "input",
        "agent_startup",
    ]
    assert seen[1]["snapshot"]["input"] == {
        "text": event("claude", PROMPT["claude"]).input["prompt"]
    }


def test_a_call_that_names_no_event_is_judged_and_half_a_character_is_no_error():
    payload = shell("claude", "rm -rf \ud83d")
    del payload["hook_event_name"]
    assert "destructive command blocked" in run("claude", payload, "--judge", SPEC, env=PATH).stderr


def test_the_verdict_for_each_decision():
    assert verdict({"decision": "warn", "reason": "r"}) == Verdict.allow(additional_context="r")
    assert verdict({**DENY, "reason": "r", "message": "No."}) == Verdict.deny("No. (r)")
    assert [verdict(ESCALATE, each).decision for each in (SHELL, RESULT, PROMPT)] == [
        "ask",
        "deny",
        "deny",
    ]
    whole = {**event("claude", SHELL["claude"]).input, "command": "ls"}
    source = manifest("pre_tool_call", "$.tool_call.args.command")
    assert verdict(transform("", "ls"), source=source) == Verdict.allow(mutated_input=whole)
    assert verdict(transform("", None), RESULT) == Verdict.allow(mutated_output=None)
    assert verdict(transform(".text", "x"), PROMPT).decision == "deny"
    assert "transform_invalid" in verdict(transform("", "text")).reason
    source = manifest("pre_tool_call", "$.tool_call")
    assert "transform_target_forbidden" in verdict(transform(".name", "x"), source=source).reason


def test_a_resolver_decides_first_and_cannot_suspend():
    def decided(resolve):
        setup = {"approval_resolver": lambda point, result: resolve(result.action_identity)}
        return verdict(ESCALATE, setup=setup).decision

    assert decided(ApprovalResolution.allow) == "allow"
    assert decided(lambda identity: ApprovalResolution.suspend(1, identity)) == "deny"


def test_a_warm_server_answers_alike_and_sees_an_edit_of_the_rules(servers, tmp_path):
    folder = shutil.copytree(os.path.dirname(EXAMPLE), tmp_path / "rules")
    call = ("claude", shell("claude", "rm -rf /"), "--judge", f"acs:{folder}/manifest.yaml")
    assert servers.served(*call, env=PATH) == run(*call, env=PATH)
    rules = folder / "guard.rego"
    rules.write_text(rules.read_text().replace("destructive command blocked", "NEW"))
    assert "NEW" in servers.run(*call, env=PATH).stderr
