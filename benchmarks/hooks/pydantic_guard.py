import re

from pydantic import BaseModel

from acp_core import ToolCallEvent, Verdict


class Shell(BaseModel):
    command: str
    description: str = ""


def judge(event: ToolCallEvent) -> Verdict:
    command = Shell.model_validate(event.input).command if event.tool == "Bash" else ""
    if re.search(r"\brm\s+-(?:[rR]f|f[rR])", command):
        return Verdict.deny("rm -rf is not allowed here.")
    return Verdict.allow()
