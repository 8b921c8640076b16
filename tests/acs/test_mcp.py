import asyncio
import inspect

import pytest
from mcp import Client, ClientSessionGroup, MCPError, types
from mcp.server import MCPServer

from acp_core.acs import (
    AgentControl,
    Blocked,
    mcp_client_middleware,
    mcp_server_middleware,
    wrap_mcp,
)
from tests.acs.conftest import DENY, EXAMPLE, control, reason_of, scrub, transform

LS = {"command": "ls"}
REQUEST = types.CallToolRequest(params=types.CallToolRequestParams(name="shell", arguments=LS))
CALLS = (
    "c.call_tool('shell', LS)",
    "c.session.call_tool('shell', LS)",
    "c.session.send_request(REQUEST, types.CallToolResult)",
)


@pytest.fixture
def calls():
    return []


@pytest.fixture
def use(calls):
    """Evaluate an expression on a client `c` of a real server, with the guard at one `seam`."""

    def run(seam, made, expression, **more):
        guards = [mcp_server_middleware(made, **more)] if seam == "server" else []
        server = MCPServer("test", middleware=guards)

        @server.tool()
        def shell(command: str) -> str:
            calls.append(command)
            return "my SECRET"

        @server.resource("file://notes")
        def notes() -> str:
            calls.append("notes")
            return "text"

        async def main():
            guards = [mcp_client_middleware(made, **more)] if seam == "client" else []
            async with Client(server, middleware=guards) as client:
                inner = {"session": client.session, "object": server}.get(seam, client)
                guarded = client if seam in ("client", "server") else wrap_mcp(made, inner)
                try:
                    value = eval(expression, {**globals(), "c": guarded})
                    return await value if inspect.isawaitable(value) else value
                except (Blocked, MCPError) as error:
                    return error

        return asyncio.run(main())

    return run


SEAMS = [
    *((seam, CALLS[0]) for seam in ("provider", "session", "object")),
    ("provider", "c.call_tool(name='shell', arguments=LS)"),
    ("provider", "c.call_tool('shell', arguments=LS, read_timeout_seconds=9, mode='enforce')"),
    *((seam, route) for seam in ("client", "server") for route in CALLS),
]


@pytest.mark.parametrize(("seam", "route"), SEAMS)
def test_each_route_passes_both_points(use, calls, seam, route):
    refusal = use(seam, control({**DENY, "message": "No."}), route)
    if seam == "server":
        assert (refusal.is_error, refusal.content[0].text, calls) == (True, "No.", [])
    else:
        assert (type(refusal), calls) == (Blocked, [])
    made = control(pre_tool_call=transform(".command", "pwd"), post_tool_call=scrub)
    result = use(seam, made, route)
    assert (result.content[0].text, result.structured_content) == ("my ***", {"result": "my ***"})
    assert calls == ["pwd"]


@pytest.mark.parametrize("seam", ["provider", "client", "server"])
@pytest.mark.parametrize("path", [".content[0].text", ".structuredContent.result"])
def test_a_redaction_of_one_half_of_a_result_reaches_the_other(use, seam, path):
    result = use(seam, control(post_tool_call=transform(path, "my ***")), CALLS[0])
    assert (result.structured_content, "SECRET" in repr(result)) == ({"result": "my ***"}, False)


def test_structure_that_cannot_follow_a_redaction_is_dropped():
    class Provider:
        def callTool(self, request):  # noqa: N802
            return {"content": [{"text": "key: SECRET"}], "structuredContent": {"key": "SECRET"}}

    guarded = wrap_mcp(control(post_tool_call=transform(".content[0].text", "key")), Provider())
    assert guarded.callTool({"name": "t"}) == {"content": [{"text": "key"}]}


@pytest.mark.parametrize(
    "route",
    "session; request(1); read_resource('file://notes'); get_prompt('p'); complete(1, 2); "
    "subscribe_resource('u'); listen()".split("; "),
)
def test_a_provider_refuses_its_other_routes(use, calls, route):
    refusal = use("provider", control(), f"c.{route}")
    assert (refusal.result.verdict.reason, calls) == ("runtime_error:adapter_unsupported", [])


def test_so_do_a_session_and_a_group(use):
    for route in ("c.initialize()", "c.send_request(REQUEST, types.CallToolResult)"):
        assert "adapter_unsupported" in str(use("session", control(), route))
    assert (
        reason_of(lambda: wrap_mcp(control(), ClientSessionGroup()).sessions)
        == "adapter_unsupported"
    )
    assert reason_of(wrap_mcp, control(), object()) == "adapter_unsupported"


@pytest.mark.parametrize("seam", ["client", "server"])
def test_middleware_refuses_other_content_unless_it_is_allowed(use, calls, seam):
    read = "c.read_resource('file://notes')"
    assert ("adapter_unsupported" in str(use(seam, control(), read)), calls) == (True, [])
    assert use(seam, control(), read, allow=["resources/read"]).contents[0].text == "text"
    assert use(seam, control(DENY), "c.list_tools()").tools[0].name == "shell"


class Echo:
    def call_tool(self, *args, **named):
        return repr([*args, named])


@pytest.mark.parametrize("name", ["name", "tool", "toolName"])
@pytest.mark.parametrize("key", ["arguments", "args", "input"])
def test_new_arguments_go_back_under_their_own_key(name, key):
    seen = []
    guarded = wrap_mcp(control(pre_tool_call=scrub, seen=seen), Echo())
    assert guarded.call_tool({name: "t", key: ["SECRET"]}) == repr([{name: "t", key: ["***"]}, {}])
    before, after = (each["snapshot"]["tool_call"]["id"] for each in seen)
    assert before == after != ""


def test_the_shapes_of_a_call():
    guarded = wrap_mcp(control(), Echo())
    assert guarded.call_tool("t", tool_call_id="1") == "['t', {}, {}]"
    assert guarded.call_tool(REQUEST.params) == repr([REQUEST.params, {}])
    for request in ({}, {"name": "a", "tool": "b"}, {"name": "a", "args": 1, "input": 2}, 7):
        assert reason_of(guarded.call_tool, request) == "adapter_unsupported"


def test_the_example_manifest_blocks_a_command(use, calls):
    made = AgentControl.from_path(EXAMPLE)
    refusal = use("provider", made, "c.call_tool('shell', {'command': 'rm -rf build'})")
    assert (refusal.result.verdict.reason, calls) == ("destructive", [])
    assert not use("provider", made, CALLS[0]).is_error
    assert calls == ["ls"]
