"""Transcripts that the tests write themselves, with the fields that the real ones have."""

import json
from itertools import count

from tests.support import PROJECT

_IDS = count()


def write(file, records):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(json.dumps(record) + "\n" for record in records))
    return file


class Claude:
    """A conversation of Claude Code, in which each record comes a second after the one before."""

    def __init__(self, session="one", cwd=PROJECT, day="2026-03-01", **fields):
        self.records, self.day = [], day
        self.fields = {"sessionId": session, "cwd": cwd, **fields}

    def add(self, kind, content=None, **fields):
        minutes, seconds = divmod(len(self.records), 60)
        record = {"type": kind, "uuid": f"uuid-{next(_IDS)}", "message": {"content": content}}
        record["timestamp"] = f"{self.day}T10:{minutes:02}:{seconds:02}.000Z"
        self.records.append(record | self.fields | fields)
        return self

    def call(self, tool, arguments, result="", *, error=False):
        call_id = f"toolu_{next(_IDS):024}"
        self.add(
            "assistant", [{"type": "tool_use", "id": call_id, "name": tool, "input": arguments}]
        )
        block = {
            "type": "tool_result",
            "tool_use_id": call_id,
            "content": result,
            "is_error": error,
        }
        return self.add("user", [block])

    def shell(self, command, result="", **options):
        return self.call("Bash", {"command": command}, result, **options)

    def save(self, folder, name=None):
        return write(folder / f"{name or self.fields['sessionId']}.jsonl", self.records)


def codex(*items, session="one", day="2026-03-01", **meta):
    """Return the records of a Codex transcript. An item is a kind of record, and its payload."""
    first = ("session_meta", {"id": session, "cwd": PROJECT, **meta})
    return [
        {"timestamp": f"{day}T10:00:{second:02}.000Z", "type": kind, "payload": payload}
        for second, (kind, payload) in enumerate([first, *items])
    ]


def codex_call(name, arguments, output, call_id=None):
    """Return the two items of a call and its output."""
    call_id = call_id or f"call_{next(_IDS):024}"
    call = {"type": "function_call", "name": name, "arguments": json.dumps(arguments)}
    result = {"type": "function_call_output", "output": output}
    return [("response_item", each | {"call_id": call_id}) for each in (call, result)]


def gemini(*messages, project_hash="unknown"):
    """Return the one object of an earlier Gemini CLI's transcript."""
    time = "2026-03-01T10:00:00.000Z"
    numbered = [{"id": f"m{next(_IDS)}", "timestamp": time, **each} for each in messages]
    header = {"sessionId": "one", "projectHash": project_hash, "startTime": time}
    return header | {"messages": numbered}


def gemini_call(name, arguments, output="", status="success"):
    result = [{"functionResponse": {"name": name, "response": {"output": output}}}]
    call = {"id": f"c{next(_IDS)}", "name": name, "args": arguments, "status": status}
    return {"type": "gemini", "content": "", "toolCalls": [call | {"result": result}]}
