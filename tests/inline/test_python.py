"""Inline Python. Only the last test runs any of it."""

import subprocess
import sys

import pytest

from acp_core.inline import read_code
from acp_core.word import UnknownWord
from tests.inline.support import effects

IMPORTS = "import glob, json, os, shutil, subprocess, sys; from pathlib import Path\n"

FILES = {
    "shutil.rmtree('/etc')": "delete -r /etc",
    "shutil.rmtree(path='/etc', ignore_errors=True)": "delete -r /etc",
    "import shutil as s; s.rmtree('a')": "delete -r a",
    "from shutil import rmtree as wipe; wipe('a')": "delete -r a",
    "from os import path as p; os.remove(p.join('a', 'b'))": "delete a/b",
    "from shutil import *; rmtree('a')": "delete -r a; ?",
    "__import__('os').remove('a')": "delete a",
    "__import__('os.path').remove('a')": "delete a",
    "import importlib; importlib.import_module('os').remove('a')": "delete a",
    "wipe = shutil.rmtree; wipe('a')": "delete -r a",
    "print(open('a').read())": "read a",
    "open('a', 'rb'); open('b', mode='a'); open('c', 'x')": "read a; write b; write c",
    "open('a', 'r+')": "read a; write a",
    "open('a', sys.argv[1])": "read a; write a",
    "with open('a', 'w') as f: json.dump({}, f)": "write a",
    "open(0).read()": "",
    "shutil.copy('a', 'b')": "read a; write b",
    "os.rename('a', 'b')": "read -r a; delete -r a; write -r b",
    "os.listdir(); os.walk('a')": "list .; list -r a",
    "(Path('a') / 'b').write_text('x')": "write a/b",
    "Path('a', '/etc', 'b/').read_bytes()": "read /etc/b",
    "Path('a/b').parent.joinpath('c').unlink()": "delete a/c",
    "Path('a').open('w')": "write a",
    "Path('a').replace('b')": "read -r a; delete -r a; write -r b",
    "Path('a').copy('b', preserve_metadata=True)": "read -r a; write -r b",
    "p = Path('a'); p.write_text(p.read_text().replace('x', 'y'))": "read a; write a",
}
PATHS = {
    "shutil.rmtree(Path.home() / 'a')": "delete -r <~/a>",
    "shutil.rmtree(os.path.expanduser('~/a'))": "delete -r <~/a>",
    "shutil.rmtree(Path('~/a').expanduser())": "delete -r <~/a>",
    "import tempfile; shutil.rmtree(tempfile.mkdtemp(prefix='a'))": "delete -r <$(mktemp -d)>; ?",
    "import tempfile; shutil.rmtree(tempfile.mkdtemp(dir='a'))": "delete -r <$UNKNOWN>; ?",
    "import tempfile; shutil.rmtree(tempfile.mkdtemp('/../a'))": "delete -r <$UNKNOWN>; ?",
    "import tempfile; os.remove(tempfile.gettempdir() + '/a')": "delete </tmp/a>; ?",
    "shutil.rmtree('~/a')": "delete -r ~/a",
    "os.remove(os.environ['HOME'] + '/a')": "delete <$HOME/a>",
    "os.remove(os.getenv('A') + 'b')": "delete <${A}b>",
    "os.remove(os.path.join('a', os.getenv('B')))": "delete <a/$B>",
    "os.remove(os.environ.get('A', '/etc'))": "delete <$UNKNOWN>",
    "shutil.rmtree(sys.argv[1])": "delete -r <$UNKNOWN>",
    "shutil.rmtree(f'build/{sys.argv[1]}x')": "delete -r <build/${UNKNOWN}x>",
    "n = 3; os.remove(f'a{n}')": "delete a3",
    "n = 3; os.remove(f'a{n:02}')": "delete <a$UNKNOWN>",
    "for f in glob.glob('a/*.o'): os.remove(f)": "list <a/*.o>; delete <a/*.o>",
    "[p.unlink() for p in sorted(Path('a').rglob('*.o'))]": "list <a/**/*.o>; delete <a/**/*.o>",
    "os.chdir('/etc'); os.remove('a'); os.remove('/b')": "delete /etc/a; delete /b",
    "p = os.path.abspath('a'); os.chdir('b'); os.remove(p)": "delete a",
    "os.chdir('a')\nwhile input(): os.remove('b')": "delete a/b",
    "if input(): os.chdir('/etc')\nos.remove('a')": "delete <$UNKNOWN/a>",
    "def f(): os.chdir('/etc')\nf(); os.remove('a')": "delete <$UNKNOWN/a>",
    "shutil.rmtree(Path.cwd().parent)": "delete -r ..",
    "shutil.rmtree(os.getcwd() + '.bak')": "delete -r <${UNKNOWN}.bak>",
    "shutil.rmtree(os.path.dirname('a') + '/etc')": "delete -r /etc",
    "shutil.rmtree(str(Path('/et/')) + 'c')": "delete -r /etc",
}
VARIABLES = {
    "p = 'a'; os.remove(p); p = 'b'; os.remove(p)": "delete a; delete b",
    "a, b = 'x', 'y'; os.remove(b)": "delete y",
    "p = 'a'; p += '/b'; os.remove(p)": "delete a/b",
    "for p in ['a', 'b']: os.remove(p)": "delete a; delete b",
    "ps = ['a']; print(len(ps))\nfor p in ps: os.remove(p)": "delete a",
    "ps = ['a']; ps.append('b')\nfor p in ps: os.remove(p)": "delete a; delete <$UNKNOWN>",
    "ps = ['a']\nfor p in ps: os.remove(p); ps[0] = 'b'": "delete a; delete <$UNKNOWN>",
    "p = 'a'\nif input(): p = 'b'\nos.remove(p)": "delete <$UNKNOWN>",
    "p = 'a'\nwhile input(): os.remove(p); p = 'b'": "delete <$UNKNOWN>",
    "try: p = 'a'; int(input()); p = 'b'\nexcept ValueError: os.remove(p)": "delete <$UNKNOWN>",
    "def f(): os.remove(P)\nP = 'a'; f()": "delete a",
    "def f(): os.remove(p)\np = 'a'; f(); p = 'b'; f()": "delete <$UNKNOWN>",
    "def f():\n global p; p = 'b'\np = 'a'; f(); os.remove(p)": "delete <$UNKNOWN>",
    "p = 'a'\ndef f(p): shutil.rmtree(p)\nf('/')": "delete -r <$UNKNOWN>",
    "p = 'a'; g = (os.remove(p) for _ in 'x'); p = 'b'; list(g)": "delete <$UNKNOWN>",
    "p = 'a'; [(p := 'b') for _ in input()]; os.remove(p)": "delete <$UNKNOWN>",
}
COMMANDS = {
    "os.system('rm -rf /')": "sh rm -rf /",
    "subprocess.run('ls | wc', shell=True)": "sh ls | wc",
    "subprocess.run(['git', 'push'], cwd='a', check=True)": "run [git, push] in a",
    "subprocess.run(['ls'], cwd=None, shell=False, stdout=subprocess.PIPE)": "run [ls]",
    "os.chdir('a'); subprocess.call('git push'.split(), cwd='b')": "run [git, push] in a/b",
    "subprocess.run([sys.executable, '-m', 'pip'] + ['list'])": "run [python, -m, pip, list]",
    "subprocess.run(['rm', sys.argv[1], os.getcwd()])": "run [rm, <$UNKNOWN>, .]",
    "os.system(f'cd /; rm -r {os.getcwd()}')": "sh <cd /; rm -r ${UNKNOWN}>; ?",
    "os.system('echo ' + input())": "sh <echo $UNKNOWN>; ?",
    "c = ['git']; c.append('push'); subprocess.run(c)": "run [git, <$UNKNOWN>]; ?",
    "subprocess.run(['git', 'push'], **{})": "run [git, push]; ?",
    "subprocess.run(['sh'], input=b'rm a')": "run [sh]; ?",
    "subprocess.run(['ls'], executable='rm')": "run [ls]; ?",
    "subprocess.Popen(['ls'], -1, 'rm')": "run [ls]; ?",
    "import requests; requests.get('https://a.example').json()": "get https://a.example",
    "import requests; requests.post('https://a.example', json={})": "send https://a.example",
    "from urllib.request import *; urlopen('http://a.example', b'x')": "send http://a.example; ?",
    "import urllib.request as u; u.urlopen(u.Request('http://a', data=b'x'))": "send http://a",
    "import urllib.request; urllib.request.urlopen('file:///a')": "get file:///a; ?",
}
HARMLESS = [
    "# shutil.rmtree('/')\nprint(\"os.system('rm -rf /')\")",
    "d = json.load(sys.stdin); print(d['a'].get('b', '').strip().replace('x', 'y'))",
    "for line in sys.stdin:\n if line.startswith('a'): sys.stdout.write(line)",
    "from datetime import datetime; print(datetime.now().isoformat())",
    "def f(n: int): return [n].copy()\nif __name__ == '__main__': print(sorted(f(1), key=abs))",
    "print('\\d')",  # the parser warns of this escape
]
DOUBTFUL = [
    "import mine",
    "from . import os",
    "eval(input())",
    "getattr(os, 'remove')('a')",
    "list(map(os.remove, ['a']))",
    "[os][0].remove('a')",
    "def f(m): m.remove('a')\nf(os)",
    "def f(): return os\nf().remove('a')",
    "m = []\nif input(): m = os\nm.remove('a')",
    "f = print\nwhile input(): list(map(f, 'a')); f = os.remove",
    "if 0: open = print\nlist(map(open, 'a'))",
    "open = print; del open; list(map(open, 'a'))",
    "sorted('a', key=Path('a').write_text)",
    "sorted('a', key=Path('a').replace)",
    "Path.replace(Path('a'), 'b')",
    "[Path][0].replace(Path('a'), 'b')",
    "[p.replace('b') for p in map(lambda s: Path(s), 'a')]",
    "Path('a').parser.os.remove('a')",
    "json.codecs.sys.modules['os'].remove('a')",
    "print.__self__",
    "(x for x in '').gi_frame",
    "os.environ['PATH'] = '.'",
    "os.path.join = print",
    "class A: pass",
    "@print\ndef f(): pass",
    "print($x)",
    "print('\0')",
]


