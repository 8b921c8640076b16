"""The command lines that go into settings files, and reading them back."""

import re
import shlex

from acp_core.install.errors import SetupError
from acp_core.install.names import MARK, name_in

_POSIX_START, _PIPED_START = "/bin/sh -c ", "ForEach-Object "
_POWERSHELL_START = re.compile(rf"(?:{_PIPED_START})?<# (\S+) #> ")
_POWERSHELL_TEXT = r"'(?:[^'\u2018-\u201b]|['\u2018-\u201b]{2})*'"


def quote(word: str) -> str:
    """Quote a word for sh, bash, zsh and fish, and for a host that expands `$NAME` in settings."""
    if re.fullmatch(r"[\w@%+:,./-]+", word, re.ASCII):
        return word
    quoted = re.sub(r"['\\]", r"'\\\g<0>'", word)
    return "'" + re.sub(r"\$(?=[\w{])", "$''", quoted) + "'"


def posix(
    argv: list[str],
    message: str,
    code: int,
    *,
    body: str = "",
    prelude: str = "",
    mark: str = MARK,
    is_shadow: bool = False,
) -> str:
    """Return a shell line that runs `argv`.

    If that gives no answer, the line prints `body` and `message`, and exits with `code`. If
    `is_shadow`, the line always answers with `body` and `code`: not even a hook of an older
    release, which knows no `--shadow`, can then object.
    """
    text, body = (re.sub(r'["$`\\]', r"\\\g<0>", each) for each in (message, body))
    reply = f'printf %s "{body}"; ' if body else ""
    if is_shadow:
        script = f'{prelude}"$@" >/dev/null || echo "{text}" >&2; {reply}exit {code}'
    else:
        rescue = f'test $? = 2 && exit 2; {reply}echo "{text}" >&2; exit {code};'
        script = f'{prelude}"$@" || {{ {rescue} }}'
    return _POSIX_START + " ".join(map(quote, [script, mark, *argv]))


def powershell_string(text: str) -> str:
    """Return a literal string for PowerShell, which takes curly quotes for straight ones."""
    return "'" + re.sub(r"['\u2018-\u201b]", r"\g<0>\g<0>", text) + "'"


def _quote_powershell(word: str) -> str:
    """Quote a word for PowerShell, and for a host that expands `$NAME` in its settings."""
    quoted = powershell_string(word)
    in_pieces = re.sub(r"\$(?=[\w{])", "$' + '", quoted)
    return quoted if in_pieces == quoted else f"({in_pieces})"


def powershell(
    argv: list[str],
    message: str,
    code: int,
    *,
    body: str = "",
    prelude: str = "",
    mark: str = MARK,
    is_piped: bool = False,
    is_shadow: bool = False,
) -> str:
    """Return the line of `posix` for PowerShell, in a syntax that version 5.1 reads too.

    If `is_piped`, the line is one element of a pipeline, and the payload is its input.
    """
    if any('"' in word for word in argv):
        raise SetupError("Windows PowerShell drops double quotes from arguments: use a script file")
    call = f"& {' '.join(map(_quote_powershell, argv))}"
    if is_piped:
        # PowerShell 5.1 pipes ASCII by default, with a ? for every other character.
        call = f"$global:OutputEncoding = [Text.Encoding]::UTF8; $payload | {call}"
    # A program that is missing throws, and sets no exit code.
    answered = "if ($LASTEXITCODE -in 0, 2) { exit $LASTEXITCODE }"
    reply = [f"[Console]::Out.Write({_quote_powershell(body)})"] if body else []
    complaint = f"[Console]::Error.WriteLine({_quote_powershell(message)})"
    if is_shadow:
        attempt = f"{prelude}{call} | Out-Null; if ($LASTEXITCODE) {{ throw }}"
        statements = [f"try {{ {attempt} }} catch {{ {complaint} }}", *reply, f"exit {code}"]
    else:
        attempt = f"{prelude}{call}; {answered}"
        statements = [f"try {{ {attempt} }} catch {{}}", *reply, complaint, f"exit {code}"]
    script = "; ".join(statements)
    if not is_piped:
        return f"<# {mark} #> {script}"
    # Only a command's name may follow both `|` and `| &`. A statement or a script block may not.
    collect = "-Begin { $payload = @() } -Process { $payload += $_ }"
    return f"{_PIPED_START}<# {mark} #> {collect} -End {{ {script} }}"


def argv_of(line: str) -> list[str] | None:
    """Return the hook's own command in a line of ours, and None for anyone else's line."""
    if (start := _POWERSHELL_START.match(line)) and name_in(start[1]):
        word = rf"\((?:{_POWERSHELL_TEXT}| \+ )+\)|{_POWERSHELL_TEXT}"
        call = re.search(rf"& ((?:(?:{word}) ?)+)", line)
        return [_unquote_powershell(each) for each in re.findall(word, call[1] if call else "")]
    words = split(line)
    is_ours = line.startswith(_POSIX_START) and len(words) > 3 and name_in(words[3])
    return words[4:] if is_ours else None


def _unquote_powershell(word: str) -> str:
    texts = (text[1:-1] for text in re.findall(_POWERSHELL_TEXT, word))
    return "".join(re.sub(r"(['\u2018-\u201b])\1", r"\1", text) for text in texts)


def split(line: str) -> list[str]:
    """Return the words of a POSIX shell line, or none if its quotes are not closed."""
    try:
        return shlex.split(line)
    except ValueError:
        return []
