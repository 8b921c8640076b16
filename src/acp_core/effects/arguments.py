"""From a command's arguments to files: plain ones, filtered ones, and those that it is fed."""

from __future__ import annotations

import os
import re
from itertools import islice, product, takewhile

from acp_core.effects import network
from acp_core.effects.analysis import LIST, UNKNOWN, Use
from acp_core.effects.variables import in_posix_form
from acp_core.shell.words import expand_braces
from acp_core.word import INPUT, UnknownWord, Word, like, unique

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from acp_core.effects.analysis import Analysis, File
    from acp_core.programs.grammar import Row
    from acp_core.shell.context import Context
    from acp_core.shell.steps import Step

MATCHES_ALL = ("", ".", "*", ".*", "**", "**/*")
_STANDS_FOR_INPUT = (INPUT, "{}", "$_", "$($_.FullName)", "$PSItem")
# PowerShell's drives that hold no files.
_NO_FILE_DRIVES = r"(?i)(?:alias|cert|env|function|hk(?:cu|lm)|registry|variable|wsman):"
_NULL_DEVICES = ("$null", "nul")  # of PowerShell and cmd
_MAX_FILTERS, _MAX_PIPELINE = 64, 50


def add_words(
    analysis: Analysis, step: Step | None, use: Use, words: Sequence[Word], context: Context
) -> None:
    """Add the files that a command's words name, or that reach it from the command before."""
    named = []
    for word in unique(words):
        if step and not word.known and word not in _STANDS_FOR_INPUT:
            named += _with_printed_words(analysis, step, word)
        is_input = word in _STANDS_FOR_INPUT and (not word.known or context.wrapper is not None)
        if not (step and is_input and add_input(analysis, step, use, context)):
            named.append(word)
            if word == INPUT and context.language != "bash":
                analysis.note("argument", word)
    analysis.add(use, as_paths(named, context), context)


def add_filtered(
    analysis: Analysis,
    use: Use,
    folders: Sequence[Word],
    filters: Iterable[str],
    context: Context | None = None,
) -> None:
    """Add a search of `folders` for the names in `filters`, such as `*.py` or `.env*`."""
    names = [name for each in filters for name in expand_braces(each) if name[:1] != "!"]
    if not names or any(name in MATCHES_ALL for name in names):
        return analysis.add(use, folders, context)
    analysis.add(use.but(partial=True), folders, context)
    if len(folders) * len(names) > _MAX_FILTERS:
        analysis.note("argument", " ".join(names))
    for folder, name in islice(product(folders, names), _MAX_FILTERS):
        name = name.removeprefix("./").removeprefix("*/").removeprefix("**/")
        pattern = UnknownWord(f"{folder}/**/{name}")
        analysis.add(use.but(recursive=False, partial=False), [pattern], context)


def add_unexplained(analysis: Analysis, step: Step, words: Iterable[Word]) -> None:
    """Add arguments whose meaning we do not know. Any of them may be a file or a URL."""
    paths: list[Word] = []
    for word in words:
        if url := network.url_in(word):
            network.add_address(analysis, step, url, {})
        elif word.startswith("file://"):
            paths.append(network.file_of(word))
        elif "\n" in word or _is_process(word):
            continue
        elif " " in word and "/" not in word.partition(" ")[0]:
            paths += [word] if _exists(analysis, word, step.context) else []  # or it is prose
        else:  # a path may follow `key=`, `@` or the colon of a mount
            pieces = re.split(r"[=@,]|(?<=..):", word)
            paths += [like(word, piece) for piece in (word, *pieces) if piece[:1] != "-"]
    add_words(analysis, step, Use(UNKNOWN, step=step), paths, step.context)


def _exists(analysis: Analysis, word: Word, context: Context) -> bool:
    return any(map(os.path.lexists, analysis.paths.absolute(word, context.directory)))


