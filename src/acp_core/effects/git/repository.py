"""A repository's settings, and the URLs that its remotes stand for."""

from __future__ import annotations

import os
import re

from acp_core.effects.git.config import MAX_SIZE, UnreadableError, parse_config, read_file
from acp_core.effects.git.layout import common_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_MAX_FILES, _MAX_SETTINGS, _MAX_SETTINGS_FROM_VARIABLES, _MAX_URLS = 50, 20_000, 100, 32
_SECTIONS_ON_ROUTES = ("remote", "url.", "branch.", "http.", "core.sshcommand", "core.gitproxy")
_PUSH_MODE = "push.default"
_FALSE = ("", "0", "false", "no", "off")
_DETOUR = (
    r"core\.gitproxy|http\.(?:.*\.)?(?:proxy|curloptresolve)"
    r"|remote\..*\.(?:proxy|vcs|receivepack|uploadpack)"
)
_PLAIN_SSH = r"ssh(?: +-i +[\w~./@-]+| +-o *(?:IdentitiesOnly|BatchMode)=yes| +-F +/dev/null)*"


class Repository:
    """The settings that git has for a git folder, or with None outside any repository.

    Raises `UnreadableError` if they cannot be told.
    """

    def __init__(self, folder: str | None, home: str, environ: Mapping[str, str]) -> None:
        self._folder, self._home, self._environ = folder, home, environ
        self.files: list[str] = []
        """The files that the settings come from, or would if they were there."""
        self._text_left = 2 * MAX_SIZE
        self._named: dict[tuple[str, str], dict[str, list[str]]] = {}
        self.branch: str | None = None
        head = (read_file(f"{folder}/HEAD") or "") if folder else ""
        if head.startswith("ref: refs/heads/"):
            self.branch = head.removeprefix("ref: refs/heads/").strip()
        self._settings: dict[str, list[str]] = {}
        for file in self._outer_files():
            self._add(self._read(file))
        if folder:
            self._add(self._read(f"{common_folder(folder)}/config"))
            if self.last("extensions.worktreeconfig").lower() not in _FALSE:
                self._add(self._read(f"{folder}/config.worktree"))
        self._add(self._from_variables())
        if sum(map(len, self._settings.values())) > _MAX_SETTINGS:
            raise UnreadableError(f"there are more than {_MAX_SETTINGS:,} settings")
        self.has_detour = self._has_detour()
        """Whether a proxy or a program of the user's decides where a URL leads."""

    def last(self, key: str) -> str:
        """Return the value that a setting has in the end, or an empty text."""
        return self._settings.get(key, [""])[-1]

    def is_on(self, key: str) -> bool:
        """Return whether a setting is true."""
        return self.last(key).lower() not in _FALSE

    def named(self, section: str, name: str) -> dict[str, list[str]]:
        """Return the values of each `SECTION.*.NAME`, by what stands for the star."""
        start, end = f"{section}.", f".{name}"
        if (section, name) not in self._named:
            self._named[section, name] = {
                key[len(start) : -len(end)]: values
                for key, values in self._settings.items()
                if key.startswith(start) and key[len(start) :].endswith(end)
            }
        return self._named[section, name]

    def remotes(self) -> list[str]:
        """Return the names of the remotes that have a URL."""
        return list(self.named("remote", "url") | self.named("remote", "pushurl"))

    def default_remotes(self, *, pushes: bool, on_any_branch: bool = False) -> list[str]:
        """Return the remote that git uses if it is given none: one for each branch in question."""
        branches = [self.branch]
        # With reftable, HEAD does not name the branch.
        if on_any_branch or self.branch == ".invalid":
            branches += [None, *self.named("branch", "remote"), *self.named("branch", "pushremote")]
        remotes = self.remotes()
        return list(dict.fromkeys(self._remote_of(each, remotes, pushes) for each in branches))

    def push_remote(self, branch: str) -> str:
        """Return the remote that a push from a branch goes to if it is given none."""
        return self._remote_of(branch, self.remotes(), True)

    def _remote_of(self, branch: str | None, remotes: list[str], pushes: bool) -> str:
        keys = [f"branch.{branch}.pushremote", "remote.pushdefault"] if pushes else []
        keys.append(f"branch.{branch}.remote")
        if branch is None:
            keys = [key for key in keys if not key.startswith("branch.")]
        fallback = remotes[0] if len(remotes) == 1 else "origin"
        return next(filter(None, map(self.last, keys)), fallback)

    def urls(self, remote: str, *, pushes: bool) -> list[str]:
        """Return the URLs that git uses for a remote. What is no remote's name is a URL itself."""
        push_urls = self._list(f"remote.{remote}.pushurl")
        if pushes and push_urls:
            return [self._rewritten(url, "insteadof") or url for url in push_urls]
        urls = self._list(f"remote.{remote}.url") or [remote]
        for_pushes = [new for url in urls if (new := self._rewritten(url, "pushinsteadof"))]
        if pushes and for_pushes:
            return for_pushes
        return [self._rewritten(url, "insteadof") or url for url in (urls if pushes else urls[:1])]

    def pushes_submodules(self) -> bool:
        """Return whether a push also goes to the remotes of the submodules."""
        if choice := self.last("push.recursesubmodules").lower():
            return choice not in ("check", *_FALSE)
        has_any = os.path.isdir(f"{self._folder}/modules")
        return has_any and self.last("submodule.recurse").lower() not in _FALSE

    def _has_detour(self) -> bool:
        environ = self._environ
        if environ.get("GIT_SSH") or environ.get("GIT_PROXY_COMMAND"):
            return True
        ssh = environ.get("GIT_SSH_COMMAND") or self.last("core.sshcommand")
        if ssh and not re.fullmatch(_PLAIN_SSH, ssh):
            return True
        return any(map(self.last, filter(re.compile(_DETOUR).fullmatch, self._settings)))

    def _list(self, key: str) -> list[str]:
        """Return the values of a setting that may be repeated."""
        values = self._settings.get(key, [])
        # Whether an empty value clears the list depends on git's version.
        if "" in values or len(values) > _MAX_URLS:
            raise UnreadableError(f"{key} has an empty value, or too many")
        return values

    def _rewritten(self, url: str, rule: str) -> str | None:
        """Return a URL as the longest `insteadOf` or `pushInsteadOf` that fits rewrites it."""
        fitting = [
            (start, base)
            for base, starts in self.named("url", rule).items()
            for start in starts
            if url.startswith(start)
        ]
        if not fitting:
            return None
        start, base = max(fitting, key=lambda pair: len(pair[0]))
        return base + url[len(start) :]

    # Reading the files

    def _add(self, settings: list[tuple[str, str]]) -> None:
        for key, value in settings:
            self._settings.setdefault(key, []).append(value)

    def _outer_files(self) -> list[str]:
        """Return the system's and the user's files, in the order in which git reads them."""
        environ, files = self._environ, []
        if environ.get("GIT_CONFIG_NOSYSTEM", "").lower() in _FALSE:
            files.append(environ.get("GIT_CONFIG_SYSTEM", "/etc/gitconfig"))
        if "GIT_CONFIG_GLOBAL" in environ:
            return [*files, environ["GIT_CONFIG_GLOBAL"]]
        settings_folder = environ.get("XDG_CONFIG_HOME") or f"{self._home}/.config"
        return [*files, f"{settings_folder}/git/config", f"{self._home}/.gitconfig"]

    def _from_variables(self) -> list[tuple[str, str]]:
        environ, settings = self._environ, []
        count = environ.get("GIT_CONFIG_COUNT") or "0"
        is_count = re.fullmatch("[0-9]{1,3}", count) and int(count) <= _MAX_SETTINGS_FROM_VARIABLES
        if not is_count or environ.get("GIT_CONFIG_PARAMETERS"):
            raise UnreadableError("the environment has settings that are not read")
        for index in range(int(count)):
            parts = environ.get(f"GIT_CONFIG_KEY_{index}", "").split(".")
            parts[0], parts[-1] = parts[0].lower(), parts[-1].lower()
            if parts[0].startswith("include"):
                raise UnreadableError("the environment includes a file")
            settings.append((".".join(parts), environ.get(f"GIT_CONFIG_VALUE_{index}", "")))
        return settings

    def _read(self, file: str) -> list[tuple[str, str]]:
        """Return the settings of a file, with those of the files that it includes in place."""
        text = read_file(file) or ""
        self.files.append(file)
        self._text_left -= len(text)
        if len(self.files) > _MAX_FILES or self._text_left < 0:
            raise UnreadableError("too much is included")
        settings = []
        for key, value in parse_config(text):
            if key == "include.path":
                settings += self._read(self._path(value, file))
            elif key.startswith("includeif.") and key.endswith(".path"):
                condition = key.removeprefix("includeif.").removesuffix(".path")
                settings += self._read_if(condition, self._path(value, file))
            else:
                settings.append((key, value))
        return settings

    def _read_if(self, condition: str, file: str) -> list[tuple[str, str]]:
        """Return the settings of an `includeIf`. Only a plain `gitdir:` condition is worked out."""
        settings = self._read(file)
        if not any(key.startswith((*_SECTIONS_ON_ROUTES, _PUSH_MODE)) for key, _ in settings):
            return []
        kind, _, pattern = condition.partition(":")
        start = self._path(pattern.removesuffix("**"), "")
        is_plain = os.path.isabs(start) and start.endswith("/") and not re.search(r"[*?[\\]", start)
        if kind not in ("gitdir", "gitdir/i") or not is_plain:
            raise UnreadableError(f"it cannot be told whether {condition} holds")
        folder, real_start = f"{self._folder}/", os.path.join(os.path.realpath(start), "")
        if kind == "gitdir/i":
            folder, real_start = folder.lower(), real_start.lower()
        return settings if folder.startswith(real_start) else []

    def _path(self, text: str, file: str) -> str:
        """Return the path that a setting in `file` names."""
        if text.startswith("~/"):
            return self._home + text[1:]
        if text.startswith(("~", "%(")):
            raise UnreadableError(f"it cannot be told where {text} is")
        return os.path.join(os.path.dirname(file), text)
