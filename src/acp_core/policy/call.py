"""One call as the rules see it: its analysis, sorted by what each fact means for security."""

from __future__ import annotations

import re

from acp_adapters.values import strings_in
from acp_core.effects.addresses import Address
from acp_core.effects.analysis import DELETE, LIST, READ, RUN, UNKNOWN
from acp_core.policy import files
from acp_core.policy.conversation import DOUBTFUL, SECRET
from acp_core.shell.context import LOCAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_contract import ToolCallEvent
    from acp_core.effects.analysis import Analysis, Connection, File
    from acp_core.policy.config import Config
    from acp_core.policy.conversation import Conversation
    from acp_core.programs.invocation import Invocation
    from acp_core.shell.steps import Gap, Step

# What a use of a path means to the rules.
SHOWS = "shows or copies the content"
CHANGES = "changes the file"
REPLACES = "removes, moves or replaces it, with all that is below"
NAMES = "gives it to a program that we do not know"
LOOKS = "learns no more of it than its name, its size or a count"
RUNS = "runs it, or otherwise uses it without showing it"

_PRINTS_VARIABLES = r"(?:env|printenv|set|export -p|export)$"
_PRINTS_CREDENTIALS = (
    r"printenv .*(?:KEY|TOKEN|SECRET|PASS)"
    r"|(?:echo|printf) .*\$\{?\w{0,40}(?:KEY|TOKEN|SECRET|PASS)\w*+(?!:?\+)"
    r"|(?:gh|glab) auth (?:token|status .*-t)|git credential(?:-\w+)? (?:fill|get)"
    r"|aws .*(?:configure (?:get|export)|get-(?:secret-value|session-token|login-password))"
    r"|gcloud .*(?:print-\w+-token|secrets versions access)|az .*(?:get-access-token|secret show)"
    r"|kubectl .*(?:get secrets?\b|config view .*--raw)|vault (?:read|kv get)|op (?:read|item get)"
    r"|security find-\w+-password|heroku (?:auth:token|config)"
)
_OPENS_A_KEYCHAIN = (
    r"security (?:find-\w+-password.* -[a-z]*[wg]\b|dump-keychain)"
    r"|secret-tool lookup|pass show|gpg .*--export-secret"
)
_WRITING_CODE = (
    r"(?i)write|dump\(|unlink|remove|rename|replace|rmtree|truncate|chmod|copy|move|system|spawn"
    r"""|subprocess|exec|['"][wax]\+?b?['"]|r\+|>|\b(?:rm|mv|cp|del|ri|set|add|out|clear|new)\b"""
)
_MAX_REASON, _MAX_SUMMARY = 600, 80


