"""What the installer raises."""

from acp_core.install.results import Changes


class SetupError(Exception):
    """Something that the user can put right. The message says what."""


class IncompleteError(SetupError):
    """Some settings files had to be left untouched. The others were dealt with."""

    def __init__(self, changes: Changes) -> None:
        super().__init__(changes)
        self.changes = changes
        """What was done to each file, with an `error` for each one that is untouched."""

    def __str__(self) -> str:
        return "\n".join(result.error for result in self.changes.results if result.error)
