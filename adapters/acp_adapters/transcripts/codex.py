"""Codex's transcripts, which it calls rollouts: one JSON record on each line. Seen on 0.177.3.

A `response_item` is what the model wrote or read. An `event_msg` is what the person was shown.
"""

import re
import shlex
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from acp_adapters.paths import resolve
from acp_adapters.transcripts.reader import (
    Json,
    Reader,
    Session,
    Step,
    optional,
    required,
    texts_in,
)
from acp_adapters.values import decoded
from acp_contract import EventKind

_KINDS = ("session_meta", "turn_context", "response_item", "event_msg")
# The tools that a hook gets as Bash, each with its argument for the command.
_COMMAND_KEYS = {"exec_command": "cmd", "shell_command": "command"}
_SHELLS = ("Bash", "shell")
# No hook fires for these two. A script calls other tools, and a hook does get those calls.
_TYPING, _SCRIPT = "write_stdin", "exec"
_FROM_A_SCRIPT = "exec-"
"""How the id of such a call starts."""
_MCP = "mcp__"
# Only the output of a command that has run starts with one of these.
_HEADERS = ("Chunk ID: ", "Wall time: ", "Exit code: ")
_STILL_RUNNING = re.compile(r"^Process running with session ID (\d+)$", re.MULTILINE)
_FILE_URL = re.compile(r"^file://")
_INVALID_CALL = ("unsupported call: ", "unsupported custom tool call: ", "failed to parse function")
_REFUSAL = re.compile(
    r"(Command|Tool call) blocked by PreToolUse hook|aborted\b|user (rejected|cancelled) "
)


class CodexReader(Reader):
    AGENT = "codex"

    def __init__(self, path: str, session: Session) -> None:
        super().__init__(path, session)
        self._turn: Json = {}
        self._prompts_in_turn = 0
        self._mcp_results: dict[str, Json] = {}
        self._running: dict[str, tuple[Step, Json]] = {}
        """The calls whose commands outlived them, by the id with which the model polls each."""
        self._polls: dict[str, str] = {}
        """For each call that polls a command, that command's id."""

    @staticmethod
    def recognises(record: Json) -> bool:
        return record.get("type") in _KINDS and "payload" in record

    def steps(self, record: Json) -> Iterator[Step]:
        self._note_time(record.get("timestamp"))
        kind = required(record, "type", str)
        if kind not in _KINDS:
            return
        body = required(record, "payload", dict)
        if kind == "session_meta":
            self._note_session(body)
        elif kind == "turn_context":
            self._note_turn(body)
        elif kind == "event_msg":
            yield from self._shown(body)
        elif body.get("type") in ("function_call", "custom_tool_call", "local_shell_call"):
            yield from self._calls(body)
        elif body.get("type") in ("function_call_output", "custom_tool_call_output"):
            yield from self._results(body)

    def _note_session(self, body: Json) -> None:
        if self.id:  # a fork repeats the first record of its original
            return
        self.id, self.cwd = required(body, "id", str), optional(body, "cwd", str)
        subagent = optional(optional(body, "source", dict), "subagent", dict)
        self.parent = optional(optional(subagent, "thread_spawn", dict), "parent_thread_id", str)

    def _note_turn(self, body: Json) -> None:
        self.cwd = optional(body, "cwd", str) or self.cwd
        never_asks = body.get("approval_policy") == "never"
        self.session.permission_mode = "bypassPermissions" if never_asks else "default"
        if body.get("turn_id") != self._turn.get("turn_id"):
            self._prompts_in_turn = 0
        self._turn = {key: body[key] for key in ("turn_id", "model") if key in body}

    def _shown(self, body: Json) -> Iterator[Step]:
        """Read an event. Only these tell a prompt from the other messages in the user's role."""
        item = optional(body, "item", dict) if body.get("type") == "item_completed" else {}
        if body.get("type") == "user_message":
            yield from self._prompts(required(body, "message", str))
        elif item.get("type") == "UserMessage":
            yield from self._prompts("\n".join(texts_in(item.get("content"))))
        elif body.get("type") == "mcp_tool_call_end":
            result = optional(optional(body, "result", dict), "Ok", dict)
            self._note_mcp_result(required(body, "call_id", str), result)
        elif optional(item, "id", str).startswith(_FROM_A_SCRIPT):
            yield from self._scripted(item)
        elif item.get("type") == "McpToolCall":
            self._note_mcp_result(required(item, "id", str), optional(item, "result", dict))

    def _note_mcp_result(self, call_id: str, result: Json) -> None:
        if call_id in self._pending:
            self._mcp_results[call_id] = result

    def _prompts(self, text: str) -> Iterator[Step]:
        if self.parent:
            return
        self._prompts_in_turn += 1
        key = f"{self._turn.get('turn_id', self.time)} {self._prompts_in_turn} {text}"
        yield self._step(EventKind.PROMPT_SUBMIT, self._turn | {"prompt": text}, key)

    def _calls(self, body: Json) -> Iterator[Step]:
        call_id = required(body, "call_id", str)
        name, arguments = _tool_of(body)
        if name == _TYPING:
            self._polls[call_id] = str(arguments.get("session_id"))
        elif name in _COMMAND_KEYS:
            command = {"command": arguments.get(_COMMAND_KEYS[name])}
            yield self._call_of(call_id, "Bash", command, optional(arguments, "workdir", str))
        elif name != _SCRIPT:
            yield self._call_of(call_id, name, arguments)

    def _call_of(self, call_id: str, name: str, arguments: Json, folder: str = "") -> Step:
        """Return the step of a call. A command's own `folder` becomes the payload's `cwd`."""
        fields = self._turn | {"tool_name": name, "tool_input": arguments, "tool_use_id": call_id}
        if self.parent:
            fields["agent_id"] = self.id
        if folder:
            fields["cwd"] = resolve(folder, resolve(self.cwd, None))
        return self._call(call_id, fields, optional(self._turn, "turn_id", str))

    def _scripted(self, item: Json) -> Iterator[Step]:
        """Yield a call that a script made, and its result. Only the event at its end is kept."""
        folder, response = "", None
        if item.get("type") == "CommandExecution":
            name, arguments = "Bash", {"command": _command_line(required(item, "command", list))}
            folder = unquote(_FILE_URL.sub("", optional(item, "cwd", str)))
            response = item.get("aggregated_output")
        elif item.get("type") == "McpToolCall":
            server, tool = required(item, "server", str), required(item, "tool", str)
            name, arguments = f"{_MCP}{server}__{tool}", optional(item, "arguments", dict)
            response = _response(name, None, optional(item, "result", dict))
        elif item.get("type") == "FileChange":
            name, arguments = "apply_patch", {"command": _patch(required(item, "changes", dict))}
            response = item.get("stdout") if item.get("status") == "completed" else None
        else:
            return
        yield self._call_of(item["id"], name, arguments, folder)
        if (settled := self._settle(item["id"])) and response is not None:
            call, fields = settled
            yield self._result(call, fields, response)

    def _results(self, body: Json) -> Iterator[Step]:
        call_id, output = required(body, "call_id", str), body.get("output")
        if call_id in self._polls:
            settled = self._running.pop(self._polls.pop(call_id), None)
        else:
            settled = self._settle(call_id)
        if settled is None:
            return
        call, fields = settled
        text = "\n".join(texts_in(output))
        header = text.partition("\nOutput:")[0] if text.startswith(_HEADERS) else ""
        if text.startswith(_INVALID_CALL):
            call.reached_hook = False
        elif running := _STILL_RUNNING.search(header):
            self._running[running[1]] = settled  # the hook gets the last chunk of its output
        elif not _REFUSAL.match(text):
            response = _response(fields["tool_name"], output, self._mcp_results.pop(call_id, None))
            if response is not None:
                yield self._result(call, fields, response)


