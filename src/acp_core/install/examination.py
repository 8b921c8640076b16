"""`acp doctor`: run each entry as its host would, and look for what keeps the host from it."""

import math
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from acp_adapters.registry import AGENT_IDS
from acp_contract._hosts import GUESTS
from acp_core.home import data_folder
from acp_core.install import (
    asking,
    canaries,
    companions,
    data_faults,
    editing,
    engines,
    files,
    plugin_file,
    script_file,
    servers,
)
from acp_core.install.errors import SetupError
from acp_core.install.findings import Finding, about
from acp_core.install.hosts import host_for
from acp_core.install.hosts.entry import Entry
from acp_core.install.hosts.host import Host
from acp_core.install.jsonc import Document, JsonPath
from acp_core.install.policies import notes_on_rules
from acp_core.install.results import Checked, Pause, Report
from acp_core.install.settings_paths import Machine, Place
from acp_core.install.setup import can_continue
from acp_core.policy import pause, state
from acp_core.runtime.settings import DEFAULT_NAME
from acp_core.storage import faults as storage_faults
from acp_core.testing.process import patience_ms

_REINSTALL = "Run `acp install` again."
# The interpreter starts before our deadline does.
_START_MS = 1000
# The codes that do not make the doctor fail. A strict allowlist denies all on purpose.
_NOTES = ("note", "denies-all", "paused", "shadow", "shadow-judges")
_FAULTS = {
    "cannot-start": ("does not start", f"Reinstall the package if it is gone. {_REINSTALL}"),
    "guard-fails": (
        "starts, but its guard fails",
        f"Mend the guard, or name another. {_REINSTALL}",
    ),
    "denies-all": (
        "denies every ordinary call that was tried",
        "If that is not meant, see why with `acp try`.",
    ),
    "timeout": ("does not answer in time", "Look for a shell profile or a guard that waits."),
    "not-blocked": ("answers in a form that does not block", _REINSTALL),
    "stray-output": (
        "has other text on stdout, which voids an ask, a rewrite or a redaction",
        "Make your shell's profile, and any file in BASH_ENV, silent when not interactive.",
    ),
}


def examine(
    machine: Machine, agents: tuple[str, ...], name: str | None, earlier: Collection[Checked] = ()
) -> Report:
    """Check the entries of one guard or of all, with their data folders and warm servers.

    A host with no entry is a finding if it is among `agents`, or if no host has one. Installed
    entries that all answered in an `earlier` report get no second canary.
    """
    checked, found, entries = list[Checked](), list[Finding](), list[Entry]()
    for agent in agents or AGENT_IDS:
        host, before = host_for(agent), len(checked)
        expected = machine.has(agent) and not host.only_when_named
        found += _examine_host(machine, host, name, checked, entries, earlier)
        found += asking.findings(host, machine) if len(checked) > before else ()
        if len(checked) == before and (agents or expected):
            code, fix = "not-installed" if agents else "note", f"Run `acp install --agent {agent}`."
            what = f"guard named {name}" if name else "hook of ours"
            finding = host.finding(code, f"{host.name} has no {what}.", fix)
            found.append(about(name, finding) if name else finding)
    if not checked and not agents:
        what = f"guard named {name}" if name else "hook"
        finding = Finding("", "not-installed", f"No {what} is installed.", "Run `acp install`.")
        found.append(about(name, finding) if name else finding)
    found += _guest_notes(checked)
    found += _shadow_notes(entries)
    found += list(_data_findings(entries, found))
    pauses = pauses_of(entries)
    for each in pauses:
        problem = (
            f"The policy in {each.folder} is paused until {each.until}. Its stops are only alerts, "
            "except for tampering."
        )
        found.append(Finding("", "paused", problem, "`acp policy pause off` ends that."))
    running, of_servers = servers.examine(entries, name)
    used_engines, of_engines = engines.examine(entries)
    every = dict.fromkeys(
        (*found, *of_servers, *of_engines, *notes_on_rules(machine, agents, name))
    )
    return Report(
        checked=tuple(checked),
        findings=tuple(finding for finding in every if finding.code not in _NOTES),
        notes=tuple(finding for finding in every if finding.code in _NOTES),
        servers=tuple(running),
        pauses=tuple(pauses),
        engines=tuple(used_engines),
    )


