"""The server and the tool of an MCP call. The names are those that the real agents gave."""

import json
import os
from dataclasses import replace

import pytest
from click.testing import CliRunner

from acp_core import ADAPTERS, ToolCallEvent
from acp_core.cli import main
from acp_core.effects.mcp import mcp_call_of
from acp_core.testing import Guard
from tests.support import CASES

USER_FILES = {
    "claude": (".claude.json", "mcpServers"),
    "gemini": (".gemini/settings.json", "mcpServers"),
    "qwen": (".qwen/settings.json", "mcpServers"),
    "copilot": (".copilot/mcp-config.json", "mcpServers"),
    "opencode": (".config/opencode/opencode.json", "mcp"),
    "amp": (".config/amp/settings.json", "amp.mcpServers"),
    "amp-plugin": (".config/amp/settings.json", "amp.mcpServers"),
    "cursor": (".cursor/mcp.json", "mcpServers"),
    "kimi": (".kimi-code/mcp.json", "mcpServers"),
}
ALLOWLIST = """
    mcp = event.effects.mcp
    if mcp and mcp.server not in ("github", "my-docs"):
        return Verdict.deny("Not approved.")
    return Verdict.allow()
"""


def put(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(content if isinstance(content, str) else json.dumps(content))


@pytest.fixture
def home(project):
    return project.parent


@pytest.fixture
def told(home):
    """Gives the MCP call of an event, after checking that a stored copy gives the same."""

    def told(event, **variables):
        environ = {"HOME": str(home), **variables}
        stored = ToolCallEvent.from_dict(json.loads(json.dumps(event.to_dict())))
        assert mcp_call_of(stored, environ) == mcp_call_of(event, environ)
        return mcp_call_of(event, environ)

    return told


def configure(home, agent, servers):
    if agent == "codex":
        tables = (f'[mcp_servers."{name}"]\ncommand = "x"\n' for name in servers)
        return put(home / ".codex/config.toml", "".join(tables))
    if agent == "vibe":
        tables = (f'[[mcp_servers]]\nname = "{name}"\n' for name in servers)
        return put(home / ".vibe/config.toml", "".join(tables))
    file, key = USER_FILES[agent]
    put(home / file, {key: {name: {} for name in servers}})


def cache(home, **tools_by_server):
    for number, (server, tools) in enumerate(tools_by_server.items()):
        content = {"serverName": server, "tools": [{"name": tool} for tool in tools]}
        put(home / f".cache/copilot/mcp-tools/{number}.json", content)


NAMES = [
    ("kimi", ["my._srv"], "mcp__my_srv__ping", ("my._srv", "ping")),
    ("vibe", ["my", "my-docs"], "mcp_my_docs.ping", ("my-docs", "ping")),
    ("vibe", ["a-b", "a_b"], "mcp_a_b_0123abcd.ping", (None, "a_b_0123abcd.ping")),
    ("copilot", ["github"], "github-create_issue", ("github", "create_issue")),
    ("copilot", ["my.srv-x"], "my-srv-x-ping", ("my.srv-x", "ping")),
    ("copilot", [], "github-mcp-server-search_code", ("github-mcp-server", "search_code")),
    ("opencode", ["github"], "github_create_issue", ("github", "create_issue")),
    ("opencode", ["my.srv-x"], "my_srv-x_do_it_now", ("my.srv-x", "do_it_now")),
    ("opencode", ["git", "git_hub"], "git_status", ("git", "status")),
    ("opencode", ["github", "github-evil"], "github-evil_ping", ("github-evil", "ping")),
    ("codex", ["my-srv"], "mcp__my_srv__ping", ("my-srv", "ping")),
    ("codex", [], "mcp__rogue__ping", ("rogue", "ping")),
    ("codex", ["a__d"], "mcp__a__d__ping", ("a__d", "ping")),
    ("qwen", ["git", "git_hub"], "mcp__git_hub__ping", ("git_hub", "ping")),
    ("amp", [], "mcp__demo__echo", ("demo", "echo")),
    ("amp-plugin", ["my.docs"], "mcp__my_docs__find", ("my.docs", "find")),
    ("claude", ["my.docs"], "mcp__my_docs__find", ("my.docs", "find")),
    ("gemini", ["demo"], "mcp_demo_echo", ("demo", "echo")),
    # The tool of an MCP server can have the name of a built-in one.
    ("opencode", ["apply"], "apply_patch", ("apply", "patch")),
    ("opencode", ["browser"], "browser_click", ("browser", "click")),
]
UNTOLD = [
    # No file lists the server.
    ("copilot", ["github"], "rogue-ping"),
    ("opencode", ["github"], "rogue_ping"),
    ("cursor", ["github"], "MCP:ping"),
    # Two servers fit.
    ("opencode", ["git", "git_hub"], "git_hub_ping"),
    ("opencode", ["my.docs", "my_docs"], "my_docs_find"),
    ("copilot", ["github", "github-evil"], "github-evil-ping"),
    ("qwen", ["a", "a__b"], "mcp__a__b__ping"),
    ("codex", ["github", "github-"], "mcp__github__ping"),
    ("codex", ["github", "mcp__github"], "mcp__github__ping"),
    # A server from the command line may have a longer name.
    ("copilot", ["github"], "github-evil-ping"),
    ("codex", ["github"], "mcp__github__evil__ping"),
    ("qwen", ["github"], "mcp__github___ping"),
    ("amp", [], "mcp__github__evil__ping"),
    ("gemini", ["github"], "mcp_github_evil_ping"),
    # The name was cut or hashed.
    ("copilot", ["github"], "github-" + "s" * 57),
    ("copilot", [], "s" * 64),
    ("qwen", ["github"], "mcp__github__" + "s" * 42 + "_13uqf0e"),
    ("codex", ["b-b", "b_b"], "mcp__b_b_af11594efd4f__ping"),
    # The name is no host's, or only poses as another host's.
    ("codex", [], "mcp__"),
    ("copilot", ["github"], "mcp__github__ping"),
    ("opencode", ["github"], "mcp__github__ping"),
]


@pytest.mark.parametrize(("agent", "servers", "name", "expected"), NAMES)
def test_the_server_is_told_from_the_name(call, told, home, agent, servers, name, expected):
    configure(home, agent, servers)
    assert told(call(agent, name)) == expected


@pytest.mark.parametrize(("agent", "servers", "name"), UNTOLD)
def test_a_server_that_cannot_be_told_is_null(call, told, home, agent, servers, name):
    configure(home, agent, servers)
    server, tool = told(call(agent, name))
    assert server is None
    assert name.endswith(tool)


def test_a_payload_that_names_the_server_is_believed(call, told):
    assert told(call("claude", "mcp__a__b__c", mcp_server={"name": "a.:b"})) == ("a.:b", "c")
    context = {"server_name": "a__b", "tool_name": "read_file"}
    assert told(call("gemini", "read_file", mcp_context=context)) == ("a__b", "read_file")
    before = {"hook_event_name": "beforeMCPExecution"}
    assert told(call("cursor", "Read", **before, mcp_server_name="a__b")) == ("a__b", "Read")
    assert told(call("copilot", "a-b/c-d", hookName="permissionRequest")) == ("a-b", "c-d")


def test_a_payload_that_marks_a_call_and_names_no_one_server_gives_null(call, told):
    assert told(call("cursor", "Read", hook_event_name="beforeMCPExecution")) == (None, "Read")
    assert told(call("gemini", "mcp_demo_echo", mcp_context={})) == (None, "demo_echo")
    assert told(call("copilot", "a/b/c", hookName="permissionRequest")) == (None, "a/b/c")


@pytest.mark.parametrize(
    ("agent", "tool", "arguments", "server"),
    [
        ("claude", "ReadMcpResourceTool", {"server": "rogue", "uri": "x://y"}, "rogue"),
        ("codex", "read_mcp_resource", {"server": "rogue", "uri": "x://y"}, "rogue"),
        ("codex", "list_mcp_resources", {}, None),
        ("codex", "read_mcp_resource", {"server": ["github"]}, None),
        ("gemini", "read_mcp_resource", {"uri": "rogue:x://y"}, "rogue"),
        ("qwen", "read_mcp_resource", {"server_name": "rogue", "server": "github"}, "rogue"),
        ("opencode", "opencode_read_mcp_resource", {"server": "rogue"}, "rogue"),
        ("cursor", "FetchMcpResource", {"server": "rogue"}, "rogue"),
    ],
)
def test_reading_a_resource_is_a_call_of_its_server(call, told, agent, tool, arguments, server):
    assert told(call(agent, tool, arguments)) == (server, tool)


@pytest.mark.parametrize("key", CASES, ids="/".join)
def test_only_the_fixtures_of_mcp_calls_have_one(told, home, key):
    agent, name = key
    if agent in USER_FILES or agent == "codex":
        configure(home, agent, ["demo"])
    found = told(ADAPTERS[agent].parse(CASES[key]["native"]))
    assert (found is not None) == ("mcp" in name.lower() or "demo" in name)


def test_a_new_built_in_tool_is_not_taken_for_an_mcp_tool_where_it_cannot_be_one(call, told):
    assert told(call("copilot", "brand_new")) is None
    assert told(call("opencode", "brandnew")) is None


def test_an_adapter_from_another_package_has_the_canonical_names(call, told):
    for name, expected in (("mcp__demo__echo", ("demo", "echo")), ("demo_echo", None)):
        event = call("claude", name)
        assert told(replace(event, meta=replace(event.meta, agent="tiny"))) == expected


def test_copilots_cache_tells_whose_tool_it_is(call, told, home):
    configure(home, "copilot", ["github", "docs"])
    cache(home, github=["get_me"], docs=["resolve-id"], **{"github-evil": ["ping"]})
    assert told(call("copilot", "docs-resolve-id")) == ("docs", "resolve-id")
    assert told(call("copilot", "github-evil-ping")) == ("github-evil", "ping")
    assert told(call("copilot", "github-other-ping"))[0] is None


def test_a_tool_that_two_servers_may_have_is_nobodys(call, told, home):
    configure(home, "copilot", ["git", "git-hub"])
    cache(home, **{"git-hub": ["ping"]})
    assert told(call("copilot", "git-hub-ping"))[0] is None
    cache(home, git=["hub-ping"], **{"git-hub": ["ping"]})
    assert told(call("copilot", "git-hub-ping"))[0] is None


def test_the_variable_names_servers_and_tools(call, told):
    listed = {"ACP_MCP_SERVERS": '{"gate": ["a__b"], "demo": ["echo"]}'}
    assert told(call("codex", "mcp__gate__a__b"), **listed) == ("gate", "a__b")
    assert told(call("cursor", "MCP:echo"), **listed) == ("demo", "echo")
    assert told(call("cursor", "MCP:ping"), **listed) == (None, "ping")
    assert told(call("codex", "mcp__demo__echo"), ACP_MCP_SERVERS="demo")[0] is None


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("app/opencode.json", '\ufeff{"mcp": {"demo": {}}}'),
        ("app/.opencode/opencode.jsonc", '{"a": "//,]", /* " */ "mcp": {"demo": {},}, // x\n}'),
        ("opencode.json", '{"mcp": {"servers": {"demo": {}}}}'),
    ],
)
def test_a_projects_settings_are_found_from_below(call, told, home, file, text):
    put(home / file, text)
    assert told(call("opencode", "demo_echo", cwd=home / "app/src")) == ("demo", "echo")


