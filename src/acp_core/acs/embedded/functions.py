"""The allowlist of built-in functions and operators. Tests compare each of them with OPA's."""

import json
import math
import operator
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from acp_core.acs.embedded import PolicyError, UnsupportedError, text
from acp_core.acs.embedded.values import LARGEST_EXACT, TYPES, RegoSet, from_json, order, type_name
from acp_core.acs.results import Json

_MAX_RANGE = 10_000
_ROUNDED = "arithmetic that may be rounded, such as 1 / 3 or 0.1 + 0.2"


class Function(NamedTuple):
    """A built-in function, with the types that each of its arguments may have."""

    run: Callable[..., Json]
    types: tuple[tuple[str, ...], ...]


class _UndefinedError(Exception):
    """OPA's function fails on these arguments, which makes the call undefined."""


def call(name: str, arguments: list[Json]) -> list[Json]:
    """Return a list of the call's one value, or an empty list if the call is undefined."""
    function = FUNCTIONS[name]
    try:
        for argument, types in zip(arguments, function.types, strict=True):
            _require(type_name(argument) in types)
        return [function.run(*arguments)]
    except _UndefinedError:
        return []


def _require(condition: object) -> None:
    if not condition:
        raise _UndefinedError


def _all_of(kind: str, members: Iterable[Json]) -> list[Json]:
    _require(all(type_name(member) == kind for member in members))
    return list(members)


def _whole(number: float) -> int:
    if isinstance(number, float) or abs(number) >= LARGEST_EXACT:
        raise UnsupportedError("a fraction or a very large number as a count or a position")
    return number


# Numbers


def _exact(number: float) -> float:
    """Return a number if no step of arithmetic on it is rounded. OPA rounds to more digits."""
    if isinstance(number, int) and abs(number) < LARGEST_EXACT:
        return number
    if abs(number) < 2**16 and (number * 1024).is_integer():
        return number
    raise UnsupportedError(_ROUNDED)


def _arithmetic(operation: Callable[[Json, Json], Json], left: float, right: float) -> float:
    result = operation(Fraction(_exact(left)), Fraction(_exact(right)))
    if float(result) != result:
        raise UnsupportedError(_ROUNDED)
    return _exact(int(result) if result.denominator == 1 else float(result))


def _sum(members: Iterable[Json]) -> float:
    total: float = 0
    for number in _all_of("number", members):
        total = _arithmetic(operator.add, total, number)
    return total


def _minus(left: Json, right: Json) -> Json:
    _require(type_name(left) == type_name(right))
    if isinstance(left, RegoSet):
        return RegoSet(member for member in left if member not in right)
    return _arithmetic(operator.sub, left, right)


def _divide(left: float, right: float) -> float:
    _require(right)
    return _arithmetic(operator.truediv, left, right)


def _remainder(left: float, right: float) -> int:
    _require(_whole(right))
    return int(math.fmod(_whole(left), right))


def _rounded(method: Callable[[float], int], number: float) -> int:
    if abs(number) >= LARGEST_EXACT:
        raise UnsupportedError("rounding a very large number")
    return method(number)


def _nearest(number: float) -> int:
    """Round, with a half going away from zero."""
    fraction, whole = math.modf(number)
    return int(whole) + int(fraction * 2)


def _to_number(value: Json) -> Json:
    if not isinstance(value, str):
        return value if type_name(value) == "number" else int(bool(value))
    _require(any(map(str.isdigit, value)))
    if _is_json(value) and value == value.strip() and type_name(from_json(value)) == "number":
        return from_json(value)
    raise UnsupportedError("to_number of digits that are not a number in JSON")


def _range(first: float, last: float) -> list[int]:
    first, last = _whole(first), _whole(last)
    if abs(last - first) > _MAX_RANGE:
        raise UnsupportedError(f"a range of more than {_MAX_RANGE:,} numbers")
    step = 1 if first <= last else -1
    return list(range(first, last + step, step))


# Collections


def _compare(relation: Callable[[Json, Json], bool], left: Json, right: Json) -> bool:
    return relation(order(left), order(right))


def _extreme(choose: Callable[..., Json], members: Iterable[Json]) -> Json:
    _require(members)
    if isinstance(members, RegoSet) and None in members:  # OPA's min skips it
        raise UnsupportedError("min or max of a set that holds null")
    return choose(members, key=order)


def _intersection(sets: Iterable[RegoSet]) -> RegoSet:
    first, *others = _all_of("set", sets) or [RegoSet(())]
    return RegoSet(member for member in first if all(member in other for other in others))


