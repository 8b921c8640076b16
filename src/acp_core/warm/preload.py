"""Doing once what every cold call does first."""

from __future__ import annotations

import gc
import os
import sys
import tempfile
from contextlib import suppress
from importlib import import_module
from pkgutil import iter_modules

import acp_adapters
from acp_adapters import samples
from acp_adapters.registry import ADAPTERS
from acp_adapters.values import encoded
from acp_contract import Verdict
from acp_core import judges
from acp_core.judges import python
from acp_core.runtime import canary, forked, project
from acp_core.runtime.entry import specs_of
from acp_core.runtime.framing import decode
from acp_core.runtime.judging import steps
from acp_core.runtime.output import write_all
from acp_core.runtime.response import HookCall
from acp_core.runtime.settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from acp_core.judges import Judge
    from acp_core.warm.watch import Watch

_SECRET = "AKIA" + "A" * 16
_ACTIONS = (
    samples.Action("shell", "cat a | sed 's/a/b/' >b && git status; curl https://example.invalid"),
    samples.Action("shell", "ls", output=f"a\nkey={_SECRET}\n"),
    samples.Action("write", "a.txt", "text"),
    samples.Action("read", "a.txt"),
    samples.Action("fetch", "https://example.invalid"),
    samples.Action("prompt", "text"),
)


class UnshareableError(Exception):
    """A guard must be loaded by each call. The message completes "at import, it ..."."""


def sources(settings: Settings, agent: str) -> list[tuple[str, str]]:
    """What each Python SPEC means in this directory and environment."""
    specs = [spec for spec in specs_of(settings) if judges.is_python(spec)]
    folder = project.find(settings.project, agent) if settings.project and specs else ""
    return [(spec, python.source_of(spec, folder)) for spec in specs]


def load_guards(settings: Settings, agent: str, watch: Watch) -> dict[str, Callable[[], Judge]]:
    """By SPEC, what stands in for loading it."""
    before, start = _descriptors(), os.getcwd()
    if settings.project:
        project.enter(settings.project, agent)
    sys.stdout = sys.stderr = forked.text_stream(1)
    loaded = {spec: _load(spec, watch) for spec, _ in sources(settings, agent)}
    os.chdir(start)
    if watch.obstacle:
        raise UnshareableError(watch.obstacle)
    if len(sys._current_frames()) > 1:
        raise UnshareableError("starts a thread")
    if not all(map(_only_appends, _descriptors() - before)):
        raise UnshareableError("leaves a file or a connection open")
    forked.inherited_files += forked.open_files()
    forked.flush(forked.inherited_files)
    return loaded


def _load(spec: str, watch: Watch) -> Callable[[], Judge]:
    with tempfile.TemporaryFile() as prints:
        for descriptor in (1, 2):
            os.dup2(prints.fileno(), descriptor)
        file = python.source_of(spec)
        with watch.loading():
            judge = python.load(spec, file)
        sys.stdout.flush()
        for descriptor in (1, 2):
            os.dup2(0, descriptor)
        prints.seek(0)
        printed = prints.read()[-forked.KEPT_PRINTS :]

    def again() -> Judge:
        python.enter(spec, file)
        write_all(1, printed)
        return judge

    return again


def _descriptors() -> set[int]:
    listed = map(int, os.listdir("/dev/fd"))
    return {each for each in listed if _is_open(each)}


def _is_open(descriptor: int) -> bool:
    try:
        return bool(os.fstat(descriptor))
    except OSError:
        return False


def _only_appends(descriptor: int) -> bool:
    """Any other would have one position, or one peer, for all calls."""
    import fcntl

    flags = fcntl.fcntl(descriptor, fcntl.F_GETFL)
    return bool(flags & os.O_APPEND) and flags & os.O_ACCMODE == os.O_WRONLY


def warm_up(settings: Settings) -> None:
    """Import and compile what our own code would on first use. No user's judge is called.

    Whatever fails here will fail in a call too, which reports it.
    """
    for module in iter_modules(acp_adapters.__path__):
        import_module(f"acp_adapters.{module.name}")
    specs = [spec for spec in specs_of(settings) if not judges.is_python(spec)]
    for spec in specs:
        with suppress(Exception):
            judge = judges.load_judge(spec, home=settings.home)
            isinstance(judge, judges.ExternalJudge) and judge.files()
    with tempfile.TemporaryDirectory() as home:
        rehearsal = Settings(["--installed", "--home", home], {})
        for agent in ADAPTERS:
            for action in _ACTIONS:
                with suppress(Exception):
                    call = rehearse(agent, action, rehearsal, list(filter(judges.is_policy, specs)))
                    if settings.records and agent == next(iter(ADAPTERS)):
                        record = import_module("acp_core.recorder.recording").record
                        record(call, call.response(False), 0, 1)
    gc.collect()


def rehearse(agent: str, action: samples.Action, settings: Settings, specs: list[str]) -> HookCall:
    """A trial, which leaves no trace in the policy's memory."""
    call, sample = (
        HookCall(ADAPTERS[agent], settings),
        samples.sample(agent, action, "/", canary.TRIAL),
    )
    if sample and call.receive(lambda: decode(encoded(sample.stdin).encode()), sample.env, "/"):
        call.tally.extend(steps(call.adapter, [*specs, lambda event: Verdict.allow()], call.event))
        call.response(False)
    return call


def warm_up_analysis() -> None:
    """For a guard that has imported the analysis, which itself loads the most on first use."""
    for module, function in (("shell", "parse_shell"), ("secrets", "find_secrets")):
        with suppress(Exception):
            getattr(sys.modules[f"acp_core.{module}"], function)(f"a {_SECRET} | b")
