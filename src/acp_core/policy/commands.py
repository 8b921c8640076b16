"""The effects of a shell command line."""

from __future__ import annotations

import re

from acp_core.policy import destructive, inline, network, patches, protected
from acp_core.policy.catalogue import Hit
from acp_core.policy.effects import LOOKS, NAMES, READS, RUNS, TREES, WRITES, Effects
from acp_core.policy.programs import Program
from acp_core.shell import Command, Script, parse_shell, wrappers
from acp_core.shell.tokens import ASSIGNMENT

_PRINTS_CREDENTIALS = (
    r"(?:env|printenv|set|export -p|export)$|printenv .*(?:KEY|TOKEN|SECRET|PASS)"
    r"|(?:echo|printf) .*\$\{?\w{0,40}(?:KEY|TOKEN|SECRET|PASS)"
    r"|(?:gh|glab) auth (?:token|status .*-t)|git credential(?:-\w+)? (?:fill|get)"
    r"|aws .*(?:configure (?:get|export)|get-(?:secret-value|session-token|login-password))"
    r"|gcloud .*(?:print-\w+-token|secrets versions access)|az .*(?:get-access-token|secret show)"
    r"|kubectl .*(?:get secrets?\b|config view .*--raw)|vault (?:read|kv get)|op (?:read|item get)"
    r"|pass show|security (?:find-\w+-password|dump-keychain)"
    r"|secret-tool lookup|gpg .*--export-secret|heroku (?:auth:token|config)"
)
_MAX_WORDS, _MAX_PIECES = 20_000, 2000


def analyse(effects: Effects, line: str) -> None:
    effects.written = line
    scripts = [parse_shell(line)]
    if any(each.kind == "syntax" for each in scripts[0].unresolved):
        # bash may take what we could not, so every piece is also read as a command of its own.
        pieces = dict.fromkeys(re.split(r"[\n;&|()`]", line))
        if len(pieces) > _MAX_PIECES:
            return effects.too_large(f"a syntax error among more than {_MAX_PIECES:,} commands")
        scripts += map(parse_shell, pieces)
    words = sum(len(c.argv) for script in scripts for c in script.commands)
    if words + len(scripts[0].redirections) > _MAX_WORDS:
        return effects.too_large(f"more than {_MAX_WORDS:,} words")
    for script in scripts:
        _script(effects, script)
    patches.analyse(effects, scripts)
    # `ls a | xargs rm` does to a what `rm a` does.
    listed = [p for p in effects.of(LOOKS) if p not in (effects.places.cwd, effects.places.root)]
    for use in effects.open_ended & {READS, WRITES, TREES}:
        effects.paths[use] |= dict.fromkeys(listed)


def _script(effects: Effects, script: Script) -> None:
    effects.places.assign(script.assignments)
    # Quoting must not hide a secret, so the words are searched as well as the line.
    effects.text += "".join(f"\n{' '.join(command.argv)}" for command in script.commands)
    for each in script.redirections:
        effects.use(WRITES if each.writes else READS, [each.path], each.directory)
        network.device(effects, each.path)
    for gap in script.unresolved:
        if gap.kind == "limit":
            effects.too_large(gap.text)
        elif gap.kind in ("command", "code", "syntax"):
            inline.unresolved(effects, tuple(gap.text.split()[:50]) or ("?",))
    effects.hits += destructive.removals(script.commands, effects.places)
    for command in script.commands:
        _command(effects, command)


def _command(effects: Effects, command: Command) -> None:
    name, words = command.program.lower().removesuffix(".exe"), command.argv[1:]
    argv, directory = (command.program, *words), command.directory
    if "/" in command.argv[0]:
        effects.use(RUNS, command.argv[:1], directory)
    if found := protected.reconfigures(name, words):
        effects.hits.append(Hit(found[0], f"{' '.join(argv[:3])} {found[1]}", command=argv))
    if re.match(_PRINTS_CREDENTIALS, " ".join((name, *words))[:400]):
        effects.private.append(name)
    effects.hits += destructive.disks(command, name, effects.places)

    # What a wrapper runs is a command of its own.
    found_runs = [] if name in ("find", "git", *wrappers.FD) else list(wrappers.runs(command))
    runs = dict(found_runs)
    if "foreign" in runs:
        code = " ".join((*words, command.stdin or ""))
        inline.analyse(effects, argv, code.replace("\\", "/"), directory)
    elif "script" in runs:
        effects.use(RUNS, runs["script"], directory)
        effects.use(NAMES, [word for word in words if word is not runs["script"][0]], directory)
    elif runs:  # its own options can name a file, as in `time -o FILE`
        passed = {word for _, given in found_runs for word in given}
        own = (w for w in words if w not in passed and w.partition("=")[2] not in passed)
        Program(effects, command, name).names(w for w in own if not ASSIGNMENT.match(w))
    elif not network.analyse(effects, command, name):
        Program(effects, command, name).analyse()
