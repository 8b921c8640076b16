"""What the contract claims of each release of each host. `nox -s live` holds the real one to it."""

from dataclasses import dataclass
from typing import Any

from contract.generator.model import Contract

_INSTALLATION: dict[str, Any] = {
    "registry": "npm",
    "python": None,
    "extras": [],
    "without": [],
    "program": None,
    "brotli": False,
}


@dataclass(frozen=True)
class Column:
    agent: str
    name: str
    package: str | None
    version: str | None
    installation: dict[str, Any]
    """How the package is installed: the other keys of `release` in live.schema.json."""
    proves: bool
    """Whether a whole turn can be run offline."""
    claimed: list[str]
    unused: list[str]
    lacks: dict[str, str]
    """What this release lacks and another of the same host has, and why."""
    shows_a_yes: bool
    """Whether a call's result proves that a person approved it."""

    def mark(self, ability: str) -> str:
        if ability not in self.claimed:
            return "no"
        return "**proved**" if self.proves else "documented"


def columns(contract: Contract) -> list[Column]:
    """Return one column of the host table for each release, those that can be proved first."""
    found = [
        _column(contract, agent, release)
        for agent, host in contract.hosts.items()
        for release in host["releases"] or [{}]
    ]
    return sorted(found, key=lambda column: not column.proves)


def _column(contract: Contract, agent: str, release: dict[str, Any]) -> Column:
    host, lacks = contract.hosts[agent], release.get("lacks", {})
    excepted = {*host["lacks"], *host["unused"], *lacks}
    return Column(
        agent=agent,
        name=release.get("name", host["name"]),
        package=release.get("package"),
        version=release.get("version"),
        installation={key: release.get(key, usual) for key, usual in _INSTALLATION.items()},
        proves=host["live"] is not None,
        claimed=[
            ability
            for ability, entry in contract.abilities.items()
            if ability not in excepted and _meets(host, entry.get("needs", {}))
        ],
        unused=list(host["unused"]),
        lacks=lacks,
        shows_a_yes=host["origin"]["person_answers"] is not None and "ask" not in excepted,
    )


def _can_continue(host: dict[str, Any], moment: str | None) -> bool:
    """Return whether a host can be sent back to work at a moment."""
    if "keep_working" not in (host["replies"] or {}).get("unknown", {}):
        return False
    moments = host["main_moment_events"]
    # The end of a turn that is marked as a subagent's is the end of that subagent.
    marks_subagents = "subagent_start" in moments or bool(host["payload"]["parent_session"])
    return moment in moments or ("turn_end" in moments and marks_subagents)


def _meets(host: dict[str, Any], needs: dict[str, Any]) -> bool:
    event = host["events"].get(needs.get("event"), {"vetoable": False, "carries": []})
    holds = {
        "event": "carries" in needs or event["vetoable"],
        "carries": needs.get("carries") in event["carries"],
        "coverage": host["coverage"].get(needs.get("coverage")) in ("covered", "partial"),
        "asks": host["native_ask_tier"],
        "approves": host["approval"] is not None,
        "continues": _can_continue(host, needs.get("continues")),
        "managed": "managed" in host["settings"],
    }
    return all(holds[key] for key in needs)
