"""`acp policy`."""

import click

from acp_core.cli.policy.allow import allow
from acp_core.cli.policy.check import check
from acp_core.cli.policy.explain import explain
from acp_core.cli.policy.last import last
from acp_core.cli.policy.pause import pause
from acp_core.cli.policy.reset import reset
from acp_core.cli.policy.rules import rules


@click.group(commands=[last, allow, pause, explain, rules, check, reset])
def policy() -> None:
    """See why the built-in policy stopped a call, and let it through.

    These commands also list and check the policy's rules, pause it, and clear its memory.
    """
