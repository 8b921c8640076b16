"""Claude Code 2.1.358, and the older releases that send no event for a skill's commands."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from acp_adapters.versions import version_order
from acp_core.install.findings import Finding
from acp_core.install.hosts.custom import claude_managed
from acp_core.install.hosts.entry import Entry
from acp_core.install.hosts.host import Host
from acp_core.install.hosts.off_switches import Layer, read_settings, strongest
from acp_core.install.settings_paths import Machine, Place

_SKILL_EVENT = "PreSkillShellCommand"
_SENDS_SKILL_COMMANDS_FROM = "2.1.332"
# From this release, Claude Code warns of an unknown event. Older releases drop every hook.
_SKIPS_UNKNOWN_EVENTS_FROM = "2.1.101"
_SKILL_SWITCH, _HAS_SKILL_SWITCH_FROM = "disableSkillShellExecution", "2.1.91"
_UPGRADE = f"Upgrade it to {_SENDS_SKILL_COMMANDS_FROM} or later and run `acp install` again"
_OLDER_RELEASES = (
    f"The {_SKILL_EVENT} entry, which judges a skill's commands, needs Claude Code "
    f"{_SENDS_SKILL_COMMANDS_FROM}. An older release warns about it at each start, and one before "
    f"{_SKIPS_UNKNOWN_EVENTS_FROM} then runs no hook at all."
)


class Claude(Host):
    """Adds what depends on the installed release, and the sources of managed settings."""

    def events_for(self, place: Place, notices: list[str], *, is_shared: bool = False) -> list[str]:
        # A file in a staging folder is for other machines, whatever release this one has.
        is_staged = place.scope == "managed" and place.file != Path(place.name)
        version = None if is_staged else self.installed_version()
        if version and _is_before(version, _SENDS_SKILL_COMMANDS_FROM):
            gap = self._unjudged_skills(version)
            notices.append(f"{gap.problem} {gap.fix}")
            return [event for event in self.events if event != _SKILL_EVENT]
        if version is None:
            why = "The file is for other machines" if is_staged else "No `claude` on PATH gave one"
            notices.append(f"Claude Code's version is not known. {why}. {_OLDER_RELEASES}")
        elif is_shared:
            notices.append(f"Other machines may read this file. {_OLDER_RELEASES}")
        return list(self.events)

    def snippet(self, place: Place, wanted: dict[str, dict[str, Any]]) -> dict[str, Any] | None:
        if place.scope != "managed":
            return None
        return {"hooks": {event: [self.list_item(fields)] for event, fields in wanted.items()}}

    def layers(self, machine: Machine) -> list[Layer]:
        layers = [layer for layer in super().layers(machine) if layer.scope != "managed"]
        for place in machine.project_places(self.agent):
            file = place.file.with_name("settings.local.json")
            layers.append(Layer("project", file, read_settings(file)))
        return layers + claude_managed.layers(machine)

    def switch_findings(self, machine: Machine, entries: list[Entry]) -> Iterator[Finding]:
        yield from super().switch_findings(machine, entries)
        layers = self.layers(machine)
        if machine.runs_agents:
            yield from self._release_findings(entries, layers)
        yield from self._outranked(entries, layers)

    def _outranked(self, entries: list[Entry], layers: list[Layer]) -> Iterator[Finding]:
        """Report a managed file of ours that Claude Code ignores for a higher source."""
        ours = [entry for entry in entries if entry.place.scope == "managed"]
        if not ours:
            return
        place, managed = ours[0].place, [layer for layer in layers if layer.scope == "managed"]
        source, helper = strongest(managed, "policyHelper")
        if helper:
            problem = f"{source} sets policyHelper, whose output may take the place of our entries."
            yield self.finding("note", problem, "Have the helper print them too.")
        if any(layer.file == place.file for layer in managed):
            return
        _, source, value = managed[-1]
        copies = [(entry.event, entry.fields) for entry in self.entries(value, place)]
        if not all((entry.event, entry.fields) in copies for entry in ours):
            problem = (
                f"Claude Code ignores {place.file}, since it uses only its highest managed source. "
                f"That is {source}, which does not have the same entries."
            )
            fix = (
                'Where that source is administered, add the "hooks" that `acp install --scope '
                f'managed` prints, or set "{claude_managed.BEHAVIOR}": "merge".'
            )
            yield self.finding("dropped", problem, fix)

    def _release_findings(self, entries: list[Entry], layers: list[Layer]) -> Iterator[Finding]:
        """Report what goes wrong with a release that does not send a skill's commands."""
        version = self.installed_version()
        if version is None or not _is_before(version, _SENDS_SKILL_COMMANDS_FROM):
            return
        fix = "Upgrade it, or run `acp install` again."
        for file in dict.fromkeys(e.place.file for e in entries if e.event == _SKILL_EVENT):
            cause = f"Claude Code {version} does not know {_SKILL_EVENT} in {file}"
            if _is_before(version, _SKIPS_UNKNOWN_EVENTS_FROM):
                yield self.finding("dropped", f"{cause}, so it runs no hook.", fix)
            else:
                yield self.finding("note", f"{cause}, so it warns at each start.", fix)
        is_switched_off = strongest(layers, _SKILL_SWITCH)[1] is True
        if not is_switched_off or _is_before(version, _HAS_SKILL_SWITCH_FROM):
            yield self._unjudged_skills(version)

    def _unjudged_skills(self, version: str) -> Finding:
        """Return the finding for a release that runs a skill's commands past every hook."""
        problem = f"Claude Code {version} runs a skill's !`command` without asking any hook."
        if _is_before(version, _HAS_SKILL_SWITCH_FROM):
            return self.finding("too-old", problem, f"{_UPGRADE}.")
        fix = f'{_UPGRADE}, or set "{_SKILL_SWITCH}": true in its settings.'
        return self.finding("too-old", problem, fix)


def _is_before(version: str, release: str) -> bool:
    """Return whether `version` is older than `release`. A preview counts as its release."""
    return version_order(version.partition("-")[0]) < version_order(release)
