"""The keys of a rule file. The checks, the JSON Schema and the reference are made from these."""

from __future__ import annotations

# The types of a key's value. Where a list is expected, a single item needs no brackets.
TEXT, TEXTS, BOOLEAN, OPTIONS, TABLES, EXAMPLES = (
    "text",
    "list of texts",
    "true or false",
    "table of texts",
    "list of tables",
    "list of examples",
)
DECISIONS = ("deny", "ask", "alert")
"""The decisions of a rule that fires, the strictest first."""
APPROVE = "approve"
USES = ("read", "write", "replace", "delete", "list", "run")
LOOKS = ("uncommitted-changes", "untracked-files", "worktree-changes", "stashes")
ID = r"[A-Za-z0-9][A-Za-z0-9_.-]{0,79}"
MAX_TEXT, MAX_MESSAGE = 4000, 500


class Key:
    """One key: its type, what it means, and the values that it may have, if they are few."""

    def __init__(self, kind: str, meaning: str, values: tuple[str, ...] = ()) -> None:
        self.kind, self.meaning, self.values = kind, meaning, values


CONDITIONS = {
    "command": Key(
        TEXTS,
        "A program, then its first subcommands and operands, and any options that it must have.",
    ),
    "place": Key(
        TEXTS, "Where the command runs: `local`, `ssh`, `container`, `cluster` and so on."
    ),
    "flags": Key(TEXTS, "The command has one of these options, in any of its spellings."),
    "options": Key(
        OPTIONS, "Each of these options, or operands with a name, has a value that fits."
    ),
    "operands": Key(TEXTS, "Some operand of the command fits."),
    "only_operands": Key(TEXTS, "Every operand of the command fits."),
    "environment": Key(
        TEXTS, "A line of bash gives the command this `NAME=value`, before it or by `export`."
    ),
    "piped_from": Key(TEXTS, "An earlier command of the same pipeline, written as in `command`."),
    "branch": Key(
        TEXTS, "The branch that `git push` changes. For other git commands, the current one."
    ),
    "context": Key(TEXTS, "The Kubernetes context that `kubectl`, `helm` or `flux` uses."),
    "look": Key(TEXT, "The command would really lose this, or looking failed.", LOOKS),
    "code": Key(TEXTS, "Inline code that cannot be inspected holds this text."),
    "calls": Key(TEXTS, "As `code`, but not in a comment, or in a string that quotes other code."),
    "statement": Key(TEXTS, "The first words of a statement that is sent to a database."),
    "language": Key(TEXTS, "The language of that statement.", ("sql", "redis", "javascript")),
    "files": Key(TEXTS, "Paths, as in `.gitignore`, that any tool or command uses."),
    "use": Key(TEXTS, "How the file is used. The default is `read`, `write` and `delete`.", USES),
    "recursive": Key(BOOLEAN, "All that is below the path is used too."),
    "exists": Key(BOOLEAN, "The path is there now."),
    "holds": Key(TEXTS, "The path is a folder, with an entry of this name."),
    "in_project": Key(BOOLEAN, "The path lies below the project or one of its worktrees."),
    "temporary": Key(BOOLEAN, "The path lies in a temporary folder, outside the project and `~`."),
    "host": Key(TEXTS, "The host of a connection. A name with no wildcard covers its subdomains."),
    "url": Key(TEXTS, "The address of a connection, as the call spells it."),
    "sends": Key(BOOLEAN, "The connection carries data from here."),
    "loopback": Key(BOOLEAN, "The connection stays on the machine that makes it."),
    "mcp": Key(TEXTS, "An MCP call, as `SERVER/TOOL`. `SERVER` alone covers all of its tools."),
    "tool": Key(TEXTS, "The event's `tool`, such as `WebSearch`."),
    "content": Key(
        TEXTS, "What the call writes holds this text. For a shell, the whole line counts."
    ),
    "text": Key(TEXTS, "The command line, or any text in the tool's input, holds this text."),
    "only_reads": Key(
        BOOLEAN, "For an approve rule: the command or tool only reads plain files of the project."
    ),
}
OF_AN_APPROVAL = """command only_operands branch context files use in_project temporary exists
    recursive host url sends loopback mcp tool only_reads""".split()