def _union(sets: Iterable[RegoSet]) -> RegoSet:
    return RegoSet(member for each in _all_of("set", sets) for member in each)


def _pairs(collection: Json) -> list[list[Json]]:
    """Return the `[key, value]` pairs of a collection, in the order in which OPA iterates."""
    if isinstance(collection, dict):
        return [[key, collection[key]] for key in sorted(collection)]
    if isinstance(collection, RegoSet):
        return [[member, member] for member in collection]
    return list(map(list, enumerate(collection))) if isinstance(collection, list) else []


def _walk(value: Json, path: list[Json]) -> Iterator[list[Json]]:
    yield [path, value]
    for key, member in _pairs(value):
        yield from _walk(member, [*path, key])


def _object(pairs: Iterable[list[Json]]) -> dict[str, Json]:
    members: dict[str, Json] = {}
    for key, value in pairs:
        if not isinstance(key, str):
            raise UnsupportedError("an object with a key that is not a string")
        if order(members.setdefault(key, value)) != order(value):
            raise PolicyError("an object has conflicting values for one key")
    return members


def _array_of(array: list[Json], length: int) -> list[Json]:
    _require(len(array) == length)
    return array


def _get(value: Json, key: Json, default: Json) -> Json:
    for step in key if isinstance(key, list) else [key]:
        found = [member for each, member in _pairs(value) if order(each) == order(step)]
        if not found:
            return default
        value = found[0]
    return value


def _with_keys(wanted: bool, members: dict[str, Json], keys: Json) -> dict[str, Json]:
    named = RegoSet(keys)
    return {key: value for key, value in members.items() if (key in named) == wanted}


def _merged(left: Json, right: Json) -> Json:
    if not (isinstance(left, dict) and isinstance(right, dict)):
        return right
    return left | {key: _merged(left.get(key), value) for key, value in right.items()}


# Strings


def _index_of(string: str, part: str) -> int:
    _require(part)
    return string.find(part)


def _replace(string: str, old: str, new: str) -> str:
    if not old:  # OPA then splits characters into bytes
        raise UnsupportedError("replacing the empty string")
    return string.replace(old, new)


def _substring(string: str, start: float, length: float) -> str:
    start, length = _whole(start), _whole(length)
    _require(start >= 0)
    return string[start:] if length < 0 else string[start : start + length]


def _any_match(test: Callable[[str, str], bool], strings: Json, parts: Json) -> bool:
    strings = [strings] if isinstance(strings, str) else _all_of("string", strings)
    parts = [parts] if isinstance(parts, str) else _all_of("string", parts)
    return any(test(string, part) for string in strings for part in parts)


def _is_json(value: Json) -> bool:
    if not isinstance(value, str):
        return False
    try:
        from_json(value)
    except ValueError:
        return False
    return True


def _unmarshal(string: str) -> Json:
    try:
        return from_json(string)
    except ValueError as error:
        # OPA ignores whatever follows a value, if that starts with null.
        if isinstance(error, json.JSONDecodeError) and string.startswith("null", error.pos):
            raise UnsupportedError("JSON with a stray null") from None
        raise _UndefinedError from None


def _is_type(name: str, value: Json) -> bool:
    return type_name(value) == name


_ANY = TYPES
_STRING, _NUMBER, _ARRAY, _OBJECT, _SET = (
    (name,) for name in ("string", "number", "array", "object", "set")
)
_LIST = _ARRAY + _SET
_COLLECTION = _LIST + _OBJECT
_STRINGS = _STRING + _LIST

