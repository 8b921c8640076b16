"""Which commands use the network, where to, and whether they send anything."""

from __future__ import annotations

import re

from acp_core.policy.effects import READS, WRITES, Send
from acp_core.shell.options import Arguments
from acp_core.shell.script import Word, like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from acp_core.policy.effects import Effects
    from acp_core.shell import Command

URL = r"(?i)\b(?:https?|ftps?|wss?|ssh|git|s3|gs)://[^\s'\"`<>)]++"
NETWORK_CODE = (
    r"\b(?:urllib|requests\.\w+\(|httpx|aiohttp|http\.client|socket\b|smtplib|ftplib|fetch\(|axios"
    r"|XMLHttpRequest|https?\.(?:get|request)|net\.connect|Net::|LWP|open-uri|curl|wget|/dev/tcp/"
    r"|(?i:Invoke-(?:WebRequest|RestMethod)|iwr\b|irm\b|WebClient))"
)
# For each: the options that give a body, authenticate, write a file, or send the request elsewhere,
# and its other options that take a value.
_FETCHERS = {
    "curl": (
        "d F T data data-raw data-binary data-ascii data-urlencode form form-string json"
        " upload-file url-query",
        "H u b E header user cookie cert key cacert oauth2-bearer netrc-file",
        "o D c output dump-header cookie-jar",
        "x K proxy config connect-to resolve socks5 socks5-hostname preproxy doh-url",
        "A e m w X r C url request user-agent referer max-time write-out retry connect-timeout"
        " range limit-rate proto output-dir retry-delay max-redirs continue-at",
    ),
    "wget": (
        "post-data post-file body-data body-file",
        "header user password certificate private-key ca-certificate",
        "O o output-document output-file",
        "e i execute input-file",
        "P U T t w l directory-prefix user-agent timeout tries method",
    ),
}
_CLIENTS = frozenset("http https httpie xh xhs curlie aria2c lynx w3m links elinks".split())
_LOOKUPS = frozenset("dig nslookup host ping ping6 traceroute whois drill".split())
# These send whatever they are given.
_CHANNELS = frozenset(
    """nc ncat netcat socat telnet ssh mosh sftp ftp lftp tftp websocat mail mailx sendmail mutt
    swaks""".split()
)
_MAX_ADDRESSES = 100  # any more count as one host that cannot be told
_SSH_OPTIONS = "i o p l F J L R D P w q s x X e identity-file"
_PUBLISHING = {
    **dict.fromkeys("npm pnpm yarn bun cargo poetry uv pdm hatch flit".split(), ("publish",)),
    **dict.fromkeys("docker podman gem helm nuget hg".split(), ("push",)),
    "twine": ("upload",),
    "mvn": ("deploy",),
    **dict.fromkeys(
        "aws gsutil gcloud az rclone s3cmd".split(),
        ("cp", "mv", "sync", "copy", "put", "upload", "rsync", "rcat"),
    ),
    **dict.fromkeys(
        ("gh", "glab"), ("create", "comment", "edit", "upload", "review", "set", "note", "merge")
    ),
}


def host_of(address: str) -> str | None:
    """Of a URL, `user@host:path` or a bare name. None unless every client would agree on it."""
    authority = re.split("[/?#]", address.partition("://")[2] or address, maxsplit=1)[0]
    found = re.fullmatch(r"(?:[^@\\\s]*@)?(?:\[([\da-fA-F:]+)\]|([\w.-]+))(?::[^@]*)?", authority)
    return (found[1] or found[2]).lower().rstrip(".") if found else None


def file_of(url: str) -> str:
    from urllib.parse import unquote

    return unquote(re.sub("(?i)^file:(//(localhost)?)?", "", url))


def holds_opaque_value(url: str) -> bool:
    """Whether it has a long run that could be encoded data. A git commit's id is taken for one."""
    runs = re.findall(r"[A-Za-z0-9+=%]{24,}+", url)
    return any(re.search(r"\d", run) and not re.fullmatch("[0-9a-f]{40}", run) for run in runs)


def analyse(effects: Effects, command: Command, program: str) -> bool:
    """Note what the command sends. True if that accounts for all of its arguments."""
    words = command.argv[1:]
    if program in _FETCHERS:
        _fetcher(effects, command, *_FETCHERS[program])
    elif program in _CLIENTS:
        given = Arguments(words, "a o auth output")
        operands = [w for w in given.operands if not (w.isupper() and w.isalpha())]  # the method
        items = [like(item, item.rpartition("@")[2]) for item in operands[1:]]
        effects.use(READS, items, command.directory)
        address = [like(w, "localhost" * (w[:1] == ":") + w) for w in operands[:1]]
        # With no items it still sends its stdin, which we cannot see.
        _note(
            effects,
            command,
            address,
            uploads=bool(items) or program[:2] in ("ht", "xh"),
            untrusted=True,
        )
    elif program in _LOOKUPS:
        given = Arguments(words, "c i w W t p s m")
        _note(
            effects,
            command,
            [w for w in given.operands if "." in w or w == "localhost"] or given.operands,
        )
    elif program in _CHANNELS or (program, words[:1]) == ("openssl", ("s_client",)):
        given = Arguments(words, _SSH_OPTIONS + " a A", in_order=program == "ssh")
        effects.use(READS, given.values("a A") if "m" in program[:5] else (), command.directory)
        plain = (
            program not in ("socat", "openssl") and "mail" not in program and not given.has("J x o")
        )
        _note(
            effects,
            command,
            given.operands[:1] if plain else [],
            uploads=not given.has("z"),
            untrusted=True,
        )
    else:
        _publisher(effects, command, program)
        return False
    return True