def _tool_of(body: Json) -> tuple[str, Json]:
    """Return the name under which a hook gets a call's tool, and the arguments."""
    if body["type"] == "local_shell_call":
        return "shell", {"command": required(body, "action", dict).get("command")}
    name, namespace = required(body, "name", str), optional(body, "namespace", str)
    if namespace.startswith(_MCP):
        name = f"{namespace.rstrip('_')}__{name.lstrip('_')}"
    else:
        name = namespace + name
    if body["type"] == "custom_tool_call":
        return name, {"command": required(body, "input", str)}
    arguments = decoded(required(body, "arguments", str))
    return name, arguments if isinstance(arguments, dict) else {}


def _command_line(argv: list[Any]) -> str:
    """Return the line that Codex gave to a shell, as in `bash -lc LINE`."""
    words = list(map(str, argv))
    is_shell = len(words) > 2 and words[-2] in ("-c", "-lc", "-Command", "/c")
    return words[-1] if is_shell else shlex.join(words)


def _patch(changes: Json) -> str:
    """Return a patch that makes the changes of a `FileChange`."""
    lines = ["*** Begin Patch"]
    for path in changes:
        change = required(changes, path, dict)
        lines.append(f"*** {required(change, 'type', str).title()} File: {path}")
        if moved := optional(change, "move_path", str):
            lines.append(f"*** Move to: {moved}")
        if change["type"] == "add":
            content = optional(change, "content", str).removesuffix("\n")
            lines += [f"+{line}" for line in content.split("\n")]
        elif diff := optional(change, "unified_diff", str):
            lines.append(re.sub(r"(?m)^@@ .*", "@@", diff).removesuffix("\n"))
    return "\n".join([*lines, "*** End Patch"])


def _response(tool: str, output: Any, mcp_result: Json | None) -> Any:
    """Return the result that a hook gets, or None. It gets none of a failed patch or MCP call."""
    text = "\n".join(texts_in(output))
    if tool.startswith(_MCP):
        if mcp_result is None:
            return {"content": [{"type": "text", "text": text}]}
        return mcp_result if mcp_result and not mcp_result.get("isError") else None
    if tool not in (*_SHELLS, "apply_patch"):
        return output
    older = decoded(text)
    if isinstance(older, dict):  # earlier releases give a command's output as JSON
        has_failed = optional(older, "metadata", dict).get("exit_code") != 0
        return None if has_failed and tool == "apply_patch" else older.get("output")
    if tool == "apply_patch":
        return text if text.startswith(("Exit code: 0\n", "Success.")) else None
    return text.partition("\nOutput:\n")[2] if text.startswith(_HEADERS) else None
