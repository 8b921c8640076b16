"""The `locates` rows of a grammar: where a remote's name, a repository or an image leads."""

from __future__ import annotations

import os
import re
from itertools import product

from acp_core.effects import routes
from acp_core.effects.addresses import Address, as_ssh_url
from acp_core.effects.git.config import UnreadableError
from acp_core.effects.git.layout import find_git_folder, followed
from acp_core.effects.git.repository import Repository
from acp_core.effects.remote_changes import may_hide_a_change
from acp_core.programs.grammar import names_in
from acp_core.shell.context import LOCAL
from acp_core.word import UnknownWord, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.effects.analysis import Analysis, Connection
    from acp_core.programs.grammar import Row
    from acp_core.shell.steps import Step

_MAX_COMMANDS, _MAX_PLACES = 200, 32
_FORGES = {
    "github": {
        "host": "github.com",
        "hosts": "GH_HOST",
        "repository": "GH_REPO",
        "setting": "gh-resolved",
    },
    "gitlab": {
        "host": "gitlab.com",
        "hosts": "GITLAB_HOST GL_HOST",
        "repository": "GITLAB_REPO",
        "setting": "glab-resolved",
    },
}
_OWN_REPOSITORY = (
    r"/?(?:repos/(?:\{owner\}/\{repo\}|:owner/:repo)|projects/:(?:id|fullpath))(?=/|$)"
)


_STARTS_WITH_HOST = r"(?:\w+://|[\w-]+@(?=[^/:]+:))([^/:]+)|([\w-]+\.[^/\s]+)/[^/]+/"


class _Remote:
    """A remote's name that no repository on this disk explains."""

    def __init__(self, name: str) -> None:
        self.name = name


class _Request:
    """The URL of a page or of an API, of whose path only a part may name the destination."""

    def __init__(self, url: str) -> None:
        self.url = url


_Place = str | _Remote | _Request | None
"""A text is the URL or the path of a repository or an image. None cannot be told."""


def locate(analysis: Analysis, steps: list[Step]) -> None:
    """Replace the connections of some commands by one for each place that they may go to."""
    repositories: dict[str | None, Repository | None] = {}
    is_certain = not may_hide_a_change(analysis)
    locators = {
        step: _Locator(analysis, step, repositories, is_certain) for step in steps[:_MAX_COMMANDS]
    }
    done: set[Step | None] = set()
    wanted, connections = set(steps), []
    for each in analysis.connections:
        if each.step not in wanted:
            connections.append(each)
        elif each.step not in done:
            done.add(each.step)
            locator = locators.get(each.step)
            places = locator.places() if locator else [None]
            if locator is None or locator.line_names_a_host():
                each.is_to_own_service = False
            found = [_connection_to(analysis, each, place) for place in places]
            connections += {(c.host, c.destination, c.remote): c for c in found}.values()
    analysis.connections[:] = connections


def _connection_to(analysis: Analysis, original: Connection, place: _Place) -> Connection:
    connection = original.copy()
    connection.destination, connection.is_loopback = None, False
    if not original.can_be_named:
        return connection
    if isinstance(place, _Remote):
        connection.remote = place.name
    elif isinstance(place, str) and os.path.isabs(place):
        connection.host = None
        connection.destination = f"file://{place}"
    elif place is not None:
        address = Address(place.url if isinstance(place, _Request) else place)
        connection.host = address.host
        # A URL from the settings may hold a password, so only its host is kept.
        if not connection.url or (address.host or "") not in connection.url.lower():
            connection.url = address.host or ""
        routes.place(analysis, connection, address, keeps_path=isinstance(place, str))
    return connection


