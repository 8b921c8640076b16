# Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit.
"""The `mcp` and `tools` sections of each host. Only acp_core.effects and `acp try` load this.

contract/mcp.schema.json and contract/tools.schema.json explain the keys.
"""

from acp_contract._checks import Json

MCP: dict[str, dict[str, Json]] = {
    "claude": {
        "prefix": "mcp__",
        "separator": "__",
        "replaces": "[^A-Za-z0-9_-]",
        "replacement": "_",
        "strips": None,
        "mangled": None,
        "builtin_servers": [],
        "settings": [
            {
                "variables": [],
                "named_by": None,
                "files": ["$CLAUDE_CONFIG_DIR/.claude.json", "~/.claude.json", ".mcp.json"],
                "at": [["mcpServers"], ["projects", "*", "mcpServers"]],
            }
        ],
        "lists_every_server": False,
        "tool_cache": None,
    },
    "codex": {
        "prefix": "mcp__",
        "separator": "__",
        "replaces": "[^A-Za-z0-9_]",
        "replacement": "_",
        "strips": "^mcp__|_+$",
        "mangled": "_[0-9a-f]{12}(__|$)",
        "builtin_servers": [],
        "settings": [
            {
                "variables": [],
                "named_by": None,
                "files": [
                    "$CODEX_HOME/config.toml",
                    "~/.codex/config.toml",
                    ".codex/config.toml",
                    "/etc/codex/config.toml",
                    "/etc/codex/managed_config.toml",
                ],
                "at": [["mcp_servers"]],
            }
        ],
        "lists_every_server": False,
        "tool_cache": None,
    },
    "gemini": {
        "prefix": "mcp_",
        "separator": "_",
        "replaces": "[^A-Za-z0-9_.:-]",
        "replacement": "_",
        "strips": "^mcp_",
        "mangled": "^.{30}\\.\\.\\.",
        "builtin_servers": [],
        "settings": [
            {
                "variables": [],
                "named_by": None,
                "files": [
                    "$GEMINI_CLI_HOME/.gemini/settings.json",
                    "~/.gemini/settings.json",
                    ".gemini/settings.json",
                ],
                "at": [["mcpServers"]],
            }
        ],
        "lists_every_server": False,
        "tool_cache": None,
    },
    "amp": {
        "prefix": "mcp__",
        "separator": "__",
        "replaces": "[^A-Za-z0-9_-]",
        "replacement": "_",
        "strips": None,
        "mangled": None,
        "builtin_servers": [],
        "settings": [
            {
                "variables": [],
                "named_by": None,
                "files": [
                    "$AMP_SETTINGS_FILE",
                    "$XDG_CONFIG_HOME/amp/settings.json",
                    "$XDG_CONFIG_HOME/amp/settings.jsonc",
                    "~/.config/amp/settings.json",
                    "~/.config/amp/settings.jsonc",
                    ".amp/settings.json",
                    ".amp/settings.jsonc",
                ],
                "at": [["amp.mcpServers"]],
            }
        ],
        "lists_every_server": False,
        "tool_cache": None,
    },
    "cursor": {
        "prefix": "MCP:",
        "separator": None,
        "replaces": "[^A-Za-z0-9_-]",
        "replacement": "_",
        "strips": None,
        "mangled": None,
        "builtin_servers": [],
        "settings": [],
        "lists_every_server": False,
        "tool_cache": None,
    },
    "copilot": {
        "prefix": "",
        "separator": "-",
        "replaces": "[^A-Za-z0-9_-]",
        "replacement": "-",
        "strips": None,
        "mangled": "^.{64}",
        "builtin_servers": ["github-mcp-server"],
        "settings": [
            {
                "variables": [],
                "named_by": None,
                "files": [
                    "$COPILOT_HOME/mcp-config.json",
                    "~/.copilot/mcp-config.json",
                    ".mcp.json",
                    ".github/mcp.json",
                ],
                "at": [["mcpServers"]],
            }
        ],
        "lists_every_server": False,
        "tool_cache": {
            "folders": [
                "$COPILOT_CACHE_HOME/mcp-tools",
                "$XDG_CACHE_HOME/copilot/mcp-tools",
                "~/.cache/copilot/mcp-tools",
                "~/Library/Caches/copilot/mcp-tools",
                "$LOCALAPPDATA/copilot/mcp-tools",
            ],
            "server": "serverName",
            "tools": "tools",
        },
    },
    "qwen": {
        "prefix": "mcp__",
        "separator": "__",
        "replaces": "[^A-Za-z0-9_-]",
        "replacement": "_",
        "strips": None,
        "mangled": "^.{55}_[0-9a-z]{7}$",
        "builtin_servers": [],
        "settings": [
            {
                "variables": [],
                "named_by": None,
                "files": [
                    "$QWEN_HOME/settings.json",
                    "~/.qwen/settings.json",
                    ".qwen/settings.json",
                    ".mcp.json",
                    "$QWEN_CODE_SYSTEM_SETTINGS_PATH",
                    "/etc/qwen-code/settings.json",
                    "/Library/Application Support/QwenCode/settings.json",
                    "$PROGRAMDATA/qwen-code/settings.json",
                ],
                "at": [["mcpServers"]],
            }
        ],
        "lists_every_server": False,
        "tool_cache": None,
    },
    "opencode": {
        "prefix": "",
        "separator": "_",
        "replaces": "[^A-Za-z0-9_-]",
        "replacement": "_",
        "strips": None,
        "mangled": None,
        "builtin_servers": [],
        "settings": [
            {
                "variables": ["OPENCODE_CONFIG_CONTENT"],
                "named_by": None,
                "files": [
                    "$OPENCODE_CONFIG",
                    "$OPENCODE_CONFIG_DIR/opencode.json",
                    "$OPENCODE_CONFIG_DIR/opencode.jsonc",
                    "$XDG_CONFIG_HOME/opencode/config.json",
                    "$XDG_CONFIG_HOME/opencode/opencode.json",
                    "$XDG_CONFIG_HOME/opencode/opencode.jsonc",
                    "~/.config/opencode/config.json",
                    "~/.config/opencode/opencode.json",
                    "~/.config/opencode/opencode.jsonc",
                    "~/.opencode/opencode.json",
                    "~/.opencode/opencode.jsonc",
                    "opencode.json",
                    "opencode.jsonc",
                    ".opencode/opencode.json",
                    ".opencode/opencode.jsonc",
                    "/etc/opencode/opencode.json",
                    "/etc/opencode/opencode.jsonc",
                    "/Library/Application Support/opencode/opencode.json",
                    "/Library/Application Support/opencode/opencode.jsonc",
                    "$PROGRAMDATA/opencode/opencode.json",
                    "$PROGRAMDATA/opencode/opencode.jsonc",
                ],
                "at": [["mcp"], ["mcp", "servers"]],
            }
        ],
        "lists_every_server": True,
        "tool_cache": None,
    },
    "amp-plugin": {
        "prefix": "mcp__",
        "separator": "__",
        "replaces": "[^A-Za-z0-9_-]",
        "replacement": "_",
        "strips": None,
        "mangled": None,
        "builtin_servers": [],
        "settings": [
            {
                "variables": [],
                "named_by": None,
                "files": [
                    "$AMP_SETTINGS_FILE",
                    "$XDG_CONFIG_HOME/amp/settings.json",
                    "$XDG_CONFIG_HOME/amp/settings.jsonc",
                    "~/.config/amp/settings.json",
                    "~/.config/amp/settings.jsonc",
                    ".amp/settings.json",
                    ".amp/settings.jsonc",
                ],
                "at": [["amp.mcpServers"]],
            }
        ],
        "lists_every_server": False,
        "tool_cache": None,
    },
    "grok": {
        "prefix": "",
        "separator": "__",
        "replaces": "[^A-Za-z0-9_-]",
        "replacement": "_",
        "strips": None,
        "mangled": None,
        "builtin_servers": [],
        "settings": [
            {
                "variables": [],
                "named_by": None,
                "files": ["$GROK_HOME/config.toml", "~/.grok/config.toml", ".grok/config.toml"],
                "at": [["mcp_servers"]],
            },
            {
                "variables": [],
                "named_by": None,
                "files": ["~/.claude.json", ".mcp.json", "~/.cursor/mcp.json", ".cursor/mcp.json"],
                "at": [["mcpServers"], ["projects", "*", "mcpServers"]],
            },
        ],
        "lists_every_server": False,
        "tool_cache": None,
    },
    "kilo": {
        "prefix": "",
        "separator": "_",
        "replaces": "[^A-Za-z0-9_-]",
        "replacement": "_",
        "strips": None,
        "mangled": None,
        "builtin_servers": [],
        "settings": [
            {
                "variables": ["KILO_CONFIG_CONTENT"],
                "named_by": None,
                "files": [
                    "$KILO_CONFIG",
                    "$KILO_CONFIG_DIR/kilo.json",
                    "$KILO_CONFIG_DIR/kilo.jsonc",
                    "$XDG_CONFIG_HOME/kilo/kilo.json",
                    "$XDG_CONFIG_HOME/kilo/kilo.jsonc",
                    "~/.config/kilo/kilo.json",
                    "~/.config/kilo/kilo.jsonc",
                    "kilo.json",
                    "kilo.jsonc",
                    ".kilo/kilo.json",
                    ".kilo/kilo.jsonc",
                ],
                "at": [["mcp"]],
            }
        ],
        "lists_every_server": True,
        "tool_cache": None,
    },
    "pi": {
        "prefix": "mcp__",
        "separator": "__",
        "replaces": "[^A-Za-z0-9_]",
        "replacement": "_",
        "strips": None,
        "mangled": None,
        "builtin_servers": [],
        "settings": [
            {
                "variables": [],
                "named_by": None,
                "files": ["$PI_CODING_AGENT_DIR/mcp.json", "~/.pi/agent/mcp.json", ".pi/mcp.json"],
                "at": [["mcpServers"]],
            }
        ],
        "lists_every_server": False,
        "tool_cache": None,
    },
    "kimi": {
        "prefix": "mcp__",
        "separator": "__",
        "replaces": "[^A-Za-z0-9-]+",
        "replacement": "_",
        "strips": None,
        "mangled": "^.{55}_[0-9a-f-]{8}$|^.{54}_-[0-9a-f]{8}$",
        "builtin_servers": [],
        "settings": [
            {
                "variables": [],
                "named_by": None,
                "files": [
                    "$KIMI_CODE_HOME/mcp.json",
                    "~/.kimi-code/mcp.json",
                    ".kimi-code/mcp.json",
                    ".mcp.json",
                ],
                "at": [["mcpServers"]],
            }
        ],
        "lists_every_server": False,
        "tool_cache": None,
    },
    "hermes": {
        "prefix": "mcp__",
        "separator": "__",
        "replaces": "[^A-Za-z0-9_]",
        "replacement": "_",
        "strips": None,
        "mangled": None,
        "builtin_servers": [],
        "settings": [],
        "lists_every_server": False,
        "tool_cache": None,
    },
    "droid": {
        "prefix": "",
        "separator": "___",
        "replaces": "[^A-Za-z0-9_-]",
        "replacement": "_",
        "strips": None,
        "mangled": None,
        "builtin_servers": [],
        "settings": [
            {
                "variables": [],
                "named_by": None,
                "files": [
                    "$FACTORY_HOME_OVERRIDE/.factory/mcp.json",
                    "~/.factory/mcp.json",
                    ".factory/mcp.json",
                ],
                "at": [["mcpServers"]],
            }
        ],
        "lists_every_server": False,
        "tool_cache": None,
    },
    "vibe": {
        "prefix": "mcp_",
        "separator": ".",
        "replaces": "[^A-Za-z0-9_$]",
        "replacement": "_",
        "strips": None,
        "mangled": "_[0-9a-f]{8,}\\.",
        "builtin_servers": [],
        "settings": [
            {
                "variables": [],
                "named_by": "name",
                "files": ["$VIBE_HOME/config.toml", "~/.vibe/config.toml", ".vibe/config.toml"],
                "at": [["mcp_servers"]],
            }
        ],
        "lists_every_server": False,
        "tool_cache": None,
    },
    "goose": {
        "prefix": "",
        "separator": "__",
        "replaces": "[^A-Za-z0-9_-]",
        "replacement": "_",
        "strips": None,
        "mangled": None,
        "builtin_servers": ["apps", "chatrecall", "extensionmanager", "todo"],
        "settings": [],
        "lists_every_server": False,
        "tool_cache": None,
    },
    "cline": {
        "prefix": "",
        "separator": "__",
        "replaces": "[^A-Za-z0-9_-]",
        "replacement": "_",
        "strips": None,
        "mangled": None,
        "builtin_servers": [],
        "settings": [
            {
                "variables": [],
                "named_by": None,
                "files": [
                    "$CLINE_MCP_SETTINGS_PATH",
                    "$CLINE_DATA_DIR/settings/cline_mcp_settings.json",
                    "$CLINE_DIR/data/settings/cline_mcp_settings.json",
                    "~/.cline/data/settings/cline_mcp_settings.json",
                ],
                "at": [["mcpServers"]],
            }
        ],
        "lists_every_server": False,
        "tool_cache": None,
    },
    "openhands": {
        "prefix": "",
        "separator": "_",
        "replaces": "[^A-Za-z0-9_-]",
        "replacement": "_",
        "strips": None,
        "mangled": "^[^_]*$",
        "builtin_servers": [],
        "settings": [
            {
                "variables": [],
                "named_by": None,
                "files": ["$OPENHANDS_PERSISTENCE_DIR/mcp.json", "~/.openhands/mcp.json"],
                "at": [["mcpServers"]],
            }
        ],
        "lists_every_server": True,
        "tool_cache": None,
    },
    "vscode": {
        "prefix": "mcp_",
        "separator": "_",
        "replaces": "[^A-Za-z0-9_-]",
        "replacement": "_",
        "strips": None,
        "mangled": "^mcp_.{13}\\d*_|^.{64}",
        "builtin_servers": [],
        "settings": [
            {
                "variables": [],
                "named_by": None,
                "files": [
                    ".vscode/mcp.json",
                    "~/.config/Code/User/mcp.json",
                    "~/Library/Application Support/Code/User/mcp.json",
                    "$APPDATA/Code/User/mcp.json",
                ],
                "at": [["servers"]],
            }
        ],
        "lists_every_server": False,
        "tool_cache": None,
    },
    "devin": {
        "prefix": "mcp__",
        "separator": "__",
        "replaces": "[^A-Za-z0-9_-]",
        "replacement": "_",
        "strips": None,
        "mangled": None,
        "builtin_servers": [],
        "settings": [
            {
                "variables": [],
                "named_by": None,
                "files": [
                    "$APPDATA/devin/mcp_config.json",
                    "$APPDATA/devin/config.json",
                    "~/.config/devin/mcp_config.json",
                    "~/.config/devin/config.json",
                    ".devin/mcp_config.json",
                    ".devin/mcp_config.local.json",
                    ".devin/config.json",
                    ".devin/config.local.json",
                ],
                "at": [["mcpServers"]],
            }
        ],
        "lists_every_server": False,
        "tool_cache": None,
    },
}

