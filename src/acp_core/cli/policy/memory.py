"""What the commands of `acp policy` share: finding the policy's memory, and using it."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from acp_core.cli.output import UserError

if TYPE_CHECKING:
    from acp_core.install.policies import InstalledPolicy
    from acp_core.policy.state import Store
    from acp_core.policy.stop_history import Record

home_option = click.option(
    "--home",
    metavar="FOLDER",
    type=click.Path(exists=True, file_okay=False),
    help="The data folder. By default, the usual one and any that an installed hook names.",
)


def installed(root: Path | None, agents: tuple[str, ...] = ()) -> list["InstalledPolicy"]:
    """Return the policies that the installed entries run."""
    from acp_core.install.policies import installed_policies
    from acp_core.install.settings_paths import Machine

    return installed_policies(Machine((root or Path("/")).absolute()), agents)


def folders(home: str | None, root: Path | None) -> list[str]:
    """Return the data folders that a command acts on."""
    from acp_core.home import data_folder
    from acp_core.install.policies import memory_folders

    return [data_folder(home)] if home else memory_folders(installed(root))


def records(home: str | None, root: Path | None) -> list["Record"]:
    """Return the decisions in all the data folders, the newest first."""
    import heapq

    from acp_core.policy.stop_history import records_in

    lists = []
    for folder in folders(home, root):
        with reporting_faults(folder):
            lists.append(records_in(folder))
    return list(heapq.merge(*lists, key=lambda record: -record.at))


@contextmanager
def opened(folder: str) -> Iterator["Store"]:
    """Open the memory in a folder, to change it."""
    from acp_core.policy.state import Store
    from acp_core.storage.reader import deferring_ctrl_z

    with reporting_faults(folder), deferring_ctrl_z(), closing(Store(folder)) as store:
        yield store


@contextmanager
def reporting_faults(folder: str) -> Iterator[None]:
    """Report a fault in the policy's memory with its remedy."""
    from acp_core.policy.state import NAME
    from acp_core.storage import faults

    try:
        yield
    except faults.ERRORS as error:
        cause = faults.describe(error, os.path.join(folder, NAME))
        raise UserError(f"{cause}\n{faults.remedy_for(error)}") from None


def refuse_an_agent(command: str) -> None:
    """Raise if the environment shows that an agent started this process."""
    from acp_core.install.repair import agent_variable

    if variable := agent_variable(os.environ):
        raise UserError(
            f"{variable} is set, so an agent is running this. Only a person may run `{command}`, "
            "in a terminal outside the agent and its editor. Nothing was changed."
        )


def whole_policies(root: Path | None, agents: tuple[str, ...] = ()) -> list["InstalledPolicy"]:
    """Return the installed policies other than `--protect`, or else the default one."""
    from acp_core.home import data_folder
    from acp_core.install.policies import InstalledPolicy
    from acp_core.judges.spec import PolicySpec

    found = [policy for policy in installed(root, agents) if not policy.spec.only_tampering]
    return found or [InstalledPolicy(None, PolicySpec("policy"), data_folder())]