class _Locator:
    """Finds the places of one command."""

    def __init__(
        self,
        analysis: Analysis,
        step: Step,
        repositories: dict[str | None, Repository | None],
        is_certain: bool,
    ) -> None:
        self._analysis, self._step, self._invocation = analysis, step, step.invocation
        self._paths, self._changes = analysis.paths, analysis.remote_changes
        self._repositories = repositories
        self._is_certain = is_certain
        """False if the line may change the remotes in a way that it does not show."""
        self._forge = _FORGES.get(step.invocation.grammar.forge, _FORGES["github"])

    def places(self) -> list[_Place]:
        found: list[_Place] = []
        try:
            for row in self._invocation.rows():
                if "locates" in row:
                    found += self._places_of(row)
        except UnreadableError:
            return [None]
        return found if 0 < len(found) <= _MAX_PLACES else [None]

    def line_names_a_host(self) -> bool:
        """Return whether the line, and not the program's settings, may choose the server."""
        if self._changes.urls:
            return True
        if not self._invocation.grammar.forge:
            return False
        forge, assigned = self._forge, self._paths.variables.assigned
        hosts = [*self._invocation.values("hostname")]
        hosts += [Word(host) for name in forge["hosts"].split() for host in assigned(name)]
        names = [*self._invocation.values("repo"), *self._invocation.operands]
        for name in [*self._texts(names), *assigned(forge["repository"])]:
            if found := re.match(_STARTS_WITH_HOST, name or ""):
                hosts.append(Word(found[1] or found[2]))
        return any(host.lower().removeprefix("api.") != forge["host"] for host in hosts)

    def _places_of(self, row: Row) -> list[_Place]:
        """Return the remote places that a grammar's row names. None is one that cannot be told."""
        kind, words = row["as"], self._invocation.subjects(row, "locates")
        if len(words) > _MAX_PLACES:
            return [None]
        if kind == "endpoint":
            return [place for word in words for place in self._endpoint(word)]
        texts = self._texts(words)
        if kind == "image":
            return [text and _image_url(text) for text in texts]
        if kind == "clone":
            return [text and self._cloned(text) for text in texts]
        if kind in ("push", "fetch"):
            return self._git(row, texts)
        given = texts if kind == "repository" else self._texts(self._invocation.values("repo"))
        items = [None] if kind == "repository" or not texts else texts
        found: list[_Place] = []
        for item in items:
            if kind == "item" and texts and (item is None or re.search("://|.[#!]", item)):
                found += self._named_repositories([item and re.split("[#!]", item)[0]])
            else:
                found += self._forge_repositories(given)
        return found

    def _texts(self, words: list[Word]) -> list[str | None]:
        return [text for word in words for text in routes.texts_of(self._analysis, word)]

    def _variable(self, names: str) -> list[str | None]:
        """Return the values that some variables may have, from the line or from the environment."""
        found: list[str | None] = []
        for name in names.split():
            found += self._texts([UnknownWord(v) for v in self._paths.variables.assigned(name)])
            if value := self._paths.environ.get(name):
                found.append(value)
        return found

    # git

    def _git(self, row: Row, names: list[str | None]) -> list[_Place]:
        pushes, found = row["as"] == "push", list[_Place]()
        is_for_all = self._invocation.holds(row, "every_remote")
        for directory, repository, is_there in self._local_repositories(row):
            if is_for_all:
                remotes = [*repository.remotes(), *self._changes.urls] or [""]
            elif names or not is_there:
                remotes = []
            else:
                on_any_branch = self._changes.switches_branch
                remotes = repository.default_remotes(pushes=pushes, on_any_branch=on_any_branch)
            if len(remotes) > _MAX_PLACES or (pushes and repository.pushes_submodules()):
                return [None]
            for name in [*names, *remotes] or [""]:
                if name is None:
                    found.append(None)
                else:
                    found += self._remote(name, directory, repository, is_there, pushes=pushes)
        return found

    def _cloned(self, url: str) -> _Place:
        """Return the place of a clone's URL, which only the user's own settings can rewrite."""
        settings = self._settings(None)
        if ":" not in url or settings.has_detour or self._analysis.changes_git_settings():
            return None
        return _git_url(settings.urls(url, pushes=False)[0], "/")

    def _remote(
        self, name: str, directory: str, repository: Repository, is_there: bool, *, pushes: bool
    ) -> list[_Place]:
        """Return the places of a remote's name or a URL. An empty name is the default remote."""
        new = self._changes.urls
        # A new remote may become the default.
        is_default = not self._invocation.operands or not name
        given = [url for each in new if each == name or is_default for url in new[each]]
        is_address = ":" in name or name.startswith((".", "/"))
        if is_address or name in repository.remotes():
            given.append(name)
        if not given:
            return [None if is_there or self._changes.is_any else _Remote(name)]
        if repository.has_detour:
            return [None]
        urls = [url for each in given for url in repository.urls(each, pushes=pushes)]
        return [_git_url(url, directory) for url in urls]

    def _local_repositories(self, row: Row) -> list[tuple[str, Repository, bool]]:
        """Return each directory that the command may run in, its settings, and if it has any."""
        context, paths = self._step.context, self._paths
        if context.place != LOCAL or not self._is_certain:
            raise UnreadableError("the repository is elsewhere, or may have changed")
        chosen = self._invocation.values(*names_in(row.get("git_folder")))[-1:]
        if paths.environ.get("GIT_COMMON_DIR"):
            raise UnreadableError("the environment names the common folder")
        if not chosen and paths.environ.get("GIT_DIR"):
            chosen = [Word(paths.environ["GIT_DIR"])]
        found = []
        for directory in self._analysis.directories_of(context):
            folders = [each for word in chosen for each in paths.absolute(word, directory)]
            if not all(each.known for each in (directory, *folders)):
                raise UnreadableError("the directory cannot be told")
            for start in folders or [directory]:
                folder = self._git_folder(start, is_given=bool(folders))
                found.append((str(directory), self._settings(folder), folder is not None))
        return found

    def _settings(self, folder: str | None) -> Repository:
        """Return the settings for a git folder, which are read once in a call."""
        if folder not in self._repositories:
            self._repositories[folder] = None
            repository = Repository(folder, self._paths.home, self._paths.environ)
            changed = {
                file.path for file in self._analysis.changed_files() if not file.is_told_by_git
            }
            if changed.isdisjoint(map(self._paths.real, repository.files)):
                self._repositories[folder] = repository
        found = self._repositories[folder]
        if found is None:
            raise UnreadableError("the settings cannot be read, or the line changes them")
        return found

    def _git_folder(self, start: str, *, is_given: bool) -> str | None:
        """Return the git folder, or None if the call is about another machine's disk."""
        if os.path.lexists(start):
            folder = followed(start) if is_given else find_git_folder(start)
            if folder is not None:
                return folder
        # What is missing beside a real repository may be made by the line, with any remotes.
        if os.path.isdir(self._paths.cwd) and find_git_folder(self._paths.cwd) is not None:
            raise UnreadableError("there is no repository in the command's directory yet")
        return None

    # gh and glab

    def _forge_repositories(self, given: list[str | None]) -> list[_Place]:
        """Return the repositories that are given, or else those that the program would choose."""
        if given:
            return self._named_repositories(given)
        variable = self._forge["repository"]
        found = self._named_repositories(self._variable(variable))
        if self._paths.environ.get(variable):
            return found
        for directory, repository, is_there in self._local_repositories({}):
            chosen = repository.named("remote", self._forge["setting"])
            names = list(chosen) if chosen and not self._changes.is_any else repository.remotes()
            urls = [url for each in self._changes.urls.values() for url in each]
            if len(names) + len(urls) > _MAX_PLACES:
                return [None]
            for name in [*names, *urls]:
                url = _git_url(repository.urls(name, pushes=False)[0], directory)
                default = chosen.get(name, ["base"])[-1].removeprefix("base:")
                if default not in ("base", "head") and url:
                    url = f"https://{Address(url).host}/{default}"
                found.append(url)
            if not names and not urls:
                found.append(None if is_there or self._changes.is_any else _Remote(""))
        return found

    def _named_repositories(self, names: list[str | None]) -> list[_Place]:
        """Return the URLs for `OWNER/NAME`, `HOST/OWNER/NAME` or a URL."""
        found: list[_Place] = []
        for name, host in product(names, self._hosts()):
            if name and ":" in name:
                url = as_ssh_url(name)
                found.append(re.sub(r"/(?:pull|issues|-)/.*", "", url))
            elif name and name.count("/") > 1 and "." in name.partition("/")[0]:
                found.append(f"https://{name}")
            else:
                found.append(f"https://{host}/{name}" if host and "/" in (name or "") else None)
        return found

    def _hosts(self) -> list[str | None]:
        given = self._texts(self._invocation.values("hostname"))
        hosts = given or self._variable(self._forge["hosts"]) or [self._forge["host"]]
        return [host and host.removeprefix("https://").rstrip("/") for host in hosts]

    def _endpoint(self, word: Word) -> list[_Place]:
        """Return the places of a path or a URL of the forge's API."""
        found: list[_Place] = []
        for text in [word] if word.known else self._paths.variables.expand(word, "."):
            if "://" in text:
                found.append(_Request(text))
            elif own := re.match(_OWN_REPOSITORY, text):
                rest = text[own.end() :]
                found += [self._within(place, rest) for place in self._forge_repositories([])]
            else:
                found += [host and self._api(host, text) for host in self._hosts()] or [None]
        return [place or None for place in found]

    def _within(self, repository: _Place, rest: str) -> _Place:
        """Return the place of the part of the API that is below a repository."""
        if isinstance(repository, _Remote):
            request = self._api(self._forge["host"], self._path_of("a/b") + rest)
            return repository if _has_destination(request) else None
        if not isinstance(repository, str) or os.path.isabs(repository):
            return None
        address = Address(repository)
        path = self._path_of(address.path.strip("/").removesuffix(".git"))
        return self._api(address.host or "", path + rest)

    def _path_of(self, name: str) -> str:
        if self._forge is _FORGES["gitlab"]:
            return f"projects/{name.replace('/', '%2F')}"
        return f"repos/{name}"

    def _api(self, host: str, path: str) -> _Place:
        """Return the place of an API's path. Any server of a forge has the public one's layout."""
        path = re.sub(r"\{branch\}", "branch", path.removeprefix("/"))
        is_gitlab = self._forge is _FORGES["gitlab"]
        start = "https://gitlab.com/api/v4" if is_gitlab else "https://api.github.com"
        request = _Request(f"{start}/{path}")
        if host == self._forge["host"]:
            return request
        name = _has_destination(request)
        return f"https://{host}/{name.partition('/')[2]}" if name else None


