"""Sending a batch to an OpenTelemetry collector, and checking that the collector took all of it.

The SDK's exporters handle the standard variables, TLS and retries. But they count a redirect as a
success and never read a reply's body, so each sender here keeps the last reply and checks it.
"""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from importlib.metadata import entry_points
from typing import Any
from urllib.parse import urlsplit

import requests
from google.protobuf import json_format  # type: ignore[import-untyped]
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceResponse
from opentelemetry.sdk.logs import ReadableLogRecord
from opentelemetry.sdk.logs.export import LogRecordExporter, LogRecordExportResult

from acp_core.recorder import LedgerError

_MAX_QUOTED = 300
_NO_ANSWER = "the collector did not answer"
_CREDENTIAL_PROVIDER_VARIABLES = (
    "OTEL_PYTHON_EXPORTER_OTLP_HTTP_CREDENTIAL_PROVIDER",
    "OTEL_PYTHON_EXPORTER_OTLP_HTTP_LOGS_CREDENTIAL_PROVIDER",
)


class NotAcceptedError(Exception):
    """The collector did not take a whole batch. The message names the cause."""


def setting(name: str) -> str | None:
    """Return a standard OTLP setting. The variable for logs wins over the general one."""
    for variable in (f"OTEL_EXPORTER_OTLP_LOGS_{name}", f"OTEL_EXPORTER_OTLP_{name}"):
        if value := os.environ.get(variable, "").strip():
            return value
    return None


def endpoint() -> str:
    """Return the collector's address, or raise if the environment names none."""
    if address := setting("ENDPOINT"):
        return address
    raise LedgerError("name a collector in OTEL_EXPORTER_OTLP_ENDPOINT")


def check_settings() -> None:
    """Raise if the environment names no collector, or no way to reach one. Nothing is sent."""
    endpoint()
    connect().close()


class Sender(ABC):
    """A connection to the collector. It calls the exporter itself: the SDK's queue drops logs."""

    _exporter: LogRecordExporter
    _reply: Any = None

    def send(self, batch: Sequence[ReadableLogRecord]) -> None:
        """Return only if the collector took every record. Otherwise raise `NotAcceptedError`."""
        self._reply = None
        result = self._exporter.export(batch)
        if self._reply is None:
            raise NotAcceptedError(_NO_ANSWER)
        partial = self._answer().partial_success
        # A message with no rejected record is only a warning.
        if partial.rejected_log_records:
            count = f"{partial.rejected_log_records:,} of {len(batch):,}"
            reason = partial.error_message[:_MAX_QUOTED] or "it gave no reason"
            raise NotAcceptedError(f"the collector rejected {count} records: {reason}")
        if result is not LogRecordExportResult.SUCCESS:
            raise NotAcceptedError(_NO_ANSWER)

    def close(self) -> None:
        self._exporter.shutdown()

    @abstractmethod
    def _answer(self) -> ExportLogsServiceResponse:
        """Return the OTLP answer in the last reply. Raise `NotAcceptedError` if it holds none."""


def connect() -> Sender:
    """Return a sender for the protocol that the environment names."""
    protocol = setting("PROTOCOL") or "http/protobuf"
    if protocol == "grpc":
        return _GrpcSender()
    if protocol == "http/protobuf":
        return _HttpSender()
    raise LedgerError(f"the OTLP protocol is {protocol!r}, not http/protobuf or grpc")


