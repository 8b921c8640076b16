"""Turns contract.yaml into every generated file. Run it with `nox -s gen`."""
