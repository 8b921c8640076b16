"""The help of every command, its examples, and shell completion."""

import re
import shlex
import subprocess
import sys
from contextlib import suppress

import click
import pytest
from click.testing import CliRunner

from acp_core.cli import main
from acp_core.cli.examples import EXAMPLES
from tests.hooks import SCRIPTS, run
from tests.support import ROOT

MANUAL = (ROOT / "docs/cli.md").read_text("utf-8")


def commands_below(command, path):
    yield path, command
    for name, each in getattr(command, "commands", {}).items():
        yield from commands_below(each, f"{path} {name}")


COMMANDS = dict(commands_below(main, "acp"))
every_command = pytest.mark.parametrize("path", COMMANDS)


def help_of(path):
    result = CliRunner().invoke(main, [*path.split()[1:], "--help"], prog_name="acp")
    assert result.exit_code == 0
    return result.stdout


def parse(line):
    """Parse a command line as click would, run nothing, and return the path of its command."""
    words, command, path = shlex.split(re.split(" >>? ", line)[0])[1:], main, "acp"
    while isinstance(command, click.Group):
        path += f" {words[0]}"
        command = command.commands[words.pop(0)]
    with suppress(click.exceptions.Exit):  # after --help
        command.make_context(path, words).close()
    return path


@every_command
def test_the_help_has_examples_that_parse(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("chain.jsonl", "key.pem", "rules.toml", "verdict.json"):
        (tmp_path / name).touch()
    examples = re.findall(r"^  (acp .*)", help_of(path).partition("Examples:")[2], re.MULTILINE)
    assert examples, f"add an example for {path} to acp_core/cli/examples.py"
    for line in examples:
        assert f"{parse(line)} ".startswith(f"{path} ")


def test_an_example_with_a_mistake_does_not_parse():
    with pytest.raises(click.NoSuchOption):
        parse("acp ledger show --blocekd")


def test_no_example_is_for_a_command_that_is_gone():
    assert set(EXAMPLES) <= set(COMMANDS)


@every_command
def test_the_command_and_each_option_are_explained_in_a_sentence(path):
    options = [each for each in COMMANDS[path].params if isinstance(each, click.Option)]
    for each in (COMMANDS[path], *(option for option in options if not option.hidden)):
        assert re.fullmatch(r"[A-Z].* .*\.", (each.help or "").strip(), re.DOTALL), each.name


@pytest.mark.parametrize("path", [path for path in COMMANDS if hasattr(COMMANDS[path], "commands")])
def test_a_group_lists_each_command_with_a_whole_sentence(path):
    for name in COMMANDS[path].commands:
        (summary,) = re.findall(rf"^  {name}  +(.*)", help_of(path), re.MULTILINE)
        assert summary.endswith(".")
        assert not summary.endswith("...")


def test_the_commands_are_grouped_by_task():
    groups = dict(re.findall(r"^(\w.*):\n((?:  .*\n)+)", help_of("acp"), re.MULTILINE))
    assert "  install " in groups["Guard your agents"]
    assert "  init " in groups["Write your own guard"]
    assert "Commands" not in groups


def test_the_help_imports_no_slow_library():
    code = "import sys; from acp_core.cli import main; main(['--help'], standalone_mode=False)\n"
    code += "print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"cryptography", "jsonschema", "rich", "ruamel", "tree_sitter"}.isdisjoint(imported)


def test_the_manual_has_every_flag_that_a_hook_reads():
    source = (ROOT / "src/acp_core/runtime/settings.py").read_text("utf-8")
    flags = set(re.findall(r'"(--[a-z-]+)"', source)) - {"--help"}
    shown = run("claude", b"", "--help").stdout
    assert flags <= set(re.findall(r"^  (--[a-z-]+)", shown, re.MULTILINE))
    assert shown.replace("acp-claude-hook", "acp-AGENT-hook") in MANUAL


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("acp ins", ["install"]),
        ("acp ledger s", ["ship", "show", "stats"]),
        ("acp install --dry", ["--dry-run"]),
        ("acp try --agent co", ["codex", "copilot"]),
        ("acp try --judge gu", ["compopt", "default"]),  # bash then completes a file's name
    ],
)
def test_the_manuals_line_for_bash_completes(typed, offered, tmp_path):
    (line,) = re.findall(r"`(eval .*bash_source.*)`", MANUAL)
    script = f"""{line}
        compopt() {{ echo compopt "$2"; }}
        COMP_WORDS=({typed}) COMP_CWORD={len(typed.split()) - 1}
        $(complete -p acp | sed 's/.*-F //') && echo "${{COMPREPLY[@]}}"
    """
    env = {"HOME": str(tmp_path), "PATH": f"{SCRIPTS}:/usr/bin:/bin"}
    printed = subprocess.check_output(["bash", "-c", script], env=env, text=True)
    assert sorted(printed.split()) == offered
