"""The digest of a guard's files and settings, which tells one version of a guard from another.

It leaves out where the files lie, so two machines with the same guard have the same digest.
"""

from __future__ import annotations

import json
import os
import shlex
from hashlib import file_digest, sha256

from acp_core.home import data_folder
from acp_core.judges.files import guard_files
from acp_core.judges.public_name import public_name
from acp_core.judges.spec import (
    ClaudeHookSpec,
    ManifestSpec,
    PolicySpec,
    ProgramSpec,
    PythonSpec,
    RulesSpec,
    ServiceSpec,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_core.judges.spec import Spec
    from acp_core.runtime.settings import Settings

# Every recorded call reads these files, so a larger one counts by its size alone.
_MAX_BYTES = 32 * 2**20
_MAX_FILES = 1000


def guard_digest(settings: Settings) -> str:
    """Return 16 hex digits that change with a hook's judges, their files and its options.

    The fail mode and the event are left out, since they differ between the entries of one guard.
    So is `--shadow`: a guard is the same before and after it starts to enforce.
    """
    folder = data_folder(settings.home)
    described = {
        "judges": [_described(spec, folder) for spec in settings.specs()],
        "shadow_judges": [_described(spec, folder) for spec in settings.shadow_specs()],
        "effects": settings.effects,
        "lifecycle": settings.lifecycle,
        "may_approve": settings.may_approve,
        "allows_unasked": settings.allows_unasked,
        "timeout_ms": settings.timeout_ms,
    }
    return sha256(json.dumps(described).encode()).hexdigest()[:16]


def manifest_files(spec: ManifestSpec) -> list[str]:
    """Return the files that a manifest reads its rules from."""
    from acp_core.acs.hooks import ManifestJudge

    return ManifestJudge(spec).files()


def _described(spec: Spec, folder: str) -> list[object]:
    """Return a judge's SPEC without its folders, and the name and hash of each of its files."""
    if isinstance(spec, ServiceSpec):  # the rest of a URL may hold a password
        return [public_name(spec)]
    files = [file for path in _paths(spec, folder) for file in _files_below(path)][:_MAX_FILES]
    hashes = {(os.path.basename(file), _hash_of(file)) for file in files}
    return [_without_folders(spec), sorted(hashes)]


def _without_folders(spec: Spec) -> list[str]:
    """Return the words of a SPEC, with only the last name of each absolute path."""
    if isinstance(spec, ManifestSpec):
        options = {name: value for name, value in spec.options.items() if name != "opa_path"}
        return [ManifestSpec.text_for(os.path.basename(spec.file), options)]
    if isinstance(spec, PythonSpec):
        return [public_name(spec), spec.function]
    if not isinstance(spec, ProgramSpec | ClaudeHookSpec):
        return [public_name(spec)]
    try:
        words = shlex.split(spec.command)
    except ValueError:  # loading that judge reports it
        return [spec.command]
    expanded = map(os.path.expanduser, words)
    return [os.path.basename(word) if os.path.isabs(word) else word for word in expanded]


def _paths(spec: Spec, folder: str) -> list[str]:
    """Return the files and folders that decide what a judge answers, apart from a project's own."""
    grammars = os.path.join(folder, "programs.d")
    if isinstance(spec, PolicySpec):
        if spec.only_tampering:
            return []
        file = os.path.expanduser(spec.file or os.path.join(folder, "policy.toml"))
        return [file, os.path.join(os.path.dirname(file), "rules.d"), grammars]
    paths = list(guard_files(spec, manifest_files, {os.curdir}))
    if isinstance(spec, RulesSpec):
        return [*paths, grammars]
    # An interpreter or OPA differs from machine to machine, and is not the guard.
    if isinstance(spec, ProgramSpec) and len(paths) > 1:
        return [path for path in paths if not _is_binary(path)]
    if isinstance(spec, ManifestSpec):
        return [path for path in paths if path != spec.options.get("opa_path")]
    return paths


def _files_below(path: str) -> Iterator[str]:
    """Yield a file, or the files in a folder, without hidden ones and Python's caches."""
    if os.path.isfile(path):
        yield path
    count = 0
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(filter(_counts, folders))
        files = (os.path.join(folder, name) for name in sorted(names) if _counts(name))
        yield from filter(os.path.isfile, files)  # reading a pipe would hang
        count += 1 + len(names)
        if count > _MAX_FILES:
            return


def _counts(name: str) -> bool:
    return name != "__pycache__" and not name.startswith(".")


def _is_binary(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return b"\0" in file.read(1024)
    except OSError:
        return False


def _hash_of(path: str) -> str:
    try:
        if (size := os.path.getsize(path)) > _MAX_BYTES:
            return f"{size} bytes"
        with open(path, "rb") as file:
            return file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"
