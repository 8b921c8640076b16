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

_judges = partial(
    click.option,
    "--judge",
    "judges",
    metavar="SPEC",
    multiple=True,
    help="guard.py[:name], package.module[:name], exec:COMMAND, a URL, policy, policy:FILE.toml, "
    "rules:PATH, acs:MANIFEST, claude-hook:COMMAND or claude-hooks:FILE. Repeat it for several.",
)
judges = _judges(required=True)
judges_if_any = _judges()
judges_or_policy = _judges(default=["policy"], show_default=True)
protect = click.option(
    "--protect", is_flag=True, help="First ask about any change to the hooks or the guard."
)
effects = click.option(
    "--effects", is_flag=True, help="Give the judges event.effects: what each call does."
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
    help="The guard's deadline at the end of a turn or a subagent.",
)
max_continuations = click.option(
    "--max-continuations",
    type=click.IntRange(1, MAX_CONTINUATIONS),
    metavar="N",
    default=DEFAULT_CONTINUATIONS,
    show_default=True,
    help="How often in a row a guard can send the agent back to work.",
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
    help=f"One of {', '.join(DESCRIPTIONS)}. Repeat it for several.",
)
fail_mode = click.option(
    "--fail-closed/--fail-open",
    default=True,
    show_default=True,
    help="Whether a guard that fails blocks tool calls.",
)
timeout = click.option(
    "--hook-timeout-ms",
    "timeout_ms",
    type=click.IntRange(1, MAX_TIMEOUT_MS),
    metavar="N",
    default=DEFAULT_TIMEOUT_MS,
    show_default=True,
    help="The guard's deadline.",
)
root = click.option(
    "--root",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder that stands for / in the paths of managed settings.",
)
