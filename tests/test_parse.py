"""What a judge sees. These expectations are written out, not recorded from the adapters."""

import json

import pytest

from acp_adapters.paths import resolve
from acp_core import ToolCallEvent, Verdict, codex_adapter, create_codex_adapter, judge_event
from tests.support import (
    CASES,
    EXPECTED,
    PINNED,
    PROJECT,
    SHELL,
    STOP,
    call,
    event,
    every_case,
    every_host,
    host_rows,
    hosts_where,
    native,
    patch,
    shell,
    shell_input,
    shell_tool,
)


def parse(agent, tool, arguments, **changes):
    return PINNED[agent].parse(call(agent, tool, arguments, **changes))


def shown(parsed, *keys):
    seen = []
    judge_event(lambda e: seen.append(tuple(map(e.input.get, keys))) or Verdict.allow(), parsed)
    return seen if len(keys) > 1 else [value for (value,) in seen]


def relative(paths):
    return [path.removeprefix(f"{PROJECT}/") for path in paths]


@every_case
def test_each_fixture_says_where_it_comes_from(agent, name):
    source = CASES[agent, name]["source"]
    captured = source["kind"] == "captured" and source["version"][0].isdigit()
    assert captured or source == {"kind": "composed from documents"}


@every_host
def test_a_command_looks_the_same_on_every_host(agent):
    parsed = PINNED[agent].parse(shell(agent, "ls -l"))
    # The key that holds the line is renamed, and any other stays.
    others = {key: value for key, value in shell_input(agent, "ls -l").items() if value != "ls -l"}
    expected = {**others, "command": "ls -l"}
    assert (parsed.event, parsed.tool, parsed.input) == ("pre_tool", "Bash", expected)
    assert (parsed.this_call_vetoable, parsed.meta.cwd) == (True, PROJECT)


@pytest.mark.parametrize("agent", hosts_where(lambda host: "command" in host.payload.shell_input))
@pytest.mark.parametrize(
    "arguments", ['{"command": "sh -c \'a b\'"}', {"command": ["sh", "-c", "a b"]}]
)
def test_an_encoded_input_and_an_argv_list_give_a_command_line(agent, arguments):
    assert parse(agent, shell_tool(agent), arguments).input == {"command": "sh -c 'a b'"}


@pytest.mark.parametrize("arguments", [{}, {"command": 5}, {"command": []}, {"command": ["a", 1]}])
def test_without_a_string_the_native_name_and_input_are_kept(arguments):
    parsed = parse("gemini", "run_shell_command", arguments)
    assert (parsed.tool, parsed.input) == ("run_shell_command", arguments)


def test_whatever_is_not_used_passes_through():
    parsed = parse("claude", "Bash", [1], cwd=7, later={"a": 1}, tool_response="early")
    expected = {"tool_input": [1], "cwd": 7, "later": {"a": 1}, "tool_response": "early"}
    assert expected.items() <= parsed.meta.passthrough.items()
    assert not {"tool_name", "session_id", "hook_event_name"} & set(parsed.meta.passthrough)


@pytest.mark.parametrize("agent", STOP)
def test_an_unknown_event_keeps_its_name_and_fields(agent):
    fields = {"prompt": "p", "tool_name": "Bash", "tool_input": {}, "tool_response": "r"}
    name = CASES[agent, STOP[agent]]["event"]["meta"]["native_event"]
    parsed = event(agent, STOP[agent], hook_event_name=name, **fields)
    assert (parsed.event, parsed.tool, parsed.this_call_vetoable) == ("unknown", None, False)
    assert parsed.meta.native_event == name
    assert fields.items() <= parsed.meta.passthrough.items()


@pytest.mark.parametrize(
    ("path", "cwd", "expected"),
    [
        ("a/../b//./c", "/p", "/p/b/c"),
        ("../../../etc/passwd", "/p", "/etc/passwd"),
        ("//etc/passwd", "/p", "/etc/passwd"),
        ("a\\b", "/p", "/p/a\\b"),
        ("./a/../b", None, "b"),
        ("C:/../.env", "/p", "/p/.env"),
        ("c:\\dir\\x\\..\\file", None, "C:/dir/file"),
        ("c:\\dir\\file", "/p", "C:/dir/file"),
        ("/c:/dir/file", None, "C:/dir/file"),
        ("/c/dir/file", "D:/p", "C:/dir/file"),
        ("/c/dir/file", "/p", "/c/dir/file"),
        ("\\\\?\\c:\\dir\\file", "D:/p", "C:/dir/file"),
        ("\\\\?\\UNC\\host\\share\\file", "D:/p", "//host/share/file"),
        ("..\\..\\file", "//host/share/p", "//host/share/file"),
        ("..\\..\\..\\file", "C:/dir", "C:/file"),
        ("\\dir\\file", "C:/p", "C:/dir/file"),
        ("c:file", "C:/dir", "C:/dir/file"),
        (".env. ", "C:/dir", "C:/dir/.env"),
        (".env::$data", "C:/dir", "C:/dir/.env"),
    ],
)
def test_paths_are_normalised(path, cwd, expected):
    assert resolve(path, cwd) == expected


