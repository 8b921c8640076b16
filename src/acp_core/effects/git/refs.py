"""The names of a repository's branches and tags, read from its files."""

from __future__ import annotations

import os

from acp_core.effects.git.config import UnreadableError, read_file
from acp_core.effects.git.layout import common_folder

_MAX_LOOSE = 20_000


def ref_names(folder: str) -> set[str]:
    """Return the full name of each ref, such as `refs/heads/main`, given a git folder."""
    common = common_folder(folder)
    if os.path.isdir(f"{common}/reftable"):
        raise UnreadableError("the refs are in a reftable")
    names: set[str] = set()
    for count, (above, _, files) in enumerate(os.walk(f"{common}/refs")):
        start = os.path.relpath(above, common).replace(os.sep, "/")
        names.update(f"{start}/{name}" for name in files if not name.endswith(".lock"))
        if count + len(names) > _MAX_LOOSE:
            raise UnreadableError(f"there are more than {_MAX_LOOSE:,} refs")
    for line in (read_file(f"{common}/packed-refs") or "").split("\n"):
        if not line.startswith("#") and " " in line:
            names.add(line.partition(" ")[2].strip())
    return names


def is_branch(name: str, folder: str) -> bool:
    """Return whether a name is surely that of a branch, here or as last fetched from `origin`."""
    try:
        names = ref_names(folder)
    except UnreadableError:
        return False
    return f"refs/heads/{name}" in names or f"refs/remotes/origin/{name}" in names
