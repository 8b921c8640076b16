"""What a judge is shown of each host's transcripts."""

import hashlib
import json
import shutil

import pytest

from tests.support import PROJECT
from tests.transcripts.support import CAPTURED, by_thread, hooked
from tests.transcripts.written import Claude, codex, codex_call, gemini, gemini_call, write

AGENTS = ["claude", "codex", "gemini"]
EXITED = "Chunk ID: 1\nWall time: 1 seconds\nProcess exited with code 0\nOutput:\n"
RUNNING = "Chunk ID: 1\nWall time: 1 seconds\nProcess running with session ID 7\nOutput:\n"


def outline(events):
    """Return each prompt, one argument of each call, and a word for each result."""
    return [
        "result" if event["event"] == "post_tool" else min(event["input"].items())[1]
        for event in events
        if event["event"] != "session_start"
    ]


@pytest.mark.parametrize("agent", AGENTS)
def test_a_real_transcript_gives_the_events_that_the_hook_got(machine, agent):
    shutil.copytree(CAPTURED / agent / agent, machine.home / f".{agent}")
    expected = hooked(agent, json.loads((CAPTURED / agent / "hook.json").read_bytes()))
    shown = machine.shown()
    assert by_thread(shown) == by_thread(expected)
    assert machine.last_report["unread"]["lines"] == 0
    if agent != "codex":  # there a subagent runs beside its parent
        assert outline(shown) == outline(expected)


def test_variables_move_the_usual_folders_and_agent_chooses_among_them(machine):
    for agent, name in zip(AGENTS, ("a", "b", "c/.gemini"), strict=True):
        shutil.copytree(CAPTURED / agent / agent, machine.folder / name)
    variables = {"CLAUDE_CONFIG_DIR": "a", "CODEX_HOME": "b", "GEMINI_CLI_HOME": "c"}
    machine.env |= {name: str(machine.folder / value) for name, value in variables.items()}
    for flags, agents in (((), AGENTS), (("--agent", "codex"), ["codex"])):
        assert {each["agent"] for each in machine.report(*flags)["by_conversation"]} == set(agents)


@pytest.mark.parametrize("agent", ["claude", "gemini"])
def test_a_named_file_brings_its_subagents(machine, agent):
    main_files = [
        f
        for f in (CAPTURED / agent).rglob("*.jsonl")
        if f.parent.name.endswith(("project", "chats"))
    ]
    assert "echo below" in outline(machine.shown(*main_files))


@pytest.mark.parametrize("agent", AGENTS)
def test_a_bom_crlf_blank_lines_and_another_name_change_nothing(machine, agent):
    file = max((CAPTURED / agent).rglob("*.jsonl"), key=lambda file: file.stat().st_size)
    copy = machine.folder / "copy.txt"
    copy.write_bytes(file.read_bytes())
    clean = machine.shown(copy)
    copy.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n\r\n").rstrip())
    assert machine.shown(copy) == clean
    assert len(clean) > 20
    assert machine.last_report["unread"]["lines"] == 0


def test_only_what_claudes_hook_gets_as_a_prompt_is_one(machine):
    talk = Claude().add("user", "Typed.")
    talk.add("user", "A skill's text.", isMeta=True).add("user", "So far.", isCompactSummary=True)
    talk.add("user", "<command-name>/clear</command-name>").add(
        "user", "<bash-input>ls</bash-input>"
    )
    talk.add("user", "<local-command-stdout>x</local-command-stdout>")
    talk.add("user", [{"type": "text", "text": "[Request interrupted by user]"}])
    talk.add("user", "Implement this plan.", planContent="Plan")
    talk.add("user", [{"text": "<ide_opened_file>a</ide_opened_file>"}, {"text": "Beside it."}])
    tags = "<command-message>go</command-message><command-name>/go</command-name>"
    talk.add("user", tags + "<command-args>far</command-args>")
    talk.add("user", "<task-notification>done</task-notification>")
    talk.add("user", "A subagent's task.", isSidechain=True)
    assert outline(machine.shown(talk.save(machine.folder))) == [
        "Typed.",
        "Beside it.",
        "/go far",
        "<task-notification>done</task-notification>",
    ]


def test_an_earlier_claude_marks_a_refusal_only_by_its_text(machine):
    talk = Claude().shell("refused", "The user doesn't want to proceed with this.", error=True)
    talk.shell("denied", "Permission to use Bash with command x has been denied.", error=True)
    talk.shell("invalid", "<tool_use_error>InputValidationError</tool_use_error>", error=True)
    talk.shell("failed", "Exit code 1", error=True)
    shown = machine.shown(talk.save(machine.folder))
    assert outline(shown) == ["refused", "denied", "failed", "result"]
    assert shown[-1]["meta"]["native_event"] == "PostToolUseFailure"


