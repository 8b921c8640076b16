"""Options that several commands take."""

from functools import partial
from pathlib import Path

import click

from acp_contract._hosts import DESCRIPTIONS
from acp_core.runtime.settings import (
    DEFAULT_CONTINUATIONS,
    DEFAULT_TIMEOUT_MS,
    DEFAULT_TURN_END_TIMEOUT_MS,
    MAX_CONTINUATIONS,
    MAX_TIMEOUT_MS,
)

SPEC_FORMS = (
    "policy, policy:FILE.toml, rules:PATH, guard.py[:name], package.module[:name], exec:COMMAND, "
    "a URL, claude-hook:COMMAND, claude-hooks:FILE, acs:MANIFEST"
)

_judges = partial(
    click.option,
    "--judge",
    "judges",
    metavar="SPEC",
    multiple=True,
    shell_complete=click.Path().shell_complete,
    help=f"The judge to run, as one of {SPEC_FORMS}. Repeatable.",
)
judges = _judges(required=True)
judges_if_any = _judges()
judges_or_policy = _judges(default=["policy"], show_default=True)
protect = click.option(
    "--protect",
    is_flag=True,
    help="Before the judges run, ask about any change to the hooks or the guard.",
)
effects = click.option(
    "--effects",
    is_flag=True,
    help="Give the judges event.effects: what each call does. A Python guard that calls effects_of "
    "does not need it.",
)
lifecycle = click.option(
    "--lifecycle",
    is_flag=True,
    help="Tell the judges of a turn's end and other moments, and obey their keep_working.",
)
turn_end_timeout = click.option(
    "--turn-end-timeout-ms",
    type=click.IntRange(1, MAX_TIMEOUT_MS),
    metavar="N",
    default=DEFAULT_TURN_END_TIMEOUT_MS,
    show_default=True,
    help="The guard's deadline at the end of a turn or a subagent, in milliseconds.",
)
max_continuations = click.option(
    "--max-continuations",
    type=click.IntRange(1, MAX_CONTINUATIONS),
    metavar="N",
    default=DEFAULT_CONTINUATIONS,
    show_default=True,
    help="With --lifecycle: how often in a row a guard can send the agent back to work.",
)
may_approve = click.option(
    "--may-approve", is_flag=True, help="Let a judge's approve skip the agent's own prompt."
)
agents = click.option(
    "--agent",
    "agents",
    type=click.Choice(list(DESCRIPTIONS)),
    metavar="ID",
    multiple=True,
    help=f"Only this agent, which is one of {', '.join(DESCRIPTIONS)}. Repeatable.",
)
fail_mode = click.option(
    "--fail-closed/--fail-open",
    default=True,
    show_default=True,
    help="Block tool calls when the guard fails, or let them run.",
)
timeout = click.option(
    "--hook-timeout-ms",
    "timeout_ms",
    type=click.IntRange(1, MAX_TIMEOUT_MS),
    metavar="N",
    default=DEFAULT_TIMEOUT_MS,
    show_default=True,
    help="The guard's deadline for one call, in milliseconds.",
)
root = click.option(
    "--root",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder that stands for / in the paths of managed settings.",
)
