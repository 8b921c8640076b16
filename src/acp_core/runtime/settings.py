"""The flags and `ACP_*` variables of a hook. A mistake is collected, never raised.

An argparse error would exit 2, which hosts take for a deny.
"""

from __future__ import annotations

from acp_contract._hosts import ENFORCES_FROM
from acp_core.judges.spec import PROTECT, parse_spec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from acp_core.judges.spec import Spec

DEFAULT_TIMEOUT_MS = 10_000
DEFAULT_TURN_END_TIMEOUT_MS = 300_000
MAX_TIMEOUT_MS = 3_600_000
DEFAULT_CONTINUATIONS, MAX_CONTINUATIONS = 3, 100
MAX_RETAIN_DAYS = 10_000
DEFAULT_IDLE_MS, MAX_IDLE_MS = 900_000, 86_400_000
WARM_LAUNCHER = "acp-warm-hook"
DEFAULT_NAME = "default"
NAME_RULE = "1 to 40 lower-case letters, digits, - or _, with a letter or a digit first"
INSTALLED_WITH_NAME = "--installed=named"
"""`--installed`, spelt so that an installer which knows no names leaves the entry alone."""
_BOOLEANS = {
    **dict.fromkeys(("1", "true", "yes", "on"), True),
    **dict.fromkeys(("0", "false", "no", "off"), False),
}
_VALUED_FLAGS = (
    "--judge",
    "--shadow-judge",
    "--event",
    "--name",
    "--ask-fallback",
    "--hook-timeout-ms",
    "--turn-end-timeout-ms",
    "--max-continuations",
    "--ca-file",
    "--home",
    "--project",
    "--report",
    "--retain-days",
    "--warm-idle-ms",
    *(f"--{agent}-version" for agent in ENFORCES_FROM),
)

HELP = f"""\
usage: acp-AGENT-hook --judge SPEC [options] < payload.json

Judge one hook event, and answer in the agent's own protocol. A name in brackets is the
variable for that flag. A flag beats its variable, and an empty variable counts as unset.

  --judge SPEC           policy, policy:FILE.toml, rules:PATH, guard.py[:name],
                         package.module[:name], exec:COMMAND, a URL (its bearer token is
                         ACP_JUDGE_TOKEN), claude-hook:COMMAND, claude-hooks:FILE or
                         acs:MANIFEST. Repeat it to run several in order. [ACP_JUDGE]
  --shadow               record what the judges say, and always answer "no objection"
  --shadow-judge SPEC    also run this judge and record what it says. It cannot change
                         the answer. Repeatable.
  --protect              first apply the policy's tampering rule [ACP_PROTECT=1]
  --effects              give the judges event.effects: what the call does [ACP_EFFECTS=1]
  --lifecycle            give the judges meta.moment, such as turn_end, and obey their
                         keep_working [ACP_LIFECYCLE=1]
  --turn-end-timeout-ms N
                         with --lifecycle: the deadline at the end of a turn or a subagent,
                         {DEFAULT_TURN_END_TIMEOUT_MS} by default and {MAX_TIMEOUT_MS} at most
                         [ACP_TURN_END_TIMEOUT_MS]
  --max-continuations N  how often in a row keep_working counts, {DEFAULT_CONTINUATIONS} by default
                         and {MAX_CONTINUATIONS} at most [ACP_MAX_CONTINUATIONS]
  --may-approve          let a judge's approve skip the agent's prompt [ACP_MAY_APPROVE=1]
  --record               keep the call in the ledger [ACP_RECORD=1]
  --retain-days N        purge a recorded conversation after N idle days,
                         {MAX_RETAIN_DAYS} at most [ACP_RETAIN_DAYS]
  --warm                 hand the call to a server that keeps the judges loaded
  --warm-idle-ms N       that server exits after this long without a call,
                         {DEFAULT_IDLE_MS} by default and {MAX_IDLE_MS} at most [ACP_WARM_IDLE_MS]
  --home FOLDER          the data folder: for the policy, the ledger, --warm and your
                         own program grammars [ACP_HOME]
  --fail-closed          block when the guard fails [ACP_FAIL_CLOSED=1]
  --fail-open            let the call run when the guard fails (the default)
  --hook-timeout-ms N    the deadline for the whole call, {DEFAULT_TIMEOUT_MS} by default and
                         {MAX_TIMEOUT_MS} at most. Keep it below the agent's own timeout.
                         [ACP_HOOK_TIMEOUT_MS]
  --ask-fallback WORD    what an ask becomes where nobody can be asked: deny (the default),
                         or allow, which runs the call with a notice [ACP_ASK_FALLBACK]
  --never-ask            treat every ask as one where nobody can be asked
  --event NAME           the native event, or the kind, that this entry is registered for,
                         in case the payload names none or cannot be read [ACP_EVENT]
  --name NAME            the guard that this entry belongs to, as `acp install` names it
  --installed            take no setting from the environment, and keep most of it
                         from a program judge
  --ca-file FILE         the certificates that a URL judge is verified against
  --project FILE         judge in the nearest folder that holds FILE, a relative path,
                         so that a SPEC can be relative
  --report FILE          also write what the judges said to FILE. It serves acp try, and
                         its format may change.
""" + "".join(
    f"  --{agent}-version V".ljust(25)
    + f"promise blocks if V is {version} or later [ACP_{agent.upper()}_VERSION]\n"
    for agent, version in ENFORCES_FROM.items()
)