def _has_destination(place: _Place) -> str | None:
    from acp_core.effects.destinations import destination_of

    return destination_of(Address(place.url)) if isinstance(place, _Request) else None


def _git_url(url: str, directory: str) -> str | None:
    """Return a URL of git's in the usual form, or a path as an absolute one."""
    if "::" in url.partition("/")[0] and "[" not in url:  # a helper program takes it
        return None
    url = as_ssh_url(url) if url[1:2] != ":" else url
    if re.match(r"(?:https?|ssh|git|git\+ssh|ssh\+git)://", url):
        return re.sub(r"^(?:git\+ssh|ssh\+git)", "ssh", url)
    if "://" in url.removeprefix("file://") or url.startswith(("//", "\\\\", "~")) or "\0" in url:
        return None
    return os.path.realpath(os.path.join(directory, url.removeprefix("file://")))


def _image_url(name: str) -> str:
    """Return an image's name as a URL, without its tag. The default registry is Docker Hub."""
    first, slash, _ = name.partition("/")
    if not slash:
        name = f"docker.io/library/{name}"
    elif "." not in first and ":" not in first and first != "localhost":
        name = f"docker.io/{name}"
    registry, _, path = name.partition("/")
    return f"https://{registry}/{re.split('[:@]', path)[0]}"
