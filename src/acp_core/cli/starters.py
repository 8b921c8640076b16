"""The starter guards of `acp init`: their files, and the commands that put each to work."""

import os
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple


class Starter(NamedTuple):
    """How to use the starter in `starter/LANGUAGE`. Each command runs in the user's copy."""

    judge: str
    test: str
    build: tuple[str, ...] = ()
    is_program: bool = False
    """A program needs `--effects`, and a copy of the types in `generated/LANGUAGE`."""


_PYTHON = shlex.quote(sys.executable)
STARTERS = {
    "rules": Starter(judge="rules:rules.toml", test="acp policy check rules.toml"),
    "python": Starter(judge="guard.py", test=f"{_PYTHON} -m pytest test_guard.py"),
    "typescript": Starter(
        judge="exec:node dist/guard.js",
        build=("npm install", "npm run build"),
        test="npm test",
        is_program=True,
    ),
    "go": Starter(judge="exec:./guard", build=("go build",), test="go test", is_program=True),
    "rust": Starter(
        judge="exec:target/release/guard",
        build=("cargo build --release",),
        test="cargo test --release",
        is_program=True,
    ),
}

# What pip, or a build in a checkout, leaves beside the sources.
_BUILD_OUTPUT = {"__pycache__", "node_modules", "package-lock.json", "target", "Cargo.lock"}


def files(language: str) -> dict[Path, bytes]:
    """Return the content of each file of a starter, by its path in the user's folder."""
    package = Path(__file__).resolve().parents[1]
    found = _sources_in(package / "cli" / "starter" / language)
    if STARTERS[language].is_program:
        # The wheel holds a copy of the generated types. An editable install runs from the checkout.
        root = package if (package / "generated").is_dir() else package.parents[1]
        for path, content in _sources_in(root / "generated" / language).items():
            found["acp-contract" / path] = content
    return found


def next_commands(language: str, folder: Path) -> list[str]:
    """Return the shell commands that build, test, try and install a starter in `folder`."""
    starter = STARTERS[language]
    commands = []
    if not folder.samefile(os.curdir):
        commands.append(f"cd {shlex.quote(str(folder.absolute()))}")
    if language == "python" and not find_spec("pytest"):
        commands.append(_pytest_installation())
    guard = f"--judge {shlex.quote(starter.judge)}"
    if starter.is_program:
        guard = f"--effects {guard}"
    return [
        *commands,
        *starter.build,
        starter.test,
        f"acp try {guard} --shell 'rm -rf build'",
        # With no name, this guard would take the place of an installed policy.
        f"acp install --name my-guard {guard}",
    ]


def _pytest_installation() -> str:
    """Return the command that adds pytest to our environment. One that uv made has no pip."""
    if find_spec("pip"):
        return f"{_PYTHON} -m pip install pytest"
    return f"uv pip install --python {_PYTHON} pytest"


def _sources_in(folder: Path) -> dict[Path, bytes]:
    """Return the content of each source file below a folder, by its relative path."""
    found: dict[Path, bytes] = {}
    for entry in sorted(folder.iterdir()):
        if entry.name in _BUILD_OUTPUT:
            continue
        if entry.is_dir():
            found |= {entry.name / path: content for path, content in _sources_in(entry).items()}
        else:
            found[Path(entry.name)] = entry.read_bytes()
    return found
