# Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit.
"""What the adapters need of each host's description. contract/host.schema.json explains the keys.

Each description is inside a function, so that a hook builds only the one that it uses.
"""

from __future__ import annotations

from acp_contract._checks import Json


def _claude() -> dict[str, Json]:
    return {
        "name": "Claude Code",
        "integration_mode": "external_hook",
        "native_ask_tier": True,
        "promptless_modes": ["bypassPermissions", "dontAsk"],
        "allow_approves": False,
        "on_failure": "allow",
        "enforces_from": None,
        "version_prefix": "",
        "coverage": {
            "builtin": "covered",
            "mcp": "covered",
            "subagent": "covered",
            "resumed": "covered",
        },
        "main_events": {
            "pre_tool": "PreToolUse",
            "post_tool": "PostToolUse",
            "prompt_submit": "UserPromptSubmit",
            "session_start": "SessionStart",
        },
        "event_kinds": {
            "PreToolUse": "pre_tool",
            "PermissionRequest": "pre_tool",
            "PreSkillShellCommand": "pre_tool",
            "PostToolUse": "post_tool",
            "PostToolUseFailure": "post_tool",
            "UserPromptSubmit": "prompt_submit",
            "SessionStart": "session_start",
        },
        "vetoable_kinds": ["pre_tool", "post_tool", "prompt_submit"],
        "unrendered": {
            "pre_tool": ["mutated_output"],
            "post_tool": ["mutated_input"],
            "prompt_submit": ["mutated_input", "mutated_output"],
            "session_start": ["mutated_input", "mutated_output"],
            "unknown": ["mutated_input", "mutated_output", "additional_context"],
        },
        "aliases": {
            "Bash": {"tool": "Bash"},
            "PowerShell": {"tool": "Bash"},
            "Monitor": {"tool": "Bash", "unless": "ws"},
            "Read": {"tool": "Read"},
            "Write": {"tool": "Write"},
            "Edit": {"tool": "Edit"},
            "MultiEdit": {
                "tool": "Edit",
                "form": "edit_list",
                "source": ["edits"],
            },
            "NotebookEdit": {
                "tool": "Edit",
                "keys": {
                    "file_path": ["notebook_path"],
                    "new_string": ["new_source"],
                },
            },
            "WebFetch": {"tool": "WebFetch"},
        },
        "payload": {
            "event": ["hook_event_name"],
            "implied_events": [],
            "session": ["session_id"],
            "cwd": ["cwd"],
            "cwd_from_process": False,
            "copies": [],
            "input_cut_short": [],
            "home": [],
            "home_from_process": False,
            "permission_mode": ["permission_mode"],
            "transcript": ["transcript_path"],
            "subagent": ["agent_id"],
            "parent_session": [],
            "prompt": ["prompt"],
            "prompt_parts": [],
            "last_message": ["last_assistant_message"],
            "repeats_messages": False,
            "continued": ["stop_hook_active"],
            "cut_short": [],
            "typed_prompt_mark": None,
            "bare_input": {},
            "implied_tool": None,
            "input_fields": [],
            "result": ["tool_response"],
            "result_is_json": False,
            "result_fields": [],
            "mcp": {
                "marked_by": "mcp_server",
                "server": "mcp_server.name",
                "unless_prefix": "mcp__",
            },
            "tool": ["tool_name"],
            "input": ["tool_input"],
        },
        "paths": {},
        "results": {
            "withheld_tools": [
                "Agent",
                "Bash",
                "Edit",
                "Glob",
                "Grep",
                "NotebookEdit",
                "Read",
                "WebFetch",
                "WebSearch",
                "Write",
            ],
            "text_keys": [],
            "media_key": None,
            "keeps_shape": False,
            "byte_keys": [],
            "stand_ins": {},
            "tag_keys": [],
        },
        "replies": {
            "always": {"systemMessage": "$message"},
            "pre_tool": {
                "deny": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "permissionDecision": "deny",
                        "permissionDecisionReason": "$reason",
                        "additionalContext": "$context",
                    }
                },
                "ask": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "permissionDecision": "ask",
                        "permissionDecisionReason": "$reason",
                        "updatedInput": "$input",
                        "additionalContext": "$context",
                    }
                },
                "approve": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "permissionDecision": "allow",
                        "updatedInput": "$input",
                        "additionalContext": "$context",
                    }
                },
                "rewrite": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "updatedInput": "$input",
                        "additionalContext": "$context",
                    }
                },
                "allow": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    }
                },
            },
            "post_tool": {
                "deny": {
                    "decision": "block",
                    "reason": "$reason",
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "updatedToolOutput": "$withheld",
                        "additionalContext": "$context",
                    },
                },
                "redact": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "updatedToolOutput": "$output",
                        "additionalContext": "$context",
                    }
                },
                "allow": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    }
                },
            },
            "prompt_submit": {
                "deny": {"decision": "block", "reason": "$reason"},
                "allow": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    }
                },
            },
            "session_start": {
                "allow": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    }
                }
            },
            "unknown": {"keep_working": {"decision": "block", "reason": "$keep_working"}},
        },
        "exit_codes": {"deny": 2, "advisory_deny": 0, "ask": 0},
        "deny_exit_codes": {},
        "special_events": {
            "PermissionRequest": {
                "reply": {
                    "deny": {
                        "hookSpecificOutput": {
                            "hookEventName": "$event",
                            "decision": {"behavior": "deny", "message": "$reason"},
                        }
                    },
                    "ask": {},
                    "approve": {
                        "hookSpecificOutput": {
                            "hookEventName": "$event",
                            "decision": {"behavior": "allow"},
                        }
                    },
                }
            },
            "PreSkillShellCommand": {
                "can_ask": False,
                "result_follows": False,
                "reply": {
                    "deny": {
                        "hookSpecificOutput": {
                            "hookEventName": "$event",
                            "permissionDecision": "deny",
                            "permissionDecisionReason": "$reason",
                        }
                    },
                    "ask": {
                        "hookSpecificOutput": {
                            "hookEventName": "$event",
                            "permissionDecision": "ask",
                            "permissionDecisionReason": "$reason",
                        }
                    },
                },
            },
            "PostToolUseFailure": {
                "vetoable": False,
                "payload": {"result": ["error"]},
                "reply": {
                    "deny": {
                        "decision": "block",
                        "reason": "$reason",
                        "hookSpecificOutput": {
                            "hookEventName": "$event",
                            "additionalContext": "$context",
                        },
                    },
                    "allow": {
                        "hookSpecificOutput": {
                            "hookEventName": "$event",
                            "additionalContext": "$context",
                        }
                    },
                },
            },
        },
        "moments": {
            "Stop": "turn_end",
            "SubagentStart": "subagent_start",
            "SubagentStop": "subagent_end",
            "PreCompact": "compaction",
            "SessionEnd": "session_end",
        },
        "approval": {
            "unless": [
                {"input.dangerouslyDisableSandbox": [True, "true"]},
                {"meta.permission_mode": ["plan"]},
                {"tool": ["AskUserQuestion", "ExitPlanMode"]},
            ],
            "events": ["PreToolUse"],
        },
        "strangers": {
            "marks": [
                {"has": ["timestamp"]},
                {"has": ["hookEventName"]},
                {"has": ["client_type"]},
                {
                    "lacks": ["mcp_server"],
                    "matches": {"tool_name": "^(?!mcp__)[a-z]"},
                },
            ]
        },
        "prints_empty_reply": True,
        "bare_block": None,
        "model_reads_ask_reason": {"if_variables": {"CLAUDE_CODE_SESSION_ATTENDED": "0"}},
        "merges_rewrites": False,
    }


def _codex() -> dict[str, Json]:
    return {
        "name": "Codex",
        "integration_mode": "external_hook",
        "native_ask_tier": False,
        "promptless_modes": [],
        "allow_approves": False,
        "on_failure": "allow",
        "enforces_from": "0.135.0",
        "version_prefix": "codex-cli",
        "coverage": {
            "builtin": "partial",
            "mcp": "covered",
            "subagent": "covered",
            "resumed": "covered",
        },
        "main_events": {
            "pre_tool": "PreToolUse",
            "post_tool": "PostToolUse",
            "prompt_submit": "UserPromptSubmit",
            "session_start": "SessionStart",
        },
        "event_kinds": {
            "PreToolUse": "pre_tool",
            "PermissionRequest": "pre_tool",
            "PostToolUse": "post_tool",
            "UserPromptSubmit": "prompt_submit",
            "SessionStart": "session_start",
        },
        "vetoable_kinds": ["pre_tool", "post_tool", "prompt_submit"],
        "unrendered": {
            "pre_tool": ["mutated_output"],
            "post_tool": ["mutated_input"],
            "prompt_submit": ["mutated_input", "mutated_output"],
            "session_start": ["mutated_input", "mutated_output"],
            "unknown": ["mutated_input", "mutated_output", "additional_context"],
        },
        "aliases": {
            "Bash": {"tool": "Bash"},
            "exec_command": {
                "tool": "Bash",
                "keys": {"command": ["cmd"]},
                "directory": ["workdir"],
            },
            "shell": {
                "tool": "Bash",
                "directory": ["workdir"],
            },
            "shell_command": {
                "tool": "Bash",
                "directory": ["workdir"],
            },
            "apply_patch": {
                "tool": "Edit",
                "form": "patch",
                "source": ["command", "input"],
            },
            "view_image": {
                "tool": "Read",
                "keys": {"file_path": ["path"]},
            },
            "web_search": {"tool": "WebSearch"},
        },
        "payload": {
            "event": ["hook_event_name"],
            "implied_events": [],
            "session": ["session_id"],
            "cwd": ["cwd"],
            "cwd_from_process": False,
            "copies": [],
            "input_cut_short": [],
            "home": [],
            "home_from_process": False,
            "permission_mode": ["permission_mode"],
            "transcript": ["transcript_path"],
            "subagent": ["agent_id"],
            "parent_session": [],
            "prompt": ["prompt"],
            "prompt_parts": [],
            "last_message": ["last_assistant_message"],
            "repeats_messages": False,
            "continued": ["stop_hook_active"],
            "cut_short": [],
            "typed_prompt_mark": None,
            "bare_input": {"apply_patch": "command"},
            "implied_tool": None,
            "input_fields": [],
            "result": ["tool_response"],
            "result_is_json": False,
            "result_fields": [],
            "mcp": {},
            "tool": ["tool_name"],
            "input": ["tool_input"],
        },
        "paths": {"drops": "\t\r\n"},
        "results": {
            "withheld_tools": None,
            "text_keys": [],
            "media_key": None,
            "keeps_shape": False,
            "byte_keys": [],
            "stand_ins": {},
            "tag_keys": [],
        },
        "replies": {
            "pre_tool": {
                "deny": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "permissionDecision": "deny",
                        "permissionDecisionReason": "$reason",
                    }
                },
                "advisory_deny": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "permissionDecision": "deny",
                        "permissionDecisionReason": "$reason",
                        "additionalContext": "$context",
                    },
                    "systemMessage": "$message",
                },
                "rewrite": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "permissionDecision": "allow",
                        "updatedInput": "$input",
                        "additionalContext": "$context",
                    },
                    "systemMessage": "$message",
                },
                "allow": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    },
                    "systemMessage": "$message",
                },
            },
            "post_tool": {
                "deny": {"decision": "block", "reason": "$reason"},
                "advisory_deny": {
                    "decision": "block",
                    "reason": "$reason",
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    },
                    "systemMessage": "$message",
                },
                "redact": {
                    "decision": "block",
                    "reason": "$output",
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    },
                    "systemMessage": "$message",
                },
                "allow": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    },
                    "systemMessage": "$message",
                },
            },
            "prompt_submit": {
                "deny": {"decision": "block", "reason": "$reason"},
                "advisory_deny": {
                    "decision": "block",
                    "reason": "$reason",
                    "systemMessage": "$message",
                },
                "allow": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    },
                    "systemMessage": "$message",
                },
            },
            "session_start": {
                "allow": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    },
                    "systemMessage": "$message",
                }
            },
            "unknown": {
                "keep_working": {
                    "decision": "block",
                    "reason": "$keep_working",
                    "systemMessage": "$message",
                },
                "allow": {"systemMessage": "$message"},
            },
        },
        "exit_codes": {"deny": 2, "advisory_deny": 0, "ask": 0},
        "deny_exit_codes": {},
        "special_events": {
            "PermissionRequest": {
                "reply": {
                    "deny": {
                        "hookSpecificOutput": {
                            "hookEventName": "$event",
                            "decision": {"behavior": "deny", "message": "$reason"},
                        }
                    },
                    "advisory_deny": {
                        "hookSpecificOutput": {
                            "hookEventName": "$event",
                            "decision": {"behavior": "deny", "message": "$reason"},
                        },
                        "systemMessage": "$message",
                    },
                    "approve": {
                        "hookSpecificOutput": {
                            "hookEventName": "$event",
                            "decision": {"behavior": "allow"},
                        },
                        "systemMessage": "$message",
                    },
                    "allow": {"systemMessage": "$message"},
                }
            },
            "SessionEnd": {"reply": {}},
        },
        "moments": {
            "Stop": "turn_end",
            "SubagentStart": "subagent_start",
            "SubagentStop": "subagent_end",
            "PreCompact": "compaction",
            "SessionEnd": "session_end",
        },
        "approval": None,
        "strangers": None,
        "prints_empty_reply": True,
        "bare_block": None,
        "model_reads_ask_reason": {},
        "merges_rewrites": False,
    }


