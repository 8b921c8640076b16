"""The wheel, installed outside the checkout, and the examples in the docs."""

import json
import re
import subprocess
import sys
import tomllib
import venv

import pytest
from ruamel.yaml import YAML

import acp_contract
import acp_core
import acp_core.acs
import acp_core.testing
from tests.hooks import run
from tests.support import EXPECTED, ROOT, SHELL_ENTRIES, blocks, every_host, hooks_in, shell

# A name may be added to this list, but never taken from it.
RELEASED = """
    ABSENT ADAPTERS AGENT_IDS CONTENT_FIELDS CONTROL_PLANE_SCHEMA MODELED_TOOLS SCHEMA_VERSION
    TOOL_CALL_EVENT_SCHEMA TOOL_INPUT_KEYS UNRENDERED_ON_UNKNOWN VERDICT_SCHEMA Adapter CallClass
    ConformanceError ContractError Coverage Decision EventKind EventMeta IntegrationMode
    NativeResponse ToolCallEvent Verdict adapter_for amp_adapter assert_registry_consistent
    claude_adapter codex_adapter create_codex_adapter cursor_adapter emit gemini_adapter judge_event
    read_stdin redact render_escalated render_hook_response run_adapter_conformance run_hook_entry
    schema_path amp_plugin_adapter copilot_adapter opencode_adapter qwen_adapter
    CommandEffect Effects FileEffect Judge McpEffect NetworkEffect OpaqueEffect Tool effects_of
"""
ACS = """
    AgentControl ApprovalResolution Blocked Interruption InterventionPointResult Limits
    ManifestError OpaServer PolicyVerdict RunResult Suspended mcp_client_middleware
    mcp_server_middleware model_middleware wrap_anthropic wrap_mcp wrap_model wrap_openai
    wrap_runnable wrap_tool
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder whose .venv holds the wheel and nothing else: a hook needs no dependency."""
    folder = tmp_path_factory.mktemp("user")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True)
    venv.create(folder / ".venv", symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / ".venv/bin/python", "install", "-q"]
    subprocess.run([*pip, "--no-index", "--no-deps", *folder.glob("*.whl")], check=True)
    (folder / "examples").symlink_to(ROOT / "examples")
    return folder


def python(installed, code):
    return subprocess.check_output([installed / ".venv/bin/python", "-I", "-c", code], text=True)


def test_the_public_surface():
    adapters = {f"{agent.replace('-', '_')}_adapter" for agent in EXPECTED}
    assert set(acp_core.__all__) == {*RELEASED.split(), *adapters} >= set(acp_contract.__all__)
    assert all(getattr(acp_core, name) is not None for name in acp_core.__all__)
    assert not hasattr(acp_core, "other_adapter")
    assert set(acp_core.acs.__all__) == set(ACS.split())
    assert acp_core.testing.__all__ == ["Guard", "Outcome", "Outcomes"]


@pytest.mark.parametrize(("package", "count"), [("acp_contract", 4), ("acp_core", 1)])
def test_an_import_loads_nothing_else_of_ours(installed, package, count):
    loaded = python(installed, f"import sys, {package}; print(*sys.modules)").split()
    ours = [name.partition(".")[0] for name in loaded if name.startswith("acp_")]
    assert ours == [package] * count


def test_the_wheel_holds_the_published_files_and_the_type_markers(installed):
    for file in (ROOT / "schema/control-plane/v1").iterdir():
        path = python(installed, f"import acp_core; print(acp_core.schema_path({file.name!r}))")
        assert path.startswith(str(installed))
        assert (installed / path.strip()).read_bytes() == file.read_bytes()
    assert len(list(installed.glob(".venv/lib/*/site-packages/acp_*/py.typed"))) == 3
    with pytest.raises(ValueError, match=r"there are .*verdict\.schema\.json"):
        acp_core.schema_path("../verdict")


def test_an_example_guard_on_a_real_payload(installed):
    line = ".venv/bin/acp-claude-hook --judge examples/command_guard.py"
    line += " < examples/payloads/claude-rm.json"
    done = subprocess.run(line, shell=True, cwd=installed, capture_output=True, text=True, env={})
    assert done.returncode == 2
    assert json.loads(done.stdout)["hookSpecificOutput"]["permissionDecision"] == "deny"


def handwritten_sources():
    """Return the text of each source file and template that is not generated, by its path."""
    files = [ROOT / "pyproject.toml", ROOT / "noxfile.py", *ROOT.glob("templates/**/*.j2")]
    files += [f for top in ("adapters", "src", "contract") for f in ROOT.glob(f"{top}/**/*.py")]
    texts = {file.relative_to(ROOT).as_posix(): file.read_text("utf-8") for file in files}
    return {path: text for path, text in texts.items() if not text.startswith("# Generated")}


@every_host
def test_a_host_is_named_only_in_its_description_and_its_custom_modules(agent):
    stem = agent.replace("-", "_")
    name = re.compile(rf'"{agent}"|acp-{agent}-hook|custom\.{stem}\b|\b{stem}_adapter')
    naming = {path for path, text in handwritten_sources().items() if name.search(text)}
    naming.discard("src/acp_core/cli/starter/python/test_guard.py")  # a user's test
    naming.discard("src/acp_core/testing/agents.py")  # the hosts of the first release
    if agent == "codex":  # create_codex_adapter is public, and the driver lists the trust scripts
        naming -= {"adapters/acp_adapters/registry.py", "templates/core/__init__.py.j2"}
        naming -= {"src/acp_core/live/driver.py"}
    if agent == "pi":  # a name in a manifest's paths
        naming -= {"src/acp_core/acs/manifest.py", "src/acp_core/acs/evaluation.py"}
    if agent == "claude":  # Grok CLI obeys Claude Code's managed settings
        naming.discard("src/acp_core/install/hosts/custom/grok.py")
    own = (f"/custom/{stem}", f"/acp_adapters/transcripts/{stem}")
    assert {path for path in naming if not any(each in path for each in own)} == set()


