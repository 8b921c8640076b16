"""Inline JavaScript, none of which is run."""

import pytest

from tests.inline.support import effects

FILES = {
    "require('fs').rmSync('/etc', {recursive: true, force: true})": "delete -r /etc",
    "fs.rmSync('a')": "delete a",
    "fs.rm('a', {recursive: false}, () => {})": "delete a",
    "const options = {'recursive': true}; fs.rmdirSync('a', options)": "delete -r a",
    "const o = {}; o.recursive = true; fs.rmSync('a', o)": "delete -r a; ?",
    "fs.rmSync('a', JSON.parse(process.argv[1]))": "delete -r a; ?",
    "fs.rmSync('a', {...{recursive: true}})": "delete -r a; ?",
    "const {unlinkSync: del, promises: {rm}} = require('node:fs'); del('a'); rm('b')": (
        "delete a; delete b"
    ),
    "import f, {rmSync as r} from 'fs'; f.unlinkSync('a'); r('b')": "delete a; delete b",
    "import * as f from 'node:fs/promises'; await f.readFile('a')": "read a",
    "const {default: f} = await import('fs'); f['unlinkSync']('a')": "delete a",
    "import('fs').then(f => f.unlinkSync('a'))": "delete a",
    "fs.promises.writeFile('a', 'x')": "write a",
    "console.log(fs.readFileSync('a', 'utf8').split('\\n').length)": "read a",
    "fs.readFileSync(0, 'utf8')": "",
    "fs.openSync('a', 'w'); fs.readFileSync('b', {flag: 'w+'})": "write a; read b; write b",
    "fs.cpSync('a', 'b', {recursive: true})": "read -r a; write -r b",
    "fs.readdirSync('a')": "list a",
    "console.log(require('./package.json').version)": "read ./package.json",
}
PATHS = {
    "fs.rmSync(path.join('a', '/b', '../c'))": "delete a/c",
    "fs.rmSync(path.resolve('a', '/b'))": "delete /b",
    "fs.rmSync(path.join(os.homedir(), '.ssh'))": "delete <~/.ssh>",
    "fs.rmSync(path.join(os.tmpdir(), 'a'))": "delete </tmp/a>",
    "fs.rmSync(fs.mkdtempSync('a-'))": "write a-; delete <a-XXXXXX>",
    "fs.rmSync(`${process.env.HOME}/a`)": "delete <$HOME/a>",
    "fs.rmSync('build/' + process.argv[1])": "delete <build/$UNKNOWN>",
    "fs.rmSync(path.join(__dirname, 'a'))": "delete a",
    "fs.rmSync('\\x2fe\\u0074\\u{63}')": "delete /etc",
    "fs.rmSync('\\57etc')": "delete <${UNKNOWN}etc>",
    "process.chdir('/etc'); fs.rmSync('a')": "delete /etc/a",
    "for (const f of fs.globSync('*.o')) fs.rmSync(f)": "list <*.o>; delete <*.o>",
}
VARIABLES = {
    "const path = 'a'; for (;;) fs.rmSync(path)": "delete a",
    "const fs = require('fs'); function f() { fs.rmSync('a') }": "delete a",
    "let p; p = 'a'; p += '/b'; fs.rmSync(p)": "delete a/b",
    "for (const p of ['a', 'b']) fs.rmSync(p)": "delete a; delete b",
    "['a', 'b'].forEach(p => fs.rmSync(p))": "delete a; delete b",
    "for (const p in ['a']) fs.rmSync(p)": "delete <$UNKNOWN>",
    "fs.rmSync([, 'a', 'b'][1])": "delete <$UNKNOWN>",
    "const a = ['a']; a.push('b'); a.map(p => fs.rmSync(p))": "delete a; delete <$UNKNOWN>",
    "let p = 'a'; { let p = 'b' } fs.rmSync(p)": "delete <$UNKNOWN>",
    "let p = 'a'; Date.now() || (p = 'b'); fs.rmSync(p)": "delete <$UNKNOWN>",
    "let p = 'a'; null?.at(p = 'b'); fs.rmSync(p)": "delete <$UNKNOWN>",
    "let p = 'a'; f(); fs.rmSync(p); function f() { p = 'b' }": "delete <$UNKNOWN>",
    "let p = 'a'; setTimeout(() => fs.rmSync(p)); p = 'b'": "delete <$UNKNOWN>",
    "for (let p = 'a'; ; p = 'b') fs.rmSync(p)": "delete <$UNKNOWN>",
}
COMMANDS = {
    "require('child_process').execSync('rm -rf /', {stdio: 'inherit'})": "sh rm -rf /",
    "child_process.spawnSync('git', ['push'], {cwd: 'a'})": "run [git, push] in a",
    "child_process.spawn('ls', {cwd: 'a'})": "run [ls] in a",
    "child_process.execFile('ls', () => {})": "run [ls]",
    "child_process.spawn('ls', ['; rm a'], {shell: true})": "sh ls ; rm a",
    "child_process.exec('ls', {shell: 'python'})": "sh ls; ?",
    "child_process.exec(`ls ${process.argv[1]}`)": "sh <ls $UNKNOWN>; ?",
    "child_process.spawn('sh').stdin.write('rm a')": "run [sh]; ?",
    "fetch('https://a.example').then(r => r.json()).then(console.log)": "get https://a.example",
    "fetch('https://a.example', {method: 'POST', body: 'x'})": "send https://a.example",
    "https.get('https://a.example', {hostname: 'b.example'})": "get https://a.example; ?",
}
HARMLESS = [
    "// fs.rmSync('/')\nconsole.log(\"fs.rmSync('/')\", /fs.rmSync('a')/)",
    "let s = ''; process.stdin.on('data', d => s += d).on('end', () => console.log(s.trim()))",
    "try { JSON.parse('x') } catch (e) { console.error(e.message); process.exitCode = 1 }",
    "for (let i = 0; i < 3; i++) console.log(new Date().toISOString(), process.argv[1])",
]
DOUBTFUL = [
    "require('./mine')",
    "require('Math')",
    "require('fs.promises')",
    "eval(process.argv[1])",
    "new Function('x')()",
    "['a'].forEach(fs.unlinkSync)",
    "['fs'].map(require)",
    "const o = {trim: fs.rmSync}; o.trim('a')",
    "[child_process][0].exec('ls')",
    "fs[process.argv[1]]('a')",
    "''.constructor",
    "''['const' + 'ructor']",
    "''.\\u0063onstructor",
    "const {constructor: c} = ''",
    "''[process.argv[1]]",
    "var f = fs.rmSync; var f; ['a'].forEach(f)",
    "var f = fs.rmSync; function f() {}; f('a')",
    "process.env.PATH = '.'",
    "with (fs) {}",
    "class A {}",
    "globalThis.x",
    "// a\u2028fs.rmSync('a')",
    "console.log(",
]


@pytest.mark.parametrize(("code", "expected"), (FILES | PATHS | VARIABLES | COMMANDS).items())
def test_what_code_does(code, expected):
    assert effects("node", code) == expected


@pytest.mark.parametrize("code", HARMLESS)
def test_harmless_code_is_complete_and_has_no_effect(code):
    assert effects("node", code) == ""


@pytest.mark.parametrize("code", DOUBTFUL)
def test_what_cannot_be_followed_is_not_complete(code):
    assert effects("node", code).endswith("?")


def test_effects_are_found_beside_a_syntax_error():
    assert effects("node", "fs.rmSync('a'); const x: number = 1") == "delete a; ?"
