"""Loading the guards once, for all the calls that would have loaded the same."""

from __future__ import annotations

import fcntl
import gc
import os
import sys
import tempfile
from dataclasses import dataclass

import acp_core.judges
from acp_core.judges import LoadOptions, python
from acp_core.judges.spec import PythonSpec
from acp_core.runtime import isolation
from acp_core.runtime.pipeline import Wiring
from acp_core.runtime.project import find_project
from acp_core.warm.rehearsal import Rehearsal, rehearse_analysis
from acp_core.warm.snapshot import stamp
from acp_core.warm.watch import UnshareableError, Watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from io import IOBase

    from acp_core.judges import ExternalJudge, Judge
    from acp_core.judges.spec import Spec
    from acp_core.runtime.settings import Settings
    from acp_core.warm.rehearsal import PracticeRecorder
    from acp_core.warm.requests import Request


@dataclass(frozen=True)
class _Guard:
    """A Python judge that the server has loaded."""

    judge: Judge
    file: str | None
    """None for a module."""
    printed: bytes
    """What it printed at import. Each call prints that again."""


class Preloaded:
    """What a server holds. That is our own code at first, and the guards once they are loaded."""

    def __init__(
        self,
        identity: str,
        settings: Settings,
        agent: str,
        cold_wiring: Wiring,
        make_recorder: Callable[[], PracticeRecorder],
    ) -> None:
        self._identity, self._settings, self._agent = identity, settings, agent
        self._cold_wiring = cold_wiring
        acp_core.judges.hook_options = LoadOptions(installed=settings.installed, home=settings.home)
        self.watch = Watch()
        folder = _judging_folder(settings, agent)
        self.sources = _guard_sources(settings.specs(), folder)
        self._shadow_sources = _guard_sources(settings.shadow_specs(), folder)
        for _, source in self.sources:
            self.watch.files.add(source, stamp)  # so that mending a guard ends its obstacle
        self._guards: dict[Spec, _Guard] = {}
        self.open_files: list[IOBase] = []
        """The logs that the guards opened at import. Each call flushes them."""
        self.rehearsal = Rehearsal(settings, agent, cold_wiring)
        self.rehearsal.run_in_server(make_recorder)
        tempfile.tempdir = None  # each call has its own TMPDIR
        gc.collect()
        gc.freeze()  # so that the files which the guards open stand out

    def load_guards(self) -> None:
        """Import the Python judges. Raises `UnshareableError` if calls cannot share them."""
        before = _descriptors()
        os.chdir(_judging_folder(self._settings, self._agent))
        sys.stdout = sys.stderr = isolation.print_stream()
        self._guards = {spec: _load(spec, source, self.watch) for spec, source in self.sources}
        if not all(map(_only_appends, _descriptors() - before)):
            raise UnshareableError("leaves a file or a connection open")
        self.open_files = isolation.open_files()
        isolation.flush(self.open_files)
        rehearse_analysis()
        if any(map(_uses_effects, self._guards.values())):
            self.rehearsal.add_effects()

    def wiring(self, executor: isolation.Executor | None = None) -> Wiring:
        """Return the wiring of a cold call, with the preloaded guards."""
        cold = self._cold_wiring
        return Wiring(self._load_judge, cold.analyse, cold.record, executor)

    def _load_judge(self, spec: Spec, options: LoadOptions) -> Judge | ExternalJudge:
        """Return a preloaded guard as if it had just been imported. Load any other judge."""
        guard = self._guards.get(spec)
        if guard is None:
            return self._cold_wiring.load_judge(spec, options)
        if guard.file:
            python.use_neighbours_of(guard.file)
        isolation.write_all(1, guard.printed)
        return guard.judge

    def can_serve(self, request: Request, settings: Settings) -> bool:
        """Return whether a cold call would have loaded the same. Call `request.enter` first."""
        folder = _judging_folder(settings, request.agent)
        return (
            request.identity == self._identity
            and _fixed_settings(settings) == _fixed_settings(self._settings)
            and _guard_sources(settings.specs(), folder) == self.sources
            and _guard_sources(settings.shadow_specs(), folder) == self._shadow_sources
            and self.watch.can_serve(request.environment, folder)
        )

    def rehearse_can_serve(self) -> None:
        """Run the costly parts of `can_serve` in a new worker, before a call waits for them."""
        self.watch.files.has_changed("/")
        _guard_sources(self._settings.specs(), "/")


def _fixed_settings(settings: Settings) -> tuple[object, ...]:
    """Return the settings that a caller may not vary: they have the server run or write things."""
    judges = settings.specs(), settings.shadow_specs()
    return judges, settings.installed, settings.home, settings.report


def _judging_folder(settings: Settings, agent: str) -> str:
    """Return the folder in which a call runs its judges."""
    return find_project(settings.project, agent) if settings.project else "."


def _guard_sources(specs: list[Spec], folder: str) -> list[tuple[PythonSpec, str]]:
    """Return each Python SPEC, with the file or the module that it names in `folder`."""
    return [(spec, spec.resolved_source(folder)) for spec in specs if isinstance(spec, PythonSpec)]


def _load(spec: PythonSpec, source: str, watch: Watch) -> _Guard:
    """Import a guard under the watch, and keep what it prints."""
    with tempfile.TemporaryFile() as prints:
        for descriptor in (1, 2):
            os.dup2(prints.fileno(), descriptor)
        tempfile.tempdir = None
        with watch.loading():
            judge = python.load(spec, source)
        sys.stdout.flush()
        for descriptor in (1, 2):
            os.dup2(0, descriptor)  # the null device
        prints.seek(0)
        printed = prints.read()[-isolation.KEPT_PRINTS :]
    return _Guard(judge, source if spec.is_file else None, printed)


def _uses_effects(guard: _Guard) -> bool:
    """Return whether a guard is likely to call `effects_of`. A wrong answer only costs time."""
    if "acp_core.effects" in sys.modules:
        return True
    # `acp_core.effects_of(event)` imports nothing until the judge is called.
    module = sys.modules.get(getattr(guard.judge, "__module__", ""))
    try:
        with open(getattr(module, "__file__", None) or "", "rb") as file:
            return b"effects_of" in file.read()
    except OSError:
        return False


def _descriptors() -> set[int]:
    """Return the descriptors that this process has open."""
    listed = map(int, os.listdir("/dev/fd"))
    return {each for each in listed if _is_open(each)}


def _is_open(descriptor: int) -> bool:
    try:
        return bool(os.fstat(descriptor))
    except OSError:
        return False


def _only_appends(descriptor: int) -> bool:
    """Return whether a descriptor is a log. Calls would share any other's position or peer."""
    flags = fcntl.fcntl(descriptor, fcntl.F_GETFL)
    return bool(flags & os.O_APPEND) and flags & os.O_ACCMODE == os.O_WRONLY
