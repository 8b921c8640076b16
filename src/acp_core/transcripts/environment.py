"""The variables with which a judge sees a conversation as its own machine would have."""

import os
import re

from acp_adapters.paths import resolve
from acp_contract._settings import SETTINGS

_HOME = re.compile(r"(/root|(?:/home|(?:[A-Z]:)?/Users)/(?!(?:Shared|Public)(?:/|$))[^/]+)(/|$)")


def variables_for(agent: str, project: str) -> dict[str, str]:
    """Return the variables that name a conversation's project and, if it is not ours, its home."""
    variables: dict[str, str] = {}
    if not project.isprintable():  # no variable can hold a NUL or half a surrogate pair
        return variables
    if name := SETTINGS[agent].get("project_variable"):
        variables[name] = project
    folder, own_home = resolve(project, None), resolve(os.path.expanduser("~"), None)
    found = _HOME.match(folder)
    if found and not f"{folder}/".startswith(f"{own_home}/"):
        home = found[1]
        if os.name != "nt" and not home.startswith("/"):
            home = f"/{home}"  # C:/Users/x would be relative here. /C:/Users/x is read as meant.
        variables |= {"HOME": home, "USERPROFILE": home}
    return variables
