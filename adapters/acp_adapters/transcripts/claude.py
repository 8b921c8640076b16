"""Claude Code's transcripts: one JSON record on each line. Seen on 2.1.358.

A subagent has a file of its own. Earlier 2.1 releases also put its messages into the parent's
file, as `progress` records.
"""

import re
from collections.abc import Iterator
from typing import Any

from acp_adapters.transcripts.reader import (
    Json,
    Reader,
    Step,
    objects_in,
    optional,
    required,
    texts_in,
)
from acp_contract import EventKind

_WITHOUT_SESSION = ("summary", "file-history-snapshot")
_FILE_NAME = re.compile(r"/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl$")
# How the texts start that stand in a user's message, and that no hook gets as a prompt.
_NOT_PROMPTS = (
    "<bash-",
    "<command-name>",  # a built-in command, such as /clear
    "<ide_",
    "<local-command-",
    "<system-reminder>",
    "[Request interrupted by user",
)
_NOTIFICATION = "<task-notification>"
_INVALID_CALL = "<tool_use_error>"
# Earlier releases mark a refusal by nothing but its text.
_REFUSAL = re.compile(
    r"The user doesn't want to |\[Request interrupted by user|Permission (to use|for this) "
    r"|Claude requested permissions? to |PreToolUse:|Hook PreToolUse:|Blocked by hook"
    r"|This command requires approval"
)
_LINE_NUMBER = re.compile(r"^ *\d+[\t\u2192]", re.MULTILINE)


class ClaudeReader(Reader):
    AGENT = "claude"

    @staticmethod
    def recognises(record: Json) -> bool:
        has_session = "sessionId" in record and "type" in record
        return has_session or record.get("type") in _WITHOUT_SESSION

    def subagents_folder(self) -> str:
        return f"{self.path.removesuffix('.jsonl')}/subagents"

    def steps(self, record: Json) -> Iterator[Step]:
        self._note_context(record)
        subagent: Json = {}
        if record.get("isSidechain"):
            subagent = {"agent_id": optional(record, "agentId", str) or "subagent"}
        progress = optional(record, "data", dict)
        if progress.get("type") == "agent_progress":
            subagent = {"agent_id": optional(progress, "agentId", str) or "subagent"}
            record = required(progress, "message", dict)
            self._note_time(record.get("timestamp"))

        kind = required(record, "type", str)
        if kind == "assistant":
            yield from self._calls(record, subagent)
        elif kind == "user":
            yield from self._results(record)
        if not subagent and (prompt := _prompt_in(record)):
            key = optional(record, "uuid", str)
            yield self._step(EventKind.PROMPT_SUBMIT, {"prompt": prompt}, key)

    def _note_context(self, record: Json) -> None:
        """Take from a record what it says of the time, the folder and the session."""
        self._note_time(record.get("timestamp"))
        self.cwd = optional(record, "cwd", str) or self.cwd
        if mode := optional(record, "permissionMode", str):
            self.session.permission_mode = mode
        if entrypoint := optional(record, "entrypoint", str):
            self.session.is_headless = entrypoint == "sdk-cli"
        if self.id or "cwd" not in record:
            return
        if record.get("isSidechain"):
            self.id, self.parent = self.path, optional(record, "sessionId", str)
        else:  # a file can start with records of the session that it continues
            named = _FILE_NAME.search(self.path)
            self.id = named[1] if named else optional(record, "sessionId", str)

    def _calls(self, record: Json, subagent: Json) -> Iterator[Step]:
        for block in objects_in(required(record, "message", dict).get("content")):
            if block.get("type") == "tool_use":
                call_id = required(block, "id", str)
                fields = {
                    "tool_name": required(block, "name", str),
                    "tool_input": required(block, "input", dict),
                    "tool_use_id": call_id,
                }
                yield self._call(call_id, subagent | fields)

    def _results(self, record: Json) -> Iterator[Step]:
        for block in objects_in(required(record, "message", dict).get("content")):
            if block.get("type") != "tool_result":
                continue
            settled = self._settle(required(block, "tool_use_id", str))
            if settled is None:
                continue
            call, fields = settled
            text, kept = "\n".join(texts_in(block.get("content"))), record.get("toolUseResult")
            if not block.get("is_error"):
                response = _rebuilt(fields, block, text) if kept is None else kept
                yield self._result(call, fields, response)
            elif text.startswith(_INVALID_CALL):
                call.reached_hook = False
            elif not _was_refused(record, text):
                error = kept.removeprefix("Error: ") if isinstance(kept, str) else text
                yield self._result(call, fields, error, native_event="PostToolUseFailure")


def _was_refused(record: Json, text: str) -> bool:
    """Return whether a failed call never ran, since a person, a rule or a hook said no."""
    decision = optional(record, "permissionDecision", dict).get("decision")
    return "toolDenialKind" in record or decision == "reject" or bool(_REFUSAL.match(text))


def _rebuilt(call: Json, block: Json, text: str) -> Any:
    """Return a result from what the model read of it, which is all that a subagent's file keeps."""
    if call["tool_name"] == "Bash":
        return {"stdout": text, "stderr": "", "interrupted": False}
    if call["tool_name"] == "Read" and text:
        path = call["tool_input"].get("file_path")
        return {"type": "text", "file": {"filePath": path, "content": _LINE_NUMBER.sub("", text)}}
    return block.get("content")


def _prompt_in(record: Json) -> str:
    """Return the prompt that a hook got for a record, or "" if it got none."""
    attachment = optional(record, "attachment", dict)
    if attachment.get("type") == "queued_command":  # it arrived in the middle of a turn
        texts = texts_in(attachment.get("prompt"))
    elif record["type"] == "user":
        content = record["message"].get("content")
        if any(block.get("type") == "tool_result" for block in objects_in(content)):
            return ""
        texts = texts_in(content)
    else:
        return ""
    text = "\n".join(text for text in texts if not text.startswith(_NOT_PROMPTS))
    if text.startswith(_NOTIFICATION):
        return text
    if any(record.get(mark) for mark in ("isMeta", "isCompactSummary", "planContent")):
        return ""
    if text.startswith("<command-message>"):  # a skill, which the person typed as /name arguments
        return f"{_tagged(text, 'command-name')} {_tagged(text, 'command-args')}".strip()
    return text


def _tagged(text: str, tag: str) -> str:
    """Return the text between `<tag>` and `</tag>`, or "" if there is none."""
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]