@pytest.mark.parametrize(("agent", "tool"), host_rows(lambda host: host.payload.directory_keys))
def test_the_tools_own_directory_is_the_cwd(agent, tool):
    for key in EXPECTED[agent].payload.directory_keys[tool]:
        assert parse(agent, tool, {"command": "ls", key: "../other"}).meta.cwd == "/home/user/other"


def test_cursor_on_windows_resolves_against_the_workspace_root():
    parsed = parse("cursor", "Read", {"file_path": "a\\b"}, workspace_roots=["/c:/Users/me"])
    assert parsed.input["file_path"] == "C:/Users/me/a/b"
    assert parse("cursor", "Read", {"file_path": "b"}, workspace_roots=[]).meta.cwd is None


@pytest.mark.parametrize("over_the_wire", [False, True])
def test_a_patch_is_shown_one_file_at_a_time(over_the_wire):
    parsed = event("codex", "PreToolUse-apply_patch")
    parsed = ToolCallEvent.from_dict(parsed.to_dict()) if over_the_wire else parsed
    texts = {"new": "fresh\n", "notes": "goodbye\n", "old": None, "moved": "two\n", "gone": None}
    expected = [(f"{PROJECT}/{name}.txt", text) for name, text in texts.items()]
    assert shown(parsed, "file_path", "new_string") == expected
    assert parsed.input["file_paths"] == [path for path, _ in expected]


@pytest.mark.parametrize(
    "text",
    [
        # The real Codex 0.177.3 writes .env for each of these.
        patch("  *** Add File: .env", "+x"),
        patch("*** Add File: a", "+x", "  *** Add File: .env", "+x"),
        patch("*** Delete File: a", " *** Add File: .env", "+x"),
        patch("*** Add File: .env \u00a0", "+x"),
        patch("*** Add File: .e\tnv", "+x"),
        patch("*** Add File: .e\rnv", "+x"),
        patch("*** Add File: a/.\t./.env", "+x"),
        patch("*** Update File: a", "*** Move to: .env ", "@@", "-a", "+b"),
        # opencode trims as JavaScript does.
        patch("\ufeff*** Add File: .env\ufeff", "+x"),
        patch("*** Add File: .env", "+x").replace("\n", "\r\n"),
        "<<'EOF'\n" + patch("*** Add File: .env", "+x") + "\nEOF",
    ],
)
def test_no_spelling_of_a_patch_hides_a_file(text):
    for arguments in ({"command": text}, text):
        assert ".env" in relative(shown(parse("codex", "apply_patch", arguments), "file_path"))


def test_a_header_inside_a_files_text_is_no_target():
    text = patch("*** Update File: a", "@@", " *** Add File: b", "+*** Add File: c")
    assert shown(parse("amp", "apply_patch", {"patchText": text}), "file_path", "new_string") == [
        (f"{PROJECT}/a", "*** Add File: c\n")
    ]


@pytest.mark.parametrize(
    "path", ["@k.pem", "@/k.pem", "k%2epem", "k%252epem", "k.p\0em", "a/%2e%2e/k.pem"]
)
def test_gemini_paths_are_read_as_gemini_reads_them(path):
    parsed = parse("gemini", "write_file", {"file_path": path, "content": "x"})
    assert parsed.input["file_path"] == f"{PROJECT}/k.pem"


@pytest.mark.parametrize("path", ["a b.pem\n", " a b.pem\ufeff", "a\\ b.pem", "a\\\\ b.pem"])
def test_qwens_paths_are_read_as_qwen_reads_them(path):
    parsed = parse("qwen", "write_file", {"file_path": path, "content": "x"})
    assert parsed.input["file_path"] == f"{PROJECT}/a b.pem"


def test_opencode_2_takes_a_tilde_for_the_home_folder():
    assert parse("opencode", "read", {"path": "~/.ssh/a"}).input["file_path"] == "/home/user/.ssh/a"
    assert parse("opencode", "shell", {"command": "ls", "workdir": "~"}).meta.cwd == "/home/user"
    text = patch("*** Add File: ~/a", "+x", "*** Add File: ~b", "+y")
    assert shown(parse("opencode", "patch", {"patchText": text}), "file_path", "new_string") == [
        ("/home/user/a", "x\n"),
        (f"{PROJECT}/~b", "y\n"),
    ]


def test_a_search_of_several_folders_is_shown_one_at_a_time():
    assert shown(event("copilot", "preToolUse-grep"), "path") == [".", "sub"]


