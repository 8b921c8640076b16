"""Amp's permission delegate, 0.0.1790142911-g7618fb."""

from acp_adapters.samples import Action, Answer, Reading, Sample, Scene
from acp_contract import EventKind


def sample(action: Action, scene: Scene) -> Sample:
    tool, arguments = {
        "write": ("apply_patch", {"patchText": action.as_patch()}),
        "fetch": ("read_web_page", {"url": action.target}),
    }.get(action.kind, ("shell_command", {"command": action.as_command()}))
    return Sample(
        arguments, {"AGENT": "amp", "AGENT_TOOL_NAME": tool, "AMP_THREAD_ID": scene.session}
    )


def reading(event: EventKind, answer: Answer) -> Reading:
    if answer.exit_code == 0:
        return Reading("runs")
    return Reading("asks") if answer.exit_code == 1 else Reading("blocked", answer.stderr)
