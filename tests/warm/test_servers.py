"""Starting and leaving, and servers that are dead, stuck or not ours."""

import os
import select
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from acp_core.home import data_folder
from acp_core.runtime.settings import DEFAULT_TIMEOUT_MS
from acp_core.runtime.stdio import MAX_BYTES
from acp_core.warm import client
from tests.deadlines import deadlines
from tests.hooks import PATIENCE, both_modes, command, invocation
from tests.servers import eventually
from tests.support import shell
from tests.test_hook_process import DENY, LS, NO_FORK

ALLOW = client.ANSWER + client.frame((0, b"{}\n", b""))


def processes(text):
    """The living ones whose command holds `text`, with their parents."""
    listed = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,stat=,args="], text=True)
    rows = (line.split(None, 3) for line in listed.splitlines() if str(text) in line)
    return {int(pid): int(parent) for pid, parent, state, _ in rows if state[0] != "Z"}


def family(servers, judge):
    """The server, its waiting worker, and that one's process for the judges."""
    server = servers.only()["pid"]

    def settled():
        children = {parent: pid for pid, parent in processes(judge).items()}
        worker = children.get(server)
        return (
            len(processes(judge)) == 3 and worker in children and (server, worker, children[worker])
        )

    return eventually(settled, "a server with one spare")


@contextmanager
def impostor(servers, flags, answer, **options):
    """Something else, listening in the place of the server."""
    servers.served("claude", LS, *flags, **options)
    (file,) = servers.folder.glob("*.sock")
    heard = []

    def serve():
        with suppress(OSError), listener.accept()[0] as connection:
            heard.append(connection.recv(1 << 16))
            answer(connection)

    with socket.socket(socket.AF_UNIX) as listener, pytest.MonkeyPatch.context() as patch:
        patch.chdir(servers.folder)
        listener.bind("impostor")
        listener.listen()
        # In one step: a server that found its socket gone would leave, and remove this one.
        os.replace("impostor", file.name)
        thread = threading.Thread(target=serve)
        thread.start()
        try:
            yield heard
        finally:
            listener.shutdown(socket.SHUT_RDWR)
            thread.join()


def test_fifty_first_calls_at_once_start_one_server(servers, guard):
    judge = guard("return Verdict.deny(event.input['command'])")

    def call(index):
        flags = ("--judge", judge, "--hook-timeout-ms=50000")
        return servers.run("claude", shell("claude", str(index)), *flags).stderr

    with ThreadPoolExecutor(50) as pool:
        for _ in ("first", "again"):
            assert list(pool.map(call, range(50))) == [f"{index}\n" for index in range(50)]
            assert len(family(servers, judge)) == 3
    assert servers.only()["calls"] > 0


def test_it_leaves_when_idle_and_takes_its_files(servers, guard):
    judge = guard()
    servers.served("claude", LS, "--judge", judge, "--warm-idle-ms=1500")
    eventually(lambda: not processes(judge), "the exit")
    assert not list(servers.folder.iterdir())


def test_it_leaves_when_its_folder_is_deleted(servers, guard):
    judge = guard()
    servers.served("claude", LS, "--judge", judge)
    for file in servers.folder.iterdir():
        file.unlink()
    assert eventually(lambda: not processes(judge), "the exit")


def test_it_holds_none_of_the_hosts_pipes(servers, guard):
    (reader, writer), (data, env) = os.pipe(), invocation("claude", LS, servers.env())
    argv = [command("claude"), "--warm", "--judge", guard()]
    subprocess.run(
        argv, input=data, env=env, stdout=writer, stderr=writer, pass_fds=[writer], check=True
    )
    os.close(writer)
    assert servers.only()
    with open(reader, "rb", 0) as pipe:
        assert pipe.read(100) == b"{}\n"
        assert select.select([pipe], [], [], PATIENCE)[0]
        assert pipe.read(100) == b""


@both_modes
@pytest.mark.parametrize("victims", [[0], [1], [2], [0, 1, 2]])
def test_a_dead_process_loses_no_deny(servers, guard, mode, victims):
    judge = guard(DENY)
    servers.served("claude", LS, "--judge", judge, mode)
    pids = family(servers, judge)
    for at in victims:
        with suppress(ProcessLookupError):
            os.kill(pids[at], signal.SIGKILL)
    eventually(lambda: not processes(judge).keys() & {pids[at] for at in victims})
    assert servers.run("claude", LS, "--judge", judge, mode).stderr == "WHY\n"
    assert servers.served("claude", LS, "--judge", judge, mode).stderr == "WHY\n"


