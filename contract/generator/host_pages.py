"""The data behind the README's host table, docs/hosts.md and each host's page in docs/hosts/."""

import json
import re
from dataclasses import dataclass
from typing import Any

from contract.generator.claims import Column
from contract.generator.layout import anchor
from contract.generator.model import Contract

_SHORT_MARKS = {"**proved**": "✓", "documented": "doc", "no": "·"}
_SHOWS_A_YES = "A result shows that a person said yes"
_RELATIVE_LINK = re.compile(r"\]\((?![a-z]+:|/)([^)\s]+)\)")


@dataclass(frozen=True)
class Section:
    """A group of abilities that share one table."""

    title: str
    abilities: list[str]


def sections(contract: Contract) -> list[Section]:
    """Return the abilities in groups. An ability that has a `section` starts a new group."""
    found: list[Section] = []
    for ability, entry in contract.abilities.items():
        if "section" in entry or not found:
            found.append(Section(entry.get("section", "Abilities"), []))
        found[-1].abilities.append(ability)
    return found


def marks(contract: Contract, section: Section, column: Column) -> dict[str, str]:
    """Return one release's mark for each ability of a section, by the ability's label."""
    found = {contract.abilities[name]["label"]: column.mark(name) for name in section.abilities}
    if "ask" in section.abilities:
        # This follows from the host's `origin`, so it is not among the contract's abilities.
        found[_SHOWS_A_YES] = column.mark("ask") if column.shows_a_yes else "no"
    return found


def short_mark(mark: str) -> str:
    """Return the form of a mark that fits a table of every host."""
    return _SHORT_MARKS[mark]


def moment_events(host: dict[str, Any]) -> dict[str, str]:
    """Return the native event that marks each moment which a host has."""
    events = dict(host["main_moment_events"])
    if "turn_end" in events and ("subagent_start" in events or host["payload"]["parent_session"]):
        # The end of a turn that is marked as a subagent's is the end of that subagent.
        events.setdefault("subagent_end", events["turn_end"])
    return events


def condition_in_words(condition: dict[str, list[Any]]) -> str:
    """Return one item of `approval.unless` as a phrase."""
    return " and ".join(
        f"`{path}` is " + " or ".join(map(_value_in_words, values))
        for path, values in condition.items()
    )


def _value_in_words(value: object) -> str:
    return "absent" if value is None else f"`{json.dumps(value)}`"


def moved_links(contract: Contract, text: str) -> str:
    """Return a host's prose with its links, which start from docs/, made to start from docs/hosts/.

    A link to a host's name in hosts.md, such as `hosts.md#claude-code`, leads to that host's page.
    """
    pages = {anchor(host["name"]): f"{agent}.md" for agent, host in contract.hosts.items()}

    def moved(link: re.Match[str]) -> str:
        path, _, heading = link[1].partition("#")
        if path in ("", "hosts.md") and heading in pages:
            return f"]({pages[heading]})"
        return f"](../{link[1]})" if path else link[0]

    return _RELATIVE_LINK.sub(moved, text)