def _shadow_notes(entries: list[Entry]) -> Iterator[Finding]:
    """Note each guard that is in shadow, and each that has shadow judges."""

    def hosts_of(chosen: list[Entry]) -> str:
        return ", ".join(dict.fromkeys(host_for(entry.place.agent).name for entry in chosen))

    for name in dict.fromkeys(entry.name for entry in entries):
        own = [entry for entry in entries if entry.name == name]
        if in_shadow := [entry for entry in own if entry.settings.shadow]:
            problem = (
                f"The guard is in shadow on {hosts_of(in_shadow)}: nothing is enforced. "
                "It only records what it would have done."
            )
            fix = "To enforce it, run `acp install` again with --record in place of --shadow."
            yield about(name, Finding("", "shadow", problem, fix))
        by_judges: dict[str, list[Entry]] = {}
        for entry in own:
            if judges := ", ".join(spec.label for spec in entry.settings.shadow_specs()):
                by_judges.setdefault(judges, []).append(entry)
        for judges, chosen in by_judges.items():
            problem = f"Shadow judges on {hosts_of(chosen)}, recorded but not enforced: {judges}."
            yield about(name, Finding("", "shadow-judges", problem))


def _guest_notes(checked: list[Checked]) -> Iterator[Finding]:
    """Note each guard that a host runs twice, because it loads another host's entries too."""
    for guest in (each for each in checked if each.agent in GUESTS):
        host = host_for(guest.agent)
        others = {
            each.agent
            for each in checked
            if each.name == guest.name
            and each.agent in GUESTS[guest.agent]["hosts"]
            and each.scope in host.description["guest_scopes"]
        }
        for other in map(host_for, sorted(others)):
            problem = (
                f"{host.name} also loads the hooks of {other.name}, so it judges a call twice."
            )
            yield about(guest.name, host.finding("note", problem))


def _examine_host(
    machine: Machine,
    host: Host,
    name: str | None,
    checked: list[Checked],
    seen: list[Entry],
    earlier: Collection[Checked],
) -> Iterator[Finding]:
    """Check each file of one host. Add the files to `checked`, and their entries to `seen`."""
    guards: dict[str, list[Entry]] = {}
    for place in filter(editing.mentions_us, map(host.locate, machine.places(host.agent))):
        try:
            data = files.read(place.file) or b""
            entries = host.entries(editing.parsed(place, data), place)
        except SetupError as error:
            owner = (place.guard or DEFAULT_NAME) if host.has_own_file else name
            if name in (None, owner):
                problem = f"{place.file} cannot be read: {error}."
                finding = host.finding("dropped", problem, "Mend the file.")
                yield about(owner, finding) if owner else finding
            continue
        for guard in dict.fromkeys(entry.name for entry in entries):
            own = [entry for entry in entries if entry.name == guard]
            guards.setdefault(guard, []).extend(own)
            if name in (None, guard):
                findings = _examine_file(machine, host, data, own, checked, earlier)
                yield from (about(guard, finding) for finding in findings)
    for guard, own in guards.items():
        if name in (None, guard):
            seen += own
            findings = chain(
                _duplicates(host, own),
                _rivals(host, guard, list(guards)),
                host.switch_findings(machine, own),
            )
            yield from (about(guard, finding) for finding in findings)


