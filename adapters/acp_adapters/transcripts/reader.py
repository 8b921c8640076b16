"""What the readers of all formats share: they turn records into steps, and do no I/O."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, ClassVar, TypeVar

from acp_contract import EventKind
from acp_contract._hosts import DESCRIPTIONS

Json = dict[str, Any]
T = TypeVar("T")

# Some model providers number their calls from 0 in each conversation. A longer id is random.
_SHORTEST_UNIQUE_ID = 20


class RecordError(ValueError):
    """A record lacks something that its kind must have."""


def required(record: Json, key: str, kind: type[T]) -> T:
    """Return a field of a record. Raises `RecordError` if it is missing or of another type."""
    value = record.get(key)
    if not isinstance(value, kind):
        raise RecordError(f"its {key!r} is missing or of the wrong type")
    return value


def optional(record: Json, key: str, kind: type[T]) -> T:
    """Return a field of a record, or an empty value if it is missing or of another type."""
    value = record.get(key)
    return value if isinstance(value, kind) else kind()


def objects_in(value: object) -> list[Json]:
    """Return the objects in a list. Any other value has none."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def texts_in(content: object) -> list[str]:
    """Return the texts of a message's content, which is a string or a list of parts."""
    if isinstance(content, str):
        return [content]
    return [part["text"] for part in objects_in(content) if isinstance(part.get("text"), str)]


@dataclass
class Session:
    """What the files of one conversation share."""

    id: str = ""
    project: str = ""
    """The folder in which the conversation began."""
    permission_mode: str = ""
    is_headless: bool = False


@dataclass
class Step:
    """One payload that a hook would have got."""

    kind: EventKind
    time: float
    """When it happened, in seconds since 1970."""
    payload: Json
    key: str = ""
    """What tells a prompt or a call from all others, in any file."""
    call: "Step | None" = None
    """For a result, the step of its call."""
    is_repeat: bool = False
    """Whether an earlier file, or line, had the same prompt or call."""
    is_headless: bool = False
    is_pending: bool = False
    """Whether this is a call whose outcome the reader has not met yet."""
    reached_hook: bool = True
    """False once the outcome shows that the host threw the call out before any hook ran."""


class Reader(ABC):
    """Reads one file, a record at a time. Its attributes fill as the records tell them."""

    AGENT: ClassVar[str]
    PROJECT_NOTE: ClassVar[str] = ""
    """The name of a file, in a folder above the transcript, that holds the project's path."""

    def __init__(self, path: str, session: Session) -> None:
        """`path` is the file's absolute path, with forward slashes."""
        self.path, self.session = path, session
        self.id = ""
        """The host's id for the conversation, or the subagent, that the file holds."""
        self.parent = ""
        """For a subagent's file, the id of the agent that started it."""
        self.cwd = ""
        self.time = 0.0
        """The time of the latest record that had one."""
        self._host = DESCRIPTIONS[self.AGENT]()
        self._pending: dict[str, tuple[Step, Json]] = {}

    @staticmethod
    @abstractmethod
    def recognises(record: Json) -> bool:
        """Return whether a record is of this format."""

    @abstractmethod
    def steps(self, record: Json) -> Iterator[Step]:
        """Yield the steps that the next record holds. Raises `RecordError`."""

    def split(self, record: Json) -> list[Json]:
        """Return a record, and those that it holds. A mistake in one must not lose the others."""
        return [record]

    def subagents_folder(self) -> str | None:
        """Return the folder in which the host keeps only this conversation's subagents."""
        return None

    def start(self, time: float) -> Step:
        """Return the step with which the conversation starts."""
        self.time = time
        return self._step(EventKind.SESSION_START, {"source": "startup"})

    def _note_time(self, text: object) -> None:
        """Take the time of a record. Without a usable one, that of the record before stays."""
        try:
            moment = datetime.fromisoformat(str(text))
            self.time = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).timestamp()
        except (ValueError, OverflowError):
            return

    def _step(self, kind: EventKind, fields: Json, key: str = "") -> Step:
        """Return a step whose payload has `fields`, and those that every payload has."""
        common = {
            "event": self._host["main_events"][kind],
            "session": self.session.id,
            "transcript": self.path,
            "cwd": self.cwd or self.session.project,
            "permission_mode": self.session.permission_mode,
        }
        names = self._host["payload"]
        payload = {names[name][0]: value for name, value in common.items() if value}
        return Step(kind, self.time, payload | fields, key, is_headless=self.session.is_headless)

    def _call(self, call_id: str, fields: Json, turn: str = "") -> Step:
        """Return the step of a call, and keep it until `_settle` is called with the same id.

        The `turn`, or else the time, tells apart calls whose ids are not unique.
        """
        is_unique = len(call_id) >= _SHORTEST_UNIQUE_ID
        key = call_id if is_unique else f"{call_id} {turn or self.time}"
        step = self._step(EventKind.PRE_TOOL, fields, key)
        step.is_pending = True
        self._pending[call_id] = step, fields
        return step

    def _settle(self, call_id: str) -> tuple[Step, Json] | None:
        """Note that a call's outcome has come. Return its step and its fields, if it is known."""
        found = self._pending.pop(call_id, None)
        if found:
            found[0].is_pending = False
        return found

    def _result(self, call: Step, fields: Json, result: object, native_event: str = "") -> Step:
        """Return the step of a call's result. `native_event` names another than the usual one."""
        names, own = self._host["payload"], {}
        if native_event:
            own[names["event"][0]] = native_event
            names = self._host["special_events"][native_event]["payload"]
        step = self._step(EventKind.POST_TOOL, {**fields, **own, names["result"][0]: result})
        step.call = call
        return step