class _GrpcSender(Sender):
    """Sends batches by OTLP over gRPC."""

    def __init__(self) -> None:
        from grpc import RpcError  # type: ignore[import-untyped]
        from opentelemetry.exporter.otlp.proto.grpc.log_exporter import OTLPLogExporter

        sender = self

        class Exporter(OTLPLogExporter):
            """The SDK's exporter, changed to keep each reply."""

            # The SDK has no public way to a reply. If it renames this method, no reply is seen,
            # so every batch fails and nothing is lost.
            def _initialize_channel_and_stub(self: Any) -> None:
                super()._initialize_channel_and_stub()  # type: ignore[no-untyped-call]
                export = self._client.Export

                def export_and_keep_reply(*args: Any, **kwargs: Any) -> Any:
                    try:
                        sender._reply = export(*args, **kwargs)
                    except RpcError as error:
                        sender._reply = error
                        raise
                    return sender._reply

                self._client.Export = export_and_keep_reply

        self._exporter = Exporter()

    def _answer(self) -> ExportLogsServiceResponse:
        if isinstance(self._reply, ExportLogsServiceResponse):
            return self._reply
        status, details = self._reply.code().name, str(self._reply.details())[:_MAX_QUOTED]
        raise NotAcceptedError(f"the call ended with the gRPC status {status}: {details}")


class _HttpSender(Sender):
    """Sends batches by OTLP over HTTP."""

    def __init__(self) -> None:
        from opentelemetry.exporter.otlp.proto.http.log_exporter import OTLPLogExporter

        session = _session()
        session.hooks["response"].append(self._keep_reply)
        self._exporter = OTLPLogExporter(session=session)

    def _keep_reply(self, response: requests.Response, **_: object) -> None:
        self._reply = response

    def _answer(self) -> ExportLogsServiceResponse:
        status, headers = self._reply.status_code, self._reply.headers
        if 300 <= status < 400:
            target = _without_secrets(headers.get("Location", ""))
            raise NotAcceptedError(
                f"the endpoint redirects to {target} (HTTP status {status}), which is not followed."
                " Check its address, and the credentials in OTEL_EXPORTER_OTLP_HEADERS"
            )
        if not 200 <= status < 300:
            raise NotAcceptedError(f"the endpoint answered with HTTP status {status}")
        media_type = headers.get("Content-Type", "").partition(";")[0].strip().lower()
        try:
            return _parse_answer(self._reply.content, media_type)
        except (ValueError, RecursionError, DecodeError, json_format.ParseError):
            kind = media_type[:_MAX_QUOTED] or "no content type"
            raise NotAcceptedError(
                f"the endpoint's reply (HTTP status {status}, {kind}) is not an OTLP answer."
                " Check that the address is a collector's, with no login page in front of it"
            ) from None


def _session() -> requests.Session:
    """Return a new session, or the one of the credential provider that the environment names.

    The exporter looks for that provider only when it is given no session.
    """
    for variable in _CREDENTIAL_PROVIDER_VARIABLES:
        if name := os.environ.get(variable):
            for provider in entry_points(group="opentelemetry_otlp_credential_provider", name=name):
                if isinstance(session := provider.load()(), requests.Session):
                    return session
            raise LedgerError(f"{variable} is {name!r}, but no such provider gives an HTTP session")
    return requests.Session()


def _parse_answer(body: bytes, media_type: str) -> ExportLogsServiceResponse:
    """Parse an OTLP answer, in protobuf or JSON. Raise if the body is anything else.

    Both parsers skip unknown fields, so a body that has no known field is refused here.
    """
    answer = ExportLogsServiceResponse()
    if media_type == "text/html":
        raise ValueError("a web page")
    if not body.strip():
        return answer
    if media_type == "application/json" or body.startswith(b"{"):
        fields = json.loads(body)
        if not isinstance(fields, dict):
            raise ValueError("not an object")
        if fields and not fields.keys() & {"partialSuccess", "partial_success"}:
            raise ValueError("no known field")
        json_format.Parse(body, answer, ignore_unknown_fields=True)  # it refuses a repeated key
        return answer
    answer.ParseFromString(body)
    if not answer.HasField("partial_success"):
        raise ValueError("no known field")
    return answer


def _without_secrets(url: str) -> str:
    """Return a URL's host and path, for a message. Its user and its query may hold a token."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return "another address"
    shown = parts.netloc.rpartition("@")[2] + parts.path
    return shown[:_MAX_QUOTED] or "another address"
