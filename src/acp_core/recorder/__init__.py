"""The flight recorder: a signed chain of records, and a vault of their payloads."""

from acp_core import remedies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Record = dict[str, Any]

DATABASE_NAME, KEY_NAME = "ledger.sqlite3", "ledger.key"


class LedgerError(Exception):
    """The ledger cannot be used. The message states the cause in full, and `remedy` the way out."""

    def __init__(self, message: str, remedy: str = "") -> None:
        super().__init__(message)
        self.remedy = remedy


def missing_extra(error: ImportError, extra: str = "recorder") -> LedgerError:
    """Return the error for a library that one of this package's extras would have installed."""
    if extra == "recorder":
        remedy = remedies.ADD_RECORDER
    else:
        remedy = remedies.ADD_EXTRA.format(extra=extra)
    return LedgerError(f"{error.name} is not installed", remedy)
