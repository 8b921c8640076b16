"""Transcripts that are damaged, huge or none at all."""

import json
import os
import random

import pytest

from acp_adapters.registry import adapter_for
from acp_core.transcripts.finding import conversations_of, transcripts_in
from acp_core.transcripts.reading import steps_of
from acp_core.transcripts.records import Unread
from tests.transcripts.support import CAPTURED
from tests.transcripts.written import Claude, gemini, gemini_call, write


def test_each_line_that_cannot_be_read_is_counted_and_the_rest_is_judged(machine):
    file = Claude().shell("first").shell("last").save(machine.folder)
    lines = file.read_bytes().splitlines()
    damaged = {
        b'{"type": "assist': "it is not JSON",
        b'{"type": NaN}': "it is not JSON",
        b'{"type": "\xff"}': "it is not UTF-8",
        b"[1]": "it is not a JSON object",
        b"[" * 200_000: "it is nested too deeply",
        b'{"type": "assistant", "message": 1}': "its 'message' is missing or of the wrong type",
        b'"' + b"x" * 65 * 2**20 + b'"': "it is over 64 MiB",
    }
    file.write_bytes(b"\n".join([*lines[:2], *damaged, *lines[2:]]))
    report = machine.report(file)
    assert (report["calls"], report["unread"]["lines"]) == (2, len(damaged))
    places = [(each["line"], each["cause"]) for each in report["unread"]["first_lines"]]
    assert places == list(enumerate(damaged.values(), 3))
    assert f"7 lines could not be read. The first is line 3 of {file}" in machine.run(file).stdout
    file.unlink()


def test_a_damaged_message_does_not_lose_the_rest_of_a_one_object_file(machine):
    talk = gemini(gemini_call(None, {}), gemini_call("run_shell_command", {"command": "ls"}))
    report = machine.report(write(machine.folder / "session.json", [talk]))
    assert (report["calls"], report["unread"]["lines"]) == (1, 1)


def test_files_that_are_no_transcripts_are_told_of(machine):
    folder = machine.folder / "in"
    Claude().shell("ls").save(folder)
    write(folder / "settings.json", [{"theme": "dark"}])
    (folder / "cut.json").write_text('{\n  "sessionId": "one",\n  "projectHa')
    (folder / "gone.jsonl").symlink_to("nowhere")
    (folder / "loop").symlink_to(folder)
    os.mkfifo(folder / "pipe.jsonl")
    report = machine.report(folder, folder)
    assert (report["calls"], report["unread"]["other_files"]) == (1, 1)
    assert {
        os.path.basename(each["file"]): each["cause"] for each in report["unread"]["files"]
    } == {
        "cut.json": "it is not JSON",
        "gone.jsonl": "No such file or directory",
        "pipe.jsonl": "it is not a regular file",
    }


def test_a_conversation_may_have_more_subagents_than_a_process_may_open_files(machine):
    for number in range(150):
        talk = Claude(day=f"{1971 + number}-01-01", isSidechain=True, agentId=str(number))
        for _ in range(2):
            talk.shell("ls")
        talk.save(machine.folder / "in", f"agent-{number}")
    argv = machine.argv
    machine.argv = lambda *words: ["sh", "-c", 'ulimit -n 64 && exec "$@"', "sh", *argv(*words)]
    report = machine.report(machine.folder / "in", "--protect", "--judge", "acp_core.secrets")
    assert (report["conversations"], report["calls"], report["unread"]["files"]) == (1, 300, [])


def spoilt(value, chance):
    """Return a JSON value with some of its parts dropped, or replaced by values of other types."""
    if chance.random() < 0.03:
        return chance.choice([None, 1, True, "", "\0\ud800", "0001-01-01", [], [[]], [{}], {}])
    if isinstance(value, dict):
        return {key: spoilt(item, chance) for key, item in value.items() if chance.random() > 0.02}
    return [spoilt(item, chance) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
def test_no_value_in_a_record_makes_a_reader_raise(tmp_path, agent):
    file = max((CAPTURED / agent).rglob("*.jsonl"), key=lambda file: file.stat().st_size)
    records, shown = list(map(json.loads, file.read_bytes().splitlines())), 0
    for seed in range(150):
        chance = random.Random(seed)
        copy = write(tmp_path / "copy.jsonl", [spoilt(record, chance) for record in records])
        for conversation in conversations_of(transcripts_in([str(copy)], Unread())):
            for step in steps_of(conversation, Unread(), set()):
                assert adapter_for(conversation.agent).parse(step.payload).event is step.kind
                shown += 1
    assert shown > 1000
