"""`acp status`."""

import os
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from acp_core.cli import options
from acp_core.cli.output import grouped_table, json_option, print_json, say, say_wrapped, table
from acp_core.runtime.settings import DEFAULT_NAME

if TYPE_CHECKING:
    from acp_core.install.overview import Guarded, RulesInForce
    from acp_core.install.recent_stops import Stop

_STOPS_SHOWN, _CALL_SHOWN = 5, 60


@click.command()
@options.root
@json_option
def status(root: Path | None, as_json: bool) -> None:
    """Show what guards each agent, and what was stopped lately.

    It reads the settings that an agent would read in this directory, and runs no hook. To prove
    that the hooks run, use acp doctor.
    """
    from acp_core.install import overview
    from acp_core.install.policies import memory_folders, policies_of
    from acp_core.install.recent_stops import recent_stops
    from acp_core.install.repair import agent_variable
    from acp_core.install.settings_paths import Machine

    machine = Machine((root or Path("/")).absolute(), runs_agents=False)
    entries = overview.entries_for_calls(machine)
    policies = policies_of(entries, machine)
    agents = overview.guarded_agents(machine, entries)
    rules = overview.rules_in_force(machine, entries, policies)
    # As with `acp policy last`, an agent must not learn which rule stopped it.
    stops, problems = None, list[str]()
    if not agent_variable(os.environ):
        ledgers = overview.ledger_folders(machine, entries)
        stops, problems = recent_stops(memory_folders(policies), ledgers, _STOPS_SHOWN)
    if as_json:
        return print_json(
            {
                "agents": [asdict(each) for each in agents],
                "rules": [asdict(each) for each in rules],
                "stops": stops and [asdict(each) | {"at": _time(each)} for each in stops],
                "problems": problems,
            }
        )
    _print_agents(agents)
    for each in rules:
        _print_rules(each)
    if entries or stops:
        _print_stops(stops, is_complete=_all_stops_are_kept(agents))
    for problem in problems:
        say(problem, "problem")
    if entries:
        say("\nThis ran no hook. `acp doctor` runs each one, to prove that it works.")


def _print_agents(agents: list["Guarded"]) -> None:
    if not agents:
        return say("No agent was found, and no guard is installed. See: acp install --help")
    rows = [(each.agent, each.mode, _judges(each), ", ".join(each.options)) for each in agents]
    grouped_table(("Agent", "Mode", "Judges", "Options"), rows)
    for problem in dict.fromkeys(each.problem for each in agents if each.problem):
        say(problem, "problem")
    for until in dict.fromkeys(each.paused_until for each in agents if each.paused_until):
        say(f"The policy is paused until {until}. `acp policy pause off` ends that.", "warning")
    if any(each.mode == "shadow" for each in agents):
        say("A guard in shadow enforces nothing.", "warning")
    if any(each.mode == "unguarded" for each in agents):
        say("`acp install` guards each agent that it finds.", "note")


def _judges(guarded: "Guarded") -> str:
    """Return a guard's judges, with its name and its scope unless those are the usual ones."""
    text = ", ".join([*guarded.judges, *(f"{each} in shadow" for each in guarded.shadow_judges)])
    unusual = []
    if guarded.name not in (None, DEFAULT_NAME):
        unusual.append(f"guard {guarded.name}")
    if guarded.scope not in (None, "user"):
        unusual.append(f"{guarded.scope} scope")
    return f"{text} ({', '.join(unusual)})" if unusual else text


def _print_rules(rules: "RulesInForce") -> None:
    parts = [f"{rules.built_in} built in"] if rules.built_in else []
    if rules.packs:
        parts.append(f"{sum(rules.packs.values())} from {len(rules.packs)} packs")
    parts += [f"{count} from {file}" for file, count in rules.files.items()]
    click.echo()
    listed = " `acp policy rules` lists them." if rules.built_in else ""
    say_wrapped(f"Rules of {rules.judge}: {', '.join(parts) or 'none'}.{listed}")
    for problem in rules.problems[:1]:
        say(f"{problem} (`acp policy check` lists all.)", "problem")


def _all_stops_are_kept(agents: list["Guarded"]) -> bool:
    """Return whether each guard is recorded, or has only the policy, which keeps its own stops."""
    unrecorded = (judge for each in agents if "record" not in each.options for judge in each.judges)
    return all(judge.partition(":")[0] in ("policy", "--protect") for judge in unrecorded)


def _print_stops(stops: list["Stop"] | None, *, is_complete: bool) -> None:
    click.echo()
    if stops is None:
        return say("The latest stops are shown only to a person, in a terminal outside the agent.")
    if stops:
        rows = [
            (_time(stop)[:16].replace("T", " "), stop.agent, stop.outcome, stop.rule, _call(stop))
            for stop in stops
        ]
        table(("Stopped", "Agent", "Outcome", "Rule", "Call"), rows)
    else:
        say("Nothing was stopped lately." if is_complete else "No stop is on record.")
    if not is_complete:
        say("The stops of your own judges show here only after `acp install --record`.", "note")


def _time(stop: "Stop") -> str:
    return datetime.fromtimestamp(stop.at).astimezone().isoformat(timespec="seconds")


def _call(stop: "Stop") -> str:
    """Return the start of a call in one line, marked if there is more."""
    text = stop.call.replace("\n", "\\n")
    return text if len(text) <= _CALL_SHOWN else f"{text[:_CALL_SHOWN]} [...]"
