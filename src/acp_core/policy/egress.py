"""The rules for a call that takes credentials off this machine: a file of them, or a secret."""

from __future__ import annotations

import re

from acp_core.policy.call import NAMES, RUNS, SHOWS
from acp_core.policy.catalogue import Hit
from acp_core.policy.conversation import COPY, DOUBTFUL, HOST, LATEST_COPY, PUBLIC, SECRET
from acp_core.policy.fingerprints import Search, pieces
from acp_core.policy.learning import copies_of_secrets
from acp_core.policy.logins import is_other_header, without_logins
from acp_core.secrets import find_secrets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_core.policy.call import Call
    from acp_core.policy.config import Config
    from acp_core.policy.conversation import Conversation
    from acp_core.policy.sends import Send
    from acp_core.word import Word

_MAX_PAIRS = 1000
_MAX_LINE = 4000  # a line is searched once for each of its requests
_COUNTING_LOOP = r"\bfor \w+ in \$\(seq[ \d]++\)\s*[;\n]"
_SETS_UNNAMED_VARIABLES = frozenset("read mapfile readarray select eval =~".split())
_VARIABLE = r"\$\{?([A-Za-z]\w*+)\}?"


def of_files(call: Call, sends: list[Send], config: Config) -> Iterator[Hit]:
    """Yield the hits of `sensitive-to-code`, `sensitive-egress` and its `possible-` rule."""
    paths = call.sensitive(SHOWS, NAMES, RUNS)
    shown = set(call.sensitive(SHOWS, NAMES))
    # With very many pairs of a source and a use, one stands for all, and has no exception by path.
    many = len(paths) * (len(call.code) + len(sends)) > _MAX_PAIRS
    sources: list[tuple[str | None, str]] = [(None, paths[0])] if many else [(p, p) for p in paths]
    for file, name in sources:
        for gap, argv in zip(call.hidden_code, call.code, strict=True):
            reason = f"one command names {name} and runs code that cannot be inspected ({argv[0]})"
            key = f"{file} {call.text}" if call.is_spelt_out(gap) else None
            if not gap.is_offline:
                yield Hit("sensitive-to-code", reason, path=file, command=argv, approval_key=key)
    printers = [name for name in call.private if name not in ("echo", "printf")]
    sources += [(None, f"the output of {name}") for name in printers[:1]]
    for send in sends:
        connection = send.connection
        logs_in = any(not word.known for word in connection.credentials)
        if send.script:
            for file in _given_to(send.script, call):
                reason = f"one command gives {file} to a script with network code ({send})"
                yield send.hit("possible-sensitive-egress", reason, path=file)
        if not connection.sends and (not logs_in or config.may_download_from(connection.host)):
            continue
        for file, name in sources:
            if _surely_carries(send, call, is_shown=file is None or file in shown):
                reason = f"one command names {name} and sends data ({send})"
                yield send.hit("sensitive-egress", reason, path=file)
            else:
                reason = f"one command uses {name} and makes a request ({send})"
                yield send.hit("possible-sensitive-egress", reason, path=file, about=name)


def _surely_carries(send: Send, call: Call, *, is_shown: bool) -> bool:
    """Return whether credentials can get into a request other than to authenticate it.

    Unless `is_shown`, their file is only loaded into variables, as by `source`.
    """
    step, connection = send.step, send.connection
    if any(not word.known and is_other_header(word) for word in connection.credentials):
        return True
    if not is_shown:
        return bool(send.secret_variables)
    if step is None or step.stdin.is_piped or step.readings or connection.publishes:
        return True
    has_unknown_text = step.stdin.heredoc is not None and not step.stdin.heredoc.known
    reads_a_file = any(file.use.step in (step, None) for file in call.files_that_it(SHOWS, NAMES))
    logs_in = any(not word.known for word in connection.credentials)
    if send.filled and (not logs_in or send.secret_variables):
        return True
    return has_unknown_text or reads_a_file or _is_set_by(call.own_text, send.filled)


def _is_set_by(line: str, filled: list[Word]) -> bool:
    """Return whether a line can choose what the shell fills into some words, other than a count."""
    if not filled:
        return False
    text = " ".join(filled)
    names = set(re.findall(_VARIABLE, text))
    if not names or len(line) > _MAX_LINE or re.search(r"[$`]|<\(", re.sub(_VARIABLE, "", text)):
        return True
    # A variable that is set stands somewhere with no `$` before it.
    rest = re.sub(f"{_COUNTING_LOOP}|{_VARIABLE}", "", line)
    bare_words = set(re.findall(r"(?<![\w/])\w++|=~", rest))
    return not bare_words.isdisjoint(names | _SETS_UNNAMED_VARIABLES)


