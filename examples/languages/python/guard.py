"""The guard that each folder beside this one writes in its own language."""

from acp_core import EventKind, ToolCallEvent, Verdict


def judge(event: ToolCallEvent) -> Verdict:
    if event.event is not EventKind.PRE_TOOL:
        return Verdict.allow()
    if event.tool == "Bash":
        command = event.input["command"]
        if "rm -rf" in command:
            return Verdict.deny("rm -rf is not allowed.")
        if command == "npm install":
            return Verdict.allow(mutated_input={**event.input, "command": "npm ci"})
    elif event.tool in ("Write", "Edit"):
        if not event.meta.cwd or not event.input["file_path"].startswith(event.meta.cwd + "/"):
            return Verdict.deny("Write only below the working directory.")
    elif event.tool == "WebFetch" and not event.input["url"].startswith("https://"):
        return Verdict.ask("This fetch is not encrypted.")
    return Verdict.allow()