DEFAULT_MCP: dict[str, Json] = {
    "prefix": "mcp__",
    "separator": "__",
    "replaces": "[^A-Za-z0-9_-]",
    "replacement": "_",
    "strips": None,
    "mangled": None,
    "builtin_servers": [],
    "settings": [],
    "lists_every_server": False,
    "tool_cache": None,
}
"""The section for an adapter from another package."""

TOOLS: dict[str, dict[str, Json]] = {
    "claude": {
        "windows_shells": ["bash"],
        "keys_unverified": False,
        "inert": [
            "Agent",
            "AskUserQuestion",
            "CronDelete",
            "CronList",
            "DeferredToolPlaceholder",
            "EnterPlanMode",
            "EnterWorktree",
            "ExitPlanMode",
            "ListAgents",
            "OfferChromeSetup",
            "ProposeGoal",
            "ProposeSkills",
            "PushNotification",
            "ReadNotifications",
            "RefreshMcpTools",
            "ReportFindings",
            "ScheduleWakeup",
            "SendMessage",
            "ShowOnboardingRolePicker",
            "Skill",
            "Task",
            "TaskCreate",
            "TaskGet",
            "TaskList",
            "TaskOutput",
            "TaskStop",
            "TaskUpdate",
            "TodoWrite",
            "ToolSearch",
        ],
        "undescribed": [],
        "does": {
            "PowerShell": [{"command": "command", "language": "powershell"}],
            "Grep": [
                {
                    "when": {"output_mode": [None, "files_with_matches", "count"]},
                    "use": "read",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["glob"],
                    "quiet": True,
                },
                {
                    "unless": {"output_mode": [None, "files_with_matches", "count"]},
                    "use": "read",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["glob"],
                },
            ],
            "Monitor": [{"command": "command"}, {"urls": ["ws"]}],
            "CronCreate": [
                {
                    "when": {"durable": [True]},
                    "use": "write",
                    "default": ".claude/scheduled_tasks.json",
                }
            ],
            "Artifact": [
                {
                    "when": {"action": [None, "publish", "upload_asset"]},
                    "sends_to": "claude.ai",
                },
                {
                    "when": {"action": [None, "publish", "upload_asset"]},
                    "use": "read",
                    "paths": ["file_path", "file_paths"],
                },
                {
                    "when": {"action": ["read_asset"]},
                    "use": "write",
                    "paths": ["out_dir"],
                    "recursive": True,
                    "partial": True,
                },
                {
                    "when": {"action": ["read", "read_asset"]},
                    "urls": ["url"],
                },
            ],
            "Projects": [
                {
                    "when": {"method": ["project_write"]},
                    "sends_to": "claude.ai",
                },
                {
                    "when": {"method": ["project_write"]},
                    "use": "read",
                    "paths": ["local_path"],
                },
            ],
            "RemoteTrigger": [
                {
                    "when": {"action": ["create", "update", "run"]},
                    "sends_to": "claude.ai",
                }
            ],
            "ExitWorktree": [
                {
                    "when": {
                        "action": ["remove"],
                        "discard_changes": [True],
                    },
                    "use": "delete",
                    "default": ".",
                    "recursive": True,
                }
            ],
            "Workflow": [
                {
                    "use": "run",
                    "paths": ["scriptPath"],
                },
                {"opaque": "tool"},
            ],
            "ListMcpResourcesTool": [{"server": "server"}],
            "ReadMcpResourceTool": [{"server": "server"}],
            "ReadMcpResourceDirTool": [{"server": "server"}],
        },
    },
    "codex": {
        "windows_shells": ["powershell", "bash"],
        "keys_unverified": False,
        "inert": [
            "close_agent",
            "collaborationfollowup_task",
            "collaborationinterrupt_agent",
            "collaborationlist_agents",
            "collaborationsend_message",
            "collaborationspawn_agent",
            "collaborationwait_agent",
            "create_goal",
            "get_goal",
            "list_agent_models",
            "request_user_input",
            "resume_agent",
            "send_input",
            "spawn_agent",
            "tool_search",
            "update_goal",
            "update_plan",
            "wait_agent",
        ],
        "undescribed": ["write_stdin"],
        "does": {
            "list_mcp_resources": [{"server": "server"}],
            "list_mcp_resource_templates": [{"server": "server"}],
            "read_mcp_resource": [{"server": "server"}],
        },
    },
    "gemini": {
        "windows_shells": ["powershell"],
        "keys_unverified": False,
        "inert": [
            "activate_skill",
            "ask_user",
            "complete_task",
            "enter_plan_mode",
            "exit_plan_mode",
            "get_internal_docs",
            "invoke_agent",
            "list_background_processes",
            "read_background_output",
            "tracker_add_dependency",
            "tracker_create_task",
            "tracker_get_task",
            "tracker_list_tasks",
            "tracker_update_task",
            "tracker_visualize",
            "update_topic",
            "write_todos",
        ],
        "undescribed": [],
        "does": {
            "grep_search": [
                {
                    "when": {"names_only": [True]},
                    "use": "read",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["include_pattern", "include"],
                    "quiet": True,
                },
                {
                    "unless": {"names_only": [True]},
                    "use": "read",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["include_pattern", "include"],
                },
            ],
            "search_file_content": [
                {
                    "when": {"names_only": [True]},
                    "use": "read",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["include_pattern", "include"],
                    "quiet": True,
                },
                {
                    "unless": {"names_only": [True]},
                    "use": "read",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["include_pattern", "include"],
                },
            ],
            "save_memory": [
                {
                    "use": "write",
                    "paths": ["file_path"],
                }
            ],
            "read_many_files": [
                {
                    "use": "read",
                    "paths": ["file_path"],
                    "recursive": True,
                    "patterns": True,
                }
            ],
            "list_directory": [
                {
                    "use": "list",
                    "paths": ["dir_path", "path"],
                    "default": ".",
                }
            ],
            "list_mcp_resources": [{"server": "serverName"}],
            "read_mcp_resource": [{"server": "uri", "ends_at": ":"}],
        },
    },
    "amp": {
        "windows_shells": ["bash", "powershell"],
        "keys_unverified": False,
        "inert": [
            "Task",
            "find_thread",
            "read_thread",
            "reload_skills",
            "shell_command_kill",
            "shell_command_status",
            "skill",
            "todo_read",
            "todo_write",
        ],
        "undescribed": [],
        "does": {
            "view_media": [
                {
                    "use": "read",
                    "paths": ["path"],
                }
            ],
            "delete_file": [
                {
                    "use": "delete",
                    "paths": ["path"],
                }
            ],
            "upload_thread_file": [
                {
                    "use": "read",
                    "paths": ["path"],
                },
                {"sends_to": "ampcode.com"},
            ],
            "download_thread_file": [
                {
                    "use": "write",
                    "paths": ["destination"],
                    "default": ".",
                    "named_after": "path",
                }
            ],
            "download_thread_changes": [
                {
                    "use": "write",
                    "paths": ["destination"],
                    "default": ".",
                    "recursive": True,
                    "partial": True,
                }
            ],
            "reload_mcp": [{"opaque": "tool"}],
            "load_plugin": [
                {
                    "use": "run",
                    "paths": ["path"],
                },
                {"opaque": "code"},
            ],
            "reload_plugins": [{"opaque": "code"}],
            "read_mcp_resource": [{"server": "server"}],
        },
    },
    "cursor": {
        "windows_shells": ["powershell", "bash"],
        "keys_unverified": True,
        "inert": ["Task", "askQuestion", "createPlan", "task", "updateTodos"],
        "undescribed": [],
        "does": {
            "Delete": [
                {
                    "use": "delete",
                    "paths": ["file_path"],
                }
            ],
            "List": [
                {
                    "use": "list",
                    "paths": ["file_path", "path"],
                    "default": ".",
                }
            ],
            "ReadLints": [
                {
                    "use": "list",
                    "paths": ["file_path", "path", "paths"],
                }
            ],
            "Fetch": [{"urls": ["url"]}],
            "WriteShellStdin": [{"command": "chars"}, {"opaque": "tool"}],
            "ListMcpResources": [{"server": "server"}],
            "FetchMcpResource": [
                {"server": "server"},
                {
                    "use": "write",
                    "paths": ["download_path"],
                },
            ],
        },
    },
    "copilot": {
        "windows_shells": ["powershell", "bash"],
        "keys_unverified": False,
        "inert": [
            "Agent",
            "AskUserQuestion",
            "TodoWrite",
            "ask_user",
            "context_board",
            "exit_plan_mode",
            "fetch_copilot_cli_documentation",
            "get_context_remaining",
            "list_agents",
            "list_bash",
            "list_powershell",
            "manage_schedule",
            "read_agent",
            "read_bash",
            "read_inbox",
            "read_memories",
            "read_powershell",
            "report_intent",
            "send_inbox",
            "session_store_sql",
            "skill",
            "sql",
            "stop_bash",
            "stop_powershell",
            "store_memory",
            "task",
            "task_complete",
            "update_todo",
            "vote_memory",
            "write_agent",
        ],
        "undescribed": [],
        "does": {
            "bash": [{"command": "command", "language": "bash"}],
            "powershell": [{"command": "command", "language": "powershell"}],
            "write_bash": [{"command": "input", "language": "bash"}, {"opaque": "tool"}],
            "write_powershell": [
                {"command": "input", "language": "powershell"},
                {"opaque": "tool"},
            ],
            "grep": [
                {
                    "when": {"output_mode": ["files_with_matches", "count"]},
                    "use": "read",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["glob"],
                    "quiet": True,
                },
                {
                    "unless": {"output_mode": ["files_with_matches", "count"]},
                    "use": "read",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["glob"],
                },
            ],
            "Grep": [
                {
                    "when": {"output_mode": ["files_with_matches", "count"]},
                    "use": "read",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["glob"],
                    "quiet": True,
                },
                {
                    "unless": {"output_mode": ["files_with_matches", "count"]},
                    "use": "read",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["glob"],
                },
            ],
            "rg": [
                {
                    "when": {"output_mode": ["files_with_matches", "count"]},
                    "use": "read",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["glob"],
                    "quiet": True,
                },
                {
                    "unless": {"output_mode": ["files_with_matches", "count"]},
                    "use": "read",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["glob"],
                },
            ],
            "str_replace_editor": [
                {
                    "when": {"command": ["view"]},
                    "use": "read",
                    "paths": ["path"],
                },
                {
                    "when": {"command": ["create"]},
                    "use": "write",
                    "paths": ["path"],
                    "replaces": True,
                },
                {
                    "when": {"command": ["str_replace", "insert", "edit", "undo_edit"]},
                    "use": "write",
                    "paths": ["path"],
                },
            ],
            "lsp": [
                {
                    "use": "read",
                    "paths": ["file"],
                },
                {
                    "when": {"operation": ["rename"]},
                    "use": "write",
                    "paths": ["file"],
                },
                {
                    "when": {"operation": ["rename"]},
                    "opaque": "tool",
                },
            ],
        },
    },
    "qwen": {
        "windows_shells": ["cmd", "bash", "powershell"],
        "keys_unverified": False,
        "inert": [
            "agent",
            "ask_user_question",
            "create_sub_session",
            "cron_create",
            "cron_delete",
            "cron_list",
            "enter_plan_mode",
            "enter_worktree",
            "exit_plan_mode",
            "get_goal",
            "list_agents",
            "loop_wakeup",
            "propose_goal",
            "record_artifact",
            "record_source",
            "report_findings",
            "request_shutdown",
            "send_message",
            "skill",
            "structured_output",
            "task_create",
            "task_list",
            "task_stop",
            "task_update",
            "team_create",
            "team_delete",
            "team_plan_approval",
            "todo_write",
            "tool_call",
            "tool_search",
            "update_goal",
        ],
        "undescribed": [],
        "does": {
            "list_directory": [
                {
                    "use": "list",
                    "paths": ["path"],
                    "default": ".",
                }
            ],
            "display_image": [
                {
                    "use": "read",
                    "paths": ["file_path"],
                }
            ],
            "lsp": [
                {
                    "use": "read",
                    "paths": ["filePath"],
                }
            ],
            "artifact": [
                {
                    "use": "read",
                    "paths": ["file_path"],
                },
                {"sends_to": None},
            ],
            "exit_worktree": [
                {
                    "when": {
                        "action": ["remove"],
                        "discard_changes": [True],
                    },
                    "use": "delete",
                    "default": ".qwen/worktrees",
                    "named_after": "name",
                    "recursive": True,
                }
            ],
            "read_mcp_resource": [{"server": "server_name"}],
        },
    },
    "opencode": {
        "windows_shells": ["powershell", "bash", "cmd"],
        "keys_unverified": False,
        "inert": [
            "execute",
            "invalid",
            "opencode_models",
            "opencode_session_move",
            "opencode_session_rename",
            "opencode_worktree_create",
            "opencode_worktree_list",
            "plan_enter",
            "plan_exit",
            "question",
            "skill",
            "subagent",
            "task",
            "todoread",
            "todowrite",
        ],
        "undescribed": [
            "browser_back",
            "browser_check",
            "browser_click",
            "browser_console",
            "browser_cpu_analyze",
            "browser_cpu_start",
            "browser_cpu_stop",
            "browser_dialog",
            "browser_drag",
            "browser_evaluate",
            "browser_files_drop",
            "browser_files_get",
            "browser_files_list",
            "browser_files_upload",
            "browser_fill",
            "browser_fill_form",
            "browser_find",
            "browser_forward",
            "browser_frames",
            "browser_heap_compare",
            "browser_heap_object",
            "browser_heap_query",
            "browser_heap_snapshot",
            "browser_heap_summary",
            "browser_hover",
            "browser_lighthouse",
            "browser_navigate",
            "browser_network_get",
            "browser_network_list",
            "browser_press",
            "browser_preview",
            "browser_reload",
            "browser_screenshot",
            "browser_scroll",
            "browser_select",
            "browser_snapshot",
            "browser_stop",
            "browser_tabs_close",
            "browser_tabs_focus",
            "browser_tabs_list",
            "browser_tabs_open",
            "browser_trace_analyze",
            "browser_trace_start",
            "browser_trace_stop",
            "browser_wait",
        ],
        "does": {
            "grep": [
                {
                    "use": "read",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["include"],
                }
            ],
            "list": [
                {
                    "use": "list",
                    "paths": ["path"],
                    "default": ".",
                }
            ],
            "lsp": [
                {
                    "use": "read",
                    "paths": ["filePath"],
                }
            ],
            "opencode_worktree_remove": [
                {
                    "when": {"force": [True]},
                    "use": "delete",
                    "paths": ["directory"],
                    "recursive": True,
                }
            ],
            "list_mcp_resources": [{"server": "server"}],
            "list_mcp_resource_templates": [{"server": "server"}],
            "read_mcp_resource": [{"server": "server"}],
            "opencode_list_mcp_resources": [{"server": "server"}],
            "opencode_read_mcp_resource": [{"server": "server"}],
        },
    },
    "amp-plugin": {
        "windows_shells": ["bash", "powershell"],
        "keys_unverified": False,
        "inert": [
            "Task",
            "find_thread",
            "read_thread",
            "reload_skills",
            "shell_command_kill",
            "shell_command_status",
            "skill",
            "todo_read",
            "todo_write",
        ],
        "undescribed": [],
        "does": {
            "view_media": [
                {
                    "use": "read",
                    "paths": ["path"],
                }
            ],
            "delete_file": [
                {
                    "use": "delete",
                    "paths": ["path"],
                }
            ],
            "upload_thread_file": [
                {
                    "use": "read",
                    "paths": ["path"],
                },
                {"sends_to": "ampcode.com"},
            ],
            "download_thread_file": [
                {
                    "use": "write",
                    "paths": ["destination"],
                    "default": ".",
                    "named_after": "path",
                }
            ],
            "download_thread_changes": [
                {
                    "use": "write",
                    "paths": ["destination"],
                    "default": ".",
                    "recursive": True,
                    "partial": True,
                }
            ],
            "reload_mcp": [{"opaque": "tool"}],
            "load_plugin": [
                {
                    "use": "run",
                    "paths": ["path"],
                },
                {"opaque": "code"},
            ],
            "reload_plugins": [{"opaque": "code"}],
            "read_mcp_resource": [{"server": "server"}],
        },
    },
    "grok": {
        "windows_shells": ["bash", "powershell"],
        "keys_unverified": False,
        "inert": [
            "ask_user_question",
            "enter_plan_mode",
            "exit_plan_mode",
            "get_command_or_subagent_output",
            "kill_command_or_subagent",
            "memory_search",
            "scheduler_create",
            "scheduler_delete",
            "scheduler_list",
            "search_tool",
            "session_title",
            "spawn_subagent",
            "todo_write",
            "wait_commands_or_subagents",
        ],
        "undescribed": [
            "image_edit",
            "image_gen",
            "image_to_video",
            "reference_to_video",
            "send_feedback",
            "use_tool",
            "workflow",
        ],
        "does": {
            "grep": [
                {
                    "use": "read",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["glob"],
                }
            ],
            "hashline_grep": [
                {
                    "use": "read",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["glob"],
                }
            ],
            "list_dir": [
                {
                    "use": "list",
                    "paths": ["target_directory"],
                    "default": ".",
                }
            ],
            "memory_get": [
                {
                    "use": "read",
                    "paths": ["path"],
                }
            ],
        },
    },
    "kilo": {
        "windows_shells": ["powershell", "bash", "cmd"],
        "keys_unverified": False,
        "inert": [
            "board_post",
            "board_read",
            "cancel_wakeup",
            "cron_create",
            "cron_delete",
            "cron_list",
            "goal",
            "invalid",
            "kilo_local_recall",
            "link_pr",
            "plan_enter",
            "plan_exit",
            "question",
            "schedule_wakeup",
            "skill",
            "suggest",
            "task",
            "todowrite",
        ],
        "undescribed": [
            "agent_manager",
            "browser_open",
            "generate_image",
            "notebook_edit",
            "notebook_read",
            "repo_clone",
            "semantic_search",
            "send_file",
        ],
        "does": {
            "background_process": [{"command": "command"}],
            "grep": [
                {
                    "use": "read",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["include"],
                }
            ],
            "lsp": [
                {
                    "use": "read",
                    "paths": ["filePath"],
                }
            ],
            "notebook_execute": [{"opaque": "code"}],
            "list_mcp_resources": [{"server": "server"}],
            "list_mcp_resource_templates": [{"server": "server"}],
            "read_mcp_resource": [{"server": "server"}],
        },
    },
    "pi": {
        "windows_shells": ["bash", "powershell"],
        "keys_unverified": False,
        "inert": ["codemode", "tool_search"],
        "undescribed": [],
        "does": {
            "powershell": [{"command": "command", "language": "powershell"}],
            "ls": [
                {
                    "use": "list",
                    "paths": ["path"],
                    "default": ".",
                }
            ],
            "list_mcp_resources": [{"server": "server"}],
            "list_mcp_resource_templates": [{"server": "server"}],
            "read_mcp_resource": [{"server": "server"}],
        },
    },
    "kimi": {
        "windows_shells": ["bash", "powershell"],
        "keys_unverified": False,
        "inert": [
            "Agent",
            "AgentSwarm",
            "AskUserQuestion",
            "CreateGoal",
            "CronCreate",
            "CronDelete",
            "CronList",
            "EnterPlanMode",
            "ExitPlanMode",
            "GetGoal",
            "SetGoalBudget",
            "Skill",
            "TaskList",
            "TaskOutput",
            "TaskStop",
            "TodoList",
            "UpdateGoal",
            "WaitFor",
        ],
        "undescribed": [],
        "does": {
            "Write": [
                {
                    "when": {"mode": ["append"]},
                    "use": "write",
                    "paths": ["file_path"],
                },
                {
                    "unless": {"mode": ["append"]},
                    "use": "write",
                    "paths": ["file_path"],
                    "replaces": True,
                },
            ],
            "Glob": [
                {
                    "use": "list",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["pattern"],
                }
            ],
            "Grep": [
                {
                    "when": {"output_mode": ["content"]},
                    "use": "read",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["glob"],
                },
                {
                    "unless": {"output_mode": ["content"]},
                    "use": "read",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["glob"],
                    "quiet": True,
                },
            ],
        },
    },
    "hermes": {
        "windows_shells": ["bash", "powershell"],
        "keys_unverified": False,
        "inert": ["clarify", "delegate_task", "session_search", "skills_list", "todo"],
        "undescribed": [
            "browser_back",
            "browser_cdp",
            "browser_click",
            "browser_console",
            "browser_dialog",
            "browser_get_images",
            "browser_press",
            "browser_scroll",
            "browser_snapshot",
            "browser_type",
            "browser_vision",
            "cronjob",
            "image_generate",
            "memory",
            "skill_manage",
            "skill_view",
            "text_to_speech",
            "vision_analyze",
            "web_search",
        ],
        "does": {
            "execute_code": [{"opaque": "code"}],
            "process": [
                {
                    "when": {"action": ["write", "submit"]},
                    "command": "data",
                    "language": "bash",
                },
                {
                    "when": {"action": ["write", "submit"]},
                    "opaque": "tool",
                },
            ],
            "search_files": [
                {
                    "when": {"target": ["files", "find"]},
                    "use": "list",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["pattern"],
                },
                {
                    "unless": {"target": ["files", "find"]},
                    "use": "read",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["file_glob"],
                },
            ],
            "web_extract": [{"urls": ["urls"]}],
            "browser_navigate": [{"urls": ["url"]}],
        },
    },
    "droid": {
        "windows_shells": ["bash", "powershell"],
        "keys_unverified": False,
        "inert": [
            "AskUser",
            "ExitSpecMode",
            "Skill",
            "Task",
            "TaskOutput",
            "TaskStop",
            "TodoWrite",
            "ToolSearch",
            "WaitForScript",
        ],
        "undescribed": [
            "ConnectorSearch",
            "GenerateDroid",
            "GenerateImage",
            "Script",
            "StageSettingsChanges",
        ],
        "does": {
            "Grep": [
                {
                    "when": {"output_mode": [None, "file_paths"]},
                    "use": "read",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["glob_pattern"],
                    "quiet": True,
                },
                {
                    "unless": {"output_mode": [None, "file_paths"]},
                    "use": "read",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["glob_pattern"],
                },
            ],
            "Glob": [
                {
                    "use": "list",
                    "paths": ["folder"],
                    "default": ".",
                    "recursive": True,
                    "filters": ["patterns"],
                }
            ],
            "LS": [
                {
                    "use": "list",
                    "paths": ["directory_path"],
                    "default": ".",
                }
            ],
        },
    },
    "vibe": {
        "windows_shells": ["bash", "powershell"],
        "keys_unverified": False,
        "inert": [
            "agents.interrupt",
            "agents.list",
            "agents.list_configs",
            "agents.send_message",
            "agents.spawn",
            "process.list",
            "process.output",
            "process.stop",
            "self.sleep",
            "self.wait",
            "skill.read",
            "subagent.interrupt",
            "subagent.list",
            "subagent.send_message",
            "subagent.spawn",
            "subagent.stop",
            "subagent.wait",
            "ui.ask_user_question",
            "vibe.cron",
            "vibe.todo",
            "vibe.unified_harness_scratchpad",
        ],
        "undescribed": [
            "bash",
            "edit",
            "read_file",
            "run_typescript",
            "search_tool_functions",
            "skill",
            "todo",
            "unified_harness_scratchpad",
            "wait",
            "write_file",
        ],
        "does": {"process.write": [{"command": "text", "language": "bash"}, {"opaque": "tool"}]},
    },
    "goose": {
        "windows_shells": ["bash", "powershell"],
        "keys_unverified": False,
        "inert": ["get_function_details", "list_functions", "load", "load_skill"],
        "undescribed": [
            "apps__create_app",
            "apps__delete_app",
            "apps__iterate_app",
            "apps__list_apps",
            "extensionmanager__list_resources",
            "extensionmanager__manage_extensions",
            "extensionmanager__read_resource",
            "extensionmanager__search_available_extensions",
            "read_image",
        ],
        "does": {
            "delegate": [{"opaque": "tool"}],
            "execute_typescript": [{"opaque": "code"}],
            "analyze": [
                {
                    "use": "read",
                    "paths": ["path"],
                    "recursive": True,
                    "quiet": True,
                }
            ],
            "tree": [
                {
                    "use": "list",
                    "paths": ["path"],
                    "default": ".",
                    "recursive": True,
                }
            ],
        },
    },
    "cline": {
        "windows_shells": ["bash", "powershell"],
        "keys_unverified": False,
        "inert": [
            "ask_question",
            "skills",
            "spawn_agent",
            "submit_and_exit",
            "team_attach_outcome_fragment",
            "team_await_runs",
            "team_broadcast",
            "team_cancel_run",
            "team_cleanup",
            "team_create_outcome",
            "team_finalize_outcome",
            "team_list_outcomes",
            "team_list_runs",
            "team_mission_log",
            "team_read_mailbox",
            "team_review_outcome_fragment",
            "team_run_task",
            "team_send_message",
            "team_shutdown_teammate",
            "team_spawn_teammate",
            "team_status",
            "team_task",
        ],
        "undescribed": ["ux_verifier"],
        "does": {"search_codebase": [{"use": "read", "default": ".", "recursive": True}]},
    },
    "openhands": {
        "windows_shells": ["bash", "powershell"],
        "keys_unverified": False,
        "inert": ["finish", "task_tracker", "think"],
        "undescribed": ["invoke_skill"],
        "does": {
            "task": [{"opaque": "code"}],
            "delegate": [{"opaque": "code"}],
        },
    },
    "vscode": {
        "windows_shells": ["powershell", "bash"],
        "keys_unverified": False,
        "inert": [
            "execution_subagent",
            "explore_subagent",
            "get_project_setup_info",
            "get_task_output",
            "get_terminal_output",
            "get_vscode_api",
            "kill_terminal",
            "manage_todo_list",
            "resolve_memory_file_uri",
            "runSubagent",
            "search_subagent",
            "session_store_sql",
            "skill",
            "switch_agent",
            "terminal_last_command",
            "terminal_selection",
            "testFailure",
            "tool_search",
            "vscode_askQuestions",
            "vscode_get_confirmation",
            "vscode_get_confirmation_with_options",
            "vscode_get_terminal_confirmation",
            "vscode_reviewPlan",
        ],
        "undescribed": [],
        "does": {
            "send_to_terminal": [{"command": "command"}, {"opaque": "tool"}],
            "deleteFile": [
                {
                    "use": "delete",
                    "paths": ["file_path"],
                }
            ],
            "grep_search": [
                {
                    "use": "read",
                    "default": ".",
                    "recursive": True,
                    "filters": ["includePattern"],
                }
            ],
            "semantic_search": [
                {"use": "read", "default": ".", "recursive": True, "partial": True}
            ],
            "search_workspace_symbols": [
                {"use": "read", "default": ".", "recursive": True, "partial": True}
            ],
            "get_changed_files": [
                {
                    "use": "read",
                    "paths": ["repositoryPath"],
                    "default": ".",
                    "recursive": True,
                    "partial": True,
                }
            ],
            "list_dir": [
                {
                    "use": "list",
                    "paths": ["path"],
                }
            ],
            "read_project_structure": [{"use": "list", "default": ".", "recursive": True}],
            "get_errors": [
                {
                    "use": "list",
                    "paths": ["filePaths"],
                    "default": ".",
                }
            ],
            "test_search": [
                {
                    "use": "list",
                    "paths": ["filePaths"],
                    "default": ".",
                }
            ],
            "create_directory": [
                {
                    "use": "write",
                    "paths": ["dirPath"],
                }
            ],
            "run_notebook_cell": [
                {
                    "use": "run",
                    "paths": ["filePath"],
                },
                {"opaque": "code"},
            ],
            "create_and_run_task": [
                {"use": "write", "default": ".vscode/tasks.json"},
                {"opaque": "code"},
            ],
            "run_task": [{"opaque": "code"}],
            "run_playwright_code": [{"opaque": "code"}],
            "open_browser_page": [{"urls": ["url"]}],
            "navigate_page": [{"urls": ["url"]}],
        },
    },
    "devin": {
        "windows_shells": ["powershell", "bash"],
        "keys_unverified": True,
        "inert": [
            "exit_plan_mode",
            "get_output",
            "kill_shell",
            "mcp_list_servers",
            "mcp_list_tools",
            "read_subagent",
            "request_scope",
            "skill",
            "todo_write",
        ],
        "undescribed": ["run_subagent"],
        "does": {
            "write_to_process": [{"command": "text_input"}, {"opaque": "tool"}],
            "mcp_call_tool": [{"server": "server_name"}, {"opaque": "tool"}],
            "mcp_read_resource": [{"server": "server_name"}],
        },
    },
}

DEFAULT_TOOLS: dict[str, Json] = {
    "windows_shells": ["bash", "powershell"],
    "keys_unverified": False,
    "inert": [],
    "undescribed": [],
    "does": {},
}
"""The section for an adapter from another package."""
