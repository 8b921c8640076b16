"""What is wrong in a data folder. `acp doctor` reports it, and `acp repair` acts on it.

Each database is used as a call would use it, and what was written is taken back. Then every page
is read, since damage that today's call does not meet may block tomorrow's.
"""

import os
from collections.abc import Collection, Iterable
from contextlib import closing
from dataclasses import dataclass

from acp_adapters import samples
from acp_adapters.registry import ADAPTERS
from acp_core import recorder, remedies
from acp_core.home import data_folder
from acp_core.install.hosts.entry import Entry
from acp_core.judges.spec import PolicySpec
from acp_core.policy import config, pause, state, stop_history
from acp_core.policy.conversation import try_a_conversation
from acp_core.runtime import canary, pipeline
from acp_core.runtime.call import HookCall, Tally
from acp_core.runtime.escalation import response_to
from acp_core.runtime.settings import Settings
from acp_core.storage import faults
from acp_core.storage.reader import Reader, deferring_ctrl_z

LEDGER, MEMORY, SETTINGS, WARM = "ledger", "memory", "settings", "warm"
FILES = {
    # A repair moves them in this order. If it is cut short, what is left is still seen as damaged.
    LEDGER: (recorder.KEY_NAME, f"{recorder.DATABASE_NAME}-journal", recorder.DATABASE_NAME),
    MEMORY: (f"{state.NAME}-journal", state.NAME),
    SETTINGS: (config.NAME,),
    WARM: ("warm",),
}
"""The parts of a data folder, each with the names of its files."""

LOCK_SECONDS = 5


@dataclass(frozen=True)
class DataFault:
    """One part of a data folder that cannot be used, with the cause and the way out."""

    part: str
    cause: str
    remedy: str

    @property
    def is_damage(self) -> bool:
        """Whether only a fresh start helps, unlike for a file that is locked or read-only."""
        return self.remedy == remedies.REPAIR


def parts_used(entries: Iterable[Entry]) -> dict[str, set[str]]:
    """Return each data folder that the entries use, with the parts that they use in it."""
    used: dict[str, set[str]] = {}
    for settings in (entry.settings for entry in entries):
        parts = set()
        if settings.records:
            parts.add(LEDGER)
        for spec in settings.specs():
            if isinstance(spec, PolicySpec) and not spec.only_tampering:
                if not settings.shadow:  # in shadow the policy has another memory
                    parts.add(MEMORY)
                if not spec.file:
                    parts.add(SETTINGS)
        if parts or settings.home:
            used.setdefault(data_folder(settings.home), set()).update(parts)
    return used


def faults_in(folder: str, used: Collection[str]) -> list[DataFault]:
    """Return the faults of each database or settings file that is there, or that is `used`."""
    checks = {LEDGER: _ledger_faults, MEMORY: memory_faults, SETTINGS: _settings_faults}
    found = []
    for part, check in checks.items():
        if part in used or files_of(folder, part):
            found += check(folder)
    return found


def files_of(folder: str, part: str) -> list[str]:
    """Return the names of the part's files that exist."""
    return [name for name in FILES[part] if os.path.lexists(os.path.join(folder, name))]


def _ledger_faults(folder: str) -> list[DataFault]:
    """Return what keeps a call from being recorded."""
    try:
        from acp_core.recorder import recording, store
        from acp_core.recorder.vault import Vault
    except ImportError as error:
        return [DataFault(LEDGER, str(recorder.missing_extra(error)), remedies.ADD_RECORDER)]

    call, file = _ordinary_call(), os.path.join(folder, recorder.DATABASE_NAME)
    try:
        with deferring_ctrl_z(), store.dry_run(folder, LOCK_SECONDS) as ledger:
            recording.record_in(ledger, call, response_to(call), seconds=0, guard_digest="")
        if _has_content(file):
            with store.opened(folder, wait=LOCK_SECONDS) as ledger:
                _read_every_page(file)
                Vault(ledger).check_keys()
    except recorder.LedgerError as error:
        return [DataFault(LEDGER, str(error), error.remedy)]
    return []


def _ordinary_call() -> HookCall:
    """Return a made-up call, to try the ledger with."""
    agent, adapter = next(iter(ADAPTERS.items()))
    sample = samples.sample(agent, samples.Action("shell", "true"), "/", canary.TRIAL)
    payload = sample.stdin if sample else {}
    return pipeline.parse(adapter, Settings([], {}), payload, Tally(), environ={}, cwd=None)


def memory_faults(folder: str) -> list[DataFault]:
    """Return what keeps the policy from using its memory."""
    file = os.path.join(folder, state.NAME)
    try:
        with deferring_ctrl_z():
            try_a_conversation(folder, LOCK_SECONDS)
        if _has_content(file):
            _read_every_page(file)
            _read_stops_and_pause(folder)
    except faults.ERRORS as error:
        return [DataFault(MEMORY, faults.describe(error, file), faults.remedy_for(error))]
    return []


def _read_stops_and_pause(folder: str) -> None:
    """Read the tables that only a stopped call uses, and so no canary does."""
    stop_history.records_in(folder)
    with state.reading(folder) as reader:
        if reader:
            pause.seconds_left(reader)


def _settings_faults(folder: str) -> list[DataFault]:
    problems = config.Config(os.path.join(folder, config.NAME), None).problems
    return [DataFault(SETTINGS, problem, remedies.MEND_POLICY_FILE) for problem in problems]


def _has_content(file: str) -> bool:
    return os.path.isfile(file) and os.path.getsize(file) > 0


def _read_every_page(file: str) -> None:
    with closing(Reader(file, LOCK_SECONDS)) as reader:
        reader.check()
