"""The README and the tutorial, followed as a new user would, with the wheel and an empty home.

Each `sh` block of a page is typed into one shell on a terminal. A `text` block that comes straight
after it is what it must print, where `...` stands for any text.

The tests use no network, so the commands that install the package are swapped, as `SWAPS` lists,
for links to an environment that has a wheel of this checkout.
"""

import os
import pty
import re
import shutil
import subprocess
import sys
import sysconfig
from contextlib import suppress

import pytest

from tests.servers import Servers
from tests.support import ROOT, blocks
from tests.wheels import Environment, build_wheel

SWAPS = {
    "uv tool install .": 'mkdir -p ~/.local/bin && ln -s "$WHEEL_ENV"/bin/acp* ~/.local/bin',
    "uv tool uninstall agent-control-plane-core": "rm ~/.local/bin/acp*",
    "python3 -m venv .venv && .venv/bin/pip install -q .": 'ln -s "$WHEEL_ENV" .venv',
}
# The only other programs on the user's PATH, so that no real agent is found.
PROGRAMS = ("cat", "ln", "mkdir", "rm")
STEP = re.compile(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.DOTALL | re.MULTILINE)
END_OF_STEP = "<end of step>"


@pytest.fixture(scope="module")
def wheel_env(tmp_path_factory):
    """An environment with the wheel, which borrows the dependencies from that of the tests."""
    folder = tmp_path_factory.mktemp("wheel")
    environment = Environment(folder / "env")
    environment.pip("install", "--no-index", "--no-deps", build_wheel(ROOT, folder))
    (packages,) = environment.folder.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    assert environment.run("import acp_core; print(acp_core.__file__)").startswith(str(packages))
    return environment.folder


class User:
    """A new user, who starts in a stand-in for a clone that has the examples and no code."""

    def __init__(self, folder, wheel_env):
        self.home, self.clone, self.failures = folder / "home", folder / "clone", folder / "failed"
        self.home.mkdir()
        unwanted = shutil.ignore_patterns("node_modules", "target")
        shutil.copytree(ROOT / "examples", self.clone / "examples", ignore=unwanted)
        (folder / "bin").mkdir()
        for program in PROGRAMS:
            (folder / "bin" / program).symlink_to(shutil.which(program))
        self.env = {
            "HOME": str(self.home),
            "PATH": str(folder / "bin"),
            "TERM": "xterm",
            "LANG": "C.UTF-8",
            "COLUMNS": "500",  # so that no cell of a table is wrapped
            "WHEEL_ENV": str(wheel_env),
            "FAILURES": str(self.failures),
        }

    def follow(self, steps):
        """Type each step and check what it prints. Return the commands that did not exit with 0."""
        self.failures.write_text("")
        script = """trap 'echo "$BASH_COMMAND" >> "$FAILURES"' ERR\n"""
        for commands, _ in steps:
            for written, swapped in SWAPS.items():
                commands = commands.replace(written, swapped)
            script += f"{commands}\necho '{END_OF_STEP}'\n"
        *outputs, _ = self._on_a_terminal(script).split(END_OF_STEP)
        for (commands, shown), printed in zip(steps, outputs, strict=True):
            print(f"$ {commands}{printed}")  # pytest shows this if the test fails
            if shown:
                assert matches(shown, printed), f"{commands} did not print:\n{shown}"
        return self.failures.read_text().splitlines()

    def _on_a_terminal(self, script):
        reader, writer = pty.openpty()
        streams = {"stdin": subprocess.DEVNULL, "stdout": writer, "stderr": writer}
        argv = [shutil.which("bash"), "--norc", "-c", script]
        printed = b""
        with subprocess.Popen(argv, cwd=self.clone, env=self.env, **streams):
            os.close(writer)
            with suppress(OSError):  # how Linux says that the other end has closed
                while data := os.read(reader, 1 << 16):
                    printed += data
        os.close(reader)
        return printed.decode()


@pytest.fixture
def user(tmp_path_factory, wheel_env):
    user = User(tmp_path_factory.mktemp("u"), wheel_env)  # a short name, for the server's socket
    with Servers(user.home / ".local/share/acp"):
        yield user


def steps_of(page):
    """Return the commands of each `sh` block of a page, with the output that the page shows."""
    return STEP.findall((ROOT / page).read_text("utf-8"))


def matches(shown, printed):
    """Tell whether a terminal's output is what a page shows, apart from colours and spacing."""
    # A slow command shows its progress on a line that it then overwrites.
    lines = [line.rpartition("\r")[2] for line in printed.split("\r\n")]
    text = re.sub(r"\x1b\[[\d;]*m|─", "", "\n".join(lines))
    pattern = ".*".join(re.escape(" ".join(part.split())) for part in shown.split("..."))
    return re.fullmatch(pattern, " ".join(text.split())) is not None


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("\x1b[32mok:\x1b[0m  2 of 8\r\n───\r\ncalls\r\n", True),
        ("Replaying: 3\r   \rok: 2 of 8 calls\r\n", True),
        ("ok: 3 of 8 calls\r\n", False),
        ("ok: 2 of 8 calls\r\nwarning: more\r\n", False),
    ],
)
def test_output_is_compared_word_for_word_except_at_an_ellipsis(printed, expected):
    assert matches("ok: 2 of ... calls\n", printed) is expected


def test_the_tutorial_works_for_a_user_with_no_agent_and_no_history(user):
    steps = steps_of("docs/tutorial.md")
    assert [shown for _, shown in steps if shown] == blocks("docs/tutorial.md", "text")
    assert user.follow(steps) == [
        "acp replay --transcripts",  # there is no history, as the page says
        "acp-claude-hook --judge policy < call.json",  # the call that is blocked
    ]
    named = (user.home / "acp-tutorial", user.home / ".local/share/acp")
    left = [file for file in user.home.rglob("*") if not file.is_dir()]
    assert [file for file in left if not any(map(file.is_relative_to, named))] == []


def test_the_readme_works_for_a_user_of_claude_code(user):
    shutil.copytree(ROOT / "tests/transcripts/captured/claude/claude", user.home / ".claude")
    user.env["PATH"] += f":{user.home}/.local/bin"
    files = {"toml": user.clone / ".acp/rules.d/team.toml", "python": user.home / "guard/guard.py"}
    for language, file in files.items():
        file.parent.mkdir(parents=True)
        (code,) = blocks("README.md", language)
        file.write_text(code)
    first, tests, *rest = steps_of("README.md")
    assert tests[0].endswith("nox\n")  # the command that runs this very test
    assert [first[1]] == blocks("README.md", "text")
    check = ("acp policy check", "ok: Checked 1 file, 1 rule, 2 examples.")
    assert user.follow([first, *rest, check]) == []
    settings = (user.home / ".claude/settings.json").read_text()
    assert f"--judge policy --judge {files['python']}" in settings


def test_the_readmes_picture_is_current(tmp_path):
    script = "scripts/readme_picture.py"
    subprocess.run([sys.executable, ROOT / script, tmp_path / "new.svg"], check=True)
    is_current = (tmp_path / "new.svg").read_bytes() == (ROOT / "docs/terminal.svg").read_bytes()
    assert is_current, f"Run `python {script}`."
