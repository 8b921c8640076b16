"""A guardrail for coding agents. It is called before each tool runs, and again with its result."""

import re

from acp_core import EventKind, ToolCallEvent, Verdict, redact

ENV_FILE = re.compile(r"\.env\b")
AWS_KEY_ID = re.compile(r"AKIA[0-9A-Z]{16}")


def judge(event: ToolCallEvent) -> Verdict:
    if event.event is EventKind.POST_TOOL:
        return redact(event, lambda text: AWS_KEY_ID.sub("[REDACTED]", text))
    if event.tool == "Bash":
        command = event.input["command"]
        if "rm -rf" in command:
            return Verdict.deny("rm -rf is not allowed. Delete the files by name.")
        if "git push" in command:
            return Verdict.ask("A push needs a person's approval.")
        # Some agents read every file through the shell.
        if ENV_FILE.search(command):
            return Verdict.deny(".env files are off limits.")
    elif event.tool in ("Read", "Write", "Edit") and ENV_FILE.search(event.input["file_path"]):
        return Verdict.deny(".env files are off limits.")
    return Verdict.allow()
