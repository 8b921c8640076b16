"""The built-in policy: `--judge policy`, and `--protect`. Its modules are not public API."""