class Call:
    """What the rules need to know of one call."""

    def __init__(
        self,
        analysis: Analysis,
        config: Config,
        conversation: Conversation,
        event: ToolCallEvent | None = None,
    ) -> None:
        """With no `event`, the call is the command line of the analysis."""
        self.analysis, self.paths = analysis, analysis.paths
        self._config, self._conversation = config, conversation
        self.tool, given = (event.tool or "", event.input) if event else ("Bash", {})
        self.input = given
        self.is_edit = self.tool in ("Write", "Edit")
        self.steps = [step for step in analysis.steps if step.context.place == LOCAL]
        """The commands that run on this machine."""
        self.own_text = ""
        """The command line as it was written, or the arguments of a tool that may send them."""
        if self.tool == "Bash" and analysis.line:
            self.own_text = analysis.line
        elif not self.is_edit and self.tool != "Read":
            self.own_text = "\n".join(strings_in(given))
        # Quoting must not hide a secret, so the words are searched as well as the line.
        self.text = "\n".join([self.own_text, *(" ".join(step.argv) for step in analysis.steps)])
        """All the text of the call that could leave the machine."""
        new_text = [given.get(key) for key in ("content", "new_string", "edits")]
        self.written = analysis.line or "\n".join(strings_in(new_text))
        """The text that it may put into files."""
        self.replaced = str(given.get("old_string") or "")
        """The text that an edit takes out of its file."""
        remote = [each for each in analysis.connections if not self._stays_here(each)]
        self.connections = [c for c in remote if c.publishes or not c.is_to_own_service]
        """Those to other machines. One by which a package manager only downloads does not count."""
        self.untrusted = [each for each in remote if each.receives]
        """The connections whose results others can write."""
        self.private = [
            s.invocation.program for s in self.steps if _prints_credentials(s, self.steps)
        ]
        """The commands and servers whose output is private."""
        self.hidden_code = [
            gap
            for gap in analysis.gaps
            if gap.kind in ("command", "code", "syntax") and gap.place == LOCAL
        ]
        self.code = [gap.argv or tuple(gap.text.split()[:50]) or ("?",) for gap in self.hidden_code]
        """The commands that run code which we cannot inspect."""
        self.fired: list[str] = []
        """The rules that have fired on it, even if an exception or an earlier yes lifts them."""
        self._writing_code: dict[str, bool] = {}
        self._files: dict[str, list[File]] = {
            meaning: [] for meaning in (SHOWS, CHANGES, REPLACES, NAMES, LOOKS, RUNS)
        }
        for file in analysis.files:
            for meaning in self._meanings(file):
                self._files[meaning].append(file)

    @property
    def summary(self) -> str:
        """The call in a few words, with no secret in them."""
        text = self.own_text or " ".join(file.path for file in self.analysis.files[:1])
        text = " ".join(self.scrub(text if self.tool == "Bash" else f"{self.tool} {text}").split())
        return f"`{text}`" if len(text) <= _MAX_SUMMARY else f"`{text[:_MAX_SUMMARY]}...`"

    def scrub(self, text: str) -> str:
        """Return a text without the secrets that it holds, so that it can be stored or shown."""
        return scrubbed(text, self._conversation)

    def destination_of(self, connection: Connection) -> str | None:
        """Return where a connection's data goes, if that can be told. The port does not count."""
        if connection.is_loopback:  # it is a tunnel's near end, or it would not be asked about
            return None
        host, destination = connection.host, connection.destination
        return host if destination == f"{host}:{connection.port}" else destination

    def is_spelt_out(self, code: Gap) -> bool:
        """Return whether the call holds all of some code, so that a repeat would run the same."""
        step = next((step for step in self.steps if code in step.unread), None)
        return step is not None and not step.stdin.is_piped and all(w.known for w in step.argv)

    def sensitive(self, *meanings: str) -> list[str]:
        """Return the paths that the call uses in these ways, and that may hold credentials."""
        found = (
            file.path
            for file in self.files_that_it(*meanings)
            if files.is_sensitive(file.path, self.paths.home)
            or self._config.is_sensitive(file.path)
            or (file.use.recursive and self._config.holds_sensitive(file.path))
        )
        return list(dict.fromkeys(found))

    def _stays_here(self, connection: Connection) -> bool:
        """Return whether a connection goes nowhere that counts: to the machine that makes it."""
        step = connection.step
        if step is not None and step.context.place != LOCAL:  # the way there is judged by itself
            return connection.can_be_named and Address(connection.url).is_loopback
        if (connection.destination or "").startswith("file:///"):  # a push to another folder
            return True
        if not connection.is_loopback or self._config.distrusts(connection.host):
            return False
        return self._conversation.stays_here(connection)

    def files_that_it(self, *meanings: str) -> list[File]:
        """Return the files that the call uses in any of these ways, such as `SHOWS`."""
        return [file for meaning in meanings for file in self._files[meaning]]

    def paths_that_it(self, *meanings: str) -> list[str]:
        """Return the paths of `files_that_it`, once each."""
        return list(dict.fromkeys(file.path for file in self.files_that_it(*meanings)))

    def _meanings(self, file: File) -> tuple[str, ...]:
        """Return what the call's use of a file means for security, such as `SHOWS`."""
        use = file.use
        program = use.step.invocation.program if use.step else ""
        if use.code is not None:
            if use.code not in self._writing_code:
                self._writing_code[use.code] = re.search(_WRITING_CODE, use.code) is not None
            return (SHOWS, NAMES) if self._writing_code[use.code] else (SHOWS,)
        if use.kind == READ and not use.quiet:
            return (RUNS,) if self._is_copied_under_a_guarded_name(file) else (SHOWS,)
        if use.kind in (READ, LIST) or program == "mkdir":
            return (LOOKS,)
        if use.kind == UNKNOWN and use.step and use.step.words[:3] == ("acp", "policy", "check"):
            return (SHOWS,)
        if use.kind in (RUN, UNKNOWN):
            return (RUNS,) if use.kind == RUN else (NAMES,)
        # To change some files of the project is not to replace whatever it holds.
        is_around_us = file.path in (self.paths.cwd, self.paths.root, self.paths.home)
        if file.after_failure or (is_around_us and (use.partial or program == "git")):
            return (CHANGES,)
        if use.kind == DELETE:
            return (REPLACES,)
        return (CHANGES, REPLACES) if use.recursive else (CHANGES,)

    def _is_copied_under_a_guarded_name(self, file: File) -> bool:
        """Return whether a read is that of `cp .env .env.bak`, which shows nothing."""
        step = file.use.step
        if step is None or step.invocation.program not in ("cp", "mv", "install", "copy-item"):
            return False
        target = step.invocation.values("target", "destination")[-1:]
        return any(files.is_sensitive(word, self.paths.home) for word in target)


def _prints_credentials(step: Step, steps: list[Step]) -> bool:
    line = _line_of(step)
    if re.match(_PRINTS_VARIABLES, line):
        # `env | grep PATH` shows none, and the result is searched for secrets in any case.
        readers = [each.invocation for each in steps if each.piped_from is step]
        return not (readers and all(map(_picks_plain_variables, readers)))
    return re.match(_PRINTS_CREDENTIALS, line) is not None or opens_a_keychain(step)


def _picks_plain_variables(reader: Invocation) -> bool:
    patterns = reader.values("pattern", "regexp")
    return (
        reader.program in ("grep", "egrep", "rg")
        and not reader.has("invert-match")
        and bool(patterns)
        and all(re.fullmatch(r"\^?\w{3,}=?(?:\\?\|\^?\w{3,}=?)*", each) for each in patterns)
        and not re.search("(?i)key|tok|sec|pass|cred|auth", " ".join(patterns))
    )


def opens_a_keychain(step: Step) -> bool:
    """Return whether a command prints what the person's keychain or password store holds."""
    return re.match(_OPENS_A_KEYCHAIN, _line_of(step)) is not None


def _line_of(step: Step) -> str:
    return " ".join((step.invocation.program, *step.invocation.args[:50]))[:400]


def scrubbed(text: str, conversation: Conversation) -> str:
    """Return a text with no secret in it. An agent can put one into a path or a host."""
    from acp_core.policy.masking import Masker

    start = text[: 4 * _MAX_REASON]
    known = [conversation.marks(SECRET), conversation.marks(DOUBTFUL)]
    return Masker(known, start).masked(start)[:_MAX_REASON]
