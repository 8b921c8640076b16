"""The version of this package."""

from importlib import metadata


def own_version() -> str:
    """Return the installed version. A copy that was put on the path by hand has none."""
    try:
        return metadata.version("agent-control-plane-core")
    except metadata.PackageNotFoundError:
        return "unknown"
