"""`acp ledger ship`, against a receiver made of the official OTLP service definition."""

import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import grpc
import pytest
from opentelemetry.proto.collector.logs.v1 import logs_service_pb2 as messages
from opentelemetry.proto.collector.logs.v1 import logs_service_pb2_grpc as service


class Receiver(service.LogsServiceServicer):
    def __init__(self):
        self.logs, self.room = [], 99

    def take(self, request):
        self.room -= 1
        if self.room >= 0:
            self.logs += request.resource_logs[0].scope_logs[0].log_records
        return self.room >= 0

    def Export(self, request, context):  # noqa: N802
        if not self.take(request):
            context.abort(grpc.StatusCode.UNAVAILABLE, "down")
        return messages.ExportLogsServiceResponse()


@pytest.fixture(params=["http/protobuf", "grpc"])
def receiver(request, monkeypatch):
    found = Receiver()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            taken = found.take(messages.ExportLogsServiceRequest.FromString(body))
            self.send_response(200 if taken else 503)
            self.end_headers()

    rpc = grpc.server(ThreadPoolExecutor(1))
    service.add_LogsServiceServicer_to_server(found, rpc)
    with HTTPServer(("127.0.0.1", 0), Handler) as web:
        ports = {"grpc": rpc.add_insecure_port("127.0.0.1:0"), "http/protobuf": web.server_port}
        rpc.start()
        threading.Thread(target=web.serve_forever).start()
        settings = {"ENDPOINT": f"http://127.0.0.1:{ports[request.param]}", "TIMEOUT": "3"}
        for name, value in {**settings, "PROTOCOL": request.param}.items():
            monkeypatch.setenv(f"OTEL_EXPORTER_OTLP_{name}", value)
            monkeypatch.delenv(f"OTEL_EXPORTER_OTLP_LOGS_{name}", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield found
        web.shutdown()
    rpc.stop(0).wait()


def test_it_resumes_after_an_outage_with_nothing_lost_or_repeated(home, receiver):
    home.fill(1100)
    receiver.room = 1
    assert home.json("ledger", "ship", code=1) == {"ok": False, "sent": 500}
    receiver.room = 99
    assert [home.json("ledger", "ship")["sent"] for _ in range(2)] == [601, 0]
    bodies = [log.body.string_value for log in receiver.logs]
    assert bodies == home.acp("ledger", "export").splitlines()


def test_payloads_go_only_when_asked_for(home, receiver):
    home.shell("rm -rf /first")
    home.acp("ledger", "ship")
    home.shell("ls /second")
    home.acp("ledger", "ship", "--payloads")
    denied = receiver.logs[1]
    attributes = {each.key: each.value.string_value for each in denied.attributes}
    assert (denied.severity_text, attributes["acp.decision"]) == ("WARN", "deny")
    assert ("/first" in str(receiver.logs), "/second" in str(receiver.logs)) == (False, True)
