"""Python judges: `guard.py`, `guard.py:name` and `package.module:name`."""

from __future__ import annotations

import os
import sys
from importlib.machinery import PathFinder, SourceFileLoader
from time import time
from types import ModuleType

from acp_core.judges import JudgeError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import Any

    from acp_core.judges import Judge
    from acp_core.judges.spec import PythonSpec

# By the ending of a file's name: how that kind of file is named as a judge.
_OTHER_FORMS = {
    ".toml": "it is not Python. Name the policy's settings as policy:FILE.toml, and rules as "
    "rules:FILE.toml",
    ".rego": "it is not Python. Rego needs a manifest, named as acs:FILE",
    **dict.fromkeys((".yaml", ".yml", ".json"), "it is not Python. Name a manifest as acs:FILE"),
    **dict.fromkeys(
        (".js", ".mjs", ".cjs", ".ts", ".sh", ".jq", ".rb", ".ps1", ".exe"),
        "it is not Python. Name a program as exec:COMMAND",
    ),
}


class _SettledLoader(SourceFileLoader):
    """A loader that caches no bytecode for a file that was edited in the last two seconds.

    Bytecode is matched to its source by the second, so a fresh file's could outlive an edit.
    """

    def set_data(self, *arguments: Any, **more: Any) -> None:
        if time() - os.stat(self.path).st_mtime > 2:
            super().set_data(*arguments, **more)


class _Neighbours:
    """Finds the modules beside a guard file, after every other place has been tried.

    The folder stays off `sys.path`: it may be the project, which must not shadow anything.
    """

    def __init__(self) -> None:
        self._folder = ""
        self._found: set[str] = set()

    def move_to(self, folder: str) -> None:
        """Look in this folder from now on, and forget the modules of the one before."""
        if self not in sys.meta_path:
            sys.meta_path.append(self)
        if folder != self._folder:
            # Two guards may each have a rules.py.
            for name in [name for name in sys.modules if name.partition(".")[0] in self._found]:
                del sys.modules[name]
            self._folder, self._found = folder, set()

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, [self._folder]) if path is None else None
        if spec is not None:
            self._found.add(name)
            if isinstance(spec.loader, SourceFileLoader):
                spec.loader = _SettledLoader(name, spec.loader.path)
        return spec


_NEIGHBOURS = _Neighbours()


def use_neighbours_of(path: str) -> None:
    """Have imports find the modules beside a guard file."""
    _NEIGHBOURS.move_to(os.path.dirname(path))


def load(spec: PythonSpec, path: str | None = None) -> Judge:
    """Import a SPEC's file or module, and return its function.

    `path` is the SPEC's `resolved_source`, if the caller has that already.
    """
    try:
        if spec.is_file:
            module = _run_file(path or spec.resolved_source())
        else:
            # import_module would add frames to a traceback, where they would pass for the guard's.
            module = __import__(spec.source, fromlist=[spec.function])
        judge: Judge | None = getattr(module, spec.function, None)
        if not callable(judge):
            raise JudgeError(f"{spec.source} has no function named {spec.function}")
    except (JudgeError, ImportError, SyntaxError, NameError):
        if advice := _not_meant_as_python(spec):
            raise JudgeError(advice) from None
        raise
    return judge


def _not_meant_as_python(spec: PythonSpec) -> str | None:
    """Return how to write a SPEC that was taken for Python only because it fits no other form."""
    if spec.is_misspelt_policy:
        return "the policy's settings must be a TOML file, named as policy:FILE.toml"
    if spec.source == "rules" and spec.text != spec.source and _has_no_code("rules"):
        return f"there is no such Python function. Name a folder of rules as rules:./{spec.function}"
    return _OTHER_FORMS.get(os.path.splitext(spec.source)[1].lower())


def _has_no_code(module: str) -> bool:
    """Return whether there is no module of this name, or only a folder that passes for one."""
    found = PathFinder.find_spec(module)
    return found is None or found.origin is None


def _run_file(path: str) -> ModuleType:
    """Run a guard file as a new module. Cached bytecode could outlive an edit, so none is used."""
    try:
        with open(path, "rb") as file:
            source = file.read()
    except OSError as error:
        raise JudgeError(f"{path}: {error.strerror}") from None
    use_neighbours_of(path)
    module = ModuleType("acp_guard_" + os.path.basename(path).partition(".")[0])
    module.__file__ = path
    sys.modules[module.__name__] = module
    exec(compile(source, path, "exec", dont_inherit=True), module.__dict__)
    return module
