"""A fleet on one machine: the Collector of examples/fleet, and users with throwaway homes."""

import json
import shlex
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import trustme

from tests.hooks import PATIENCE, SCRIPTS, run
from tests.servers import eventually
from tests.support import ROOT, shell

EXAMPLES = ROOT / "examples/fleet"
JQ = shutil.which("jq")
TOKEN = "a-token-for-tests"
SETTINGS_FILES = {"claude": ".claude/settings.json", "qwen": ".qwen/settings.json"}


def jq(name, files, *options):
    """Run one of the example queries, and return what it prints."""
    assert JQ, "not on PATH: jq. .ci/run installs it."
    argv = [JQ, "-nrf", EXAMPLES / f"{name}.jq", *options, *files]
    return subprocess.run(argv, stdout=subprocess.PIPE, text=True, check=True).stdout


def query(name, files, *options):
    """Return the rows of a query's table, without the heading."""
    return [line.split("\t") for line in jq(name, files, *options).splitlines()[1:]]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Fleet:
    """The Collector with its secrets, and the files that every machine gets."""

    def __init__(self, top, program):
        self.top, self.program, self.received = top, program, top / "fleet.jsonl"
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        authority = trustme.CA()
        certificate = authority.issue_cert("127.0.0.1")
        authority.cert_pem.write_to_path(top / "ca.pem")
        certificate.cert_chain_pems[0].write_to_path(top / "cert.pem")
        certificate.private_key_pem.write_to_path(top / "key.pem")
        (top / "token").write_text(f"{TOKEN}\n")
        self.settings = top / "etc/acp/fleet.env"
        self.settings.parent.mkdir(parents=True)
        self.settings.write_text(
            (EXAMPLES / "fleet.env")
            .read_text()
            .replace("collector.example:4318", f"127.0.0.1:{self.port}")
            .replace("REPLACE-WITH-THE-TOKEN", TOKEN)
            .replace("# OTEL_", "OTEL_")
            .replace("/etc/acp/ca.pem", str(top / "ca.pem"))
            + f'OTEL_EXPORTER_OTLP_TIMEOUT="{PATIENCE}"\n'
        )

    def here(self, text):
        """Return the text of an example, with the paths of this fleet in it."""
        text = text.replace("/etc/acp/fleet.env", str(self.settings))
        return text.replace("/opt/acp/bin/acp", str(SCRIPTS / "acp"))

    @contextmanager
    def collecting(self):
        env = {
            "FLEET_ADDRESS": f"127.0.0.1:{self.port}",
            "FLEET_SECRETS": str(self.top),
            "FLEET_DATA": str(self.top),
        }
        argv = [self.program, "--config", EXAMPLES / "collector.yaml"]
        with subprocess.Popen(argv, env=env) as process:
            try:
                eventually(lambda: process.poll() is not None or is_listening(self.port))
                assert process.poll() is None
                yield
            finally:
                process.kill()  # what it has accepted must be in the file already

    def query(self, name, *options):
        return query(name, [self.received], *options)

    def batches(self):
        lines = self.received.read_bytes().splitlines()
        return [json.loads(line)["resourceLogs"][0] for line in lines]


class User:
    """One user, with a new home, a project, and a stand-in as the only agent on PATH."""

    def __init__(self, fleet, name, agent):
        self.fleet, self.name, self.agent = fleet, name, agent
        self.home = fleet.top / name
        self.project, programs = self.home / "shop", self.home / ".local/bin"
        self.settings = self.home / SETTINGS_FILES[agent]
        for folder in (self.project / ".git", programs, self.settings.parent):
            folder.mkdir(parents=True)
        for program in ("sh", "bash"):
            (programs / program).symlink_to(f"/bin/{program}")
        (programs / agent).write_text("#!/bin/sh\necho 9.1.0\n")
        (programs / agent).chmod(0o755)
        self.env = {"HOME": str(self.home), "PATH": str(programs), "LOGNAME": name}
        own = self.home / ".config/acp/fleet.env"
        own.parent.mkdir(parents=True)
        # This PATH takes the place of the examples', which may hold a real agent.
        own.write_text(f'PATH="{programs}"\nOTEL_RESOURCE_ATTRIBUTES="host.name={name}-laptop"\n')

    def run(self, *argv, env=None, code=0):
        done = subprocess.run(
            list(map(str, argv)),
            env=env or self.env,
            cwd=self.project,
            capture_output=True,
            text=True,
            timeout=5 * PATIENCE,
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr

    def acp(self, *args, code=0):
        return self.run(SCRIPTS / "acp", *args, code=code)

    def work(self, command):
        """Send a shell command through the installed entry, and return what the host would do."""
        (group,) = json.loads(self.settings.read_bytes())["hooks"]["PreToolUse"]
        entry = ["/bin/sh", "-c", group["hooks"][0]["command"]]
        payload = {**shell(self.agent, command), "cwd": str(self.project)}
        return run(self.agent, payload, program=entry, env=self.env, cwd=self.project).effect

    def ship(self, code=0):
        """Run the command of the systemd service, in the environment that the service gives it."""
        unit = self.fleet.here((EXAMPLES / "acp-ship.service").read_text())
        env, argv = dict(self.env), []
        for line in unit.replace("%h", str(self.home)).splitlines():
            key, _, value = line.partition("=")
            if key == "EnvironmentFile":
                value = Path(value.removeprefix("-")).read_text()
            if key in ("Environment", "EnvironmentFile"):
                env.update(word.split("=", 1) for word in shlex.split(value, comments=True))
            if key == "ExecStart":
                argv = shlex.split(value)
        assert env["PATH"] == self.env["PATH"]
        return self.run(*argv, "--root", self.fleet.top, env=env, code=code)