def remote_copy(effects: Effects, command: Command, sources: list[Word], target: Word) -> None:
    remote = [word for word in (*sources, target) if is_remote(word)]
    if remote:
        _note(effects, command, remote, uploads=is_remote(target), untrusted=not is_remote(target))


def is_remote(word: str) -> bool:
    return re.match(r"[^/]{2,}?:", word) is not None


def download(effects: Effects, command: Command) -> None:
    """Any other program that is given a URL is taken to fetch it."""
    urls = [
        like(w, found[0]) for w in command.argv[1:] if " " not in w and (found := re.search(URL, w))
    ]
    if urls:
        _note(effects, command, urls)


def git(effects: Effects, command: Command, verb: str, operands: list[Word]) -> None:
    remote = [word for word in operands[:1] if is_remote(word) or not word.known]
    if verb in ("push", "send-email", "send-pack"):
        _note(effects, command, remote, uploads=True, publishes=True)
    elif remote and verb in ("clone", "fetch", "pull", "ls-remote"):
        _note(effects, command, remote)


def device(effects: Effects, path: Word) -> None:
    """bash opens a socket for a redirection to /dev/tcp/HOST/PORT."""
    if path.startswith(("/dev/tcp/", "/dev/udp/")):
        send = Send(("a redirection",), host_of(path[9:]), path[9:])
        send.uploads = True
        effects.sends.append(send)
        effects.untrusted.append(str(send))


def _fetcher(
    effects: Effects, command: Command, body: str, auth: str, output: str, detour: str, other: str
) -> None:
    given = Arguments(command.argv[1:], " ".join((body, auth, output, detour, other)))
    if given.has("help version V") and not given.operands:
        return
    addresses = [*given.operands, *given.values("url")]
    local = [word for word in addresses if word.lower().startswith("file:")]
    sent = given.values(body) + [word for word in given.values("H header") if word[:1] == "@"]
    files = [
        like(w, re.split("[@<]", w)[-1].partition(";")[0]) for w in sent if "@" in w or "=<" in w
    ]
    files += given.values("T upload-file post-file body-file")
    effects.use(READS, [*files, *map(file_of, local)], command.directory)
    folders = given.values("directory-prefix output-dir" + " P" * (command.program == "wget"))
    saved = given.values(output)
    # -O makes curl save under the remote name, and makes wget stop doing so.
    if given.has("O remote-name remote-name-all output-document") != (command.program == "wget"):
        saved += [like(url, url.partition("?")[0].rpartition("/")[2]) for url in addresses]
    saved += [like(folder, f"{folder}/{name}") for folder in folders[-1:] for name in saved]
    effects.use(WRITES, saved, command.directory)
    if len(local) < len(addresses) or not local:
        addresses = [] if given.has(detour) else [word for word in addresses if word not in local]
        _note(
            effects,
            command,
            addresses,
            uploads=bool(sent),
            untrusted=True,
            credentials=given.values(auth),
        )


def _publisher(effects: Effects, command: Command, program: str) -> None:
    if program not in _PUBLISHING:
        return
    given = Arguments(command.argv[1:], "R repo X method f F field raw-field input region profile")
    verbs = given.operands[:4]
    posts = verbs[:1] == ["api"] and given.has("X method f F field raw-field input")
    storage = program in ("aws", "gsutil", "gcloud", "az", "rclone", "s3cmd")
    downloads = storage and program != "az" and not is_remote(given.operands[-1] if verbs else "")
    if posts or (not downloads and any(verb in _PUBLISHING[program] for verb in verbs)):
        _note(effects, command, [], uploads=True, publishes=True)
    elif program in ("gh", "glab") and {"view", "list", "api", "diff", "search"} & set(verbs):
        effects.untrusted.append(program)


def _note(
    effects: Effects,
    command: Command,
    addresses: Iterable[Word],
    *,
    uploads: bool = False,
    publishes: bool = False,
    untrusted: bool = False,
    credentials: Iterable[Word] = (),
) -> None:
    credentials = list(credentials)
    filled = sum(
        not word.known and re.search("[$`{]|<\\(", word) is not None for word in command.argv[1:]
    )
    filled -= sum(not word.known and re.search("[$`]", word) is not None for word in credentials)
    argv = (command.program, *command.argv[1:])
    addresses = list(addresses)
    for address in addresses if 0 < len(addresses) <= _MAX_ADDRESSES else [Word("")]:
        send = Send(argv, host_of(address), address)
        send.uploads, send.publishes, send.credentials = (
            uploads or filled > 0,
            publishes,
            credentials,
        )
        effects.sends.append(send)
        effects.untrusted += [str(send)] * untrusted
