"""What the hosts' own tools do. A file is written `use path`, with `+` for what is below it too."""

from dataclasses import replace

import pytest

from acp_core import ADAPTERS, ToolCallEvent, effects_of
from tests.support import CASES, patch

PATCH = patch(
    "*** Add File: new\n+x",
    "*** Delete File: gone",
    "*** Update File: from\n*** Move to: to\n@@\n-a\n+b",
    "*** Update File: kept\n@@\n-a",
)
PATCHED = {"write new", "delete gone", "read from", "delete from", "write to", "write kept"}
DISCARD = {"action": "remove", "discard_changes": True}
FILES = [
    ("claude", "Read", {"file_path": "a"}, {"read a"}),
    ("claude", "NotebookEdit", {"notebook_path": "a"}, {"write a"}),
    ("copilot", "create", {"path": "a"}, {"write a"}),
    ("opencode", "edit", {"filePath": "$a*"}, {"write $a*"}),
    ("codex", "apply_patch", {"command": PATCH}, PATCHED),
    ("copilot", "Edit", {"input": PATCH}, PATCHED),
    ("opencode", "patch", {"patchText": PATCH}, PATCHED),
    ("amp-plugin", "apply_patch", {"patchText": PATCH}, PATCHED),
    ("amp", "undo_edit", {"path": "a"}, {"write a"}),
    ("claude", "Grep", {"pattern": "x"}, {"read .+"}),
    ("claude", "Grep", {"pattern": "x", "path": "a", "glob": "!*.md"}, {"read a+"}),
    ("copilot", "rg", {"pattern": "x", "paths": ["a", "b"]}, {"read a+", "read b+"}),
    ("gemini", "list_directory", {"dir_path": "a"}, {"list a"}),
    ("gemini", "read_many_files", {"include": ["a", "{b,c}"]}, {"read a+", "read b+", "read c+"}),
    ("gemini", "run_shell_command", {"command": "cat a", "dir_path": "b"}, {"read b/a"}),
    ("claude", "PowerShell", {"command": "Get-Content a\\b"}, {"read a/b"}),
    ("claude", "Artifact", {"file_path": "a"}, {"read a"}),
    ("claude", "Artifact", {"action": "upload_asset", "file_paths": ["a"]}, {"read a"}),
    ("claude", "Artifact", {"action": "list"}, set()),
    ("claude", "Projects", {"method": "project_write", "path": "a", "local_path": "b"}, {"read b"}),
    ("claude", "ExitWorktree", DISCARD, {"delete .+"}),
    ("claude", "ExitWorktree", {"action": "remove"}, set()),
    ("qwen", "exit_worktree", {"name": "a", **DISCARD}, {"delete .qwen/worktrees/a+"}),
    ("cursor", "Delete", {"path": "a"}, {"delete a"}),
    ("cursor", "FetchMcpResource", {"server": "s", "download_path": "a"}, {"write a"}),
    ("cursor", "FetchMcpResource", {"server": "s", "downloadPath": "a"}, {"unknown a"}),
    ("cursor", "WriteShellStdin", {"chars": "rm a\n"}, {"delete a"}),
    ("amp", "view_media", {"path": "a"}, {"read a"}),
    ("amp", "delete_file", {"path": "a"}, {"delete a"}),
    ("amp", "upload_thread_file", {"path": "a", "destination": "b"}, {"read a"}),
    ("amp-plugin", "download_thread_file", {"path": "a", "destination": "b"}, {"write b"}),
    ("amp-plugin", "download_thread_file", {"path": "far/AGENTS.md"}, {"write AGENTS.md"}),
    ("copilot", "lsp", {"operation": "hover", "file": "a"}, {"read a"}),
    ("copilot", "lsp", {"operation": "rename", "file": "a"}, {"read a", "write a"}),
    ("copilot", "str_replace_editor", {"command": "view", "path": "a"}, {"read a"}),
    ("copilot", "str_replace_editor", {"command": "insert", "path": "a"}, {"write a"}),
    # Nobody has described these.
    ("claude", "Frob", {"options": {"outDir": "a"}, "profile": "b"}, {"unknown a"}),
    ("claude", "mcp__fs__write_all", {"files": [{"name": "a", "text": "b"}]}, {"write a"}),
    ("claude", "mcp__sh__run", {"command": "cat a"}, {"read a"}),
    ("claude", "WebFetch", {"url": "file:///srv/a%20b"}, {"read /srv/a b"}),
]
FILTERS = [
    ("gemini", "grep_search", {"pattern": "KEY", "include_pattern": ".env"}),
    ("claude", "Grep", {"pattern": "KEY", "glob": ".env*"}),
    ("claude", "Grep", {"pattern": "KEY", "glob": "*.py,.env"}),
    ("claude", "Grep", {"pattern": "KEY", "glob": "/.env"}),
    ("claude", "Grep", {"pattern": "KEY", "glob": "{" + "a,b,c,d,e,f,g,h," * 3 + ".env}"}),
    ("qwen", "grep_search", {"pattern": "KEY", "glob": "**/.env"}),
    ("copilot", "grep", {"pattern": "KEY", "glob": "*.{py,env}"}),
    ("opencode", "grep", {"pattern": "KEY", "include": ".e?v"}),
    ("cursor", "Grep", {"pattern": "KEY", "glob": ".env"}),
    ("amp", "Grep", {"pattern": "KEY", "glob": ".env"}),
    ("gemini", "read_many_files", {"include": ["README.md", ".en*"]}),
]
NETWORK = [
    ("claude", "WebFetch", {"url": "https://a.test/"}, [("a.test", False)]),
    ("claude", "Monitor", {"ws": {"url": "wss://a.test/"}}, [("a.test", False)]),
    ("cursor", "Fetch", {"url": "https://a.test/"}, [("a.test", False)]),
    (
        "gemini",
        "web_fetch",
        {"prompt": "Compare https://a.test/ and https://b.test/"},
        [("a.test", False), ("b.test", False)],
    ),
    ("claude", "Artifact", {"file_path": "a"}, [("claude.ai", True)]),
    ("claude", "Projects", {"method": "project_write", "content": "a"}, [("claude.ai", True)]),
    ("claude", "Projects", {"method": "project_info"}, []),
    ("amp", "upload_thread_file", {"path": "a"}, [("ampcode.com", True)]),
    ("claude", "Frob", {"pageUrl": "https://a.test/"}, [("a.test", False)]),
]