@pytest.mark.parametrize(("code", "expected"), (FILES | PATHS | VARIABLES | COMMANDS).items())
def test_what_code_does(code, expected):
    assert effects("python", IMPORTS + code) == expected


@pytest.mark.parametrize("code", HARMLESS)
def test_harmless_code_is_complete_and_has_no_effect(code):
    assert effects("python", IMPORTS + code) == ""


@pytest.mark.parametrize("code", DOUBTFUL)
def test_what_cannot_be_followed_is_not_complete(code):
    assert effects("python", IMPORTS + code).endswith("?")


def test_effects_are_found_beside_what_cannot_be_followed():
    code = "import mine, shutil\nclass A:\n def f(self): mine.go(shutil.rmtree('a'))"
    assert effects("python", code) == "delete -r a; ?"


def test_indented_code():
    assert effects("python", "  import os\n  os.remove('a')") == "delete a"


def test_a_script_in_another_encoding_may_hold_other_code():
    assert effects("python", "# coding: utf-8\nprint(1)") == ""
    assert effects("python", "# coding: utf-7\n# +AAo-print(1)") == "?"


def test_code_that_the_shell_has_yet_to_expand():
    code = "open('$f'); open('b')"
    assert effects("python", code) == "read $f; read b"
    assert effects("python", UnknownWord(code)) == "read <$f>; read b; ?"


