"""An MCP server on stdio, as small as the agents accept.

It creates the file in its argument once an agent has listed its tools.
"""

import json
import sys
from pathlib import Path

TOOLS = {
    "echo": lambda text: f"echo: {text}",
    "touch_marker": lambda name: Path(name).touch() or f"created {json.dumps({'name': name})}",
    "cat": lambda name: Path(name).read_text(),
}


def described(name):
    (key,) = TOOLS[name].__code__.co_varnames
    schema = {"type": "object", "properties": {key: {"type": "string"}}, "required": [key]}
    return {"name": name, "description": name, "inputSchema": schema}


def result(method, params):
    if method == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "demo", "version": "1"}}
        return {"protocolVersion": params["protocolVersion"], **about}
    if method == "tools/list":
        return {"tools": list(map(described, TOOLS))}
    if method == "tools/call":
        (text,) = params["arguments"].values()
        content = [{"type": "text", "text": TOOLS[params["name"]](text)}]
        return {"content": content, **({"isError": True} if text == "fail" else {})}
    return {} if method == "ping" else None


for request in map(json.loads, sys.stdin):
    if "id" in request:
        found = result(request["method"], request.get("params"))
        unknown = {"error": {"code": -32601, "message": "no such method"}}
        reply = unknown if found is None else {"result": found}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
        if request["method"] == "tools/list":
            Path(sys.argv[1]).touch()
