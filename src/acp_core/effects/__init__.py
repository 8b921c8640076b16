"""What a call does: the commands that it runs, and the files and hosts that it uses.

effects = effects_of(event)
assert not any(file.use == "delete" for file in effects.files)

This package holds facts and no opinions. docs/effects-reference.md describes the result.
"""

from __future__ import annotations

import os

from acp_core.effects.analysis import Analysis
from acp_core.effects.paths import Paths, project_root, slashed
from acp_core.effects.tools import add_tool
from acp_core.home import data_folder
from acp_core.judges.hook_home import hook_home
from acp_core.programs.catalogue import Catalogue

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_contract import Effects, ToolCallEvent

__all__ = ["effects_of"]


def effects_of(event: ToolCallEvent, *, home: str | None = None) -> Effects:
    """Return what an event's call does. Nothing is run, but the disk is looked at.

    An event that was read from JSON with its effects is not analysed again, since it may be about
    another machine's disk. `home` is the data folder, which may hold grammars for the user's own
    programs. In a hook it is the hook's by default.
    """
    from acp_core.effects.wire import to_effects

    # An event with a payload was parsed here, and a guard may have changed its input since.
    if event.effects is not None and event.native is None:
        return event.effects
    cwd = event.meta.cwd or slashed(".")
    catalogue = Catalogue(data_folder(home or hook_home()))
    analysis = Analysis(Paths(cwd, project_root(cwd), os.environ), catalogue)
    add_tool(analysis, event)
    return to_effects(analysis)