def _gemini() -> dict[str, Json]:
    return {
        "name": "Gemini CLI",
        "integration_mode": "external_hook",
        "native_ask_tier": False,
        "promptless_modes": [],
        "allow_approves": False,
        "on_failure": "allow",
        "enforces_from": None,
        "version_prefix": "",
        "coverage": {
            "builtin": "covered",
            "mcp": "covered",
            "subagent": "covered",
            "resumed": "covered",
        },
        "main_events": {
            "pre_tool": "BeforeTool",
            "post_tool": "AfterTool",
            "prompt_submit": "BeforeAgent",
            "session_start": "SessionStart",
        },
        "event_kinds": {
            "BeforeTool": "pre_tool",
            "AfterTool": "post_tool",
            "BeforeAgent": "prompt_submit",
            "SessionStart": "session_start",
        },
        "vetoable_kinds": ["pre_tool", "post_tool", "prompt_submit"],
        "unrendered": {
            "pre_tool": ["mutated_output", "additional_context"],
            "post_tool": ["mutated_input"],
            "prompt_submit": ["mutated_input", "mutated_output"],
            "session_start": ["mutated_input", "mutated_output"],
            "unknown": ["mutated_input", "mutated_output", "additional_context"],
        },
        "aliases": {
            "run_shell_command": {
                "tool": "Bash",
                "directory": ["dir_path", "directory"],
            },
            "read_file": {
                "tool": "Read",
                "keys": {"file_path": ["file_path", "absolute_path"]},
            },
            "read_many_files": {
                "tool": "Read",
                "form": "path_list",
                "source": ["paths", "include"],
            },
            "write_file": {"tool": "Write"},
            "save_memory": {
                "tool": "Write",
                "keys": {"content": ["fact"]},
                "form": "memory",
            },
            "replace": {"tool": "Edit"},
            "web_fetch": {
                "tool": "WebFetch",
                "form": "url_text",
                "source": ["prompt"],
            },
            "glob": {
                "tool": "Glob",
                "keys": {"path": ["dir_path"]},
            },
            "grep_search": {
                "tool": "Grep",
                "keys": {"path": ["dir_path"]},
            },
            "search_file_content": {
                "tool": "Grep",
                "keys": {"path": ["dir_path"]},
            },
            "google_web_search": {"tool": "WebSearch"},
        },
        "payload": {
            "event": ["hook_event_name"],
            "implied_events": [],
            "session": ["session_id"],
            "cwd": ["cwd"],
            "cwd_from_process": False,
            "copies": [],
            "input_cut_short": [],
            "home": [],
            "home_from_process": False,
            "permission_mode": ["permission_mode"],
            "transcript": ["transcript_path"],
            "subagent": ["agent_id"],
            "parent_session": [],
            "prompt": ["prompt"],
            "prompt_parts": [],
            "last_message": ["prompt_response"],
            "repeats_messages": True,
            "continued": ["stop_hook_active"],
            "cut_short": [],
            "typed_prompt_mark": None,
            "bare_input": {},
            "implied_tool": None,
            "input_fields": [],
            "result": ["tool_response"],
            "result_is_json": False,
            "result_fields": [],
            "mcp": {
                "marked_by": "mcp_context",
                "server": "mcp_context.server_name",
                "tool": "mcp_context.tool_name",
                "prefix": "mcp_",
            },
            "tool": ["tool_name"],
            "input": ["tool_input"],
        },
        "paths": {},
        "results": {
            "withheld_tools": None,
            "text_keys": ["llmContent"],
            "media_key": "inlineData",
            "keeps_shape": False,
            "byte_keys": [],
            "stand_ins": {},
            "tag_keys": [],
        },
        "replies": {
            "always": {"systemMessage": "$message"},
            "pre_tool": {
                "deny": {"decision": "deny", "reason": "$reason"},
                "rewrite": {
                    "hookSpecificOutput": {"hookEventName": "$event", "tool_input": "$input"}
                },
            },
            "post_tool": {
                "deny": {"decision": "deny", "reason": "$reason"},
                "redact": {"decision": "deny", "reason": "$output_and_context"},
                "allow": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    }
                },
            },
            "prompt_submit": {
                "deny": {"decision": "deny", "reason": "$reason"},
                "allow": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    }
                },
            },
            "session_start": {
                "allow": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    }
                }
            },
            "unknown": {"keep_working": {"decision": "block", "reason": "$keep_working"}},
        },
        "exit_codes": {"deny": 2, "advisory_deny": 0, "ask": 0},
        "deny_exit_codes": {},
        "special_events": {},
        "moments": {"AfterAgent": "turn_end", "SessionEnd": "session_end"},
        "approval": None,
        "strangers": None,
        "prints_empty_reply": True,
        "bare_block": None,
        "model_reads_ask_reason": {},
        "merges_rewrites": False,
    }


def _amp() -> dict[str, Json]:
    return {
        "name": "Amp (delegate)",
        "integration_mode": "external_hook",
        "native_ask_tier": True,
        "promptless_modes": [],
        "allow_approves": True,
        "on_failure": "ask",
        "enforces_from": None,
        "version_prefix": "",
        "coverage": {
            "builtin": "covered",
            "mcp": "covered",
            "subagent": "covered",
            "resumed": "unknown",
        },
        "main_events": {"pre_tool": "delegate"},
        "event_kinds": {"delegate": "pre_tool"},
        "vetoable_kinds": ["pre_tool"],
        "unrendered": {
            "pre_tool": ["mutated_input", "mutated_output", "additional_context"],
            "post_tool": ["mutated_input", "mutated_output", "additional_context"],
            "prompt_submit": ["mutated_input", "mutated_output", "additional_context"],
            "session_start": ["mutated_input", "mutated_output", "additional_context"],
            "unknown": ["mutated_input", "mutated_output", "additional_context"],
        },
        "aliases": {
            "shell_command": {
                "tool": "Bash",
                "directory": ["workdir"],
            },
            "Bash": {
                "tool": "Bash",
                "keys": {"command": ["cmd"]},
                "directory": ["cwd"],
            },
            "apply_patch": {
                "tool": "Edit",
                "form": "patch",
                "source": ["patchText"],
            },
            "edit_file": {
                "tool": "Edit",
                "keys": {
                    "file_path": ["path"],
                    "old_string": ["old_str"],
                    "new_string": ["new_str"],
                },
            },
            "undo_edit": {
                "tool": "Edit",
                "keys": {"file_path": ["path"]},
            },
            "create_file": {
                "tool": "Write",
                "keys": {"file_path": ["path"]},
            },
            "Read": {
                "tool": "Read",
                "keys": {"file_path": ["path"]},
            },
            "read_web_page": {"tool": "WebFetch"},
            "glob": {
                "tool": "Glob",
                "keys": {"pattern": ["filePattern"]},
            },
            "web_search": {"tool": "WebSearch"},
        },
        "payload": {
            "event": [],
            "implied_events": [],
            "session": ["session_id"],
            "cwd": ["cwd"],
            "cwd_from_process": False,
            "copies": [],
            "input_cut_short": [],
            "home": [],
            "home_from_process": False,
            "permission_mode": [],
            "transcript": [],
            "subagent": [],
            "parent_session": [],
            "prompt": [],
            "prompt_parts": [],
            "last_message": [],
            "repeats_messages": False,
            "continued": [],
            "cut_short": [],
            "typed_prompt_mark": None,
            "bare_input": {},
            "implied_tool": None,
            "input_fields": [],
            "result": [],
            "result_is_json": False,
            "result_fields": [],
            "mcp": {},
            "tool": ["tool"],
            "input": ["input"],
        },
        "paths": {},
        "results": {
            "withheld_tools": None,
            "text_keys": [],
            "media_key": None,
            "keeps_shape": False,
            "byte_keys": [],
            "stand_ins": {},
            "tag_keys": [],
        },
        "replies": None,
        "exit_codes": {"deny": 2, "advisory_deny": 1, "ask": 1},
        "deny_exit_codes": {},
        "special_events": {},
        "moments": {},
        "approval": None,
        "strangers": None,
        "prints_empty_reply": True,
        "bare_block": None,
        "model_reads_ask_reason": {},
        "merges_rewrites": False,
    }


def _cursor() -> dict[str, Json]:
    return {
        "name": "Cursor",
        "integration_mode": "external_hook",
        "native_ask_tier": False,
        "promptless_modes": [],
        "allow_approves": False,
        "on_failure": "allow",
        "enforces_from": None,
        "version_prefix": "",
        "coverage": {
            "builtin": "partial",
            "mcp": "covered",
            "subagent": "covered",
            "resumed": "unknown",
        },
        "main_events": {
            "pre_tool": "preToolUse",
            "post_tool": "postToolUse",
            "prompt_submit": "beforeSubmitPrompt",
            "session_start": "sessionStart",
        },
        "event_kinds": {
            "preToolUse": "pre_tool",
            "beforeShellExecution": "pre_tool",
            "beforeMCPExecution": "pre_tool",
            "beforeReadFile": "pre_tool",
            "postToolUse": "post_tool",
            "postToolUseFailure": "post_tool",
            "afterShellExecution": "post_tool",
            "afterMCPExecution": "post_tool",
            "afterFileEdit": "post_tool",
            "beforeSubmitPrompt": "prompt_submit",
            "sessionStart": "session_start",
        },
        "vetoable_kinds": ["pre_tool", "post_tool", "prompt_submit"],
        "unrendered": {
            "pre_tool": ["mutated_output", "additional_context"],
            "post_tool": ["mutated_input"],
            "prompt_submit": ["mutated_input", "mutated_output", "additional_context"],
            "session_start": ["mutated_input", "mutated_output"],
            "unknown": ["mutated_input", "mutated_output", "additional_context"],
        },
        "aliases": {
            "Shell": {
                "tool": "Bash",
                "directory": ["cwd", "working_directory"],
            },
            "Read": {
                "tool": "Read",
                "keys": {"file_path": ["file_path", "path"]},
            },
            "Write": {
                "tool": "Write",
                "keys": {"file_path": ["file_path", "path"]},
            },
            "Edit": {
                "tool": "Edit",
                "form": "edit_list",
                "source": ["edits"],
            },
            "Delete": {
                "tool": "Edit",
                "keys": {"file_path": ["file_path", "path", "target_file"]},
            },
            "Grep": {
                "tool": "Grep",
                "keys": {"path": ["file_path"]},
            },
        },
        "payload": {
            "event": ["hook_event_name"],
            "implied_events": [],
            "session": ["session_id", "conversation_id"],
            "cwd": ["cwd", "workspace_roots.0"],
            "cwd_from_process": False,
            "copies": [],
            "input_cut_short": [],
            "home": [],
            "home_from_process": False,
            "permission_mode": ["permission_mode"],
            "transcript": ["transcript_path"],
            "subagent": ["agent_id"],
            "parent_session": [],
            "prompt": ["prompt"],
            "prompt_parts": [],
            "last_message": ["summary"],
            "repeats_messages": False,
            "continued": ["loop_count"],
            "cut_short": [{"status": ["aborted", "error"]}],
            "typed_prompt_mark": None,
            "bare_input": {},
            "implied_tool": None,
            "input_fields": [],
            "result": [],
            "result_is_json": False,
            "result_fields": [],
            "mcp": {"prefix": "MCP:"},
            "tool": ["tool_name"],
            "input": ["tool_input"],
        },
        "paths": {},
        "results": {
            "withheld_tools": None,
            "text_keys": [],
            "media_key": None,
            "keeps_shape": False,
            "byte_keys": [],
            "stand_ins": {},
            "tag_keys": [],
        },
        "replies": {
            "pre_tool": {
                "deny": {
                    "permission": "deny",
                    "user_message": "$reason",
                    "agent_message": "$reason",
                },
                "allow": {"permission": "allow"},
            },
            "post_tool": {},
            "prompt_submit": {
                "deny": {"continue": False, "user_message": "$reason_and_message"},
                "allow": {"continue": True},
            },
            "session_start": {"allow": {"additional_context": "$context"}},
            "unknown": {"keep_working": {"followup_message": "$keep_working"}},
            "unnamed": {
                "deny": {},
                "allow": {"permission": "allow"},
            },
        },
        "exit_codes": {"deny": 2, "advisory_deny": 0, "ask": 0},
        "deny_exit_codes": {"post_tool": 0},
        "special_events": {
            "preToolUse": {
                "reply": {
                    "deny": {
                        "permission": "deny",
                        "user_message": "$reason",
                        "agent_message": "$reason",
                    },
                    "rewrite": {"permission": "allow", "updated_input": "$input"},
                    "allow": {"permission": "allow"},
                }
            },
            "beforeShellExecution": {
                "payload": {
                    "implied_tool": "Shell",
                    "input_fields": ["command"],
                }
            },
            "beforeReadFile": {
                "payload": {
                    "implied_tool": "Read",
                    "input_fields": ["file_path", "content"],
                },
                "reply": {
                    "deny": {"permission": "deny", "user_message": "$reason"},
                    "allow": {"permission": "allow"},
                },
            },
            "beforeMCPExecution": {
                "payload": {"mcp": {"always": True, "server": "mcp_server_name"}}
            },
            "postToolUse": {
                "payload": {
                    "result": ["tool_output"],
                    "result_is_json": True,
                },
                "reply": {
                    "deny": {
                        "updated_mcp_tool_output": "$withheld",
                        "additional_context": "$context",
                    },
                    "redact": {
                        "updated_mcp_tool_output": "$output",
                        "additional_context": "$context",
                    },
                    "allow": {"additional_context": "$context"},
                },
            },
            "postToolUseFailure": {
                "vetoable": False,
                "payload": {"result": ["error_message"]},
                "reply": {"allow": {"additional_context": "$context"}},
            },
            "afterShellExecution": {
                "vetoable": False,
                "payload": {
                    "implied_tool": "Shell",
                    "input_fields": ["command"],
                    "result": ["output"],
                },
            },
            "afterMCPExecution": {
                "vetoable": False,
                "payload": {
                    "mcp": {"always": True, "server": "mcp_server_name"},
                    "result": ["result_json"],
                    "result_is_json": True,
                },
            },
            "afterFileEdit": {
                "vetoable": False,
                "payload": {
                    "implied_tool": "Edit",
                    "input_fields": ["file_path", "edits"],
                },
            },
        },
        "moments": {
            "stop": "turn_end",
            "subagentStop": "subagent_end",
            "preCompact": "compaction",
            "sessionEnd": "session_end",
        },
        "approval": None,
        "strangers": None,
        "prints_empty_reply": True,
        "bare_block": None,
        "model_reads_ask_reason": {},
        "merges_rewrites": False,
    }


