"""Rules as data: `--judge rules:PATH`, and the policy's packs. Its modules are not public API."""
