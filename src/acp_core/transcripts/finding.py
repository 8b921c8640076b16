"""Finding transcripts, and grouping them into conversations."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from acp_adapters.transcripts.formats import READERS, reader_of
from acp_adapters.transcripts.reader import Reader, RecordError, Session
from acp_contract._settings import SETTINGS
from acp_core.transcripts.records import Unread, records_in

UNKNOWN_PROJECT = "/unknown-project"
"""What stands for the folder of a conversation whose transcript does not tell it."""
_ENDINGS = (".jsonl", ".json")
_LINES_TO_TELL_A_FORMAT = 100
_NO_TRANSCRIPT = "it is no transcript of " + " or ".join(SETTINGS[id]["name"] for id in READERS)


@dataclass(frozen=True)
class Transcript:
    """One file, and what its first records say. The fields are those of a `Reader`."""

    agent: str
    path: str
    size: int
    id: str
    parent: str
    cwd: str
    started: float
    subagents_folder: str | None


@dataclass(frozen=True)
class Conversation:
    """The files of one conversation, those of the main agent first."""

    agent: str
    id: str
    files: list[Transcript]

    @property
    def project(self) -> str:
        """The first working directory."""
        return next((file.cwd for file in self.files if file.cwd), UNKNOWN_PROJECT)

    @property
    def started(self) -> float:
        return self.files[0].started


def usual_folders(agents: Iterable[str], environ: Mapping[str, str]) -> list[str]:
    """Return the folders in which hosts keep transcripts, whether or not they exist."""
    folders = []
    for template in (each for agent in agents for each in SETTINGS[agent]["transcripts"]):
        head, _, rest = template.partition("/")
        if top := environ.get(head[1:]) if head.startswith("$") else head:
            folders.append(os.path.normpath(os.path.join(os.path.expanduser(top), rest)))
    return list(dict.fromkeys(folders))


def transcripts_in(paths: Iterable[str], unread: Unread) -> Iterator[Transcript]:
    """Yield each transcript once. A file that is named brings its subagents' files with it."""
    met: set[str] = set()

    def read(path: str, *, is_named: bool) -> Iterator[Transcript]:
        if (real := os.path.realpath(path)) not in met:
            met.add(real)
            if transcript := _transcript_at(Path(os.path.abspath(path)), unread, is_named):
                yield transcript

    def search(folder: str | None) -> Iterator[Transcript]:
        if folder and os.path.isdir(folder):
            for file in _json_files(folder, unread):
                yield from read(file, is_named=False)

    for path in paths:
        if os.path.isdir(path):
            yield from search(path)
            continue
        for transcript in read(path, is_named=True):
            yield transcript
            yield from search(transcript.subagents_folder)


def conversations_of(transcripts: Iterable[Transcript]) -> list[Conversation]:
    """Group files by conversation, the oldest first.

    A resumed copy can start at the same moment as its original, which is then the shorter.
    """
    ordered = sorted(transcripts, key=lambda file: (bool(file.parent), *_rank(file)))
    parents = {file.id: file.parent for file in ordered if file.parent}
    groups: dict[tuple[str, str], list[Transcript]] = {}
    for file in ordered:
        lineage = [file.id]
        while (parent := parents.get(lineage[-1])) and parent not in lineage:
            lineage.append(parent)
        groups.setdefault((file.agent, lineage[-1]), []).append(file)
    found = [Conversation(agent, id, files) for (agent, id), files in groups.items()]
    return sorted(found, key=lambda conversation: _rank(conversation.files[0]))


def _rank(file: Transcript) -> tuple[float, int, str, str]:
    return file.started, file.size, file.id, file.path


def _json_files(top: str, unread: Unread) -> Iterator[str]:
    """Yield the JSON files below a folder, in order. Links to folders are not followed."""

    def note(error: OSError) -> None:
        unread.add_file(error.filename, str(error.strerror))

    for folder, folders, names in os.walk(top, onerror=note):
        folders.sort()
        for name in sorted(names):
            if name.lower().endswith(_ENDINGS):
                yield os.path.join(folder, name)


def _transcript_at(path: Path, unread: Unread, is_named: bool) -> Transcript | None:
    """Return what a file holds. If that is no conversation, return None, and `unread` says why."""
    damage = Unread()
    try:
        if path.exists() and not path.is_file():  # a pipe could not be read twice
            unread.add_file(str(path), "it is not a regular file")
            return None
        reader, started = _read_start(path, damage)
        size = path.stat().st_size
    except OSError as error:
        unread.add_file(str(path), str(error.strerror))
        return None
    if reader and (reader.id or reader.cwd or damage.lines):
        cwd = reader.cwd or _noted_project(path, reader.PROJECT_NOTE)
        names = (reader.id or path.stem, reader.parent)
        folder = reader.subagents_folder()
        return Transcript(reader.AGENT, path.as_posix(), size, *names, cwd, started, folder)
    if damage.lines:
        unread.add_file(str(path), damage.first_lines[0]["cause"])
    elif is_named:
        unread.add_file(str(path), "it holds no message" if reader else _NO_TRANSCRIPT)
    else:
        unread.other_files += 1
    return None


def _read_start(path: Path, damage: Unread) -> tuple[Reader | None, float]:
    """Read until a file has told its format, session and folder. Also return its first time."""
    reader, started = None, 0.0
    for number, record in records_in(str(path), damage):
        if reader is None and (kind := reader_of(record)):
            reader = kind(path.as_posix(), Session())
        if reader is None:
            if number > _LINES_TO_TELL_A_FORMAT:
                break
            continue
        for part in reader.split(record):
            with suppress(RecordError):  # it is counted when the file is replayed
                list(reader.steps(part))
            started = started or reader.time
        if reader.id and reader.cwd and started:
            break
    return reader, started


def _noted_project(transcript: Path, name: str) -> str:
    """Return the path in the nearest file of this name above a transcript, or ""."""
    if not name:
        return ""
    for folder in transcript.parents[:3]:
        with suppress(OSError, ValueError):
            if (folder / name).is_file():
                return (folder / name).read_text("utf-8-sig").strip()
    return ""
