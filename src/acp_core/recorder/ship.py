"""Sending records to an OpenTelemetry collector, as log records."""

import os
import socket
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from typing import Any

from opentelemetry.logs import LogRecord, SeverityNumber
from opentelemetry.sdk.logs import ReadableLogRecord
from opentelemetry.sdk.logs.export import LogRecordExporter, LogRecordExportResult
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.util.instrumentation import InstrumentationScope

from acp_core.recorder import LedgerError, chain, history
from acp_core.recorder.store import Ledger
from acp_core.recorder.vault import UnreadableError, Vault

# A collector takes 4 MiB at once by default, and one batch that it refuses would stop the rest.
_BATCH_RECORDS, _BATCH_BYTES, _MAX_PAYLOAD = 500, 2**20, 2**20
_SCOPE = InstrumentationScope("acp.ledger")


def _setting(name: str) -> str | None:
    variables = (f"OTEL_EXPORTER_OTLP_LOGS_{name}", f"OTEL_EXPORTER_OTLP_{name}")
    return next(filter(None, (os.environ.get(each, "").strip() for each in variables)), None)


def _exporter() -> LogRecordExporter:
    protocol = _setting("PROTOCOL") or "http/protobuf"
    if protocol == "grpc":
        from opentelemetry.exporter.otlp.proto.grpc import log_exporter as grpc

        return grpc.OTLPLogExporter()
    if protocol != "http/protobuf":
        raise LedgerError(f"the OTLP protocol is {protocol!r}, not http/protobuf or grpc")
    from opentelemetry.exporter.otlp.proto.http import log_exporter as http

    return http.OTLPLogExporter()


class Shipper:
    """It calls the exporter itself, since the SDK's queue drops what it cannot send."""

    def __init__(self, ledger: Ledger, *, payloads: bool) -> None:
        if not (endpoint := _setting("ENDPOINT")):
            raise LedgerError("name a collector in OTEL_EXPORTER_OTLP_ENDPOINT")
        self._ledger, self._payloads = ledger, payloads
        self._collector = sha256(os.fsencode(endpoint)).hexdigest()  # a URL may hold a password
        rows = ledger.run("SELECT position FROM shipped WHERE collector = ?", self._collector)
        self.position: int = rows[0][0] if rows else 0
        self.sent = 0

    def ship(self, lines: Iterable[tuple[int, str]]) -> bool:
        """False if the collector did not take them all."""
        exporter = _exporter()
        try:
            for position, batch in self._batches(lines):
                if exporter.export(batch) is not LogRecordExportResult.SUCCESS:
                    return False
                self._ledger.run("REPLACE INTO shipped VALUES (?, ?)", self._collector, position)
                self.position, self.sent = position, self.sent + len(batch)
        finally:
            exporter.shutdown()
        return True

    def _batches(
        self, lines: Iterable[tuple[int, str]]
    ) -> Iterator[tuple[int, list[ReadableLogRecord]]]:
        key = chain.identity(self._ledger.keys.signing.public_key())["key_id"]
        named = {} if os.environ.get("OTEL_SERVICE_NAME") else {"service.name": "acp"}
        resource = Resource({"host.name": socket.gethostname()}).merge(
            Resource.create({**named, "acp.key_id": key})
        )
        batch, size, position = [], 0, 0
        for position, line in lines:
            log, length = self._log(line)
            batch.append(ReadableLogRecord(log, resource, _SCOPE))
            size += length
            if len(batch) == _BATCH_RECORDS or size > _BATCH_BYTES:
                yield position, batch
                batch, size = [], 0
        if batch:
            yield position, batch

    def _log(self, line: str) -> tuple[LogRecord, int]:
        """The body is the line itself, so that the chain verifies at the far end too."""
        record, time = history.parsed(line), None
        fields = {key: value for key, value in record.items() if isinstance(value, str | int)}
        attributes: dict[str, Any] = {
            f"acp.{key}": fields[key] for key in fields.keys() - {"prev", "sig", "ts", "v"}
        }
        with suppress(UnreadableError):
            if self._payloads and history.is_event(record):
                payload = Vault(self._ledger).read(record)
                attributes["acp.content"] = payload[:_MAX_PAYLOAD].decode()
        with suppress(ValueError):
            time = round(datetime.fromisoformat(str(record.get("ts"))).timestamp() * 1000) * 10**6
        stopped = record.get("decision") in ("deny", "ask")
        level = "ERROR" if "failure" in record else "WARN" if stopped else "INFO"
        log = LogRecord(
            timestamp=time,
            severity_text=level,
            severity_number=SeverityNumber[level],
            event_name=f"acp.{record.get('kind')}",
            body=line,
            attributes=attributes,
        )
        return log, 2 * len(line) + len(attributes.get("acp.content", ""))
