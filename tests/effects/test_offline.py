"""Inline code that could not be read in full, but that provably stays on this machine."""

import builtins
import importlib
import io
import shlex
import types

import pytest

from acp_core.inline.offline import ATTRIBUTES, BUILT_INS, MODULES
from tests.effects.test_destinations import analyse

# The reader does not know `functools`, so code that starts with this is opaque.
START = "import functools, json, sys\n"


def marks(project, line):
    return [gap.is_offline for gap in analyse(project.root, line).gaps if gap.kind == "code"]


@pytest.mark.parametrize(
    "code",
    [
        "print(functools.reduce(lambda a, b: a + b, json.load(sys.stdin)))",
        "with open('a.json', encoding='utf-8') as f: print(type(json.load(f)).__name__)",
        "try: print([k for k in sys.argv if 'curl' in k])\nexcept ValueError as e: print(e)",
    ],
)
def test_code_that_only_computes_is_offline(shared_project, code):
    line = f"python3 -c {shlex.quote(START + code)}"
    assert marks(shared_project, line) == [True]
    assert not analyse(shared_project.root, line).connections


@pytest.mark.parametrize(
    "code",
    [
        "import socket",
        "from json import codecs",
        "from json import *",
        "from . import json",
        "json.codecs.sys.modules['os']",
        "sys.path.append('a')",
        "sys.stdout = 1",
        "eval('1')",
        "\uff45val('1')",
        "if 0: eval = 1\neval('1')",
        "getattr(sys, 'modules')",
        "().__class__",
        "__builtins__",
        "(x for x in []).gi_frame",
        "help('modules')",
        "breakpoint()",
        "match sys:\n case object(modules=m): pass",
        "class A(metaclass=print): pass",
        "open('a', 'w')",
        "open('a', mode='r' + '+')",
        "open(*['a', 'w'])",
        "open('a', **{'mode': 'w'})",
        "f = open; f('a', 'w')",
        "type(sys.stdout.buffer.raw)('a', 'w')",
        "type(open('a', 'rb', 0))('a', 'w')",
        "type(sys.stdout.buffer)('a', 'w')",
        "print(",
    ],
)
def test_code_with_anything_unlisted_is_not(shared_project, code):
    assert marks(shared_project, f"python3 -c {shlex.quote(START + code)}") == [False]


@pytest.mark.parametrize(
    "line",
    [
        "python3 -c \"import functools; print('$A')\"",
        "python -c \"import heapq; '$A'\"; python -c \"import heapq; '\\$A'\"",
        "python3 - <<'E'\n# coding: utf-7\nimport functools\nE",
        "echo 'import functools' | cat - a | python3",
        "node -e 'print(functools)'",
    ],
)
def test_code_that_may_differ_from_its_text_is_not(shared_project, line):
    assert marks(shared_project, line) == [False]


def test_no_listed_attribute_leads_to_another_module_or_to_the_interpreter():
    waiting = [*map(importlib.import_module, MODULES), *(getattr(builtins, n) for n in BUILT_INS)]
    for _ in range(3):
        waiting += [getattr(o, name) for o in waiting for name in ATTRIBUTES if hasattr(o, name)]
        waiting = list({id(each): each for each in waiting}.values())
    assert {each.__name__ for each in waiting if isinstance(each, types.ModuleType)} == MODULES
    for each in waiting:
        assert not any(each is other for other in (eval, exec, compile, getattr, open, io.FileIO))
