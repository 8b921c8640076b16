"""Odd surroundings may make a call run cold, but warm mode never blocks it."""

import errno
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from acp_core.install.servers import examine
from tests.hooks import SCRIPTS, command, run_once
from tests.test_hook_process import DENY, LS

WARM_ENTRY = SimpleNamespace(name="default", settings=SimpleNamespace(warm=True, home=None))
CROWDED = """
import os, resource, sys
resource.setrlimit(resource.RLIMIT_NOFILE, (2048, 2048))
for _ in range(1100):
    os.set_inheritable(os.open(os.devnull, os.O_RDONLY), True)
os.execv(sys.argv[1], sys.argv[1:])
"""


def test_a_host_that_leaves_more_descriptors_than_select_can_take(servers, guard):
    program = [sys.executable, "-c", CROWDED, command("claude")]
    flags = ("--judge", guard(DENY), "--fail-closed")
    assert servers.served("claude", LS, *flags, program=program).stderr == "WHY\n"


def test_a_data_folder_of_600_characters(servers, guard):
    servers.home = servers.home.joinpath(*["long" * 50] * 3)
    servers.folder = servers.home / "warm"
    assert servers.served("claude", LS, "--judge", guard(), "--fail-closed").effect == "runs"


@pytest.mark.parametrize("name", ["x" * 600, "a-file/below"])
def test_a_data_folder_that_cannot_be_made(servers, guard, tmp_path, name):
    (tmp_path / "a-file").touch()
    env = {"ACP_HOME": str(tmp_path / name)}
    assert servers.run("claude", LS, "--judge", guard(), "--fail-closed", env=env).effect == "runs"


@pytest.mark.parametrize(
    "damage",
    [
        "cat /dev/zero >$0/filler",
        "mkdir -m 700 $0/warm; mount -o remount,nr_inodes=3 $0",
        "mount -o remount,ro $0",
        "mkdir -m 700 $0/warm; mount -o remount,ro $0",
    ],
)
def test_a_data_folder_that_is_full_or_read_only(servers, guard, damage):
    servers.home.mkdir()
    # The second call meets whatever the first has left.
    script = f'mount -t tmpfs -o size=64k x $0; ({damage}) 2>&-; P=$(cat); for _ in 1 2; do echo "$P" | "$@"; done'  # noqa: E501
    program = ["unshare", "-rm", "sh", "-c", script, servers.home, command("claude")]
    options = {"program": program, "env": {"PATH": os.environ["PATH"]}}
    result = servers.run("claude", LS, "--judge", guard(), "--fail-closed", **options)
    assert (result.code, result.stdout, result.stderr) == (0, "{}\n{}\n", "")


def test_a_server_whose_socket_is_deleted_makes_way(servers, guard):
    flags = ("--judge", guard(DENY))
    servers.served("claude", LS, *flags)
    before = servers.only()["pid"]
    next(servers.folder.glob("*.sock")).unlink()
    assert servers.served("claude", LS, *flags).stderr == "WHY\n"
    assert servers.only()["pid"] != before


@pytest.mark.parametrize("is_running", [False, True])
@pytest.mark.parametrize(
    "start", [["-I", "-S", SCRIPTS / "acp-warm-hook"], ["-I", "-m", "acp_core.hook"]]
)
@pytest.mark.parametrize(
    ("words", "mistake"), [(["cladue"], "unknown agent 'cladue'"), ([], "no agent is named")]
)
def test_a_wrong_or_missing_agent_is_named(servers, guard, words, mistake, start, is_running):
    flags = ["--fail-closed", "--warm", "--judge", guard()]
    if is_running:
        servers.served("claude", LS, *flags, program=[sys.executable, *start, "claude"])
    before = servers.calls().keys()
    program = [sys.executable, *start, *words]
    result = run_once("claude", LS, *flags, program=program, env=servers.env())
    assert (result.code, mistake in result.stderr) == (2, True)
    assert servers.calls().keys() == before


@pytest.mark.parametrize("fault", ["open to others", "a link", "a file"])
def test_doctors_remedy_for_the_folder_works(servers, guard, tmp_path, monkeypatch, fault):
    monkeypatch.setenv("ACP_HOME", str(servers.home))
    servers.home.mkdir()
    if fault == "open to others":
        servers.folder.mkdir()
        servers.folder.chmod(0o755)
    elif fault == "a link":
        servers.folder.symlink_to(tmp_path)
    else:
        servers.folder.touch()
    (finding,) = examine([WARM_ENTRY])[1]
    assert finding.code == "not-warm"
    assert finding.fix.split("`")[1] == "acp repair"
    surroundings = {"HOME": str(tmp_path), "ACP_HOME": str(servers.home)}
    subprocess.run([SCRIPTS / "acp", "repair"], env=surroundings, cwd=tmp_path, check=True)
    assert servers.served("claude", LS, "--judge", guard(DENY)).stderr == "WHY\n"


@pytest.mark.parametrize(
    ("number", "remedy"), [(errno.ENOSPC, "Free some space"), (errno.EROFS, "Set ACP_HOME")]
)
def test_doctor_says_when_no_server_can_write_its_files(servers, monkeypatch, number, remedy):
    def fail(*arguments):
        raise OSError(number, os.strerror(number))

    monkeypatch.setenv("ACP_HOME", str(servers.home))
    monkeypatch.setattr(os, "pwrite", fail)
    (finding,) = examine([WARM_ENTRY])[1]
    assert (os.strerror(number) in finding.problem, remedy in finding.fix) == (True, True)
    assert not list(servers.folder.iterdir())
