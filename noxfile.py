"""Plain `nox` runs every check that needs only Python. The tools are pinned in pyproject.toml.

The sessions that check the checkout share one environment, so that each tool is installed once.
Those that check the wheel (smoke, windows, live and bench) have one each.
"""

import os
import shutil
import sys
from pathlib import Path

import nox

nox.options.default_venv_backend = "venv"
nox.options.reuse_venv = "yes"
nox.options.error_on_missing_interpreters = True
nox.options.download_python = "never"

_PROJECT = nox.project.load_toml("pyproject.toml")
_NEWEST_PYTHON = nox.project.python_versions(_PROJECT)[-1]
# The folders under tests/ that have a session of their own.
_APART = (
    "typecheck",
    "schema",
    "acs",
    "otlp",
    "languages",
    "live",
    "powershell",
    "smoke",
    "windows",
)
_CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
_IN_PARALLEL = ("-n", str(_CORES), "--dist=worksteal")
# A third of the main suite's time is spent waiting for deadlines, so it gets extra workers.
_WITH_EXTRA_WORKERS = ("-n", str(_CORES + 2), "--dist=worksteal")


class SharedEnvironment:
    """A virtual environment of the Python that runs nox, with the checkout installed in it."""

    def __init__(self) -> None:
        self._folder = Path(f".nox/shared-{sys.version_info[0]}.{sys.version_info[1]}").absolute()
        self._programs = self._folder / ("Scripts" if os.name == "nt" else "bin")
        self._installed: set[str] = set()

    def install(self, session: nox.Session, group: str) -> None:
        """Install a dependency group, less what an earlier session of this run has installed."""
        if not self._programs.exists():
            session.run(sys.executable, "-m", "venv", str(self._folder), external=True)
        wanted = {*nox.project.dependency_groups(_PROJECT, group), "--editable=."}
        if missing := sorted(wanted - self._installed):
            # Compiling every module of every library takes longer than installing them.
            self.run(session, "python", "-m", "pip", "install", "-q", "--no-compile", *missing)
        self._installed |= wanted

    def run(self, session: nox.Session, program: str, *arguments: str) -> None:
        """Run one of the environment's programs. Python may cache the modules that it compiles."""
        path = f"{self._programs}{os.pathsep}{os.environ['PATH']}"
        env = {"PATH": path, "PYTHONDONTWRITEBYTECODE": None}
        session.run(str(self._programs / program), *arguments, env=env, external=True)


_shared = SharedEnvironment()


def _install_wheel(session: nox.Session, group: str) -> None:
    """Install a dependency group and a fresh wheel into the session's own environment."""
    session.install(*nox.project.dependency_groups(_PROJECT, group))
    session.install("--force-reinstall", "--no-deps", ".")


@nox.session(python=False)
def gen(session: nox.Session) -> None:
    """Fail if a generated file differs from the contract. `-- --write` updates the files."""
    _shared.install(session, "gen")
    _shared.run(session, "python", "-m", "contract.generator", *session.posargs)


@nox.session(python=False)
def lint(session: nox.Session) -> None:
    """Run ruff on all code, and import-linter on the packages."""
    _shared.install(session, "lint")
    _shared.run(session, "ruff", "check", ".")
    _shared.run(session, "ruff", "format", "--check", ".")
    _shared.run(session, "lint-imports")


@nox.session(python=False)
def types(session: nox.Session) -> None:
    """Run mypy --strict on everything but the tests, and mypy and pyright on the examples."""
    _shared.install(session, "types")
    _shared.run(session, "mypy", "--strict", f"--num-workers={_CORES}")
    _shared.run(session, "pytest", "-q", "tests/typecheck")


@nox.session(python=False)
def schema(session: nox.Session) -> None:
    """Validate what each adapter makes of each fixture against the published files."""
    _shared.install(session, "schema")
    _shared.run(session, "pytest", "-q", "tests/schema")


@nox.session(python=False)
def tests(session: nox.Session) -> None:
    """Run the test suite. Arguments after `--` go to pytest."""
    _shared.install(session, "tests")
    others = [f"--ignore=tests/{name}" for name in _APART]
    _shared.run(session, "pytest", "-q", *others, *(session.posargs or _WITH_EXTRA_WORKERS))


@nox.session(default=False, python=_NEWEST_PYTHON)
def smoke(session: nox.Session) -> None:
    """Use the wheel from install to uninstall on the newest Python, with warnings as errors."""
    _install_wheel(session, "smoke")
    session.run("pytest", "-q", "tests/smoke", *session.posargs)


@nox.session(default=False)
def windows(session: nox.Session) -> None:
    """Test the wheel on the Windows builds of Python and PowerShell. It needs Wine."""
    wheels = Path(session.create_tmp(), "wheels")
    shutil.rmtree(wheels, ignore_errors=True)
    target = ("--platform=win_amd64", "--python-version=3.12", "--only-binary=:all:")
    needs = nox.project.dependency_groups(_PROJECT, "windows")
    session.run("pip", "download", "-q", f"--dest={wheels}", *target, *needs)
    session.run("pip", "wheel", "-q", f"--wheel-dir={wheels}", "--no-deps", ".")
    arguments = session.posargs or ["-n", "2", "--dist=worksteal"]
    session.run(".ci/wine", str(wheels), "-q", "tests/windows", *arguments, external=True)


@nox.session(default=False, python=False)
def acs(session: nox.Session) -> None:
    """Test ACS, with the real SDKs, on both Rego engines. It needs OPA."""
    _shared.install(session, "rego")
    _shared.run(session, "pytest", "-q", "tests/acs", *(session.posargs or _IN_PARALLEL))


@nox.session(default=False, python=False)
def otlp(session: nox.Session) -> None:
    """Play a rollout with the OpenTelemetry Collector. It needs Go, jq and systemd-analyze."""
    _shared.install(session, "tests")
    _shared.run(session, "pytest", "-q", "tests/otlp", *session.posargs)


@nox.session(default=False, python=False)
def languages(session: nox.Session) -> None:
    """Check the generated packages and their examples. It needs Node, Go, Rust and jq."""
    _shared.install(session, "languages")
    _shared.run(session, "pytest", "-q", "tests/languages", *session.posargs)


@nox.session(default=False, python=False)
def powershell(session: nox.Session) -> None:
    """Hold the PowerShell front end and grammars to the real pwsh, which must be on PATH."""
    _shared.install(session, "tests")
    _shared.run(session, "pytest", "-q", "tests/powershell", *(session.posargs or _IN_PARALLEL))


@nox.session(default=False)
def live(session: nox.Session) -> None:
    """Hold the real agents to the host table. It takes `-- --latest` and `-- --record`."""
    _install_wheel(session, "live")
    agents = f"--agents={session.cache_dir / 'agents'}"
    # Tests that share a conversation go to one worker.
    in_parallel = ("-n", str(_CORES), "--dist=loadgroup")
    session.run("pytest", "-q", *in_parallel, "tests/live", agents, *session.posargs)


@nox.session(default=False)
def bench(session: nox.Session) -> None:
    """Time whole hook processes beside the peers. It needs Go, Node and OPA."""
    _install_wheel(session, "bench")
    session.run("python", "benchmarks/hook_cost.py", *session.posargs)
    if not session.posargs:
        session.run("python", "benchmarks/soak.py")
