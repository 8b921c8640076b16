"""The process that the host starts. Even `os` would cost a tenth of its time, so it has `posix`.

It relays stdin and keeps a copy. Unless a whole answer comes back, it judges the call itself.
"""

import _socket
import marshal
import posix
import sys
from select import select
from time import monotonic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

# A worker sends any number of beats, then COLD, or ANSWER and a frame.
BEAT, COLD, ANSWER = b".", b"!", b"="
LENGTH_BYTES = 8
TIMEOUT_MS, KEPT_BYTES = 10_000, 65 * 2**20
_FIRST_BEAT_SECONDS = 1
# A worker that beats keeps the deadline itself, and may then need time for the ledger.
_OVERTIME_SECONDS = 10
_LOADING_FLAGS = "--judge --protect --record --project --warm-idle-ms --installed --home --report"
_LOADING_VARIABLES = (b"ACP_JUDGE", b"ACP_PROTECT", b"ACP_RECORD", b"ACP_WARM_IDLE_MS")
_START_VARIABLES = (b"LANG", b"LC_ALL", b"LC_CTYPE", b"TZ")


def frame(value: "object") -> bytes:
    data = marshal.dumps(value)  # type: ignore[arg-type]
    return len(data).to_bytes(LENGTH_BYTES) + data


def is_ours(connection: _socket.socket) -> bool:
    """Whether the other end is this user. Linux's record and BSD's have the id in one place."""
    level, option = (0, 1)  # LOCAL_PEERCRED
    if sys.platform == "linux":
        level, option = _socket.SOL_SOCKET, _socket.SO_PEERCRED
    record = connection.getsockopt(level, option, 128)
    return int.from_bytes(record[4:8], sys.byteorder) == posix.geteuid()


def folder_in(home: "str | None") -> str:
    """Below the data folder, and not in /tmp, to which an agent's sandbox may let it write."""
    home = home or _variable(b"ACP_HOME")
    if not home and sys.platform == "darwin":
        home = "~/Library/Application Support/acp"
    home = home or (_variable(b"XDG_DATA_HOME").strip() or "~/.local/share") + "/acp"
    if home.startswith("~/"):
        home = (_variable(b"HOME") or __import__("os").path.expanduser("~")) + home[1:]
    return home + "/warm"


def open_private(folder: str) -> int:
    descriptor = posix.open(folder, posix.O_RDONLY | posix.O_DIRECTORY | posix.O_NOFOLLOW)
    status = posix.fstat(descriptor)
    if status.st_uid != posix.geteuid() or status.st_mode & 0o077:
        posix.close(descriptor)
        raise PermissionError(13, "it is not private to this user", folder)
    return descriptor


def open_here() -> int:
    return posix.open(".", getattr(posix, "O_PATH", posix.O_RDONLY))


def surroundings() -> "list[str]":
    """A container that shares this home folder sees other files, and needs a server of its own."""
    try:
        spaces = [posix.readlink(f"/proc/self/ns/{kind}") for kind in ("mnt", "net", "pid")]
    except OSError:
        spaces = []
    return [posix.uname().nodename, *spaces]


def _variable(name: bytes) -> str:
    return posix.environ.get(name, b"").decode(sys.getfilesystemencoding(), "surrogateescape")


def _values(flag: str) -> "list[str]":
    words = [*sys.argv[1:], ""]
    return [
        word.partition("=")[2] or (words[at + 1] if words[at + 1][:2] != "--" else "") or "1"
        for at, word in enumerate(words)
        if word.startswith(flag) and word.partition("=")[0] == flag
    ]