@pytest.mark.parametrize(
    "code",
    [
        "for name in ('a', 'd/b'): os.remove(name)",
        "os.chdir('d'); Path('b').unlink(); open('../new', 'w').close()",
        "p = Path('d/b').parent / 'new'; p.write_text('x'); os.chdir('d'); os.unlink('../a')",
        "p = os.path.abspath('a'); os.chdir('d'); shutil.copy(p, os.path.join('.', 'new'))",
        "os.rename(os.path.dirname('a') + 'a', os.path.normpath('d/x/../ne/') + 'w')",
        "name = 'a'; name += '.bak'; Path('a').replace(f'{Path.cwd()}/d/{name}')",
    ],
)
def test_the_real_python_changes_the_same_files(tmp_path, code):
    (tmp_path / "d").mkdir()
    before = {tmp_path / "a", tmp_path / "d/b"}
    for file in before:
        file.touch()
    subprocess.run([sys.executable, "-I", "-c", IMPORTS + code], cwd=tmp_path, check=True)
    after = {file for file in tmp_path.rglob("*") if file.is_file()}
    real = {("delete", file) for file in before - after} | {("write", f) for f in after - before}
    files = read_code("python", IMPORTS + code).files
    assert {(use, (tmp_path / path).resolve()) for use, path, _ in files if use != "read"} == real
