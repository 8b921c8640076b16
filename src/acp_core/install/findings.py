"""What `acp doctor` reports."""

from dataclasses import dataclass, replace

from acp_core import remedies


@dataclass(frozen=True)
class Finding:
    """One fault or note, with what the user can do about it."""

    agent: str
    code: str
    """A stable name for the kind of fault. `note` marks what is worth knowing and is no fault."""
    problem: str
    fix: str = ""
    name: str = ""
    """The guard that the finding is about. It is empty if that is no single guard."""


def about(name: str, finding: Finding) -> Finding:
    """Return a finding as one about a guard, with that guard's name in the commands of its fix."""
    return replace(finding, name=name, fix=remedies.for_guard(finding.fix, name))
