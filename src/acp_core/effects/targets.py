"""What a command acts on that its words alone do not tell: a branch, or a Kubernetes context.

Each function returns a list. None in it is a value that cannot be told, and an empty list means
that the command has no such target. No program is run.
"""

from acp_core.effects.branches import branches_of
from acp_core.effects.contexts import contexts_of

__all__ = ["branches_of", "contexts_of"]
