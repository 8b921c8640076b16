# Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit.
"""What each host sends and what it does with a reply, for acp_adapters to stand in for it."""

from acp_contract._checks import Json

SAMPLES: dict[str, dict[str, Json]] = {
    "claude": {
        "common": {
            "session_id": "$session",
            "hook_event_name": "$event",
            "transcript_path": "/tmp/transcript.jsonl",
            "cwd": "$cwd",
        },
        "environment": {},
        "payloads": {
            "session_start": {"source": "startup"},
            "prompt_submit": {
                "prompt_id": "prompt",
                "permission_mode": "default",
                "prompt": "$target",
            },
            "turn_end": {
                "permission_mode": "default",
                "stop_hook_active": False,
                "last_assistant_message": "$target",
            },
            "pre_tool": {
                "prompt_id": "prompt",
                "permission_mode": "default",
                "tool_name": "$tool",
                "tool_input": "$input",
                "tool_use_id": "call",
            },
            "post_tool": {
                "prompt_id": "prompt",
                "permission_mode": "default",
                "tool_name": "$tool",
                "tool_input": "$input",
                "tool_use_id": "call",
                "tool_response": "$result",
            },
            "PostToolUseFailure": {
                "prompt_id": "prompt",
                "permission_mode": "default",
                "tool_name": "$tool",
                "tool_input": "$input",
                "tool_use_id": "call",
                "error": "$output",
            },
        },
        "tools": {
            "shell": {
                "name": "Bash",
                "input": {"command": "$command"},
                "result": {"stdout": "$output", "stderr": "", "interrupted": False},
            },
            "read": {
                "name": "Read",
                "input": {"file_path": "$path"},
                "result": {
                    "type": "text",
                    "file": {
                        "filePath": "$path",
                        "content": "$output",
                        "numLines": "$lines",
                        "startLine": 1,
                        "totalLines": "$lines",
                    },
                },
            },
            "write": {
                "name": "Write",
                "input": {"file_path": "$path", "content": "$content"},
                "result": {},
            },
            "fetch": {
                "name": "WebFetch",
                "input": {"url": "$target", "prompt": "Summarize"},
                "result": {
                    "bytes": "$length",
                    "code": 200,
                    "codeText": "OK",
                    "result": "$output",
                    "durationMs": 1,
                    "url": "$target",
                },
            },
            "mcp": {
                "name": "$mcp_name",
                "input": "$arguments",
                "result": [{"type": "text", "text": "$output"}],
                "fields": {"mcp_server": {"name": "$server", "source": "user"}},
            },
        },
    },
    "codex": {
        "common": {
            "session_id": "$session",
            "hook_event_name": "$event",
            "transcript_path": "/tmp/rollout.jsonl",
            "cwd": "$cwd",
            "model": "gpt",
            "permission_mode": "default",
        },
        "environment": {},
        "payloads": {
            "session_start": {"source": "startup"},
            "prompt_submit": {"turn_id": "turn", "prompt": "$target"},
            "turn_end": {
                "turn_id": "turn",
                "stop_hook_active": False,
                "last_assistant_message": "$target",
            },
            "pre_tool": {
                "turn_id": "turn",
                "tool_name": "$tool",
                "tool_input": "$input",
                "tool_use_id": "call",
            },
            "post_tool": {
                "turn_id": "turn",
                "tool_name": "$tool",
                "tool_input": "$input",
                "tool_use_id": "call",
                "tool_response": "$result",
            },
        },
        "tools": {
            "shell": {
                "name": "Bash",
                "input": {"command": "$command"},
            },
            "read": {
                "name": "Bash",
                "input": {"command": "$command"},
            },
            "write": {
                "name": "apply_patch",
                "input": {"command": "$patch"},
            },
            "fetch": {
                "name": "Bash",
                "input": {"command": "$command"},
            },
            "mcp": {
                "name": "$mcp_name",
                "input": "$arguments",
                "result": {"content": [{"type": "text", "text": "$output"}]},
            },
        },
    },
    "gemini": {
        "common": {
            "session_id": "$session",
            "hook_event_name": "$event",
            "transcript_path": "/tmp/session.jsonl",
            "cwd": "$cwd",
            "timestamp": "2026-01-01T00:00:00.000Z",
        },
        "environment": {},
        "payloads": {
            "session_start": {"source": "startup"},
            "prompt_submit": {"prompt": "$target"},
            "turn_end": {
                "prompt": "Do the task.",
                "prompt_response": "$target",
                "stop_hook_active": False,
            },
            "pre_tool": {"tool_name": "$tool", "tool_input": "$input"},
            "post_tool": {"tool_name": "$tool", "tool_input": "$input", "tool_response": "$result"},
        },
        "tools": {
            "shell": {
                "name": "run_shell_command",
                "input": {"command": "$command"},
                "result": {
                    "llmContent": "<untrusted_context>\nOutput: $output\n</untrusted_context>",
                    "returnDisplay": "$output",
                },
            },
            "read": {
                "name": "read_file",
                "input": {"file_path": "$target"},
                "result": {"llmContent": "$output", "returnDisplay": "$output"},
            },
            "write": {
                "name": "write_file",
                "input": {"file_path": "$target", "content": "$content"},
                "result": {"llmContent": "$output", "returnDisplay": "$output"},
            },
            "fetch": {
                "name": "web_fetch",
                "input": {"prompt": "Summarise $target"},
                "result": {"llmContent": "$output", "returnDisplay": "$output"},
            },
            "mcp": {
                "name": "$mcp_name",
                "input": "$arguments",
                "result": {
                    "llmContent": [{"text": "$output"}],
                    "returnDisplay": "$output",
                },
                "fields": {"mcp_context": {"server_name": "$server", "tool_name": "$target"}},
            },
        },
    },
    "amp": {
        "common": {},
        "environment": {"AGENT": "amp", "AGENT_TOOL_NAME": "$tool", "AMP_THREAD_ID": "$session"},
        "payloads": {"pre_tool": "$input"},
        "tools": {
            "shell": {
                "name": "shell_command",
                "input": {"command": "$command"},
            },
            "read": {
                "name": "shell_command",
                "input": {"command": "$command"},
            },
            "write": {
                "name": "apply_patch",
                "input": {"patchText": "$patch"},
            },
            "fetch": {
                "name": "read_web_page",
                "input": {"url": "$target"},
            },
            "mcp": {"name": "$mcp_name", "input": "$arguments"},
        },
    },
    "cursor": {
        "common": {
            "session_id": "$session",
            "hook_event_name": "$event",
            "conversation_id": "$session",
            "generation_id": "generation",
            "model": "default",
            "cursor_version": "3.18.25",
            "workspace_roots": ["$cwd"],
            "transcript_path": None,
        },
        "environment": {},
        "payloads": {
            "session_start": {"is_background_agent": False, "composer_mode": "agent"},
            "prompt_submit": {
                "prompt": "$target",
                "attachments": [],
            },
            "turn_end": {"status": "completed", "loop_count": 0},
            "pre_tool": {"tool_name": "$tool", "tool_input": "$input", "tool_use_id": "call"},
            "post_tool": {
                "tool_name": "$tool",
                "tool_input": "$input",
                "tool_use_id": "call",
                "tool_output": "$result_as_json",
            },
            "postToolUseFailure": {
                "tool_name": "$tool",
                "tool_input": "$input",
                "tool_use_id": "call",
                "error_message": "$output",
            },
            "beforeReadFile": {
                "file_path": "$path",
                "content": "",
                "attachments": [],
            },
            "beforeMCPExecution": {
                "tool_name": "echo",
                "tool_input": "{}",
                "mcp_server_name": "acp",
            },
        },
        "tools": {
            "shell": {
                "name": "Shell",
                "input": {"command": "$command", "cwd": ""},
                "result": {"output": "$output"},
            },
            "read": {
                "name": "Read",
                "input": {"file_path": "$path"},
                "result": {"content_length": "$length"},
            },
            "write": {
                "name": "Write",
                "input": {"file_path": "$path", "content": "$content"},
                "result": {},
            },
            "mcp": {
                "name": "$mcp_name",
                "input": "$arguments",
                "result": {
                    "content": [{"type": "text", "text": "$output"}],
                    "isError": False,
                },
            },
        },
    },
    "copilot": {
        "common": {"sessionId": "$session", "timestamp": 1767225600000, "cwd": "$cwd"},
        "environment": {},
        "payloads": {
            "session_start": {"source": "new"},
            "prompt_submit": {"prompt": "$target"},
            "turn_end": {"stopReason": "end_turn", "stop_hook_active": False},
            "pre_tool": {"toolName": "$tool", "toolArgs": "$input"},
            "post_tool": {
                "toolName": "$tool",
                "toolArgs": "$input",
                "toolResult": {"resultType": "success", "textResultForLlm": "$output"},
            },
            "postToolUseFailure": {"toolName": "$tool", "toolArgs": "$input", "error": "$output"},
        },
        "tools": {
            "shell": {
                "name": "bash",
                "input": {"command": "$command"},
            },
            "read": {
                "name": "view",
                "input": {"path": "$path"},
            },
            "write": {
                "name": "create",
                "input": {"path": "$path", "file_text": "$content"},
            },
            "fetch": {
                "name": "web_fetch",
                "input": {"url": "$target"},
            },
            "mcp": {"name": "$mcp_name", "input": "$arguments"},
        },
    },
    "qwen": {
        "common": {
            "session_id": "$session",
            "hook_event_name": "$event",
            "transcript_path": "/tmp/chat.jsonl",
            "cwd": "$cwd",
            "timestamp": "2026-01-01T00:00:00.000Z",
            "permission_mode": "default",
        },
        "environment": {},
        "payloads": {
            "session_start": {"source": "startup"},
            "prompt_submit": {"prompt": "$target", "submitted_prompt": "$target"},
            "turn_end": {"stop_hook_active": False, "last_assistant_message": "$target"},
            "pre_tool": {"tool_name": "$tool", "tool_input": "$input", "tool_call_id": "call"},
            "post_tool": {
                "tool_name": "$tool",
                "tool_input": "$input",
                "tool_call_id": "call",
                "tool_response": "$result",
            },
            "PostToolUseFailure": {
                "tool_name": "$tool",
                "tool_input": "$input",
                "tool_call_id": "call",
                "error": "$output",
            },
        },
        "tools": {
            "shell": {
                "name": "run_shell_command",
                "input": {"command": "$command"},
                "result": {
                    "llmContent": "Output: $output\nExit Code: 0",
                    "returnDisplay": "$output",
                },
            },
            "read": {
                "name": "read_file",
                "input": {"file_path": "$path"},
                "result": {"llmContent": "$output", "returnDisplay": "$output"},
            },
            "write": {
                "name": "write_file",
                "input": {"file_path": "$path", "content": "$content"},
                "result": {"llmContent": "$output", "returnDisplay": "$output"},
            },
            "fetch": {
                "name": "web_fetch",
                "input": {"url": "$target", "prompt": "Summarize"},
                "result": {"llmContent": "$output", "returnDisplay": "$output"},
            },
            "mcp": {
                "name": "$mcp_name",
                "input": "$arguments",
                "result": {
                    "llmContent": [{"text": "$output"}],
                    "returnDisplay": "$output",
                },
            },
        },
    },
    "opencode": {
        "common": {"event": "$event", "directory": "$cwd", "sessionID": "$session"},
        "environment": {},
        "payloads": {
            "session_start": {},
            "prompt_submit": {"prompt": {"text": "$target"}},
            "turn_end": {"continued": False, "lastMessage": "$target"},
            "pre_tool": {"tool": "$tool", "id": "call", "input": "$input"},
            "post_tool": {
                "tool": "$tool",
                "id": "call",
                "input": "$input",
                "status": "completed",
                "result": {
                    "output": "$output",
                    "content": [{"type": "text", "text": "$output"}],
                },
            },
        },
        "tools": {
            "shell": {
                "name": "shell",
                "input": {"command": "$command"},
            },
            "read": {
                "name": "read",
                "input": {"path": "$target"},
            },
            "write": {
                "name": "write",
                "input": {"path": "$target", "content": "$content"},
            },
            "fetch": {
                "name": "webfetch",
                "input": {"url": "$target"},
            },
            "mcp": {"name": "$mcp_name", "input": "$arguments"},
        },
    },
    "amp-plugin": {
        "common": {
            "event": "$event",
            "directory": "$cwd",
            "thread": {"id": "$session"},
        },
        "environment": {},
        "payloads": {
            "session_start": {},
            "prompt_submit": {"id": "message", "message": "$target"},
            "turn_end": {
                "id": "message",
                "status": "done",
                "continued": False,
                "lastMessage": "$target",
            },
            "pre_tool": {"toolUseID": "call", "tool": "$tool", "input": "$input"},
            "post_tool": {
                "toolUseID": "call",
                "tool": "$tool",
                "input": "$input",
                "status": "done",
                "output": "$output",
            },
        },
        "tools": {
            "shell": {
                "name": "shell_command",
                "input": {"command": "$command"},
            },
            "read": {
                "name": "shell_command",
                "input": {"command": "$command"},
            },
            "write": {
                "name": "apply_patch",
                "input": {"patchText": "$patch"},
            },
            "fetch": {
                "name": "read_web_page",
                "input": {"url": "$target"},
            },
            "mcp": {"name": "$mcp_name", "input": "$arguments"},
        },
    },
    "grok": {
        "common": {
            "session_id": "$session",
            "hook_event_name": "$event",
            "hookEventName": "$event",
            "workspaceRoot": "$cwd",
            "cwd": "$cwd",
            "timestamp": "2026-01-01T00:00:00.000000000+00:00",
            "permission_mode": "default",
        },
        "environment": {},
        "payloads": {
            "session_start": {"source": "new"},
            "prompt_submit": {"prompt": "$target"},
            "turn_end": {
                "reason": "end_turn",
                "stopHookActive": False,
                "lastAssistantMessage": "$target",
            },
            "pre_tool": {"tool_name": "$tool", "tool_input": "$input", "tool_use_id": "call"},
            "post_tool": {
                "tool_name": "$tool",
                "tool_input": "$input",
                "tool_use_id": "call",
                "tool_response": "$result",
            },
        },
        "tools": {
            "shell": {
                "name": "run_terminal_command",
                "input": {"command": "$command"},
                "result": {"type": "Bash", "output_for_prompt": "$output", "exit_code": 0},
            },
            "read": {
                "name": "read_file",
                "input": {"target_file": "$path"},
                "result": {
                    "type": "ReadFile",
                    "FileContent": {"content": "$output"},
                },
            },
            "write": {
                "name": "write",
                "input": {"file_path": "$path", "content": "$content"},
                "result": {},
            },
            "fetch": {
                "name": "run_terminal_command",
                "input": {"command": "$command"},
                "result": {"type": "Bash", "output_for_prompt": "$output", "exit_code": 0},
            },
            "mcp": {
                "name": "$mcp_name",
                "input": {"tool_name": "$mcp_name", "tool_input": "$arguments"},
                "result": {
                    "type": "MCP",
                    "output": {"OkayOutput": "$output"},
                },
            },
        },
    },
    "kilo": {
        "common": {"event": "$event", "directory": "$cwd", "sessionID": "$session"},
        "environment": {},
        "payloads": {
            "session_start": {},
            "prompt_submit": {"parts": [{"type": "text", "text": "$target"}]},
            "turn_end": {"continued": False, "lastMessage": "$target"},
            "pre_tool": {"tool": "$tool", "callID": "call", "args": "$input"},
            "post_tool": {
                "tool": "$tool",
                "callID": "call",
                "args": "$input",
                "output": {
                    "title": "",
                    "output": "$output",
                    "metadata": {},
                },
            },
        },
        "tools": {
            "shell": {
                "name": "bash",
                "input": {"command": "$command"},
            },
            "read": {
                "name": "read",
                "input": {"filePath": "$path"},
            },
            "write": {
                "name": "write",
                "input": {"filePath": "$path", "content": "$content"},
            },
            "fetch": {
                "name": "webfetch",
                "input": {"url": "$target"},
            },
            "mcp": {"name": "$mcp_name", "input": "$arguments"},
        },
    },
    "pi": {
        "common": {"type": "$event", "directory": "$cwd", "sessionId": "$session", "hasUI": True},
        "environment": {},
        "payloads": {
            "session_start": {},
            "prompt_submit": {"text": "$target", "source": "interactive"},
            "turn_end": {"continued": False, "lastMessage": "$target"},
            "pre_tool": {"toolName": "$tool", "toolCallId": "call", "input": "$input"},
            "post_tool": {
                "toolName": "$tool",
                "toolCallId": "call",
                "input": "$input",
                "content": [{"type": "text", "text": "$output"}],
                "isError": False,
            },
        },
        "tools": {
            "shell": {
                "name": "bash",
                "input": {"command": "$command"},
            },
            "read": {
                "name": "read",
                "input": {"path": "$path"},
            },
            "write": {
                "name": "write",
                "input": {"path": "$path", "content": "$content"},
            },
            "fetch": {
                "name": "bash",
                "input": {"command": "$command"},
            },
        },
    },
    "kimi": {
        "common": {
            "session_id": "$session",
            "hook_event_name": "$event",
            "cwd": "$cwd",
            "client_type": "kimi_code_cli",
        },
        "environment": {},
        "payloads": {
            "session_start": {"source": "startup"},
            "prompt_submit": {"prompt": [{"type": "text", "text": "$target"}]},
            "turn_end": {"stop_hook_active": False},
            "pre_tool": {"tool_name": "$tool", "tool_input": "$input", "tool_call_id": "call"},
            "post_tool": {
                "tool_name": "$tool",
                "tool_input": "$input",
                "tool_call_id": "call",
                "tool_output": "$result",
            },
            "PostToolUseFailure": {
                "tool_name": "$tool",
                "tool_input": "$input",
                "tool_call_id": "call",
                "error": {"code": "internal", "message": "$output"},
            },
        },
        "tools": {
            "shell": {
                "name": "Bash",
                "input": {"command": "$command"},
            },
            "read": {
                "name": "Read",
                "input": {"path": "$path"},
            },
            "write": {
                "name": "Write",
                "input": {"path": "$path", "content": "$content"},
            },
            "fetch": {
                "name": "FetchURL",
                "input": {"url": "$target"},
            },
            "mcp": {"name": "$mcp_name", "input": "$arguments"},
        },
    },
    "hermes": {
        "common": {"session_id": "$session", "hook_event_name": "$event", "cwd": "$cwd"},
        "environment": {},
        "payloads": {
            "session_start": {"extra": {"platform": "cli"}},
            "prompt_submit": {"extra": {"user_message": "$target", "platform": "cli"}},
            "turn_end": {"extra": {"completed": True, "interrupted": False}},
            "pre_tool": {
                "tool_name": "$tool",
                "tool_input": "$input",
                "extra": {"tool_call_id": "call"},
            },
            "post_tool": {
                "tool_name": "$tool",
                "tool_input": "$input",
                "extra": {"tool_call_id": "call", "status": "ok", "result": "$result"},
            },
        },
        "tools": {
            "shell": {
                "name": "terminal",
                "input": {"command": "$command"},
            },
            "read": {
                "name": "read_file",
                "input": {"path": "$path"},
            },
            "write": {
                "name": "write_file",
                "input": {"path": "$path", "content": "$content"},
            },
            "fetch": {
                "name": "terminal",
                "input": {"command": "$command"},
            },
            "mcp": {"name": "$mcp_name", "input": "$arguments"},
        },
    },
    "droid": {
        "common": {
            "session_id": "$session",
            "hook_event_name": "$event",
            "transcript_path": "/tmp/session.jsonl",
            "cwd": "$cwd",
            "permission_mode": "auto-low",
        },
        "environment": {},
        "payloads": {
            "session_start": {"source": "startup"},
            "prompt_submit": {"prompt": "$target", "has_images": False},
            "turn_end": {"stop_hook_active": False},
            "pre_tool": {"tool_name": "$tool", "tool_input": "$input"},
            "post_tool": {"tool_name": "$tool", "tool_input": "$input", "tool_response": "$result"},
        },
        "tools": {
            "shell": {
                "name": "Execute",
                "input": {"command": "$command"},
            },
            "read": {
                "name": "Read",
                "input": {"file_path": "$path"},
            },
            "write": {
                "name": "Create",
                "input": {"file_path": "$path", "content": "$content"},
            },
            "fetch": {
                "name": "FetchUrl",
                "input": {"url": "$target"},
            },
            "mcp": {"name": "$mcp_name", "input": "$arguments"},
        },
    },
    "vibe": {
        "common": {
            "session_id": "$session",
            "hook_event_name": "$event",
            "cwd": "$cwd",
            "parent_session_id": None,
        },
        "environment": {},
        "payloads": {
            "turn_end": {},
            "pre_tool": {"tool_name": "$tool", "tool_input": "$input", "tool_call_id": "call"},
            "post_tool": {
                "tool_name": "$tool",
                "tool_input": "$input",
                "tool_call_id": "call",
                "tool_status": "success",
                "tool_output_text": "$result",
            },
        },
        "tools": {
            "shell": {
                "name": "file_system.bash",
                "input": {"command": "$command"},
            },
            "read": {
                "name": "file_system.read_file",
                "input": {"file_path": "$path"},
            },
            "write": {
                "name": "file_system.write_file",
                "input": {"file_path": "$path", "content": "$content"},
            },
            "fetch": {
                "name": "file_system.bash",
                "input": {"command": "$command"},
            },
            "mcp": {"name": "$mcp_name", "input": "$arguments"},
        },
    },
    "goose": {
        "common": {"session_id": "$session", "event": "$event"},
        "environment": {},
        "payloads": {
            "session_start": {},
            "prompt_submit": {"message": "$target"},
            "turn_end": {"last_assistant_message": "$target", "working_dir": "$cwd"},
            "pre_tool": {
                "working_dir": "$cwd",
                "tool_name": "$tool",
                "tool_input": "$input",
                "tool_call_id": "call",
            },
            "post_tool": {
                "working_dir": "$cwd",
                "tool_name": "$tool",
                "tool_input": "$input",
                "tool_call_id": "call",
            },
        },
        "tools": {
            "shell": {
                "name": "shell",
                "input": {"command": "$command"},
            },
            "read": {
                "name": "shell",
                "input": {"command": "$command"},
            },
            "write": {
                "name": "write",
                "input": {"path": "$path", "content": "$content"},
            },
            "fetch": {
                "name": "shell",
                "input": {"command": "$command"},
            },
            "mcp": {"name": "$mcp_name", "input": "$arguments"},
        },
    },
    "cline": {
        "common": {
            "taskId": "$session",
            "workspaceRoots": ["$cwd"],
            "parent_agent_id": None,
        },
        "environment": {},
        "payloads": {
            "pre_tool": {
                "hookName": "tool_call",
                "tool_call": {"id": "call", "name": "$tool", "input": "$input"},
            },
            "post_tool": {
                "hookName": "tool_result",
                "tool_result": {
                    "id": "call",
                    "name": "$tool",
                    "input": "$input",
                    "output": "$result",
                },
            },
        },
        "tools": {
            "shell": {
                "name": "run_commands",
                "input": {"commands": ["$command"]},
            },
            "read": {
                "name": "read_files",
                "input": {"files": [{"path": "$path"}]},
            },
            "write": {
                "name": "editor",
                "input": {"path": "$path", "new_text": "$content"},
            },
            "fetch": {
                "name": "fetch_web_content",
                "input": {"requests": [{"url": "$target", "prompt": "Read it"}]},
            },
            "mcp": {"name": "$mcp_name", "input": "$arguments"},
        },
    },
    "openhands": {
        "common": {
            "session_id": "$session",
            "event_type": "$event",
            "working_dir": "$cwd",
            "metadata": {},
        },
        "environment": {},
        "payloads": {
            "session_start": {},
            "prompt_submit": {"message": "$target"},
            "turn_end": {},
            "pre_tool": {"tool_name": "$tool", "tool_input": "$input"},
            "post_tool": {
                "tool_name": "$tool",
                "tool_input": "$input",
                "tool_response": {"content": [{"type": "text", "text": "$output"}]},
            },
        },
        "tools": {
            "shell": {
                "name": "terminal",
                "input": {"command": "$command"},
            },
            "read": {
                "name": "file_editor",
                "input": {"command": "view", "path": "$path"},
            },
            "write": {
                "name": "file_editor",
                "input": {"command": "create", "path": "$path", "file_text": "$content"},
            },
            "fetch": {
                "name": "terminal",
                "input": {"command": "$command"},
            },
            "mcp": {
                "name": "$mcp_name",
                "input": {"data": "$arguments", "kind": "MCPToolAction"},
            },
        },
    },
    "vscode": {
        "common": {
            "timestamp": "2026-01-01T00:00:00.000Z",
            "hook_event_name": "$event",
            "session_id": "$session",
            "transcript_path": "/tmp/GitHub.copilot-chat/transcripts/session.jsonl",
            "cwd": "$cwd",
        },
        "environment": {},
        "payloads": {
            "session_start": {"source": "new"},
            "prompt_submit": {"prompt": "$target"},
            "turn_end": {"stop_hook_active": False},
            "pre_tool": {"tool_name": "$tool", "tool_input": "$input", "tool_use_id": "call"},
            "post_tool": {
                "tool_name": "$tool",
                "tool_input": "$input",
                "tool_use_id": "call",
                "tool_response": "$result",
            },
        },
        "tools": {
            "shell": {
                "name": "run_in_terminal",
                "input": {"command": "$command", "explanation": "Run it"},
            },
            "read": {
                "name": "read_file",
                "input": {"filePath": "$path", "startLine": 1, "endLine": 2000},
            },
            "write": {
                "name": "create_file",
                "input": {"filePath": "$path", "content": "$content"},
            },
            "fetch": {
                "name": "fetch_webpage",
                "input": {
                    "urls": ["$target"],
                    "query": "Summarize",
                },
            },
            "mcp": {"name": "$mcp_name", "input": "$arguments"},
        },
    },
    "devin": {
        "common": {"hook_event_name": "$event", "session_id": "$session"},
        "environment": {"DEVIN_PROJECT_DIR": "$cwd"},
        "payloads": {
            "session_start": {"source": "startup"},
            "prompt_submit": {"prompt_id": "prompt", "prompt": "$target"},
            "turn_end": {"prompt_id": "prompt", "stop_hook_active": False},
            "pre_tool": {"prompt_id": "prompt", "tool_name": "$tool", "tool_input": "$input"},
            "post_tool": {
                "prompt_id": "prompt",
                "tool_name": "$tool",
                "tool_input": "$input",
                "tool_response": {"success": True, "output": "$output", "error": None},
            },
        },
        "tools": {
            "shell": {
                "name": "exec",
                "input": {"command": "$command"},
            },
            "read": {
                "name": "read",
                "input": {"file_path": "$path"},
            },
            "write": {
                "name": "write",
                "input": {"file_path": "$path", "content": "$content"},
            },
            "fetch": {
                "name": "webfetch",
                "input": {"url": "$target"},
            },
            "mcp": {"name": "$mcp_name", "input": "$arguments"},
        },
    },
}

