"""Run ruff on each Python file that a call has written, and show the model what it finds.

It goes by the call's effects, so it also sees a patch, or `sed -i` in a shell.
"""

import os
import subprocess

from acp_core import EventKind, ToolCallEvent, Verdict, effects_of

COMMAND = ["ruff", "check", "--quiet", "--no-cache", "--no-fix", "--output-format=concise", "--"]
SHOWN_CHARACTERS = 3000


def judge(event: ToolCallEvent) -> Verdict:
    if event.event is not EventKind.POST_TOOL:
        return Verdict.allow()
    written = {file.path for file in effects_of(event).files if file.use == "write"}
    paths = sorted(path for path in written if path.endswith(".py") and os.path.isfile(path))
    if not paths:
        return Verdict.allow()
    done = subprocess.run([*COMMAND, *paths], capture_output=True, text=True, errors="replace")
    if done.returncode == 0:
        return Verdict.allow()
    findings = (done.stdout + done.stderr)[:SHOWN_CHARACTERS]
    return Verdict.allow(additional_context=f"ruff found problems. Fix them:\n{findings}")
