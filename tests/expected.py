"""What the tests expect of each host, read from `tests/fixtures/<id>/expected.toml`.

Those files are written by hand from what the real host does. Never fill one in from the contract
or from our own output: they are what both are checked against.

Each class below is a table of the file, and each field is a key. A key with no default is required.
TOML has no null, so `false` stands for None. A path such as `"a.b.0"` names a value inside a reply.
"""

import tomllib
from dataclasses import MISSING, dataclass, field, fields, is_dataclass
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin

Effect = Literal["runs", "asks", "blocked", "rewritten", "redacted", "withheld", "unguarded"]


@dataclass
class Fixtures:
    """The fixtures that tests start from, by file name without `.json`."""

    captured: bool
    """Whether any was captured from the real host, and not composed from documents."""
    shell: str
    """A shell command that is about to run."""
    result: str | None
    """A result that can be withheld, whose text holds "hi" or "hello"."""
    prompt: str | None
    """A prompt that can be blocked."""
    start: str | None
    stop: str | None
    for_claudes_hook: str | None
    """A shell command as the host sends it to a hook that was set up for Claude Code."""
    nobody_to_ask: list[str]
    """Calls on which an ask becomes a deny."""
    no_rewrite: list[str]
    """Calls on which a rewrite becomes a deny."""


@dataclass
class ToolCall:
    tool: str
    input: dict


@dataclass
class Payload:
    """How to build a payload of the host."""

    tool_key: str
    input_key: str
    tool_variable: str | None
    """The variable that names the tool, if stdin holds nothing but the tool's input."""
    write: ToolCall
    """A call that writes a file. `<PATH>` is its path, and `<PATCH>` a patch that adds it."""
    directory_keys: dict[str, list[str]]
    """For each shell tool, the arguments that say where the command runs."""
    result_keys: list[str]
    """The keys that may hold a result. The first that a fixture has is the one."""
    result_form: Literal["value", "json text", "beside the other keys"] | None
    result_tags: list[str]
    """The keys in results whose values come from a fixed list, so no secret can stand there."""
    shell_input: dict = field(default_factory=lambda: {"command": "<COMMAND>"})
    prompt_key: str = "prompt"
    no_directory: bool = False
    """Whether a payload names no directory, so that the hook's own counts."""


@dataclass
class Replacement:
    """One form of reply that makes the model read something else in place of a result."""

    path: str
    holds: Literal["text", "an object", "anything"]
    beside: dict
    """What else the reply must say."""


@dataclass
class Reply:
    """What the host must be sent. Where a body has a reason, it is "WHY"."""

    allow: dict | None
    """The body that leaves a call to the host. None if the host reads only the exit code."""
    allow_other_events: dict | None
    ask_exit: int
    deny_exit: dict[Literal["pre_tool", "post_tool", "prompt_submit"], int]
    decision_path: str | None
    reason_path: str | None
    message_key: str | None
    """Where a message for the person goes."""
    prompt_message_key: str | None
    rewrite_path: str | None
    rewrite_events: dict[str, str]
    """For each native event that takes a rewrite, the key of the payload that it replaces."""
    rewrite_only_tools: list[str] | None
    whole_result_path: str | None
    """Where a new result goes, if the host takes one in the shape of the original."""
    withheld_reason_path: str | None
    """Where the reason goes when the result of `fixtures.result` is withheld."""
    replacements: list[Replacement]
    deny: dict[str, dict | None]
    """The body of a deny, by fixture. It must have `fixtures.shell` and `fixtures.prompt`."""
    sole_gate: dict[str, dict]
    """The body of an allow when our hook is the only gate, by fixture."""
    ask_decision: str = "ask"
    """The value at `decision_path` that asks a person."""
    obeys_exit_2: bool = True
    """Whether exit 2 blocks a call, with nothing on stdout."""
    prints_empty: bool = True
    """Whether a body with no key is printed. If not, stdout is empty."""


@dataclass
class Effects:
    """What the host does in the end, in the words of `acp try`."""

    ask: Effect
    rewrite: Effect
    redact: Effect
    deny_result: Effect
    deny_fetch: Effect
    deny_prompt: Effect
    fail_open: Effect
    no_hook_for: list[str]
    """Of shell, read, write, fetch, prompt, start, and "shell result" and the like."""


@dataclass
class Variable:
    """A variable that moves the user's settings. Both paths are below one temporary folder."""

    name: str
    value: str
    file: str


@dataclass
class File:
    file: str
    content: dict | str


@dataclass
class BadValue:
    add: dict
    finding: str


@dataclass
class BadStart:
    start: str
    finding: str


