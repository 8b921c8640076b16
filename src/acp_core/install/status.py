"""The status of a user's machine: each agent on it, and whether a guard is in force there.

`acp ledger ship` sends it to a collector. So it is the same in every directory, and it holds
names, versions and codes, but no path and no message.
"""

import os
import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from acp_adapters.registry import AGENT_IDS
from acp_contract._settings import SETTINGS
from acp_core.digest import guard_digest
from acp_core.home import data_folder
from acp_core.install import editing
from acp_core.install.agent_version import read_version
from acp_core.install.examination import examine
from acp_core.install.hosts import host_for
from acp_core.install.hosts.entry import Entry
from acp_core.install.hosts.host import Host
from acp_core.install.results import AgentStatus, Checked, GuardStatus, Pause, Report, Status
from acp_core.install.settings_paths import Machine, Place
from acp_core.judges.public_name import public_name
from acp_core.judges.spec import PolicySpec
from acp_core.policy.stop_history import permits
from acp_core.version import own_version

STATES = ("unguarded", "broken", "shadow", "paused", "enforcing")
"""The states of an agent, the worst first."""


def machine_status(
    root: Path,
    agents: tuple[str, ...] = (),
    name: str | None = None,
    checked: Collection[Checked] = (),
) -> Status:
    """Examine the user's and the managed entries as `acp doctor` does, and sum that up.

    `agents` and `name` narrow it. Entries that `checked` shows to work are not run again.
    """
    with _outside_any_project(root) as machine:
        hosts = hosts_found(machine, agents or AGENT_IDS)
        found = []
        if hosts:
            report = examine(machine, tuple(host.agent for host in hosts), name, checked)
            found = [_agent_status(machine, host, name, report) for host in hosts]
    state = min((agent.state for agent in found), key=STATES.index, default="no-agent")
    return Status(own_version(), state, tuple(found))


def unknown_status() -> Status:
    """Return the status of a machine that could not be examined."""
    return Status(own_version(), "unknown", ())


@contextmanager
def _outside_any_project(root: Path) -> Iterator[Machine]:
    """Work in an empty folder, so that no hook or agent that is run meets a project either."""
    with (
        tempfile.TemporaryDirectory(prefix="acp-status-", ignore_cleanup_errors=True) as folder,
        chdir(folder),
    ):
        Path(".git").mkdir()  # the search for the top of a project ends here
        yield Machine(root, sees_projects=False)


def hosts_found(machine: Machine, agents: tuple[str, ...]) -> list[Host]:
    """Return the hosts that the user has. Managed entries alone do not count as having one."""
    present = [host_for(agent) for agent in agents if machine.has(agent)]
    hooked = [host for host in present if any(map(editing.mentions_us, _places(machine, host)))]
    # Two hosts can be two ways into one program, as Amp's plugin and its delegate are.
    programs = {SETTINGS[host.agent]["program"] for host in hooked}
    return [
        host
        for host in present
        if host in hooked
        or not (host.only_when_named or SETTINGS[host.agent]["program"] in programs)
    ]


def _places(machine: Machine, host: Host) -> list[Place]:
    return [host.locate(place) for place in machine.places(host.agent)]


def _agent_status(machine: Machine, host: Host, name: str | None, report: Report) -> AgentStatus:
    """Return the status of one agent, from the doctor's report on all."""
    guards, judges_calls = [], False
    for place in _places(machine, host):
        entries = editing.entries_in(place, name)
        judges_calls |= bool(_of_tool_calls(host, entries))
        for guard in dict.fromkeys(entry.name for entry in entries):
            own = [entry for entry in entries if entry.name == guard]
            guards.append(_guard_status(host, own, report.pauses))
    names = {guard.name for guard in guards}
    codes = {
        finding.code
        for finding in report.findings
        if finding.agent == host.agent or (not finding.agent and finding.name in names)
    }
    if guards and not judges_calls:  # of entries by hand, the doctor only notes that
        codes.add("incomplete")
    version = _version(machine, host)
    return AgentStatus(
        host.agent, version, _state(guards, codes), tuple(sorted(codes)), tuple(guards)
    )


def _of_tool_calls(host: Host, entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if host.events.get(entry.event) == "pre_tool"]


def _state(guards: list[GuardStatus], codes: set[str]) -> str:
    """Return an agent's state, from its guards and the codes of the doctor's findings."""
    # A hook that runs cold, or twice, still stops what it should.
    if codes - {"not-installed", "not-warm", "duplicate"}:
        return "broken"
    if not guards:
        return "unguarded"
    enforcing = [guard for guard in guards if not guard.shadow]
    if not enforcing:
        return "shadow"
    return "paused" if any(guard.paused_until for guard in enforcing) else "enforcing"


def _version(machine: Machine, host: Host) -> str | None:
    """Return the version of the agent on PATH, or None.

    A program with no folder in the user's home is not run: it may only share the agent's name.
    """
    if machine.user_folder(host.agent).is_dir():
        return host.installed_version()
    program = shutil.which(SETTINGS[host.agent]["program"])
    return read_version(host.agent, program) if program else None


def _guard_status(host: Host, entries: list[Entry], pauses: tuple[Pause, ...]) -> GuardStatus:
    """Return the status of one guard's entries in one file. That for tool calls stands for all."""
    entry = (_of_tool_calls(host, entries) or entries)[0]
    settings = entry.settings
    return GuardStatus(
        name=entry.name,
        scope=entry.place.scope,
        judges=tuple(map(public_name, settings.specs())),
        shadow_judges=tuple(map(public_name, settings.shadow_specs())),
        digest=guard_digest(settings),
        shadow=any(each.settings.shadow for each in entries),
        paused_until=paused_until(entry, pauses),
        records=settings.records,
    )


def paused_until(entry: Entry, pauses: tuple[Pause, ...]) -> str | None:
    """Return the end of the pause that an entry's policy obeys, if there is one."""
    folder = data_folder(entry.settings.home)
    until = next((pause.until for pause in pauses if pause.folder == folder), None)
    if until is None or entry.settings.shadow:  # a policy in shadow has a memory of its own
        return None
    for spec in entry.settings.specs():
        if not isinstance(spec, PolicySpec) or spec.only_tampering:
            continue
        if spec.file is None or permits(os.path.expanduser(spec.file), "pause"):
            return until
    return None
