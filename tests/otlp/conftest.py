"""`nox -s otlp`: the OpenTelemetry Collector, and its receiver alone, built from its modules."""

import json
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.install.conftest import _no_canaries  # noqa: F401
from tests.otlp.fleet import Fleet
from tests.recorder.shipping import home  # noqa: F401

over_http = pytest.mark.parametrize("collector", ["http/protobuf"], indirect=True)
"""For a test of what is sent, to which the protocol makes no difference."""


def attributes(holder):
    """Return the attributes of a resource or a log record, as plain values."""

    def plain(value):
        ((kind, held),) = value.items()
        return list(map(plain, held.get("values", []))) if kind == "arrayValue" else held

    return {each["key"]: plain(each["value"]) for each in holder.get("attributes", [])}


class Collector:
    def __init__(self, program, protocol, file):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.address = f"127.0.0.1:{free.getsockname()[1]}"
        self._argv, self.file = [program, protocol.partition("/")[0], self.address], file
        file.touch()

    @contextmanager
    def up(self, room=99):
        """It refuses any batch after the first `room`, and ends when its stdin does."""
        pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
        with (
            self.file.open("ab") as out,
            subprocess.Popen([*self._argv, str(room)], stdout=out, **pipes) as process,
        ):
            assert process.stderr.readline() == b"listening\n"
            yield

    def batches(self):
        return [json.loads(line)["resourceLogs"][0] for line in self.file.read_bytes().splitlines()]

    def logs(self, scope="acp.ledger"):
        scopes = (each for batch in self.batches() for each in batch["scopeLogs"])
        wanted = (each for each in scopes if each["scope"]["name"] == scope)
        return [log for each in wanted for log in each["logRecords"]]


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    """The folder that holds `receiver` and `collector`."""
    if not shutil.which("go"):
        pytest.exit("not on PATH: go. .ci/run installs it.", 1)
    folder, source = tmp_path_factory.mktemp("go"), Path(__file__).parent / "receiver"
    argv = ["go", "build", "-ldflags=-s -w", "-o", folder, "./..."]
    subprocess.run(argv, cwd=source, check=True)
    return folder


@pytest.fixture(params=["http/protobuf", "grpc"])
def collector(request, programs, home, tmp_path, monkeypatch):  # noqa: F811
    """The receiver, named in the environment that `home` has made."""
    found = Collector(programs / "receiver", request.param, tmp_path / "received.jsonl")
    settings = {"ENDPOINT": f"http://{found.address}", "TIMEOUT": "60", "PROTOCOL": request.param}
    for name, value in settings.items():
        monkeypatch.setenv(f"OTEL_EXPORTER_OTLP_{name}", value)
    return found


@pytest.fixture
def fleet(programs, tmp_path):
    return Fleet(tmp_path, programs / "collector")
