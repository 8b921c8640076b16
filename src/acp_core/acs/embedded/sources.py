"""Reading a policy's Rego and data from the files that OPA would read."""

import os
from collections.abc import Iterator
from pathlib import Path

from acp_core.acs.embedded import PolicyError, UnsupportedError
from acp_core.acs.embedded.syntax import Module, parse_module
from acp_core.acs.embedded.values import from_json
from acp_core.acs.results import Json

_YAML = (".yaml", ".yml")
# OPA reads these files of a bundle, and we do not.
_OTHER_BUNDLE_FILES = ("data.yaml", "data.yml", ".signatures.json", "patch.json", "policy.wasm")
_PLAIN_MANIFEST_KEYS = {"revision", "roots", "metadata", "rego_version"}


class Sources:
    """The modules and the data document of one policy."""

    def __init__(self, bundle: str | None, data_paths: list[str]) -> None:
        self.modules: list[Module] = []
        self.data: dict[str, Json] = {}
        if bundle is not None and data_paths:
            raise UnsupportedError("a policy with both a bundle and data")
        try:
            if bundle is not None:
                self._add_bundle(Path(bundle))
            for path in data_paths:
                self._add_path(Path(path))
        except OSError as error:
            raise PolicyError(f"{error.filename}: {error.strerror}") from None

    def _add_path(self, path: Path) -> None:
        if not path.is_dir():
            if path.suffix not in (".rego", ".json"):
                raise UnsupportedError("a file that is neither .rego nor .json", str(path))
            return self._add_file(path, ())
        for file in _files(path):
            if file.suffix in _YAML:
                raise UnsupportedError("data in YAML", str(file))
            if file.suffix in (".rego", ".json"):
                self._add_file(file, file.parent.relative_to(path).parts)

    def _add_bundle(self, folder: Path) -> None:
        if folder.is_file():
            raise UnsupportedError("a bundle that is not a folder", str(folder))
        for file in _files(folder):
            if file.name in _OTHER_BUNDLE_FILES:
                raise UnsupportedError("this file of a bundle", str(file))
            if file.name.endswith(".manifest"):
                manifest = _object_in(file)
                if manifest.keys() - _PLAIN_MANIFEST_KEYS or manifest.get("rego_version", 1) != 1:
                    raise UnsupportedError("a bundle that is not plain Rego v1", str(file))
            if file.name.endswith(".rego") or file.name == "data.json":
                self._add_file(file, file.parent.relative_to(folder).parts)

    def _add_file(self, file: Path, folders: tuple[str, ...]) -> None:
        """Add a module, or put a file's data below the names of its folders."""
        if file.suffix != ".json":
            self.modules.append(parse_module(_text(file), str(file)))
            return
        document = _object_in(file)
        for name in reversed(folders):
            if "." in name or ":" in name:
                raise UnsupportedError("data below a folder with . or : in its name", str(file))
            document = {name: document}
        _merge(self.data, document, file)


def _files(folder: Path) -> Iterator[Path]:
    for name in sorted(os.listdir(folder)):
        path = folder / name
        if path.is_symlink():
            raise UnsupportedError("a symbolic link in a policy's folder", str(path))
        if path.is_dir():
            yield from _files(path)
        else:
            yield path


def _text(file: Path) -> str:
    try:
        return file.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise PolicyError(f"{file} is not UTF-8") from None


def _object_in(file: Path) -> dict[str, Json]:
    try:
        document = from_json(_text(file))
    except ValueError as error:
        raise PolicyError(f"{file} is not JSON: {error}") from None
    if not isinstance(document, dict):
        raise UnsupportedError("a data file that does not hold an object", str(file))
    return document


def _merge(data: dict[str, Json], more: dict[str, Json], file: Path) -> None:
    for key, value in more.items():
        if key not in data:
            data[key] = value
        elif isinstance(data[key], dict) and isinstance(value, dict):
            _merge(data[key], value, file)
        else:
            raise PolicyError(f"{file} sets {key!r}, which another data file has set")
