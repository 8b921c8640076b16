"""Commands that run another command, or shell code."""

from __future__ import annotations

import re
from itertools import takewhile

from acp_core.shell.options import Arguments
from acp_core.shell.script import Command, UnknownWord, Word, like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    # The kind is `argv` or `code` for what is given, `stdin` for code from there, `script` for a
    # file, `foreign` for code that is not bash, and `directory` for where the rest runs.
    Runs = Iterator[tuple[str, Sequence[Word]]]

SHELLS = frozenset("sh bash dash zsh ksh ash mksh".split())
_FOREIGN = frozenset("fish csh tcsh nu pwsh powershell cmd parallel".split())
# The options that take a value, how many operands come before the command, and the options with
# which it runs none.
_WRAPPERS = {
    "sudo": (
        "u g p C D R r t T U h user group prompt close-from chdir chroot role type host"
        " command-timeout other-user",
        0,
        "l list e edit v validate",
    ),
    "doas": ("u C", 0, "C"),
    "pkexec": ("user", 0, ""),
    "run0": ("u g D user group chdir unit property setenv", 0, ""),
    "gosu": ("", 1, ""),
    "setpriv": ("reuid regid ruid rgid euid egid groups inh-caps bounding-set", 0, "d dump"),
    "fakeroot": ("i s l lib faked", 0, ""),
    "nsenter": ("t S G target setuid setgid", 0, ""),
    "systemd-run": ("u p E M H unit property setenv description slice uid gid nice", 0, ""),
    "ssh-agent": ("a E O P t", 0, "k"),
    "sshpass": ("p f d P", 0, ""),
    "torsocks": ("a P u p address port user pass", 0, ""),
    **dict.fromkeys(("proxychains", "proxychains4"), ("f", 0, "")),
    "xvfb-run": ("e f n p s w error-file auth-file server-num server-args wait", 0, ""),
    "dotenv": ("e v f file", 0, ""),
    "cross-env": ("", 0, ""),
    "env": ("u C S a P unset chdir split-string argv0", 0, ""),
    "command": ("", 0, "v V"),
    "builtin": ("", 0, ""),
    "coproc": ("", 0, ""),
    "exec": ("a", 0, ""),
    "nohup": ("", 0, ""),
    "setsid": ("", 0, ""),
    "busybox": ("", 0, ""),
    "caffeinate": ("t w", 0, ""),
    "unbuffer": ("", 0, ""),
    "nice": ("n adjustment", 0, ""),
    "ionice": ("c n class classdata", 0, "p P u pid"),
    "time": ("f o format output", 0, ""),
    **dict.fromkeys(("timeout", "gtimeout"), ("s k signal kill-after", 1, "")),
    "stdbuf": ("i o e input output error", 0, ""),
    "strace": ("e o p s u E P", 0, ""),
    "taskset": ("", 1, "p pid"),
    "chrt": ("", 1, "p pid"),
    "chroot": ("userspec groups", 1, ""),
    "unshare": ("", 0, ""),
    "flock": ("w E timeout wait conflict-exit-code", 1, ""),
    "npx": ("p c package call", 0, ""),
    "bunx": ("p package", 0, ""),
    "watch": ("n interval", 0, ""),
    "xargs": (
        "a d E I L n P s J arg-file delimiter max-args max-procs max-chars process-slot-var",
        0,
        "",
    ),
}
# The verbs with which a package manager runs a command.
_RUNNERS = {
    **dict.fromkeys("uv poetry pipenv pdm hatch conda micromamba pixi dotenvx".split(), ("run",)),
    **dict.fromkeys("npm pnpm yarn bundle asdf direnv".split(), ("exec", "dlx")),
}
_RUNNER_OPTIONS = (
    "p n e f C F python with project directory package extra group env-file name prefix dir filter"
)
FD = ("fd", "fdfind")
FD_EXEC = ("-x", "--exec", "-X", "--exec-batch")
_STREAMS = ("-", "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0")
INPUT = UnknownWord("$INPUT")
"""Stands for the arguments that `xargs` or `fd` adds."""


def runs(command: Command) -> Runs:
    program, words = command.program.removesuffix(".exe"), command.argv[1:]
    if program in SHELLS:
        yield from _shell(words)
    elif program in _FOREIGN:
        yield "foreign", command.argv
    elif program in ("eval", "alias"):
        words = words[words[:1] == ("--",) :]
        values = [like(word, word.partition("=")[2]) for word in words]
        yield from [("code", words)] if program == "eval" else (("code", [v]) for v in values)
    elif program == "trap":
        code = Arguments(words, in_order=True).operands[:-1]
        yield from [("code", code[:1])] if code and code[0] != "-" else ()
    elif program in ("source", ".") and words:
        yield from _file(words[0])
    elif program in ("su", "runuser", "script"):
        yield _as_another(program, words)
    elif program == "nix-shell":
        yield from (("code", [c]) for c in Arguments(words, "run command").values("run command"))
    elif program == "mise" and words[:1] in (("exec",), ("x",)) and "--" in words:
        yield "argv", words[words.index(Word("--")) + 1 :]
    elif program == "find":
        yield from _find(words)
    elif program in FD:
        yield from _fd(words)
    elif program == "git":
        yield from _git(words)
    elif program in _RUNNERS:
        yield from _runner(program, words)
    elif program in _WRAPPERS:
        yield from _wrapped(program, words)


