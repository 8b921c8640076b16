"""Which of a program's arguments are files, and what it does with them."""

from __future__ import annotations

import re
from itertools import pairwise

from acp_core.policy import destructive, files, inline, network
from acp_core.policy.effects import LOOKS, NAMES, READS, RUNS, TREES, WRITES, Effects
from acp_core.shell.options import Arguments
from acp_core.shell.script import UnknownWord, Word, like
from acp_core.shell.wrappers import FD, git_arguments

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from acp_core.shell import Command

_USES = {
    **dict.fromkeys(
        """echo printf ls ll tree stat file du df wc test [ cd pushd mkdir realpath readlink dirname
        basename sha1sum sha256sum sha512sum shasum md5sum cksum locate which type lsattr
        export declare local unset set man sleep true false : tr""".split(),
        LOOKS,
    ),
    **dict.fromkeys(
        """cat tac head tail less more bat nl od xxd hexdump strings base64 base32 cut sort uniq
        diff cmp comm paste column rev fold fmt iconv zcat view""".split(),
        READS,
    ),
    **dict.fromkeys("tee touch truncate shred sponge".split(), WRITES),
    **dict.fromkeys(
        "rm rmdir unlink trash trash-put chmod chown chgrp chattr rimraf".split(), TREES
    ),
}
# The first operand is a pattern or a program, unless an option gives that. These take values.
_SEARCH = "e f m A B C g t T d regexp file glob type max-count include exclude exclude-dir"
_FILTERS = {
    **dict.fromkeys("grep egrep fgrep rg ag ack zgrep".split(), _SEARCH),
    **dict.fromkeys("awk gawk mawk".split(), "e f F v i"),
    **dict.fromkeys(("sed", "gsed"), "e f expression file"),
    **dict.fromkeys(("jq", "yq"), "f from-file arg argjson indent"),
}
_COPIERS = {
    **dict.fromkeys(("cp", "mv", "ln"), "t S target-directory suffix"),
    "install": "t m o g target-directory mode owner group",
    "scp": "i o P F J l c",
    "rsync": "e f rsh exclude include filter exclude-from files-from",
}
_INTERPRETER = r"python[\d.]*|pypy3?|node|nodejs|deno|bun|tsx|ruby|perl|php|lua|osascript|rscript"
_GIT_OPTIONS = "m b B o S G message branch depth grep format pretty author"


