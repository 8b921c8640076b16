"""Keep AWS key ids and GitHub tokens in a tool's output from the model."""

import re

from acp_core import ToolCallEvent, Verdict, redact

SECRET = re.compile(r"AKIA[0-9A-Z]{16}|gh[pousr]_[0-9A-Za-z]{36,}")


def judge(event: ToolCallEvent) -> Verdict:
    return redact(event, lambda text: SECRET.sub("[REDACTED]", text))
