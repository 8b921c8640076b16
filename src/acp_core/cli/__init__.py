"""The `acp` command."""

import click

from acp_core.cli.schema import schema
from acp_core.cli.validate import validate


@click.group(commands=[schema, validate], context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="agent-control-plane-core")
def main() -> None:
    """One guardrail, enforced in every coding agent."""
