"""What is installed, as `acp status` shows it. It only reads files, and runs no hook or agent."""

import os
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

from acp_adapters.registry import AGENT_IDS
from acp_core.effects.paths import project_root, slashed
from acp_core.home import data_folder
from acp_core.install import editing, files
from acp_core.install.errors import SetupError
from acp_core.install.examination import pauses_of
from acp_core.install.hosts import host_for
from acp_core.install.hosts.entry import Entry
from acp_core.install.hosts.host import Host
from acp_core.install.policies import InstalledPolicy
from acp_core.install.results import Pause
from acp_core.install.settings_paths import Machine
from acp_core.install.status import hosts_found, paused_until
from acp_core.judges.public_name import public_name
from acp_core.judges.spec import PROTECT, RulesSpec, Spec
from acp_core.rules.ruleset import RuleSet
from acp_core.testing.specs import anchored


@dataclass(frozen=True)
class Guarded:
    """One guard in one settings file of an agent, or an agent that has no guard."""

    agent: str
    mode: str
    """enforcing, paused, shadow, off, broken or unguarded."""
    name: str | None = None
    scope: str | None = None
    judges: tuple[str, ...] = ()
    shadow_judges: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    """Any of warm, record, fail-open, ask-fallback allow, may-approve and lifecycle."""
    paused_until: str | None = None
    problem: str | None = None


@dataclass(frozen=True)
class RulesInForce:
    """How many rules of one judge are on in the current project, by where they come from."""

    judge: str
    built_in: int
    packs: dict[str, int]
    files: dict[str, int]
    problems: tuple[str, ...]


def entries_for_calls(machine: Machine) -> list[Entry]:
    """Return one entry for each guard in each settings file: the one that judges tool calls."""
    chosen: dict[tuple[str, Path, str], Entry] = {}
    for host in map(host_for, AGENT_IDS):
        for place in filter(editing.mentions_us, map(host.locate, machine.places(host.agent))):
            for entry in editing.entries_in(place):
                if host.events.get(entry.event) == "pre_tool":
                    chosen.setdefault((host.agent, place.file, entry.name), entry)
    return list(chosen.values())


def guarded_agents(machine: Machine, entries: list[Entry]) -> list[Guarded]:
    """Return a row for each of the `entries`, and one for each other agent that the user has."""
    pauses = tuple(pauses_of(entries))
    rows = [_guarded(entry, machine, pauses) for entry in entries]
    for host in hosts_found(machine, tuple(AGENT_IDS)):
        if all(row.agent != host.agent for row in rows):
            problem = next(_unreadable_files(host, machine), None)
            rows.append(Guarded(host.agent, "broken" if problem else "unguarded", problem=problem))
    return rows


def _guarded(entry: Entry, machine: Machine, pauses: tuple[Pause, ...]) -> Guarded:
    settings = entry.settings
    with chdir(entry.place.project or machine.cwd):
        until, problem = paused_until(entry, pauses), next(_plain_faults(entry), None)
    mode = "enforcing"
    if problem:
        mode = "broken"
    elif problem := _off_switch(entry, machine):
        mode = "off"
    elif settings.shadow:
        mode = "shadow"
    elif until:
        mode = "paused"
    options = {
        "warm": settings.warm,
        "record": settings.records,
        "fail-open": not settings.fail_closed,
        "ask-fallback allow": settings.allows_unasked,
        "may-approve": settings.may_approve,
        "lifecycle": settings.lifecycle,
    }
    return Guarded(
        agent=entry.place.agent,
        mode=mode,
        name=entry.name,
        scope=entry.place.scope,
        judges=tuple(map(_name, settings.specs())),
        shadow_judges=tuple(map(_name, settings.shadow_specs())),
        options=tuple(name for name, is_set in options.items() if is_set),
        paused_until=until,
        problem=problem,
    )


def _name(spec: Spec) -> str:
    return "--protect" if spec == PROTECT else public_name(spec)


def _plain_faults(entry: Entry) -> Iterator[str]:
    """Yield what is wrong with an entry, as far as that shows without running it."""
    yield from entry.settings.problems
    if not entry.by_hand and not shutil.which(entry.argv[0]):
        yield f"{entry.argv[0]} is missing"
    for judge in entry.settings.judge_flags:
        yield from (f"{file} is missing" for file in anchored(judge).files if not file.exists())


def _off_switch(entry: Entry, machine: Machine) -> str | None:
    """Return what keeps the agent from running an entry here, with its fix."""
    own = editing.entries_in(entry.place, entry.name)
    for finding in host_for(entry.place.agent).switch_findings(machine, own):
        if finding.code in ("untrusted", "switched-off", "dropped"):
            return f"{finding.problem} {finding.fix}"
    return None


def _unreadable_files(host: Host, machine: Machine) -> Iterator[str]:
    for place in filter(editing.mentions_us, map(host.locate, machine.places(host.agent))):
        try:
            editing.parsed(place, files.read(place.file) or b"")
        except SetupError as error:
            yield f"{place.file} cannot be read: {error}"


def rules_in_force(
    machine: Machine, entries: list[Entry], policies: list[InstalledPolicy]
) -> list[RulesInForce]:
    """Return the rules of each installed policy, and of each judge that is a file of rules."""
    found, root = [], project_root(slashed(str(machine.cwd)))
    for policy in {(each.file, each.folder, each.spec): each for each in policies}.values():
        if not policy.spec.only_tampering:
            config = policy.load().config(root)
            sources = [source for level, source in config.all_rules().values() if level != "off"]
            problems = [*config.problems, *config.rules.mistakes, *config.notes()]
            found.append(_counted(policy.spec, sources, problems))
    for path, spec in _rule_judges(machine, entries).items():
        rules = RuleSet()
        rules.add(path)
        found.append(_counted(spec, [rule.source for rule in rules.own_rules()], rules.mistakes))
    return found


def _rule_judges(machine: Machine, entries: list[Entry]) -> dict[str, RulesSpec]:
    """Return each `rules:` judge of the entries, by its absolute path."""
    found = {}
    for entry in entries:
        for spec in entry.settings.specs():
            if isinstance(spec, RulesSpec):
                path = (entry.place.project or machine.cwd) / os.path.expanduser(spec.path)
                found[slashed(str(path))] = spec
    return found


def _counted(spec: Spec, sources: list[str], problems: list[str]) -> RulesInForce:
    """Count rules by their sources, each of which is `built in`, `pack NAME` or a file."""
    counts = Counter(sources)
    built_in = counts.pop("built in", 0)
    packs = {key.removeprefix("pack "): n for key, n in counts.items() if key.startswith("pack ")}
    own = {key: count for key, count in counts.items() if not key.startswith("pack ")}
    return RulesInForce(public_name(spec), built_in, packs, own, tuple(dict.fromkeys(problems)))


def ledger_folders(machine: Machine, entries: list[Entry]) -> list[str]:
    """Return the data folders in which the entries record their calls."""
    folders = []
    for entry in entries:
        if entry.settings.records:
            with chdir(entry.place.project or machine.cwd):
                folders.append(data_folder(entry.settings.home))
    return list(dict.fromkeys(folders))