EFFECTS: dict[str, dict[str, Json]] = {
    "claude": {
        "pre_tool": [
            {
                "effect": "blocked",
                "stdout": {
                    "hookSpecificOutput": {"decision": {"behavior": "deny", "message": "$text"}}
                },
            },
            {
                "effect": "blocked",
                "stdout": {
                    "hookSpecificOutput": {
                        "permissionDecision": "deny",
                        "permissionDecisionReason": "$text",
                    }
                },
            },
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
            {
                "effect": "asks",
                "stdout": {
                    "hookSpecificOutput": {
                        "permissionDecision": "ask",
                        "permissionDecisionReason": "$text",
                    }
                },
            },
            {
                "effect": "rewritten",
                "stdout": {"hookSpecificOutput": {"updatedInput": "$any"}},
            },
        ],
        "post_tool": [
            {
                "effect": "withheld",
                "stdout": {
                    "decision": "block",
                    "hookSpecificOutput": {"updatedToolOutput": "$text"},
                },
            },
            {
                "effect": "redacted",
                "stdout": {"hookSpecificOutput": {"updatedToolOutput": "$text"}},
            },
        ],
        "prompt_submit": [
            {
                "effect": "blocked",
                "stdout": {"decision": "block", "reason": "$text"},
            },
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
        ],
        "turn_end": [
            {
                "effect": "continues",
                "stdout": {"decision": "block", "reason": "$text"},
            }
        ],
        "approval": {"hookSpecificOutput": {"permissionDecision": "allow"}},
        "unread_keys": ["type", "filePath", "url", "codeText"],
    },
    "codex": {
        "pre_tool": [
            {"effect": "blocked", "exit_code": 2, "stderr": "$text", "needs_text": True},
            {"effect": "runs", "exit_code": 2},
            {
                "effect": "blocked",
                "stdout": {
                    "hookSpecificOutput": {"decision": {"behavior": "deny", "message": "$text"}}
                },
                "needs_text": True,
            },
            {
                "effect": "blocked",
                "stdout": {
                    "hookSpecificOutput": {
                        "permissionDecision": "deny",
                        "permissionDecisionReason": "$text",
                    }
                },
                "needs_text": True,
            },
            {
                "effect": "rewritten",
                "stdout": {"hookSpecificOutput": {"updatedInput": "$any"}},
            },
        ],
        "post_tool": [
            {"effect": "withheld", "exit_code": 2, "stderr": "$text", "needs_text": True},
            {
                "effect": "redacted",
                "exit_code": 0,
                "stdout": {"decision": "block", "reason": "$text"},
                "needs_text": True,
            },
        ],
        "prompt_submit": [
            {"effect": "blocked", "exit_code": 2, "stderr": "$text", "needs_text": True},
            {
                "effect": "blocked",
                "exit_code": 0,
                "stdout": {"decision": "block", "reason": "$text"},
                "needs_text": True,
            },
        ],
        "turn_end": [
            {
                "effect": "continues",
                "stdout": {"decision": "block", "reason": "$text"},
            }
        ],
    },
    "gemini": {
        "pre_tool": [
            {
                "effect": "blocked",
                "stdout": {"decision": "deny", "reason": "$text"},
            },
            {"effect": "blocked", "stdout": None, "exit_code_from": 2, "stderr": "$text"},
            {
                "effect": "rewritten",
                "stdout": {"hookSpecificOutput": {"tool_input": "$any"}},
            },
        ],
        "post_tool": [
            {
                "effect": "redacted",
                "exit_code": 0,
                "stdout": {"decision": "deny", "reason": "$text"},
            },
            {
                "effect": "withheld",
                "stdout": {"decision": "deny", "reason": "$text"},
            },
            {"effect": "withheld", "stdout": None, "exit_code_from": 2, "stderr": "$text"},
        ],
        "prompt_submit": [
            {
                "effect": "blocked",
                "stdout": {"decision": "deny", "reason": "$text"},
            },
            {"effect": "blocked", "stdout": None, "exit_code_from": 2, "stderr": "$text"},
        ],
        "turn_end": [
            {
                "effect": "continues",
                "stdout": {"decision": "block", "reason": "$text"},
            }
        ],
    },
    "amp": {
        "pre_tool": [
            {"effect": "runs", "exit_code": 0},
            {"effect": "asks", "exit_code": 1},
            {"effect": "blocked", "stderr": "$text"},
        ]
    },
    "cursor": {
        "pre_tool": [
            {
                "effect": "blocked",
                "stdout": {"permission": "deny", "user_message": "$text"},
            },
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
            {
                "effect": "rewritten",
                "stdout": {"updated_input": "$any"},
            },
        ],
        "post_tool": [
            {
                "effect": "redacted",
                "stdout": {"updated_mcp_tool_output": "$json"},
            }
        ],
        "prompt_submit": [
            {
                "effect": "blocked",
                "stdout": {"continue": False, "user_message": "$text"},
            },
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
        ],
        "turn_end": [
            {
                "effect": "continues",
                "stdout": {"followup_message": "$text"},
            }
        ],
    },
    "copilot": {
        "pre_tool": [
            {
                "effect": "blocked",
                "stdout": {"permissionDecision": "deny", "permissionDecisionReason": "$text"},
            },
            {
                "effect": "blocked",
                "stdout": {"behavior": "deny", "message": "$text"},
            },
            {
                "effect": "asks",
                "exit_code": 0,
                "stdout": {"permissionDecision": "ask", "permissionDecisionReason": "$text"},
            },
            {
                "effect": "rewritten",
                "exit_code": 0,
                "stdout": {"modifiedArgs": "$any"},
            },
            {"effect": "runs", "exit_code": 0},
            {"effect": "blocked"},
        ],
        "post_tool": [
            {
                "effect": "withheld",
                "exit_code": 0,
                "stdout": {"decision": "block", "reason": "$text"},
            },
            {
                "effect": "redacted",
                "exit_code": 0,
                "stdout": {"modifiedResult": {"textResultForLlm": "$text"}},
            },
        ],
        "prompt_submit": [
            {
                "effect": "blocked",
                "exit_code": 0,
                "stdout": {"decision": "block", "reason": "$text"},
            }
        ],
        "turn_end": [
            {
                "effect": "continues",
                "stdout": {"decision": "block", "reason": "$text"},
            }
        ],
    },
    "qwen": {
        "pre_tool": [
            {
                "effect": "blocked",
                "stdout": {
                    "hookSpecificOutput": {"decision": {"behavior": "deny", "message": "$text"}}
                },
            },
            {
                "effect": "blocked",
                "exit_code": 0,
                "stdout": {"continue": False, "stopReason": "$text"},
            },
            {"effect": "blocked", "exit_code": 2, "stderr": "$text", "needs_text": True},
            {
                "effect": "asks",
                "stdout": {
                    "hookSpecificOutput": {
                        "permissionDecision": "ask",
                        "permissionDecisionReason": "$text",
                    }
                },
            },
        ],
        "post_tool": [
            {
                "effect": "withheld",
                "exit_code": 0,
                "stdout": {"decision": "block", "continue": False, "stopReason": "$text"},
            },
            {
                "effect": "redacted",
                "exit_code": 0,
                "stdout": {"continue": False, "stopReason": "$text"},
            },
        ],
        "prompt_submit": [
            {
                "effect": "blocked",
                "exit_code": 0,
                "stdout": {"continue": False, "stopReason": "$text"},
            },
            {"effect": "blocked", "exit_code": 2, "stderr": "$text", "needs_text": True},
        ],
        "turn_end": [
            {
                "effect": "continues",
                "stdout": {"decision": "block", "reason": "$text"},
            }
        ],
        "approval": {"hookSpecificOutput": {"decision": {"behavior": "allow"}}},
    },
    "opencode": {
        "pre_tool": [
            {
                "effect": "blocked",
                "stdout": {"decision": "deny", "reason": "$text"},
            },
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
            {
                "effect": "asks",
                "stdout": {"decision": "ask", "reason": "$text"},
            },
            {
                "effect": "rewritten",
                "stdout": {"input": "$any"},
            },
        ],
        "post_tool": [
            {
                "effect": "withheld",
                "stdout": {"decision": "deny", "reason": "$text"},
            },
            {"effect": "withheld", "exit_code": 2, "stderr": "$text"},
            {
                "effect": "asks",
                "stdout": {"decision": "ask", "reason": "$text"},
            },
            {
                "effect": "redacted",
                "stdout": {"output": "$text"},
            },
        ],
        "prompt_submit": [
            {
                "effect": "blocked",
                "stdout": {"decision": "deny", "reason": "$text"},
            },
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
            {
                "effect": "asks",
                "stdout": {"decision": "ask", "reason": "$text"},
            },
        ],
        "turn_end": [
            {
                "effect": "continues",
                "stdout": {"keepWorking": "$text"},
            }
        ],
        "approval": {"approve": True},
        "unread_keys": ["type", "mime", "encoding", "status", "_tag"],
    },
    "amp-plugin": {
        "pre_tool": [
            {
                "effect": "blocked",
                "stdout": {"decision": "deny", "reason": "$text"},
            },
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
            {
                "effect": "asks",
                "stdout": {"decision": "ask", "reason": "$text"},
            },
            {
                "effect": "rewritten",
                "stdout": {"input": "$any"},
            },
        ],
        "post_tool": [
            {
                "effect": "withheld",
                "stdout": {"decision": "deny", "reason": "$text"},
            },
            {"effect": "withheld", "exit_code": 2, "stderr": "$text"},
            {
                "effect": "asks",
                "stdout": {"decision": "ask", "reason": "$text"},
            },
            {
                "effect": "redacted",
                "stdout": {"output": "$text"},
            },
        ],
        "prompt_submit": [
            {
                "effect": "blocked",
                "stdout": {"decision": "deny", "reason": "$text"},
            },
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
            {
                "effect": "asks",
                "stdout": {"decision": "ask", "reason": "$text"},
            },
        ],
        "turn_end": [
            {
                "effect": "continues",
                "stdout": {"keepWorking": "$text"},
            }
        ],
        "unread_keys": ["type"],
    },
    "grok": {
        "pre_tool": [
            {
                "effect": "blocked",
                "stdout": {
                    "hookSpecificOutput": {"decision": {"behavior": "deny", "message": "$text"}}
                },
            },
            {
                "effect": "blocked",
                "stdout": {
                    "hookSpecificOutput": {
                        "permissionDecision": "deny",
                        "permissionDecisionReason": "$text",
                    }
                },
            },
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
            {
                "effect": "asks",
                "stdout": {
                    "hookSpecificOutput": {
                        "permissionDecision": "ask",
                        "permissionDecisionReason": "$text",
                    }
                },
            },
            {
                "effect": "rewritten",
                "stdout": {"hookSpecificOutput": {"updatedInput": "$any"}},
            },
        ],
        "post_tool": [
            {
                "effect": "withheld",
                "stdout": {
                    "decision": "block",
                    "hookSpecificOutput": {"updatedToolOutput": "$text"},
                },
            },
            {
                "effect": "redacted",
                "stdout": {"hookSpecificOutput": {"updatedToolOutput": "$text"}},
            },
        ],
        "prompt_submit": [
            {
                "effect": "blocked",
                "stdout": {"decision": "block", "reason": "$text"},
            },
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
        ],
        "turn_end": [
            {
                "effect": "continues",
                "stdout": {"decision": "block", "reason": "$text"},
            }
        ],
        "approval": {"hookSpecificOutput": {"permissionDecision": "allow"}},
        "unread_keys": ["type", "filePath", "url", "codeText"],
    },
    "kilo": {
        "pre_tool": [
            {
                "effect": "blocked",
                "stdout": {"decision": "deny", "reason": "$text"},
            },
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
            {
                "effect": "asks",
                "stdout": {"decision": "ask", "reason": "$text"},
            },
            {
                "effect": "rewritten",
                "stdout": {"input": "$any"},
            },
        ],
        "post_tool": [
            {
                "effect": "withheld",
                "stdout": {"decision": "deny", "reason": "$text"},
            },
            {"effect": "withheld", "exit_code": 2, "stderr": "$text"},
            {
                "effect": "asks",
                "stdout": {"decision": "ask", "reason": "$text"},
            },
            {
                "effect": "redacted",
                "stdout": {"output": "$text"},
            },
        ],
        "prompt_submit": [
            {
                "effect": "blocked",
                "stdout": {"decision": "deny", "reason": "$text"},
            },
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
            {
                "effect": "asks",
                "stdout": {"decision": "ask", "reason": "$text"},
            },
        ],
        "turn_end": [
            {
                "effect": "continues",
                "stdout": {"keepWorking": "$text"},
            }
        ],
        "approval": {"approve": True},
        "unread_keys": ["type", "mime", "encoding", "status", "_tag"],
    },
    "pi": {
        "pre_tool": [
            {
                "effect": "blocked",
                "stdout": {"decision": "deny", "reason": "$text"},
            },
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
            {
                "effect": "asks",
                "stdout": {"decision": "ask", "reason": "$text"},
            },
            {
                "effect": "rewritten",
                "stdout": {"input": "$any"},
            },
        ],
        "post_tool": [
            {
                "effect": "withheld",
                "stdout": {"decision": "deny", "reason": "$text"},
            },
            {"effect": "withheld", "exit_code": 2, "stderr": "$text"},
            {
                "effect": "asks",
                "stdout": {"decision": "ask", "reason": "$text"},
            },
            {
                "effect": "redacted",
                "stdout": {"output": "$text"},
            },
        ],
        "prompt_submit": [
            {
                "effect": "blocked",
                "stdout": {"decision": "deny", "reason": "$text"},
            },
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
            {
                "effect": "asks",
                "stdout": {"decision": "ask", "reason": "$text"},
            },
        ],
        "turn_end": [
            {
                "effect": "continues",
                "stdout": {"keepWorking": "$text"},
            }
        ],
        "approval": {"approve": True},
        "unread_keys": ["type", "mime", "encoding", "status", "_tag"],
    },
    "kimi": {
        "pre_tool": [
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
            {
                "effect": "blocked",
                "exit_code": 0,
                "stdout": {
                    "hookSpecificOutput": {
                        "permissionDecision": "deny",
                        "permissionDecisionReason": "$text",
                    }
                },
            },
        ],
        "prompt_submit": [
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
            {
                "effect": "blocked",
                "exit_code": 0,
                "stdout": {
                    "hookSpecificOutput": {
                        "permissionDecision": "deny",
                        "permissionDecisionReason": "$text",
                    }
                },
            },
        ],
        "turn_end": [
            {
                "effect": "continues",
                "exit_code": 0,
                "stdout": {
                    "hookSpecificOutput": {
                        "permissionDecision": "deny",
                        "permissionDecisionReason": "$text",
                    }
                },
            }
        ],
    },
    "hermes": {
        "pre_tool": [
            {
                "effect": "blocked",
                "stdout": {"decision": "block", "reason": "$text"},
            }
        ]
    },
    "droid": {
        "pre_tool": [
            {
                "effect": "blocked",
                "stdout": {
                    "hookSpecificOutput": {
                        "permissionDecision": "deny",
                        "permissionDecisionReason": "$text",
                    }
                },
            },
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
            {
                "effect": "rewritten",
                "stdout": {"hookSpecificOutput": {"updatedInput": "$any"}},
            },
        ],
        "prompt_submit": [
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
            {
                "effect": "blocked",
                "stdout": {"continue": False, "stopReason": "$text"},
            },
        ],
        "turn_end": [
            {
                "effect": "continues",
                "stdout": {"decision": "block", "reason": "$text"},
            }
        ],
    },
    "vibe": {
        "pre_tool": [
            {
                "effect": "blocked",
                "exit_code": 0,
                "stdout": {"decision": "deny", "reason": "$text"},
            },
            {
                "effect": "rewritten",
                "exit_code": 0,
                "stdout": {"hook_specific_output": {"tool_input": "$any"}},
            },
        ],
        "post_tool": [
            {
                "effect": "redacted",
                "exit_code": 0,
                "stdout": {"decision": "deny", "reason": "$text"},
            }
        ],
        "turn_end": [
            {
                "effect": "continues",
                "exit_code": 0,
                "stdout": {"decision": "deny", "reason": "$text"},
            }
        ],
    },
    "goose": {
        "pre_tool": [
            {
                "effect": "blocked",
                "stdout": {"decision": "block", "reason": "$text"},
            },
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
        ],
        "turn_end": [
            {
                "effect": "continues",
                "stdout": {"decision": "block", "reason": "$text"},
            },
            {"effect": "continues", "exit_code": 2, "stderr": "$text"},
        ],
    },
    "cline": {
        "pre_tool": [
            {
                "effect": "blocked",
                "stdout": {"cancel": True, "errorMessage": "$text"},
            },
            {
                "effect": "rewritten",
                "stdout": {"overrideInput": "$any"},
            },
        ]
    },
    "openhands": {
        "pre_tool": [
            {
                "effect": "blocked",
                "stdout": {"decision": "deny", "reason": "$text"},
            },
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
        ],
        "prompt_submit": [
            {
                "effect": "blocked",
                "stdout": {"decision": "deny", "reason": "$text"},
            },
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
        ],
    },
    "vscode": {
        "pre_tool": [
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
            {
                "effect": "blocked",
                "exit_code": 0,
                "stdout": {
                    "hookSpecificOutput": {
                        "permissionDecision": "deny",
                        "permissionDecisionReason": "$text",
                    }
                },
            },
            {
                "effect": "asks",
                "exit_code": 0,
                "stdout": {
                    "hookSpecificOutput": {
                        "permissionDecision": "ask",
                        "permissionDecisionReason": "$text",
                    }
                },
            },
        ],
        "prompt_submit": [
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
            {
                "effect": "blocked",
                "exit_code": 0,
                "stdout": {"continue": False, "stopReason": "$text"},
            },
            {
                "effect": "blocked",
                "exit_code": 0,
                "stdout": {"decision": "block", "reason": "$text"},
            },
        ],
        "turn_end": [
            {
                "effect": "continues",
                "exit_code": 0,
                "stdout": {"hookSpecificOutput": {"decision": "block", "reason": "$text"}},
            }
        ],
    },
    "devin": {
        "pre_tool": [
            {"effect": "blocked", "exit_code": 2, "stderr": "$text"},
            {
                "effect": "blocked",
                "exit_code": 0,
                "stdout": {"decision": "block", "reason": "$text"},
            },
            {
                "effect": "rewritten",
                "exit_code": 0,
                "stdout": {"hookSpecificOutput": {"updatedInput": "$any"}},
            },
        ],
        "turn_end": [
            {
                "effect": "continues",
                "stdout": {"decision": "block", "reason": "$text"},
            }
        ],
    },
}
