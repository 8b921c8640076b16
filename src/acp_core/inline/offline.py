"""Proving that Python code can only compute, read files and print.

Each piece of syntax, module, built-in name and attribute must be on a list. No listed attribute
leads to another module or to the interpreter, so it does not matter which object it is taken from.
"""

from __future__ import annotations

import ast
import builtins
import os
import re
import warnings

MODULES = frozenset(
    """
    base64 binascii bisect collections csv datetime decimal difflib fnmatch fractions functools glob
    hashlib heapq html itertools json math pprint re statistics string struct sys textwrap time
    tomllib unicodedata zlib
    """.split()
)
BUILT_INS = frozenset(
    """
    abs all any ascii bin bool bytearray bytes callable chr complex dict divmod enumerate exit
    filter float format frozenset hash hex id int isinstance iter len list map max min next oct ord
    pow print quit range repr reversed round set slice sorted str sum tuple zip __name__
    """.split()
)
ATTRIBUTES = frozenset(
    """
    add append appendleft args bit_length capitalize casefold center clear close count decode
    difference discard elements encode endswith expandtabs extend find flush format from_bytes
    fromhex fromkeys get hex index insert intersection isalnum isalpha isdigit isdisjoint islower
    isnumeric isspace issubset issuperset isupper items join keys ljust lower lstrip maketrans
    most_common partition pop popitem popleft read readline readlines remove removeprefix
    removesuffix replace reverse rfind rindex rjust rpartition rsplit rstrip seek setdefault sort
    split splitlines startswith strip symmetric_difference title to_bytes translate union update
    upper values write writelines zfill __name__

    argv buffer exit maxsize stderr stdin stdout version version_info
    JSONDecodeError JSONDecoder colno dump dumps lineno load loads msg pos raw_decode
    DOTALL I IGNORECASE M MULTILINE S VERBOSE X compile end escape findall finditer fullmatch group
    groupdict groups match search span start sub subn
    Counter OrderedDict defaultdict deque DictReader DictWriter reader writer writeheader writerow
    writerows accumulate chain combinations from_iterable groupby islice pairwise permutations
    product zip_longest cmp_to_key lru_cache reduce bisect_left bisect_right heappop heappush
    nlargest nsmallest
    UTC astimezone date datetime day days fromisoformat fromtimestamp hour isoformat minute month
    now second seconds strftime strptime time timedelta timestamp timezone today total_seconds utc
    utcfromtimestamp utcnow weekday year gmtime localtime monotonic perf_counter sleep
    Decimal Fraction ceil comb e exp factorial floor gcd inf isclose isnan log log10 log2 pi prod
    sqrt mean median quantiles stdev
    b32decode b32encode b64decode b64encode urlsafe_b64decode urlsafe_b64encode hexlify unhexlify
    digest hexdigest md5 sha1 sha256 sha512 calcsize pack unpack compress crc32 decompress
    SequenceMatcher ndiff ratio unified_diff fnmatch glob iglob unescape pformat pprint dedent fill
    indent shorten wrap ascii_letters ascii_lowercase ascii_uppercase digits category normalize
    """.split()
)
_SYNTAX = frozenset(
    """
    Module Expr Assign AugAssign Delete Pass Break Continue Return Raise Assert If For While With
    withitem Try ExceptHandler Import ImportFrom alias FunctionDef Lambda arguments arg Global
    Nonlocal BoolOp NamedExpr BinOp UnaryOp IfExp Dict Set List Tuple ListComp SetComp DictComp
    GeneratorExp comprehension Yield YieldFrom Compare Call keyword FormattedValue JoinedStr
    Constant Attribute Subscript Starred Name Slice
    """.split()
)
_OPERATORS = (ast.expr_context, ast.boolop, ast.operator, ast.unaryop, ast.cmpop)
# `site` adds the first four, and Python 2 has the others.
_OTHER_BUILT_INS = "help license credits copyright execfile file reload apply".split()
_MAX_LENGTH = 100_000


def is_offline(code: str) -> bool:
    """Return whether code surely cannot use the network, start a program or change a file."""
    # Under another encoding, the interpreter may find code in what is a comment here.
    if len(code) > _MAX_LENGTH or re.search(r"#.*coding[:=]", "\n".join(code.split("\n", 2)[:2])):
        return False
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    excused = {_type_that_is_only_named(node) for node in nodes}
    excused |= {node.func for node in nodes if isinstance(node, ast.Call) and _only_reads(node)}
    return all(node in excused or _is_listed(node) for node in nodes)


def _only_reads(call: ast.Call) -> bool:
    """Return whether a call is `open(path)`, with no mode but one for reading."""
    # On Windows a path can name another machine.
    if not isinstance(call.func, ast.Name) or call.func.id != "open" or os.name == "nt":
        return False
    if len(call.args) > 2 or any(isinstance(each, ast.Starred) for each in call.args):
        return False
    if any(each.arg not in ("mode", "encoding", "errors", "newline") for each in call.keywords):
        return False
    modes = [*call.args[1:], *(each.value for each in call.keywords if each.arg == "mode")]
    return all(isinstance(mode, ast.Constant) and mode.value in ("r", "rb", "rt") for mode in modes)


def _type_that_is_only_named(node: ast.AST) -> ast.AST | None:
    """Return the `type` of `type(x).__name__`. The class itself may be one that opens files."""
    if not isinstance(node, ast.Attribute) or node.attr != "__name__":
        return None
    call = node.value
    if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and len(call.args) == 1:
        is_plain = not isinstance(call.args[0], ast.Starred)
        return call.func if call.func.id == "type" and is_plain else None
    return None


def _is_listed(node: ast.AST) -> bool:
    if isinstance(node, ast.Name):
        return _is_plain_name(node.id)
    if isinstance(node, ast.Attribute):
        return node.attr in ATTRIBUTES and isinstance(node.ctx, ast.Load)
    if isinstance(node, ast.Import):
        return all(each.name in MODULES for each in node.names)
    if isinstance(node, ast.ImportFrom):
        is_listed = node.module in MODULES and not node.level
        return is_listed and all(each.name in ATTRIBUTES for each in node.names)
    return isinstance(node, _OPERATORS) or type(node).__name__ in _SYNTAX


def _is_plain_name(name: str) -> bool:
    """Return whether a name is a listed built-in, an exception, or else the code's own."""
    if name in BUILT_INS or name == "_":
        return True
    if name.startswith("__") or name in _OTHER_BUILT_INS:
        return False
    built_in = getattr(builtins, name, Exception)
    return isinstance(built_in, type) and issubclass(built_in, BaseException)
