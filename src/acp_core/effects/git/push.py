"""Which of a remote's branches a push changes, by git's rules for refspecs."""

from __future__ import annotations

from functools import cached_property

from acp_core.effects.git.config import UnreadableError
from acp_core.effects.git.refs import ref_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.effects.git.repository import Repository

HEADS = "refs/heads/"


class Push:
    """A push to `remote` while on `branch`, which is empty if HEAD is detached.

    Each of the first three is None if it cannot be told. A method that needs it then raises
    `UnreadableError`.
    """

    def __init__(
        self, folder: str | None, settings: Repository | None, branch: str | None, remote: str
    ) -> None:
        self._folder, self._known_settings, self._known_branch = folder, settings, branch
        self._named_remote = remote
        self.prunes = False
        """Whether it deletes the remote's branches that have no counterpart here."""
        self.knows_upstreams = True
        """False if an earlier command may have given a branch another upstream."""

    def by_default(self) -> list[str]:
        """Return the branches for a push with no refspec."""
        if self._settings.is_on(f"remote.{self._remote}.mirror"):
            self.prunes = True
            return self.of("refs/*:refs/*")
        if self._configured:
            return [name for each in self._configured for name in self.of(each, is_mapped=False)]
        mode = self._settings.last("push.default")
        if mode == "matching":
            return self.of(":")
        if mode == "nothing" or not self._branch:
            return []
        return _branch_in(self._upstream(self._branch) or HEADS + self._branch)

    def of(self, refspec: str, *, is_mapped: bool = True) -> list[str]:
        """Return the branches for one refspec. With `is_mapped`, settings may supply its target."""
        source, colon, target = refspec.removeprefix("+").rpartition(":")
        if refspec.startswith("^"):  # it only leaves some out
            return []
        if colon and not source and not target:
            source = target = f"{HEADS}*"
        if "*" in target:
            if not target.startswith("refs/"):
                raise UnreadableError("the pattern may be the shell's")
            return self._matching(source or target, target)
        if colon:
            if target in ("HEAD", "@"):
                raise UnreadableError("the remote's HEAD is not known")
            return _branch_in(target)
        if target.upper() in ("HEAD", "@"):  # `head` works on a disk that ignores case
            return [self._branch] if self._branch else []
        if self._is_tag(target):
            return []
        names = _branch_in(target)
        if not names or not is_mapped or self._folder is None:
            return names
        for each in self._configured:
            pattern, _, becomes = each.removeprefix("+").partition(":")
            if becomes and (mapped := _mapped(HEADS + names[0], pattern, becomes)):
                return _branch_in(mapped)
        return _branch_in(self._upstream(names[0]) or target)

    def _matching(self, pattern: str, becomes: str) -> list[str]:
        refs = sorted(self._refs | ({HEADS + self._branch} if self._branch else set()))
        targets = [_mapped(ref, pattern, becomes) for ref in refs]
        if self.prunes:  # of the remote's branches, those that were last fetched are known
            fetched = [_mapped(ref, f"refs/remotes/{self._remote}/*", f"{HEADS}*") for ref in refs]
            targets += [_mapped(ref, becomes, becomes) for ref in fetched if ref != f"{HEADS}HEAD"]
        return [each.removeprefix(HEADS) for each in targets if each.startswith(HEADS)]

    def _upstream(self, branch: str) -> str:
        """Return a branch's upstream if `push.default` sends it there, or else an empty text."""
        if self._settings.last("push.default") not in ("upstream", "tracking"):
            return ""
        if not self.knows_upstreams:
            raise UnreadableError("the line may change the upstream")
        return self._settings.last(f"branch.{branch}.merge")

    def _is_tag(self, name: str) -> bool:
        try:
            refs = self._refs
        except UnreadableError:
            return False
        return f"refs/tags/{name}" in refs and HEADS + name not in refs

    @cached_property
    def _refs(self) -> set[str]:
        if self._folder is None:
            raise UnreadableError("the repository is not known")
        return ref_names(self._folder)

    @property
    def _settings(self) -> Repository:
        if self._known_settings is None:
            raise UnreadableError("the settings are not known")
        return self._known_settings

    @property
    def _branch(self) -> str:
        if self._known_branch is None:
            raise UnreadableError("the current branch is not known")
        return self._known_branch

    @property
    def _remote(self) -> str:
        return self._named_remote or self._settings.push_remote(self._branch)

    @property
    def _configured(self) -> list[str]:
        """The refspecs that the remote has in the settings."""
        refspecs = self._settings.named("remote", "push")
        return refspecs.get(self._remote, []) if refspecs else []


def _branch_in(ref: str) -> list[str]:
    """Return the short name of the branch that a ref names, or none if it is no branch."""
    if ref.startswith((HEADS, "heads/")):
        return [ref.partition("heads/")[2]]
    return [] if ref.startswith("refs/") or not ref else [ref]


def _mapped(ref: str, pattern: str, becomes: str) -> str:
    """Return what the refspec `pattern:becomes` makes of a ref, or an empty text."""
    start, star, end = pattern.partition("*")
    if not star:
        return becomes if ref == pattern else ""
    if not ref.startswith(start) or not ref[len(start) :].endswith(end):
        return ""
    return becomes.replace("*", ref[len(start) :].removesuffix(end))
