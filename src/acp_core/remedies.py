"""What the user can do about each kind of failure.

Every failure carries one of these sentences, because a hook that fails closed blocks every call
until someone acts. tests/install/test_remedies.py follows each one, and sees the next call run.
"""

import errno

HEADING = "What the user can do: "

MEND_JUDGE = "Mend the guard, or name another with --judge, in the hook's command or `acp install`."
MORE_TIME = "Make the judge faster, or give it more time with --hook-timeout-ms."
MORE_TIME_AT_TURN_END = "Make the judge faster, or give it more time with --turn-end-timeout-ms."
MEND_COMMAND = "Correct the hook's flags and variables (see its --help), or run `acp install`."
SEND_AGAIN = (
    "Have the agent make a smaller or complete call. If every call fails, upgrade "
    "agent-control-plane-core."
)
REINSTALL = "Reinstall or upgrade agent-control-plane-core, and run `acp install`."
FREE_RESOURCES = "End some programs, or raise the limit on processes or open files."
MEND_POLICY_FILE = "Correct the policy's settings in that file."
MEND_RULE_FILE = "Mend the file. `acp policy check` lists its mistakes."
MEND_PROGRAM_FILE = "Correct that file. `acp programs` checks it."
# No registry has this package, so its bare name would fetch a stranger's.
ADD_EXTRA = (
    "Install agent-control-plane-core[{extra}] from your clone or git URL, as in "
    "`pipx install --force '.[{extra}]'`."
)
ADD_RECORDER = (
    f"{ADD_EXTRA.format(extra='recorder')} Or stop recording: `acp install` without --record or "
    "--shadow."
)
ANY_INSTALLED_HOOK = "`acp doctor` checks the hook, and `acp uninstall` removes it."

# For the data folder.
REPAIR = "Run `acp repair` outside the agent. It sets damaged files aside, and starts afresh."
FREE_SPACE = "Free some space on the disk of the data folder. `acp repair` checks the result."
MAKE_WRITABLE = (
    "Make the data folder and its files readable and writable. `acp repair` checks the result."
)
END_LOCK = "End or resume the program that has the file locked. `acp repair` checks the result."
UPGRADE = "Upgrade agent-control-plane-core to the release that wrote the file."
OTHER_FOLDER = (
    "Set ACP_HOME to a folder that can be written, with a path of under 450 bytes, and run "
    "`acp install`."
)

_BY_ERRNO = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), FREE_SPACE),
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS), MAKE_WRITABLE),
    **dict.fromkeys((errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN), FREE_RESOURCES),
}


def for_guard(text: str, name: str) -> str:
    """Return `text` with `--name` in each command that would otherwise act on the default guard."""
    if name == "default":
        return text
    for verb in ("install", "uninstall", "doctor"):
        plain, named = f"`acp {verb}", f"`acp {verb} --name {name}"
        text = text.replace(named, plain).replace(plain, named)
    return text


def for_os_error(error: BaseException) -> str | None:
    """Return the remedy for a lack of space, permission or resources. None for any other error."""
    if isinstance(error, OSError) and error.errno is not None:
        return _BY_ERRNO.get(error.errno)
    return None
