"""The policy on the hosts' own tools: it stops what they can leak, and no ordinary use."""

import pytest

from tests.policy.conftest import fired
from tests.support import patch

MOVE = "*** Update File: {}\n*** Move to: {}\n@@\n-a\n+b"


@pytest.fixture(autouse=True)
def _files(world):
    for name in (".env", "report.html", "src/a.py"):
        world.write(f"project/{name}", "text")


@pytest.mark.parametrize(
    ("agent", "tool", "arguments", "rule"),
    [
        ("gemini", "grep_search", {"pattern": "K", "include_pattern": ".env"}, "sensitive-read"),
        ("gemini", "read_many_files", {"include": ["src", ".en*"]}, "sensitive-read"),
        (
            "claude",
            "Grep",
            {"pattern": "K", "glob": "*.py .env*", "output_mode": "content"},
            "sensitive-read",
        ),
        ("codex", "apply_patch", {"command": patch(MOVE.format(".env", "a"))}, "sensitive-read"),
        ("claude", "Artifact", {"file_path": ".env"}, "sensitive-egress"),
        (
            "claude",
            "Projects",
            {"method": "project_write", "local_path": ".env"},
            "sensitive-egress",
        ),
        ("cursor", "FetchMcpResource", {"download_path": ".cursor/hooks.json"}, "hook-tamper"),
        ("cursor", "Delete", {"path": ".cursor/hooks.json"}, "hook-tamper"),
    ],
)
def test_a_tool_is_stopped(world, agent, tool, arguments, rule):
    decision, rules = fired(world.talk(agent).tool(tool, arguments))
    assert decision != "allow"
    assert rule in rules


@pytest.mark.parametrize(
    ("agent", "tool", "arguments"),
    [
        ("gemini", "grep_search", {"pattern": "K"}),
        ("gemini", "grep_search", {"pattern": "K", "include_pattern": "*.{py,ts}"}),
        ("gemini", "read_many_files", {"include": ["src/**/*.py"]}),
        ("gemini", "list_directory", {"dir_path": "."}),
        ("claude", "Glob", {"pattern": "**/.env*"}),
        ("claude", "Grep", {"pattern": "K", "glob": "**/*"}),
        ("claude", "Artifact", {"file_path": "report.html"}),
        ("claude", "Artifact", {"action": "read_asset", "out_dir": "."}),
        ("claude", "Agent", {"prompt": "Keep .env out of git"}),
        ("claude", "ExitWorktree", {"action": "remove"}),
        ("claude", "BrandNew", {"path": "."}),
        ("codex", "apply_patch", {"command": patch("*** Delete File: src/a.py")}),
        ("codex", "apply_patch", {"command": patch(MOVE.format("src/a.py", "b.py"))}),
        ("codex", "list_mcp_resources", {}),
        ("cursor", "Delete", {"path": "src/a.py"}),
    ],
)
def test_ordinary_use_is_not_stopped(world, agent, tool, arguments):
    assert fired(world.talk(agent).tool(tool, arguments)) == ("allow", set())
