"""Writing hook entries into the agents' settings, removing them, and proving that they work."""


class SetupError(Exception):
    """Something that the user can put right. The message says what."""