def test_qwen_code_has_no_module():
    assert [path for path in handwritten_sources() if "qwen" in path] == []


def test_the_envelope_of_a_hosts_payload_is_spelt_only_in_its_description():
    keys = re.compile("hook_event_name|hookSpecificOutput|permissionDecision|tool_response")
    spelt = {
        (path, key) for path, text in handwritten_sources().items() for key in keys.findall(text)
    }
    # A record in that host's transcripts has a key of the same name.
    spelt.remove(("adapters/acp_adapters/transcripts/claude.py", "permissionDecision"))
    # To run a Claude Code hook, these two modules play that host's part.
    playing = ("custom/claude_payloads.py", "custom/claude_replies.py")
    assert {(path, key) for path, key in spelt if not path.endswith(playing)} == set()


def test_ci_runs_the_readmes_test_command():
    assert blocks("README.md", "sh")[1] in (ROOT / ".ci/run").read_text()


@every_host
def test_the_readmes_guard_blocks_on_every_installed_command(installed, tmp_path, agent):
    (tmp_path / "guard.py").write_text(blocks("README.md", "python")[0])
    program = [installed / f".venv/bin/acp-{agent}-hook", "--judge", tmp_path / "guard.py"]
    assert run(agent, shell(agent, "rm -rf x"), program=program).effect == "blocked"
    assert run(agent, shell(agent, "ls"), program=program).effect == "runs"


def test_the_warm_client_of_a_wheel_imports_next_to_nothing(installed, servers, guard):
    scripts = installed / ".venv/bin"
    program = [
        scripts / "python",
        "-I",
        "-S",
        "-X",
        "importtime",
        scripts / "acp-warm-hook",
        "claude",
    ]
    flags = ("--judge", guard("return Verdict.deny()"))
    result = servers.served("claude", shell("claude", "ls"), *flags, program=program)
    bare = subprocess.run([*program[:5], "-c", ""], capture_output=True, text=True, env={})
    ours, anyway = (set(re.findall(r"\| +(\S+)\n", each.stderr)) for each in (result, bare))
    assert (result.code, ours - anyway) == (2, {"_socket", "select"})


@pytest.mark.parametrize("agent", SHELL_ENTRIES)
def test_the_settings_entry_in_the_docs_works(installed, agent):
    settings = EXPECTED[agent].settings
    language = settings.user_file.rpartition(".")[2]
    (entry,) = blocks(f"docs/hosts/{agent}.md", language)
    read = {"json": json.loads, "toml": tomllib.loads, "yaml": YAML(typ="safe").load}[language]
    hooks = hooks_in(agent, read(entry))
    (groups,) = [hooks] if settings.entry == "tagged" else hooks.values()
    line = groups[0].get("hooks", groups)[0][settings.command_key]
    line = line.replace("/opt/acp/guard.py", "examples/command_guard.py")
    line = line.replace("/opt/acp", ".venv")
    for command, effect in (("ls", "runs"), ("rm -rf x", "blocked")):
        options = {"cwd": installed, "env": {"ACP_CODEX_VERSION": ""}}
        result = run(agent, shell(agent, command), program=["/bin/sh", "-c", line], **options)
        assert result.effect == effect


def test_the_rewriter_in_the_docs(tmp_path):
    (rewriter,) = (code for code in blocks("docs/guards.md", "python") if "mutated_input" in code)
    (tmp_path / "guard.py").write_text(rewriter)
    body = run("gemini", shell("gemini", "npm install"), "--judge", tmp_path / "guard.py").body
    assert body["hookSpecificOutput"]["tool_input"] == {"command": "npm ci"}


def test_the_adapter_in_the_docs_conforms_and_is_a_hook(tmp_path, guard):
    source = blocks("docs/adapters.md", "python")[0]
    exec(source, names := {"__name__": "tiny"})
    adapter = names["TinyAdapter"]()
    rewrite = {"decision": "allow", "mutated_input": {}}
    scenarios = {
        "allow": ({"decision": "allow"}, {"exit_code": 0}),
        "ask": ({"decision": "ask"}, {"exit_code": 1}),
        "deny": ({"decision": "deny"}, {"exit_code": 2, "enforced": True}),
        "rewrite": (rewrite, {"exit_code": 0, "dropped": ["mutated_input"]}),
    }
    render = {
        name: {"verdict": verdict, "native": {"transport": "external_hook", "enforced": False} | r}
        for name, (verdict, r) in scenarios.items()
    }
    native = {"run": "ls"}
    case = {"name": "ls", "native": native, "event": adapter.parse(native).to_dict()}
    acp_core.run_adapter_conformance(
        adapter, {"agent": "tiny", "cases": [case | {"render": render}]}
    )

    (tmp_path / "tiny.py").write_text(source)
    program = [sys.executable, tmp_path / "tiny.py", "--judge", guard("return Verdict.ask()")]
    assert run("tiny", native, program=program).code == 2
    assert run("tiny", b"garbage", "--fail-closed", program=program).code == 2
    assert run("tiny", b"garbage", "--fail-closed", "--event=end", program=program).code == 0
