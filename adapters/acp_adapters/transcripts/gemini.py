"""Gemini CLI's transcripts. Seen on 0.72.0.

It writes a header and then one message on each line, and writes a message again whenever one of
its calls makes progress. Earlier releases write one JSON object: the header, with `messages`.
"""

import hashlib
import re
from collections.abc import Iterator

from acp_adapters.transcripts.reader import (
    Json,
    Reader,
    Session,
    Step,
    objects_in,
    optional,
    required,
    texts_in,
)
from acp_adapters.values import strings_in
from acp_contract import EventKind

_CONTEXT = "<session_context>"
_WORKSPACE = re.compile(r"Workspace Directories:\**\n *- (.+)")
# How the texts start that stand in a user's message, and that no hook gets as a prompt.
_NOT_PROMPTS = (_CONTEXT, "<state_snapshot>", "<hook_context>", "System: Please continue.")
_SLASH_COMMAND = re.compile(r"/[\w:-]+(\s|$)")
_MCP_TOOL = re.compile(r"(\S+) \((.+) MCP Server\)")
_OUTCOMES = ("success", "error", "cancelled")
_INVALID_CALL = re.compile(r'params[ /]|Tool "[^"]*" not found')
_REFUSAL = re.compile(r"Tool execution (blocked|denied|for )|Agent execution stopped by hook")
_ABSOLUTE_PATH = re.compile(r"(/|[A-Za-z]:\\)[^\n]{0,4096}")


class GeminiReader(Reader):
    AGENT = "gemini"
    PROJECT_NOTE = ".project_root"

    def __init__(self, path: str, session: Session) -> None:
        super().__init__(path, session)
        self._project_hash = ""
        self._met: set[str] = set()
        """The ids of the calls so far."""

    @staticmethod
    def recognises(record: Json) -> bool:
        return "sessionId" in record and "projectHash" in record

    def subagents_folder(self) -> str:
        return f"{self.path.rpartition('/')[0]}/{self.id}"

    def split(self, record: Json) -> list[Json]:
        messages = record.get("messages") or optional(record, "$set", dict).get("messages")
        return [record, *objects_in(messages)]

    def steps(self, record: Json) -> Iterator[Step]:
        if self.recognises(record) and not self.id:
            self._note_header(record)
        if "type" in record:
            yield from self._message(record)

    def _note_header(self, record: Json) -> None:
        self.id = required(record, "sessionId", str)
        self._project_hash = required(record, "projectHash", str)
        self._note_time(record.get("startTime"))
        if record.get("kind") == "subagent":  # its folder is named after its parent
            self.parent = self.path.split("/")[-2]

    def _message(self, message: Json) -> Iterator[Step]:
        self._note_time(message.get("timestamp"))
        if message.get("type") == "user":
            yield from self._prompts(message)
        for call in objects_in(message.get("toolCalls")):
            call_id = required(call, "id", str)
            if call_id not in self._met:
                self._met.add(call_id)
                self._find_project(required(call, "args", dict))
                yield self._call(call_id, _fields_of(call))
            if call.get("status") in _OUTCOMES:
                yield from self._results(call)

    def _prompts(self, message: Json) -> Iterator[Step]:
        content = message.get("content")
        if any("functionResponse" in part for part in objects_in(content)):
            return
        texts = texts_in(content)
        if texts and texts[0].startswith(_CONTEXT) and (found := _WORKSPACE.search(texts[0])):
            self.cwd = self.cwd or found[1].strip()
        prompt = "".join(text for text in texts if not text.startswith(_NOT_PROMPTS))
        is_command = isinstance(content, str) and _SLASH_COMMAND.match(content)
        if prompt and not is_command and not self.parent:
            key = optional(message, "id", str)
            yield self._step(EventKind.PROMPT_SUBMIT, {"prompt": prompt}, key)

    def _results(self, call: Json) -> Iterator[Step]:
        settled = self._settle(call["id"])
        if settled is None or call["status"] == "cancelled":
            return
        step, fields = settled
        self._note_time(call.get("timestamp"))
        parts = objects_in(call.get("result"))
        answer = optional(
            optional(parts[0] if parts else {}, "functionResponse", dict), "response", dict
        )
        error = optional(answer, "error", str)
        if _INVALID_CALL.match(error):
            step.reached_hook = False
        elif not _REFUSAL.match(error):
            content = error or answer.get("output", "")
            response = {"llmContent": content, "returnDisplay": call.get("resultDisplay", "")}
            if error:
                response["error"] = {"message": error}
            yield self._result(step, fields, response)

    def _find_project(self, arguments: Json) -> None:
        """Look for the project among the folders of a call's paths. The header has its hash."""
        if self.cwd or self.session.project:
            return
        for path in filter(_ABSOLUTE_PATH.fullmatch, strings_in(arguments)):
            for end in re.finditer(r"[/\\]|$", path):
                folder = path[: end.start()]
                digest = hashlib.sha256(folder.encode(errors="replace")).hexdigest()
                if digest == self._project_hash:
                    self.cwd = folder
                    return


def _fields_of(call: Json) -> Json:
    """Return the fields with which a payload names a call."""
    fields: Json = {"tool_name": required(call, "name", str), "tool_input": call["args"]}
    if mcp := _MCP_TOOL.fullmatch(optional(call, "displayName", str)):
        fields["mcp_context"] = {"server_name": mcp[2], "tool_name": mcp[1]}
    return fields
