"""`exec:COMMAND`: one process for each event, with the event on stdin and a verdict on stdout."""

from __future__ import annotations

import os
import shlex

from acp_adapters.values import encoded
from acp_core.judges import ExternalJudge, JudgeError, describe_exit, replies
from acp_core.judges.process import Process, program_environment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_contract import ToolCallEvent

_SHOWN_BYTES = 1000
_USE_CLAUDE_HOOK = "If it is a Claude Code hook, write claude-hook: in the place of exec:"


class Program(ExternalJudge):
    """A judge that is a program. The hook collects its stderr, and ends it at the deadline."""

    workers = min(2 * (os.cpu_count() or 1), 8)

    def __init__(
        self, command: str, *, installed: bool = False, hook_pid: int | None = None
    ) -> None:
        self._hook_pid = hook_pid
        try:
            self._argv = shlex.split(command)
        except ValueError as error:
            raise JudgeError(f"the command cannot be split into words: {error}") from None
        if not self._argv:
            raise JudgeError("exec: needs a command")
        self._argv[0] = os.path.expanduser(self._argv[0])
        self._environment = program_environment(installed=installed)
        if installed and os.name == "posix" and os.path.isabs(self._argv[0]):
            folder = os.path.dirname(self._argv[0])
            self._environment["PATH"] = f"{folder}:/usr/local/bin:/usr/bin:/bin"
        self._started: list[Process] = []

    def answers(self, event: ToolCallEvent) -> Iterator[object]:
        """Run the program on one event. An objection is yielded before the program has exited."""
        data = encoded(event.to_dict()).encode() + b"\n"
        process = Process(self._argv, data, self._environment, self._hook_pid)
        self._started.append(process)

        output, objected = bytearray(), False
        for chunk in process.output():
            output += chunk
            if not objected and chunk.rstrip().endswith(b"}"):
                for objection in replies.early_objection(output):
                    objected = True
                    yield objection
        if len(output) > replies.MAX_BYTES:
            process.kill()
        status = process.wait()
        problem = None
        if len(output) > replies.MAX_BYTES:
            problem = replies.TOO_LARGE
        elif _has_claude_form(output):
            problem = f"its reply is in Claude Code's form, and is no verdict. {_USE_CLAUDE_HOOK}"
        elif status:
            problem = f"it {describe_exit(status)}"
        # Such a hook allows by silence, and blocks with status 2.
        if not output.strip() and status in (0, 2):
            problem = f"{problem or replies.NO_VERDICT}. {_USE_CLAUDE_HOOK}"
        try:
            yield from replies.answers(output, problem)
        except JudgeError:
            # For the person. The cause itself may go to the model, so it quotes nothing.
            if output.strip():
                os.write(2, b"Its stdout began: " + output[:_SHOWN_BYTES].rstrip() + b"\n")
            raise

    def stop(self) -> None:
        for process in self._started:
            process.kill()


def _has_claude_form(output: bytearray) -> bool:
    """Return whether a reply has a key or a decision that only Claude Code's hooks use."""
    reply = next(replies.objects_in(output), {})
    if reply == {"decision": "allow"}:  # the usual reply needs no further import
        return False
    from acp_adapters.custom.claude_replies import is_only_claudes

    return is_only_claudes(reply)