def _shell(words: Sequence[Word]) -> Runs:
    flags = [like(word, "-" + word[1:]) if word[:1] == "+" else word for word in words]
    given = Arguments(flags, "o O rcfile init-file", in_order=True)
    operands = list(words[len(words) - len(given.operands) :])
    if given.has("c"):
        yield "code", operands[:1]
    elif operands and not given.has("s"):
        yield from _file(operands[0])
    elif not given.has("version help"):
        yield "stdin", ()


def _file(path: Word) -> Runs:
    yield (
        ("stdin", ()) if path in _STREAMS else ("script" if path[:2] != "<(" else "foreign", [path])
    )


def _as_another(program: str, words: Sequence[Word]) -> tuple[str, Sequence[Word]]:
    valued = "c command s shell u user g group"
    first = Arguments(words, valued, in_order=True)
    if program == "runuser" and first.has("u user") and first.operands:
        return "argv", first.operands
    codes = Arguments(words, valued).values("c command")
    return ("code", codes[-1:]) if codes else ("stdin", ())


def _runner(program: str, words: Sequence[Word]) -> Runs:
    """Its options may stand on either side of the verb."""
    verb, *rest = Arguments(words, _RUNNER_OPTIONS, in_order=True).operands or [Word("")]
    if verb in _RUNNERS[program]:
        argv = Arguments(rest, _RUNNER_OPTIONS, in_order=True).operands
        yield "argv", argv[program == "direnv" :]  # that one takes a folder first


def git_arguments(words: Sequence[Word]) -> tuple[list[Word], Word, list[Word]]:
    """The folders of its `-C` options, its verb, and the words after that."""
    before = Arguments(words, "C c git-dir work-tree namespace", in_order=True)
    verb, *rest = before.operands or [Word("")]
    return before.values("C"), verb, rest


def _git(words: Sequence[Word]) -> Runs:
    folders, verb, rest = git_arguments(words)
    action, *more = Arguments(rest, in_order=True).operands or [Word("")]
    found: list[tuple[str, Sequence[Word]]] = []
    if verb == "rebase":
        found += (("code", [c]) for c in Arguments(rest, "x exec s X").values("x exec"))
    elif (verb, action) == ("bisect", "run"):
        found.append(("argv", more))
    elif (verb, action) == ("submodule", "foreach"):
        given = Arguments(more, in_order=True).operands
        found.append(("code" if len(given) == 1 else "argv", given))
    yield from (("directory", [folder]) for folder in folders if found)
    yield from found


def _fd(words: Sequence[Word]) -> Runs:
    """What it finds goes in the place of `{}`, or else last."""
    rest = iter(words)
    for word in rest:
        if word in FD_EXEC:
            given = list(takewhile(lambda each: each != ";", rest))
            marked = {w for w in given if re.search(r"\{[/.]*\}", w)}
            if given and not marked:
                given.append(INPUT)
            yield "argv", [UnknownWord(w) if w in marked else w for w in given]


def _find(words: Sequence[Word]) -> Runs:
    argv: list[Word] | None = None
    for word in words:
        if argv is None:
            argv = [] if word in ("-exec", "-execdir", "-ok", "-okdir") else None
        elif word == ";" or (word == "+" and argv[-1:] == ["{}"]):
            yield "argv", argv
            argv = None
        else:
            argv.append(UnknownWord(word) if "{}" in word else word)
    yield "argv", argv or ()


def _wrapped(program: str, words: Sequence[Word]) -> Runs:
    valued, skipped, idle = _WRAPPERS[program]
    if program == "xargs":  # the value of -i is optional, so it is never the next word
        words = [like(w, "-I" + (w[2:] or "{}")) if w[:2] == "-i" else w for w in words[:8]] + [
            *words[8:]
        ]
    given = Arguments(words, valued, in_order=True)
    argv = given.operands[skipped:]
    if given.has(idle):
        return
    if program == "dotenv" and argv[:1] == ["run"]:  # Python's has a verb, and Node's has none
        argv = Arguments(argv[1:], in_order=True).operands
    if program in ("env", "sudo", "time", "cross-env"):
        argv = argv[argv[:1] == ["-"] :]
        settings = next((i for i, w in enumerate(argv) if not re.match(r"[^=/]+=", w)), len(argv))
        argv = argv[settings:]
    if program in ("env", "sudo"):
        yield from (
            ("directory", [w]) for w in given.values("C chdir" if program == "env" else "D chdir")
        )
    if program == "env" and (split := given.values("S split-string")):
        yield "code", [Word("env"), *split, *argv]
    elif program == "watch" and not given.has("x exec"):
        yield "code", argv
    elif program == "npx" and given.has("c call"):
        yield "code", given.values("c call")[-1:]
    elif program == "flock" and argv[:1] in (["-c"], ["--command"]):
        yield "code", argv[1:2]
    elif program == "xargs" and argv:
        marks = given.values("I J replace") or [Word("{}")] * given.has("replace")
        yield "argv", [_filled(word, marks[0]) for word in argv] if marks else [*argv, INPUT]
    elif argv:
        yield "argv", argv
    elif program == "chroot" or (program in ("sudo", "doas") and given.has("s i shell login")):
        yield "stdin", ()


def _filled(word: Word, mark: str) -> Word:
    """A mark such as `@` or `%` would pass for part of a name, so `$INPUT` takes its place."""
    if not mark or mark not in word:
        return word
    return UnknownWord(word if mark == "{}" else word.replace(mark, INPUT))
