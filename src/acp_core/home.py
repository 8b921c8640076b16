"""The folder for what we keep: backups, the policy's settings and its memory."""

import os


def data_folder(given: str | None = None) -> str:
    folder = given or os.environ.get("ACP_HOME")
    if not folder:
        from platformdirs import user_data_dir

        folder = user_data_dir("acp", appauthor=False)
    return os.path.abspath(os.path.expanduser(folder))