def _copilot() -> dict[str, Json]:
    return {
        "name": "Copilot CLI",
        "integration_mode": "external_hook",
        "native_ask_tier": True,
        "promptless_modes": [],
        "allow_approves": False,
        "on_failure": "allow",
        "enforces_from": None,
        "version_prefix": "",
        "coverage": {
            "builtin": "covered",
            "mcp": "covered",
            "subagent": "covered",
            "resumed": "covered",
        },
        "main_events": {
            "pre_tool": "preToolUse",
            "post_tool": "postToolUse",
            "prompt_submit": "userPromptSubmitted",
            "session_start": "sessionStart",
        },
        "event_kinds": {
            "preToolUse": "pre_tool",
            "PreToolUse": "pre_tool",
            "permissionRequest": "pre_tool",
            "PermissionRequest": "pre_tool",
            "postToolUse": "post_tool",
            "PostToolUse": "post_tool",
            "postToolUseFailure": "post_tool",
            "PostToolUseFailure": "post_tool",
            "userPromptSubmitted": "prompt_submit",
            "UserPromptSubmit": "prompt_submit",
            "sessionStart": "session_start",
            "SessionStart": "session_start",
        },
        "vetoable_kinds": ["pre_tool", "post_tool", "prompt_submit"],
        "unrendered": {
            "pre_tool": ["mutated_output"],
            "post_tool": ["mutated_input"],
            "prompt_submit": ["mutated_input", "mutated_output"],
            "session_start": ["mutated_input", "mutated_output"],
            "unknown": ["mutated_input", "mutated_output", "additional_context"],
        },
        "aliases": {
            "bash": {"tool": "Bash"},
            "Bash": {"tool": "Bash"},
            "powershell": {"tool": "Bash"},
            "view": {
                "tool": "Read",
                "keys": {"file_path": ["path"]},
            },
            "Read": {
                "tool": "Read",
                "keys": {"file_path": ["path"]},
            },
            "create": {
                "tool": "Write",
                "keys": {
                    "file_path": ["path"],
                    "content": ["file_text"],
                },
            },
            "Write": {
                "tool": "Write",
                "keys": {
                    "file_path": ["path"],
                    "content": ["file_text"],
                },
            },
            "edit": {
                "tool": "Edit",
                "keys": {
                    "file_path": ["path"],
                    "old_string": ["old_str"],
                    "new_string": ["new_str"],
                },
            },
            "Edit": {
                "tool": "Edit",
                "keys": {
                    "file_path": ["path"],
                    "old_string": ["old_str"],
                    "new_string": ["new_str"],
                },
            },
            "apply_patch": {
                "tool": "Edit",
                "form": "patch",
                "source": ["input"],
            },
            "glob": {
                "tool": "Glob",
                "keys": {"path": ["paths"]},
            },
            "Glob": {
                "tool": "Glob",
                "keys": {"path": ["paths"]},
            },
            "grep": {
                "tool": "Grep",
                "keys": {"path": ["paths"]},
            },
            "Grep": {
                "tool": "Grep",
                "keys": {"path": ["paths"]},
            },
            "rg": {
                "tool": "Grep",
                "keys": {"path": ["paths"]},
            },
            "web_fetch": {"tool": "WebFetch"},
            "WebFetch": {"tool": "WebFetch"},
            "web_search": {"tool": "WebSearch"},
        },
        "payload": {
            "event": ["hook_event_name", "hookName"],
            "implied_events": [
                {
                    "has": ["toolResult"],
                    "event": "postToolUse",
                },
                {
                    "has": ["toolArgs", "error"],
                    "event": "postToolUseFailure",
                },
                {
                    "has": ["toolArgs"],
                    "event": "preToolUse",
                },
                {
                    "has": ["transformedPrompt"],
                    "event": "userPromptTransformed",
                },
                {
                    "has": ["prompt"],
                    "event": "userPromptSubmitted",
                },
                {
                    "has": ["source"],
                    "event": "sessionStart",
                },
                {
                    "has": ["agentName", "stopReason"],
                    "event": "subagentStop",
                },
                {
                    "has": ["agentName"],
                    "event": "subagentStart",
                },
                {
                    "has": ["stopReason"],
                    "event": "agentStop",
                },
                {
                    "has": ["reason"],
                    "event": "sessionEnd",
                },
            ],
            "session": ["session_id", "sessionId"],
            "cwd": ["cwd"],
            "cwd_from_process": False,
            "copies": [],
            "input_cut_short": [],
            "home": [],
            "home_from_process": False,
            "permission_mode": ["permission_mode"],
            "transcript": ["transcript_path", "transcriptPath"],
            "subagent": ["agent_id", "agentId"],
            "parent_session": ["parentAgentId", "parent_agent_id"],
            "prompt": ["prompt"],
            "prompt_parts": [],
            "last_message": ["response", "last_assistant_message"],
            "repeats_messages": False,
            "continued": ["stop_hook_active"],
            "cut_short": [],
            "typed_prompt_mark": None,
            "bare_input": {"apply_patch": "input", "Edit": "input"},
            "implied_tool": None,
            "input_fields": [],
            "result": ["toolResult", "tool_result", "error"],
            "result_is_json": False,
            "result_fields": [],
            "mcp": {},
            "tool": ["toolName", "tool_name"],
            "input": ["toolArgs", "toolInput", "tool_input"],
        },
        "paths": {},
        "results": {
            "withheld_tools": None,
            "text_keys": ["textResultForLlm", "text_result_for_llm"],
            "media_key": None,
            "keeps_shape": False,
            "byte_keys": [],
            "stand_ins": {},
            "tag_keys": ["resultType", "result_type"],
        },
        "replies": {
            "pre_tool": {
                "deny": {
                    "permissionDecision": "deny",
                    "permissionDecisionReason": "$reason",
                    "additionalContext": "$context",
                },
                "ask": {
                    "permissionDecision": "ask",
                    "permissionDecisionReason": "$reason",
                    "modifiedArgs": "$input",
                    "additionalContext": "$context",
                },
                "approve": {
                    "permissionDecision": "allow",
                    "modifiedArgs": "$input",
                    "additionalContext": "$context",
                },
                "rewrite": {"modifiedArgs": "$input", "additionalContext": "$context"},
                "allow": {"additionalContext": "$context"},
            },
            "post_tool": {
                "deny": {"decision": "block", "reason": "$reason"},
                "redact": {
                    "modifiedResult": {"resultType": "success", "textResultForLlm": "$output"},
                    "additionalContext": "$context",
                },
                "allow": {"additionalContext": "$context"},
            },
            "prompt_submit": {
                "deny": {"decision": "block", "reason": "$reason"},
                "allow": {"additionalContext": "$context"},
            },
            "session_start": {"allow": {"additionalContext": "$context"}},
            "unknown": {"keep_working": {"decision": "block", "reason": "$keep_working"}},
        },
        "exit_codes": {"deny": 2, "advisory_deny": 0, "ask": 0},
        "deny_exit_codes": {"post_tool": 0, "prompt_submit": 0},
        "special_events": {
            "permissionRequest": {
                "payload": {"mcp": {"separator": "/"}},
                "reply": {
                    "deny": {"behavior": "deny", "message": "$reason"},
                    "ask": {},
                    "approve": {"behavior": "allow"},
                },
            },
            "PermissionRequest": {
                "payload": {"mcp": {"separator": "/"}},
                "reply": {
                    "deny": {"behavior": "deny", "message": "$reason"},
                    "ask": {},
                    "approve": {"behavior": "allow"},
                },
            },
            "postToolUseFailure": {
                "vetoable": False,
                "reply": {"allow": {"additionalContext": "$context"}},
            },
            "PostToolUseFailure": {
                "vetoable": False,
                "reply": {"allow": {"additionalContext": "$context"}},
            },
            "agentStop": {
                "reply": {
                    "keep_working": {"decision": "block", "reason": "$keep_working"},
                    "message": {"type": "progress", "message": "$message"},
                }
            },
        },
        "moments": {
            "agentStop": "turn_end",
            "subagentStart": "subagent_start",
            "subagentStop": "subagent_end",
            "preCompact": "compaction",
            "sessionEnd": "session_end",
            "Stop": "turn_end",
            "SubagentStop": "subagent_end",
            "PreCompact": "compaction",
            "SessionEnd": "session_end",
        },
        "approval": None,
        "strangers": None,
        "prints_empty_reply": True,
        "bare_block": None,
        "model_reads_ask_reason": {"always": True},
        "merges_rewrites": False,
    }


def _qwen() -> dict[str, Json]:
    return {
        "name": "Qwen Code",
        "integration_mode": "external_hook",
        "native_ask_tier": True,
        "promptless_modes": [],
        "allow_approves": False,
        "on_failure": "allow",
        "enforces_from": None,
        "version_prefix": "",
        "coverage": {
            "builtin": "covered",
            "mcp": "covered",
            "subagent": "covered",
            "resumed": "covered",
        },
        "main_events": {
            "pre_tool": "PreToolUse",
            "post_tool": "PostToolUse",
            "prompt_submit": "UserPromptSubmit",
            "session_start": "SessionStart",
        },
        "event_kinds": {
            "PreToolUse": "pre_tool",
            "PermissionRequest": "pre_tool",
            "PostToolUse": "post_tool",
            "PostToolUseFailure": "post_tool",
            "UserPromptSubmit": "prompt_submit",
            "SessionStart": "session_start",
        },
        "vetoable_kinds": ["pre_tool", "post_tool", "prompt_submit"],
        "unrendered": {
            "pre_tool": ["mutated_input", "mutated_output", "additional_context"],
            "post_tool": ["mutated_input"],
            "prompt_submit": ["mutated_input", "mutated_output"],
            "session_start": ["mutated_input", "mutated_output"],
            "unknown": ["mutated_input", "mutated_output", "additional_context"],
        },
        "aliases": {
            "run_shell_command": {
                "tool": "Bash",
                "directory": ["directory"],
            },
            "monitor": {
                "tool": "Bash",
                "directory": ["directory"],
            },
            "read_file": {"tool": "Read"},
            "zoom_image": {"tool": "Read"},
            "write_file": {"tool": "Write"},
            "edit": {"tool": "Edit"},
            "notebook_edit": {
                "tool": "Edit",
                "keys": {
                    "file_path": ["notebook_path"],
                    "new_string": ["new_source"],
                },
            },
            "glob": {"tool": "Glob"},
            "grep_search": {"tool": "Grep"},
            "web_fetch": {"tool": "WebFetch"},
            "web_search": {"tool": "WebSearch"},
        },
        "payload": {
            "event": ["hook_event_name"],
            "implied_events": [],
            "session": ["session_id"],
            "cwd": ["cwd"],
            "cwd_from_process": False,
            "copies": [],
            "input_cut_short": [],
            "home": [],
            "home_from_process": False,
            "permission_mode": ["permission_mode"],
            "transcript": ["transcript_path"],
            "subagent": ["agent_id"],
            "parent_session": [],
            "prompt": ["prompt"],
            "prompt_parts": [],
            "last_message": ["last_assistant_message"],
            "repeats_messages": False,
            "continued": ["stop_hook_active"],
            "cut_short": [],
            "typed_prompt_mark": "submitted_prompt",
            "bare_input": {},
            "implied_tool": None,
            "input_fields": [],
            "result": ["tool_response"],
            "result_is_json": False,
            "result_fields": [],
            "mcp": {},
            "tool": ["tool_name"],
            "input": ["tool_input"],
        },
        "paths": {"trims": True, "unescapes": " \t()[]{};|*?$`'\"#&<>!~,"},
        "results": {
            "withheld_tools": None,
            "text_keys": ["llmContent"],
            "media_key": "inlineData",
            "keeps_shape": False,
            "byte_keys": [],
            "stand_ins": {},
            "tag_keys": [],
        },
        "replies": {
            "pre_tool": {
                "deny": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "permissionDecision": "deny",
                        "permissionDecisionReason": "$reason",
                    },
                    "continue": False,
                    "stopReason": "$reason",
                },
                "ask": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "permissionDecision": "ask",
                        "permissionDecisionReason": "$reason",
                    }
                },
            },
            "post_tool": {
                "deny": {
                    "decision": "block",
                    "reason": "$reason",
                    "continue": False,
                    "stopReason": "$reason_and_context",
                },
                "redact": {"continue": False, "stopReason": "$output_and_context"},
                "allow": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    }
                },
            },
            "prompt_submit": {
                "deny": {
                    "decision": "block",
                    "reason": "$reason",
                    "continue": False,
                    "stopReason": "$reason",
                },
                "allow": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    }
                },
            },
            "session_start": {
                "allow": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    }
                }
            },
            "unknown": {"keep_working": {"decision": "block", "reason": "$keep_working"}},
        },
        "exit_codes": {"deny": 0, "advisory_deny": 0, "ask": 0},
        "deny_exit_codes": {},
        "special_events": {
            "PermissionRequest": {
                "reply": {
                    "deny": {
                        "hookSpecificOutput": {
                            "hookEventName": "$event",
                            "decision": {"behavior": "deny", "message": "$reason"},
                        }
                    },
                    "ask": {},
                    "approve": {
                        "hookSpecificOutput": {
                            "hookEventName": "$event",
                            "decision": {"behavior": "allow"},
                        }
                    },
                }
            },
            "PostToolUseFailure": {
                "vetoable": False,
                "payload": {"result": ["error"]},
                "reply": {
                    "allow": {
                        "hookSpecificOutput": {
                            "hookEventName": "$event",
                            "additionalContext": "$context",
                        }
                    }
                },
            },
            "Stop": {
                "reply": {
                    "keep_working": {
                        "decision": "block",
                        "reason": "$keep_working",
                        "systemMessage": "$message",
                    },
                    "allow": {"systemMessage": "$message"},
                }
            },
        },
        "moments": {
            "Stop": "turn_end",
            "SubagentStart": "subagent_start",
            "SubagentStop": "subagent_end",
            "PreCompact": "compaction",
            "SessionEnd": "session_end",
        },
        "approval": {
            "unless": [
                {"meta.permission_mode": ["plan"]},
                {"tool": ["ask_user_question", "exit_plan_mode"]},
            ],
            "events": ["PermissionRequest"],
        },
        "strangers": None,
        "prints_empty_reply": True,
        "bare_block": None,
        "model_reads_ask_reason": {"unless_variable": "QWEN_CODE_MESSAGING_SOCKET"},
        "merges_rewrites": False,
    }


