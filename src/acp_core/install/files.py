"""Changing a settings file: atomically, through its symbolic links, and with a backup."""

import difflib
import errno
import hashlib
import os
import stat
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from acp_core.home import data_folder
from acp_core.install.errors import SetupError

_MAX_BYTES = 8 * 2**20
_CHANGED = "it changed while it was being edited; run the command again"


def cause_of(error: SetupError | OSError) -> str:
    """Return what went wrong, with the file's name where the error has one."""
    if isinstance(error, SetupError) or not error.strerror:
        return str(error)
    return f"{error.filename}: {error.strerror}" if error.filename else error.strerror


def read(path: Path) -> bytes | None:
    """Return a file's bytes, or None if there is no such file."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise SetupError("not a regular file")
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise SetupError(error.strerror or str(error)) from None
    if len(data) > _MAX_BYTES:
        raise SetupError(f"larger than {_MAX_BYTES // 2**20} MiB")
    return data


@dataclass(frozen=True)
class Change:
    """The bytes of one file before and after an edit. None stands for no file."""

    path: Path
    before: bytes | None
    after: bytes | None
    new_mode: int = 0o644

    def diff(self) -> str:
        """Return the change as a unified diff."""
        old, new = (
            [line.decode(errors="replace") for line in (data or b"").splitlines(True)]
            for data in (self.before, self.after)
        )
        old_name = "/dev/null" if self.before is None else str(self.path)
        new_name = "/dev/null" if self.after is None else str(self.path)
        return "".join(
            line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
            for line in difflib.unified_diff(old, new, old_name, new_name)
        )

    def apply(self) -> None:
        """Make the change atomically."""
        real = self.path.resolve()
        if read(real) != self.before:
            raise SetupError(_CHANGED)
        if self.after is None:
            real.unlink()
        elif self.before is None:
            _write(real, self.after, self.new_mode)
        elif os.access(real, os.W_OK):
            status = real.stat()
            mode = stat.S_IMODE(status.st_mode) | (self.new_mode & 0o111)
            _write(real, self.after, mode, status)
        else:
            raise SetupError("it is read-only")


def overwrite(path: Path, before: bytes, after: bytes) -> None:
    """Change a file in place, for when no temporary file can take its place.

    The new text is first padded with spaces to the old length, so the file is well-formed at each
    step, and a shorter text needs no new space. If a step fails, the old bytes are put back.
    """
    with path.open("r+b", buffering=0) as file:
        if file.read() != before:
            raise SetupError(_CHANGED)
        try:
            file.seek(0)
            if file.write(after.ljust(len(before))) < len(after):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            os.fsync(file.fileno())
            file.truncate(len(after))
        except OSError:
            file.seek(0)
            file.write(before)
            file.truncate(len(before))
            raise


def _write(path: Path, data: bytes, mode: int, owner: os.stat_result | None = None) -> None:
    """Write a file atomically, through a temporary file in the same folder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        if owner and hasattr(os, "chown"):
            with suppress(PermissionError):
                os.chown(temporary, owner.st_uid, owner.st_gid)
        os.chmod(temporary, mode)
        os.replace(temporary, path)
    finally:
        Path(temporary).unlink(missing_ok=True)


class Backup:
    """The copies of a settings file. Settings hold secrets, so the copies lie under ACP_HOME.

    `previous` is the file before our last change, and `original` before our entries went in. If
    there was no file, `absent` holds how many folders above it were missing too.
    """

    def __init__(self, path: Path) -> None:
        self._path = path.resolve()
        digest = hashlib.sha256(os.fsencode(self._path)).hexdigest()[:16]
        self.folder = Path(data_folder(), "backups", f"{digest}-{self._path.name}")

    def original(self) -> bytes | None:
        """Return the file as it was before our entries: empty if absent, None if unknown."""
        try:
            return b"" if self.was_absent() else read(self.folder / "original")
        except SetupError:
            return None

    def was_absent(self) -> bool:
        return os.path.exists(self.folder / "absent")

    def save(self, before: bytes | None, *, is_original: bool) -> None:
        """Keep what the file holds `before` a change. `is_original` if it has no entry of ours."""
        missing = sum(not folder.exists() for folder in self._path.parents)
        for folder in (self.folder.parents[1], self.folder.parent, self.folder):
            folder.mkdir(0o700, parents=True, exist_ok=True)
        if before is not None:
            _write(self.folder / "previous", before, 0o600)
        if is_original:
            self.forget()
            name, data = ("absent", b"%d" % missing) if before is None else ("original", before)
            _write(self.folder / name, data, 0o600)

    def remove_empty_folders(self) -> None:
        """Remove the folders that we made for the file, if they are empty.

        If other guards' own files lie there, the last of them to go removes the folders.
        """
        with suppress(OSError, ValueError):
            made = self._folders_made()
            for other in map(Backup, self._path.parent.iterdir()):
                if other.was_absent() and other._folders_made() < made:
                    _write(other.folder / "absent", b"%d" % made, 0o600)
        with suppress(OSError, ValueError):
            for folder in self._path.parents[: self._folders_made()]:
                folder.rmdir()

    def _folders_made(self) -> int:
        return int((self.folder / "absent").read_bytes())

    def forget(self) -> None:
        """Delete the record of the file as it was before our entries."""
        for name in ("original", "absent"):
            (self.folder / name).unlink(missing_ok=True)
