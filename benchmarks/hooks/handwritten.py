import json
import re
import sys

call = json.load(sys.stdin)
if call["tool_name"] == "Bash" and re.search(
    r"\brm\s+-(?:[rR]f|f[rR])", call["tool_input"]["command"]
):
    print("rm -rf is not allowed here.", file=sys.stderr)
    sys.exit(2)
