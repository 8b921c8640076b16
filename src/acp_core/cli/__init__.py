"""The `acp` command."""

import os
import sys
from collections.abc import Sequence
from typing import Any

import click

from acp_core.cli.doctor import doctor
from acp_core.cli.examples import add_examples
from acp_core.cli.init import init
from acp_core.cli.install import install, uninstall
from acp_core.cli.ledger import ledger
from acp_core.cli.output import UserError, print_json
from acp_core.cli.policy import policy
from acp_core.cli.programs import programs
from acp_core.cli.repair import repair
from acp_core.cli.replay import replay
from acp_core.cli.schema import schema
from acp_core.cli.status import status
from acp_core.cli.trial import trial
from acp_core.cli.validate import validate
from acp_core.cli.verify import verify
from acp_core.install import SetupError

# The commands, under the headings that `acp --help` gives them.
TASKS: dict[str, list[click.Command]] = {
    "Guard your agents": [install, status, uninstall],
    "See what happened, and why": [policy, replay, ledger],
    "Write your own guard": [init, trial, programs, schema, validate],
    "Check and repair": [doctor, verify, repair],
}


def _summary(command: click.Command) -> str:
    """Return the first sentence of a command's help."""
    return command.get_short_help_str(limit=200)


class _Commands(click.Group):
    """The `acp` command group."""

    def main(self, args: Sequence[str] | None = None, *more: Any, **options: Any) -> Any:
        """Run a command. On Windows, expand a leading `~` in its arguments and nothing else.

        Click would also expand variables and wildcards there, in paths and in commands to judge.
        """
        if args is None and os.name == "nt":
            args = [os.path.expanduser(argument) for argument in sys.argv[1:]]
        return super().main(args, *more, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the commands by task, each with the whole first line of its help."""
        width = max(len(name) for name in self.commands)
        for task, commands in TASKS.items():
            with formatter.section(task):
                formatter.write_dl([(f"{each.name:{width}}", _summary(each)) for each in commands])

    def invoke(self, ctx: click.Context) -> Any:
        """Run a command. A mistake that the user can put right gets a message, and no traceback."""
        as_json = "--json" in ctx.args
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except click.ClickException as error:
            failure = error
        except SetupError as error:
            failure = UserError(str(error))
        except OSError as error:
            failure = UserError(f"{error.filename or 'the working directory'}: {error.strerror}")
        if as_json:
            print_json({"error": failure.format_message()})
        raise failure


@click.group(
    cls=_Commands,
    commands=[command for commands in TASKS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="agent-control-plane-core")
def main() -> None:
    """One guardrail, enforced in every coding agent."""


add_examples(main, "acp")
