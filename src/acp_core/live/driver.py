"""How to start an agent offline: one engine, driven by `live` in contract/hosts/<id>.yaml."""

import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from acp_adapters.templates import as_string, fill
from acp_contract._live import LIVE
from acp_core.live.custom import codex
from acp_core.live.protocols import Call, Json

_API_KEY = "dummy-key"
_TRUST_SCRIPTS = {"codex": codex}


def runs_offline(agent: str) -> bool:
    """Return whether a host can run against the scripted model, with no account."""
    return agent in LIVE


@dataclass(frozen=True)
class Launch:
    """What one run of an agent is like."""

    prompt: str
    tools: tuple[str, ...] = ()
    """The tools that the script calls."""
    asks: bool = False
    """The host's own permission prompts are on. Otherwise every call is approved beforehand."""
    resumes: bool = False
    terminal: bool = False
    patches: bool = False
    """Name a model that edits through a patch tool, where that depends on the model."""
    approval_mode: str | None = None
    """One of the host's own permission modes, in the place of the one that `asks` chooses."""


class Driver:
    """One version of an agent. contract/live.schema.json explains its description.

    `url` is the scripted model's, and `mcp_servers` has the command of each server to register.
    """

    def __init__(
        self,
        agent: str,
        version: str,
        url: str,
        project: Path,
        mcp_servers: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.version = version
        self._description = LIVE[agent]
        older = self._description["older"]
        if older and version.partition(".")[0] in map(str, older["major_versions"]):
            self._description = self._description | older
        self._values: Json = {"url": url, "api_key": _API_KEY, "project": str(project)}
        self._servers = [_server_values(*each) for each in (mcp_servers or {}).items()]
        template = self._description["mcp_server"]
        servers = {values["mcp_name"]: fill(template, **values) for values in self._servers}
        is_text = isinstance(template, str)
        self._values["mcp_servers"] = "".join(servers.values()) if is_text else servers

    @property
    def block_ends_run(self) -> bool:
        """Whether a blocked call ends the whole run, so that the model gets no result of it."""
        return bool(self._description["block_ends_run"])

    # Starting the agent

    def files(self) -> dict[str, str]:
        """Return the text of each file to put below the home folder before the install."""
        files = fill(self._description["files"], **self._values)
        return {name: as_string(content) for name, content in files.items()}

    def trust_command(self) -> list[str] | None:
        """Return the command that trusts the installed hooks, if the user would have to."""
        name = self._description["trust_script"]
        return [sys.executable, "-I", "-m", _TRUST_SCRIPTS[name].__name__] if name else None

    def environment(self, launch: Launch) -> dict[str, str]:
        """Return the variables that point the agent at the scripted model."""
        rows = self._rows_for(launch, self._description["environment"])
        return {name: as_string(value) for row in rows for name, value in row["set"].items()}

    def arguments(self, launch: Launch) -> list[str]:
        """Return the agent's command line, without its program."""
        rows = self._rows_for(launch, self._description["arguments"])
        return [as_string(word) for row in rows for word in row["add"]]

    def _rows_for(self, launch: Launch, rows: list[Json]) -> list[Json]:
        """Return the rows whose `when` holds for a launch, filled in."""
        holds = {
            "always": True,
            "headless": not launch.terminal,
            "terminal": launch.terminal,
            "asks": launch.asks,
            "preapproved": not launch.asks,
            "terminal_preapproved": launch.terminal and not launch.asks,
            "resumes": launch.resumes,
            "patches": launch.patches,
        }
        values = self._values | {"prompt": launch.prompt, "tools": ",".join(launch.tools)}
        values["model"] = self._description["model"]
        if launch.patches and self._description["patch_model"]:
            values["model"] = self._description["patch_model"]
        if words := self._description["approval_mode"]:
            usual = words["asks" if launch.asks else "preapproved"]
            values["approval_mode"] = launch.approval_mode or usual
        filled = []
        for row in rows:
            if row["when"] == "mcp":
                filled += [fill(row, **values, **server) for server in self._servers]
            elif holds[row["when"]]:
                filled.append(fill(row, **values))
        return filled

    # The calls that the scripted model can make

    def shell(self, command: str) -> Call:
        """Return the call with which the model runs a command."""
        return self._call("shell", command=command)

    def finish(self) -> Call | None:
        """Return the call with which the model ends its turn, if the agent needs one."""
        return self._call("finish") if "finish" in self._description["calls"] else None

    def _call(self, name: str, **values: Any) -> Call:
        return self._filled(self._description["calls"][name], **values)

    def _filled(self, template: Json, **values: Any) -> Call:
        call = fill(template, **values)
        if "also" in call:
            return Call(call["tool"], call["input"] | call["also"])
        return Call(**call)


def _server_values(name: str, argv: Sequence[str]) -> Json:
    """Return the placeholders that describe one MCP server."""
    program, *arguments = argv
    return {
        "mcp_name": name,
        "mcp_argv": list(argv),
        "mcp_program": program,
        "mcp_program_json": json.dumps(program),
        "mcp_arguments": arguments,
    }