class Program:
    def __init__(self, effects: Effects, command: Command, name: str) -> None:
        self._effects, self._command, self._program = effects, command, name
        self._words = command.argv[1:]
        self._argv = (command.program, *self._words)

    def _use(self, use: str, words: Iterable[Word]) -> None:
        self._effects.use(use, words, self._command.directory)

    def analyse(self) -> None:
        program = self._program
        if program == "git":
            self._git()
        elif program == "find":
            self._find()
        elif program in FD:
            self._use(LOOKS, destructive.fd_arguments(self._command)[0])
        elif program in _USES:
            self._plain(_USES[program])
        elif program in _FILTERS:
            self._filter()
        elif program in _COPIERS:
            self._copy()
        elif program in ("tar", "zip", "unzip", "7z", "gzip", "dd"):
            self._archive()
        elif re.fullmatch(_INTERPRETER, program):
            self._interpreter()
        else:
            self.unknown(self._words)

    def _find(self) -> None:
        folders, tests = destructive.find_arguments(self._command)
        names = [name for test, name in pairwise(tests) if test in ("-name", "-iname", "-path")]
        matched = (UnknownWord(f"{folder}/{name}") for folder in folders[:8] for name in names[:8])
        self._use(LOOKS, [*folders, *matched])
        outputs = ("-fprint", "-fls")
        self._use(WRITES, [file for test, file in pairwise(tests) if test.startswith(outputs)])
        if "-delete" in tests:
            self._effects.open_ended.add(TREES)

    def _git(self) -> None:
        folders, verb, words = git_arguments(self._words)
        self._effects.hits += destructive.git(self._command, verb, words)
        given = Arguments(words, _GIT_OPTIONS + " file f" * (verb == "config"))
        network.git(self._effects, self._command, verb, given.operands)
        paths = [like(w, w.rpartition(":")[2]) for w in given.operands]
        paths = [like(w, f"{folders[-1]}/{w}") if folders and w[:1] != "/" else w for w in paths]
        # To stage a protected file for removal, with --cached, leaves it in place.
        if verb in ("checkout", "restore", "rm", "mv", "clean", "stash") and not given.has(
            "cached staged"
        ):
            self._use(TREES, [path for path in paths if path != "."])
        elif verb in ("add", "show", "diff", "blame", "cat-file", "hash-object"):
            self._use(READS, paths)
        self._use(WRITES, given.values("output file f" if verb == "config" else "output"))

    def _plain(self, use: str) -> None:
        given = Arguments(self._words, "o output" if self._program in ("sort", "iconv") else "")
        self._use(use, given.operands)
        self._use(WRITES, given.values("o output"))
        if self._program in ("xxd", "uniq"):
            self._use(WRITES, given.operands[1:][-1:])

    def _filter(self) -> None:
        given = Arguments(self._words, _FILTERS[self._program])
        operands = given.operands[not given.has("e f regexp file expression from-file") :]
        searches = _FILTERS[self._program] == _SEARCH
        in_place = not searches and given.has("i in-place inplace")
        counts = searches and given.has("l L c q files-with-matches count quiet")
        self._use(WRITES if in_place else LOOKS if counts else READS, operands)
        if searches and not counts:
            self._use(
                READS,
                [UnknownWord(name) for name in given.values("g glob include") if name[0:1] != "!"],
            )
        code = " ".join(
            [*given.operands[: len(given.operands) - len(operands)], *given.values("e")]
        )
        if not searches and re.search(r'system\(|getline|> *"|\| *"|(?:^|[;/ ])[wre] +[~/.]', code):
            inline.analyse(self._effects, self._argv, code, self._command.directory)

    def _copy(self) -> None:
        given = Arguments(self._words, _COPIERS[self._program])
        *sources, target = [*given.operands, *given.values("t target-directory")] or [Word("")]
        if self._program in ("scp", "rsync"):
            network.remote_copy(self._effects, self._command, sources, target)
            sources = [word for word in sources if not network.is_remote(word)]
        home = self._effects.places.home
        # A copy under a name that is guarded too shows nothing.
        hidden = files.is_sensitive(target, home) and not network.is_remote(target)
        self._use(NAMES if self._program == "ln" else RUNS if hidden else READS, sources)
        self._use(TREES, sources if self._program == "mv" else ())
        if network.is_remote(target):
            return
        kind = Word if target.known else UnknownWord
        below = [kind(f"{target}/{word.rstrip('/').rpartition('/')[2]}") for word in sources]
        self._use(WRITES, [target, *below])
        if self._program in ("mv", "ln") or given.has("r R a recursive archive"):
            is_folder = target in (".", "..", "~") or target.endswith("/")
            self._use(TREES, [w for w in (*below, *[target] * (not is_folder)) if w.strip("./")])
        if self._program == "rsync" and given.abbreviates("delete") and not given.has("n dry-run"):
            places = self._effects.places
            self._effects.hits += destructive.deletes(
                self._command, [target], places, emptied=False
            )

    def _archive(self) -> None:
        words = self._words
        if self._program == "dd":
            for use, start in ((READS, "if="), (WRITES, "of=")):
                self._use(use, [like(word, word[3:]) for word in words if word.startswith(start)])
            return
        if self._program == "tar" and words and words[0][:1] != "-":
            words = (like(words[0], f"-{words[0]}"), *words[1:])
        given = Arguments(
            words, {"tar": "f C file directory exclude", "unzip": "d"}.get(self._program, "")
        )
        if self._program == "unzip" or (self._program == "tar" and given.has("x extract")):
            folders = given.values("C d directory")
            self._use(TREES, [word for word in folders if word.rstrip("/") not in (".", "~", "")])
            self._use(NAMES, given.operands)
        else:
            self._use(READS, given.operands)
            self._use(WRITES, given.operands if self._program == "gzip" else given.values("f file"))

    def _interpreter(self) -> None:
        flags = {"py": "c", "ph": "r", "no": "e p eval print"}.get(self._program[:2], "e E eval")
        given = Arguments(self._words, f"{flags} m W X", in_order=True)
        operands, codes = given.operands, given.values(flags)
        if operands[:1] in (["eval"], ["run"]):  # deno and bun
            codes, operands = (operands[1:], []) if operands[0] == "eval" else ([], operands[1:])
        reads_stdin = (
            not codes and operands[:1] in ([], ["-"]) and not given.has("m v V h version help test")
        )
        if codes or reads_stdin:
            code = " ".join(codes) or self._command.stdin or ""
            inline.analyse(self._effects, self._argv, code, self._command.directory)
        elif given.values("m") == ["json.tool"]:
            self._use(READS, operands[:1])
            operands = operands[1:]
        elif not given.has("m"):
            self._use(RUNS, operands[:1])
            operands = operands[1:]
        self.unknown(operands)

    def unknown(self, words: Iterable[Word]) -> None:
        self.names(words)
        network.download(self._effects, self._command)

    def names(self, words: Iterable[Word]) -> None:
        # A path may follow `--key=`, `@` or the colon of a mount.
        pieces = (like(w, piece) for w in words for piece in {w, *re.split("[=:@,]", w)[:8]})
        self._use(NAMES, [piece for piece in pieces if piece[:1] != "-"])
