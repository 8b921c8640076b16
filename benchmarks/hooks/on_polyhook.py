import re

from polyhook import approve, block, read, respond

call = read()
found = call.tool == "bash" and re.search(r"\brm\s+-(?:[rR]f|f[rR])", call.input["command"])
respond(block("rm -rf is not allowed here.") if found else approve())
