"""The built-in policy as the installed entries run it: with which settings, and in which folder."""

import os
from collections.abc import Iterable
from contextlib import chdir, suppress
from dataclasses import dataclass

from acp_adapters.registry import AGENT_IDS
from acp_core.effects.paths import project_root, slashed
from acp_core.home import data_folder
from acp_core.hook import load_judge
from acp_core.install import editing
from acp_core.install.errors import SetupError
from acp_core.install.findings import Finding, about
from acp_core.install.hosts.entry import Entry
from acp_core.install.settings_paths import Machine, Place
from acp_core.judges import JudgeError, LoadOptions
from acp_core.judges.spec import PolicySpec, Spec
from acp_core.policy.judge import Policy
from acp_core.runtime.settings import DEFAULT_NAME

_MAX_NOTES = 5


@dataclass(frozen=True)
class InstalledPolicy:
    """The policy among the judges of one settings file's entries. `--protect` is one too."""

    place: Place | None
    """None stands for the policy as a plain `acp install` would set it up."""
    spec: PolicySpec
    folder: str
    beside: tuple[Spec, ...] = ()
    name: str = DEFAULT_NAME
    """The guard that has the policy as a judge."""

    @property
    def directory(self) -> str:
        """Where the relative paths of the entry start."""
        if self.place and self.place.project:
            return str(self.place.project)
        return os.getcwd()

    @property
    def file(self) -> str | None:
        """The administrator's file, if the entry names one."""
        named = self.spec.file
        return named and os.path.normpath(os.path.join(self.directory, os.path.expanduser(named)))

    def load(self) -> Policy:
        """Return the policy as the hook loads it."""
        with chdir(self.directory):
            policy = load_judge(self.spec, LoadOptions(home=self.folder, beside=self.beside))
        assert isinstance(policy, Policy)
        return policy


def installed_policies(machine: Machine, agents: tuple[str, ...] = ()) -> list[InstalledPolicy]:
    """Return each policy that one of `agents`, or any agent, would run if it started here."""
    places = (place for agent in agents or AGENT_IDS for place in machine.places(agent))
    return policies_of((entry for place in places for entry in editing.entries_in(place)), machine)


def policies_of(entries: Iterable[Entry], machine: Machine) -> list[InstalledPolicy]:
    """Return each policy among the judges of some entries."""
    found = []
    for entry in entries:
        specs = tuple(entry.settings.specs())
        with chdir(entry.place.project or machine.cwd):
            folder = data_folder(entry.settings.home)
        policies = (spec for spec in specs if isinstance(spec, PolicySpec))
        found += [
            InstalledPolicy(entry.place, spec, folder, specs, entry.name) for spec in policies
        ]
    return list(dict.fromkeys(found))


def notes_on_rules(machine: Machine, agents: tuple[str, ...], name: str | None) -> list[Finding]:
    """Return a note on each rule or setting that has no effect here, and yet fails no hook."""
    root, notes = project_root(slashed(str(machine.cwd))), list[Finding]()
    with suppress(SetupError, JudgeError):  # the doctor has a finding for an unreadable entry
        for policy in installed_policies(machine, agents):
            if name in (None, policy.name):
                for text in policy.load().config(root).notes()[:_MAX_NOTES]:
                    note = Finding("", "note", text, "(`acp policy check` lists all.)")
                    notes.append(about(policy.name, note))
    return list(dict.fromkeys(notes))


def memory_folders(policies: list[InstalledPolicy]) -> list[str]:
    """Return the data folders of these policies, and the usual one, each once."""
    folders = [policy.folder for policy in policies]
    if os.path.lexists(data_folder()) or not folders:
        folders.append(data_folder())
    return list({os.path.realpath(folder): folder for folder in folders}.values())