@both_modes
@pytest.mark.parametrize("size", [0, 2**20])
def test_a_server_that_is_killed_in_mid_call_means_a_cold_call(
    servers, guard, tmp_path, mode, size
):
    body = """
        if os.path.exists("armed"):
            os.remove("armed"); os.killpg(os.getpgid(os.getppid()), 9); time.sleep(3)
        return Verdict.deny(str(len(event.input["command"])))
    """
    call = ("claude", shell("claude", "x" * size + "y"), "--judge", guard(body), mode)
    # In a session of its own, should the call not be the server's after all.
    code = "import os, sys; os.setsid(); os.execv(sys.argv[1], sys.argv[1:])"
    program = [sys.executable, "-c", code, command("claude")]
    servers.served(*call, cwd=tmp_path, program=program)
    before = servers.only()["pid"]
    (tmp_path / "armed").touch()
    assert servers.run(*call, cwd=tmp_path, program=program).stderr == f"{size + 1}\n"
    assert before not in servers.calls()


@pytest.mark.parametrize(("victims", "mode"), [([1], "--fail-open"), ([0, 1, 2], "--fail-closed")])
def test_a_stuck_server_is_ended_and_the_call_is_cold(servers, guard, mode, victims):
    judge = guard(DENY)
    servers.served("claude", LS, "--judge", judge, mode)
    pids = family(servers, judge)
    for at in victims:
        os.kill(pids[at], signal.SIGSTOP)
    assert servers.run("claude", LS, "--judge", judge, mode).stderr == "WHY\n"
    eventually(lambda: not processes(judge).keys() & set(pids), "the end of the stuck ones")
    assert servers.served("claude", LS, "--judge", judge, mode).stderr == "WHY\n"


def test_a_worker_that_sticks_in_mid_call(servers, guard, tmp_path):
    stop = "os.kill(os.getppid(), signal.SIGSTOP)"
    body = f"if os.path.exists('armed'): os.remove('armed'); {stop}\n{DENY}"
    call = ("claude", LS, "--judge", guard(body))
    servers.served(*call, cwd=tmp_path)
    (tmp_path / "armed").touch()
    assert servers.run(*call, cwd=tmp_path).stderr == "WHY\n"


@both_modes
@pytest.mark.parametrize(
    "reply",
    [
        b"",
        b"{}\n",
        b"...",
        ALLOW[:5],
        ALLOW[:-1],
        b"?" + ALLOW,
        *(b"=" + client.frame(v) for v in (0, (0,), (0, "", ""))),
        b"=" + bytes(8),
    ],
)
def test_a_reply_that_is_cut_off_or_of_another_version_is_no_allow(servers, guard, mode, reply):
    flags = ("--judge", guard(DENY), mode)
    with impostor(servers, flags, lambda connection: connection.sendall(reply)) as heard:
        assert servers.run("claude", LS, *flags).stderr == "WHY\n"
    assert heard


def test_a_server_that_only_ever_beats_ends_in_the_fail_mode(servers, guard, tmp_path):
    def beat(connection):
        while connection.send(client.BEAT):
            threading.Event().wait(0.01)

    # The default deadline lets the beats pause for 5 s. test_busy.py times the overtime.
    code = """
from acp_core import hook
from acp_core.warm import client
client._OVERTIME_SECONDS = 0
hook.main("claude")
"""
    # The cold call that follows has no time left, but a quick judge could still get its answer in.
    armed = tmp_path / "armed"
    judge = guard(f"if os.path.exists({str(armed)!r}): time.sleep(600)\nreturn Verdict.allow()")
    flags, program = ("--judge", judge, "--fail-closed"), [sys.executable, "-P", "-c", code]
    with impostor(servers, flags, beat, program=program) as heard:
        armed.touch()
        assert "timed out" in servers.run("claude", LS, *flags, program=program).stderr
    assert heard


def test_the_socket_is_in_a_private_folder_however_long_its_path(servers, guard):
    servers.home = servers.home / ("long" * 40)
    servers.folder = servers.home / "warm"
    servers.served("claude", LS, "--judge", guard())
    assert servers.folder.stat().st_mode & 0o777 == 0o700
    assert [file.suffix for file in servers.folder.iterdir() if file.is_socket()] == [".sock"]


@pytest.mark.parametrize("mode", [0o700, 0o750, 0o707, "link"])
def test_nobody_is_believed_in_a_folder_that_is_not_private(servers, guard, mode):
    flags, real = ("--judge", guard(DENY)), servers.folder.with_name("real")
    with impostor(servers, flags, lambda connection: connection.sendall(ALLOW)) as heard:
        if mode == "link":
            servers.folder.rename(real)
            servers.folder.symlink_to(real)
        else:
            servers.folder.chmod(mode)
        effect = servers.run("claude", LS, *flags).effect
        servers.folder = real if mode == "link" else servers.folder
        servers.folder.chmod(0o700)
    # The first is the control. The docs say that a process of the same user can do this.
    assert (effect, bool(heard)) == (("runs", True) if mode == 0o700 else ("blocked", False))