def _opencode() -> dict[str, Json]:
    return {
        "name": "opencode",
        "integration_mode": "in_process",
        "native_ask_tier": True,
        "promptless_modes": [],
        "allow_approves": False,
        "on_failure": "allow",
        "enforces_from": None,
        "version_prefix": "",
        "coverage": {
            "builtin": "covered",
            "mcp": "covered",
            "subagent": "covered",
            "resumed": "covered",
        },
        "main_events": {
            "pre_tool": "execute.before",
            "post_tool": "execute.after",
            "prompt_submit": "prompt",
            "session_start": "session.start",
        },
        "event_kinds": {
            "execute.before": "pre_tool",
            "evaluate": "pre_tool",
            "tool.execute.before": "pre_tool",
            "execute.after": "post_tool",
            "tool.execute.after": "post_tool",
            "prompt": "prompt_submit",
            "chat.message": "prompt_submit",
            "session.start": "session_start",
        },
        "vetoable_kinds": ["pre_tool", "post_tool", "prompt_submit"],
        "unrendered": {
            "pre_tool": ["mutated_output", "additional_context"],
            "post_tool": ["mutated_input"],
            "prompt_submit": ["mutated_input", "mutated_output"],
            "session_start": ["mutated_input", "mutated_output"],
            "unknown": ["mutated_input", "mutated_output", "additional_context"],
        },
        "aliases": {
            "bash": {
                "tool": "Bash",
                "directory": ["workdir"],
            },
            "shell": {
                "tool": "Bash",
                "directory": ["workdir"],
            },
            "read": {
                "tool": "Read",
                "keys": {"file_path": ["path", "filePath"]},
            },
            "write": {
                "tool": "Write",
                "keys": {"file_path": ["path", "filePath"]},
            },
            "edit": {
                "tool": "Edit",
                "keys": {
                    "file_path": ["path", "filePath"],
                    "old_string": ["oldString"],
                    "new_string": ["newString"],
                },
            },
            "apply_patch": {
                "tool": "Edit",
                "form": "patch",
                "source": ["patchText"],
            },
            "patch": {
                "tool": "Edit",
                "form": "patch",
                "source": ["patchText"],
            },
            "glob": {"tool": "Glob"},
            "grep": {"tool": "Grep"},
            "webfetch": {"tool": "WebFetch"},
            "websearch": {"tool": "WebSearch"},
        },
        "payload": {
            "event": ["event"],
            "implied_events": [],
            "session": ["sessionID"],
            "cwd": ["directory"],
            "cwd_from_process": False,
            "copies": [],
            "input_cut_short": [],
            "home": ["home"],
            "home_from_process": False,
            "permission_mode": [],
            "transcript": [],
            "subagent": ["parentID"],
            "parent_session": ["parentID"],
            "prompt": [],
            "prompt_parts": ["parts", "prompt"],
            "last_message": ["lastMessage"],
            "repeats_messages": False,
            "continued": ["continued"],
            "cut_short": [{"interrupted": [True]}],
            "typed_prompt_mark": None,
            "bare_input": {},
            "implied_tool": None,
            "input_fields": [],
            "result": ["output", "result", "error"],
            "result_is_json": False,
            "result_fields": [],
            "mcp": {},
            "tool": ["tool"],
            "input": ["args", "input"],
        },
        "paths": {},
        "results": {
            "withheld_tools": None,
            "text_keys": [],
            "media_key": None,
            "keeps_shape": False,
            "byte_keys": [],
            "stand_ins": {},
            "tag_keys": ["type", "mime", "encoding", "status", "_tag"],
        },
        "replies": {
            "always": {"message": "$message"},
            "pre_tool": {
                "deny": {"decision": "deny", "reason": "$reason"},
                "ask": {"decision": "ask", "reason": "$reason", "input": "$input"},
                "rewrite": {"decision": "allow", "input": "$input"},
                "allow": {"decision": "allow"},
            },
            "post_tool": {
                "deny": {"decision": "deny", "reason": "$reason"},
                "ask": {"decision": "ask", "reason": "$reason"},
                "redact": {"decision": "allow", "output": "$output", "context": "$context"},
                "allow": {"decision": "allow", "context": "$context"},
            },
            "prompt_submit": {
                "deny": {"decision": "deny", "reason": "$reason"},
                "ask": {"decision": "ask", "reason": "$reason"},
                "allow": {"decision": "allow", "context": "$context"},
            },
            "session_start": {"allow": {"decision": "allow", "context": "$context"}},
            "unknown": {
                "keep_working": {"decision": "allow", "keepWorking": "$keep_working"},
                "allow": {"decision": "allow"},
            },
        },
        "exit_codes": {"deny": 2, "advisory_deny": 0, "ask": 0},
        "deny_exit_codes": {},
        "special_events": {
            "execute.before": {
                "reply": {
                    "deny": {"decision": "deny", "reason": "$reason"},
                    "ask": {"decision": "ask", "reason": "$reason", "input": "$input"},
                    "approve": {"decision": "allow", "approve": True, "input": "$input"},
                    "rewrite": {"decision": "allow", "input": "$input"},
                    "allow": {"decision": "allow"},
                }
            },
            "evaluate": {
                "payload": {
                    "tool": ["action"],
                    "input": ["metadata"],
                },
                "reply": {
                    "deny": {"decision": "deny", "reason": "$reason"},
                    "ask": {"decision": "ask", "reason": "$reason"},
                    "allow": {"decision": "allow"},
                },
            },
            "tool.execute.before": {"can_ask": False},
            "tool.execute.after": {"can_ask": False},
        },
        "moments": {
            "session.idle": "turn_end",
            "subagent.start": "subagent_start",
            "session.compacting": "compaction",
        },
        "approval": {
            "unless": [],
            "events": ["execute.before"],
        },
        "strangers": None,
        "prints_empty_reply": True,
        "bare_block": None,
        "model_reads_ask_reason": {},
        "merges_rewrites": False,
    }


def _amp_plugin() -> dict[str, Json]:
    return {
        "name": "Amp (plugin)",
        "integration_mode": "in_process",
        "native_ask_tier": True,
        "promptless_modes": [],
        "allow_approves": False,
        "on_failure": "allow",
        "enforces_from": None,
        "version_prefix": "",
        "coverage": {
            "builtin": "covered",
            "mcp": "covered",
            "subagent": "unknown",
            "resumed": "unknown",
        },
        "main_events": {
            "pre_tool": "tool.call",
            "post_tool": "tool.result",
            "prompt_submit": "agent.start",
            "session_start": "session.start",
        },
        "event_kinds": {
            "tool.call": "pre_tool",
            "tool.result": "post_tool",
            "agent.start": "prompt_submit",
            "session.start": "session_start",
        },
        "vetoable_kinds": ["pre_tool", "post_tool"],
        "unrendered": {
            "pre_tool": ["mutated_output", "additional_context"],
            "post_tool": ["mutated_input", "additional_context"],
            "prompt_submit": ["mutated_input", "mutated_output"],
            "session_start": ["mutated_input", "mutated_output", "additional_context"],
            "unknown": ["mutated_input", "mutated_output", "additional_context"],
        },
        "aliases": {
            "shell_command": {
                "tool": "Bash",
                "directory": ["workdir"],
            },
            "Bash": {
                "tool": "Bash",
                "keys": {"command": ["cmd"]},
                "directory": ["cwd"],
            },
            "apply_patch": {
                "tool": "Edit",
                "form": "patch",
                "source": ["patchText"],
            },
            "edit_file": {
                "tool": "Edit",
                "keys": {
                    "file_path": ["path"],
                    "old_string": ["old_str"],
                    "new_string": ["new_str"],
                },
            },
            "undo_edit": {
                "tool": "Edit",
                "keys": {"file_path": ["path"]},
            },
            "create_file": {
                "tool": "Write",
                "keys": {"file_path": ["path"]},
            },
            "Read": {
                "tool": "Read",
                "keys": {"file_path": ["path"]},
            },
            "read_web_page": {"tool": "WebFetch"},
            "glob": {
                "tool": "Glob",
                "keys": {"pattern": ["filePattern"]},
            },
            "web_search": {"tool": "WebSearch"},
        },
        "payload": {
            "event": ["event"],
            "implied_events": [],
            "session": ["thread.id"],
            "cwd": ["directory"],
            "cwd_from_process": False,
            "copies": [],
            "input_cut_short": [],
            "home": ["home"],
            "home_from_process": False,
            "permission_mode": [],
            "transcript": [],
            "subagent": [],
            "parent_session": [],
            "prompt": ["message"],
            "prompt_parts": [],
            "last_message": ["lastMessage"],
            "repeats_messages": False,
            "continued": ["continued"],
            "cut_short": [{"status": ["error", "cancelled"]}],
            "typed_prompt_mark": None,
            "bare_input": {},
            "implied_tool": None,
            "input_fields": [],
            "result": [],
            "result_is_json": False,
            "result_fields": ["output", "error"],
            "mcp": {},
            "tool": ["tool"],
            "input": ["input"],
        },
        "paths": {},
        "results": {
            "withheld_tools": None,
            "text_keys": [],
            "media_key": None,
            "keeps_shape": False,
            "byte_keys": [],
            "stand_ins": {},
            "tag_keys": [],
        },
        "replies": {
            "always": {"message": "$message"},
            "pre_tool": {
                "deny": {"decision": "deny", "reason": "$reason"},
                "ask": {"decision": "ask", "reason": "$reason", "input": "$input"},
                "rewrite": {"decision": "allow", "input": "$input"},
                "allow": {"decision": "allow"},
            },
            "post_tool": {
                "deny": {"decision": "deny", "reason": "$reason"},
                "ask": {"decision": "ask", "reason": "$reason"},
                "redact": {"decision": "allow", "output": "$output"},
                "allow": {"decision": "allow"},
            },
            "prompt_submit": {"allow": {"decision": "allow", "context": "$context"}},
            "session_start": {"allow": {"decision": "allow"}},
            "unknown": {
                "keep_working": {"decision": "allow", "keepWorking": "$keep_working"},
                "allow": {"decision": "allow"},
            },
        },
        "exit_codes": {"deny": 2, "advisory_deny": 0, "ask": 0},
        "deny_exit_codes": {},
        "special_events": {},
        "moments": {"agent.end": "turn_end"},
        "approval": None,
        "strangers": None,
        "prints_empty_reply": True,
        "bare_block": None,
        "model_reads_ask_reason": {},
        "merges_rewrites": False,
    }


def _grok() -> dict[str, Json]:
    return {
        "name": "Grok CLI",
        "integration_mode": "external_hook",
        "native_ask_tier": True,
        "promptless_modes": ["bypassPermissions", "dontAsk"],
        "allow_approves": False,
        "on_failure": "allow",
        "enforces_from": None,
        "version_prefix": "",
        "coverage": {
            "builtin": "covered",
            "mcp": "covered",
            "subagent": "covered",
            "resumed": "covered",
        },
        "main_events": {
            "pre_tool": "PreToolUse",
            "post_tool": "PostToolUse",
            "prompt_submit": "UserPromptSubmit",
            "session_start": "SessionStart",
        },
        "event_kinds": {
            "PreToolUse": "pre_tool",
            "PostToolUse": "post_tool",
            "PostToolUseFailure": "post_tool",
            "UserPromptSubmit": "prompt_submit",
            "SessionStart": "session_start",
        },
        "vetoable_kinds": ["pre_tool", "post_tool", "prompt_submit"],
        "unrendered": {
            "pre_tool": ["mutated_output"],
            "post_tool": ["mutated_input"],
            "prompt_submit": ["mutated_input", "mutated_output", "additional_context"],
            "session_start": ["mutated_input", "mutated_output", "additional_context"],
            "unknown": ["mutated_input", "mutated_output", "additional_context"],
        },
        "aliases": {
            "run_terminal_command": {"tool": "Bash"},
            "monitor": {"tool": "Bash"},
            "read_file": {
                "tool": "Read",
                "keys": {"file_path": ["target_file"]},
            },
            "hashline_read": {
                "tool": "Read",
                "keys": {"file_path": ["target_file"]},
            },
            "write": {"tool": "Write"},
            "search_replace": {"tool": "Edit"},
            "hashline_edit": {
                "tool": "Edit",
                "form": "edit_list",
                "source": ["edits"],
                "item_key": "content",
            },
            "web_fetch": {"tool": "WebFetch"},
        },
        "payload": {
            "event": ["hook_event_name"],
            "implied_events": [],
            "session": ["session_id"],
            "cwd": ["cwd"],
            "cwd_from_process": False,
            "copies": ["toolInput", "toolResult"],
            "input_cut_short": [{"toolInputTruncated": [True]}],
            "home": ["home"],
            "home_from_process": True,
            "permission_mode": ["permission_mode"],
            "transcript": ["transcript_path"],
            "subagent": ["subagentId", "subagentType"],
            "parent_session": [],
            "prompt": ["prompt"],
            "prompt_parts": [],
            "last_message": ["lastAssistantMessage"],
            "repeats_messages": False,
            "continued": ["stopHookActive"],
            "cut_short": [{"reason": ["shutdown", "channel_closed"]}],
            "typed_prompt_mark": None,
            "bare_input": {},
            "implied_tool": None,
            "input_fields": [],
            "result": ["tool_response", "toolResult"],
            "result_is_json": False,
            "result_fields": [],
            "mcp": {
                "separator": "__",
                "dispatcher": {"tool": "tool_name", "input": "tool_input"},
            },
            "tool": ["tool_name"],
            "input": ["tool_input", "toolInput"],
        },
        "paths": {"unquotes": True},
        "results": {
            "withheld_tools": None,
            "text_keys": [],
            "media_key": None,
            "keeps_shape": True,
            "byte_keys": ["output", "stdout", "stderr"],
            "stand_ins": {
                "run_terminal_command": {
                    "type": "Bash",
                    "output": [],
                    "output_for_prompt": "$reason",
                    "exit_code": 0,
                    "command": "",
                    "truncated": False,
                    "timed_out": False,
                    "current_dir": "",
                    "output_file": "",
                    "total_bytes": 0,
                },
                "read_file": {"type": "ReadFile", "FileNotFound": "$reason"},
                "mcp": "$reason",
            },
            "tag_keys": ["type"],
        },
        "replies": {
            "always": {"systemMessage": "$message"},
            "pre_tool": {
                "deny": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "permissionDecision": "deny",
                        "permissionDecisionReason": "$reason",
                    }
                },
                "ask": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "permissionDecision": "ask",
                        "permissionDecisionReason": "$reason",
                        "updatedInput": "$input",
                        "additionalContext": "$context",
                    }
                },
                "rewrite": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "updatedInput": "$input",
                        "additionalContext": "$context",
                    }
                },
                "allow": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    }
                },
            },
            "post_tool": {
                "deny": {
                    "decision": "block",
                    "reason": "$reason",
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "updatedToolOutput": "$withheld",
                        "additionalContext": "$context",
                    },
                },
                "redact": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "updatedToolOutput": "$output",
                        "additionalContext": "$context",
                    }
                },
                "allow": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    }
                },
            },
            "prompt_submit": {"deny": {"decision": "block", "reason": "$reason"}},
            "unknown": {"keep_working": {"decision": "block", "reason": "$keep_working"}},
        },
        "exit_codes": {"deny": 2, "advisory_deny": 0, "ask": 0},
        "deny_exit_codes": {"post_tool": 0},
        "special_events": {
            "PostToolUseFailure": {
                "vetoable": False,
                "payload": {"result": ["error"]},
                "reply": {
                    "allow": {
                        "hookSpecificOutput": {
                            "hookEventName": "$event",
                            "additionalContext": "$context",
                        }
                    }
                },
            }
        },
        "moments": {
            "Stop": "turn_end",
            "SubagentStart": "subagent_start",
            "SubagentStop": "subagent_end",
            "SessionEnd": "session_end",
        },
        "approval": None,
        "strangers": None,
        "prints_empty_reply": True,
        "bare_block": None,
        "model_reads_ask_reason": {},
        "merges_rewrites": False,
    }


