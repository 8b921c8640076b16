"""Commands that destroy what cannot be had back. Each reason tells the model what to do instead."""

from __future__ import annotations

import os
import re
from itertools import takewhile

from acp_core.policy.catalogue import Hit
from acp_core.policy.places import inside, is_unknown
from acp_core.shell.options import Arguments
from acp_core.shell.script import Word
from acp_core.shell.wrappers import FD, FD_EXEC, INPUT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from acp_core.policy.places import Places
    from acp_core.shell import Command

_TEMPORARY = (
    "/tmp",
    "/var/tmp",
    "/private/tmp",
    "/var/folders",
    "/private/var/folders",
    "/dev/shm",
)
_DISK = r"/dev/(?:[shv]d[a-z*?[]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper/|loop\d)"
_FORMATTERS = ("mkfs", "mke2fs", "mkswap", "mkdosfs", "mkntfs", "newfs", "blkdiscard", "pvcreate")
_PARTITIONERS = ("fdisk", "sfdisk", "cfdisk", "gdisk", "sgdisk", "parted")
_PASSING_ON = ("xargs", "sudo", "rm", "sort", "grep", "head", "tail")
_NARROWING = r"-(?:i?(?:name|path|regex)|[acm](?:time|min)|newer|size|empty)"
_FD_NARROWING = "e S extension size changed-within changed-before"
_FORCE_PUSH = "A force push can overwrite others' commits. Use --force-with-lease, or a new branch."
_CLEAN = "git clean deletes untracked files for good. List them with -n, and delete those you mean."
_DISCARD = "This discards all uncommitted changes. Run git stash first, or name the files."
_THEMSELVES = "If it is really meant, ask the user to run it."


def removals(commands: Sequence[Command], places: Places) -> Iterator[Hit]:
    """Recursive deletes by rm, and by find or fd through the commands that follow it, or alone."""
    find = None
    for command in commands:
        given, program = Arguments(command.argv[1:]), command.program.lower()
        find = command if program in ("find", *FD) else find if program in _PASSING_ON else None
        handed = [word for word in given.operands if find and word in ("{}", INPUT)]
        if find and ("-delete" in command.argv or (program == "rm" and handed)):
            folders, narrows = fd_arguments(find) if find.program in FD else _searched(find)
            yield from deletes(find, folders, places, emptied=not narrows)
        recursive = given.has("r R") or given.abbreviates("recursive")
        # `$X -rf /` is surely rm.
        hidden = not command.argv[0].known and command.argv[0][0] in "$`" and given.has("f")
        if program == "rimraf" or (recursive and (program == "rm" or hidden)):
            yield from deletes(command, [w for w in given.operands if w not in handed[:1]], places)


def fd_arguments(command: Command) -> tuple[list[Word], bool]:
    """Its folders, and whether it picks out some files."""
    words = list(takewhile(lambda word: word not in FD_EXEC, command.argv[1:]))
    given = Arguments(words, f"{_FD_NARROWING} t d E j c type max-depth exclude search-path")
    pattern, *folders = given.operands or [Word("")]
    narrows = pattern not in ("", ".", ".*", "*") or given.has(_FD_NARROWING)
    return [*folders, *given.values("search-path")] or [Word(".")], narrows


def _searched(command: Command) -> tuple[list[Word], bool]:
    """The same for find. To spare some files, or to match any name, is not to pick them out."""
    folders, tests = find_arguments(command)
    return folders, any(
        re.match(_NARROWING, test) and before not in ("!", "-not") and value not in ("*", ".*")
        for before, test, value in zip(["", *tests], tests, [*tests[1:], ""], strict=False)
    )


def find_arguments(command: Command) -> tuple[list[Word], list[Word]]:
    """Its folders, and its tests."""
    words = [word for word in command.argv[1:] if word not in ("-H", "-L", "-P")]
    count = next((i for i, word in enumerate(words) if word[:1] in "-(!"), len(words))
    return words[:count] or [Word(".")], words[count:]