def as_another_user(check):
    """A hook to which the kernel's word on its peer is another user's id, in `check` alone."""
    code = f"""
import posix, sys
from acp_core import hook
real = posix.geteuid
def geteuid():
    callers = {{sys._getframe(1).f_code.co_name, sys._getframe(2).f_code.co_name}}
    return real() + ({check!r} <= callers)
posix.geteuid = geteuid
hook.main("claude")
"""
    return [sys.executable, "-c", code]


@pytest.mark.parametrize(
    ("check", "is_served"),
    [
        ({"none"}, True),
        ({"is_ours", "_connect"}, False),
        ({"is_ours", "work"}, False),
        ({"open_private", "_connect"}, False),
    ],
)
def test_both_ends_check_the_owner(servers, guard, check, is_served):
    judge = guard("return Verdict.deny(str(loader == os.getpid()))", top="loader = os.getpid()")
    for _ in range(2):
        result = servers.run("claude", LS, "--judge", judge, program=as_another_user(check))
        assert servers.only()
    assert result.stderr == f"{not is_served}\n"


def test_a_caller_cannot_have_the_server_run_another_judge(servers, guard, tmp_path):
    code = """
import os, sys
from acp_core import hook
from acp_core.warm import client
identify, more = client.Call._identify, os.environ["MORE"].split(",")
client.Call._identify = lambda call: identify(call) or sys.argv.extend(more)
if "--judge" in os.environ["MORE"]:
    sys.exit(print(client.Call("claude").answer()))
hook.main("claude")
"""
    call, options = (
        ("claude", LS, "--judge", guard()),
        {"program": [sys.executable, "-P", "-c", code], "cwd": tmp_path},
    )
    servers.served(*call, env={"MORE": "--fail-open"}, **options)
    result = servers.run(*call, env={"MORE": "--judge,exec:/bin/touch marker"}, **options)
    assert (result.stdout, (tmp_path / "marker").exists()) == ("None\n", False)


@pytest.mark.parametrize("killed_by_host", [False, True])
def test_no_judge_outlives_the_deadline(servers, guard, tmp_path, killed_by_host):
    helper = "" if killed_by_host else "os.fork();"
    judge = guard(
        f"if os.path.exists('armed'): {helper} open('began', 'w'); time.sleep(600)\n{DENY}"
    )
    servers.served("claude", LS, "--judge", judge, cwd=tmp_path)
    (tmp_path / "armed").touch()
    data, env = invocation("claude", LS, servers.env())
    (tmp_path / "payload").write_bytes(data)
    began = (tmp_path / "began").exists
    for timeout_ms in deadlines(3000):
        argv = [command("claude"), "--warm", "--judge", judge, f"--hook-timeout-ms={timeout_ms}"]
        with (
            open(tmp_path / "payload") as stdin,
            subprocess.Popen(argv, env=env, cwd=tmp_path, stdin=stdin) as hook,
        ):
            eventually(lambda: began() or hook.poll() is not None)
            hook.kill() if killed_by_host else hook.wait(PATIENCE)
        if began():
            break
    assert began()
    assert len(family(servers, judge)) == 3


def test_a_helper_that_a_judge_leaves_running_holds_neither_the_call_nor_the_server(
    servers, guard, tmp_path
):
    os.mkfifo(tmp_path / "go")
    judge = guard(
        f"if os.path.exists('armed') and not os.fork(): open('go').read(); os._exit(0)\n{DENY}"
    )
    flags = ("--judge", judge, "--warm-idle-ms=1500")
    servers.served("claude", LS, *flags, cwd=tmp_path)
    (tmp_path / "armed").touch()
    assert servers.run("claude", LS, *flags, cwd=tmp_path).stderr == "WHY\n"
    eventually(lambda: not servers.statuses(), "the exit")
    (tmp_path / "go").write_text("")


def test_without_fork_it_runs_cold(servers, guard):
    result = servers.run("claude", LS, "--judge", guard(DENY), program=NO_FORK)
    assert (result.stderr, servers.home.exists()) == ("WHY\n", False)


def test_help_starts_no_server(servers):
    assert "--warm-idle-ms" in servers.run("claude", b"", "--help").stdout
    assert not servers.home.exists()


@pytest.mark.parametrize(
    "env", [{}, {"XDG_DATA_HOME": "/x"}, {"XDG_DATA_HOME": " "}, {"ACP_HOME": "~/a"}]
)
def test_the_clients_own_copies_of_what_it_cannot_import(monkeypatch, env):
    for name, value in {"HOME": "/h", "XDG_DATA_HOME": "", **env}.items():
        monkeypatch.setenv(name, value)
    assert Path(client.folder_in(None)) == Path(data_folder(), "warm")
    assert client.TIMEOUT_MS == DEFAULT_TIMEOUT_MS
    assert client.KEPT_BYTES > MAX_BYTES + 2**16
