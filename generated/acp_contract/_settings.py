# Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit.
"""Where each host keeps its settings, for the tools around the hook."""

from acp_contract._checks import Json

SETTINGS: dict[str, dict[str, Json]] = {
    "claude": {
        "name": "Claude Code",
        "program": "claude",
        "user": ["$CLAUDE_CONFIG_DIR/settings.json", "~/.claude/settings.json"],
        "project": ".claude/settings.json",
        "project_variable": "CLAUDE_PROJECT_DIR",
        "managed": {
            "linux": "/etc/claude-code/managed-settings.json",
            "darwin": "/Library/Application Support/ClaudeCode/managed-settings.json",
            "win32": "C:/Program Files/ClaudeCode/managed-settings.json",
        },
        "register": {
            "PreToolUse": "pre_tool",
            "PostToolUse": "post_tool",
            "PostToolUseFailure": "post_tool",
            "UserPromptSubmit": "prompt_submit",
            "SessionStart": "session_start",
        },
    },
    "codex": {
        "name": "Codex",
        "program": "codex",
        "user": ["$CODEX_HOME/hooks.json", "~/.codex/hooks.json"],
        "project": ".codex/hooks.json",
        "managed": {
            "linux": "/etc/codex/requirements.toml",
            "darwin": "/etc/codex/requirements.toml",
            "win32": "C:/ProgramData/OpenAI/Codex/requirements.toml",
        },
        "register": {
            "PreToolUse": "pre_tool",
            "PostToolUse": "post_tool",
            "UserPromptSubmit": "prompt_submit",
            "SessionStart": "session_start",
        },
    },
    "gemini": {
        "name": "Gemini CLI",
        "program": "gemini",
        "user": ["$GEMINI_CLI_HOME/.gemini/settings.json", "~/.gemini/settings.json"],
        "project": ".gemini/settings.json",
        "project_variable": "GEMINI_PROJECT_DIR",
        "managed": {
            "linux": "/etc/gemini-cli/settings.json",
            "darwin": "/Library/Application Support/GeminiCli/settings.json",
            "win32": "C:/ProgramData/gemini-cli/settings.json",
        },
        "register": {
            "BeforeTool": "pre_tool",
            "AfterTool": "post_tool",
            "BeforeAgent": "prompt_submit",
            "SessionStart": "session_start",
        },
    },
    "amp": {
        "name": "Amp (delegate)",
        "program": "amp",
        "user": [
            "$AMP_SETTINGS_FILE",
            "$XDG_CONFIG_HOME/amp/settings.json",
            "~/.config/amp/settings.json",
        ],
        "project": ".amp/settings.json",
        "managed": {
            "linux": "/etc/ampcode/managed-settings.json",
            "darwin": "/Library/Application Support/ampcode/managed-settings.json",
            "win32": "C:/ProgramData/ampcode/managed-settings.json",
        },
        "register": {
            "delegate": "pre_tool",
        },
    },
    "cursor": {
        "name": "Cursor",
        "program": "cursor-agent",
        "user": ["~/.cursor/hooks.json"],
        "project": ".cursor/hooks.json",
        "project_variable": "CURSOR_PROJECT_DIR",
        "managed": {
            "linux": "/etc/cursor/hooks.json",
            "darwin": "/Library/Application Support/Cursor/hooks.json",
            "win32": "C:/ProgramData/Cursor/hooks.json",
        },
        "register": {
            "preToolUse": "pre_tool",
            "beforeMCPExecution": "pre_tool",
            "beforeReadFile": "pre_tool",
            "postToolUse": "post_tool",
            "postToolUseFailure": "post_tool",
            "beforeSubmitPrompt": "prompt_submit",
            "sessionStart": "session_start",
        },
    },
    "copilot": {
        "name": "Copilot CLI",
        "program": "copilot",
        "own_file": True,
        "user": ["$COPILOT_HOME/hooks/acp-hook.json", "~/.copilot/hooks/acp-hook.json"],
        "project": ".github/hooks/acp-hook.json",
        "project_variable": "COPILOT_PROJECT_DIR",
        "managed": {
            "linux": "/etc/github-copilot/policy.d/acp-hook.json",
            "darwin": "/etc/github-copilot/policy.d/acp-hook.json",
            "win32": "C:/ProgramData/GitHub/Copilot/policy.d/acp-hook.json",
        },
        "register": {
            "preToolUse": "pre_tool",
            "postToolUse": "post_tool",
            "postToolUseFailure": "post_tool",
            "userPromptSubmitted": "prompt_submit",
            "sessionStart": "session_start",
        },
    },
    "qwen": {
        "name": "Qwen Code",
        "program": "qwen",
        "user": ["$QWEN_HOME/settings.json", "~/.qwen/settings.json"],
        "project": ".qwen/settings.json",
        "project_variable": "QWEN_PROJECT_DIR",
        "managed": {
            "linux": "/etc/qwen-code/settings.json",
            "darwin": "/Library/Application Support/QwenCode/settings.json",
            "win32": "C:/ProgramData/qwen-code/settings.json",
        },
        "register": {
            "PreToolUse": "pre_tool",
            "PostToolUse": "post_tool",
            "PostToolUseFailure": "post_tool",
            "UserPromptSubmit": "prompt_submit",
            "SessionStart": "session_start",
        },
    },
    "opencode": {
        "name": "opencode",
        "program": "opencode",
        "own_file": True,
        "user": [
            "$OPENCODE_CONFIG_DIR/plugins/acp-hook.js",
            "$XDG_CONFIG_HOME/opencode/plugins/acp-hook.js",
            "~/.config/opencode/plugins/acp-hook.js",
        ],
        "project": ".opencode/plugins/acp-hook.js",
        "register": {
            "execute.before": "pre_tool",
            "execute.after": "post_tool",
            "prompt": "prompt_submit",
            "session.start": "session_start",
        },
    },
    "amp-plugin": {
        "name": "Amp (plugin)",
        "program": "amp",
        "own_file": True,
        "user": ["$XDG_CONFIG_HOME/amp/plugins/acp-hook.js", "~/.config/amp/plugins/acp-hook.js"],
        "project": ".amp/plugins/acp-hook.js",
        "register": {
            "tool.call": "pre_tool",
            "tool.result": "post_tool",
            "agent.start": "prompt_submit",
            "session.start": "session_start",
        },
    },
}
