"""The folder for what we keep: backups, the policy's settings and its memory."""

import os

SHADOW_FOLDER = "shadow"
"""The folder, in the data folder, of the memories that the policy has in shadow."""


def data_folder(given: str | None = None) -> str:
    """Return the data folder: `given`, or else ACP_HOME, or else the platform's usual one."""
    folder = given or os.environ.get("ACP_HOME")
    if not folder:
        from platformdirs import user_data_dir

        folder = user_data_dir("acp", appauthor=False)
    return os.path.abspath(os.path.expanduser(folder))
