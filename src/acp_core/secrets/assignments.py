"""Finding the values that a name labels as secret, in settings, code and command lines.

API_KEY=VALUE          "password": "VALUE"      --api-key VALUE
name: DB_PASSWORD      <password>VALUE</...     setenv("API_KEY", "VALUE")
value: VALUE
"""

from __future__ import annotations

import re

from acp_core.secrets import names, values
from acp_core.secrets.spans import GAP, SEPARATOR, compiled, line_before

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from acp_core.secrets.spans import Span

_QUOTE = r"""\\?["']?"""
_STRING_TYPE = r":? (?:&(?:'static )?)?(?:str|string)\??(?= =)"
# What links a name to its value. The name of the group that matches is the form of the link.
_ASSIGNMENT_OPERATOR = (
    rf"s?(?:_?\d{{1,3}})?{_QUOTE}(?:"
    rf"(?P<sign>\]?(?:{_STRING_TYPE})?[ \t]{{0,40}}+(?:=>|[:?.+|]{{0,3}}=|:)[ \t]{{0,40}}+)"
    rf"|(?P<pair>,?{GAP}{_QUOTE}(?:parameter_?)?value{_QUOTE} {{0,8}}+[:=] {{0,8}}+"
    rf"|,{_QUOTE}value{_QUOTE}:)"
    r"""|(?P<argument>(?:, ?| (?:\|\||\?\?) )(?=\\?["']))"""
    r"|(?P<element>>\s{0,40}+)"
    r"|(?P<space> {1,4}+))"
)
_VALUE = (
    r"""\\?(?:"(?P<double>[^"\n\\]{8,4096}+)|'(?P<single>[^'\n]{8,4096}+)"""
    r"|`(?P<backtick>[^`\s]{12,4096}+)`|"
    # An & is part of a password, unless the next field of a query or the next command follows.
    r"""(?P<bare>(?!=)(?:[^\s"'`,;&\\<]|<(?!/[\w:.-]{1,60}+>)"""
    rf"|&(?![&\s]|amp;|[\w.\[\]-]{{1,40}}+=)|&(?={SEPARATOR})){{8,}}+))"
)
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
_LETTERS_BUT_S = "abcdefghijklmnopqrtuvwxyz"
_LONGEST_NAME = 60
# After these words a name takes its value with no sign: `aws configure set NAME VALUE`. In npm's
# settings a registry and "/:" come between.
_SETTERS = ("set ", "setx ", "setenv ", "ENV ", "set -x ", "set -gx ", "/:")
# Letters follow digits three times in few names, so such a value needs no closer look.
_PLAINLY_RANDOM = r"(?=.{12})[A-Za-z]*+(?:\d++[A-Za-z]++){3,}+\d*+"
_IDENTIFIER = r"[&*@$!]?[A-Za-z_]\w*+(?:(?:[?!]?\.|::|->)\w++)*+"


def find(text: str, lower: str) -> Iterator[Span]:
    """Yield each value that a name marks as secret. `lower` is the text in lower case."""
    for ending in names.ENDINGS:
        position = lower.find(ending)
        while position >= 0:
            position += len(ending)
            # Most are inside a word, such as "author", and cost no pattern.
            is_at_the_end = lower[position : position + 1] not in _LETTERS_BUT_S
            if is_at_the_end and (link := compiled(_ASSIGNMENT_OPERATOR).match(lower, position)):
                position, span = _read(text, ending, link)
                if span:
                    yield span
            position = lower.find(ending, position)


def _read(text: str, ending: str, link: re.Match[str]) -> tuple[int, Span | None]:
    """Read the name and the value around a link. Return where to go on, and any finding."""
    line = line_before(text, link.start(), _LONGEST_NAME)
    before = line.rstrip(_NAME_CHARACTERS)
    name = line[len(before) :]
    if before.endswith("\\") and name.startswith(("n", "r", "t")) and len(name) > len(ending):
        name = name[1:]
    form = _form(link, name, before)
    meaning = form and names.meaning_of(name, ending)
    found = meaning and compiled(_VALUE).match(text, link.end())
    if not (form and meaning and found):
        return link.start(), None
    confidence = _confidence(found, name, meaning, form)
    if confidence is None:
        return found.end(), None
    if names.lowers_confidence(name):
        confidence = "low"
    return found.end(), (*found.span(found.lastgroup or 0), "assignment", confidence)


