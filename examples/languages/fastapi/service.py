"""A policy service. Start it with: ACP_JUDGE_TOKEN=... uvicorn service:app"""

import os
import secrets
from typing import Annotated

from fastapi import Depends, FastAPI, Header, HTTPException

from acp_contract.pydantic import Decision, EventKind, ToolCallEvent, Verdict

EXPECTED = f"Bearer {os.environ['ACP_JUDGE_TOKEN']}".encode()


def authorize(authorization: Annotated[str, Header()] = "") -> None:
    if not secrets.compare_digest(authorization.encode(), EXPECTED):
        raise HTTPException(401)


app = FastAPI(dependencies=[Depends(authorize)])


@app.post("/")
def judge(event: ToolCallEvent) -> Verdict:
    if event.event is not EventKind.PRE_TOOL:
        return Verdict(decision=Decision.ALLOW)
    if event.tool == "Bash":
        command = event.input["command"]
        if "rm -rf" in command:
            return Verdict(decision=Decision.DENY, reason="rm -rf is not allowed.")
        if command == "npm install":
            rewritten = {**event.input, "command": "npm ci"}
            return Verdict(decision=Decision.ALLOW, mutated_input=rewritten)
    elif event.tool in ("Write", "Edit"):
        cwd = event.meta.cwd
        if not isinstance(cwd, str) or not event.input["file_path"].startswith(cwd + "/"):
            return Verdict(decision=Decision.DENY, reason="Write only below the working directory.")
    elif event.tool == "WebFetch" and not event.input["url"].startswith("https://"):
        return Verdict(decision=Decision.ASK, reason="This fetch is not encrypted.")
    return Verdict(decision=Decision.ALLOW)
