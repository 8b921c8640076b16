import re

from cchooks import create_context

call = create_context()
if call.tool_name == "Bash" and re.search(r"\brm\s+-(?:[rR]f|f[rR])", call.tool_input["command"]):
    call.output.exit_block("rm -rf is not allowed here.")
call.output.exit_success()
