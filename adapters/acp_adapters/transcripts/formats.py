"""Which host wrote a transcript."""

from acp_adapters.transcripts.claude import ClaudeReader
from acp_adapters.transcripts.codex import CodexReader
from acp_adapters.transcripts.gemini import GeminiReader
from acp_adapters.transcripts.reader import Json, Reader

READERS: dict[str, type[Reader]] = {
    reader.AGENT: reader for reader in (ClaudeReader, CodexReader, GeminiReader)
}


def reader_of(record: Json) -> type[Reader] | None:
    """Return the reader of the format that a record belongs to, if the record tells."""
    return next((reader for reader in READERS.values() if reader.recognises(record)), None)
