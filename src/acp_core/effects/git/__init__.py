"""Reading a git repository from disk. Only `process.py` runs git, since settings can run code."""