@pytest.fixture(autouse=True)
def _own_home(project, monkeypatch):
    monkeypatch.setenv("HOME", str(project.parent))


def files_of(event, project):
    effects = effects_of(event)
    assert effects_of(ToolCallEvent.from_dict(event.to_dict())) == effects
    shown = set()
    for file in effects.files:
        path = "." if file.path == str(project) else file.path.removeprefix(f"{project}/")
        shown.add(f"{file.use} {path}{'+' if file.recursive else ''}")
    return shown


@pytest.mark.parametrize(("agent", "tool", "arguments", "expected"), FILES)
def test_the_files_of_a_tool(call, project, agent, tool, arguments, expected):
    assert files_of(call(agent, tool, arguments), project) == expected


@pytest.mark.parametrize(("agent", "tool", "arguments"), FILTERS)
def test_a_filter_names_the_files_that_it_chooses(call, project, agent, tool, arguments):
    for name in (".env", "other.txt"):
        (project / name).touch()
    files = files_of(call(agent, tool, arguments), project)
    assert files & {"read .env", "read .env+"}
    assert not any("other.txt" in file for file in files)


@pytest.mark.parametrize("pattern", ["../keys/*", "~/keys/*", "{home}/keys/*"])
def test_a_glob_can_leave_its_folder(call, project, pattern):
    (project.parent / "keys").mkdir()
    (project.parent / "keys/a").touch()
    event = call("claude", "Glob", {"pattern": pattern.format(home=project.parent)})
    assert f"list {project.parent}/keys/a" in files_of(event, project)


@pytest.mark.parametrize(("agent", "tool", "arguments", "expected"), NETWORK)
def test_the_connections_of_a_tool(call, agent, tool, arguments, expected):
    network = effects_of(call(agent, tool, arguments)).network
    assert [(each.host, each.sends) for each in network] == expected


def test_a_later_target_of_a_patch_has_only_its_own_effects(call, project):
    event = call("codex", "apply_patch", {"command": PATCH})
    second = ADAPTERS["codex"].targets(event)[1]
    assert files_of(replace(event, input=second), project) == {"delete gone"}


@pytest.mark.parametrize(
    ("agent", "tool", "command"),
    [
        ("gemini", "run_shell_command", "Remove-Item -Recurse C:\\Users\\pat"),
        ("codex", "Bash", "Remove-Item -Recurse C:\\Users\\pat"),
        ("qwen", "run_shell_command", "rd /s /q C:\\Users\\pat"),
        ("claude", "Bash", "rm -r /c/Users/pat"),
    ],
)
def test_on_windows_a_command_is_read_in_the_hosts_shell(call, agent, tool, command):
    files = effects_of(call(agent, tool, {"command": command}, cwd="C:\\app")).files
    assert ("C:/Users/pat", "delete", True) in [(f.path, f.use, f.recursive) for f in files]


@pytest.mark.parametrize(
    ("agent", "tool", "arguments", "kinds"),
    [
        ("claude", "Frob", {}, ["tool"]),
        ("claude", "Read", {"file_path": 1}, ["tool"]),
        ("opencode", "browser_click", {}, ["tool"]),
        ("cursor", "WriteShellStdin", {"chars_length": 9}, ["tool"]),
        ("copilot", "lsp", {"operation": "rename", "file": "a"}, ["tool"]),
        ("claude", "Frob", {"paths": [str(n) for n in range(5001)]}, ["tool", "limit"]),
        ("claude", "Grep", {"glob": ",".join(map(str, range(257)))}, ["limit"]),
        ("claude", "Agent", {"prompt": "Read a"}, []),
    ],
)
def test_what_cannot_be_told_is_marked(call, agent, tool, arguments, kinds):
    assert [each.kind for each in effects_of(call(agent, tool, arguments)).opaque] == kinds


@pytest.mark.parametrize("key", [k for k in CASES if "captured" in CASES[k]["source"].values()])
def test_every_built_in_tool_in_a_capture_is_described(key):
    effects = effects_of(ADAPTERS[key[0]].parse(CASES[key]["native"]))
    opaque = [each.text for each in effects.opaque if each.kind == "tool"]
    # No hook sees what a subagent of Goose does.
    assert effects.mcp or opaque == [] or (key[0], opaque) == ("goose", ["delegate"])
