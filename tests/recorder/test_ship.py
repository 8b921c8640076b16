"""`acp ledger ship`, against endpoints that answer as a collector does and as others do.

tests/otlp has the real collector.
"""

import socket
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import grpc
import pytest

from acp_core.recorder.ship import Shipper
from acp_core.recorder.store import opened
from tests.recorder import shipping

home = shipping.home

PROTOBUF, JSON, HTML = "application/x-protobuf", "application/json", "text/html; charset=utf-8"
PAGE = b"<!doctype html><title>Sign in</title>"
# ExportLogsServiceResponse: field 1 holds the count of rejected records (1) and a message (2).
REJECTS_TWO = b"\x0a\x0b\x08\x02\x12\x07too old"
WARNS = b"\x0a\x09\x12\x07too old"
FOREIGN = "is not an OTLP answer"


class Endpoint(ThreadingHTTPServer):
    """An HTTP server that gives `reply` at /v1/logs, and a login page anywhere else."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.reply, self.location = (200, PROTOBUF, b""), "/login"
        self.requests, self.on_request = [], lambda: None
        self.missing_bytes = 0


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.path, self.headers.get("X-Token")))
        self.server.on_request()
        status, kind, body = self.server.reply if self.path == "/v1/logs" else (200, HTML, PAGE)
        self.send_response(status)
        if kind:
            self.send_header("Content-Type", kind)
        self.send_header("Location", self.server.location)
        self.send_header("Content-Length", str(len(body) + self.server.missing_bytes))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST  # noqa: N815

    def log_message(self, *args):
        pass


@pytest.fixture(autouse=True)
def _five_records(home):
    home.fill(4)  # after the record that starts the chain


@pytest.fixture
def endpoint(monkeypatch):
    with Endpoint() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", server.url)
        yield server
        server.shutdown()


@pytest.fixture
def grpc_replies(monkeypatch):
    """The replies that a gRPC collector will give, in order: bytes, or a status to fail with."""
    replies = []

    def export(request, context):
        reply = replies.pop(0)
        if isinstance(reply, grpc.StatusCode):
            context.abort(reply, "not now")
        return reply

    service = grpc.method_handlers_generic_handler(
        "opentelemetry.proto.collector.logs.v1.LogsService",
        {"Export": grpc.unary_unary_rpc_method_handler(export)},
    )
    with ThreadPoolExecutor(1) as pool:
        server = grpc.server(pool, [service])
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{port}")
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")
        yield replies
        server.stop(None).wait()


def problem_of_shipping(home):
    """Ship, expect that nothing is accepted, and return the cause."""
    with opened(str(home.folder)) as ledger:
        shipper = Shipper(ledger, payloads=False)
        assert shipper.ship(ledger.lines(shipper.position)) is False
    assert home.sql("SELECT * FROM shipped") == []
    return shipper.problem


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        *[((status, HTML, b""), "redirects to /login") for status in (301, 302, 303, 307, 308)],
        ((304, None, b""), "HTTP status 304"),
        ((401, HTML, PAGE), "HTTP status 401"),
        ((200, HTML, PAGE), f"text/html) {FOREIGN}"),
        ((200, HTML, b""), FOREIGN),
        ((200, PROTOBUF, PAGE), FOREIGN),
        ((200, None, b"\n" + PAGE), FOREIGN),
        ((202, "text/plain", b"OK"), FOREIGN),
        ((200, "text/plain", b"hi"), FOREIGN),  # valid protobuf, with one unknown field
        ((200, JSON, b'{"error": "sign in first"}'), FOREIGN),
        ((200, JSON, b"[]"), FOREIGN),
        ((200, JSON, b'{"partialSuccess": 3}'), FOREIGN),
        ((200, JSON, b'{"partialSuccess":{"rejectedLogRecords":2},"partialSuccess":{}}'), FOREIGN),
        ((200, PROTOBUF, REJECTS_TWO[:-3]), FOREIGN),
        ((200, PROTOBUF, REJECTS_TWO), "rejected 2 of 5 records: too old"),
        ((200, None, REJECTS_TWO), "rejected 2 of 5 records: too old"),
        ((200, JSON, b'{"partialSuccess": {"rejectedLogRecords": "5"}}'), "rejected 5 of 5"),
        ((200, None, b'{"partial_success": {"rejected_log_records": 1}}'), "rejected 1 of 5"),
    ],
)
def test_a_reply_that_does_not_accept_the_batch_loses_nothing(home, endpoint, reply, cause):
    endpoint.reply = reply
    assert home.json("ledger", "ship", code=1)["sent"] == 0
    assert cause in problem_of_shipping(home)
    endpoint.reply = (200, PROTOBUF, b"")
    assert home.json("ledger", "ship")["sent"] == 5


@pytest.mark.parametrize(
    "reply",
    [
        (200, PROTOBUF, b""),
        (200, None, b""),
        (204, None, b""),
        (200, PROTOBUF, b"\x0a\x00"),
        (200, PROTOBUF, WARNS),
        (200, PROTOBUF, b"\x0a\x7b\x12\x79" + b"w" * 121),  # it starts as a newline and a brace
        (200, PROTOBUF, b"\x0a\x00\x10\x01"),  # with a field of a later version
        (202, JSON, b"{}"),
        (200, JSON, b'{"partialSuccess": null}'),
        (200, JSON, b'{"partialSuccess": {"rejectedLogRecords": "0", "errorMessage": "slow"}}'),
    ],
)
def test_an_answer_that_rejects_nothing_moves_the_position(home, endpoint, reply):
    endpoint.reply = reply
    assert [home.json("ledger", "ship")["sent"] for _ in range(2)] == [5, 0]


@pytest.mark.parametrize("status", [302, 307])
def test_a_token_neither_follows_a_redirect_nor_is_shown(home, endpoint, monkeypatch, status):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", "x-token=hunter2")
    endpoint.reply = (status, None, b"")
    endpoint.location = f"http://pat:hunter2@127.0.0.1:{endpoint.server_port}/login?state=hunter2"
    problem = problem_of_shipping(home)
    assert f"redirects to 127.0.0.1:{endpoint.server_port}/login " in problem
    assert "hunter2" not in problem
    assert endpoint.requests == [("/v1/logs", "hunter2")]


def test_the_command_says_why_nothing_was_sent(home, endpoint):
    endpoint.reply = (401, HTML, PAGE)
    printed = home.box.acp("ledger", "ship", "--root", home.box.root, code=1).stderr
    assert "The rest were not sent: the endpoint answered with HTTP status 401." in printed
    assert "The status was not sent: the endpoint answered with HTTP status 401." in printed


def test_a_reply_that_is_cut_off_loses_nothing(home, endpoint):
    endpoint.missing_bytes = len(REJECTS_TWO)
    assert problem_of_shipping(home) == "the collector did not answer"


def test_batches_before_a_rejected_one_stay_sent(home, endpoint):
    home.fill(500)
    replies = [b"", REJECTS_TWO, b"", b"", b""]  # each run ends with its status
    endpoint.on_request = lambda: setattr(endpoint, "reply", (200, PROTOBUF, replies.pop(0)))
    assert home.json("ledger", "ship", code=1)["sent"] == 500
    assert home.json("ledger", "ship")["sent"] == 5


def test_a_collector_that_is_down_is_named_as_the_cause(home, monkeypatch):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{not_listening.getsockname()[1]}"
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", url)
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_TIMEOUT", "0.2")
        assert problem_of_shipping(home) == "the collector did not answer"


def test_the_ledger_can_be_written_while_a_batch_is_on_its_way(home, endpoint):
    home.fill(500)
    written = []

    def write():
        with closing(sqlite3.connect(home.file, timeout=0, isolation_level=None)) as database:
            database.execute("BEGIN EXCLUSIVE")
        with opened(str(home.folder)) as ledger, ledger.writing():
            written.append(True)

    endpoint.on_request = write
    assert home.json("ledger", "ship", "--payloads")["sent"] == 505
    assert written == [True] * 3  # two batches, and the status


def test_the_session_of_a_credential_provider_is_used(home, endpoint, tmp_path, monkeypatch):
    (tmp_path / "ship_provider.py").write_text(
        "import requests\n"
        "def session():\n"
        "    made = requests.Session()\n"
        "    made.headers['X-Token'] = 'provided'\n"
        "    return made\n"
    )
    (metadata := tmp_path / "ship_provider-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: ship-provider\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text(
        "[opentelemetry_otlp_credential_provider]\nours = ship_provider:session\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("OTEL_PYTHON_EXPORTER_OTLP_HTTP_CREDENTIAL_PROVIDER", "absent")
    assert "is 'absent', but no such provider" in home.acp("ledger", "ship", code=2)
    monkeypatch.setenv("OTEL_PYTHON_EXPORTER_OTLP_HTTP_CREDENTIAL_PROVIDER", "ours")
    assert home.json("ledger", "ship")["sent"] == 5
    assert endpoint.requests == [("/v1/logs", "provided")] * 2


@pytest.mark.parametrize(
    ("replies", "cause"),
    [
        ([REJECTS_TWO], "rejected 2 of 5 records: too old"),
        ([grpc.StatusCode.UNAVAILABLE, REJECTS_TWO], "rejected 2 of 5"),  # on a new channel
        ([grpc.StatusCode.UNAUTHENTICATED], "UNAUTHENTICATED: not now"),
        ([PAGE], "INTERNAL"),
    ],
)
def test_a_grpc_reply_that_does_not_accept_the_batch_loses_nothing(
    home, grpc_replies, replies, cause
):
    grpc_replies += [*replies, WARNS, b"", b""]
    assert cause in problem_of_shipping(home)
    assert [home.json("ledger", "ship")["sent"] for _ in range(2)] == [5, 0]
