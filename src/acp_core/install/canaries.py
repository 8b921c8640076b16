"""Sending a canary through a command, and saying what is wrong with the answer."""

import secrets
from typing import NamedTuple

from acp_adapters import samples
from acp_adapters.samples import Action
from acp_contract import EventKind
from acp_core import remedies
from acp_core.runtime import canary
from acp_core.runtime.escalation import FAILED
from acp_core.testing.process import Finished, run_hook

_ACTIONS = {
    EventKind.PRE_TOOL: Action("shell", "true"),
    EventKind.POST_TOOL: Action("shell", "true", output="canary"),
    EventKind.PROMPT_SUBMIT: Action("prompt", "canary"),
    EventKind.SESSION_START: Action("start"),
}
_OTHER_ORDINARY_CALLS = (Action("read", "README.md"), Action("write", "notes.txt"))
_SHOWN = 600
_UPGRADE = "Upgrade the package that the entry runs."
# How the sentence starts that sends the user to the doctor, whatever the name of the guard.
_GENERAL_ADVICE = remedies.ANY_INSTALLED_HOOK.partition("` ")[0]


class CanaryFailure(NamedTuple):
    """What was wrong with a hook's answer."""

    kind: str
    seen: str
    remedy: str = ""
    """The hook's own advice, if it gave any."""


def send(
    agent: str,
    event: str,
    kind: str,
    argv: list[str],
    cwd: str,
    seconds: float,
    *,
    load_only: bool,
    is_shadow: bool = False,
) -> CanaryFailure | None:
    """Run a hook command on a canary, and return None if it answered as it must.

    A guard may well forbid one ordinary call. It is reported if it forbids every one that we try.
    A hook that `is_shadow` must answer on stderr, and let the call run.
    """

    def run(action: Action) -> CanaryFailure | None:
        """Send one action as a canary."""
        session = (canary.LOAD_ONLY if load_only else canary.SESSION) + secrets.token_hex(8)
        sample = samples.sample(agent, action, cwd, session, event)
        if sample is None:
            return None
        try:
            finished = run_hook(argv, sample, cwd, seconds)
        except OSError as error:
            return CanaryFailure("cannot-start", f"{argv[0]}: {error.strerror}")
        if finished.timed_out:
            return CanaryFailure("timeout", f"no answer within {seconds:g} s")
        return _failure_in(finished, agent, action, session, is_shadow)

    failure = run(_ACTIONS[EventKind(kind)])
    if failure and failure.kind == "denies-all":
        for action in _OTHER_ORDINARY_CALLS:
            other = run(action)
            if other != failure:
                return other
    return failure


def _failure_in(
    finished: Finished, agent: str, action: Action, session: str, is_shadow: bool
) -> CanaryFailure | None:
    """Return what is wrong with the way a hook answered a canary, or None."""
    answer = finished.answer
    said = f"{answer.stderr}{answer.body}"
    if canary.answer(session) not in said:
        printed = answer.stderr or finished.stray or "it printed no answer"
        return CanaryFailure("cannot-start", printed.splitlines()[0][:_SHOWN])
    if FAILED in answer.stderr:
        cause, _, advice = answer.stderr.partition(FAILED)[2].partition(f"\n{remedies.HEADING}")
        remedy = advice.partition("\n")[0].partition(_GENERAL_ADVICE)[0].strip()
        return CanaryFailure("guard-fails", _shortened(cause), remedy[:_SHOWN])
    if finished.stray:
        stray = [line for line in finished.stray.splitlines() if line[:1] != "{"]
        return CanaryFailure("stray-output", repr("\n".join(stray)[:_SHOWN]))
    if action.event is not EventKind.PRE_TOOL:
        return None
    effect, _ = samples.effect_of(agent, action.event, answer)
    if is_shadow and effect != "runs":
        return CanaryFailure("guard-fails", "it objects although it is in shadow", _UPGRADE)
    if not is_shadow and effect != "blocked":
        return CanaryFailure("not-blocked", f"exit {answer.exit_code}")
    if canary.ALSO_DENIED in said:
        return CanaryFailure(
            "denies-all", "running `true`, reading README.md and writing notes.txt."
        )
    return None


def _shortened(cause: str) -> str:
    """Cut the middle out of a long cause, since what is wrong comes after the path."""
    if len(cause) <= _SHOWN:
        return cause
    return f"{cause[: _SHOWN // 2]} ... {cause[-_SHOWN // 2 :]}"