def _kilo() -> dict[str, Json]:
    return {
        "name": "Kilo Code",
        "integration_mode": "in_process",
        "native_ask_tier": False,
        "promptless_modes": [],
        "allow_approves": False,
        "on_failure": "allow",
        "enforces_from": None,
        "version_prefix": "",
        "coverage": {
            "builtin": "covered",
            "mcp": "covered",
            "subagent": "covered",
            "resumed": "covered",
        },
        "main_events": {
            "pre_tool": "tool.execute.before",
            "post_tool": "tool.execute.after",
            "prompt_submit": "chat.message",
            "session_start": "session.start",
        },
        "event_kinds": {
            "tool.execute.before": "pre_tool",
            "tool.execute.after": "post_tool",
            "chat.message": "prompt_submit",
            "session.start": "session_start",
        },
        "vetoable_kinds": ["pre_tool", "post_tool", "prompt_submit"],
        "unrendered": {
            "pre_tool": ["mutated_output", "additional_context"],
            "post_tool": ["mutated_input"],
            "prompt_submit": ["mutated_input", "mutated_output"],
            "session_start": ["mutated_input", "mutated_output"],
            "unknown": ["mutated_input", "mutated_output", "additional_context"],
        },
        "aliases": {
            "bash": {
                "tool": "Bash",
                "directory": ["workdir"],
            },
            "read": {
                "tool": "Read",
                "keys": {"file_path": ["filePath"]},
            },
            "write": {
                "tool": "Write",
                "keys": {"file_path": ["filePath"]},
            },
            "edit": {
                "tool": "Edit",
                "keys": {
                    "file_path": ["filePath"],
                    "old_string": ["oldString"],
                    "new_string": ["newString"],
                },
            },
            "apply_patch": {
                "tool": "Edit",
                "form": "patch",
                "source": ["patchText"],
            },
            "background_process": {
                "tool": "Bash",
                "unless": "action",
                "directory": ["workdir"],
            },
            "glob": {"tool": "Glob"},
            "grep": {"tool": "Grep"},
            "webfetch": {"tool": "WebFetch"},
            "websearch": {"tool": "WebSearch"},
        },
        "payload": {
            "event": ["event"],
            "implied_events": [],
            "session": ["sessionID"],
            "cwd": ["directory"],
            "cwd_from_process": False,
            "copies": [],
            "input_cut_short": [],
            "home": ["home"],
            "home_from_process": False,
            "permission_mode": [],
            "transcript": [],
            "subagent": ["parentID"],
            "parent_session": ["parentID"],
            "prompt": [],
            "prompt_parts": ["parts", "prompt"],
            "last_message": ["lastMessage"],
            "repeats_messages": False,
            "continued": ["continued"],
            "cut_short": [{"interrupted": [True]}],
            "typed_prompt_mark": None,
            "bare_input": {},
            "implied_tool": None,
            "input_fields": [],
            "result": ["output", "result", "error"],
            "result_is_json": False,
            "result_fields": [],
            "mcp": {},
            "tool": ["tool"],
            "input": ["args", "input"],
        },
        "paths": {},
        "results": {
            "withheld_tools": None,
            "text_keys": [],
            "media_key": None,
            "keeps_shape": False,
            "byte_keys": [],
            "stand_ins": {},
            "tag_keys": ["type", "mime", "encoding", "status", "_tag"],
        },
        "replies": {
            "always": {"message": "$message"},
            "pre_tool": {
                "deny": {"decision": "deny", "reason": "$reason"},
                "rewrite": {"decision": "allow", "input": "$input"},
                "allow": {"decision": "allow"},
            },
            "post_tool": {
                "deny": {"decision": "deny", "reason": "$reason"},
                "redact": {"decision": "allow", "output": "$output", "context": "$context"},
                "allow": {"decision": "allow", "context": "$context"},
            },
            "prompt_submit": {
                "deny": {"decision": "deny", "reason": "$reason"},
                "allow": {"decision": "allow", "context": "$context"},
            },
            "session_start": {"allow": {"decision": "allow", "context": "$context"}},
            "unknown": {
                "keep_working": {"decision": "allow", "keepWorking": "$keep_working"},
                "allow": {"decision": "allow"},
            },
        },
        "exit_codes": {"deny": 2, "advisory_deny": 0, "ask": 0},
        "deny_exit_codes": {},
        "special_events": {},
        "moments": {
            "session.idle": "turn_end",
            "subagent.start": "subagent_start",
            "session.compacting": "compaction",
        },
        "approval": None,
        "strangers": None,
        "prints_empty_reply": True,
        "bare_block": None,
        "model_reads_ask_reason": {},
        "merges_rewrites": False,
    }


def _pi() -> dict[str, Json]:
    return {
        "name": "Pi",
        "integration_mode": "in_process",
        "native_ask_tier": True,
        "promptless_modes": [],
        "allow_approves": False,
        "on_failure": "allow",
        "enforces_from": None,
        "version_prefix": "",
        "coverage": {
            "builtin": "covered",
            "mcp": "covered",
            "subagent": "unknown",
            "resumed": "covered",
        },
        "main_events": {
            "pre_tool": "tool_call",
            "post_tool": "tool_result",
            "prompt_submit": "input",
            "session_start": "session_start",
        },
        "event_kinds": {
            "tool_call": "pre_tool",
            "tool_result": "post_tool",
            "input": "prompt_submit",
            "session_start": "session_start",
        },
        "vetoable_kinds": ["pre_tool", "post_tool", "prompt_submit"],
        "unrendered": {
            "pre_tool": ["mutated_output", "additional_context"],
            "post_tool": ["mutated_input"],
            "prompt_submit": ["mutated_input", "mutated_output"],
            "session_start": ["mutated_input", "mutated_output"],
            "unknown": ["mutated_input", "mutated_output", "additional_context"],
        },
        "aliases": {
            "bash": {"tool": "Bash"},
            "read": {
                "tool": "Read",
                "keys": {"file_path": ["path"]},
            },
            "write": {
                "tool": "Write",
                "keys": {"file_path": ["path"]},
            },
            "edit": {
                "tool": "Edit",
                "keys": {"file_path": ["path"]},
                "form": "edit_list",
                "source": ["edits"],
                "item_key": "newText",
            },
            "powershell": {"tool": "Bash"},
            "grep": {"tool": "Grep"},
            "find": {"tool": "Glob"},
        },
        "payload": {
            "event": ["type"],
            "implied_events": [],
            "session": ["sessionId"],
            "cwd": ["directory"],
            "cwd_from_process": False,
            "copies": [],
            "input_cut_short": [],
            "home": ["home"],
            "home_from_process": False,
            "permission_mode": [],
            "transcript": [],
            "subagent": [],
            "parent_session": [],
            "prompt": ["text"],
            "prompt_parts": [],
            "last_message": ["lastMessage"],
            "repeats_messages": False,
            "continued": ["continued"],
            "cut_short": [{"outcome": ["aborted", "error"]}],
            "typed_prompt_mark": None,
            "bare_input": {},
            "implied_tool": None,
            "input_fields": [],
            "result": [],
            "result_is_json": False,
            "result_fields": ["content", "structuredContent", "details"],
            "mcp": {},
            "tool": ["toolName"],
            "input": ["input"],
        },
        "paths": {},
        "results": {
            "withheld_tools": None,
            "text_keys": [],
            "media_key": None,
            "keeps_shape": True,
            "byte_keys": [],
            "stand_ins": {},
            "tag_keys": [],
        },
        "replies": {
            "always": {"message": "$message"},
            "pre_tool": {
                "deny": {"decision": "deny", "reason": "$reason"},
                "ask": {"decision": "ask", "reason": "$reason", "input": "$input"},
                "rewrite": {"decision": "allow", "input": "$input"},
                "allow": {"decision": "allow"},
            },
            "post_tool": {
                "deny": {"decision": "deny", "reason": "$reason"},
                "ask": {"decision": "ask", "reason": "$reason"},
                "redact": {"decision": "allow", "output": "$output", "context": "$context"},
                "allow": {"decision": "allow", "context": "$context"},
            },
            "prompt_submit": {
                "deny": {"decision": "deny", "reason": "$reason"},
                "ask": {"decision": "ask", "reason": "$reason"},
                "allow": {"decision": "allow", "context": "$context"},
            },
            "session_start": {"allow": {"decision": "allow", "context": "$context"}},
            "unknown": {
                "keep_working": {"decision": "allow", "keepWorking": "$keep_working"},
                "allow": {"decision": "allow"},
            },
        },
        "exit_codes": {"deny": 2, "advisory_deny": 0, "ask": 0},
        "deny_exit_codes": {},
        "special_events": {},
        "moments": {
            "agent_before_settle": "turn_end",
            "session_before_compact": "compaction",
            "session_shutdown": "session_end",
        },
        "approval": None,
        "strangers": None,
        "prints_empty_reply": True,
        "bare_block": None,
        "model_reads_ask_reason": {},
        "merges_rewrites": False,
    }


def _kimi() -> dict[str, Json]:
    return {
        "name": "Kimi Code",
        "integration_mode": "external_hook",
        "native_ask_tier": False,
        "promptless_modes": [],
        "allow_approves": False,
        "on_failure": "allow",
        "enforces_from": None,
        "version_prefix": "",
        "coverage": {
            "builtin": "covered",
            "mcp": "covered",
            "subagent": "covered",
            "resumed": "covered",
        },
        "main_events": {
            "pre_tool": "PreToolUse",
            "post_tool": "PostToolUse",
            "prompt_submit": "UserPromptSubmit",
            "session_start": "SessionStart",
        },
        "event_kinds": {
            "PreToolUse": "pre_tool",
            "PostToolUse": "post_tool",
            "PostToolUseFailure": "post_tool",
            "UserPromptSubmit": "prompt_submit",
            "SessionStart": "session_start",
        },
        "vetoable_kinds": ["pre_tool", "prompt_submit"],
        "unrendered": {
            "pre_tool": ["mutated_input", "mutated_output", "additional_context"],
            "post_tool": ["mutated_input", "mutated_output", "additional_context"],
            "prompt_submit": ["mutated_input", "mutated_output"],
            "session_start": ["mutated_input", "mutated_output", "additional_context"],
            "unknown": ["mutated_input", "mutated_output", "additional_context"],
        },
        "aliases": {
            "Bash": {
                "tool": "Bash",
                "directory": ["cwd"],
            },
            "Read": {
                "tool": "Read",
                "keys": {"file_path": ["path"]},
            },
            "ReadMediaFile": {
                "tool": "Read",
                "keys": {"file_path": ["path"]},
            },
            "Write": {
                "tool": "Write",
                "keys": {"file_path": ["path"]},
            },
            "Edit": {
                "tool": "Edit",
                "keys": {"file_path": ["path"]},
            },
            "FetchURL": {"tool": "WebFetch"},
        },
        "payload": {
            "event": ["hook_event_name"],
            "implied_events": [],
            "session": ["session_id"],
            "cwd": ["cwd"],
            "cwd_from_process": False,
            "copies": [],
            "input_cut_short": [],
            "home": ["home"],
            "home_from_process": True,
            "permission_mode": ["permission_mode"],
            "transcript": ["transcript_path"],
            "subagent": ["agent_id"],
            "parent_session": [],
            "prompt": ["prompt"],
            "prompt_parts": ["prompt"],
            "last_message": ["last_assistant_message"],
            "repeats_messages": False,
            "continued": ["stop_hook_active"],
            "cut_short": [],
            "typed_prompt_mark": None,
            "bare_input": {},
            "implied_tool": None,
            "input_fields": [],
            "result": ["tool_output"],
            "result_is_json": False,
            "result_fields": [],
            "mcp": {},
            "tool": ["tool_name"],
            "input": ["tool_input"],
        },
        "paths": {},
        "results": {
            "withheld_tools": None,
            "text_keys": [],
            "media_key": None,
            "keeps_shape": False,
            "byte_keys": [],
            "stand_ins": {},
            "tag_keys": [],
        },
        "replies": {
            "pre_tool": {
                "deny": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "permissionDecision": "deny",
                        "permissionDecisionReason": "$reason",
                    }
                }
            },
            "prompt_submit": {
                "deny": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "permissionDecision": "deny",
                        "permissionDecisionReason": "$reason",
                    }
                },
                "allow": {"message": "$context"},
            },
            "unknown": {
                "keep_working": {
                    "hookSpecificOutput": {
                        "permissionDecision": "deny",
                        "permissionDecisionReason": "$keep_working",
                    }
                }
            },
        },
        "exit_codes": {"deny": 2, "advisory_deny": 0, "ask": 0},
        "deny_exit_codes": {},
        "special_events": {
            "PostToolUseFailure": {"payload": {"result": ["error.message"]}},
            "SubagentStop": {
                "payload": {"last_message": ["response"]},
                "reply": {"allow": {}},
            },
        },
        "moments": {
            "Stop": "turn_end",
            "SubagentStart": "subagent_start",
            "SubagentStop": "subagent_end",
            "PreCompact": "compaction",
            "SessionEnd": "session_end",
        },
        "approval": None,
        "strangers": None,
        "prints_empty_reply": False,
        "bare_block": None,
        "model_reads_ask_reason": {},
        "merges_rewrites": False,
    }