def test_variables_move_the_settings(call, told, tmp_path):
    put(tmp_path / "moved/mcp-config.json", {"mcpServers": {"demo": {}}})
    moved = {"COPILOT_HOME": str(tmp_path / "moved")}
    assert told(call("copilot", "demo-echo"), **moved) == ("demo", "echo")
    inline = {"OPENCODE_CONFIG_CONTENT": '{"mcp": {"demo": {}}}'}
    assert told(call("opencode", "demo_echo"), **inline) == ("demo", "echo")


def huge(file):
    with file.open("wb") as stream:
        stream.truncate(2**32)


UNREADABLE = {
    "broken": lambda file: file.write_text('{"mcp": {"git_hub"'),
    "not an object": lambda file: file.write_text("[]"),
    "deep": lambda file: file.write_text("[" * 10**6),
    "open comments": lambda file: file.write_text('/* "\\' * 10**6),
    "huge": huge,
    "a FIFO": os.mkfifo,
    "a folder": os.mkdir,
    "a device": lambda file: file.symlink_to("/dev/zero"),
    "a loop": lambda file: file.symlink_to(file),
}


@pytest.mark.parametrize("fault", UNREADABLE)
def test_settings_that_cannot_be_read_may_hide_a_server(call, told, home, project, fault):
    configure(home, "opencode", ["git"])
    event = call("opencode", "git_hub_ping")
    assert told(event) == ("git", "hub_ping")
    UNREADABLE[fault](project / "opencode.json")
    assert told(event) == (None, "git_hub_ping")
    assert told(call("opencode", "apply_patch")) is None
    # What the plugin reports is complete.
    assert told(event, ACP_MCP_SERVERS='{"git": []}') == ("git", "hub_ping")