class Call:
    def __init__(self, agent: str) -> None:
        self.agent, self.started = agent, monotonic()
        self.taken: list[bytes] = []
        """What has been read from stdin."""
        self.is_stuck, self.wants_help = False, "--help" in sys.argv or "-h" in sys.argv
        self.folder = folder_in([None, *_values("--home")][-1])
        installed = "--installed" in sys.argv
        given = _values("--hook-timeout-ms") or [
            _variable(b"ACP_HOOK_TIMEOUT_MS") * (not installed)
        ]
        timeout_ms = int(given[-1][:7]) if given[-1].isdecimal() else 0
        self.patience = (timeout_ms or TIMEOUT_MS) / 2000
        """The longest silence. It leaves half of the deadline for a cold call."""
        variables = _START_VARIABLES + (() if installed else _LOADING_VARIABLES)
        self._loading = [*map(_values, _LOADING_FLAGS.split()), *map(_variable, variables)]
        self.identity = self.name = ""

    def _identify(self) -> None:
        """Calls share a server if they would load the same things in the same way."""
        specs = [spec for spec in (*_values("--judge"), _variable(b"ACP_JUDGE")) if ".py" in spec]
        relative = any(spec[0] not in "/~" and spec[:5] != "exec:" for spec in specs)
        here = posix.getcwd() if relative else ""
        for marker in _values("--project")[-1:]:
            while here and not posix.access(f"{here}/{marker}", posix.F_OK):
                here = here.rpartition("/")[0]
        python = (sys.executable, sys.path, tuple(sys.flags), __file__)
        user = (posix.getegid(), posix.getgroups())
        self.identity = ascii((self._loading, here, python, user, surroundings()))
        self.name = f"{int.from_bytes(self.identity.encode()) % (2**64 - 59):016x}"

    def answer(self) -> "tuple[int, bytes, bytes] | None":
        """The exit code, stdout and stderr. None, or an error, if there is no whole answer."""
        for descriptor in (0, 1, 2):  # if one is closed, ours would take its number
            posix.fstat(descriptor)
        self._identify()
        here, connection = open_here(), _socket.socket(_socket.AF_UNIX)
        try:
            connection.setblocking(False)
            self._connect(connection, here)
            posix.umask(umask := posix.umask(0o077))
            request = (self.identity, self.agent, sys.argv, posix.environ, umask, self.patience)
            data = frame(request)
            rights = (_socket.SOL_SOCKET, _socket.SCM_RIGHTS, here.to_bytes(4, sys.byteorder))
            return self._relay(connection, data[connection.sendmsg([data], [rights]) :])
        finally:
            connection.close()
            posix.close(here)

    def _connect(self, connection: _socket.socket, here: int) -> None:
        """From within the folder, since a socket's path may have only about 100 bytes."""
        folder = open_private(self.folder)
        try:
            posix.fchdir(folder)
            connection.connect(f"{self.name}.sock")
        finally:
            posix.close(folder)
            posix.fchdir(here)
        if not is_ours(connection):
            raise PermissionError

    def _relay(
        self, connection: _socket.socket, unsent: bytes
    ) -> "tuple[int, bytes, bytes] | None":
        reply, size, reads, peer = bytearray(), 0, True, connection.fileno()
        until = monotonic() + min(self.patience, _FIRST_BEAT_SECONDS)
        last = self.started + 2 * self.patience + _OVERTIME_SECONDS
        while True:
            wait = min(until, last) - monotonic()
            sources = [peer, 0] if reads and not unsent else [peer]
            ready, free, _ = select(sources, [peer] * bool(unsent), [], max(wait, 0))
            if peer in ready:
                chunk, until = connection.recv(1 << 16), monotonic() + self.patience
                reply += chunk if reply else chunk.lstrip(BEAT)
                if not chunk or reply[:1] not in (b"", ANSWER):
                    return None
                start = 1 + LENGTH_BYTES
                if len(reply) >= start + int.from_bytes(reply[1:start]):
                    code, out, err = marshal.loads(memoryview(reply)[start:])
                    return code + 0, out + b"", err + b""  # any other type raises
            if monotonic() > last or (wait <= 0 and peer not in ready):
                self.is_stuck = True
                return None
            try:
                if 0 in ready:
                    unsent = posix.read(0, 1 << 16)
                    size, reads = size + len(unsent), bool(unsent)
                    self.taken += [unsent] * (size <= KEPT_BYTES)
                    if not reads:
                        connection.shutdown(_socket.SHUT_WR)
                if unsent and (free or 0 in ready):
                    unsent = unsent[connection.send(unsent) :]
            except BlockingIOError:
                continue
            except ConnectionError:  # it has stopped reading, and its answer may be waiting
                unsent, reads = b"", False


def main(agent: str) -> "NoReturn":
    call = Call(agent)
    try:
        answer = None if call.wants_help else call.answer()
    except Exception:
        answer = None
    if answer is None:
        if sys.flags.no_site and "site" not in sys.modules:
            __import__("site").main()
        from acp_core.warm.fallback import judge_here

        judge_here(call)
    for descriptor in (1, 2):
        _write(descriptor, answer[1] if descriptor == 1 else answer[2])
    posix._exit(answer[0])


def _write(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[posix.write(descriptor, rest) :]
        except BlockingIOError:
            select([], [descriptor], [])
        except OSError:
            return  # the other stream and the exit code can still carry a deny
