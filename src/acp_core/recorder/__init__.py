"""The flight recorder: a signed chain of records, and a vault of their payloads."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Record = dict[str, Any]


class LedgerError(Exception):
    """The ledger cannot be used, for a reason that the message states in full."""


def missing_extra(error: ImportError, extra: str = "recorder") -> LedgerError:
    return LedgerError(
        f"{error.name} is not installed. Install this package again with its extra: "
        f"agent-control-plane-core[{extra}]"
    )
