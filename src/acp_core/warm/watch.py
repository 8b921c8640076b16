"""What loading the judges depended on, so that a change to any of it is seen on the next call."""

from __future__ import annotations

import os
import sys
import time
from contextlib import contextmanager

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    Probe = Callable[[str], tuple[int, ...] | None]

# Longer than a tick of the clock that stamps files.
_TICK_SECONDS = 0.02
_STANDARD = os.path.dirname(os.__file__) + os.sep
_OUTSIDE = {
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.posix_spawn"), "runs a program"),
    "os.fork": "forks",
    "os.chdir": "changes its directory",
    "socket.connect": "opens a connection",
    "sqlite3.connect": "opens a database",
}


class UnshareableError(BaseException):
    """A guard must be loaded by each call. The message completes "at import, it ..."."""


def _content(path: str) -> tuple[int, ...] | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino


def _presence(path: str) -> tuple[int, ...] | None:
    found = _content(path)
    return found and found[-1:]


def _names(folder: str) -> set[str] | None:
    try:
        return set(os.listdir(folder)) - {"__pycache__"}
    except (OSError, ValueError):
        return None


class Watch:
    def __init__(self) -> None:
        time.sleep(_TICK_SECONDS)
        self._started = time.time_ns()
        self._seen: dict[tuple[str, Probe], tuple[int, ...] | None] = {}
        self._listed: dict[str, set[str] | None] = {}
        self._environment = dict(os.environb)
        self._variables: set[bytes] = set()
        self._reads_all_variables = self._is_on = False
        self._directory: str | None = None
        self._written: dict[bytes, bytes | None] = {}
        self.obstacle: str | None = None
        """What a guard did at import that cannot be watched."""

    def add(self, path: str, probe: Probe = _content) -> None:
        """Call it before the file is read. The standard library changes with the interpreter."""
        is_standard = path.startswith(_STANDARD) and "-packages" not in path
        if (path, probe) not in self._seen and not is_standard and "__pycache__" not in path:
            self._seen[path, probe] = probe(path)

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Note the files, the variables and the directory that the block reads."""
        plain: Any = type(os.environ)
        watch, getcwd = self, os.getcwd
        originals = {name: getattr(os, name) for name in ("stat", "lstat", "access", "getcwd")}

        class Watched(plain):  # type: ignore[misc]
            def __getitem__(self, key: Any) -> Any:
                watch._variables.add(os.fsencode(key))
                return super().__getitem__(key)

            def __setitem__(self, key: Any, value: Any) -> None:
                super().__setitem__(key, value)
                watch._written[os.fsencode(key)] = os.fsencode(value)

            def __delitem__(self, key: Any) -> None:
                super().__delitem__(key)
                watch._written[os.fsencode(key)] = None

            def __iter__(self) -> Any:
                watch._reads_all_variables = True
                return super().__iter__()

        def noted(probe: Callable[..., object]) -> Callable[..., object]:
            def probing(path: Any, *more: Any, **how: Any) -> object:
                self._note(path, _presence)
                return probe(path, *more, **how)

            for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
                able.update([probing] * (probe in able))  # shutil looks there when it is imported
            return probing

        def noted_getcwd() -> str:
            self._directory = getcwd()
            return self._directory

        sys.addaudithook(self._audit)
        os.environ.__class__ = os.environb.__class__ = Watched
        vars(os).update(
            {name: noted(each) for name, each in originals.items()}, getcwd=noted_getcwd
        )
        self._is_on = True
        try:
            yield
        finally:
            self._is_on = False
            vars(os).update(originals)
            os.environ.__class__ = os.environb.__class__ = plain

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self._is_on:
            return
        if event == "open":
            flags = arguments[2]
            if flags & os.O_ACCMODE == os.O_RDONLY:
                self._note(arguments[0], _content)
            elif flags & os.O_APPEND:  # a log, which may be rotated
                self._note(arguments[0], _presence)
            elif ".pyc" not in str(arguments[0]) and not isinstance(arguments[0], int):
                self._refuse("writes a file")
        elif event in ("os.listdir", "os.scandir"):
            self._note("." if arguments[0] is None else arguments[0], _content, lists=True)
        elif event in _OUTSIDE:
            self._refuse(_OUTSIDE[event])

    def _refuse(self, action: str) -> None:
        """Before it happens: this load is no call's. The note outlasts a bare `except`."""
        self.obstacle = self.obstacle or action
        raise UnshareableError(self.obstacle)

    def _note(self, path: Any, probe: Probe, *, lists: bool = False) -> None:
        if not self._is_on or isinstance(path, int):
            return
        name, self._is_on = os.fsdecode(path), False  # our own look is not the guard's
        try:
            self.add(name, probe)
            if lists and name not in self._listed:
                self._listed[name] = _names(name)
        finally:
            self._is_on = True

    def settle(self) -> None:
        """Call it when all is loaded."""
        files = (getattr(module, "__dict__", {}).get("__file__") for module in sys.modules.values())
        for path in (*files, *sys.path, sys.executable):
            if isinstance(path, str):
                self.add(path)
        now = time.time_ns()
        for (path, probe), found in self._seen.items():
            # It changed while we loaded, so we may hold either text.
            if found and probe is _content and self._started <= found[0] <= now:
                self._seen[path, probe] = found if os.path.isdir(path) else ()

    def files_changed(self, folder: str) -> bool:
        """A relative path starts at `folder`. Of a folder that was listed, only the names count."""
        for (name, probe), found in self._seen.items():
            path = name if name[:1] == "/" else os.path.join(folder, name)
            if probe(path) != found and self._listed.get(name, ()) != _names(path):
                return True
        return False

    def fits(self, environment: dict[bytes, bytes], folder: str) -> bool:
        """Whether a guard would have read the same in this call's environment and directory."""
        if self._reads_all_variables and environment != self._environment:
            return False
        same = (environment.get(name) == self._environment.get(name) for name in self._variables)
        return all(same) and (
            self._directory is None or self._directory == os.path.realpath(folder)
        )

    def with_writes(self, environment: dict[bytes, bytes]) -> dict[bytes, bytes]:
        """With what the guards set at import."""
        merged = {**environment, **self._written}
        return {name: value for name, value in merged.items() if value is not None}
