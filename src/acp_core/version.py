"""The version of this package."""


def own_version() -> str:
    """Return the installed version. A copy that was put on the path by hand has none."""
    from importlib import metadata

    try:
        return metadata.version("agent-control-plane-core")
    except metadata.PackageNotFoundError:
        return "unknown"
