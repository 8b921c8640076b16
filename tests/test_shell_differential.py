"""`parse_shell` against the real bash, whose programs are stubs that log their arguments."""

import json
import random
import shlex
import shutil
import subprocess
from collections import Counter

import pytest

from acp_core.shell import parse_shell

STUBS = ("aa", "bb", "cc")
REAL = ("bash", "sh", "env", "timeout", "nice", "xargs", "find", "nohup", "cat")
# One write for each call, so that those of a pipeline do not mix.
STUB = """#!{bash}
printf -v line '%s\\1' "${{0##*/}}" "$@"
printf '%s\\2' "${{line//$'\\n'/$'\\3'}}" >>"$LOG"
"""
CHARS = [*"ab-/. \t\n'\"\\$`#;&|<>(){}[]*?~!=,%é", "aa", "$(aa x)", "`bb y`", "<<E", "\\\n", "done"]


class Writer:
    """Writes scripts in which every command runs exactly once, and no value is unknown."""

    def __init__(self, seed):
        self.random, self.count, self.files = random.Random(seed), 0, set()

    def pick(self, *choices):
        return self.random.choice(choices)

    def quoted(self, text):
        """`text` as one word, cut into pieces that are each quoted their own way."""
        cut = self.random.randint(0, len(text))
        return self.piece(text[:cut]) + self.pick("", "", "", "\\\n") + self.piece(text[cut:])

    def piece(self, text):
        escaped = "".join("\\" * (char in '"\\$`') + char for char in text)
        each = "".join("'\n'" if c == "\n" else "\\" * (not c.isalnum()) + c for c in text)
        bytes_ = "".join(self.pick(f"\\x{b:02x}", f"\\{b:03o}") for b in text.encode())
        return self.pick(shlex.quote(text), f'"{escaped}"', each or "''", f"$'{bytes_}'")

    def word(self):
        if self.random.random() < 0.2:
            return self.pick(
                "{a,b}c", "x{1..3}", "{a,{b,'c d'}}", "{}", "a#b", "if", "}", "{,}", "a=b"
            )
        return self.quoted("".join(self.random.choices(CHARS, k=self.random.randint(0, 4))))

    def simple(self, plain=False):
        self.count += 1
        name = self.pick(*STUBS)
        words = [self.pick(name, "\\" + name, self.quoted(name)), f"n{self.count}"]
        words += [self.word() for _ in range(self.random.randint(0, 3))]
        if not plain and self.random.random() < 0.3:
            self.files.add(file := f"f{self.count}")
            target = self.pick(">", ">>", "2>", "&>", ">|", "3<>", "> ") + self.quoted(file)
            words.insert(self.random.randint(0, len(words)), self.pick(target, f"{target} 2>&1"))
        return self.pick(" ", " ", "\t", " \\\n ").join(words)

    def statement(self, depth):
        if not depth:
            return self.simple()

        def inner():
            return self.statement(depth - 1)

        def substituted():  # bash 5.2 garbles some heredocs inside a substitution
            files, text = set(self.files), inner()
            self.files = files if "<<" in text else self.files
            return self.simple() if "<<" in text else text

        tag = f"E{depth}_{self.random.randint(0, 999)}"
        shells = ("bash -c", "bash -ec", "eval", "bash -o pipefail -c --")
        wrappers = ("env B=2", "timeout -k 9 9", "nice -n 1", "command", "env -u C nohup")
        forms = [
            self.simple,
            lambda: inner() + self.pick("; ", "\n", " && ", " # it's\n") + inner(),
            lambda: f"{self.simple()} {self.pick('|', '|&', '|' + chr(10))} {self.simple()}",
            lambda: f"( {inner()} ){self.pick('', ' 2>&1')}",
            lambda: f"{{ {inner()}; }}",
            lambda: f"if {inner()}; then {inner()}; fi",
            lambda: f"for i in 1; do {inner()}; done",
            lambda: f"while {inner()}; do break; done",
            lambda: f"case a in {self.pick('a', '(a', 'b|a')}) {inner()};; esac",
            lambda: f"{self.pick(f'{tag}()', f'function {tag}')} {{ {inner()}; }}; {tag}",
            lambda: self.pick("x=$( %s )", 'x="$( %s )"', "x=${y:-$( %s )}") % substituted(),
            lambda: "x=`{}`".format(inner().replace("\\", "\\\\").replace("`", "\\`")),
            lambda: f"[[ a && -z $( {substituted()} ) ]]",
            lambda: f"{self.pick(*shells)} {self.quoted(inner())}",
            lambda: f"{{ bash <<'{tag}'\n{inner()}\n{tag}\n}}",
            lambda: f"bash <<< {self.quoted(inner())}",
            lambda: f"{{ true <<'{tag}'; true\n$(aa no) `bb no`\n{tag}\n}}",
            lambda: f"{{ true <<-{tag}\n\t'`aa {tag}`' \\$(aa no)\n  $(bb {tag})\n\t{tag}\n}}",
            lambda: f"A=1 {self.pick(*wrappers)} {self.simple(True)}",
        ]
        return self.pick(*forms)()


