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
        "reasonless_block": None,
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
        "reasonless_block": None,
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
        "reasonless_block": None,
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
        "reasonless_block": None,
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
        "reasonless_block": None,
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
        "reasonless_block": None,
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
    "grok": {
        "model": "mock-model",
        "patch_model": None,
        "approval_mode": None,
        "mcp_server": '[mcp_servers.$mcp_name]\ncommand = "$mcp_program"\nargs = $mcp_arguments\n',
        "files": {
            ".grok/config.toml": '[model.mock]\nmodel = "mock"\nbase_url = "$url/v1"\napi_key = "$api_key"\napi_backend = "chat_completions"\ncontext_window = 200000\n$mcp_servers\n'
        },
        "environment": [],
        "older": None,
        "dialog": "Yes, proceed",
        "approval_keys": "3",
        "trust_dialog": None,
        "types_prompt_after": None,
        "reasonless_block": None,
        "block_ends_run": False,
        "off_switch": None,
        "probes": {
            "approve": {
                "event": "PreToolUse",
                "reply": {
                    "hookSpecificOutput": {
                        "hookEventName": "PreToolUse",
                        "permissionDecision": "allow",
                    }
                },
            },
            "context_prompt": {
                "event": "UserPromptSubmit",
                "reply": {
                    "hookSpecificOutput": {
                        "hookEventName": "UserPromptSubmit",
                        "additionalContext": "$word",
                    }
                },
            },
            "context_start": {
                "event": "SessionStart",
                "reply": {
                    "hookSpecificOutput": {
                        "hookEventName": "SessionStart",
                        "additionalContext": "$word",
                    }
                },
            },
        },
        "trust_script": None,
        "arguments": [
            {
                "when": "always",
                "add": ["-m", "mock"],
            },
            {
                "when": "always",
                "add": ["--trust"],
            },
            {
                "when": "headless",
                "add": ["--always-approve"],
            },
            {
                "when": "terminal_preapproved",
                "add": ["--allow", "Bash"],
            },
            {
                "when": "resumes",
                "add": ["--continue"],
            },
            {
                "when": "headless",
                "add": ["-p"],
            },
            {
                "when": "always",
                "add": ["$prompt"],
            },
        ],
        "calls": {
            "shell": {
                "tool": "run_terminal_command",
                "input": {"command": "$command", "description": "Run it"},
            },
            "gated": {
                "tool": "run_terminal_command",
                "input": {"command": "sh -c '$command'", "description": "Run it"},
            },
            "write": {
                "tool": "write",
                "input": {"file_path": "$path", "content": "$text"},
            },
            "read": {
                "tool": "read_file",
                "input": {"target_file": "$path"},
            },
            "mcp": {
                "tool": "use_tool",
                "input": {"tool_name": "${server}__$tool", "tool_input": "$arguments"},
            },
            "delegate": [
                {
                    "tool": "spawn_subagent",
                    "input": {"description": "Delegate", "prompt": "$prompt", "background": False},
                }
            ],
        },
    },
    "kilo": {
        "model": "mock-model",
        "patch_model": "gpt-5",
        "approval_mode": {"asks": "ask", "preapproved": "allow"},
        "mcp_server": {"type": "local", "command": "$mcp_argv"},
        "files": {
            ".config/kilo/package-lock.json": {
                "packages": {"": {"dependencies": {"@kilocode/plugin": "*"}}}
            },
            ".config/kilo/node_modules/.package-lock.json": {},
        },
        "environment": [
            {
                "when": "always",
                "set": {
                    "KILO_CONFIG_CONTENT": {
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
                        "permission": {"*": "allow", "bash": "$approval_mode"},
                    },
                    "npm_config_offline": "true",
                    "KILO_DISABLE_AUTOUPDATE": "1",
                    "KILO_DISABLE_MODELS_FETCH": "1",
                    "KILO_DISABLE_LSP_DOWNLOAD": "1",
                    "KILO_DISABLE_DEFAULT_PLUGINS": "1",
                    "KILO_TELEMETRY_LEVEL": "off",
                },
            }
        ],
        "older": None,
        "dialog": "Allow once",
        "approval_keys": "\r",
        "trust_dialog": None,
        "types_prompt_after": None,
        "reasonless_block": None,
        "block_ends_run": False,
        "off_switch": None,
        "probes": {
            "ask": {
                "file": ".config/kilo/plugins/probe.js",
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
    "pi": {
        "model": "mock-model",
        "patch_model": None,
        "approval_mode": None,
        "mcp_server": {"command": "$mcp_program", "args": "$mcp_arguments", "exposure": "direct"},
        "files": {
            ".pi/agent/models.json": {
                "providers": {
                    "mock": {
                        "baseUrl": "$url/v1",
                        "api": "openai-completions",
                        "apiKey": "$api_key",
                        "models": [{"id": "mock"}],
                    }
                }
            },
            ".pi/agent/mcp.json": {"mcpServers": "$mcp_servers"},
            ".pi/agent/trust.json": {"$project": True},
        },
        "environment": [
            {
                "when": "always",
                "set": {"PI_OFFLINE": "1"},
            }
        ],
        "older": None,
        "dialog": None,
        "approval_keys": "\r",
        "trust_dialog": None,
        "types_prompt_after": None,
        "reasonless_block": None,
        "block_ends_run": False,
        "off_switch": {
            "file": ".pi/settings.json",
            "content": {"extensions": ["~/.pi/agent/extensions/acp-hook.js", "!acp-hook.js"]},
        },
        "probes": {},
        "trust_script": None,
        "arguments": [
            {
                "when": "always",
                "add": ["--provider", "mock", "--model", "mock"],
            },
            {
                "when": "resumes",
                "add": ["--continue"],
            },
            {
                "when": "headless",
                "add": ["-p"],
            },
            {
                "when": "always",
                "add": ["$prompt"],
            },
        ],
        "calls": {
            "shell": {
                "tool": "bash",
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
            "mcp": {"tool": "mcp__${server}__$tool", "input": "$arguments"},
        },
    },
    "kimi": {
        "model": "mock-model",
        "patch_model": None,
        "approval_mode": None,
        "mcp_server": {"command": "$mcp_program", "args": "$mcp_arguments"},
        "files": {
            ".kimi-code/config.toml": 'default_model = "mock"\ntelemetry = false\n\n[providers.mock]\ntype = "openai"\nbase_url = "$url/v1"\napi_key = "$api_key"\n\n[models.mock]\nprovider = "mock"\nmodel = "mock"\nmax_context_size = 200000\ncapabilities = ["tool_use", "image_in"]\n',
            ".kimi-code/mcp.json": {"mcpServers": "$mcp_servers"},
        },
        "environment": [],
        "older": None,
        "dialog": "Approve once",
        "approval_keys": "\r",
        "trust_dialog": "Trust this folder?",
        "types_prompt_after": "context",
        "reasonless_block": None,
        "block_ends_run": False,
        "off_switch": None,
        "probes": {
            "ask": {
                "event": "PreToolUse",
                "reply": {
                    "hookSpecificOutput": {
                        "permissionDecision": "ask",
                        "permissionDecisionReason": "$word",
                    }
                },
            },
            "approve": {
                "event": "PreToolUse",
                "reply": {"hookSpecificOutput": {"permissionDecision": "allow"}},
            },
            "rewrite": {
                "event": "PreToolUse",
                "reply": {
                    "hookSpecificOutput": {
                        "permissionDecision": "allow",
                        "updatedInput": {"command": "$command"},
                    }
                },
            },
            "withhold": {
                "event": "PostToolUse",
                "reply": {
                    "hookSpecificOutput": {
                        "permissionDecision": "deny",
                        "permissionDecisionReason": "$word",
                    }
                },
            },
            "keep_subagent_working": {
                "event": "SubagentStop",
                "reply": {
                    "hookSpecificOutput": {
                        "permissionDecision": "deny",
                        "permissionDecisionReason": "$word",
                    }
                },
            },
            "context_call": {
                "event": "PreToolUse",
                "reply": {"message": "$word"},
            },
            "context_result": {
                "event": "PostToolUse",
                "reply": {"message": "$word"},
            },
            "context_start": {
                "event": "SessionStart",
                "reply": {"message": "$word"},
            },
        },
        "trust_script": None,
        "arguments": [
            {
                "when": "resumes",
                "add": ["--continue"],
            },
            {
                "when": "headless",
                "add": ["-p", "$prompt"],
            },
            {
                "when": "terminal_preapproved",
                "add": ["--auto"],
            },
        ],
        "calls": {
            "shell": {
                "tool": "Bash",
                "input": {"command": "$command"},
            },
            "write": {
                "tool": "Write",
                "input": {"path": "$path", "content": "$text"},
            },
            "read": {
                "tool": "Read",
                "input": {"path": "$path"},
            },
            "mcp": {"tool": "mcp__${server}__$tool", "input": "$arguments"},
            "delegate": [
                {
                    "tool": "Agent",
                    "input": {
                        "description": "Delegate",
                        "prompt": "$prompt",
                        "run_in_background": False,
                    },
                }
            ],
        },
    },
    "hermes": {
        "model": "mock-model",
        "patch_model": None,
        "approval_mode": None,
        "mcp_server": {"command": "$mcp_program", "args": "$mcp_arguments"},
        "files": {
            ".hermes/config.yaml": "model:\n  provider: custom\n  default: mock\n  base_url: $url/v1\n  api_key: $api_key\n  context_length: 200000\n# Offline, the downloads of these would stall.\nsecurity: {tirith_enabled: false, allow_lazy_installs: false}\napprovals: {mode: manual}\nmcp_servers: $mcp_servers\n"
        },
        "environment": [],
        "older": None,
        "dialog": "Allow once",
        "approval_keys": "\r",
        "trust_dialog": None,
        "types_prompt_after": "Type your message",
        "reasonless_block": None,
        "block_ends_run": False,
        "off_switch": None,
        "probes": {
            "ask": {
                "event": "pre_tool_call",
                "reply": {"action": "approve", "message": "$word"},
            },
            "rewrite": {
                "event": "pre_tool_call",
                "reply": {
                    "action": "modify",
                    "args": {"command": "$command"},
                },
            },
            "withhold": {
                "event": "transform_tool_result",
                "reply": {"decision": "block", "reason": "$word"},
            },
            "context_result": {
                "event": "post_tool_call",
                "reply": {"context": "$word"},
            },
            "context_start": {
                "event": "on_session_start",
                "reply": {"context": "$word"},
            },
        },
        "trust_script": None,
        "arguments": [
            {
                "when": "always",
                "add": ["chat", "--accept-hooks"],
            },
            {
                "when": "preapproved",
                "add": ["--yolo"],
            },
            {
                "when": "resumes",
                "add": ["--continue"],
            },
            {
                "when": "headless",
                "add": ["-Q", "-q", "$prompt"],
            },
        ],
        "calls": {
            "shell": {
                "tool": "terminal",
                "input": {"command": "$command"},
            },
            "gated": {
                "tool": "terminal",
                "input": {"command": "sh -c '$command'"},
            },
            "write": {
                "tool": "write_file",
                "input": {"path": "$path", "content": "$text"},
            },
            "read": {
                "tool": "read_file",
                "input": {"path": "$path"},
            },
            "mcp": {"tool": "mcp__${server}__$tool", "input": "$arguments"},
            "delegate": [
                {
                    "tool": "delegate_task",
                    "input": {"goal": "$prompt"},
                },
                {
                    "tool": "terminal",
                    "input": {"command": "sleep 12"},
                },
            ],
        },
    },
    "droid": {
        "model": "mock-model",
        "patch_model": None,
        "approval_mode": None,
        "mcp_server": {"type": "stdio", "command": "$mcp_program", "args": "$mcp_arguments"},
        "files": {
            ".factory/settings.json": {
                "sessionDefaultSettings": {"model": "custom:mock-0"},
                "customModels": [
                    {
                        "model": "mock",
                        "displayName": "mock",
                        "baseUrl": "$url/v1",
                        "apiKey": "$api_key",
                        "provider": "generic-chat-completion-api",
                    }
                ],
            },
            ".factory/mcp.json": {"mcpServers": "$mcp_servers"},
            "preapproved.json": {
                "sessionDefaultSettings": {
                    "model": "custom:mock-0",
                    "interactionMode": "auto",
                    "autonomyLevel": "high",
                }
            },
        },
        "environment": [
            {
                "when": "always",
                "set": {"FACTORY_AIRGAP_ENABLED": "true"},
            }
        ],
        "older": None,
        "dialog": "Command to approve",
        "approval_keys": "\r",
        "trust_dialog": "Trust this folder?",
        "types_prompt_after": None,
        "reasonless_block": None,
        "block_ends_run": False,
        "off_switch": {
            "file": ".factory/hooks.json",
            "content": {"hooksDisabled": True},
        },
        "probes": {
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
            "approve": {
                "event": "PreToolUse",
                "reply": {
                    "hookSpecificOutput": {
                        "hookEventName": "PreToolUse",
                        "permissionDecision": "allow",
                    }
                },
            },
            "redact_shell": {
                "event": "PostToolUse",
                "reply": {
                    "decision": "block",
                    "reason": "$word",
                    "hookSpecificOutput": {
                        "hookEventName": "PostToolUse",
                        "updatedToolOutput": "$word",
                    },
                },
            },
            "withhold": {
                "event": "PostToolUse",
                "reply": {
                    "decision": "block",
                    "reason": "$word",
                    "hookSpecificOutput": {
                        "hookEventName": "PostToolUse",
                        "updatedToolOutput": "$word",
                    },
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
        },
        "trust_script": None,
        "arguments": [
            {
                "when": "headless",
                "add": ["exec", "-m", "custom:mock-0"],
            },
            {
                "when": "preapproved",
                "add": ["--auto", "high"],
            },
            {
                "when": "terminal_preapproved",
                "add": ["--settings", "$project/../home/preapproved.json"],
            },
            {
                "when": "always",
                "add": ["$prompt"],
            },
        ],
        "calls": {
            "shell": {
                "tool": "Execute",
                "input": {
                    "command": "$command",
                    "summary": "Run it",
                    "riskLevel": "low",
                    "riskLevelReason": "Harmless",
                },
            },
            "write": {
                "tool": "Create",
                "input": {"file_path": "$path", "content": "$text"},
            },
            "read": {
                "tool": "Read",
                "input": {"file_path": "$path"},
            },
            "mcp": {"tool": "${server}___$tool", "input": "$arguments"},
            "delegate": [
                {
                    "tool": "Task",
                    "input": {
                        "subagent_type": "worker",
                        "description": "Delegate",
                        "prompt": "$prompt",
                        "await": True,
                    },
                }
            ],
        },
    },
    "vibe": {
        "model": "mock-model",
        "patch_model": None,
        "approval_mode": None,
        "mcp_server": '[[mcp_servers]]\nname = "$mcp_name"\ntransport = "stdio"\ncommand = "$mcp_program"\nargs = $mcp_arguments\n',
        "files": {
            ".vibe/config.toml": 'active_model = "mock"\nenable_telemetry = false\nenable_update_checks = false\n\n[[providers]]\nname = "mock"\napi_base = "$url/v1"\napi_key_env_var = "MOCK_KEY"\napi_style = "openai"\n\n[[models]]\nname = "mock"\nprovider = "mock"\nalias = "mock"\n$mcp_servers\n',
            ".vibe/trusted_folders.toml": 'trusted = ["$project"]\n',
        },
        "environment": [
            {
                "when": "always",
                "set": {"MOCK_KEY": "$api_key"},
            }
        ],
        "older": None,
        "dialog": "Allow once",
        "approval_keys": "\r",
        "trust_dialog": None,
        "types_prompt_after": None,
        "reasonless_block": "Tool execution was skipped by Runtime policy",
        "block_ends_run": False,
        "off_switch": None,
        "probes": {
            "ask": {
                "event": "pre_tool",
                "reply": {"decision": "ask", "reason": "$word"},
            },
            "approve": {
                "event": "pre_tool",
                "reply": {"decision": "allow"},
            },
            "context_call": {
                "event": "pre_tool",
                "reply": {"hook_specific_output": {"additional_context": "$word"}},
            },
        },
        "trust_script": None,
        "arguments": [
            {
                "when": "preapproved",
                "add": ["--auto-approve"],
            },
            {
                "when": "resumes",
                "add": ["--continue"],
            },
            {
                "when": "headless",
                "add": ["-p"],
            },
            {
                "when": "always",
                "add": ["$prompt"],
            },
        ],
        "calls": {
            "shell": {
                "tool": "bash",
                "input": {"command": "$command"},
            },
            "write": {
                "tool": "write_file",
                "input": {"path": "$path", "content": "$text"},
            },
            "read": {
                "tool": "read_file",
                "input": {"path": "$path"},
            },
            "mcp": {
                "tool": "run_typescript",
                "input": {
                    "code": "async function main() { return await tools.mcp_$server.$tool($arguments) }"
                },
            },
            "delegate": [
                {
                    "tool": "run_typescript",
                    "input": {
                        "code": 'async function main() { return await tools.agents.spawn({name: "helper", message: "$prompt"}) }'
                    },
                },
                {
                    "tool": "bash",
                    "input": {"command": "sleep 12"},
                },
            ],
        },
    },
    "goose": {
        "model": "mock-model",
        "patch_model": None,
        "approval_mode": {"asks": "approve", "preapproved": "auto"},
        "mcp_server": {
            "type": "stdio",
            "enabled": True,
            "name": "$mcp_name",
            "cmd": "$mcp_program",
            "args": "$mcp_arguments",
        },
        "files": {
            ".config/goose/config.yaml": "GOOSE_TELEMETRY_ENABLED: false\nextensions: $mcp_servers\n"
        },
        "environment": [
            {
                "when": "always",
                "set": {
                    "GOOSE_PROVIDER": "openai",
                    "GOOSE_MODEL": "$model",
                    "GOOSE_MODE": "$approval_mode",
                    "GOOSE_DISABLE_KEYRING": "1",
                    "OPENAI_HOST": "$url",
                    "OPENAI_API_KEY": "$api_key",
                },
            }
        ],
        "older": None,
        "dialog": "do you allow?",
        "approval_keys": "\r",
        "trust_dialog": None,
        "types_prompt_after": None,
        "reasonless_block": None,
        "block_ends_run": False,
        "off_switch": {
            "file": ".config/goose/settings.json",
            "content": {"disabledPlugins": ["acp-hook"]},
        },
        "probes": {
            "ask": {
                "event": "PreToolUse",
                "reply": {"decision": "ask", "reason": "$word"},
            },
            "rewrite": {
                "event": "PreToolUse",
                "reply": {
                    "hookSpecificOutput": {
                        "hookEventName": "PreToolUse",
                        "updatedInput": {"command": "$command"},
                    }
                },
            },
            "withhold": {
                "event": "PostToolUse",
                "reply": {"decision": "block", "reason": "$word"},
            },
            "context_result": {
                "event": "PostToolUse",
                "reply": {"hookSpecificOutput": {"additionalContext": "$word"}},
            },
            "context_prompt": {
                "event": "UserPromptSubmit",
                "reply": {"hookSpecificOutput": {"additionalContext": "$word"}},
            },
            "context_start": {
                "event": "SessionStart",
                "reply": {"hookSpecificOutput": {"additionalContext": "$word"}},
            },
        },
        "trust_script": None,
        "arguments": [
            {
                "when": "always",
                "add": ["run", "--with-builtin", "developer", "-t", "$prompt"],
            },
            {
                "when": "terminal",
                "add": ["--interactive"],
            },
            {
                "when": "resumes",
                "add": ["--resume"],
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
            "mcp": {"tool": "${server}__$tool", "input": "$arguments"},
            "delegate": [
                {
                    "tool": "delegate",
                    "input": {"instructions": "$prompt"},
                }
            ],
        },
    },
    "cline": {
        "model": "mock-model",
        "patch_model": None,
        "approval_mode": None,
        "mcp_server": {"command": "$mcp_program", "args": "$mcp_arguments"},
        "files": {
            ".cline/data/settings/providers.json": {
                "version": 1,
                "lastUsedProvider": "openai-compatible",
                "providers": {
                    "openai-compatible": {
                        "updatedAt": "2026-01-01T00:00:00.000Z",
                        "tokenSource": "manual",
                        "settings": {
                            "provider": "openai-compatible",
                            "apiKey": "$api_key",
                            "model": "mock",
                            "baseUrl": "$url/v1",
                        },
                    }
                },
            },
            ".cline/data/settings/cline_mcp_settings.json": {"mcpServers": "$mcp_servers"},
        },
        "environment": [],
        "older": None,
        "dialog": "Approve tool call?",
        "approval_keys": "\r",
        "trust_dialog": None,
        "types_prompt_after": None,
        "reasonless_block": None,
        "block_ends_run": True,
        "off_switch": None,
        "probes": {
            "ask": {
                "event": "PreToolUse",
                "reply": {"review": True, "errorMessage": "$word"},
            },
            "context_start": {
                "event": "TaskStart",
                "reply": {"contextModification": "$word"},
            },
        },
        "trust_script": None,
        "arguments": [
            {
                "when": "terminal",
                "add": ["--tui"],
            },
            {
                "when": "asks",
                "add": ["--auto-approve", "false"],
            },
            {
                "when": "preapproved",
                "add": ["--auto-approve", "true"],
            },
            {
                "when": "always",
                "add": ["--act", "$prompt"],
            },
        ],
        "calls": {
            "shell": {
                "tool": "run_commands",
                "input": {"commands": ["$command"]},
            },
            "write": {
                "tool": "editor",
                "input": {"path": "$path", "new_text": "$text"},
            },
            "read": {
                "tool": "read_files",
                "input": {"files": [{"path": "$path"}]},
            },
            "mcp": {"tool": "${server}__$tool", "input": "$arguments"},
            "delegate": [
                {
                    "tool": "spawn_agent",
                    "input": {"systemPrompt": "You help.", "task": "$prompt"},
                }
            ],
        },
    },
    "openhands": {
        "model": "mock-model",
        "patch_model": None,
        "approval_mode": None,
        "mcp_server": {"command": "$mcp_program", "args": "$mcp_arguments"},
        "files": {".openhands/mcp.json": {"mcpServers": "$mcp_servers"}},
        "environment": [
            {
                "when": "always",
                "set": {
                    "LLM_API_KEY": "$api_key",
                    "LLM_BASE_URL": "$url/v1",
                    "LLM_MODEL": "openai/mock",
                    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
                    "TMUX_TMPDIR": "$project/../tmp",
                },
            }
        ],
        "older": None,
        "dialog": "Confirm 1 action(s)?",
        "approval_keys": "\r",
        "trust_dialog": None,
        "types_prompt_after": None,
        "reasonless_block": None,
        "block_ends_run": False,
        "off_switch": {
            "file": ".openhands/hooks.json",
            "content": {"hooks": {}},
        },
        "probes": {
            "context_result": {
                "event": "PostToolUse",
                "reply": {"additionalContext": "$word"},
            },
            "keep_working": {
                "file": ".openhands/hooks.json",
                "text": '{"Stop": [{"hooks": [{"command": "test -e more || { echo $word >&2; exit 2; }"}]}]}\n',
            },
            "withhold": {
                "event": "PostToolUse",
                "reply": {"decision": "deny", "reason": "$word"},
            },
        },
        "trust_script": None,
        "arguments": [
            {
                "when": "always",
                "add": ["--override-with-envs", "-t", "$prompt"],
            },
            {
                "when": "headless",
                "add": ["--headless"],
            },
            {
                "when": "preapproved",
                "add": ["--always-approve"],
            },
            {
                "when": "resumes",
                "add": ["--resume", "--last"],
            },
        ],
        "calls": {
            "shell": {
                "tool": "terminal",
                "input": {"command": "$command", "security_risk": "LOW"},
            },
            "write": {
                "tool": "file_editor",
                "input": {
                    "command": "create",
                    "path": "$path",
                    "file_text": "$text",
                    "security_risk": "LOW",
                },
            },
            "read": {
                "tool": "file_editor",
                "input": {"command": "view", "path": "$path", "security_risk": "LOW"},
            },
            "mcp": {
                "tool": "${server}_$tool",
                "input": "$arguments",
                "also": {"security_risk": "LOW"},
            },
            "delegate": [
                {
                    "tool": "task",
                    "input": {
                        "prompt": "$prompt",
                        "subagent_type": "bash-runner",
                        "security_risk": "LOW",
                    },
                }
            ],
        },
    },
}
