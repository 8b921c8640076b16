"""The real OPA, as a program and as a server."""

import json
import shutil
import socket
import subprocess
import sys
import time

import pytest

from acp_core.acs import AgentControl, OpaServer
from acp_core.judges.manifest import find_opa
from tests.acs.conftest import EXAMPLE, manifest, reason_of

FAILED = "runtime_error:policy_invocation_failed"
KEY = "AKIA" + "A" * 16


@pytest.fixture(scope="module")
def server():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = probe.getsockname()
    argv = [find_opa(None, {}), "run", "--server", "--skip-version-check", "--log-level=error"]
    argv += [f"--addr=127.0.0.1:{address[1]}", str(EXAMPLE.with_name("guard.rego"))]
    with subprocess.Popen(argv) as process:
        while process.poll() is None:
            with socket.socket() as probe:
                if not probe.connect_ex(address):
                    break
            time.sleep(0.05)
        yield f"http://127.0.0.1:{address[1]}"
        process.kill()


@pytest.fixture(params=["program", "server", "opa_url", "embedded"])
def example(request, server):
    if request.param == "embedded":
        request.getfixturevalue("without_opa")
    if request.param == "opa_url":
        return AgentControl.from_native(
            EXAMPLE.read_text().replace("data: guard.rego", f"opa_url: {server}")
        )
    dispatcher = OpaServer(server) if request.param == "server" else None
    return AgentControl.from_path(EXAMPLE, policy_dispatcher=dispatcher)


def test_the_example_policy(example, call):
    def shell(command):
        return call(
            example, "run_tool", "sh", {"command": command}, lambda args: {"out": KEY}
        ).value

    assert shell("ls é") == {"out": "[redacted]"}
    assert reason_of(shell, "true\nrm -rf /") == "destructive"
    assert reason_of(shell, "git push") == "push"


def evaluate(query, *, setup=None, **fields):
    source = manifest(top={"policies": {"p": {"type": "rego", "query": query, **fields}}})
    made = AgentControl.from_native(source, **setup or {})
    return made.evaluate_intervention_point("input", {"input": 1})


ALLOWS = '{"decision": "allow"}'


@pytest.mark.parametrize(
    ("query", "problem"),
    [
        ("data.nothing", "is undefined"),
        (f"[{ALLOWS}, {ALLOWS}][_]", "more than one result"),
        (f"{ALLOWS}; true", "more than one result"),
        ("--help me", "OPA failed"),
    ],
)
def test_anything_but_one_result_denies(query, problem):
    result = evaluate(query)
    assert (result.verdict.reason, problem in result.detail) == (FAILED, True)


@pytest.mark.parametrize(("query", "problem"), [("data.no", "undefined"), ("1 + 1", "of the form")])
def test_a_server_without_the_rule_denies(server, query, problem):
    result = evaluate(query, opa_url=server)
    assert (result.verdict.reason, problem in result.detail) == (FAILED, True)


def test_a_server_gets_its_token_and_a_refusal_denies(upstream, monkeypatch):
    monkeypatch.setenv("TOKEN", "t-1")
    upstream.answer = lambda path, body: (401, {"result": {"decision": "allow"}})
    result = evaluate('data.a["b/c"]', opa_url=upstream.url, opa_token_env="TOKEN")
    (request,) = upstream.requests
    assert (request["path"], request["headers"]["Authorization"]) == (
        "/v1/data/a/b%2Fc",
        "Bearer t-1",
    )
    assert result.verdict.reason == FAILED


def test_bundles_and_data_under_any_name_and_whatever_the_environment(tmp_path, monkeypatch):
    folder = tmp_path / "a b:c,d%41#é"
    (folder / "rules").mkdir(parents=True)
    (folder / "rules/r.rego").write_text('package r\nv := {"decision": data.word}')
    (folder / "d.json").write_text('{"word": "warn"}')
    (folder / "rules/.manifest").write_text('{"roots": ["r"]}')
    monkeypatch.setenv("OPA_EVAL_IGNORE", "*.rego")
    result = evaluate("data.r.v", bundle=str(folder / "rules"), data=str(folder / "d.json"))
    assert result.verdict.decision == "warn", result.detail


def test_a_mistake_in_rego_names_its_line(tmp_path):
    (tmp_path / "r.rego").write_text("package r\nv := {")
    assert "r.rego:2: " in evaluate("data.r.v", data=str(tmp_path / "r.rego")).detail


@pytest.fixture
def places(tmp_path, monkeypatch):
    """Stand-ins for OPA that say where they lie."""
    for name in ("argument", "variable", "bin", "path"):
        (tmp_path / name).mkdir()
        value = {"decision": "warn", "reason": name}
        reply = json.dumps({"result": [{"expressions": [{"value": value}]}]})
        (tmp_path / name / "opa").write_text(f"#!/bin/sh\necho '{reply}'")
        (tmp_path / name / "opa").chmod(0o755)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setenv("PATH", f"argument:{tmp_path / 'path'}")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_order_in_which_opa_is_found(places, monkeypatch):
    def found(**setup):
        result = evaluate("q", setup=setup)
        return result.detail or result.verdict.reason

    monkeypatch.setenv("ACS_OPA_PATH", str(places / "variable/opa"))
    assert (found(opa_path=places / "argument"), found()) == ("argument", "variable")
    assert "opa_path is 'gone'" in found(opa_path="gone")
    monkeypatch.setenv("ACS_OPA_PATH", str(places))
    assert "ACS_OPA_PATH is" in found()
    monkeypatch.delenv("ACS_OPA_PATH")
    for value, place in {"": "bin", "0": "bin", "false": "bin", "no": "path", "1": "path"}.items():
        monkeypatch.setenv("ACS_OPA_NO_BUNDLE", value)
        assert found() == place
    shutil.rmtree(places / "path")
    assert "the embedded Rego engine does not support using q" in found()
    monkeypatch.setitem(sys.modules, "regopy", None)
    assert "conda install -c conda-forge opa" in found()


def test_an_opa_that_hangs_is_ended(places, monkeypatch):
    (places / "bin/opa").write_text("#!/bin/sh\nexec /bin/sleep 600")
    monkeypatch.setenv("ACS_OPA_TIMEOUT_MS", "50")
    assert evaluate("q").detail == "OPA did not answer within 50 ms"