@pytest.fixture
def allowlist(guard, home, monkeypatch):
    monkeypatch.setenv("HOME", str(home))
    return guard(ALLOWLIST.replace("\n    ", "\n"))


def test_an_allowlist_holds_on_every_host_and_no_settings_change(allowlist, home, project):
    guard, before = Guard(allowlist, cwd=project, effects=True), list(home.rglob("*"))
    approved = guard.mcp("my-docs", "find_page", {"text": "$HOME"})
    approved.assert_allowed()
    assert {outcome.effects.mcp.tool for outcome in approved.values()} == {"find_page"}
    assert approved["copilot"].tool == "my-docs-find_page"
    assert approved["opencode"].tool == "my-docs_find_page"
    assert approved["codex"].tool == "mcp__my_docs__find_page"
    assert "ACP_MCP_SERVERS" in approved["cursor"].why
    guard.mcp("github-evil", "ping").assert_blocked()
    assert list(home.rglob("*")) == before


def test_the_result_of_an_mcp_call_can_be_tried(guard):
    hide = guard("return redact(event, lambda text: text.replace('SECRET', 'gone'))")
    outcomes = Guard(hide).mcp("demo", "echo", output="a SECRET")
    outcomes.assert_redacted("SECRET", except_on=["amp"])
    assert all("a gone" in outcomes[agent].text for agent in outcomes if agent != "amp")


def test_acp_try_sends_the_arguments(guard):
    judge = guard("return Verdict.deny(f'{event.tool} {event.input}')")
    words = ["--mcp", "io.x/docs/find", "--arguments", '{"n": 1}', "--agent", "copilot"]
    result = CliRunner().invoke(main, ["try", "--judge", judge, *words])
    assert "deny: io-x-docs-find {'n': 1}" in result.stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--mcp", "github"], "--mcp takes SERVER/TOOL"),
        (["--mcp", "github/"], "--mcp takes SERVER/TOOL"),
        (["--mcp", "a/b", "--arguments", "[1]"], "--arguments takes a JSON object"),
        (["--mcp", "a/b", "--arguments", "{} x"], "--arguments takes a JSON object"),
        (["--shell", "ls", "--arguments", "{}"], "--arguments goes with --mcp"),
    ],
)
def test_acp_try_names_a_mistake(words, message):
    result = CliRunner().invoke(main, ["try", "--effects", *words])
    assert result.exit_code == 2
    assert message in result.output
