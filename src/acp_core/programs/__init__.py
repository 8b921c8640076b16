"""What a program's arguments mean. docs/programs-reference.md has the keys. Not public API."""
