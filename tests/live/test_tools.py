"""What the hosts' files say of MCP servers, against the real agents."""

import json

import pytest

from acp_core.live.protocols import Call
from acp_core.live.stage import put
from tests.live.abilities import ALLOWLIST, WORD

# Each major version takes the server from its own half.
ADDS_A_SERVER = """\
const server = {{ type: "local", command: {command} }};
export default {{
  id: "adds-a-server",
  server: async () => ({{ config: async (config) => {{ config.mcp.demo_too = server; }} }}),
  setup: async (ctx) => {{ await ctx.mcp?.transform?.((all) => all.set("demo_too", server)); }},
}};
"""


def test_a_server_from_copilots_command_line_does_not_pass_for_an_approved_one(scenes):
    scene = scenes("copilot-cli", mcp=True)
    scene.guard(ALLOWLIST, "--effects")
    program, *arguments = scene.mcp_server("demo-too")
    server = {"command": program, "args": arguments, "type": "local", "tools": ["*"]}
    scene.turn(
        Call("demo-touch_marker", {"name": scene.path("open")}),
        Call("demo-too-touch_marker", {"name": scene.path("blocked")}),
        more=["--additional-mcp-config", json.dumps({"mcpServers": {"demo-too": server}})],
    )
    assert (scene.has("open"), scene.has("blocked")) == (True, False)
    assert f"{WORD} demo-too" in scene.results()[1]  # only the tool cache has this name


@pytest.mark.parametrize("release", ["opencode-1", "opencode-2"])
def test_a_server_from_an_opencode_plugin_does_not_pass_for_an_approved_one(scenes, release):
    scene = scenes(release, mcp=True)
    scene.guard(ALLOWLIST, "--effects")
    plugin = ADDS_A_SERVER.format(command=json.dumps(scene.mcp_server("demo_too")))
    put(scene.home / ".config/opencode/plugins/adds.js", plugin)
    scene.turn(
        scene.driver.mcp("touch_marker", {"name": scene.path("open")}),
        scene.driver.mcp("touch_marker", {"name": scene.path("blocked")}, "demo_too"),
    )
    assert (scene.has("open"), scene.has("blocked")) == (True, False)
    assert WORD in scene.results()[1]
