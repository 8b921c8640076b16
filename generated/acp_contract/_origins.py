# Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit.
"""The `origin` section of each host. contract/host.schema.json explains the keys."""

from acp_contract._checks import Json

ORIGINS: dict[str, dict[str, Json]] = {
    "claude": {
        "incidental_keys": {"Bash": ["description", "timeout", "timeout_ms"]},
        "call_id": ["tool_use_id"],
        "person_answers": {
            "modes": ["default", "acceptEdits", "plan", "auto"],
            "unless_variables": {"CLAUDE_CODE_SESSION_ATTENDED": "0"},
            "events": ["PreToolUse"],
        },
        "has_run": [
            {
                "when": {},
                "events": ["PostToolUse"],
            },
            {
                "when": {"is_interrupt": [None, False]},
                "events": ["PostToolUseFailure"],
            },
        ],
        "typed": {
            "when": {"source": [None, "user", "sdk"]},
            "field": None,
            "unless_part_has": None,
            "ends_at": [
                "<[A-Za-z]++[-_][\\w-]++[\\s>]|<channel\\s",
                "\\[SYSTEM NOTIFICATION",
                "Another Claude session sent",
                "The coordinator sent",
                "A message arrived from",
                "The following one-shot scheduled task",
            ],
            "only_first": False,
            "ended_by_tools": ["CronCreate", "ScheduleWakeup"],
        },
    },
    "codex": {
        "incidental_keys": {"Bash": ["description", "justification"]},
        "call_id": ["tool_use_id"],
        "person_answers": None,
        "has_run": [],
        "typed": {
            "when": {},
            "field": None,
            "unless_part_has": None,
            "ends_at": ["<[A-Za-z]++[-_][\\w-]++[\\s>]"],
            "only_first": False,
            "ended_by_tools": [],
        },
    },
    "gemini": {
        "incidental_keys": {"Bash": ["description"]},
        "call_id": [],
        "person_answers": None,
        "has_run": [],
        "typed": {
            "when": {},
            "field": None,
            "unless_part_has": None,
            "ends_at": ["--- Content from referenced files ---", "<hook_context>"],
            "only_first": True,
            "ended_by_tools": [],
        },
    },
    "amp": {
        "incidental_keys": {},
        "call_id": [],
        "person_answers": None,
        "has_run": [],
        "typed": {
            "when": {},
            "field": None,
            "unless_part_has": None,
            "ends_at": [],
            "only_first": True,
            "ended_by_tools": [],
        },
    },
    "cursor": {
        "incidental_keys": {
            "Bash": ["description", "timeout"],
            "Read": ["content"],
        },
        "call_id": ["tool_use_id"],
        "person_answers": None,
        "has_run": [],
        "typed": {
            "when": {},
            "field": None,
            "unless_part_has": None,
            "ends_at": [],
            "only_first": True,
            "ended_by_tools": [],
        },
    },
    "copilot": {
        "incidental_keys": {"Bash": ["description", "initial_wait"]},
        "call_id": [],
        "person_answers": None,
        "has_run": [],
        "typed": {
            "when": {},
            "field": None,
            "unless_part_has": None,
            "ends_at": [],
            "only_first": True,
            "ended_by_tools": [],
        },
    },
    "qwen": {
        "incidental_keys": {"Bash": ["description", "timeout"]},
        "call_id": ["tool_use_id", "tool_call_id"],
        "person_answers": {
            "modes": ["default", "auto-edit", "plan", "auto", "yolo"],
            "unless_variables": {"QWEN_CODE_SESSION_ID": True, "QWEN_CODE_MESSAGING_SOCKET": False},
            "events": ["PreToolUse"],
        },
        "has_run": [
            {
                "when": {},
                "events": ["PostToolUse"],
            },
            {
                "when": {"is_interrupt": [None, False]},
                "events": ["PostToolUseFailure"],
            },
        ],
        "typed": {
            "when": {},
            "field": "submitted_prompt",
            "unless_part_has": None,
            "ends_at": [],
            "only_first": False,
            "ended_by_tools": [],
        },
    },
    "opencode": {
        "incidental_keys": {
            "Bash": ["description", "timeout"],
            "WebFetch": ["timeout"],
        },
        "call_id": ["id", "callID"],
        "person_answers": {
            "modes": [None],
            "unless_variables": {},
            "events": ["execute.before"],
        },
        "has_run": [
            {
                "when": {"status": ["completed"]},
                "events": ["execute.after"],
            }
        ],
        "typed": {
            "when": {},
            "field": None,
            "unless_part_has": "synthetic",
            "ends_at": [],
            "only_first": True,
            "ended_by_tools": [],
        },
    },
    "amp-plugin": {
        "incidental_keys": {"Bash": ["timeout_ms"]},
        "call_id": ["toolUseID"],
        "person_answers": None,
        "has_run": [],
        "typed": {
            "when": {},
            "field": None,
            "unless_part_has": None,
            "ends_at": [],
            "only_first": True,
            "ended_by_tools": [],
        },
    },
}