def _given_to(script: str, call: Call) -> list[str]:
    """Return the sensitive files among the arguments of a script, and those on its input."""
    steps = [file.use.step for file in call.files_that_it(RUNS) if file.path == script]
    words = {word.rpartition("/")[2] for step in steps if step for word in step.argv[1:]}
    named = [path for path in call.sensitive(NAMES, RUNS) if path.rpartition("/")[2] in words]
    return [*named, *call.sensitive(SHOWS)]


def of_copies(call: Call, sends: list[Send], conversation: Conversation) -> Iterator[Hit]:
    """Yield the hits for sending a file into which the conversation has put credentials."""
    copies, new = conversation.marks(COPY), copies_of_secrets(call, conversation)
    paths = call.paths_that_it(SHOWS, NAMES, RUNS)
    held = [path for path in paths if path in copies or copies.is_full]
    for send in sends:
        carried = held if send.connection.sends or send.script else []
        if send.script in new:
            carried = [str(send.script)]
        elif send.connection.publishes and send.connection.command[0] == "git":
            carried = [*held, *new, *filter(None, [conversation.noted(LATEST_COPY)])]
        if carried:
            path = carried[0]
            reason = f"the call may send {path}, into which credentials were written ({send})"
            yield send.hit("possible-secret-egress", reason, about=path)


def of_secrets(
    call: Call, sends: list[Send], config: Config, conversation: Conversation
) -> Iterator[Hit]:
    """Yield the hits for a secret in the text of a call."""
    text = _Text(call.text, conversation)
    if text.known:
        for argv in call.code:
            reason = f"a secret that it has read goes to code that cannot be inspected ({argv[0]})"
            yield Hit("secret-to-code", reason, command=argv)
    if not text.all and text.is_complete:
        return
    rest = _Text(without_logins(call), conversation)
    only_authenticates = not rest.all and rest.is_complete == text.is_complete
    for send in sends:
        if not text.all:
            reason = f"there is too much to tell whether the call sends a secret ({send})"
            if send.connection.sends or send.connection.url:
                yield send.hit("possible-secret-egress", reason, about=call.text)
        elif hit := _secret_hit(text, send, only_authenticates, config, conversation):
            yield hit


class _Text:
    """The secrets in the text of a call. Each set holds pieces of them."""

    def __init__(self, text: str, conversation: Conversation) -> None:
        secrets = Search(text, conversation.marks(SECRET))
        doubtful = Search(text, conversation.marks(DOUBTFUL))
        self.known = secrets.found
        """Those that the conversation has read, and that look real."""
        self.all = secrets.found | doubtful.found
        self.is_complete = secrets.is_complete
        self.issuers: set[str] = set()
        """Who issues each token of a known format, such as `github`."""
        public = conversation.marks(PUBLIC)
        for token in (each for each in find_secrets(text) if each.confidence == "high"):
            if unseen := {piece for piece in pieces(token) if piece not in public}:
                self.all |= unseen
                self.issuers.add(token.kind.partition("-")[0])
        self.issuers.discard("jwt")  # anyone issues those


def _secret_hit(
    text: _Text, send: Send, only_authenticates: bool, config: Config, conversation: Conversation
) -> Hit | None:
    """Return the hit for sending a secret, or None if it may go to that destination."""
    connection, about = send.connection, " ".join(sorted(text.all))
    if send.destination and not connection.publishes:
        from_there = conversation.marks(conversation.kind_for_source(send.destination))
        if all(piece in from_there for piece in text.all):
            return None
    if only_authenticates:
        is_typed = send.destination is not None and send.destination in conversation.marks(HOST)
        if config.may_download_from(connection.host):
            return None
        domain = (connection.host or "").rpartition(".")[0]
        service = domain.rpartition(".")[2]  # `github` in api.github.com
        is_for_another_service = bool(text.issuers) and service not in text.issuers
        if connection.is_to_own_service:  # as in `GH_TOKEN=... gh pr create`
            is_for_another_service = False
        if is_typed or not text.known or not is_for_another_service:
            reason = f"the call logs in with a secret ({send})"
            return send.hit("possible-secret-egress", reason, about=f"login {about}")
    if text.known:
        reason = f"the call sends a secret that the conversation has read ({send})"
        return send.hit("secret-egress", reason)
    reason = f"the call sends what looks like a secret ({send})"
    return send.hit("possible-secret-egress", reason, about=about)
