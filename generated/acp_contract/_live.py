# Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit.
# ruff: noqa: E501
"""The `live` section of each host that can run offline. live.schema.json explains the keys."""

from acp_contract._checks import Json

LIVE: dict[str, dict[str, Json]] = {
    "claude": {
        "model": "mock-model",
        "patch_model": None,
        "approval_mode": {"asks": "default", "preapproved": "default"},
        "mcp_server": {"command": "$mcp_program", "args": "$mcp_arguments"},
        "files": {
            ".claude.json": {
                "hasCompletedOnboarding": True,
                "customApiKeyResponses": {"approved": ["$api_key"]},
                "projects": {"$project": {"hasTrustDialogAccepted": True}},
                "mcpServers": "$mcp_servers",
            }
        },
        "environment": [
            {
                "when": "always",
                "set": {
                    "ANTHROPIC_BASE_URL": "$url",
                    "ANTHROPIC_API_KEY": "$api_key",
                    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
                    "DISABLE_AUTOUPDATER": "1",
                },
            }
        ],
        "older": None,
        "dialog": "Do you want to proceed?",
        "approval_keys": "\r",
        "trust_dialog": None,
        "types_prompt_after": None,
        "block_ends_run": False,
        "off_switch": {
            "file": ".claude/settings.json",
            "content": {"disableAllHooks": True},
        },
        "probes": {
            "redact_failed": {
                "event": "PostToolUseFailure",
                "reply": {
                    "hookSpecificOutput": {
                        "hookEventName": "PostToolUseFailure",
                        "updatedToolOutput": {
                            "stdout": "$word",
                            "stderr": "",
                            "interrupted": False,
                        },
                    }
                },
            }
        },
        "trust_script": None,
        "arguments": [
            {
                "when": "always",
                "add": ["$prompt", "--permission-mode", "$approval_mode"],
            },
            {
                "when": "preapproved",
                "add": ["--allowedTools=$tools"],
            },
            {
                "when": "resumes",
                "add": ["--continue"],
            },
            {
                "when": "headless",
                "add": ["--print"],
            },
        ],
        "calls": {
            "shell": {
                "tool": "Bash",
                "input": {"command": "$command", "description": "Run it"},
            },
            "write": {
                "tool": "Write",
                "input": {"file_path": "$path", "content": "$text"},
            },
            "read": {
                "tool": "Read",
                "input": {"file_path": "$path"},
            },
            "mcp": {"tool": "mcp__${server}__$tool", "input": "$arguments"},
            "delegate": [
                {
                    "tool": "Agent",
                    "input": {
                        "description": "Delegate",
                        "prompt": "$prompt",
                        "subagent_type": "general-purpose",
                        "run_in_background": False,
                    },
                }
            ],
        },
    },
    "codex": {
        "model": "gpt-5.5",
        "patch_model": None,
        "approval_mode": None,
        "mcp_server": {"command": "$mcp_program", "args": "$mcp_arguments"},
        "files": {},
        "environment": [
            {
                "when": "always",
                "set": {"MOCK_API_KEY": "$api_key"},
            }
        ],
        "older": None,
        "dialog": "Would you like to run the following command?",
        "approval_keys": "\r",
        "trust_dialog": None,
        "types_prompt_after": None,
        "block_ends_run": False,
        "off_switch": {"file": ".codex/config.toml", "content": "[features]\nhooks = false\n"},
        "probes": {
            "approve": {
                "event": "PermissionRequest",
                "reply": {
                    "hookSpecificOutput": {
                        "hookEventName": "PermissionRequest",
                        "decision": {"behavior": "allow"},
                    }
                },
            },
            "ask": {
                "event": "PreToolUse",
                "reply": {
                    "hookSpecificOutput": {
                        "hookEventName": "PreToolUse",
                        "permissionDecision": "ask",
                        "permissionDecisionReason": "$word",
                    }
                },
            },
        },
        "trust_script": "codex",
        "arguments": [
            {
                "when": "headless",
                "add": ["exec", "--skip-git-repo-check"],
            },
            {
                "when": "always",
                "add": ["-c", 'model="$model"', "-c", 'model_provider="mock"'],
            },
            {
                "when": "always",
                "add": [
                    "-c",
                    'model_providers.mock={name="mock",base_url="$url/v1",env_key="MOCK_API_KEY",wire_api="responses",request_max_retries=0,stream_max_retries=0}',
                ],
            },
            {
                "when": "asks",
                "add": ["-c", 'approval_policy="on-request"', "-c", 'sandbox_mode="read-only"'],
            },
            {
                "when": "preapproved",
                "add": ["-c", 'approval_policy="never"', "-c", 'sandbox_mode="danger-full-access"'],
            },
            {
                "when": "always",
                "add": ["-c", "features.multi_agent_v2=true"],
            },
            {
                "when": "always",
                "add": ["-c", 'notice.model_migrations={"$model"="gpt-6-sol"}'],
            },
            {
                "when": "always",
                "add": ["-c", "check_for_update_on_startup=false"],
            },
            {
                "when": "always",
                "add": ["-c", "analytics.enabled=false"],
            },
            {
                "when": "always",
                "add": ["-c", "features.plugins=false"],
            },
            {
                "when": "mcp",
                "add": ["-c", "mcp_servers.$mcp_name.command=$mcp_program_json"],
            },
            {
                "when": "mcp",
                "add": ["-c", "mcp_servers.$mcp_name.args=$mcp_arguments"],
            },
            {
                "when": "mcp",
                "add": ["-c", "mcp_servers.$mcp_name.required=true"],
            },
            {
                "when": "resumes",
                "add": ["resume", "--last"],
            },
            {
                "when": "always",
                "add": ["$prompt"],
            },
        ],
        "calls": {
            "shell": {
                "tool": "exec_command",
                "input": {"cmd": "$command"},
            },
            "gated": {
                "tool": "exec_command",
                "input": {
                    "cmd": "$command",
                    "sandbox_permissions": "require_escalated",
                    "justification": "May I?",
                },
            },
            "write": {"tool": "apply_patch", "input": "$patch"},
            "read": {
                "tool": "exec_command",
                "input": {"cmd": "cat $quoted_path"},
            },
            "mcp": {"tool": "mcp__$server/$tool", "input": "$arguments"},
            "delegate": [
                {
                    "tool": "collaboration/spawn_agent",
                    "input": {"task_name": "sub", "message": "$prompt", "fork_turns": "none"},
                },
                {
                    "tool": "collaboration/wait_agent",
                    "input": {"timeout_ms": 60000},
                },
            ],
        },
    },
    "gemini": {
        "model": "gemini-2.5-pro",
        "patch_model": None,
        "approval_mode": {"asks": "default", "preapproved": "yolo"},
        "mcp_server": {"command": "$mcp_program", "args": "$mcp_arguments"},
        "files": {
            ".gemini/settings.json": {
                "security": {"auth": {"selectedType": "gemini-api-key"}},
                "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
                "privacy": {"usageStatisticsEnabled": False},
                "mcpServers": "$mcp_servers",
            },
            ".gemini/trustedFolders.json": {"$project": "TRUST_FOLDER"},
        },
        "environment": [
            {
                "when": "always",
                "set": {
                    "GEMINI_API_KEY": "$api_key",
                    "GOOGLE_GEMINI_BASE_URL": "$url",
                    "GEMINI_CLI_NO_RELAUNCH": "true",
                },
            }
        ],
        "older": None,
        "dialog": "Allow once",
        "approval_keys": "\r",
        "trust_dialog": None,
        "types_prompt_after": None,
        "block_ends_run": False,
        "off_switch": {
            "file": ".gemini/settings.json",
            "content": {"hooksConfig": {"enabled": False, "disabled": "$hook_names"}},
        },
        "probes": {
            "approve": {
                "event": "BeforeTool",
                "reply": {"decision": "allow"},
            },
            "ask": {
                "event": "BeforeTool",
                "reply": {"decision": "ask", "systemMessage": "$word"},
            },
            "context_call": {
                "event": "BeforeTool",
                "reply": {
                    "hookSpecificOutput": {
                        "hookEventName": "BeforeTool",
                        "additionalContext": "$word",
                    }
                },
            },
        },
        "trust_script": None,
        "arguments": [
            {
                "when": "always",
                "add": ["--model=$model", "--approval-mode=$approval_mode"],
            },
            {
                "when": "headless",
                "add": ["--prompt=$prompt"],
            },
            {
                "when": "terminal",
                "add": ["--prompt-interactive=$prompt"],
            },
            {
                "when": "resumes",
                "add": ["--resume=latest"],
            },
        ],
        "calls": {
            "shell": {
                "tool": "run_shell_command",
                "input": {"command": "$command"},
            },
            "write": {
                "tool": "write_file",
                "input": {"file_path": "$path", "content": "$text"},
            },
            "read": {
                "tool": "read_file",
                "input": {"file_path": "$path"},
            },
            "mcp": {"tool": "mcp_${server}_$tool", "input": "$arguments"},
            "delegate": [
                {
                    "tool": "invoke_agent",
                    "input": {"agent_name": "generalist", "prompt": "$prompt"},
                }
            ],
        },
    },
    "copilot": {
        "model": "mock-model",
        "patch_model": "gpt-5.3-codex",
        "approval_mode": None,
        "mcp_server": {
            "command": "$mcp_program",
            "args": "$mcp_arguments",
            "type": "local",
            "tools": ["*"],
        },
        "files": {
            ".copilot/config.json": {
                "trustedFolders": ["$project"],
                "banner": "never",
            },
            ".copilot/mcp-config.json": {"mcpServers": "$mcp_servers"},
        },
        "environment": [
            {
                "when": "always",
                "set": {
                    "COPILOT_OFFLINE": "true",
                    "COPILOT_PROVIDER_TYPE": "openai",
                    "COPILOT_PROVIDER_BASE_URL": "$url/v1",
                    "COPILOT_PROVIDER_API_KEY": "$api_key",
                    "COPILOT_PROVIDER_WIRE_API": "completions",
                    "COPILOT_MODEL": "$model",
                    "COPILOT_AUTO_UPDATE": "false",
                },
            },
            {
                "when": "patches",
                "set": {"COPILOT_PROVIDER_WIRE_API": "responses"},
            },
        ],
        "older": None,
        "dialog": "Do you want to",
        "approval_keys": "\r",
        "trust_dialog": None,
        "types_prompt_after": None,
        "block_ends_run": False,
        "off_switch": {
            "file": ".github/copilot/settings.json",
            "content": {"disableAllHooks": True},
        },
        "probes": {
            "approve": {
                "event": "preToolUse",
                "reply": {"permissionDecision": "allow"},
            }
        },
        "trust_script": None,
        "arguments": [
            {
                "when": "headless",
                "add": ["--prompt", "$prompt"],
            },
            {
                "when": "terminal",
                "add": ["--interactive", "$prompt"],
            },
            {
                "when": "preapproved",
                "add": ["--allow-all-tools"],
            },
            {
                "when": "resumes",
                "add": ["--continue"],
            },
        ],
        "calls": {
            "shell": {
                "tool": "bash",
                "input": {"command": "$command", "description": "Run it"},
            },
            "write": {
                "tool": "create",
                "input": {"path": "$path", "file_text": "$text"},
            },
            "read": {
                "tool": "view",
                "input": {"path": "$path"},
            },
            "mcp": {"tool": "$server-$tool", "input": "$arguments"},
            "delegate": [
                {
                    "tool": "task",
                    "input": {
                        "name": "sub",
                        "description": "Delegate",
                        "prompt": "$prompt",
                        "agent_type": "task",
                        "mode": "sync",
                    },
                }
            ],
        },
    },
    "qwen": {
        "model": "mock-model",
        "patch_model": None,
        "approval_mode": {"asks": "default", "preapproved": "yolo"},
        "mcp_server": {"command": "$mcp_program", "args": "$mcp_arguments"},
        "files": {
            ".qwen/settings.json": {
                "general": {"enableAutoUpdate": False},
                "privacy": {"usageStatisticsEnabled": False},
                "tools": {"shell": {"enableInteractiveShell": False}},
                "memory": {"enableManagedAutoMemory": False, "enableManagedAutoDream": False},
                "mcpServers": "$mcp_servers",
            }
        },
        "environment": [
            {
                "when": "always",
                "set": {
                    "OPENAI_BASE_URL": "$url/v1",
                    "OPENAI_API_KEY": "$api_key",
                    "OPENAI_MODEL": "$model",
                },
            }
        ],
        "older": None,
        "dialog": "allow once",
        "approval_keys": "\r",
        "trust_dialog": None,
        "types_prompt_after": None,
        "block_ends_run": False,
        "off_switch": {
            "file": ".qwen/settings.json",
            "content": {"disableAllHooks": True},
        },
        "probes": {
            "rewrite": {
                "event": "PreToolUse",
                "reply": {
                    "hookSpecificOutput": {
                        "hookEventName": "PreToolUse",
                        "permissionDecision": "allow",
                        "updatedInput": {"command": "$command"},
                    }
                },
            },
            "context_call": {
                "event": "PreToolUse",
                "reply": {
                    "hookSpecificOutput": {
                        "hookEventName": "PreToolUse",
                        "additionalContext": "$word",
                    }
                },
            },
            "redact_failed": {
                "event": "PostToolBatch",
                "reply": {"decision": "block", "reason": "$word"},
            },
        },
        "trust_script": None,
        "arguments": [
            {
                "when": "always",
                "add": ["--auth-type=openai", "--approval-mode=$approval_mode"],
            },
            {
                "when": "headless",
                "add": ["--prompt=$prompt"],
            },
            {
                "when": "terminal",
                "add": ["--prompt-interactive=$prompt"],
            },
            {
                "when": "resumes",
                "add": ["--continue"],
            },
        ],
        "calls": {
            "shell": {
                "tool": "run_shell_command",
                "input": {"command": "$command"},
            },
            "write": {
                "tool": "write_file",
                "input": {"file_path": "$path", "content": "$text"},
            },
            "read": {
                "tool": "read_file",
                "input": {"file_path": "$path"},
            },
            "mcp": {"tool": "mcp__${server}__$tool", "input": "$arguments"},
            "delegate": [
                {
                    "tool": "agent",
                    "input": {
                        "description": "Delegate",
                        "prompt": "$prompt",
                        "subagent_type": "general-purpose",
                        "run_in_background": False,
                    },
                }
            ],
        },
    },
    "opencode": {
        "model": "mock-model",
        "patch_model": "gpt-5",
        "approval_mode": {"asks": "ask", "preapproved": "allow"},
        "mcp_server": {"type": "local", "command": "$mcp_argv"},
        "files": {
            ".config/opencode/package-lock.json": {
                "packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}
            },
            ".config/opencode/node_modules/.package-lock.json": {},
        },
        "environment": [
            {
                "when": "always",
                "set": {
                    "OPENCODE_CONFIG_CONTENT": {
                        "provider": {
                            "mock": {
                                "npm": "@ai-sdk/openai-compatible",
                                "options": {"baseURL": "$url/v1", "apiKey": "$api_key"},
                                "models": {"$model": {"tool_call": True}},
                            }
                        },
                        "enabled_providers": ["mock"],
                        "model": "mock/$model",
                        "mcp": "$mcp_servers",
                        "permission": {"bash": "$approval_mode"},
                    },
                    "npm_config_offline": "true",
                    "OPENCODE_DISABLE_AUTOUPDATE": "1",
                    "OPENCODE_DISABLE_MODELS_FETCH": "1",
                    "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
                    "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
                    "OPENCODE_DISABLE_SHARE": "1",
                },
            }
        ],
        "older": {
            "major_versions": [0, 1],
            "arguments": [
                {
                    "when": "headless",
                    "add": ["run", "--title=live", "$prompt"],
                },
                {
                    "when": "terminal",
                    "add": ["--prompt", "$prompt"],
                },
                {
                    "when": "resumes",
                    "add": ["--continue"],
                },
            ],
            "calls": {
                "shell": {
                    "tool": "bash",
                    "input": {"command": "$command"},
                },
                "write": {
                    "tool": "write",
                    "input": {"filePath": "$path", "content": "$text"},
                },
                "read": {
                    "tool": "read",
                    "input": {"filePath": "$path"},
                },
                "mcp": {"tool": "${server}_$tool", "input": "$arguments"},
                "delegate": [
                    {
                        "tool": "task",
                        "input": {
                            "description": "Delegate",
                            "prompt": "$prompt",
                            "subagent_type": "general",
                        },
                    }
                ],
            },
        },
        "dialog": "Allow once",
        "approval_keys": "\r",
        "trust_dialog": None,
        "types_prompt_after": None,
        "block_ends_run": False,
        "off_switch": {
            "file": "opencode.json",
            "content": {"plugins": ["-acp-hook.*"]},
        },
        "probes": {
            "ask": {
                "file": ".config/opencode/plugins/probe.js",
                "text": 'export const Probe = async () => ({ "permission.ask": async (_, output) => { output.status = "ask" } })',
            }
        },
        "trust_script": None,
        "arguments": [
            {
                "when": "headless",
                "add": ["run", "--title=live", "$prompt"],
            },
            {
                "when": "terminal",
                "add": ["--prompt", "$prompt"],
            },
            {
                "when": "always",
                "add": ["--standalone"],
            },
            {
                "when": "resumes",
                "add": ["--continue"],
            },
        ],
        "calls": {
            "shell": {
                "tool": "shell",
                "input": {"command": "$command"},
            },
            "write": {
                "tool": "write",
                "input": {"path": "$path", "content": "$text"},
            },
            "read": {
                "tool": "read",
                "input": {"path": "$path"},
            },
            "mcp": {
                "tool": "execute",
                "input": {"code": "return await tools.$server.$tool($arguments)"},
            },
            "delegate": [
                {
                    "tool": "subagent",
                    "input": {"description": "Delegate", "prompt": "$prompt", "agent": "general"},
                }
            ],
        },
    },
}