def as_paths(words: Iterable[Word], context: Context) -> list[Word]:
    """Return the words of a shell that can name files, with forward slashes."""
    words = [word for word in words if word != "-" and not _is_process(word)]
    if context.language == "bash":
        return words
    return [
        in_posix_form(word)
        for word in words
        if word.lower() not in _NULL_DEVICES and not re.match(_NO_FILE_DRIVES, word)
    ]


def _is_process(word: Word) -> bool:
    """Return whether a word is a `<(command)`, which is listed as that command."""
    return not word.known and word.startswith(("<(", ">(")) and word.endswith(")")


def local_words(
    analysis: Analysis, step: Step, row: Row, words: list[Word], *, sends: bool
) -> list[Word]:
    """Return the words that are local paths. A `host:path` in a `remote` row is a connection."""
    if "remote" not in row:
        return words
    if row["remote"] == "network":
        for word in filter(network.is_remote, words):
            network.add_address(analysis, step, word, row, sends=sends, receives=not sends)
    return [word for word in words if not network.is_remote(word)]


def add_input(
    analysis: Analysis, step: Step, use: Use, context: Context, *, takes_text: bool = True
) -> bool:
    """Add what `find` or its like hands to a command. Return whether that is all its input."""
    is_narrowed = False
    for _ in range(_MAX_PIPELINE):
        if takes_text and context.language == "powershell" and (text := step.stdin.heredoc):
            lines = [
                UnknownWord(line) if re.search(r"^~|[*?]", line) else like(text, line)
                for line in text.splitlines()
            ]
            analysis.add(use, as_paths(lines, context), context)
            return text.known
        feeder = _feeder_of(analysis, step)
        if feeder is None:
            return False
        is_piped, step = feeder is not step.wrapper, feeder
        if offered := _files_offered(analysis, step):
            for file in takewhile(lambda _: not analysis.is_full, offered):
                partial = file.use.partial or (is_narrowed and file.use.recursive)
                recursive = use.recursive or file.use.recursive
                analysis.add_path(file.path, use.but(recursive=recursive, partial=partial))
            # `find` prints paths below its folders. `ls` prints bare names, of unknown files.
            return any(file.use.recursive for file in offered)
        if takes_text and (printed := _words_printed(step)):
            analysis.add(use, as_paths(printed, context), context)
            return all(word.known for word in printed)
        if is_piped and not step.invocation.grammar.passes_on:
            return False
        is_narrowed = is_narrowed or (is_piped and step.invocation.has("pattern", "regexp"))
    return False


def _with_printed_words(analysis: Analysis, step: Step, word: Word) -> list[Word]:
    """Return what `{}/old` becomes for each word of an `echo` or a `parallel` that feeds a step."""
    text = word.replace("{}", INPUT)
    feeder = _feeder_of(analysis, step) if INPUT in text else None
    printed = _words_printed(feeder)[:_MAX_FILTERS] if feeder else []
    return [UnknownWord(text.replace(INPUT, each)) for each in printed]


def _feeder_of(analysis: Analysis, step: Step) -> Step | None:
    """Return the command that feeds a step: its `find`, or the one before the pipe."""
    wrapper = step.wrapper
    if wrapper and (_files_offered(analysis, wrapper) or _words_printed(wrapper)):
        return wrapper
    return step.piped_from or wrapper


def _files_offered(analysis: Analysis, step: Step) -> list[File]:
    """Return the paths whose names a command prints: those that it lists, or searches with -l."""
    return [
        file
        for file in analysis.files_by_step.get(step, ())
        if not file.after_failure
        if file.use.kind == LIST or (file.use.quiet and step.invocation.grammar.passes_on)
    ]


def _words_printed(step: Step) -> list[Word]:
    rows = [row for row in step.invocation.rows() if "prints" in row]
    words = [word for row in rows for word in step.invocation.subjects(row, "prints")]
    return [like(word, piece) for word in words for piece in word.split()]
