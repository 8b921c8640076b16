"""The process that the host starts: it relays the call to a warm server, and the answer back.

The client keeps a copy of stdin, so that `acp_core.hook` can judge the call if no whole answer
comes back. The launcher runs this file alone. Importing `os` would add about 10% to the time of a
call, so it uses `posix`.
"""

import _socket
import marshal
import posix
import select
import sys
from time import monotonic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    Answer = tuple[int, bytes, bytes]
    """The exit code, stdout and stderr."""

# A worker sends WORKER and its process id, any number of beats, then COLD, or ANSWER and a frame.
# A beat is a byte that says that the worker is still alive.
# LONGER, among the beats, says that this call has a later deadline, as the end of a turn does.
WORKER, BEAT, LONGER, COLD, ANSWER = b"@", b".", b"+", b"!", b"="
LENGTH_BYTES, STATUS_BYTES = 8, 1 << 16
TIMEOUT_MS = 10_000
# Just over the limit on a payload, so that a cold call sees a larger one and refuses it.
KEPT_BYTES = 65 * 2**20
# Raise it when a request or a reply changes: a server of the release before may still be running.
_PROTOCOL = 3
# How often a client looks for the server's progress within its `patience`.
_LOOKS = 20
# A worker that beats keeps the deadline itself, and may then need time for the ledger.
_OVERTIME_SECONDS = 10
# The flags and variables that change what a server loads, and so choose the server.
_LOADING_FLAGS = (
    "--judge",
    "--shadow-judge",
    "--protect",
    "--effects",
    "--record",
    "--shadow",
    "--project",
    "--warm-idle-ms",
    "--installed",
    "--name",
    "--home",
    "--report",
)
_LOADING_VARIABLES = (
    b"ACP_JUDGE",
    b"ACP_PROTECT",
    b"ACP_EFFECTS",
    b"ACP_RECORD",
    b"ACP_WARM_IDLE_MS",
)
_START_VARIABLES = (b"LANG", b"LC_ALL", b"LC_CTYPE", b"TZ")


def wait_for(events: "dict[int, int]", seconds: "float | None") -> "dict[int, int]":
    """Wait for poll events, given by descriptor, and return those that happened.

    `select.select` will not do: it refuses a descriptor above 1023, and a host may leave us many.
    """
    poller = select.poll()
    for descriptor, wanted in events.items():
        poller.register(descriptor, wanted)
    return dict(poller.poll(None if seconds is None else max(seconds, 0) * 1000))


def frame(value: "object") -> bytes:
    """Serialise a value, with its length in front."""
    data = marshal.dumps(value)  # type: ignore[arg-type]
    return len(data).to_bytes(LENGTH_BYTES) + data


def is_ours(connection: _socket.socket) -> bool:
    """Return whether the other end is this user. Linux and BSD put the id at the same offset."""
    level, option = (0, 1)  # LOCAL_PEERCRED
    if sys.platform == "linux":
        level, option = _socket.SOL_SOCKET, _socket.SO_PEERCRED
    record = connection.getsockopt(level, option, 128)
    return int.from_bytes(record[4:8], sys.byteorder) == posix.geteuid()


def folder_in(home: "str | None") -> str:
    """Return the folder of the sockets. It is not in /tmp, where a sandboxed agent may write."""
    home = home or _variable(b"ACP_HOME")
    if not home and sys.platform == "darwin":
        home = "~/Library/Application Support/acp"
    home = home or (_variable(b"XDG_DATA_HOME").strip() or "~/.local/share") + "/acp"
    if home.startswith("~/"):
        home = (_variable(b"HOME") or _home_of_account()) + home[1:]
    return home + "/warm"


def _home_of_account() -> str:
    import os

    return os.path.expanduser("~")


def open_private(folder: str) -> int:
    """Open a folder. Raises `OSError` if it is a link, or if another user has access to it."""
    descriptor = posix.open(folder, posix.O_RDONLY | posix.O_DIRECTORY | posix.O_NOFOLLOW)
    status = posix.fstat(descriptor)
    if status.st_uid != posix.geteuid() or status.st_mode & 0o077:
        posix.close(descriptor)
        raise PermissionError(13, "it is not private to this user", folder)
    return descriptor


def open_here() -> int:
    """Return a descriptor for the working directory."""
    return posix.open(".", getattr(posix, "O_PATH", posix.O_RDONLY))


def surroundings() -> "list[str]":
    """Identify this machine and container. Each that shares a home folder needs its own server."""
    try:
        spaces = [posix.readlink(f"/proc/self/ns/{kind}") for kind in ("mnt", "net", "pid")]
    except OSError:
        spaces = []
    return [posix.uname().nodename, *spaces]


def _variable(name: bytes) -> str:
    return posix.environ.get(name, b"").decode(sys.getfilesystemencoding(), "surrogateescape")