def _form(link: re.Match[str], name: str, before: str) -> str | None:
    """Return what kind of statement links a name to a value, or None if there is none.

    In a "setting" or an XML "element" nearly any value is a secret. After an "option" the next
    word may be prose. In "code" most values are names or messages, and as an "argument" nearly all.
    """
    is_option = name.startswith("--") or (name.startswith("-") and before.endswith(" "))
    if link.lastgroup == "sign":
        is_variable = link["sign"] == "=" and (is_option or name[-3:].isupper())
        return "setting" if is_variable else "code"
    if link.lastgroup == "pair":
        return "setting" if name.isupper() else "code"
    if link.lastgroup == "element":
        is_tag = before.endswith(("<", ":")) and link.string[link.end() : link.end() + 1] != "<"
        return "element" if is_tag else None
    if link.lastgroup == "argument":
        return "option" if is_option else "argument"
    is_set = before.endswith(_SETTERS) and not name.isalpha()  # not "set password rules"
    return "option" if is_option or is_set else None


def _confidence(found: re.Match[str], name: str, meaning: str, form: str) -> str | None:
    """Return the confidence in a value that `_VALUE` matched, or None if it is no secret."""
    value = found[found.lastgroup or 0]
    is_password = meaning == names.PASSWORD
    if meaning == names.UNSURE:
        return _under_unsure_name(found, name) if form != "argument" else None
    if form != "element" and compiled(_PLAINLY_RANDOM).fullmatch(value):
        return values.confidence_of(value, is_password=is_password)
    if form == "code" and _spells_the_name(value, name):
        return None
    if form == "argument" or found["backtick"]:
        may_be_secret = _is_generated_word(value)
    elif found["bare"]:
        may_be_secret = _may_be_bare_secret(found, form, is_password=is_password)
    else:
        may_be_secret = _may_be_quoted_secret(value, form, is_password=is_password)
    if not may_be_secret:
        return None
    confidence = values.confidence_of(value, is_password=is_password)
    # Outside a setting, words with no digit are as often a message or a name as a password.
    is_doubtful = form in ("code", "option") and not name.isupper() and _is_plain_words(value)
    if found["bare"] and re.fullmatch(r"[A-Za-z_]++", value) and values.has_code_word(value):
        is_doubtful = values.reads_as_words(value)  # it may be a variable's name
    return "low" if confidence and is_doubtful else confidence


def _under_unsure_name(found: re.Match[str], name: str) -> str | None:
    """Return the confidence in a value whose name, such as `stripeKey`, may label anything."""
    value = found[found.lastgroup or 0]
    if name.lower().endswith(("pass", "pwd")):
        if found["bare"] and found.string[found.start() - 1] != "=":  # as in "PASS: test_1"
            return None
        is_secret = re.search(r"\d", value) and not re.search(r"[ (\[]", value)
        return values.confidence_of(value, is_password=True) if is_secret else None
    if not _is_generated_word(value) or len(value) < 20:
        return None
    confidence = values.confidence_of(value, is_password=False)
    return "low" if confidence and not name.isupper() else confidence


def _is_generated_word(value: str) -> bool:
    """Return whether a value has the characters of a token, a digit among them, and is random."""
    has_the_form = re.fullmatch(r"(?=\D*+\d)[\w+/=.~:%-]{12,}+", value) is not None
    return has_the_form and not values.reads_as_words(value)


def _spells_the_name(value: str, name: str) -> bool:
    """Return whether a value only repeats words of its name: `EXPIRED_TOKEN = "expired_token"`."""
    return _is_plain_words(value) and set(values.words_of(value)) <= set(values.words_of(name))


