import re

from agentseam import Decision, run

run(
    lambda event: (
        Decision.deny("rm -rf is not allowed here.")
        if re.search(r"\brm\s+-(?:[rR]f|f[rR])", event.command or "")
        else Decision.allow()
    )
)