def _values(flag: str) -> "list[str]":
    """Return the value of each use of a flag on the command line: "1" if it is given none."""
    words, values = [*sys.argv[1:], ""], []
    for at, word in enumerate(words):
        if not word.startswith(flag):  # the cheap test first, since every call pays for this
            continue
        name, _, value = word.partition("=")
        if name != flag:
            continue
        if not value and not words[at + 1].startswith("--"):
            value = words[at + 1]
        values.append(value or "1")
    return values


class Watchdog:
    """Tells a busy server from a stuck one, for a client that is waiting for its answer.

    A call waits in the server's queue until a worker takes it. Until then the sign of life is a
    change in the server's status, which counts the calls taken and answered. From then on it is
    the worker's beat.
    """

    def __init__(self, started: float, patience: float, now: float) -> None:
        self._patience, self._deadline = patience, started + 2 * patience
        self._last_sign = now
        self._is_queued = True
        self.status: bytes | None = None
        """The server's status when the present silence began."""

    def hear(self, now: float) -> None:
        """Note that a worker has sent something."""
        self._last_sign, self._is_queued, self.status = now, False, None

    def see(self, status: bytes, now: float) -> None:
        """Note the server's status, during a silence."""
        if self.status is None:
            self.status = status
        elif self._is_queued and status != self.status:
            self._last_sign, self.status = now, status

    def is_stuck(self, now: float) -> bool:
        """Return whether the server has given no sign of life for too long."""
        return now - self._last_sign > self._patience

    def is_late(self, now: float) -> bool:
        """Return whether the deadline has passed. A call that is no longer queued gets overtime."""
        return now > self._deadline + (0 if self._is_queued else _OVERTIME_SECONDS)


class Call:
    """One call of a hook with `--warm`."""

    def __init__(self, agent: str) -> None:
        self.agent, self.started = agent, monotonic()
        self.stdin_chunks: list[bytes] = []
        """What has been read from stdin."""
        self.wants_help = "--help" in sys.argv or "-h" in sys.argv
        self.folder = folder_in([None, *_values("--home")][-1])
        timeouts, variables = _values("--hook-timeout-ms"), [*_START_VARIABLES]
        if "--installed" not in sys.argv:
            timeouts.insert(0, _variable(b"ACP_HOOK_TIMEOUT_MS"))
            variables += _LOADING_VARIABLES
        # Seven digits hold any valid timeout, and keep a huge one from overflowing a wait.
        timeout_ms = int(timeouts[-1][:7]) if timeouts and timeouts[-1].isdecimal() else 0
        self.patience = (timeout_ms or TIMEOUT_MS) / 1000 / 2
        """The longest wait for a sign of life. It leaves half of the deadline for a cold call."""
        self._loading = [*map(_values, _LOADING_FLAGS), *map(_variable, variables)]
        self.identity = self.name = ""
        self.stuck_status: bytes | None = None
        """Set if the call met silence. A server that still has this status is stuck."""
        self.stuck_worker = 0
        """The process id of a worker that took the call and fell silent."""
        self._asked: tuple[int, int] | None = None
        self._stdin_bytes = 0

    def _identify(self) -> None:
        """Name the server. Calls share one if they would load the same things in the same way."""
        judges = (*_values("--judge"), *_values("--shadow-judge"), _variable(b"ACP_JUDGE"))
        specs = [spec for spec in judges if ".py" in spec]
        relative = any(not spec.startswith(("/", "~", "exec:", "claude-hook:")) for spec in specs)
        here = posix.getcwd() if relative else ""
        for marker in _values("--project")[-1:]:
            while here and not posix.access(f"{here}/{marker}", posix.F_OK):
                here = here.rpartition("/")[0]
        python = (sys.executable, sys.path, tuple(sys.flags), __file__)
        user = (posix.getegid(), posix.getgroups())
        self.identity = ascii((_PROTOCOL, self._loading, here, python, user, surroundings()))
        # A hash that needs no hashlib: the remainder by the largest prime of 64 bits.
        self.name = f"{int.from_bytes(self.identity.encode()) % (2**64 - 59):016x}"

    def answer(self) -> "Answer | None":
        """Ask the server. Returns None, or raises, if there is no whole answer.

        It can be called again for the server's successor, but asks no server twice.
        """
        for descriptor in (0, 1, 2):  # if one is closed, ours would take its number
            posix.fstat(descriptor)
        if not self.name:
            self._identify()
        here, connection = open_here(), _socket.socket(_socket.AF_UNIX)
        try:
            connection.setblocking(False)
            if not self._connect(connection, here):
                return None
            posix.umask(umask := posix.umask(0o077))
            caller = (self.identity, self.agent, sys.argv, posix.environ, umask)
            data = b"".join([frame((*caller, self.patience, self.started)), *self.stdin_chunks])
            rights = (_socket.SOL_SOCKET, _socket.SCM_RIGHTS, here.to_bytes(4, sys.byteorder))
            sent = connection.sendmsg([data], [rights])
            return self._relay(connection, memoryview(data)[sent:])
        finally:
            connection.close()
            posix.close(here)

    def _connect(self, connection: _socket.socket, here: int) -> bool:
        """Connect to the server. Returns False if this call has asked that server before."""
        folder, file = open_private(self.folder), f"{self.name}.sock"
        try:
            posix.fchdir(folder)  # since a socket's path may have only about 100 bytes
            status = posix.stat(file)
            server = (status.st_ino, status.st_mtime_ns)
            if server == self._asked:
                return False
            connection.connect(file)
            self._asked = server
        finally:
            posix.close(folder)
            posix.fchdir(here)
        if not is_ours(connection):
            raise PermissionError
        return True

    def _relay(self, connection: _socket.socket, unsent: memoryview) -> "Answer | None":
        """Send `unsent` and then the rest of stdin, while waiting for the reply."""
        reply, reads, peer = _Reply(), True, connection.fileno()
        watchdog = Watchdog(self.started, self.patience, monotonic())
        while True:
            events = {peer: select.POLLIN}
            if unsent:
                events[peer] |= select.POLLOUT
            elif reads:
                events[0] = select.POLLIN
            ready = wait_for(events, self.patience / _LOOKS)
            now = monotonic()
            if ready.get(peer, 0) & ~select.POLLOUT:
                watchdog.hear(now)
                if reply.add(connection.recv(1 << 16)):
                    return reply.answer()
            elif not ready:
                watchdog.see(self._server_status(), now)
                if watchdog.is_stuck(now):
                    self.stuck_status, self.stuck_worker = watchdog.status, reply.worker
                    return None
            if watchdog.is_late(now) and not reply.takes_longer:
                self.stuck_worker = reply.worker
                return None
            try:
                if 0 in ready:
                    unsent = memoryview(self._read_stdin())
                    if not unsent:
                        reads = False
                        connection.shutdown(_socket.SHUT_WR)
                if unsent:
                    unsent = unsent[connection.send(unsent) :]
            except BlockingIOError:
                continue
            except ConnectionError:  # the worker has stopped reading, and its answer may be waiting
                unsent, reads = memoryview(b""), False

    def _read_stdin(self) -> bytes:
        """Read a chunk of stdin, and keep a copy in case the call has to run cold."""
        chunk = posix.read(0, 1 << 16)
        self._stdin_bytes += len(chunk)
        if chunk and self._stdin_bytes <= KEPT_BYTES:
            self.stdin_chunks.append(chunk)
        return chunk

    def _server_status(self) -> bytes:
        """Return what the server has written in its lock file, unparsed."""
        try:
            descriptor = posix.open(f"{self.folder}/{self.name}.lock", posix.O_RDONLY)
        except OSError:
            return b""
        try:
            return posix.read(descriptor, STATUS_BYTES)
        finally:
            posix.close(descriptor)


