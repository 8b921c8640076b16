"""The guard: an agent may not push, nor run the command that would remove this guard."""

from acp_core import ToolCallEvent, Verdict, effects_of


def judge(event: ToolCallEvent) -> Verdict:
    if event.event != "pre_tool":
        return Verdict.allow()
    for command in effects_of(event).commands:
        if command.program == "git" and command.subcommand == ("push",):
            return Verdict.deny("Only a person pushes here. Commit, and say that it is ready.")
        # `protect=True` knows the acp command, but not ours.
        if command.program == "push-guard":
            return Verdict.deny("Only a person runs push-guard.")
    return Verdict.allow()
