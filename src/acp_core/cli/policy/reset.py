"""`acp policy reset`."""

import os
from pathlib import Path

import click

from acp_core.cli import options
from acp_core.cli.output import UserError, json_option, print_json, say, so_many
from acp_core.cli.policy import memory


@click.command()
@click.option(
    "--conversation", metavar="ID", help="Only this conversation, as `acp policy last` names it."
)
@memory.home_option
@options.root
@json_option
def reset(conversation: str | None, home: str | None, root: Path | None, as_json: bool) -> None:
    """Forget what conversations have read and were allowed.

    Their later calls are judged afresh.
    """
    from acp_core.install.repair import repair_memory
    from acp_core.policy.state import NAME

    count, set_aside = 0, []
    for folder in memory.folders(home, root):
        file = os.path.join(folder, NAME)
        if conversation is None and os.path.exists(file):
            with memory.reporting_faults(folder):
                if shelf := repair_memory(folder).set_aside:
                    set_aside.append(shelf)
        if os.path.exists(file):
            with memory.opened(folder) as store:
                count += store.reset(conversation)
    if conversation and not count:
        raise UserError(f"there is no conversation {conversation}")
    if as_json:
        moved = {"set_aside": set_aside[0]} if set_aside else {}
        return print_json({"cleared": count, **moved})
    for shelf in set_aside:
        say(f"The policy's memory was damaged, and was moved into {shelf}", "note")
    say(f"Cleared {so_many(count, 'conversation')}.")
