"""Absolute, lexically normalised paths. Nothing here touches the file system."""

from __future__ import annotations

import posixpath

JS_SPACE = (
    "\t\n\v\f\r \xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)
"""What JavaScript's `trim` removes. Python's `strip` differs, above all in keeping U+FEFF."""
_UNICODE_SPACE = JS_SPACE.replace("\ufeff", "\x85")


def resolve(path: str, cwd: str | None) -> str:
    """Normalise `path`, relative to `cwd` if there is one. `cwd` is a result of this function."""
    if _is_windows(path, cwd):
        return _windows(path, cwd)
    if not cwd and not path:
        return path
    path = posixpath.normpath(posixpath.join(cwd or "", path))
    return path[1:] if path.startswith("//") else path


def cleaned(
    path: str, drops: str = "", trims: bool = False, unescapes: str = "", unquotes: bool = False
) -> str:
    """Return a path as a host changes it before use. The arguments are its `paths` section."""
    for character in drops:
        path = path.replace(character, "")
    if trims:
        path = path.strip(JS_SPACE)
    if unescapes and "\\" in path:
        import re

        path = re.sub(rf"\\+(?=[{re.escape(unescapes)}])", "", path)
        if trims:
            path = path.strip(JS_SPACE)
    return _unquoted(path) if unquotes else path


def _unquoted(path: str) -> str:
    """Return a path without the quotes and white space around it, as Grok CLI 1.0.41 reads it."""
    path = path.strip(_UNICODE_SPACE)
    bare = path.strip("\"'").strip(_UNICODE_SPACE)
    if not (path.startswith(("'", '"')) and path.endswith(path[0])):
        return bare
    # Between quotes, a final \n is taken for the escape of a line break.
    end = len(bare)
    while bare.endswith((r"\n", r"\r", r"\t"), 0, end):
        end -= 2
        while end and bare[end - 1] in _UNICODE_SPACE:
            end -= 1
    return bare[:end]


def at_home(path: str, home: str | None) -> str:
    """Return a path with a leading `~` replaced by `home`, if that is given."""
    return home + path[1:] if home and path[:2] in ("~", "~/") else path


def _has_drive(path: str) -> bool:
    return path[1:2] == ":" and path[0].isascii() and path[0].isalpha()


def _is_windows(path: str, cwd: str | None) -> bool:
    """Return whether a path is to be read as Windows does, going by its form and that of `cwd`."""
    if cwd and (_has_drive(cwd) or cwd.startswith("//")):
        return True
    # On POSIX `C:/../.env` is a relative path that leads back to the working directory.
    if cwd and ".." in path.split("/"):
        return False
    drive = path.removeprefix("/")
    return path.startswith("\\\\") or (_has_drive(drive) and drive[2:3] in ("/", "\\", ""))


def _windows(path: str, cwd: str | None) -> str:
    """Normalise a Windows path, to the form `C:/dir/file`."""
    import ntpath

    path = path.replace("\\", "/")
    if path[:8].upper() in ("//?/UNC/", "//./UNC/"):
        path = "//" + path[8:]
    elif path[:4] in ("//?/", "//./") and _has_drive(path[4:]):
        path = path[4:]
    elif path[:1] == "/" and _has_drive(path[1:]):  # Cursor's /c:/dir
        path = path[1:]
    elif path[:1] == "/" and path[2:3] == "/" and _has_drive(path[1] + ":"):  # Git Bash's /c/dir
        path = f"{path[1]}:{path[2:]}"
    drive, rest = ntpath.splitdrive(ntpath.join(cwd or "", path).replace("\\", "/"))
    # Windows takes `.env.`, `.env ` and `.env::$DATA` for `.env`.
    if rest.upper().endswith("::$DATA"):
        rest = rest[:-7]
    parts = [part.rstrip(". ") or part for part in rest.split("/") if part]
    return (drive.upper() if _has_drive(drive) else drive) + posixpath.normpath(
        "/" + "/".join(parts)
    )