@dataclass
class Settings:
    """What `acp install` must write, and what `acp doctor` must find."""

    user_file: str
    project_file: str | None
    managed_file: str | None
    """On Linux."""
    shared: bool
    """Whether the file also holds the user's own settings."""
    variables: list[Variable]
    agent_variables: list[str]
    """The variables by which a command knows that this agent started it."""
    entry: Literal["grouped", "flat", "tagged", "delegate", "plugin", "script"]
    """`hooks.EVENT[].hooks[]`, `hooks.EVENT[]`, `hooks[]`, a permission rule, or a file of code."""
    required: dict
    """What the file must hold beside the hooks."""
    command_key: str | None
    events: list[str]
    """In the order of the file. The first is the one for a shell command."""
    fail_open_events: list[str]
    timeout: dict[str, int]
    """The key and its value, for our default deadline."""
    short_timeouts: list[int]
    """Values of that key at which the host would give up before our deadline."""
    fail_closed_switch: dict
    """The host's own setting that blocks a call when its hook fails."""
    switched_events: list[str]
    cannot_start_exit: int | None
    """The exit code of a fail-open entry whose interpreter is gone. None for a plugin."""
    starts_untrusted: bool
    """Whether a new hook is off until the user trusts it."""
    trust: File | None
    """The file, below the home, that trusts the folder `<PROJECT>` or its `<PARENT>`."""
    off_in_other_files: list[File]
    """Files that switch the user's hook off, below `home/`, `project/` or `root/`."""
    off_in_this_file: list[dict]
    bad_values: list[BadValue]
    """Additions to the file for which the host drops all of it."""
    bad_starts: list[BadStart]
    hooks_key: str | None = "hooks"
    """The key above the events. None if they are at the top of the file."""


@dataclass
class WindowsShell:
    """One way in which the host starts an entry. docs/windows.md gives the sources."""

    name: str
    """Empty if the host has one way. Of rows with one name, the first that fits is used."""
    if_entry_has: dict
    argv: list[str]
    """With `<COMMAND>` and `<ARGS>`. Stdin has the payload, unless `<PAYLOAD>` or `<FILE>` does."""


@dataclass
class Windows:
    installs: bool
    """Whether to test install, doctor and uninstall there."""
    command_key: str | None
    expands_variables: bool
    """Whether the host replaces `$NAME` in its settings."""
    shells: list[WindowsShell]


@dataclass
class Host:
    fixtures: Fixtures
    payload: Payload
    reply: Reply
    effects: Effects
    settings: Settings
    windows: Windows


class ExpectationError(ValueError):
    """A file of expectations is missing, or does not fit the classes above."""


def load(file):
    """Return the `Host` that a file describes."""
    try:
        return _convert(Host, tomllib.loads(file.read_text("utf-8")), "")
    except FileNotFoundError:
        problem = "it is missing. Start from that of the most similar host"
    except (tomllib.TOMLDecodeError, ExpectationError) as error:
        problem = str(error)
    raise ExpectationError(f"{file}: {problem}. tests/expected.py explains each key.")


def _convert(kind, value, where):
    """Return `value` as the type `kind`. `where` is its key, for the error."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        if value is False and NoneType in arguments:
            return None
        chosen = type(value) if type(value) in arguments else arguments[0]
        return _convert(chosen, value, where)
    if origin is Literal:
        if value not in arguments:
            raise ExpectationError(f"{where} is {value!r}, and must be one of {arguments}")
        return value

    plain_type = dict if is_dataclass(kind) else origin or kind
    if type(value) is not plain_type:
        raise ExpectationError(f"{where} is {value!r}, not of type {plain_type.__name__}")
    if is_dataclass(kind):
        return _convert_table(kind, value, f"{where}." if where else "")
    if origin is list:
        return [_convert(arguments[0], item, f"{where}.{n}") for n, item in enumerate(value)]
    if origin is dict:
        keys, items = arguments
        return {
            _convert(keys, key, f"a key of {where}"): _convert(items, item, f"{where}.{key}")
            for key, item in value.items()
        }
    return value


def _convert_table(kind, table, prefix):
    types = {each.name: each.type for each in fields(kind)}
    required = [
        each.name for each in fields(kind) if each.default is each.default_factory is MISSING
    ]
    problems = [f"{prefix}{key} is not a known key" for key in table if key not in types]
    problems += [f"{prefix}{key} is missing" for key in required if key not in table]
    if problems:
        raise ExpectationError(", and ".join(problems))
    return kind(**{key: _convert(types[key], table[key], prefix + key) for key in table})