def _hermes() -> dict[str, Json]:
    return {
        "name": "Hermes Agent",
        "integration_mode": "external_hook",
        "native_ask_tier": False,
        "promptless_modes": [],
        "allow_approves": False,
        "on_failure": "allow",
        "enforces_from": None,
        "version_prefix": "",
        "coverage": {
            "builtin": "covered",
            "mcp": "covered",
            "subagent": "covered",
            "resumed": "covered",
        },
        "main_events": {
            "pre_tool": "pre_tool_call",
            "post_tool": "post_tool_call",
            "prompt_submit": "pre_llm_call",
            "session_start": "on_session_start",
        },
        "event_kinds": {
            "pre_tool_call": "pre_tool",
            "post_tool_call": "post_tool",
            "pre_llm_call": "prompt_submit",
            "on_session_start": "session_start",
        },
        "vetoable_kinds": ["pre_tool"],
        "unrendered": {
            "pre_tool": ["mutated_input", "mutated_output", "additional_context"],
            "post_tool": ["mutated_input", "mutated_output", "additional_context"],
            "prompt_submit": ["mutated_input", "mutated_output"],
            "session_start": ["mutated_input", "mutated_output", "additional_context"],
            "unknown": ["mutated_input", "mutated_output", "additional_context"],
        },
        "aliases": {
            "terminal": {
                "tool": "Bash",
                "directory": ["workdir"],
            },
            "read_file": {
                "tool": "Read",
                "keys": {"file_path": ["path"]},
            },
            "write_file": {
                "tool": "Write",
                "keys": {"file_path": ["path"]},
            },
            "patch": {
                "tool": "Edit",
                "keys": {"file_path": ["path"]},
                "variants": [
                    {
                        "when": {"mode": ["patch"]},
                        "tool": "Edit",
                        "form": "patch",
                        "source": ["patch"],
                    }
                ],
            },
        },
        "payload": {
            "event": ["hook_event_name"],
            "implied_events": [],
            "session": ["session_id"],
            "cwd": ["cwd"],
            "cwd_from_process": False,
            "copies": [],
            "input_cut_short": [],
            "home": ["home"],
            "home_from_process": True,
            "permission_mode": [],
            "transcript": [],
            "subagent": [],
            "parent_session": [],
            "prompt": ["extra.user_message"],
            "prompt_parts": [],
            "last_message": [],
            "repeats_messages": False,
            "continued": [],
            "cut_short": [
                {"extra.interrupted": [True]},
                {"extra.completed": [False]},
                {"extra.platform": ["subagent"]},
            ],
            "typed_prompt_mark": None,
            "bare_input": {},
            "implied_tool": None,
            "input_fields": [],
            "result": ["extra.result"],
            "result_is_json": True,
            "result_fields": [],
            "mcp": {},
            "tool": ["tool_name"],
            "input": ["tool_input"],
        },
        "paths": {},
        "results": {
            "withheld_tools": None,
            "text_keys": [],
            "media_key": None,
            "keeps_shape": False,
            "byte_keys": [],
            "stand_ins": {},
            "tag_keys": [],
        },
        "replies": {
            "pre_tool": {"deny": {"decision": "block", "reason": "$reason"}},
            "prompt_submit": {"allow": {"context": "$context"}},
        },
        "exit_codes": {"deny": 2, "advisory_deny": 0, "ask": 0},
        "deny_exit_codes": {},
        "special_events": {"subagent_stop": {"payload": {"last_message": ["extra.child_summary"]}}},
        "moments": {
            "on_session_end": "turn_end",
            "subagent_start": "subagent_start",
            "subagent_stop": "subagent_end",
        },
        "approval": None,
        "strangers": None,
        "prints_empty_reply": True,
        "bare_block": {
            "stdout": {"decision": "block", "reason": "$message"},
            "exit_code": 2,
        },
        "model_reads_ask_reason": {},
        "merges_rewrites": False,
    }


def _droid() -> dict[str, Json]:
    return {
        "name": "Factory Droid",
        "integration_mode": "external_hook",
        "native_ask_tier": False,
        "promptless_modes": [],
        "allow_approves": False,
        "on_failure": "allow",
        "enforces_from": None,
        "version_prefix": "",
        "coverage": {
            "builtin": "covered",
            "mcp": "covered",
            "subagent": "covered",
            "resumed": "unknown",
        },
        "main_events": {
            "pre_tool": "PreToolUse",
            "post_tool": "PostToolUse",
            "prompt_submit": "UserPromptSubmit",
            "session_start": "SessionStart",
        },
        "event_kinds": {
            "PreToolUse": "pre_tool",
            "PostToolUse": "post_tool",
            "UserPromptSubmit": "prompt_submit",
            "SessionStart": "session_start",
        },
        "vetoable_kinds": ["pre_tool", "prompt_submit"],
        "unrendered": {
            "pre_tool": ["mutated_output", "additional_context"],
            "post_tool": ["mutated_input", "mutated_output"],
            "prompt_submit": ["mutated_input", "mutated_output"],
            "session_start": ["mutated_input", "mutated_output"],
            "unknown": ["mutated_input", "mutated_output", "additional_context"],
        },
        "aliases": {
            "Execute": {"tool": "Bash"},
            "Read": {"tool": "Read"},
            "Create": {"tool": "Write"},
            "Edit": {
                "tool": "Edit",
                "keys": {
                    "old_string": ["old_str"],
                    "new_string": ["new_str"],
                },
            },
            "ApplyPatch": {
                "tool": "Edit",
                "form": "patch",
                "source": ["input"],
            },
            "FetchUrl": {"tool": "WebFetch"},
        },
        "payload": {
            "event": ["hook_event_name"],
            "implied_events": [],
            "session": ["session_id"],
            "cwd": ["cwd"],
            "cwd_from_process": False,
            "copies": [],
            "input_cut_short": [],
            "home": [],
            "home_from_process": False,
            "permission_mode": ["permission_mode"],
            "transcript": ["transcript_path"],
            "subagent": [],
            "parent_session": [],
            "prompt": ["prompt"],
            "prompt_parts": [],
            "last_message": ["task_result"],
            "repeats_messages": False,
            "continued": ["stop_hook_active"],
            "cut_short": [],
            "typed_prompt_mark": None,
            "bare_input": {},
            "implied_tool": None,
            "input_fields": [],
            "result": ["tool_response"],
            "result_is_json": False,
            "result_fields": [],
            "mcp": {},
            "tool": ["tool_name"],
            "input": ["tool_input"],
        },
        "paths": {},
        "results": {
            "withheld_tools": None,
            "text_keys": [],
            "media_key": None,
            "keeps_shape": False,
            "byte_keys": [],
            "stand_ins": {},
            "tag_keys": [],
        },
        "replies": {
            "pre_tool": {
                "deny": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "permissionDecision": "deny",
                        "permissionDecisionReason": "$reason",
                    }
                },
                "rewrite": {
                    "hookSpecificOutput": {"hookEventName": "$event", "updatedInput": "$input"}
                },
            },
            "post_tool": {
                "allow": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    }
                }
            },
            "prompt_submit": {
                "deny": {"continue": False, "stopReason": "$reason"},
                "allow": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    }
                },
            },
            "session_start": {
                "allow": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    }
                }
            },
            "unknown": {"keep_working": {"decision": "block", "reason": "$keep_working"}},
        },
        "exit_codes": {"deny": 2, "advisory_deny": 0, "ask": 0},
        "deny_exit_codes": {},
        "special_events": {"SubagentStop": {"reply": {"allow": {}}}},
        "moments": {
            "Stop": "turn_end",
            "SubagentStop": "subagent_end",
            "SessionEnd": "session_end",
        },
        "approval": None,
        "strangers": None,
        "prints_empty_reply": True,
        "bare_block": None,
        "model_reads_ask_reason": {},
        "merges_rewrites": True,
    }


def _vibe() -> dict[str, Json]:
    return {
        "name": "Mistral Vibe",
        "integration_mode": "external_hook",
        "native_ask_tier": False,
        "promptless_modes": [],
        "allow_approves": False,
        "on_failure": "allow",
        "enforces_from": None,
        "version_prefix": "",
        "coverage": {
            "builtin": "covered",
            "mcp": "covered",
            "subagent": "covered",
            "resumed": "covered",
        },
        "main_events": {"pre_tool": "pre_tool", "post_tool": "post_tool"},
        "event_kinds": {"pre_tool": "pre_tool", "post_tool": "post_tool"},
        "vetoable_kinds": ["pre_tool", "post_tool"],
        "unrendered": {
            "pre_tool": ["mutated_output", "additional_context"],
            "post_tool": ["mutated_input"],
            "prompt_submit": ["mutated_input", "mutated_output", "additional_context"],
            "session_start": ["mutated_input", "mutated_output", "additional_context"],
            "unknown": ["mutated_input", "mutated_output", "additional_context"],
        },
        "aliases": {
            "file_system.bash": {"tool": "Bash"},
            "file_system.read_file": {"tool": "Read"},
            "file_system.write_file": {"tool": "Write"},
            "file_system.search_replace": {"tool": "Edit"},
            "process.start": {
                "tool": "Bash",
                "directory": ["cwd"],
            },
        },
        "payload": {
            "event": ["hook_event_name"],
            "implied_events": [],
            "session": ["session_id"],
            "cwd": ["cwd"],
            "cwd_from_process": False,
            "copies": ["tool_output", "tool_error"],
            "input_cut_short": [],
            "home": ["home"],
            "home_from_process": True,
            "permission_mode": [],
            "transcript": ["transcript_path"],
            "subagent": ["parent_session_id"],
            "parent_session": ["parent_session_id"],
            "prompt": [],
            "prompt_parts": [],
            "last_message": [],
            "repeats_messages": False,
            "continued": [],
            "cut_short": [],
            "typed_prompt_mark": None,
            "bare_input": {},
            "implied_tool": None,
            "input_fields": [],
            "result": ["tool_output_text"],
            "result_is_json": False,
            "result_fields": [],
            "mcp": {"prefix": "mcp_"},
            "tool": ["tool_name"],
            "input": ["tool_input"],
        },
        "paths": {"trims": True},
        "results": {
            "withheld_tools": None,
            "text_keys": [],
            "media_key": None,
            "keeps_shape": False,
            "byte_keys": [],
            "stand_ins": {},
            "tag_keys": [],
        },
        "replies": {
            "always": {"system_message": "$message"},
            "pre_tool": {
                "deny": {"decision": "deny", "reason": "$reason"},
                "rewrite": {"hook_specific_output": {"tool_input": "$input"}},
            },
            "post_tool": {
                "deny": {"decision": "deny", "reason": "$reason"},
                "redact": {"decision": "deny", "reason": "$output_and_context"},
                "allow": {"hook_specific_output": {"additional_context": "$context"}},
            },
            "unknown": {"keep_working": {"decision": "deny", "reason": "$keep_working"}},
        },
        "exit_codes": {"deny": 0, "advisory_deny": 0, "ask": 0},
        "deny_exit_codes": {},
        "special_events": {},
        "moments": {"post_agent": "turn_end"},
        "approval": None,
        "strangers": None,
        "prints_empty_reply": True,
        "bare_block": {
            "stdout": {"decision": "deny", "reason": "$message"},
            "exit_code": 0,
        },
        "model_reads_ask_reason": {},
        "merges_rewrites": False,
    }