def _examine_file(
    machine: Machine,
    host: Host,
    data: bytes,
    entries: list[Entry],
    checked: list[Checked],
    earlier: Collection[Checked],
) -> Iterator[Finding]:
    """Check one guard's `entries` in a file that holds `data`, and add the file to `checked`."""
    place, name = entries[0].place, entries[0].name
    yield from file_findings(host, place, data)
    yield from _companion_findings(host, place, data)
    yield from _entry_findings(host, place, entries)
    optional = (*host.lifecycle, *host.moments, *host.approvals)
    tried = [entry for entry in entries if entry.by_hand or entry.event not in optional]
    is_shadow = any(entry.settings.shadow for entry in entries)
    working = Checked(
        host.agent, place.scope, str(place.file), len(tried), len(tried), name, is_shadow
    )
    if working in earlier:  # only an entry by hand may depend on the directory
        tried = [entry for entry in tried if entry.by_hand]
    faults = [fault for entry in tried if (fault := _canary_finding(machine, host, entry))]
    yield from faults
    unanswered = sum(fault.code != "denies-all" for fault in faults)
    checked.append(replace(working, answered=working.entries - unanswered))


def _rivals(host: Host, guard: str, guards: list[str]) -> Iterator[Finding]:
    """Report a guard that stands beside others on a host that runs only one hook."""
    others = [other for other in guards if other != guard]
    if others and host.description["runs_one_hook"]:
        problem = f"{host.name} runs only one hook, and also has that of {', '.join(others)}."
        fix = f"Keep one guard there. `acp uninstall --agent {host.agent}` removes this one."
        yield host.finding("switched-off", problem, fix)


def _companion_findings(host: Host, place: Place, data: bytes) -> Iterator[Finding]:
    """Report a file that the hooks need, and that is missing, changed or not executable."""
    try:
        changes = companions.changes(host, place, data)
    except SetupError as error:
        yield host.finding("dropped", f"{error}.", f"Move it away. {_REINSTALL}")
        return
    for change in (*changes, files.Change(place.file, data, data, host.file_mode)):
        if change.after and change.is_needed():
            problem = f"{change.path} is missing, changed or not executable."
            yield host.finding("dropped", problem, _REINSTALL)


def file_findings(host: Host, place: Place, data: bytes) -> Iterator[Finding]:
    """Report what in a file can make the host drop the hooks in it."""
    if editing.format_of(place) == "plugin" and not plugin_file.is_intact(data):
        problem = (
            f"{place.file} has been edited, and {host.name} skips a plugin that it cannot load."
        )
        yield host.finding("dropped", problem, _REINSTALL)
    if editing.format_of(place) == "script" and not script_file.is_intact(data):
        yield host.finding("dropped", f"{place.file} has been edited.", _REINSTALL)
    if editing.format_of(place) in ("toml", "yaml"):
        for path, mistake in host.mistakes(editing.parsed(place, data)):
            yield _mistake_finding(host, str(place.file), path, mistake)
    if editing.format_of(place) != "json":
        return
    document = Document(data)
    for extension in sorted(document.extensions - set(host.description["tolerates"])):
        problem = f"{place.file} has {extension}, so {host.name} will not load it."
        yield host.finding("dropped", problem, "Save it as strict JSON in plain UTF-8.")
    for path, mistake in host.mistakes(document.value):
        yield _mistake_finding(host, f"{place.file}, line {document.line(path)}", path, mistake)


def _mistake_finding(host: Host, where: str, path: JsonPath, mistake: str) -> Finding:
    setting = ".".join(map(str, path))
    problem = f"{where}: {setting} {mistake}, or {host.name} may drop every hook in the file."
    return host.finding("dropped", problem, "Mend that value.")


