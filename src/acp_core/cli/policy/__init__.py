"""`acp policy`."""

import click

from acp_core.cli.policy.allow import allow
from acp_core.cli.policy.explain import explain
from acp_core.cli.policy.last import last
from acp_core.cli.policy.pause import pause
from acp_core.cli.policy.reset import reset


@click.group(commands=[last, allow, pause, explain, reset])
def policy() -> None:
    """Ask the built-in policy why, let a call through, or clear its memory."""
