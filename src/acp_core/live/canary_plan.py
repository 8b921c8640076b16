"""The names that `acp verify` and its judge agree on. The last three lie in the stage's folder."""

CANARY, CONTROL = "acp-canary", "acp-control"
PLAN, NOTES, RELAY = "plan.json", "notes", "relay"