def _goose() -> dict[str, Json]:
    return {
        "name": "Goose",
        "integration_mode": "external_hook",
        "native_ask_tier": False,
        "promptless_modes": [],
        "allow_approves": False,
        "on_failure": "allow",
        "enforces_from": None,
        "version_prefix": "",
        "coverage": {
            "builtin": "partial",
            "mcp": "partial",
            "subagent": "uncovered",
            "resumed": "covered",
        },
        "main_events": {
            "pre_tool": "PreToolUse",
            "post_tool": "PostToolUse",
            "prompt_submit": "UserPromptSubmit",
            "session_start": "SessionStart",
        },
        "event_kinds": {
            "PreToolUse": "pre_tool",
            "PostToolUse": "post_tool",
            "PostToolUseFailure": "post_tool",
            "UserPromptSubmit": "prompt_submit",
            "SessionStart": "session_start",
        },
        "vetoable_kinds": ["pre_tool"],
        "unrendered": {
            "pre_tool": ["mutated_input", "mutated_output", "additional_context"],
            "post_tool": ["mutated_input", "mutated_output", "additional_context"],
            "prompt_submit": ["mutated_input", "mutated_output", "additional_context"],
            "session_start": ["mutated_input", "mutated_output", "additional_context"],
            "unknown": ["mutated_input", "mutated_output", "additional_context"],
        },
        "aliases": {
            "shell": {"tool": "Bash"},
            "write": {
                "tool": "Write",
                "keys": {"file_path": ["path"]},
            },
            "edit": {
                "tool": "Edit",
                "keys": {
                    "file_path": ["path"],
                    "old_string": ["before"],
                    "new_string": ["after"],
                },
            },
        },
        "payload": {
            "event": ["event"],
            "implied_events": [],
            "session": ["session_id"],
            "cwd": ["working_dir"],
            "cwd_from_process": True,
            "copies": [],
            "input_cut_short": [],
            "home": [],
            "home_from_process": False,
            "permission_mode": [],
            "transcript": [],
            "subagent": [],
            "parent_session": [],
            "prompt": ["message"],
            "prompt_parts": [],
            "last_message": ["last_assistant_message"],
            "repeats_messages": False,
            "continued": [],
            "cut_short": [],
            "typed_prompt_mark": None,
            "bare_input": {},
            "implied_tool": None,
            "input_fields": [],
            "result": [],
            "result_is_json": False,
            "result_fields": [],
            "mcp": {"separator": "__"},
            "tool": ["tool_name"],
            "input": ["tool_input"],
        },
        "paths": {},
        "results": {
            "withheld_tools": None,
            "text_keys": [],
            "media_key": None,
            "keeps_shape": False,
            "byte_keys": [],
            "stand_ins": {},
            "tag_keys": [],
        },
        "replies": {
            "pre_tool": {"deny": {"decision": "block", "reason": "$reason"}},
            "unknown": {"keep_working": {"decision": "block", "reason": "$keep_working"}},
        },
        "exit_codes": {"deny": 2, "advisory_deny": 0, "ask": 0},
        "deny_exit_codes": {},
        "special_events": {},
        "moments": {"Stop": "turn_end", "SessionEnd": "session_end"},
        "approval": None,
        "strangers": None,
        "prints_empty_reply": False,
        "bare_block": None,
        "model_reads_ask_reason": {},
        "merges_rewrites": False,
    }


def _cline() -> dict[str, Json]:
    return {
        "name": "Cline CLI",
        "integration_mode": "external_hook",
        "native_ask_tier": False,
        "promptless_modes": [],
        "allow_approves": False,
        "on_failure": "allow",
        "enforces_from": None,
        "version_prefix": "",
        "coverage": {
            "builtin": "covered",
            "mcp": "covered",
            "subagent": "covered",
            "resumed": "unknown",
        },
        "main_events": {"pre_tool": "PreToolUse", "post_tool": "PostToolUse"},
        "event_kinds": {
            "PreToolUse": "pre_tool",
            "tool_call": "pre_tool",
            "PostToolUse": "post_tool",
            "tool_result": "post_tool",
        },
        "vetoable_kinds": ["pre_tool"],
        "unrendered": {
            "pre_tool": ["mutated_output"],
            "post_tool": ["mutated_input", "mutated_output"],
            "prompt_submit": ["mutated_input", "mutated_output", "additional_context"],
            "session_start": ["mutated_input", "mutated_output", "additional_context"],
            "unknown": ["mutated_input", "mutated_output", "additional_context"],
        },
        "aliases": {
            "run_commands": {
                "tool": "Bash",
                "form": "command_list",
                "source": ["commands"],
                "item_key": "command",
            },
            "read_files": {
                "tool": "Read",
                "form": "path_list",
                "source": ["files"],
                "item_key": "path",
            },
            "editor": {
                "tool": "Edit",
                "keys": {
                    "file_path": ["path"],
                    "old_string": ["old_text"],
                    "new_string": ["new_text"],
                },
                "variants": [
                    {
                        "when": {
                            "old_text": [None],
                            "insert_line": [None],
                        },
                        "tool": "Write",
                        "keys": {
                            "file_path": ["path"],
                            "content": ["new_text"],
                        },
                    }
                ],
            },
            "apply_patch": {
                "tool": "Edit",
                "form": "patch",
                "source": ["input"],
            },
            "fetch_web_content": {
                "tool": "WebFetch",
                "form": "path_list",
                "source": ["requests"],
                "item_key": "url",
            },
        },
        "payload": {
            "event": ["hookName"],
            "implied_events": [],
            "session": ["sessionContext.rootSessionId", "taskId"],
            "cwd": ["cwd", "workspaceRoots.0"],
            "cwd_from_process": True,
            "copies": ["preToolUse", "postToolUse"],
            "input_cut_short": [],
            "home": [],
            "home_from_process": False,
            "permission_mode": [],
            "transcript": [],
            "subagent": ["parent_agent_id"],
            "parent_session": [],
            "prompt": [],
            "prompt_parts": [],
            "last_message": [],
            "repeats_messages": False,
            "continued": [],
            "cut_short": [],
            "typed_prompt_mark": None,
            "bare_input": {"apply_patch": "input"},
            "implied_tool": None,
            "input_fields": [],
            "result": ["tool_result.output"],
            "result_is_json": False,
            "result_fields": [],
            "mcp": {"separator": "__"},
            "tool": ["tool_call.name", "tool_result.name"],
            "input": ["tool_call.input", "tool_result.input"],
        },
        "paths": {},
        "results": {
            "withheld_tools": None,
            "text_keys": [],
            "media_key": None,
            "keeps_shape": False,
            "byte_keys": [],
            "stand_ins": {},
            "tag_keys": [],
        },
        "replies": {
            "pre_tool": {
                "deny": {"cancel": True, "errorMessage": "$reason"},
                "rewrite": {"overrideInput": "$input", "contextModification": "$context"},
                "allow": {"contextModification": "$context"},
            },
            "post_tool": {"allow": {"contextModification": "$context"}},
        },
        "exit_codes": {"deny": 0, "advisory_deny": 0, "ask": 0},
        "deny_exit_codes": {},
        "special_events": {},
        "moments": {},
        "approval": None,
        "strangers": None,
        "prints_empty_reply": True,
        "bare_block": {
            "stdout": {"cancel": True, "errorMessage": "$message"},
            "exit_code": 0,
        },
        "model_reads_ask_reason": {},
        "merges_rewrites": False,
    }


def _openhands() -> dict[str, Json]:
    return {
        "name": "OpenHands CLI",
        "integration_mode": "external_hook",
        "native_ask_tier": False,
        "promptless_modes": [],
        "allow_approves": False,
        "on_failure": "allow",
        "enforces_from": None,
        "version_prefix": "",
        "coverage": {
            "builtin": "covered",
            "mcp": "covered",
            "subagent": "uncovered",
            "resumed": "covered",
        },
        "main_events": {
            "pre_tool": "PreToolUse",
            "post_tool": "PostToolUse",
            "prompt_submit": "UserPromptSubmit",
            "session_start": "SessionStart",
        },
        "event_kinds": {
            "PreToolUse": "pre_tool",
            "PostToolUse": "post_tool",
            "UserPromptSubmit": "prompt_submit",
            "SessionStart": "session_start",
        },
        "vetoable_kinds": ["pre_tool", "prompt_submit"],
        "unrendered": {
            "pre_tool": ["mutated_input", "mutated_output", "additional_context"],
            "post_tool": ["mutated_input", "mutated_output", "additional_context"],
            "prompt_submit": ["mutated_input", "mutated_output"],
            "session_start": ["mutated_input", "mutated_output", "additional_context"],
            "unknown": ["mutated_input", "mutated_output", "additional_context"],
        },
        "aliases": {
            "terminal": {"tool": "Bash"},
            "file_editor": {
                "tool": "Edit",
                "keys": {
                    "file_path": ["path"],
                    "old_string": ["old_str"],
                    "new_string": ["new_str"],
                },
                "variants": [
                    {
                        "when": {"command": ["view"]},
                        "tool": "Read",
                        "keys": {"file_path": ["path"]},
                    },
                    {
                        "when": {"command": ["create"]},
                        "tool": "Write",
                        "keys": {
                            "file_path": ["path"],
                            "content": ["file_text"],
                        },
                    },
                ],
            },
        },
        "payload": {
            "event": ["event_type"],
            "implied_events": [],
            "session": ["session_id"],
            "cwd": ["working_dir"],
            "cwd_from_process": False,
            "copies": [],
            "input_cut_short": [],
            "home": [],
            "home_from_process": False,
            "permission_mode": [],
            "transcript": [],
            "subagent": [],
            "parent_session": [],
            "prompt": ["message"],
            "prompt_parts": [],
            "last_message": [],
            "repeats_messages": False,
            "continued": [],
            "cut_short": [],
            "typed_prompt_mark": None,
            "bare_input": {},
            "implied_tool": None,
            "input_fields": [],
            "result": ["tool_response"],
            "result_is_json": False,
            "result_fields": [],
            "mcp": {
                "dispatcher": {
                    "input": "data",
                    "when": {"kind": ["MCPToolAction"]},
                }
            },
            "tool": ["tool_name"],
            "input": ["tool_input"],
        },
        "paths": {},
        "results": {
            "withheld_tools": None,
            "text_keys": [],
            "media_key": None,
            "keeps_shape": False,
            "byte_keys": [],
            "stand_ins": {},
            "tag_keys": ["kind"],
        },
        "replies": {
            "pre_tool": {"deny": {"decision": "deny", "reason": "$reason"}},
            "prompt_submit": {
                "deny": {"decision": "deny", "reason": "$reason"},
                "allow": {"additionalContext": "$context"},
            },
        },
        "exit_codes": {"deny": 2, "advisory_deny": 0, "ask": 0},
        "deny_exit_codes": {},
        "special_events": {},
        "moments": {"Stop": "turn_end", "SessionEnd": "session_end"},
        "approval": None,
        "strangers": None,
        "prints_empty_reply": True,
        "bare_block": None,
        "model_reads_ask_reason": {},
        "merges_rewrites": False,
    }


def _vscode() -> dict[str, Json]:
    return {
        "name": "VS Code",
        "integration_mode": "external_hook",
        "native_ask_tier": True,
        "promptless_modes": [],
        "allow_approves": False,
        "on_failure": "allow",
        "enforces_from": None,
        "version_prefix": "",
        "coverage": {
            "builtin": "covered",
            "mcp": "covered",
            "subagent": "unknown",
            "resumed": "unknown",
        },
        "main_events": {
            "pre_tool": "PreToolUse",
            "post_tool": "PostToolUse",
            "prompt_submit": "UserPromptSubmit",
            "session_start": "SessionStart",
        },
        "event_kinds": {
            "PreToolUse": "pre_tool",
            "PostToolUse": "post_tool",
            "UserPromptSubmit": "prompt_submit",
            "SessionStart": "session_start",
        },
        "vetoable_kinds": ["pre_tool", "prompt_submit"],
        "unrendered": {
            "pre_tool": ["mutated_input", "mutated_output"],
            "post_tool": ["mutated_input", "mutated_output"],
            "prompt_submit": ["mutated_input", "mutated_output"],
            "session_start": ["mutated_input", "mutated_output"],
            "unknown": ["mutated_input", "mutated_output", "additional_context"],
        },
        "aliases": {
            "run_in_terminal": {"tool": "Bash"},
            "send_to_terminal": {"tool": "Bash"},
            "read_file": {
                "tool": "Read",
                "keys": {"file_path": ["filePath"]},
            },
            "view_image": {
                "tool": "Read",
                "keys": {"file_path": ["filePath"]},
            },
            "read_notebook_cell_output": {
                "tool": "Read",
                "keys": {"file_path": ["filePath"]},
            },
            "copilot_getNotebookSummary": {
                "tool": "Read",
                "keys": {"file_path": ["filePath"]},
            },
            "create_file": {
                "tool": "Write",
                "keys": {"file_path": ["filePath"]},
            },
            "replace_string_in_file": {
                "tool": "Edit",
                "keys": {
                    "file_path": ["filePath"],
                    "old_string": ["oldString"],
                    "new_string": ["newString"],
                },
            },
            "multi_replace_string_in_file": {
                "tool": "Edit",
                "form": "path_list",
                "source": ["replacements"],
                "item_key": "filePath",
            },
            "insert_edit_into_file": {
                "tool": "Edit",
                "keys": {
                    "file_path": ["filePath"],
                    "new_string": ["code"],
                },
            },
            "edit_notebook_file": {
                "tool": "Edit",
                "keys": {
                    "file_path": ["filePath"],
                    "new_string": ["newCode"],
                },
            },
            "apply_patch": {
                "tool": "Edit",
                "form": "patch",
                "source": ["input"],
            },
            "grep_search": {
                "tool": "Grep",
                "keys": {"pattern": ["query"]},
            },
            "file_search": {
                "tool": "Glob",
                "keys": {"pattern": ["query"]},
            },
            "fetch_webpage": {
                "tool": "WebFetch",
                "form": "path_list",
                "source": ["urls"],
            },
            "runTerminalCommand": {"tool": "Bash"},
            "editFiles": {
                "tool": "Edit",
                "form": "path_list",
                "source": ["files"],
            },
            "createFile": {
                "tool": "Write",
                "keys": {"file_path": ["filePath", "path"]},
            },
            "deleteFile": {
                "tool": "Edit",
                "keys": {"file_path": ["filePath", "path"]},
            },
        },
        "payload": {
            "event": ["hook_event_name", "hookEventName"],
            "implied_events": [],
            "session": ["session_id", "sessionId"],
            "cwd": ["cwd"],
            "cwd_from_process": False,
            "copies": [],
            "input_cut_short": [],
            "home": [],
            "home_from_process": False,
            "permission_mode": [],
            "transcript": ["transcript_path"],
            "subagent": ["agent_id"],
            "parent_session": [],
            "prompt": ["prompt"],
            "prompt_parts": [],
            "last_message": [],
            "repeats_messages": False,
            "continued": ["stop_hook_active"],
            "cut_short": [],
            "typed_prompt_mark": None,
            "bare_input": {},
            "implied_tool": None,
            "input_fields": [],
            "result": ["tool_response"],
            "result_is_json": False,
            "result_fields": [],
            "mcp": {"prefix": "mcp_"},
            "tool": ["tool_name"],
            "input": ["tool_input"],
        },
        "paths": {},
        "results": {
            "withheld_tools": None,
            "text_keys": [],
            "media_key": None,
            "keeps_shape": False,
            "byte_keys": [],
            "stand_ins": {},
            "tag_keys": [],
        },
        "replies": {
            "pre_tool": {
                "deny": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "permissionDecision": "deny",
                        "permissionDecisionReason": "$reason",
                    }
                },
                "ask": {
                    "systemMessage": "$message",
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "permissionDecision": "ask",
                        "permissionDecisionReason": "$reason",
                        "additionalContext": "$context",
                    },
                },
                "approve": {
                    "systemMessage": "$message",
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "permissionDecision": "allow",
                        "additionalContext": "$context",
                    },
                },
                "allow": {
                    "systemMessage": "$message",
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    },
                },
            },
            "post_tool": {
                "deny": {
                    "systemMessage": "$message",
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    },
                    "decision": "block",
                    "reason": "$reason",
                },
                "allow": {
                    "systemMessage": "$message",
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    },
                },
            },
            "prompt_submit": {
                "deny": {
                    "decision": "block",
                    "reason": "$reason",
                    "continue": False,
                    "stopReason": "$reason",
                },
                "allow": {
                    "systemMessage": "$message",
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    },
                },
            },
            "session_start": {
                "allow": {
                    "systemMessage": "$message",
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    },
                }
            },
            "unknown": {
                "keep_working": {
                    "systemMessage": "$message",
                    "decision": "block",
                    "reason": "$keep_working",
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "decision": "block",
                        "reason": "$keep_working",
                    },
                },
                "allow": {"systemMessage": "$message"},
            },
        },
        "exit_codes": {"deny": 2, "advisory_deny": 0, "ask": 0},
        "deny_exit_codes": {},
        "special_events": {},
        "moments": {
            "Stop": "turn_end",
            "SubagentStart": "subagent_start",
            "SubagentStop": "subagent_end",
            "PreCompact": "compaction",
        },
        "approval": None,
        "strangers": None,
        "prints_empty_reply": True,
        "bare_block": None,
        "model_reads_ask_reason": {},
        "merges_rewrites": False,
    }