def _is_plain_words(value: str) -> bool:
    return re.fullmatch(r"[A-Za-z_.-]{1,19}+", value) is not None and values.reads_as_words(value)


def _may_be_quoted_secret(value: str, form: str, *, is_password: bool) -> bool:
    """Return False for a message or a name in quotes, and for the code between two strings."""
    if value.startswith((" ", ", ", ") ", "); ")) or re.match(r"\+[A-Za-z_.]++(?:[+(),]|$)", value):
        return False
    if form != "code":
        return True
    if " " in value or re.fullmatch(r"[A-Z_0-9]*_[A-Z_0-9]*+", value[:100]):
        return False
    if re.search(r"\d", value) or not values.reads_as_words(value):
        return "???" not in value  # which was a message in another script
    return values.is_made_up(value) or (is_password and not values.has_code_word(value))


def _may_be_bare_secret(found: re.Match[str], form: str, *, is_password: bool) -> bool:
    """Return False for a type, a name, an expression or a word of prose that has no quotes."""
    value, text = found["bare"], found.string
    following = text[found.end() : found.end() + 60]
    if form == "element":
        return following.lstrip().startswith("</")
    if value.startswith("?") or (value.startswith("-") and form == "option"):
        return False
    if re.search(r"[(\[]", value):
        # Minified code has no space at the sign, and other code closes its brackets.
        is_spaced = text[found.start() - 1] == " " and len(value) >= 32
        is_setting = form != "code" or (is_spaced and value[-1] not in "()[]{}:")
        return (
            is_setting
            and values.alternates_character_classes(value)
            and not values.reads_as_words(value)
        )
    if _is_code(value[:200], form):
        return False
    if form == "setting" or re.search(r"\d", value) or _is_random_letters(value):
        return True
    ends_the_line = following[:1] in ("", "\n", "\r") or following.startswith(" -")
    if not ends_the_line or not re.fullmatch(r"[a-z-]++", value):
        return False
    if values.has_code_word(value):
        return values.is_made_up(value)
    return is_password and (len(value) >= 12 or values.is_made_up(value))


def _is_code(value: str, form: str) -> bool:
    """Return whether a value with no quotes is a type, or the name of a variable or a field."""
    if re.match(r"&?[A-Za-z_][\w.]*+(?:<&?[A-Za-z]|::[A-Za-z_])", value):
        is_type = re.fullmatch(r"[\w&<>:.?]++[)=]*+", value) and value.count("<") <= value.count(
            ">"
        )
        return bool(is_type) or (form == "code" and not values.alternates_character_classes(value))
    if form == "code" and re.fullmatch(r"\d++[*+/-][A-Za-z_.]++", value):  # arithmetic
        return True
    name = value.rstrip(")}]>:?!|.")
    if not re.fullmatch(_IDENTIFIER, name):
        return False
    is_field = "." in name or "->" in name
    if form != "code":
        return is_field and values.has_code_word(name) and values.reads_as_words(name)
    if re.fullmatch(r"[A-Z_0-9]*_[A-Z_0-9]*+", name):
        return True
    if is_field:
        return not any(map(values.looks_generated, name.split(".")))
    if values.looks_generated(name) and not values.has_code_word(name):
        return False
    has_digits_for_letters = re.search(r"(?<![Kk](?=8s))(?<![Ee](?=2e))\d(?!fa)[a-z]", name)
    if has_digits_for_letters or values.alternates_character_classes(
        name
    ):  # as in "Str0ngPass", but not "k8s"
        return False
    # `testpass123` and `Secret2024` are passwords. `oauth2Token` and `token_v2` are names.
    has_several_words = len(values.words_of(name)) > 1
    ends_in_a_number = re.search(r"[A-Za-z]\d{2,}+$", name) and not name.endswith(("32", "64"))
    return has_several_words and values.has_code_word(name) and not ends_in_a_number


def _is_random_letters(value: str) -> bool:
    return values.looks_generated(value) and not values.reads_as_words(value)
