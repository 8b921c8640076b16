"""The embedded Rego engine: when it is chosen, how it fails, and what the manual says of it."""

import json
import random
import re
import shutil
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from acp_core.acs import AgentControl
from acp_core.acs.embedded import engine
from acp_core.acs.hooks import ManifestJudge
from acp_core.judges import JudgeError
from acp_core.judges.spec import ManifestSpec
from tests.acs.conftest import EXAMPLE, manifest
from tests.acs.test_embedded_functions import PIECES, PUBLIC
from tests.acs.test_embedded_language import on_both
from tests.hooks import both_modes, run
from tests.install.conftest import Sandbox
from tests.support import ROOT, shell

SPEC = f"acs:{EXAMPLE}"
MANUAL = (ROOT / "docs/acs-reference.md").read_text("utf-8")
# This has 10**12 steps, and each of them is short.
ENDLESS = "n := numbers.range(1, 1000); n[a]; n[b]; n[c]; n[d]; [a, b, c, d] == input"


@pytest.fixture(autouse=True)
def _patience(monkeypatch):
    monkeypatch.setenv("ACS_OPA_TIMEOUT_MS", "120000")


@pytest.fixture
def denying_if(tmp_path):
    """Write a manifest that allows by default, and return its SPEC."""

    def write(body):
        rules = f'default p := {{"decision": "allow"}}\np := {{"decision": "deny"}} if {{ {body} }}'
        (tmp_path / "t.rego").write_text(f"package t\n{rules}")
        policies = {"p": {"type": "rego", "query": "data.t.p", "data": "t.rego"}}
        source = manifest("pre_tool_call", "$.tool_call.args", top={"policies": policies})
        (tmp_path / "m.json").write_text(json.dumps(source))
        return f"acs:{tmp_path / 'm.json'}"

    return write


@pytest.mark.parametrize("seed", range(8))
def test_the_examples_agree_on_awkward_text(seed):
    rng = random.Random(seed)

    def text(*words):
        return "".join(rng.choices(PIECES, k=20) + rng.choices([f"\n{each}" for each in words]))

    command = {"command": text("rm\t-rf /", "git push", "ls")}
    result = {text("a"): [text("AKIA" + "A" * 16, "b"), 0.1, 2**63, None]}
    for rule, value in (("call", command), ("result", result)):
        given, file = {"policy_target": {"value": value}}, EXAMPLE.with_name("guard.rego")
        theirs, ours = on_both(f"data.guard.{rule}", given, data=[file])
        assert (ours, "decision" in ours) == (theirs, True)
    use, path = rng.choice(["read", "read", "list"]), rng.choice(["/p", text("/SECRETS/a", "/b")])
    files = [{"use": use, "path": path, "recursive": rng.random() < 0.5}]
    given = {"snapshot": {"metadata": {"cwd": "/p"}, "effects": {"files": files}}}
    file = ROOT / "examples/languages/rego/protect_secrets.rego"
    theirs, ours = on_both("data.protect_secrets.verdict", given, data=[file])
    assert (ours, "decision" in ours) == (theirs, True)


def test_a_pattern_takes_linear_time_on_a_long_input():
    query = "[regex.match(`^(a+)+$`, input), regex.match(`(?s)^(a|b)*!`, input)]"
    assert on_both(query, "a" * 500_000 + "!") == ["[false, true]"] * 2


@both_modes
@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("http.send({})", "t.rego:3: the embedded Rego engine does not support the function http"),
        ("misspelt", "using misspelt before it is bound"),
        ("1 / 3", "install OPA"),
        (ENDLESS, "did not answer within 300 ms"),
    ],
)
def test_what_cannot_be_evaluated_denies_in_either_fail_mode(denying_if, mode, body, problem):
    env = {"ACS_OPA_TIMEOUT_MS": "300" if body == ENDLESS else "120000"}
    spec = denying_if(body) + ",engine=embedded"
    result = run("claude", shell("claude", "ls"), "--judge", spec, mode, env=env)
    assert (result.effect, problem in result.stderr) == ("blocked", True)


def test_a_warm_server_answers_alike_and_outlives_a_hang(servers, denying_if):
    env = {"ACS_OPA_TIMEOUT_MS": "120000"}
    spec = denying_if('print("noise"); contains(input.policy_target.value.command, "\\n")')
    for command, effect in (("a\nb", "blocked"), ("a\\nb", "runs")):
        call = ("claude", shell("claude", command), "--judge", f"{spec},engine=embedded")
        served = servers.served(*call, env=env)
        assert (served, served.effect) == (run(*call, env=env), effect)
        assert "noise" not in served.stdout
    denying_if(ENDLESS)
    for _ in range(2):
        served = servers.served(*call, env={"ACS_OPA_TIMEOUT_MS": "300"})
        assert (served.effect, "did not answer" in served.stderr) == ("blocked", True)


@pytest.mark.parametrize(
    ("worker", "problem"),
    [
        ("import os; os._exit(70)", "ended with status 70"),
        ("input(); print('done', flush=True); input(); import os; os.abort()", "ended with status"),
        ("print('failed no library')", "this machine (no library)"),
        ("input(); print('done', flush=True); input(); print('noise\\ndone')", "no result"),
    ],
)
def test_a_broken_engine_denies(without_opa, monkeypatch, tmp_path, capfd, worker, problem):
    (tmp_path / "worker.py").write_text(worker)
    monkeypatch.setattr(engine, "_WORKER", str(tmp_path / "worker.py"))
    monkeypatch.chdir(tmp_path)  # for a core file
    snapshot = {"tool_call": {"args": {"command": "ls"}}}
    result = AgentControl.from_path(EXAMPLE).evaluate_intervention_point("pre_tool_call", snapshot)
    assert (result.verdict.decision, problem in result.detail) == ("deny", True)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("scope", ["--scope=user", "--scope=project", "--portable"])
