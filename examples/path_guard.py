"""Keep the agent away from .env files.

A patch or a read of many files needs no code here: the judge is shown one event for each file.

File tools are not the only way to a file. A shell command can read or write one, and on Codex and
Amp every text read is a shell command. So this guard looks at commands too, but only for the name:
`cat .e*` gets past it. What must stay unread belongs outside the agent's sandbox.
"""

import re

from acp_core import EventKind, ToolCallEvent, Verdict

# .env, .env.local and prod.env
ENV_FILE = re.compile(r"\.env(\.\w+)?$", re.IGNORECASE)
REASON = "Files named .env hold secrets, and are off limits."


def judge(event: ToolCallEvent) -> Verdict:
    if event.event is not EventKind.PRE_TOOL:
        return Verdict.allow()
    if event.tool in ("Read", "Write", "Edit"):
        names = [event.input["file_path"]]
    elif event.tool == "Grep":
        names = [str(event.input.get("path", ""))]
    elif event.tool == "Bash":
        names = re.findall(r"[\w./-]+", event.input["command"])
    else:
        names = []
    return Verdict.deny(REASON) if any(map(ENV_FILE.search, names)) else Verdict.allow()