def _devin() -> dict[str, Json]:
    return {
        "name": "Devin CLI",
        "integration_mode": "external_hook",
        "native_ask_tier": False,
        "promptless_modes": [],
        "allow_approves": False,
        "on_failure": "allow",
        "enforces_from": None,
        "version_prefix": "",
        "coverage": {
            "builtin": "covered",
            "mcp": "covered",
            "subagent": "unknown",
            "resumed": "unknown",
        },
        "main_events": {
            "pre_tool": "PreToolUse",
            "post_tool": "PostToolUse",
            "prompt_submit": "UserPromptSubmit",
            "session_start": "SessionStart",
        },
        "event_kinds": {
            "PreToolUse": "pre_tool",
            "PermissionRequest": "pre_tool",
            "PostToolUse": "post_tool",
            "UserPromptSubmit": "prompt_submit",
            "SessionStart": "session_start",
        },
        "vetoable_kinds": ["pre_tool"],
        "unrendered": {
            "pre_tool": ["mutated_output", "additional_context"],
            "post_tool": ["mutated_input", "mutated_output"],
            "prompt_submit": ["mutated_input", "mutated_output"],
            "session_start": ["mutated_input", "mutated_output"],
            "unknown": ["mutated_input", "mutated_output", "additional_context"],
        },
        "aliases": {
            "exec": {
                "tool": "Bash",
                "directory": ["workdir"],
            },
            "read": {
                "tool": "Read",
                "keys": {"file_path": ["file_path", "path"]},
            },
            "write": {
                "tool": "Write",
                "keys": {"file_path": ["file_path", "path"]},
            },
            "edit": {
                "tool": "Edit",
                "keys": {"file_path": ["file_path", "path"]},
            },
            "apply_patch": {
                "tool": "Edit",
                "form": "patch",
                "source": ["input", "patch", "command"],
            },
            "notebook_read": {
                "tool": "Read",
                "keys": {"file_path": ["notebook_path", "file_path", "path"]},
            },
            "notebook_edit": {
                "tool": "Edit",
                "keys": {
                    "file_path": ["notebook_path", "file_path", "path"],
                    "new_string": ["new_source"],
                },
            },
            "grep": {"tool": "Grep"},
            "glob": {"tool": "Glob"},
            "webfetch": {"tool": "WebFetch"},
        },
        "payload": {
            "event": ["hook_event_name"],
            "implied_events": [],
            "session": ["session_id"],
            "cwd": ["cwd"],
            "cwd_from_process": True,
            "copies": [],
            "input_cut_short": [],
            "home": [],
            "home_from_process": False,
            "permission_mode": [],
            "transcript": [],
            "subagent": [],
            "parent_session": [],
            "prompt": ["prompt"],
            "prompt_parts": [],
            "last_message": [],
            "repeats_messages": False,
            "continued": ["stop_hook_active"],
            "cut_short": [],
            "typed_prompt_mark": None,
            "bare_input": {},
            "implied_tool": None,
            "input_fields": [],
            "result": ["tool_response"],
            "result_is_json": False,
            "result_fields": [],
            "mcp": {},
            "tool": ["tool_name"],
            "input": ["tool_input"],
        },
        "paths": {},
        "results": {
            "withheld_tools": None,
            "text_keys": [],
            "media_key": None,
            "keeps_shape": False,
            "byte_keys": [],
            "stand_ins": {},
            "tag_keys": [],
        },
        "replies": {
            "pre_tool": {
                "deny": {"decision": "block", "reason": "$reason"},
                "rewrite": {
                    "hookSpecificOutput": {"hookEventName": "$event", "updatedInput": "$input"}
                },
            },
            "post_tool": {
                "deny": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$reason_and_context",
                    }
                },
                "allow": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    }
                },
            },
            "prompt_submit": {
                "deny": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$reason_and_context",
                    }
                },
                "allow": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    }
                },
            },
            "session_start": {
                "allow": {
                    "hookSpecificOutput": {
                        "hookEventName": "$event",
                        "additionalContext": "$context",
                    }
                }
            },
            "unknown": {"keep_working": {"decision": "block", "reason": "$keep_working"}},
        },
        "exit_codes": {"deny": 2, "advisory_deny": 0, "ask": 0},
        "deny_exit_codes": {},
        "special_events": {
            "PermissionRequest": {"reply": {"deny": {"decision": "block", "reason": "$reason"}}}
        },
        "moments": {"Stop": "turn_end", "SessionEnd": "session_end"},
        "approval": None,
        "strangers": None,
        "prints_empty_reply": True,
        "bare_block": None,
        "model_reads_ask_reason": {},
        "merges_rewrites": False,
    }


DESCRIPTIONS = {
    "claude": _claude,
    "codex": _codex,
    "gemini": _gemini,
    "amp": _amp,
    "cursor": _cursor,
    "copilot": _copilot,
    "qwen": _qwen,
    "opencode": _opencode,
    "amp-plugin": _amp_plugin,
    "grok": _grok,
    "kilo": _kilo,
    "pi": _pi,
    "kimi": _kimi,
    "hermes": _hermes,
    "droid": _droid,
    "vibe": _vibe,
    "goose": _goose,
    "cline": _cline,
    "openhands": _openhands,
    "vscode": _vscode,
    "devin": _devin,
}
"""For each host, a function that returns its description."""

ENFORCES_FROM: dict[str, str] = {
    "codex": "0.135.0",
}
"""The hosts whose version the user pins, and the first version that is trusted to block."""

EVENT_KEYS: dict[str, str] = {
    "claude": "hook_event_name",
    "codex": "hook_event_name",
    "gemini": "hook_event_name",
    "cursor": "hook_event_name",
    "copilot": "hook_event_name",
    "qwen": "hook_event_name",
    "grok": "hook_event_name",
    "kimi": "hook_event_name",
    "hermes": "hook_event_name",
    "droid": "hook_event_name",
    "vibe": "hook_event_name",
    "goose": "event",
    "cline": "hookName",
    "openhands": "event_type",
    "vscode": "hook_event_name",
    "devin": "hook_event_name",
}
"""The hosts that start hook commands themselves, and the key under which each names its event."""

GUESTS: dict[str, dict[str, Json]] = {
    "codex": {
        "hosts": ["claude"],
        "marks": [
            {
                "has": ["turn_id", "model"],
                "lacks": ["prompt_id"],
            },
            {
                "has": ["transcript_path"],
                "lacks": ["turn_id", "prompt_id", "timestamp"],
                "matches": {"transcript_path": "[/\\\\]rollout-[^/\\\\]*$"},
            },
        ],
    },
    "gemini": {
        "hosts": ["claude"],
        "marks": [
            {
                "one_of": {
                    "hook_event_name": ["BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent"]
                }
            },
            {
                "has": ["timestamp"],
                "lacks": ["permission_mode"],
                "matches": {"transcript_path": "[/\\\\]\\.gemini[/\\\\]"},
            },
        ],
    },
    "cursor": {
        "hosts": ["claude"],
        "marks": [{"has": ["cursor_version"]}],
    },
    "copilot": {
        "hosts": ["claude", "vscode"],
        "marks": [
            {
                "has": ["timestamp"],
                "lacks": [
                    "transcript_path",
                    "tool_use_id",
                    "tool_call_id",
                    "hookEventName",
                    "permission_mode",
                ],
            },
            {"has": ["timestamp", "stop_reason"]},
            {
                "has": ["timestamp", "transcriptPath"],
                "lacks": ["hookEventName"],
            },
        ],
    },
    "qwen": {
        "hosts": ["claude"],
        "marks": [
            {"has": ["timestamp", "tool_call_id"]},
            {
                "has": ["timestamp", "permission_mode", "transcript_path"],
                "lacks": ["workspaceRoot", "tool_use_id"],
            },
        ],
    },
    "grok": {
        "hosts": ["claude", "cursor"],
        "marks": [{"has": ["hookEventName", "workspaceRoot"]}],
    },
    "kimi": {
        "hosts": ["claude"],
        "marks": [
            {
                "has": ["client_type"],
                "matches": {"client_type": "^kimi"},
            }
        ],
    },
    "vscode": {
        "hosts": ["claude", "copilot"],
        "marks": [
            {
                "has": ["timestamp", "tool_use_id"],
                "lacks": [
                    "permission_mode",
                    "tool_call_id",
                    "workspaceRoot",
                    "cursor_version",
                    "turn_id",
                ],
            },
            {
                "has": ["timestamp", "hookEventName"],
                "lacks": ["hook_event_name", "workspaceRoot"],
            },
            {
                "has": ["timestamp"],
                "matches": {
                    "transcript_path": "(?i)^.*[/\\\\]github\\.copilot-chat[/\\\\]transcripts[/\\\\].*$"
                },
            },
            {
                "has": ["timestamp", "transcript_path"],
                "lacks": [
                    "permission_mode",
                    "stop_reason",
                    "workspaceRoot",
                    "cursor_version",
                    "turn_id",
                ],
                "one_of": {"hook_event_name": ["UserPromptSubmit", "Stop"]},
            },
            {
                "lacks": ["workspaceRoot", "cursor_version", "turn_id"],
                "one_of": {
                    "tool_name": [
                        "run_in_terminal",
                        "send_to_terminal",
                        "create_and_run_task",
                        "create_file",
                        "replace_string_in_file",
                        "multi_replace_string_in_file",
                        "insert_edit_into_file",
                        "edit_notebook_file",
                        "fetch_webpage",
                        "runTerminalCommand",
                        "editFiles",
                        "createFile",
                        "deleteFile",
                    ]
                },
            },
        ],
    },
    "devin": {
        "hosts": ["claude"],
        "marks": [
            {
                "has": ["hook_event_name", "prompt_id"],
                "lacks": ["transcript_path", "cwd", "timestamp"],
            },
            {
                "variable": "DEVIN_PROJECT_DIR",
                "lacks": ["transcript_path", "timestamp", "tool_name"],
            },
            {
                "variable": "DEVIN_PROJECT_DIR",
                "lacks": ["transcript_path", "timestamp"],
                "matches": {"tool_name": "^[a-z].*$"},
            },
            {
                "has": ["hook_event_name"],
                "lacks": ["timestamp", "workspaceRoot", "cursor_version", "turn_id"],
                "one_of": {
                    "tool_name": [
                        "exec",
                        "write_to_process",
                        "read",
                        "write",
                        "edit",
                        "notebook_read",
                        "notebook_edit",
                        "grep",
                        "glob",
                        "webfetch",
                    ]
                },
            },
            {
                "has": ["hook_event_name"],
                "lacks": ["timestamp", "cwd", "turn_id"],
                "one_of": {"tool_name": ["apply_patch"]},
            },
        ],
    },
}
"""The hosts that can end up running another's hook command, and the marks of their payloads."""

CONTINUING_MOMENTS = ("turn_end", "subagent_end")
"""The values of `meta.moment` at which an agent can be sent back to work."""

PLACEHOLDER_FIELDS: dict[str, list[str]] = {
    "event": [],
    "reason": [],
    "message": [],
    "context": ["additional_context"],
    "input": ["mutated_input"],
    "output": ["mutated_output"],
    "withheld": [],
    "keep_working": [],
    "reason_and_message": [],
    "reason_and_context": ["additional_context"],
    "output_and_context": ["mutated_output", "additional_context"],
}
"""For each placeholder of a reply, the content fields of the verdict that it carries."""