def test_an_entry_installed_with_no_opa_never_runs_one_from_path(tmp_path, monkeypatch, scope):
    sandbox = Sandbox(tmp_path, monkeypatch)
    sandbox.acp("install", "--agent=claude", "--judge", SPEC, scope)
    (file,) = tmp_path.rglob(".claude/settings.json")
    assert "manifest.yaml,engine=embedded" in file.read_text()
    (planted := tmp_path / "planted").mkdir()
    reply = {"result": [{"expressions": [{"value": {"decision": "allow"}}]}]}
    (planted / "opa").write_text(f"#!/bin/sh\necho '{json.dumps(reply)}'")
    (planted / "opa").chmod(0o755)
    env = {"PATH": str(planted), "ACS_OPA_PATH": str(planted)}
    for spec, effect in ((f"{SPEC},engine=embedded", "blocked"), (SPEC, "runs")):
        call = ("claude", shell("claude", "rm -rf /"), "--installed", "--judge", spec)
        assert run(*call, env=env).effect == effect


def test_doctor_names_the_engine_and_installing_again_moves_to_opa(tmp_path, monkeypatch):
    real = shutil.which("opa")
    sandbox = Sandbox(tmp_path, monkeypatch)
    sandbox.acp("install", "--agent=claude", "--judge", SPEC)
    embedded = {"manifest": str(EXAMPLE), "engine": "embedded", "runs_on": "regopy 1.5.2"}
    assert sandbox.doctor()["engines"] == [embedded]
    assert re.search(r"embedded\s+regopy 1\.5\.2", sandbox.acp("doctor").output)

    monkeypatch.setenv("ACS_OPA_PATH", real)
    report = sandbox.doctor()
    assert report["engines"] == [embedded]
    assert any(f"though {real} exists" in note["problem"] for note in report["notes"])
    assert "engine=" not in sandbox.acp("install", "--agent=claude", "--judge", SPEC).output
    assert sandbox.doctor()["engines"] == [embedded | {"engine": "opa", "runs_on": real}]


def test_install_refuses_what_the_engine_would(tmp_path, monkeypatch, denying_if):
    sandbox = Sandbox(tmp_path, monkeypatch)
    for spec, problem in ((denying_if("time.now_ns()"), "OPA"), (f"{SPEC},opa_path=/no", "/no")):
        assert problem in sandbox.acp("install", "--agent=claude", "--judge", spec, code=2).output


def test_an_entry_whose_engine_is_gone_says_so(without_opa, monkeypatch):
    monkeypatch.setitem(sys.modules, "regopy", None)
    with pytest.raises(JudgeError, match="engine=embedded needs regopy"):
        ManifestJudge(ManifestSpec(f"{SPEC},engine=embedded")).check()


@pytest.mark.parametrize(
    ("python", "system", "machine", "kernel", "has_wheel"),
    [
        ("3.11", "linux", "x86_64", "#1 SMP", True),
        ("3.14", "linux", "aarch64", "#1 SMP", True),
        ("3.15", "linux", "x86_64", "#1 SMP", False),
        ("3.12", "linux", "s390x", "#1 SMP", False),
        ("3.12", "win32", "AMD64", "10.0.26100", True),
        ("3.12", "win32", "ARM64", "10.0.26100", False),
        ("3.13", "darwin", "arm64", "Darwin Kernel Version 24.1.0: root", True),
        ("3.13", "darwin", "arm64", "Darwin Kernel Version 23.6.0: root", False),
    ],
)
def test_the_extra_asks_for_the_engine_only_where_it_has_a_wheel(
    python, system, machine, kernel, has_wheel
):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    where = {"python_version": python, "sys_platform": system, "platform_machine": machine}
    where["platform_version"] = kernel
    needs = map(Requirement, project["optional-dependencies"]["acs"])
    names = {each.name for each in needs if each.marker and each.marker.evaluate(where)}
    assert names == ({"regopy", "google-re2"} if has_wheel else set())


def section(title):
    return MANUAL.partition(f"### {title}\n")[2].partition("\n#")[0]


def test_the_manual_lists_the_allowlist():
    listed = re.findall(r"`([^`]+)`", section("Built-in functions").split("\n\n")[0])
    assert sorted(listed) == sorted([*PUBLIC, "==", "!=", "in", "print", "walk"])


DIFFERENCES = re.findall(r"(?m)^\|[^|]+\| `(.+)` \| (.+) \| (.+) \|$", section("Differences"))


def test_the_manual_has_a_table_of_differences():
    assert len(DIFFERENCES) == section("Differences").count("\n|") - 2 > 0


@pytest.mark.parametrize(("rules", "on_opa", "embedded"), DIFFERENCES)
def test_a_difference_is_as_the_manual_says(tmp_path, rules, on_opa, embedded):
    (file := tmp_path / "t.rego").write_text("package t\n" + rules.replace("\\|", "|"))
    theirs, ours = on_both("data.t.p", {"n": 1.0, "s": "a"}, data=[file])

    def word(answer):
        if answer.startswith("error"):
            return "refused" if "install OPA" in answer else "error"
        return answer if answer == "undefined" else f"`{answer}`"

    assert (word(theirs), word(ours)) == (on_opa, embedded)