def _entry_findings(host: Host, place: Place, entries: list[Entry]) -> Iterator[Finding]:
    """Report a missing event, a matcher, and a timeout that is too short."""
    wanted = list(host.events)
    if any(entry.settings.lifecycle for entry in entries):
        wanted += host.moments
    if any(entry.settings.may_approve for entry in entries):
        wanted += host.approvals
    missing = [
        event for event in dict.fromkeys(wanted) if event not in {entry.event for entry in entries}
    ]
    if missing:
        code = "note" if all(entry.by_hand for entry in entries) else "incomplete"
        yield host.finding(code, f"{place.file} has no entry for {', '.join(missing)}.", _REINSTALL)
    for entry in entries:
        if entry.matcher and not entry.by_hand:
            problem = f"The {entry.event} entry in {place.file} has a matcher, so it misses calls."
            yield host.finding("incomplete", problem, _REINSTALL)
        theirs, deadline = host.timeout_ms(entry), entry.settings.timeout_ms
        ends_turn = entry.settings.lifecycle and can_continue(place, entry.event)
        if ends_turn:
            deadline = entry.settings.turn_end_timeout_ms
        if theirs < deadline + _START_MS:
            unit = host.description["timeout"]["unit"]
            problem = (
                f"A timeout in {place.file} is {theirs / 1000:g} s, and the hook may take "
                f"{deadline / 1000:g} s. {host.name} would give up first."
            )
            if ends_turn and theirs == host.max_timeout_ms:  # the agent then merely stops
                yield host.finding("note", f"{problem} It allows no longer timeout.")
            else:
                yield host.finding("timeout", problem, f"{_REINSTALL} The unit there is {unit}.")


def _canary_finding(machine: Machine, host: Host, entry: Entry) -> Finding | None:
    """Run an entry on a canary as its host would, and return what is wrong with the answer."""
    kind = host.events.get(entry.event)
    if kind is None:
        return host.finding("note", f"The {entry.event} entry in {entry.place.file} is not tried.")
    place = entry.place
    cwd = place.project or machine.cwd
    seconds = patience_ms(entry.settings.timeout_ms) / 1000
    fault = canaries.send(
        host.agent,
        entry.event,
        kind,
        host.invocation(entry),
        str(cwd),
        seconds,
        load_only=False,
        is_shadow=entry.settings.shadow,
    )
    if fault is None:
        return None
    what, fix = _FAULTS[fault.kind]
    problem = f"The hook in {place.file} {what}: {fault.seen}"
    return host.finding(fault.kind, problem, fault.remedy or fix)


def _data_findings(entries: list[Entry], known: list[Finding]) -> Iterator[Finding]:
    """Yield the faults in the data folders that no canary has met.

    A fault in a part that no entry uses blocks nothing, and is only a note.
    """
    for folder, used in {data_folder(): set[str](), **data_faults.parts_used(entries)}.items():
        for fault in data_faults.faults_in(folder, used):
            if any(fault.cause in finding.problem for finding in known):
                continue
            if fault.part not in used:
                yield Finding("", "note", fault.cause, fault.remedy)
            for entry in entries:
                if fault.part in data_faults.parts_used([entry]).get(folder, ()):
                    yield about(entry.name, Finding("", "data-folder", fault.cause, fault.remedy))


def pauses_of(entries: list[Entry]) -> list[Pause]:
    """Return the pause of each data folder that has one."""
    found = []
    for folder in dict.fromkeys((data_folder(), *data_faults.parts_used(entries))):
        # A memory that cannot be read is a finding of its own.
        with suppress(*storage_faults.ERRORS), state.reading(folder) as reader:
            if reader and (left := pause.seconds_left(reader)):
                found.append(Pause(folder, pause.time_in(left), math.ceil(left)))
    return found


def _duplicates(host: Host, entries: list[Entry]) -> Iterator[Finding]:
    """Report an entry that stands twice in a file, or the same guard in two files."""

    def judges(entry: Entry) -> tuple[str, ...]:
        top = f"{entry.place.project or '.'}/"
        return tuple(spec.replace("./", top) for spec in entry.settings.judge_flags)

    in_file = Counter((e.place, e.event) for e in entries if not e.by_hand)
    alike = Counter((e.event, judges(e)) for e in entries if not e.matcher)
    for (place, _), count in in_file.items():
        if count > 1:
            yield host.finding("duplicate", f"{place.file} has an entry twice.", _REINSTALL)
    if max(in_file.values(), default=1) == 1 and max(alike.values(), default=1) > 1:
        where = " and ".join(dict.fromkeys(str(entry.place.file) for entry in entries))
        fix = "Remove one, with `acp uninstall --scope SCOPE` if `acp install` wrote it."
        yield host.finding("duplicate", f"The same guard is registered twice, in {where}.", fix)