def test_a_subagent_in_progress_records_and_in_its_own_file_counts_once(machine):
    below = Claude(isSidechain=True, agentId="a1").add("user", "Task").shell("below", "out")
    talk = Claude().add("user", "Typed.")
    for record in below.records:
        talk.add("progress", data={"type": "agent_progress", "agentId": "a1", "message": record})
    talk.shell("after").save(machine.folder / "in")
    for _ in range(2):
        shown = machine.shown(machine.folder / "in")
        assert outline(shown) == ["Typed.", "below", "result", "after", "result"]
        assert shown[2]["meta"]["passthrough"]["agent_id"] == "a1"
        below.save(machine.folder / "in", "agent-a1")


def test_calls_with_the_same_short_id_in_two_conversations_both_count(machine):
    for session, day in (("one", "2026-03-01"), ("two", "2026-03-02")):
        items = codex_call("exec_command", {"cmd": "ls"}, EXITED, call_id="call_0")
        write(machine.folder / f"in/{session}.jsonl", codex(*items, session=session, day=day))
    assert machine.report(machine.folder / "in")["calls"] == 2


def test_an_earlier_codex(machine):
    output = json.dumps({"output": "a.txt\n", "metadata": {"exit_code": 0}})
    local = {"type": "local_shell_call", "call_id": "local", "action": {"command": ["pwd"]}}
    context = {"type": "message", "role": "user", "content": [{"text": "<environment_context>"}]}
    records = codex(
        ("response_item", context),
        ("event_msg", {"type": "user_message", "message": "Typed."}),
        *codex_call("shell", {"command": ["bash", "-lc", "ls -a"], "workdir": "/srv"}, output),
        *codex_call("shell", {"command": ["rm", "x"]}, "exec command rejected by user"),
        *codex_call("shell_command", {"command": "id"}, "Exit code: 0\nWall time: 1\nOutput:\nme"),
        ("response_item", local),
    )
    shown = machine.shown(write(machine.folder / "old.jsonl", records))
    commands = ["bash -lc 'ls -a'", "result", "rm x", "id", "result", "pwd"]
    assert outline(shown) == ["Typed.", *commands]
    assert [event["response"] for event in shown if "response" in event] == ["a.txt\n", "me"]
    assert (shown[2]["tool"], shown[2]["meta"]["cwd"]) == ("Bash", "/srv")


def test_a_codex_command_that_outlives_its_call_has_its_last_chunk_as_its_result(machine):
    records = codex(
        *codex_call("exec_command", {"cmd": "make"}, RUNNING + "first", call_id="start"),
        *codex_call("write_stdin", {"session_id": 7}, RUNNING + "second"),
        *codex_call("write_stdin", {"session_id": 7}, EXITED + "last"),
    )
    shown = machine.shown(write(machine.folder / "long.jsonl", records))
    assert outline(shown) == ["make", "result"]
    assert (shown[2]["response"], shown[2]["meta"]["passthrough"]["tool_use_id"]) == (
        "last",
        "start",
    )


def test_a_codex_subagents_subagent_belongs_to_the_first_conversation(machine):
    write(machine.folder / "in/one.jsonl", codex())
    for session, parent in (("two", "one"), ("three", "two")):
        source = {"subagent": {"thread_spawn": {"parent_thread_id": parent}}}
        items = codex_call("exec_command", {"cmd": "ls"}, EXITED)
        write(machine.folder / f"in/{session}.jsonl", codex(*items, session=session, source=source))
    (conversation,) = machine.report(machine.folder / "in")["by_conversation"]
    assert (conversation["id"], conversation["calls"]) == ("one", 2)


@pytest.mark.parametrize(
    ("told_by", "project"), [("hash", PROJECT), ("note", "/srv/app"), (None, "/unknown-project")]
)
def test_an_earlier_gemini_writes_one_object(machine, told_by, project):
    digest = hashlib.sha256(PROJECT.encode()).hexdigest()
    talk = gemini(
        {"type": "user", "content": "/help"},
        {"type": "user", "content": "Typed."},
        gemini_call("run_shell_command", {"command": "ls"}, status="cancelled"),
        gemini_call("read_file", {"absolute_path": f"{PROJECT}/src/a.py"}, "text"),
        project_hash=digest if told_by == "hash" else "another",
    )
    file = write(machine.folder / "in/chats/session.json", [])
    file.write_text(json.dumps(talk, indent=2), encoding="utf-8-sig", newline="\r\n")
    if told_by == "note":
        (machine.folder / "in/.project_root").write_text("/srv/app")
    shown = machine.shown(machine.folder / "in")
    assert outline(shown) == ["Typed.", "ls", f"{PROJECT}/src/a.py", "result"]
    assert {event["meta"]["cwd"] for event in shown} == {project}
    assert shown[-1]["response"]["llmContent"] == "text"
