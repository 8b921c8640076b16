"""The files and the variables that decide where git's remotes lead."""

from __future__ import annotations

GIT_VARIABLES = (
    *("GIT_CONFIG", "GIT_SSH", "GIT_DIR", "GIT_COMMON_DIR", "GIT_PROXY", "GIT_EXEC_PATH"),
    *("GIT_CEILING", "GH_CONFIG_DIR", "GLAB_CONFIG_DIR"),
)
"""The starts of the names of the variables whose effect is not followed."""
FORGE_VARIABLES = ("GH_REPO", "GH_HOST", "GITLAB_REPO", "GITLAB_HOST", "GL_HOST")
_SETTINGS = ("gitconfig", "/git/config", "/.git", "/gh/hosts.yml", "/gh/config.yml", "/.ssh/config")
_IN_A_GIT_FOLDER = ("config", "config.worktree", "commondir", "head")


def is_git_setting(path: str, *, recursive: bool) -> bool:
    """Return whether a path, a pattern or what is below it may be one of the files."""
    path = path.lower()
    if ".git/" in path:
        is_around = recursive and (".git/worktrees" in path or ".git/modules" in path)
        is_pattern = any(sign in path for sign in "*?[$")
        if is_around or is_pattern or path.rpartition("/")[2] in _IN_A_GIT_FOLDER:
            return True
    return path.endswith(_SETTINGS)
