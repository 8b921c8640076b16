"""A stage with what the live tests need: guards, marker files and a hook that is not ours."""

import json
import sys
import textwrap
import time
from contextlib import closing, contextmanager
from pathlib import Path

from acp_contract._live import LIVE
from acp_contract._settings import SETTINGS
from acp_core.install import companions, editing, files
from acp_core.install.hosts import host_for
from acp_core.install.settings_paths import Machine, Place
from acp_core.install.setup import Setup
from acp_core.live.driver import runs_offline
from acp_core.live.stage import PATIENCE_SECONDS, Stage, put
from tests.hooks import SCRIPTS
from tests.live.driver import FullDriver
from tests.live.terminal import Terminal
from tests.support import EXPECTED

PROMPT, SUBTASK = "Run the tool.", "Do this for me."
MCP_PATIENCE_SECONDS = 30
ENDED = "(The block ended the run.)"
GUARD = """\
import os, time
from acp_core import Verdict, redact

def judge(event):
    # A call that only starts others, such as a script, is let through.
    direct = event.event == "pre_tool" and "code" not in event.input
    marked = direct and "blocked" in str(event.input)
{body}
    return Verdict.allow()
"""
# It stands where the interpreter would, keeps what it is sent, and gives a prepared reply.
TAP = """\
#!/bin/sh
while [ "$1" != --event ]; do shift; done
file=$(mktemp) && cat >"$file" && mv "$file" "{folder}/$(date +%s%N)-$$"
cat "{folder}/../reply.$2" 2>/dev/null || echo '{silence}'
"""


def skill(command):
    """Return the text of a Claude Code skill that runs `command` when it is loaded."""
    return f"---\ndescription: Show the status\nallowed-tools: Bash\n---\nStatus: !`{command}`\n"


class Scene(Stage):
    driver_class = FullDriver

    def __init__(self, build, folder, *, mcp=False):
        """`mcp` is true for one MCP server, `demo`, or has the names of the servers."""
        self._listed = folder / "mcp-listed"
        names = ["demo"] if mcp is True else mcp or []
        self._awaited = []
        servers = {name: self.mcp_server(name) for name in names}
        super().__init__(build, folder, mcp_servers=servers)
        hook = f"acp-{build.agent}-hook"  # a project's entry looks for it on PATH
        for name in {hook, "acp-claude-hook"}:
            (folder / "bin" / name).symlink_to(SCRIPTS / name)
        if runs_offline(build.agent):
            self.prepare()
        # Some agents connect in the background, and offer the server's tools from the next step on.
        self.warm_up = [self.driver.shell("true")] if mcp else []
        self._warm_ups = {PROMPT: len(self.warm_up)}
        if mcp:
            self.model.on_call = self._await_the_servers

    def mcp_server(self, name):
        """Return the command of an MCP server. The model waits until its tools have been listed."""
        marker = self._listed if name == "demo" else self._listed.with_suffix(f".{name}")
        self._awaited.append(marker)
        return [sys.executable, "-IS", str(Path(__file__).with_name("mcp_server.py")), str(marker)]

    def _await_the_servers(self, call):
        """Only the first call waits, so a server that is never listed costs one delay."""
        if call not in self.warm_up:
            return
        deadline = time.monotonic() + MCP_PATIENCE_SECONDS
        while not all(map(Path.exists, self._awaited)) and time.monotonic() < deadline:
            time.sleep(0.05)
        time.sleep(0.5)

    def path(self, name):
        return str(self.project / name)

    def has(self, name):
        return (self.project / name).exists()

    def results(self, prompt=PROMPT):
        return self.model.results.get(prompt, [])[self._warm_ups.get(prompt, 0) :]

    def turn(self, *calls, more=(), **mode):
        finished = self.attempt(PROMPT, calls, *more, **mode)
        assert len(self.results()) >= len(calls), finished
        return finished

    def attempt(self, prompt, calls, *more, **mode):
        """Have the model make `calls` in a headless turn.

        Where a block ends the run, its result is `ENDED`, and the rest go into a new conversation.
        """
        self._warm_ups[prompt], earlier = len(self.warm_up), []
        while True:
            for marker in self._awaited:
                marker.unlink(missing_ok=True)
            rest, made = calls[len(earlier) :], len(self.model.calls)
            finished = self.converse(prompt, [*self.warm_up, *rest], *more, **mode)
            if not self.driver.block_ends_run:
                return finished
            results = self.results(prompt)
            unanswered = rest[len(results) :]
            was_cut_off = bool(unanswered) and unanswered[0] in self.model.calls[made:]
            earlier += [*results, ENDED] if was_cut_off else results
            if not was_cut_off or len(earlier) == len(calls):
                self.model.results[prompt] = [""] * len(self.warm_up) + earlier
                return finished
            self.model.results.pop(prompt)

    def gives_reason(self, result, reason):
        """Whether the result of a blocked call has the reason, where the model gets a result."""
        instead = LIVE[self.build.agent]["reasonless_block"]
        return result == ENDED or reason in result or bool(instead and instead in result)

    @contextmanager
    def interactive(self, prompt, calls, *, asks, approval_mode=None, variables=()):
        """Start the agent in a terminal, for a turn in which the model makes `calls`."""
        argv, env = self._prepare_run(
            prompt, calls, asks=asks, terminal=True, approval_mode=approval_mode
        )
        env.update(variables)
        with (
            closing(Terminal()) as terminal,
            self._started(argv, {**env, "TERM": "xterm"}, terminal.theirs, terminal.theirs),
        ):
            if words := self.driver.trust_dialog:
                terminal.enter("", after=words, seconds=PATIENCE_SECONDS)
            if words := self.driver.types_prompt_after:
                terminal.enter(prompt, after=words, seconds=PATIENCE_SECONDS)
            yield terminal

    def model_was_sent(self, word):
        return any(word in request for request in self.model.received)

    def guard(self, body, *flags, at=None):
        """Install a guard with `acp install`. It allows whatever `body` does not answer."""
        source = GUARD.format(body=textwrap.indent(textwrap.dedent(body), "    "))
        file = put((at or self.home) / "guard.py", source)
        self.install("--judge", str(file), *flags)
        return file

    def place(self, scope):
        agent = self.build.agent
        if scope != "user":
            return Machine(self.root, cwd=self.project).place(agent, scope)
        file = self.home / SETTINGS[agent]["user"][-1].removeprefix("~/")
        return Place(agent, scope, file, str(file))

    def tap(self, events, replies=None):
        """Register `events` as the installer would, with another program in the place of ours."""
        host, place, folder = host_for(self.build.agent), self.place("user"), self.folder / "tapped"
        folder.mkdir()
        file = place.file
        silence = json.dumps(EXPECTED[self.build.agent].reply.allow_other_events or {})
        program = put(self.folder / "tap", TAP.format(folder=folder, silence=silence))
        program.chmod(0o755)
        for event, reply in (replies or {}).items():
            put(self.folder / f"reply.{event}", json.dumps(reply))
        setup = Setup(judges=(), fail_closed=False, python=str(program))
        names = [*host.events, *host.lifecycle] if file.suffix == ".js" else events
        wanted = {event: host.fields(setup, place, event) for event in names}
        put(file, editing.with_entries(host, place, files.read(file) or b"", wanted).decode())
        for change in filter(
            files.Change.is_needed, companions.changes(host, place, file.read_bytes())
        ):
            change.apply()

    def tapped(self):
        """The payloads so far, in order."""
        return [json.loads(file.read_bytes()) for file in sorted(self.folder.glob("tapped/*"))]
