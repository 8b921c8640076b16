"""Payloads that are written out here, so that none comes from the hosts' descriptions."""

import pytest

from acp_core import ADAPTERS


def payload(agent, tool, arguments, cwd):
    """Return what a host sends before a call."""
    common = {"cwd": cwd, "tool_name": tool, "tool_input": arguments}
    return {
        "claude": {"hook_event_name": "PreToolUse", **common},
        "codex": {"hook_event_name": "PreToolUse", **common},
        "qwen": {"hook_event_name": "PreToolUse", **common},
        "kimi": {"hook_event_name": "PreToolUse", **common},
        "vibe": {"hook_event_name": "pre_tool", **common},
        "gemini": {"hook_event_name": "BeforeTool", **common},
        "cursor": {"hook_event_name": "preToolUse", **common},
        "copilot": {"cwd": cwd, "toolName": tool, "toolArgs": arguments},
        "opencode": {"event": "execute.before", "directory": cwd, "tool": tool, "input": arguments},
        "amp": {"cwd": cwd, "tool": tool, "input": arguments},
        "amp-plugin": {"event": "tool.call", "directory": cwd, "tool": tool, "input": arguments},
    }[agent]


@pytest.fixture
def project(tmp_path):
    """A project in a home folder of its own."""
    folder = tmp_path / "home/app"
    (folder / ".git").mkdir(parents=True)
    return folder


@pytest.fixture
def call(project):
    """Makes the event of a call. Other keys of the payload can be given by name."""

    def call(agent, tool, arguments=None, cwd=project, **more):
        return ADAPTERS[agent].parse(payload(agent, tool, arguments or {}, str(cwd)) | more)

    return call
