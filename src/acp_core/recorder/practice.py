"""Recording into a ledger in memory, so that a warm process has done it all once before a call."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from tempfile import TemporaryDirectory

from acp_core.recorder.recording import record_in
from acp_core.recorder.store import Ledger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_contract import NativeResponse
    from acp_core.runtime.call import HookCall


class PracticeLedger:
    """An empty ledger that forgets each record. It holds no connection: none may cross a fork."""

    def __init__(self) -> None:
        with TemporaryDirectory() as folder, closing(_connect()) as database:
            self._keys = Ledger(database, folder, creates=True).keys
            self._image = database.serialize()

    def record(self, call: HookCall, response: NativeResponse) -> None:
        """Record a call in a fresh copy of the empty ledger."""
        with closing(_connect()) as database:
            database.deserialize(self._image)
            ledger = Ledger(database, "", creates=False)
            ledger.keys = self._keys
            record_in(ledger, call, response, 0, "")


def _connect() -> sqlite3.Connection:
    return sqlite3.connect(":memory:", isolation_level=None)
