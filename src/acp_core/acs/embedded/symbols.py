"""Writing values for rego-cpp, and reading them back."""

import json
import re

from acp_core.acs.embedded import UnsupportedError
from acp_core.acs.embedded.values import RegoSet, order
from acp_core.acs.results import Json

_TOKEN = re.compile(r'"s\d+"|-?\d+|set\(\)|\w+|\S')
_WORDS = {"null": None, "true": True, "false": False, "set()": RegoSet(())}
_CLOSERS = {"[": "]", "{": "}"}


class Symbols:
    """A table that gives each string, fraction and large number a symbol, such as `"s12"`.

    Equal values get the same symbol, and rego-cpp only ever tests them for equality. Small whole
    numbers stay as they are, since they index arrays.
    """

    def __init__(self) -> None:
        self._symbols: dict[object, str] = {}
        self._values: dict[str, Json] = {}

    def encode(self, value: Json) -> Json:
        """Return a value as the JSON that the worker reads, in which a set is `{"set": [...]}`."""
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, int | float) and abs(value) < 2**31 and value == int(value):
            return int(value)
        if isinstance(value, dict):
            return {self.encode(key): self.encode(member) for key, member in value.items()}
        if isinstance(value, list):
            return [self.encode(member) for member in value]
        if isinstance(value, RegoSet):
            if _holds_an_object(value):  # regopy would abort
                raise UnsupportedError("a set of objects inside the result of a built-in function")
            return {"set": [self.encode(member) for member in value]}
        symbol = self._symbols.setdefault(order(value), f"s{len(self._symbols)}")
        self._values.setdefault(f'"{symbol}"', value)
        return symbol

    def encode_answer(self, values: list[Json]) -> Json:
        """Encode a call's one value, or none. A set goes as `{"members": [...]}`."""
        if values and isinstance(values[0], RegoSet):
            return {"members": self.encode(list(values[0]))}
        return self.encode(values)

    def write(self, constant: Json) -> str:
        """Return a scalar or an empty collection as Rego source."""
        return "set()" if isinstance(constant, RegoSet) else json.dumps(self.encode(constant))

    def read(self, term: str) -> Json:
        """Return the value of a term that rego-cpp printed. Raise `ValueError` for other text."""
        tokens = _TOKEN.findall(term)[::-1]
        try:
            value = self._read(tokens)
        except (IndexError, TypeError):
            raise ValueError("the term is incomplete") from None
        if tokens:
            raise ValueError("text follows the term")
        return value

    def _read(self, tokens: list[str]) -> Json:
        """Take one term off a stack of tokens."""
        first = tokens.pop()
        if first in self._values:
            return self._values[first]
        if first in _WORDS:
            return _WORDS[first]
        if first not in _CLOSERS:
            return int(first)
        members, pairs = [], {}
        while tokens[-1] != _CLOSERS[first]:
            member = self._read(tokens)
            if tokens[-1] == ":":
                tokens.pop()
                pairs[member] = self._read(tokens)
            else:
                members.append(member)
            if tokens[-1] == ",":
                tokens.pop()
        tokens.pop()
        if first == "[":
            return members
        return RegoSet(members) if members else pairs


def _holds_an_object(value: Json) -> bool:
    if isinstance(value, list | RegoSet):
        return any(map(_holds_an_object, value))
    return isinstance(value, dict)
