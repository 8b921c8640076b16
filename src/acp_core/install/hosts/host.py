"""The engine that writes, finds and runs a host's entries, as its description says."""

import hashlib
import json
import math
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from typing import Any

from acp_adapters.registry import adapter_for
from acp_adapters.templates import fill
from acp_contract import Verdict
from acp_contract._install import INSTALL
from acp_contract._settings import SETTINGS
from acp_core.install import files, lines
from acp_core.install.agent_version import VERSION, read_version
from acp_core.install.errors import SetupError
from acp_core.install.findings import Finding
from acp_core.install.hosts import malformed, off_switches
from acp_core.install.hosts.entry import Entry, Hook
from acp_core.install.json_values import as_dict, as_list, dig, is_number
from acp_core.install.settings_paths import Machine, Place
from acp_core.install.setup import Setup, hook_command
from acp_core.runtime import pipeline
from acp_core.runtime.call import Tally
from acp_core.runtime.settings import INSTALLED_WITH_NAME, WARM_LAUNCHER, Settings

ANSWER_TIMEOUT_SECONDS = 20
"""How long an agent may take to answer a question about itself."""
_MILLISECONDS_IN = {"seconds": 1000, "milliseconds": 1}


class Host:
    """One host, for the installer. contract/install.schema.json explains its `description`."""

    def __init__(self, agent: str) -> None:
        self.agent = agent
        self.description = INSTALL[agent]
        self.name: str = SETTINGS[agent]["name"]
        self.events: dict[str, str] = SETTINGS[agent]["register"]
        """The native events to register, with their kinds."""
        self.lifecycle: list[str] = SETTINGS[agent].get("lifecycle", [])
        """The native events that --record registers too."""
        self.moments: list[str] = list(SETTINGS[agent]["moments"])
        """The native events that --lifecycle registers too."""
        self.approvals: list[str] = SETTINGS[agent]["approvals"]
        """The native events that --may-approve registers too."""
        self.only_when_named: bool = self.description["only_when_named"]
        self.has_own_file = bool(SETTINGS[agent].get("own_file"))
        """Whether each guard has a file to itself."""
        self.max_timeout_ms: float = self.description["timeout"]["max_ms"] or math.inf
        """The longest that the host waits for a hook."""
        self.file_mode = 0o755 if self.description["script"] else 0o644
        """The permissions of a new settings file."""

    # Writing entries

    def fields(self, setup: Setup, place: Place, event: str) -> dict[str, Any]:
        """Return the entry to write for one event."""
        template = self.description["entry"]
        if setup.windows:
            template = self.description["windows_entry"] or template
        argv, fails_closed = setup.argv(place, event), setup.closes(place, event)
        line = self._shell_line(setup, place, event) if "$command" in template.values() else ""
        unit_ms = _MILLISECONDS_IN[self.description["timeout"]["unit"]]
        fields: dict[str, Any] = fill(
            template,
            command=line,
            event=event,
            digest=hashlib.sha256(os.fsencode(line)).hexdigest()[:8],
            argv=argv,
            program=argv[0],
            arguments=argv[1:],
            timeout=math.ceil(self._timeout_to_write(setup, place, event) / unit_ms),
            fails_closed=fails_closed,
            private_message=setup.message(place, is_private=True),
        )
        extra = self.description["fail_closed"]
        if fails_closed and extra and self.events[event] in extra["events"]:
            fields |= fill(extra["fields"])
        return fields

    def _timeout_to_write(self, setup: Setup, place: Place, event: str) -> float:
        """Return an entry's timeout in milliseconds. Raises if the host would give up on a call."""
        wanted = setup.host_timeout_ms(place, event)
        if wanted > self.max_timeout_ms and event in self.events:
            longest = self.max_timeout_ms - (wanted - setup.timeout_ms)
            raise SetupError(
                f"{self.name} waits {self.max_timeout_ms / 1000:g} s for a hook at most, so "
                f"--hook-timeout-ms can be {longest} at most"
            )
        return min(wanted, self.max_timeout_ms)

    def _shell_line(self, setup: Setup, place: Place, event: str) -> str:
        """Return our command inside the wrapper that answers for it if it cannot start."""
        fallback_reply, replies = None, self.description["if_hook_cannot_start"]
        if setup.shadow:
            fallback_reply = (self._no_objection(event), 0)
        elif replies and self.events.get(event) == "pre_tool":
            reply = replies["fail_closed" if setup.closes(place, event) else "fail_open"]
            stdout = fill(reply["stdout"], message=setup.message(place))
            fallback_reply = (json.dumps(stdout), reply["exit_code"])
        return setup.line(
            place, event, fallback_reply, is_piped=self.description["piped_on_windows"]
        )

    def _no_objection(self, event: str) -> str:
        """Return what the hook prints for a plain allow of a native event."""
        adapter, settings = adapter_for(self.agent), Settings(["--event", event], {})
        call = pipeline.parse(adapter, settings, None, Tally(), {}, None)
        body = adapter.render(Verdict.allow(), call.event).stdout
        return "" if body is None else json.dumps(body)

    def list_path(self, event: str) -> tuple[str, ...]:
        """Return the keys that lead to the list of an event's hooks."""
        path = tuple(self.description["hooks_at"])
        return path if self.description["layout"] in ("list", "tagged") else (*path, event)

    def list_item(self, fields: dict[str, Any]) -> dict[str, Any]:
        """Return what goes into that list for an entry: a group around it, or the entry itself."""
        return {"hooks": [fields]} if self.description["layout"] == "grouped" else fields

    def file_keys(self, place: Place) -> dict[str, Any]:
        """Return the top-level keys that are added to a file that lacks them."""
        keys: dict[str, Any] = fill(self.description["file_keys"])
        switch = self.description["managed_switch"]
        if switch and place.scope == "managed":
            setting = switch["value"]
            for key in reversed(switch["setting"].split(".")):
                setting = {key: setting}
            keys |= setting
        return keys

    def notices(self, place: Place, *, changed: bool) -> list[str]:
        """Return what the user must be told after an install."""
        return [
            notice["text"]
            for notice in self.description["notices"]
            if place.scope in notice["scopes"] and (changed or not notice["only_if_changed"])
        ]

    # Finding entries

    def hooks(self, value: dict[str, Any]) -> Iterator[Hook]:
        """Yield every hook in a parsed file, ours or not."""
        layout, top = self.description["layout"], dig(value, *self.description["hooks_at"])
        if layout == "tagged":
            yield from self._tagged_hooks(as_list(top))
            return
        for event in self.events if layout == "list" else as_dict(top):
            path = self.list_path(event)
            for index, item in enumerate(as_list(dig(value, *path))):
                if layout == "grouped":
                    for inner, fields in enumerate(as_list(dig(item, "hooks"))):
                        yield Hook(
                            event, (*path, index, "hooks", inner), fields, self.matcher(item)
                        )
                else:
                    yield Hook(event, (*path, index), item, self.matcher(item))

    def _tagged_hooks(self, items: list[Any]) -> Iterator[Hook]:
        """Yield the hooks of one list in which each names its own event."""
        key = next(key for key, value in self.description["entry"].items() if value == "$event")
        for index, item in enumerate(items):
            path = (*self.description["hooks_at"], index)
            yield Hook(str(dig(item, key)), path, item, self.matcher(item))

    def matcher(self, item: object) -> object:
        """Return whatever limits an item of an event's list to some calls."""
        return dig(item, self.description["matcher_key"])

    def entries(self, value: dict[str, Any], place: Place) -> list[Entry]:
        """Return the hooks in a parsed file that run a hook command of ours."""
        found, our_commands = [], (hook_command(place), "acp_core.hook", WARM_LAUNCHER)
        for event, path, fields, matcher in self.hooks(value):
            if not isinstance(fields, dict):
                continue
            argv, words = self.installed_argv(fields, place), lines.split(self.command(fields))
            by_hand = argv is None and any(word.endswith(our_commands) for word in words)
            if argv is not None or by_hand:
                matcher = None if matcher in ("", "*", ".*") else matcher
                found.append(Entry(place, event, path, fields, argv or words, by_hand, matcher))
        return found

    def command(self, fields: dict[str, Any]) -> str:
        """Return the command that a hook holds, or an empty string."""
        keys = self.description["command_keys"]
        return next((str(fields[key]) for key in keys if key in fields), "")

    def installed_argv(self, fields: dict[str, Any], place: Place) -> list[str] | None:
        """Return the hook's command in an entry that `acp install` wrote, or else None."""
        if self.description["plugin"]:
            return [str(word) for word in as_list(fields.get("argv"))] or ["?"]
        if key := self._arguments_key():
            argv = [self.command(fields), *map(str, as_list(fields.get(key)))]
            runs_our_hook = argv[0] == hook_command(place) or "acp_core.hook" in argv
            if runs_our_hook and ("--installed" in argv or INSTALLED_WITH_NAME in argv):
                return argv
        return lines.argv_of(self.command(fields))

    def _arguments_key(self) -> str | None:
        """Return the key for a program's arguments, if the host can run an entry with no shell."""
        fields = self.description["entry"] | (self.description["windows_entry"] or {})
        return next((key for key, value in fields.items() if value == "$arguments"), None)

    # Checking entries

    def invocation(self, entry: Entry) -> list[str]:
        """Return the process that the host starts for an entry."""
        if self.description["plugin"] or self._arguments_key() in entry.fields:
            return entry.argv
        command = self.command(entry.fields)
        if os.name == "nt":
            return self.windows_invocation(command, entry.fields)
        return [self.description["shell"] or _login_shell(), "-c", command]

    def windows_invocation(self, command: str, fields: dict[str, Any]) -> list[str]:
        """Return the process that runs the command of an entry with these `fields` on Windows."""
        for row in self.description["windows_shells"]:
            given = fields.get(row["field"]) if "field" in row else None
            if "variable" in row:
                given = os.environ.get(row["variable"])
            if "matches" not in row or re.fullmatch(row["matches"], str(given or ""), re.DOTALL):
                return list(fill(row["run"], command=command))
        return ["pwsh" if shutil.which("pwsh") else "powershell", "-NoProfile", "-Command", command]

    def timeout_ms(self, entry: Entry) -> float:
        """Return how long the host waits for an entry."""
        timeout = self.description["timeout"]
        given: Any = entry.fields.get(timeout["key"], entry.fields.get("timeout"))
        if not is_number(given):
            return float(timeout["default_ms"] or self.max_timeout_ms)
        is_seconds = timeout["seconds_below"] and given < timeout["seconds_below"]
        milliseconds: float = given * _MILLISECONDS_IN["seconds" if is_seconds else timeout["unit"]]
        return min(milliseconds, self.max_timeout_ms)

    def mistakes(self, value: dict[str, Any]) -> Iterator[malformed.Mistake]:
        """Yield the values, anywhere in a parsed file, that may make the host drop its hooks."""
        return malformed.mistakes(self.description, value, self.hooks(value))

    def layers(self, machine: Machine) -> list[off_switches.Layer]:
        """Return the host's settings that apply in the current directory, the weakest first."""
        return off_switches.read_layers(self.agent, machine)

    def switch_findings(self, machine: Machine, entries: list[Entry]) -> Iterator[Finding]:
        """Report whatever keeps the host from running `entries` in the current directory."""
        return off_switches.findings(self.agent, self.layers(machine), entries)

    def finding(self, code: str, problem: str, fix: str = "") -> Finding:
        return Finding(self.agent, code, problem, fix)

    def installed_version(self) -> str | None:
        """Return the version of the agent on PATH, or None if it is missing or does not say.

        The agent is run only if its files do not tell.
        """
        program = shutil.which(SETTINGS[self.agent]["program"])
        if program is None:
            return None
        if version := read_version(self.agent, program):
            return version
        try:
            printed = subprocess.check_output(
                [program, "--version"],
                stdin=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                timeout=ANSWER_TIMEOUT_SECONDS,
            )
        except (OSError, subprocess.SubprocessError):
            return None
        found = VERSION.search(printed.decode(errors="replace"))
        return found[0] if found else None

    # Steps that only a custom module changes

    def locate(self, place: Place) -> Place:
        """Return the file that the host really reads, where it accepts several names."""
        return place

    def events_for(self, place: Place, notices: list[str], *, is_shared: bool = False) -> list[str]:
        """Return the `events` that a file must have, given the release that will read it.

        What the user should know of that choice is added to `notices`. A file that `is_shared` may
        be read on other machines.
        """
        return list(self.events)

    def pinned_versions(self, entries: list[Entry], notices: list[str]) -> dict[str, str]:
        """Return the host version that new entries assume, under the host's id, if any."""
        return {}

    def keeps_position(self, entry: Entry, value: dict[str, Any]) -> bool:
        """Return whether an install can update an entry where it stands."""
        return not entry.matcher

    def launchers(self, setup: Setup | None, place: Place, name: str) -> list[files.Change]:
        """Return the other files that a guard's entries need or, with no `setup`, their removal."""
        return []

    def snippet(self, place: Place, wanted: dict[str, dict[str, Any]]) -> dict[str, Any] | None:
        """Return the `wanted` entries as JSON, if the user may have to copy them elsewhere."""
        return None

    def removal_notices(self, before: dict[str, Any], after: dict[str, Any]) -> list[str]:
        """Return what the user must be told of a removal, from the parsed file before and after."""
        return []

    def misreadings(self, place: Place, data: bytes) -> Iterator[Finding]:
        """Report where the host's own parser reads a well-formed file differently from ours."""
        yield from ()


def _login_shell() -> str:
    import pwd

    try:
        return pwd.getpwuid(os.getuid()).pw_shell or "/bin/sh"
    except KeyError:
        return "/bin/sh"
