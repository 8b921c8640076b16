"""One run of one Claude Code hook: starting its command, and reading what it answers."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import tempfile

from acp_adapters.custom.claude_replies import BLOCKING_STATUS, Reply, is_meant_as_reply
from acp_adapters.values import encoded
from acp_contract import Decision
from acp_core.judges import JudgeError, describe_exit, replies
from acp_core.judges.claude.command_line import commands_in
from acp_core.judges.claude.hooks import PROJECT_VARIABLE, with_absolute_scripts
from acp_core.judges.process import Process

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from acp_adapters.custom.claude_payloads import ClaudePayload
    from acp_contract import Verdict
    from acp_core.judges.claude.hooks import Hook

_MAX_STDERR_BYTES = 1 << 16
_SHOWN_BYTES = 1000
_NOT_FOUND_STATUSES = (126, 127)
_CANNOT_OPEN = rb"(?i)can(?:'t|not| not) (?:open|find)|no such file|not found|os error"


class Run:
    """A hook, with the payload, the variables and the directory that it is given."""

    def __init__(
        self,
        hook: Hook,
        payload: ClaudePayload,
        environment: Mapping[str, str],
        cwd: str | None,
        hook_pid: int | None,
    ) -> None:
        self.hook, self.payload = hook, payload
        self._environment, self._cwd, self._hook_pid = environment, cwd, hook_pid
        self._project = environment[PROJECT_VARIABLE]
        self._stdin = encoded(payload.fields).encode() + b"\n"
        self._process: Process | None = None

    def verdicts(self) -> Iterator[Verdict]:
        """Run the hook and yield what it says, an objection at once. A failure is raised."""
        if self.hook.in_background:
            self._start_in_background()
            return
        with tempfile.TemporaryFile() as errors:
            process = self._process = Process(
                self._argv(),
                self._stdin,
                self._environment,
                self._hook_pid,
                cwd=self._cwd,
                stderr=errors,
                seconds=self.hook.seconds,
            )
            stdout, objected = bytearray(), False
            for chunk in process.output():
                stdout += chunk
                if not objected and chunk.rstrip().endswith(b"}"):
                    for objection in self._objections(stdout):
                        objected = True
                        yield objection
            if len(stdout) > replies.MAX_BYTES:
                process.kill()
            status = process.wait()
            errors.seek(0)
            stderr = errors.read(_MAX_STDERR_BYTES)
        if process.timed_out:
            problem: str | None = f"timed out after {self.hook.seconds:g} s"
        else:
            problem = self._problem(status, stdout, stderr)
        try:
            yield from self._answer(status, stdout, stderr, problem)
        except JudgeError:
            # For the person. The cause itself may go to the model, so it quotes nothing.
            os.write(2, stderr[-_SHOWN_BYTES:])
            raise

    def _problem(self, status: int, stdout: bytearray, stderr: bytes) -> str | None:
        """Return why the hook counts as failed, going by how it ended."""
        if len(stdout) > replies.MAX_BYTES:
            return f"failed: {replies.TOO_LARGE}"
        # Python and sh exit with 2 if their script is missing, and that is no verdict.
        if status and re.search(_CANNOT_OPEN, stderr):
            for script in self.hook.scripts(self._project, self._environment):
                is_named = os.fsencode(os.path.basename(script)) in stderr
                if is_named and not os.access(script, os.R_OK):
                    return f"cannot be started: {script} is missing or unreadable"
        if status in _NOT_FOUND_STATUSES:
            return f"{describe_exit(status)}: a program is missing or cannot be run"
        return None if status in (0, BLOCKING_STATUS) else describe_exit(status)

    def _answer(
        self, status: int, stdout: bytearray, stderr: bytes, problem: str | None
    ) -> Iterator[Verdict]:
        """Yield the verdict of a hook that has ended. If it failed, yield only its objections."""
        text = stdout.decode("utf-8-sig", "replace").strip()
        body = None if problem else replies.whole_object(text)
        blocks = status == BLOCKING_STATUS and not problem
        if body is None:
            yield from self._objections(stdout)
            if not problem and not blocks and is_meant_as_reply(text, self.payload.name):
                problem = "failed: its reply is not one JSON object"
        if problem:
            raise JudgeError(problem)
        error = stderr.decode(errors="replace").strip() if blocks else None
        plain = text if body is None and not blocks else ""
        reply = Reply(self.payload, body or {}, plain, error)
        yield reply.verdict()
        if not blocks and (fault := reply.fault()):
            raise JudgeError(f"failed: {fault}")

    def _objections(self, stdout: bytearray) -> Iterator[Verdict]:
        """Yield each deny or ask in output that may be unfinished, or have other text in it."""
        for body in replies.objects_in(stdout):
            verdict = Reply(self.payload, body).verdict()
            if verdict.decision is not Decision.ALLOW:
                yield verdict

    def _start_in_background(self) -> None:
        """Start an `async` hook. Claude Code does not wait for one, and it cannot block."""
        with tempfile.TemporaryFile() as stdin:
            stdin.write(self._stdin)
            stdin.seek(0)
            nowhere = subprocess.DEVNULL
            try:
                subprocess.Popen(
                    self._argv(),
                    stdin=stdin,
                    stdout=nowhere,
                    stderr=nowhere,
                    env=self._environment,
                    cwd=self._cwd,
                )
            except OSError as error:
                raise JudgeError(f"cannot be started: {error.strerror}") from None

    def _argv(self) -> list[str]:
        """Return the program that runs the hook, and its arguments."""
        hook, environment = self.hook, self._environment
        if hook.uses_powershell and hook.args is None:
            return self._in_powershell(hook.argv(environment)[0])
        line = with_absolute_scripts(hook.line(environment), self._project, environment)
        if hook.args is not None:
            return shlex.split(line)
        if os.name == "posix":
            return ["/bin/sh", "-c", line]
        if git := self._on_path("git.exe"):
            bash = os.path.join(os.path.dirname(os.path.dirname(git)), "bin", "bash.exe")
            if os.path.isfile(bash):
                return [bash, "-c", line]
        # PowerShell would take a quoted path for a string, so a plain command needs no shell.
        if len(commands_in(line)) == 1 and not set("$<>") & set(line):
            return shlex.split(line)
        return self._in_powershell(hook.argv(environment)[0])

    def _in_powershell(self, line: str) -> list[str]:
        program = self._on_path("pwsh", "pwsh.exe", "powershell.exe")
        if program is None:
            raise JudgeError("cannot be started: PowerShell is not on PATH")
        # PowerShell would turn a program's status 2 into 1.
        keeping_status = f"{line}\nif (-not $?) {{ exit [Math]::Max(1, [int]$LASTEXITCODE) }}"
        return [program, "-NoProfile", "-NonInteractive", "-Command", keeping_status]

    def _on_path(self, *names: str) -> str | None:
        """Return the first of some programs on PATH. `shutil.which` may look in the project."""
        folders = os.get_exec_path(self._environment)
        paths = (os.path.join(folder, name) for name in names for folder in folders)
        return next(filter(os.path.isfile, paths), None)

    def stop(self) -> None:
        """End the hook, if it still runs."""
        if self._process:
            self._process.kill()