FUNCTIONS = {
    "<": Function(partial(_compare, operator.lt), (_ANY, _ANY)),
    "<=": Function(partial(_compare, operator.le), (_ANY, _ANY)),
    ">": Function(partial(_compare, operator.gt), (_ANY, _ANY)),
    ">=": Function(partial(_compare, operator.ge), (_ANY, _ANY)),
    "+": Function(partial(_arithmetic, operator.add), (_NUMBER, _NUMBER)),
    "-": Function(_minus, (_NUMBER + _SET, _NUMBER + _SET)),
    "*": Function(partial(_arithmetic, operator.mul), (_NUMBER, _NUMBER)),
    "/": Function(_divide, (_NUMBER, _NUMBER)),
    "%": Function(_remainder, (_NUMBER, _NUMBER)),
    "&": Function(lambda *sets: _intersection(sets), (_SET, _SET)),
    "|": Function(lambda *sets: _union(sets), (_SET, _SET)),
    "abs": Function(abs, (_NUMBER,)),
    "ceil": Function(partial(_rounded, math.ceil), (_NUMBER,)),
    "floor": Function(partial(_rounded, math.floor), (_NUMBER,)),
    "round": Function(partial(_rounded, _nearest), (_NUMBER,)),
    "numbers.range": Function(_range, (_NUMBER, _NUMBER)),
    "to_number": Function(_to_number, (("null", "boolean", "number", "string"),)),
    "count": Function(len, (_COLLECTION + _STRING,)),
    "sum": Function(_sum, (_LIST,)),
    "max": Function(partial(_extreme, max), (_LIST,)),
    "min": Function(partial(_extreme, min), (_LIST,)),
    "sort": Function(partial(sorted, key=order), (_LIST,)),
    "intersection": Function(_intersection, (_SET,)),
    "union": Function(_union, (_SET,)),
    "array.concat": Function(operator.add, (_ARRAY, _ARRAY)),
    "array.reverse": Function(lambda array: array[::-1], (_ARRAY,)),
    "array.slice": Function(
        lambda array, start, end: array[max(_whole(start), 0) : max(_whole(end), 0)],
        (_ARRAY, _NUMBER, _NUMBER),
    ),
    "object.filter": Function(partial(_with_keys, True), (_OBJECT, _COLLECTION)),
    "object.get": Function(_get, (_OBJECT, _ANY, _ANY)),
    "object.keys": Function(RegoSet, (_OBJECT,)),
    "object.remove": Function(partial(_with_keys, False), (_OBJECT, _COLLECTION)),
    "object.union": Function(_merged, (_OBJECT, _OBJECT)),
    "concat": Function(lambda glue, parts: glue.join(_all_of("string", parts)), (_STRING, _LIST)),
    "contains": Function(operator.contains, (_STRING, _STRING)),
    "endswith": Function(str.endswith, (_STRING, _STRING)),
    "indexof": Function(_index_of, (_STRING, _STRING)),
    "lower": Function(text.lower, (_STRING,)),
    "replace": Function(_replace, (_STRING, _STRING, _STRING)),
    "split": Function(
        lambda string, mark: string.split(mark) if mark else list(string), (_STRING, _STRING)
    ),
    "sprintf": Function(text.sprintf, (_STRING, _ARRAY)),
    "startswith": Function(str.startswith, (_STRING, _STRING)),
    "strings.any_prefix_match": Function(partial(_any_match, str.startswith), (_STRINGS, _STRINGS)),
    "strings.any_suffix_match": Function(partial(_any_match, str.endswith), (_STRINGS, _STRINGS)),
    "strings.count": Function(str.count, (_STRING, _STRING)),
    "substring": Function(_substring, (_STRING, _NUMBER, _NUMBER)),
    "trim": Function(str.strip, (_STRING, _STRING)),
    "trim_left": Function(str.lstrip, (_STRING, _STRING)),
    "trim_prefix": Function(str.removeprefix, (_STRING, _STRING)),
    "trim_right": Function(str.rstrip, (_STRING, _STRING)),
    "trim_space": Function(lambda string: string.strip(text.SPACES), (_STRING,)),
    "trim_suffix": Function(str.removesuffix, (_STRING, _STRING)),
    "upper": Function(text.upper, (_STRING,)),
    "glob.match": Function(text.glob_match, (_STRING, ("array", "null"), _STRING)),
    "regex.find_n": Function(
        lambda pattern, string, most: text.regex_find_n(pattern, string, _whole(most)),
        (_STRING, _STRING, _NUMBER),
    ),
    "regex.match": Function(text.regex_match, (_STRING, _STRING)),
    "regex.replace": Function(text.regex_replace, (_STRING, _STRING, _STRING)),
    "regex.split": Function(text.regex_split, (_STRING, _STRING)),
    "json.is_valid": Function(_is_json, (_ANY,)),
    "json.marshal": Function(text.marshal, (_ANY,)),
    "json.unmarshal": Function(_unmarshal, (_STRING,)),
    "type_name": Function(type_name, (_ANY,)),
    **{f"is_{name}": Function(partial(_is_type, name), (_ANY,)) for name in TYPES},
    # The translation calls these. No policy can spell their names.
    "<array of>": Function(_array_of, (_ARRAY, _NUMBER)),
    "<collection>": Function(lambda collection: collection, (_COLLECTION,)),
    "<object>": Function(_object, (_LIST,)),
    "<pairs>": Function(_pairs, (_COLLECTION,)),
    "<walk>": Function(lambda value: list(_walk(value, [])), (_ANY,)),
}