def deletes(
    command: Command, words: list[Word], places: Places, *, emptied: bool = True
) -> Iterator[Hit]:
    """`words` go with all that is below them, or if not `emptied` with some of it."""
    argv = (command.program, *command.argv[1:])
    for word in filter(None, words):
        for path in places.absolute(word, command.directory):
            folder, _, name = path.rpartition("/")
            # A link itself is removed, and not what it leads to, unless a slash follows it.
            real = places.real(path) if word[-1] == "/" else f"{places.real(folder or '/')}/{name}"
            what = _what_is_lost(real.replace("//", "/"), places, emptied, globs=not path.known)
            if is_unknown(path) and (what or _is_lost_if_empty(path, places)):
                reason = f"What {word} is cannot be told. To delete it, write the path out."
                yield Hit("recursive-delete", reason, path=path, command=argv, sure=False)
            elif what:
                reason = (
                    f"This recursively deletes {path}, which is {what}. Delete only what lies "
                    f"inside {places.root} or a temporary folder. {_THEMSELVES}"
                )
                yield Hit("recursive-delete", reason, path=path, command=argv)


def _is_lost_if_empty(path: str, places: Places) -> bool:
    """`./$NAME` is the whole folder if the variable is not set."""
    start = path.partition("$")[0]
    return start.endswith("/") and bool(_what_is_lost(start + "*", places, True, globs=True))


def _what_is_lost(path: str, places: Places, emptied: bool, *, globs: bool) -> str | None:
    root, home = places.real(places.root), places.real(places.home)
    if globs and path.rpartition("/")[2] in ("*", ".*", "**"):
        path = path.rpartition("/")[0] or "/"
    # An agent that was started in the home folder has no project.
    if root != home and not inside(home, root):
        if path == root:
            return "the whole project" if emptied else None
        if path in (f"{root}/.git", f"{root}/.git/objects", f"{root}/.git/refs"):
            return "the project's history" if emptied else None
        if inside(path, root):
            return None
    holds_ours = any(path == folder or inside(folder, path) for folder in (root, home))
    own = os.environ.get("TMPDIR", "").rstrip("/")
    folders = [f for f in (*_TEMPORARY, *([places.real(own)] if own else [])) if f != home]
    if not holds_ours and any(
        (inside(path, f) or (path == f and not emptied))
        and (not inside(path, home) or inside(f, home))
        for f in folders
    ):
        return None
    return "outside the project"


def git(command: Command, verb: str, words: list[Word]) -> Iterator[Hit]:
    given, argv = (
        Arguments(words, "o e b B s push-option exclude source"),
        ("git", *command.argv[1:]),
    )
    if given.has("h help") or given.has("dry-run n" if verb in ("push", "clean") else ""):
        return
    everything = any(word in (".", "./", ":/", "*") for word in given.operands)
    forced = given.has("f force")
    if verb == "push":
        if forced or given.abbreviates("mirror") or any(word[:1] == "+" for word in given.operands):
            yield Hit("force-push", _FORCE_PUSH, command=argv)
    elif verb == "clean" and (forced or given.abbreviates("force")):
        yield Hit("hard-reset", _CLEAN, command=argv)
    elif (
        (verb == "reset" and given.abbreviates("hard"))
        or (verb in ("checkout", "switch") and (forced or given.has("discard-changes")))
        or (verb == "checkout" and everything and not given.has("p patch"))
        or (
            verb == "restore"
            and everything
            and (given.has("W worktree") or not given.has("S staged"))
        )
    ):
        yield Hit("hard-reset", _DISCARD, command=argv)


def is_disk(path: str) -> bool:
    return path.startswith("/dev/") and re.match(_DISK, path) is not None


def disk_write(path: str | None, argv: tuple[str, ...]) -> Hit:
    reason = f"This overwrites {path or 'a disk'}. Write to an image file instead. {_THEMSELVES}"
    return Hit("disk-write", reason, path=path, command=argv)


def disks(command: Command, program: str, places: Places) -> Iterator[Hit]:
    """Programs that write to a disk which they are given. A plain write is seen by its path."""
    given = Arguments(command.argv[1:])
    verbs = {word.lower() for word in given.operands[:2]}
    writes = (
        program.startswith(_FORMATTERS)
        or (
            program in _PARTITIONERS
            and not given.has("l p d list print dump")
            and "print" not in given.operands
        )
        or (program == "wipefs" and given.has("a o all offset") and not given.has("n no-act"))
        or (program == "cryptsetup" and bool(verbs & {"luksformat", "erase", "lukserase"}))
    )
    argv = (program, *command.argv[1:])
    for word in given.operands if writes else ():
        for path in places.absolute(word, command.directory):
            if path.startswith("/dev/") or is_unknown(path):
                yield disk_write(path, argv)
    if program == "diskutil" and any(
        re.match("(secure)?erase|zero|random|partitiond|reformat", v) for v in verbs
    ):
        yield disk_write(None, argv)
