"""Claude Code's hooks as judges: `claude-hook:COMMAND` and `claude-hooks:FILE`.

`judge.py` runs them. The payloads and the replies are in `acp_adapters.custom`.
"""
