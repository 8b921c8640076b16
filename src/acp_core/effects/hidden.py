"""The commands that opaque text seems to hold. These are guesses, so `Effects` lists none."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from acp_core.effects.analysis import Analysis

_MAY_HIDE = ("code", "command", "syntax")


def hidden_analysis(analysis: Analysis, also: Collection[str] = frozenset()) -> Analysis | None:
    """Return what a call's opaque parts seem to run and delete, or None if there is nothing.

    `also` names programs that have no entry, and are to be looked for all the same.
    """
    may_wrap = any(
        step.argv[1:] and not step.invocation.grammar.is_known for step in analysis.steps
    )
    if not may_wrap and not any(gap.kind in _MAY_HIDE for gap in analysis.gaps):
        return None
    from acp_core.effects.salvage import Salvage

    hidden = Salvage(analysis, also).run()
    is_cut_short = any(gap.kind == "limit" for gap in hidden.gaps)
    return hidden if hidden.steps or hidden.files or is_cut_short else None