class _Reply:
    """What a worker has sent so far."""

    def __init__(self) -> None:
        self._data = bytearray()
        self.worker = 0
        """The worker's process id, once it has taken the call."""
        self.takes_longer = False

    def add(self, chunk: bytes) -> bool:
        """Take in a chunk, and return whether the reply has ended."""
        if not chunk:
            return True
        if not self._data:
            if chunk.startswith(WORKER):
                self.worker = int.from_bytes(chunk[1 : 1 + LENGTH_BYTES])
                chunk = chunk[1 + LENGTH_BYTES :]
            if chunk.lstrip(BEAT).startswith(LONGER):
                self.takes_longer = True
            chunk = chunk.lstrip(BEAT + LONGER)
        self._data += chunk
        return self._data[:1] not in (b"", ANSWER) or self._is_whole_answer()

    def _is_whole_answer(self) -> bool:
        length = int.from_bytes(self._data[1 : 1 + LENGTH_BYTES])
        return self._data.startswith(ANSWER) and len(self._data) >= 1 + LENGTH_BYTES + length

    def answer(self) -> "Answer | None":
        """Return the answer, or None unless it is whole and well formed."""
        if not self._is_whole_answer():
            return None
        code, out, err = marshal.loads(memoryview(self._data)[1 + LENGTH_BYTES :])
        if (type(code), type(out), type(err)) != (int, bytes, bytes):
            return None
        return code, out, err


def exit_if_answered(agent: str) -> Call:
    """Ask the server, deliver its answer and end the process. Return the call if that fails."""
    call = Call(agent)
    try:
        answer = None if call.wants_help else call.answer()
    except Exception:
        answer = None
    if answer is not None:
        deliver(answer)
    if sys.flags.no_site and "site" not in sys.modules:  # the rest of our package is needed now
        import site

        site.main()
    return call


def deliver(answer: "Answer") -> "NoReturn":
    """Write a server's answer to the host, and end the process with its exit code."""
    code, out, err = answer
    _write(1, out)
    _write(2, err)
    posix._exit(code)


def _write(descriptor: int, data: bytes) -> None:
    """Write all of `data` to one of the host's streams, unless that has closed."""
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[posix.write(descriptor, rest) :]
        except BlockingIOError:
            wait_for({descriptor: select.POLLOUT}, None)
        except OSError:
            return  # the other stream and the exit code can still carry a deny