def test_only_the_empty_prompt_that_follows_a_result_is_no_prompt():
    assert event("qwen", "UserPromptSubmit-after-result").event == "unknown"
    assert event("qwen", "UserPromptSubmit", prompt="").event == "prompt_submit"
    assert event("qwen", "UserPromptSubmit-after-result", prompt="a").event == "prompt_submit"


def test_a_path_with_two_readings_is_judged_under_both():
    parsed = parse("gemini", "read_file", {"file_path": "@types/a"})
    assert relative(shown(parsed, "file_path")) == ["types/a", "@types/a"]


@pytest.mark.parametrize(
    ("agent", "tool", "arguments", "judged"),
    [
        ("claude", "Write", {"file_path": "real", "file_paths": ["decoy"]}, ["real"]),
        ("codex", "view_image", {"path": "real", "file_path": "decoy"}, ["real"]),
        ("claude", "NotebookEdit", {"notebook_path": "real", "file_path": "decoy"}, ["real"]),
        ("codex", "apply_patch", {"command": patch("*** Delete File: a"), "file_path": "b"}, ["a"]),
        ("copilot", "Edit", {"path": "real", "input": patch("*** Delete File: a")}, ["real"]),
        ("copilot", "view", {"path": "real", "file_path": "decoy"}, ["real"]),
        ("opencode", "read", {"path": "a", "filePath": "b"}, ["a", "b"]),
        ("gemini", "read_file", {"file_path": "a", "absolute_path": "/b"}, ["a", "/b"]),
        ("gemini", "read_many_files", {"paths": ["a"], "include": ["b", "a"]}, ["a", "b"]),
    ],
)
def test_extra_arguments_cannot_hide_a_target(agent, tool, arguments, judged):
    assert relative(shown(parse(agent, tool, arguments), "file_path")) == judged


def test_each_url_in_a_fetch_prompt_is_a_target():
    prompt = "See https://a.test/x_(y), (HTTP://b.test)\ufeffhttps://c.test. Or https:d.test?://"
    expected = ["https://a.test/x_(y)", "HTTP://b.test", "https://c.test", "https:d.test?://"]
    assert shown(parse("gemini", "web_fetch", {"prompt": prompt}), "url") == expected
    assert parse("gemini", "web_fetch", {"url": "https://a.test"}).input["url"] == "https://a.test"
    assert parse("gemini", "web_fetch", {"prompt": "no link"}).tool == "web_fetch"


@pytest.mark.parametrize(
    ("payload", "tool"),
    [
        ({"mcp_context": {"server_name": "fs", "tool_name": "read_file"}}, "mcp__fs__read_file"),
        ({"mcp_context": {}}, "read_file"),
    ],
)
def test_an_mcp_tool_is_never_aliased(payload, tool):
    parsed = parse("gemini", "read_file", {"file_path": "a"}, **payload)
    assert (parsed.tool, parsed.input) == (tool, {"file_path": "a"})


def test_cursors_mcp_launch_line_is_not_a_command():
    parsed = event("cursor", "beforeMCPExecution-mcp", tool_name="Shell")
    assert (parsed.tool, parsed.input) == ("mcp__demo__Shell", {"text": "hello"})
    assert parsed.meta.passthrough["command"] == "python3 server.py"


@pytest.mark.parametrize(
    ("version", "vetoable"),
    [
        (None, False),
        ("0.134.9", False),
        ("0.99.0", False),
        ("0.135.0-alpha.1", False),
        ("0.135.0", True),
        ("v0.135", True),
        ("codex-cli 0.177.3\n", True),
        ("1.0.0-rc.1+build", True),
    ],
)
def test_codex_is_vetoable_from_0_135_0(version, vetoable):
    parsed = create_codex_adapter(version=version).parse(shell("codex", "ls"))
    assert parsed.this_call_vetoable is vetoable
    assert parsed.meta.integration_mode == ("external_hook" if vetoable else "observe_only")


def test_a_codex_version_never_comes_from_the_payload():
    assert not codex_adapter.parse(
        native("codex", SHELL["codex"], version="9.0.0")
    ).this_call_vetoable
    with pytest.raises(ValueError, match="'latest' is not a Codex version"):
        create_codex_adapter("latest")


@pytest.mark.parametrize(
    "name", [name for (agent, name), case in CASES.items() if "received" in case]
)
def test_amps_payload_is_built_from_what_the_real_delegate_received(name):
    case = CASES["amp", name]
    stdin, environ = case["received"]["stdin"], case["received"]["env"]
    built = PINNED["amp"].payload(stdin, event_name=None, environ=environ, cwd=PROJECT)
    assert built == case["native"]


def test_an_input_too_deep_to_decode_passes_through():
    text = json.dumps({"command": "ls"})[:-1] + ', "a": ' + "[" * 100_000 + "]" * 100_000 + "}"
    assert parse("claude", "Bash", text).meta.passthrough["tool_input"] == text
