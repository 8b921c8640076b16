import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from acp_core.acs import AgentControl, Blocked
from acp_core.acs.judged import MANIFEST

EXAMPLE = Path(__file__).parents[2] / "examples/acs/manifest.yaml"
VERSION = {"agent_control_specification_version": "0.3.1-beta"}
ALLOW, DENY, ESCALATE = ({"decision": word} for word in ("allow", "deny", "escalate"))


def transform(path, value):
    return {"decision": "transform", "transform": {"path": f"$policy_target{path}", "value": value}}


def manifest(point="input", target="$.input", *, top=None, **fields):
    binding = {"policy_target": target, "policy": {"id": "p"}, **fields}
    points = {"intervention_points": {point: binding}}
    return {**VERSION, "policies": {"p": {"type": "test"}}, **points, **(top or {})}


def control(default=ALLOW, *, seen=None, source=MANIFEST, setup=None, **answers):
    """A policy with one answer, or one function of the target, for each point."""

    def policy(invocation):
        given = invocation["input"]
        if seen is not None:
            seen.append(given)
        answer = answers.get(given["intervention_point"], default)
        return answer(given["policy_target"]["value"]) if callable(answer) else answer

    return AgentControl.from_native(source, policy_dispatcher=policy, **setup or {})


def scrub(target):
    """A policy that replaces the word SECRET, wherever it is."""
    text = json.dumps(target)
    return transform("", json.loads(text.replace("SECRET", "***"))) if "SECRET" in text else ALLOW


def reason_of(call, *args, **kwargs):
    with pytest.raises(Blocked) as caught:
        settle(call(*args, **kwargs))
    return (caught.value.result.verdict.reason or "").removeprefix("runtime_error:")


def settle(value):
    return asyncio.run(value) if asyncio.iscoroutine(value) else value


@pytest.fixture(params=["", "a"], ids=["sync", "async"])
def call(request):
    """Call a method of a control, or its async twin."""
    return lambda on, name, *args, **kw: settle(getattr(on, request.param + name)(*args, **kw))


class Upstream(ThreadingHTTPServer):
    """It notes each request. `answer(path, body)` gives JSON, bytes, or a status and either."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.requests = f"http://127.0.0.1:{self.server_port}", []
        self.answer = lambda path, body: {}

    def handle_error(self, request, address):
        """A client may hang up first."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        data = self.rfile.read(int(self.headers.get("content-length", 0)))
        body = json.loads(data) if data.startswith(b"{") else data
        self.server.requests.append({"path": self.path, "body": body, "headers": self.headers})
        answer = self.server.answer(self.path.partition("?")[0], body)
        status, answer = answer if isinstance(answer, tuple) else (200, answer)
        is_stream = isinstance(answer, bytes)
        data = answer if is_stream else json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_DELETE = do_POST  # noqa: N815

    def log_message(self, *args):
        pass


@pytest.fixture
def upstream():
    with Upstream() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def sse(*deltas, done=True):
    chunks = [
        {"id": "c", "created": 1, "model": "m", "choices": [{"index": 0, "delta": delta}]}
        for delta in deltas
    ]
    events = [*map(json.dumps, chunks), *["[DONE]"] * done]
    return "".join(f"data: {event}\n\n" for event in events).encode()


@pytest.fixture
def without_opa(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path / "no programs"))
    monkeypatch.setenv("ACS_OPA_NO_BUNDLE", "1")


@pytest.fixture(autouse=True)
def _no_opa_settings(monkeypatch):
    for name in ("ACS_OPA_PATH", "ACS_OPA_NO_BUNDLE", "ACS_OPA_TIMEOUT_MS"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def _no_certificates(monkeypatch):
    """The mocks speak plain HTTP, and each new client would take 30 ms to load the system's."""
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", str(Path(__file__).parent))
