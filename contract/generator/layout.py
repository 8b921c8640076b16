"""Text layout that the templates share."""

import json
import re
import textwrap

_INITIALISMS = {"id": "ID", "url": "URL", "mcp": "MCP", "json": "JSON"}


def code(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")


def cell(text: str) -> str:
    """One cell of a Markdown table."""
    return " ".join(text.split()).replace("|", "\\|")


def comment(text: str, prefix: str, width: int = 80) -> str:
    """`text`, wrapped, with `prefix` before every line."""
    lines = textwrap.wrap(text, width - len(prefix), break_long_words=False, break_on_hyphens=False)
    return "\n".join(prefix + line for line in lines)


def jsdoc(text: str, indent: str = "") -> str:
    text = " ".join(text.split()).replace("*/", "*\\/")
    if len(indent) + len(text) <= 73:
        return f"{indent}/** {text} */"
    return f"{indent}/**\n{comment(text, indent + ' * ')}\n{indent} */"


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def go_name(name: str) -> str:
    return "".join(_INITIALISMS.get(word, word.capitalize()) for word in name.split("_"))


def pretty_json(value: object, indent: int = 0, used: int = 0) -> str:
    """JSON as Prettier leaves it: objects open, and a list of scalars on one line if it fits.

    `used` counts the other characters of the line that the value starts on.
    """
    flat, inner = json.dumps(value), " " * (indent + 2)
    if isinstance(value, dict) and value:
        keys = [f"{inner}{json.dumps(key)}: " for key in value]
        items = [
            key + pretty_json(item, indent + 2, len(key) + (key != keys[-1]))
            for key, item in zip(keys, value.values(), strict=True)
        ]
    elif isinstance(value, list) and value:
        if used + len(flat) <= 80 and not any(isinstance(item, dict | list) for item in value):
            return flat
        items = [inner + pretty_json(item, indent + 2, len(inner) + 1) for item in value]
    else:
        return flat
    return f"{flat[0]}\n" + ",\n".join(items) + f"\n{' ' * indent}{flat[-1]}"