def is_guard_name(text: str) -> bool:
    """Return whether `text` follows `NAME_RULE`, and so is safe in a file's name and in a shell."""
    has_only_allowed = not text.strip("abcdefghijklmnopqrstuvwxyz0123456789-_")
    return has_only_allowed and text[:1].isalnum() and len(text) <= 40


class Settings:
    """The settings of one hook. A flag beats its variable, and an empty variable is unset."""

    def __init__(self, argv: Sequence[str], environ: Mapping[str, str]) -> None:
        self.argv = argv
        self.problems: list[str] = []
        self.wants_help = False
        self._flags: dict[str, list[str]] = {}
        self._read_flags(list(argv))
        self.installed = "--installed" in self._flags
        self.warm = "--warm" in self._flags
        self.never_asks = "--never-ask" in self._flags
        self.shadow = "--shadow" in self._flags
        """It has no variable, since whoever could set that could switch a guard off."""
        self.shadow_judge_flags = self._flags.get("--shadow-judge", [])
        """The text of each `--shadow-judge`."""
        self._environ = {} if self.installed else environ

        self.ca_file, self.home, self.project, self.report = (
            self._flags.get(flag, [None])[-1]
            for flag in ("--ca-file", "--home", "--project", "--report")
        )
        self.name = self._flags.get("--name", [DEFAULT_NAME])[-1]
        if not is_guard_name(self.name):
            self.problems.append(f"--name is {self.name!r}, not {NAME_RULE}")
            self.name = DEFAULT_NAME
        self.judge_flags = self._flags.get("--judge", [])
        """The text of each `--judge`."""
        variable = self._environ.get("ACP_JUDGE")
        texts = self.judge_flags or ([variable] if variable else [])
        self._specs = [parse_spec(text) for text in texts]
        self.event = self._get("--event")[1]
        self.versions = {agent: self._get(f"--{agent}-version") for agent in ENFORCES_FROM}
        # Whoever mistyped this one meant to fail closed.
        self.fail_closed = self._choice("--fail-closed", _BOOLEANS, if_bad=True)
        self.protects = self._choice("--protect", _BOOLEANS, if_bad=True)
        self.effects = self._choice("--effects", _BOOLEANS, if_bad=True)
        self.lifecycle = self._choice("--lifecycle", _BOOLEANS)
        self.may_approve = self._choice("--may-approve", _BOOLEANS)
        self.allows_unasked = self._choice("--ask-fallback", {"deny": False, "allow": True})
        self.must_record = self._choice("--record", _BOOLEANS, if_bad=True) or self.shadow
        """Whether a call that cannot be recorded is a failure."""
        self.records = self.must_record or bool(self.shadow_judge_flags)
        self.retain_days = self._number("--retain-days", 0, MAX_RETAIN_DAYS)
        self.warm_idle_ms = self._number("--warm-idle-ms", DEFAULT_IDLE_MS, MAX_IDLE_MS)
        self.timeout_ms = self._number("--hook-timeout-ms", DEFAULT_TIMEOUT_MS, MAX_TIMEOUT_MS)
        self.turn_end_timeout_ms = self._number(
            "--turn-end-timeout-ms", DEFAULT_TURN_END_TIMEOUT_MS, MAX_TIMEOUT_MS
        )
        self.max_continuations = self._number(
            "--max-continuations", DEFAULT_CONTINUATIONS, MAX_CONTINUATIONS
        )

    def specs(self, *, has_own_judge: bool = False) -> list[Spec]:
        """Return the judges to run, in order. `ACP_JUDGE` counts only if there is no other."""
        specs: list[Spec] = [PROTECT] if self.protects else []
        if self.judge_flags or not has_own_judge:
            specs += self._specs
        return specs

    def shadow_specs(self) -> list[Spec]:
        """Return the judges that are tried beside those of `specs`, in order."""
        return [parse_spec(text) for text in self.shadow_judge_flags]

    def _read_flags(self, words: list[str]) -> None:
        """Collect the values of each flag in `words`, and a problem for each mistake."""
        while words:
            word = words.pop(0)
            flag, equals, value = word.partition("=")
            if flag in ("--help", "-h"):
                self.wants_help = True
            elif word in ("--installed", INSTALLED_WITH_NAME, "--warm", "--never-ask", "--shadow"):
                self._flags[flag] = []
            elif flag in ("--protect", "--record", "--effects", "--lifecycle", "--may-approve"):
                self._flags[flag] = [value if equals else "1"]
            elif flag == "--fail-closed" or (flag == "--fail-open" and not equals):
                value = value if equals else str(flag == "--fail-closed")
                self._flags["--fail-closed"] = [value]
            elif flag not in _VALUED_FLAGS:
                self.problems.append(f"unknown argument {flag!r} (see --help)")
            elif not equals and words and not words[0].startswith("--"):
                self._flags.setdefault(flag, []).append(words.pop(0))
            elif value:
                self._flags.setdefault(flag, []).append(value)
            else:
                self.problems.append(f"{flag} needs a value")

    def _get(self, flag: str) -> tuple[str, str | None]:
        """Return the flag or the variable that gives a setting, and its value."""
        if flag in self._flags:
            return flag, self._flags[flag][-1]
        variable = "ACP_" + flag[2:].upper().replace("-", "_")
        return variable, self._environ.get(variable) or None

    def _choice(self, flag: str, choices: dict[str, bool], *, if_bad: bool = False) -> bool:
        """Return a setting that is one of `choices`: False if unset, and `if_bad` if wrong."""
        name, value = self._get(flag)
        if value is None:
            return False
        choice = choices.get(value.strip().lower())
        if choice is None:
            self.problems.append(f"{name} is {value!r}, not one of {', '.join(choices)}")
        return if_bad if choice is None else choice

    def _number(self, flag: str, default: int, most: int) -> int:
        """Return a setting that is a number from 1 to `most`, or `default` if unset or wrong."""
        name, value = self._get(flag)
        if value is None:
            return default
        digits = value.strip()
        if digits.isdecimal() and len(digits) < 20 and 0 < int(digits) <= most:
            return int(digits)
        self.problems.append(f"{name} is {value!r}, not a whole number from 1 to {most}")
        return default