"""The conditions that an approve rule may have outside `unless`."""
SUBJECTS_OF_AN_APPROVAL = ("command", "files", "host", "url", "mcp", "tool", "only_reads")
"""An approve rule needs one of these."""
UNLESS = Key(TABLES, "Conditions under which the rule does not fire. One table is enough.")
EXEMPTION = {name: key for name, key in CONDITIONS.items() if name not in ("look", "only_reads")}
"""The keys of a table of `unless`."""
ALTERNATIVE = {**CONDITIONS, "unless": UNLESS}
"""The keys of a table of `any`."""
NEEDS = {
    **dict.fromkeys(("use", "recursive", "exists", "holds", "in_project", "temporary"), "files"),
    "language": "statement",
    "look": "command",
}
"""Outside `unless`, a key on the left says nothing without the one on its right."""
SETTINGS = {
    "decision": Key(TEXT, "What happens to a call that matches.", (*DECISIONS, APPROVE)),
    "if_unknown": Key(
        TEXT,
        "What happens if a variable or a file of unknown use might match. The default is `ask`.",
        ("ask", "pass"),
    ),
    "through_folders": Key(
        TEXT,
        "Whether to use a folder is to use the `files` below it. The default leaves out a search "
        "of the whole project.",
        ("except-searches", "always", "never"),
    ),
    "remember": Key(BOOLEAN, "A yes holds for the same file or destination. The default is true."),
}
RULE = {
    "id": Key(TEXT, "The rule's name in settings and messages."),
    "message": Key(TEXT, "What the model is told. `{path}` stands for the file that matched."),
    **SETTINGS,
    **CONDITIONS,
    "any": Key(TABLES, "Further conditions, of which one table must hold. Each may have `unless`."),
    "unless": UNLESS,
    "stops": Key(EXAMPLES, "Calls on which the rule must fire."),
    "approves": Key(EXAMPLES, "Calls that an approve rule must approve by itself."),
    "passes": Key(EXAMPLES, "Calls on which it must not fire, or which it must not approve."),
}
DEFAULTS = {**SETTINGS, "unless": UNLESS}
"""The keys of `[defaults]`, which hold for each rule of the file."""
EXAMPLE = {
    "shell": Key(TEXT, "A line of bash. An example that is only text is this."),
    "powershell": Key(TEXT, "A line of PowerShell."),
    "read": Key(TEXT, "A file that a tool reads."),
    "write": Key(TEXT, "A file that a tool writes."),
    "fetch": Key(TEXT, "A URL that a tool fetches."),
    "mcp": Key(TEXT, "An MCP call, as `SERVER/TOOL`."),
    "content": Key(TEXT, "What `write` writes."),
    "input": Key(OPTIONS, "The arguments of `mcp`."),
    "branch": Key(TEXT, "The current git branch."),
    "context": Key(TEXT, "The current Kubernetes context."),
    "files": Key(TEXTS, "Files that exist, in the project or below `~`."),
}
ACTIONS = ("shell", "powershell", "read", "write", "fetch", "mcp")
"""The keys of an example, of which it has exactly one."""

# What each condition is about. A condition that is not listed is about the call as a whole.
OF_A_COMMAND = frozenset(
    """command flags options operands only_operands environment piped_from place branch context
    look code calls""".split()
)
OF_A_STATEMENT = frozenset(("statement", "language"))
OF_A_FILE = frozenset(("files", "use", "recursive", "exists", "holds", "in_project", "temporary"))
OF_A_CONNECTION = frozenset(("host", "url", "sends", "loopback"))