@pytest.fixture
def bash(tmp_path):
    """Runs a script, and returns the stubs' calls and the files that it made."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in STUBS:
        (folder / name).write_text(STUB.format(bash=shutil.which("bash")))
        (folder / name).chmod(0o755)
    for name in REAL:
        (folder / name).symlink_to(shutil.which(name))

    def run(text):
        log, cwd = tmp_path / "log", tmp_path / "cwd"
        shutil.rmtree(cwd, ignore_errors=True)
        cwd.mkdir()
        log.write_text("")
        env = {"PATH": str(folder), "LOG": str(log), "HOME": str(cwd), "LC_ALL": "C.UTF-8"}
        quiet = {"stdin": subprocess.DEVNULL, "capture_output": True}
        subprocess.run([folder / "bash", "-c", "--", text], cwd=cwd, env=env, timeout=60, **quiet)
        calls = log.read_bytes().decode(errors="surrogateescape").replace("\3", "\n").split("\2")
        return Counter(tuple(c.split("\1")[:-1]) for c in calls[:-1]), {
            f.name for f in cwd.iterdir()
        }

    return run


def stub_calls(script):
    return Counter(tuple(c.argv) for c in script.commands if c.argv[0] in STUBS)


@pytest.mark.parametrize("seed", range(8))
def test_the_commands_and_the_files_are_exactly_those_of_bash(bash, seed):
    for number in range(40):
        writer = Writer(seed * 1000 + number)
        text = writer.statement(3)
        script, (calls, files) = parse_shell(text), bash(text)
        assert script.unresolved == (), json.dumps(text)
        assert stub_calls(script) == calls, json.dumps(text)
        assert set(script.writes) == files == writer.files, json.dumps(text)


@pytest.mark.parametrize("seed", range(8))
def test_whatever_bash_runs_of_a_jumble_is_listed_or_something_is_unresolved(bash, seed):
    pieces = [
        *STUBS,
        *STUBS,
        " ",
        " ",
        " ",
        "\n",
        "E",
        "\nE\n",
        "x=",
        "$(",
        "${",
        "((",
        "[[ ",
        " ]]",
    ]
    pieces += [
        *"'\"\\$`#;|<(){}!",
        "<<E",
        "<<'E'",
        "\\\n",
        "$'",
        "&&",
        "eval ",
        "case a in ",
        "esac",
    ]
    chance, resolved = random.Random(seed), 0
    for _ in range(150):
        text = "".join(chance.choices(pieces, k=chance.randint(2, 9)))
        script, (calls, _) = parse_shell(text), bash(text)
        kinds = {each.kind for each in script.unresolved}
        if kinds <= {"argument"}:
            resolved += bool(calls)
            size = 1 if kinds else None
            listed = {call[:size] for call in stub_calls(script)}
            assert {call[:size] for call in calls} <= listed, json.dumps(text)
    assert resolved
