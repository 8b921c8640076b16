"""Reading a git repository from disk. Git itself is never run, since its settings can run code."""
