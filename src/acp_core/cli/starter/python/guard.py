"""A guardrail for coding agents. It is called before each tool runs, and again with its result."""

import re

from acp_core import EventKind, ToolCallEvent, Verdict, effects_of, redact

ENV_FILE = re.compile(r"\.env(\.\w+)?$", re.IGNORECASE)
AWS_KEY_ID = re.compile(r"AKIA[0-9A-Z]{16}")


def judge(event: ToolCallEvent) -> Verdict:
    if event.event is EventKind.POST_TOOL:
        return redact(event, lambda text: AWS_KEY_ID.sub("[REDACTED]", text))
    # To see the effects of a command, run: acp try --effects --shell 'rm -rf build'
    effects = effects_of(event)
    for file in effects.files:
        if ENV_FILE.search(file.path) and file.use != "list":
            return Verdict.deny(".env files are off limits.", rule="no-env-files")
    for command in effects.commands:
        if command.program == "rm" and {"recursive", "force"} <= set(command.flags):
            return Verdict.deny("rm -rf is not allowed. Delete the files by name.", rule="no-rm-rf")
    # The ask comes last, so that a yes to a push cannot let a delete through.
    for command in effects.commands:
        if " ".join([command.program, *command.subcommand]) == "git push":
            return Verdict.ask("A push needs a person's approval.", rule="ask-before-push")
    return Verdict.allow()
