"""Sending records, and a machine's status, to an OpenTelemetry collector."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from hashlib import sha256
from typing import Any

from opentelemetry.sdk.logs import ReadableLogRecord
from opentelemetry.sdk.util.instrumentation import InstrumentationScope

from acp_core.recorder import chain, history, log_records, otlp
from acp_core.recorder.store import Ledger
from acp_core.recorder.vault import UnreadableError, Vault
from acp_core.version import own_version

# A collector takes 4 MiB at once by default, and one batch that it refuses would stop the rest.
_BATCH_RECORDS, _BATCH_BYTES, _MAX_PAYLOAD = 500, 2**20, 2**20
_LEDGER_SCOPE = InstrumentationScope("acp.ledger")
_STATUS_SCOPE = InstrumentationScope("acp.status")


def send_status(status: dict[str, Any], ledger_state: str, key_id: str | None) -> str | None:
    """Send a status. Return why the collector did not take it, or None if it did.

    It is no part of the chain, and so has a scope of its own.
    """
    log = log_records.of_status(status, ledger_state)
    resource = log_records.resource(own_version(), key_id)
    with closing(otlp.connect()) as sender:
        try:
            sender.send([ReadableLogRecord(log, resource, _STATUS_SCOPE)])
        except otlp.NotAcceptedError as error:
            return str(error)
    return None


class Shipper:
    """Sends a ledger's records to a collector, and keeps the position that it has reached."""

    def __init__(self, ledger: Ledger, *, payloads: bool) -> None:
        self._ledger, self._payloads = ledger, payloads
        # A URL may hold a password.
        self._collector = sha256(os.fsencode(otlp.endpoint())).hexdigest()
        rows = ledger.run("SELECT position FROM shipped WHERE collector = ?", self._collector)
        self.position: int = rows[0][0] if rows else 0
        self.key_id: str = chain.identity(ledger.keys.signing.public_key())["key_id"]
        self.sent = 0
        self.problem: str | None = None

    def ship(self, lines: Iterable[tuple[int, str]]) -> bool:
        """Send the lines. Return False, with the cause in `problem`, if a batch is not accepted.

        The position moves only past whole batches. The ledger is not locked while one is sent.
        """
        with closing(otlp.connect()) as sender:
            for position, batch in self._batches(lines):
                try:
                    sender.send(batch)
                except otlp.NotAcceptedError as error:
                    self.problem = str(error)
                    return False
                self._save_position(position)
                self.sent += len(batch)
        return True

    def _save_position(self, position: int) -> None:
        with self._ledger.writing():
            self._ledger.run("REPLACE INTO shipped VALUES (?, ?)", self._collector, position)
        self.position = position

    def _batches(
        self, lines: Iterable[tuple[int, str]]
    ) -> Iterator[tuple[int, list[ReadableLogRecord]]]:
        """Yield the lines as batches of log records, each with the position of its last line."""
        resource = log_records.resource(own_version(), self.key_id)
        batch, size, position = [], 0, 0
        for position, line in lines:
            record = history.parsed(line)
            content = self._content(record)
            log = log_records.of_record(line, record, content)
            batch.append(ReadableLogRecord(log, resource, _LEDGER_SCOPE))
            size += 2 * len(line) + len(content or "")  # the fields are attributes too
            if len(batch) == _BATCH_RECORDS or size > _BATCH_BYTES:
                yield position, batch
                batch, size = [], 0
        if batch:
            yield position, batch

    def _content(self, record: dict[str, Any]) -> str | None:
        """Return the start of a record's payload, if payloads are wanted and it can be read."""
        if self._payloads and history.is_event(record):
            with suppress(UnreadableError):
                return Vault(self._ledger).read(record)[:_MAX_PAYLOAD].decode()
        return None
