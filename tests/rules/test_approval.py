"""Approve rules and the read-only pack, in real repositories. Only approved commands are run."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from acp_adapters import samples
from acp_adapters.registry import ADAPTERS
from acp_core.judges import JudgeError, LoadOptions
from acp_core.judges.spec import parse_spec
from acp_core.policy import pause
from acp_core.policy.judge import Policy
from acp_core.policy.state import Store
from acp_core.rules.judge import Rules
from tests.rules.conftest import rule

PACK = "[packs]\nread-only = true\n"


class Place:
    """A home folder with a repository, a data folder and a folder outside the project."""

    def __init__(self, home):
        self.home, self.root, self.data = home, home / "project", home / "data"
        for name in ("src/a.py", "src/b.py", "docs/x.md", "README.md", "../outside/notes.txt"):
            self.write(name, "one\ntwo\n")
        self.write("package.json", '{"name": "x"}')
        self.write("../.gitconfig", "[user]\nname = A\nemail = a@example.com\n")
        self.write("../data/policy.toml", PACK)
        self.git("init", "-q", "-b", "main")
        self.commit()
        self.write("src/a.py", "one\ntwo\nthree\n")
        self.commit()
        self.write("app/.env", "A=1\n")
        self.write("links/plain.txt", "text\n")
        (self.root / "links/out").symlink_to(home / "outside")
        (self.root / "links/file").symlink_to(home / "outside/notes.txt")
        (self.root / "links/hidden").symlink_to("../app/.env")
        (self.root / "links/in").symlink_to("../src")
        self.write("odd/-o", "")

    def write(self, name, text):
        file = Path(os.path.normpath(self.root / name))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def git(self, *words):
        done = subprocess.run(["git", *words], cwd=self.root, check=True, capture_output=True)
        return done.stdout.decode().strip()

    def commit(self, path="."):
        self.git("add", path)
        self.git("commit", "-qm", "Change")

    def rules(self, *texts, settings=""):
        self.write("../data/policy.toml", settings)
        self.write("../data/rules.d/own.toml", "".join(texts))

    def payload(self, call, cwd=None, agent="claude"):
        tool, given = ("Bash", {"command": call}) if isinstance(call, str) else call
        sample = samples.sample(agent, samples.Action("shell", "a"), str(cwd or self.root), "s")
        return {**sample.stdin, "tool_name": tool, "tool_input": given}

    def approves(self, call, judge="policy", cwd=None, may_approve=True, agent="claude"):
        options = LoadOptions(home=str(self.data), may_approve=may_approve)
        if judge == "policy":
            loaded = Policy(parse_spec("policy"), options, lambda manifest: [])
        else:
            path = self.data / "rules.d" if judge == "rules" else judge
            loaded = Rules(parse_spec(f"rules:{path}"), options)
        event = ADAPTERS[agent].parse(self.payload(call, cwd, agent))
        return any(verdict.approve for verdict in list(loaded.answers(event)))

    def acp(self, *words):
        argv = [Path(sys.executable).with_name("acp"), *words]
        return subprocess.run(argv, cwd=self.root, capture_output=True, text=True)


@pytest.fixture
def place(tmp_path, monkeypatch):
    home = tmp_path.resolve()
    for name in list(os.environ):
        if name.startswith(("GIT_", "XDG_")) or name.lower().endswith(("_proxy", "_project_dir")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("ACP_HOME", str(home / "data"))
    return Place(home)


def approve(conditions, name="ok"):
    return rule(conditions, name, "approve")


def lines(text):
    return [line.replace("↵", "\n") for line in text.strip().splitlines()]


READS = lines(r"""
grep -n -- --one README.md
git grep -e --one -- src
git log --grep=--one -S--two
ls
ls -la src docs 2>/dev/null
ls -R
cat README.md missing.txt
cat src/*.py | wc -l
cat links/in/a.py
head -5 src/a.py; tail -n +2 src/a.py
cd src && cat ../README.md
grep -rn "one\|two$" src --include=*.py | sort -u | uniq -c
grep -A 2 -e one src/a.py 2>&1 || true
rg -n one src
sed -n '1,2p;$p' src/a.py
sed -E 's/[a-z]+\/x/y/g' src/a.py
awk -F: '{print $1}' src/a.py
find . -name '*.py' -not -path './.git/*' \( -type f -o -type l \)
jq -r .name package.json
# a comment↵pwd↵echo "a; b" 'c $d'
printf '%s\n' a
diff src/a.py src/b.py
test -f README.md && date +%F
git status -sb
git -C src --no-pager log --oneline -5
git log -p --format='%h %s' -- src
git log -p --follow src/a.py
git diff
git diff HEAD~1..HEAD -- src ':!docs'
git diff --stat main...HEAD
git diff HEAD~9
git show HEAD
git show HEAD:src/a.py | head -1
git grep -n one -- src
git blame -L 1,2 src/a.py
git branch -vv
git branch --list 'fix*'
git tag
git remote -v
git stash list
git rev-parse --abbrev-ref @{u}
""")
OTHERS = lines(r"""
find -- . -delete
find -- src -fprint out
find -- src -exec touch out \;
find -- -L links
git log -n -L1,1:app/.env 5
git log --grep -q --grep --output=out
git log --author --source --author -p
git log -in --output=out
git log -p --grep -- src
git rev-list -n --output=out HEAD
git blame -L --contents=../outside/notes.txt README.md
ls; rm a
ls & ls
ls &
ls > a
ls >> /dev/null/../../a
ls >/dev/nullx
ls &>/dev/null rm a
ls 2>&1a
ls >&a
cat < /dev/tcp/example.invalid/80
cat <(ls)
cat <<E↵a↵E
(ls)
ls() { rm a; }; ls
alias ls=rm; ls a
ls $(pwd)
ls `pwd`
echo $SECRET
echo "${SECRET}"
echo "$[1]"
echo $'a'
echo /etc/*
A=1 ls
A=1; ls
export A=1; ls
env
printenv
env ls
sudo ls
bash -c ls
./ls
/bin/ls
LS
ll
'git log'
git 'stash list'
ls | xargs cat
less README.md
ls ~
ls ..
ls /
ls --unknown
ls -L links
ls links/out/
cat app/{.env,a}
cat app/.en[v]
cat app/.en?
cat app/.e*
cat app/.*
cat **/x
cat app/.env
wc app/.env
cat links/file
cat links/hidden
cat links/*
cat links/out/../outside/notes.txt
cat /proc/self/cwd/README.md
head README.md -n /etc/passwd
cd
cd -
cd .. && ls
cd links/out && ls
cd links/in && cd .. && ls
cd src; cat ../README.md
true || cd src && cat ../README.md
cd src | true && cat ../README.md
cd odd && sort *
grep -r A .
grep -r A
grep -r A app
grep -R A links
grep -d recurse A app
grep -f README.md src/a.py
grep -e one /etc/passwd
grep src/* README.md
diff app src
rg A
rg --files /etc
rg --pre sh one src
rg -z one src
rg -L one src
rg --hostname-bin=x one src
sed -i s/a/b/ README.md
sed -ni p README.md
sed -n 'w a' README.md
sed 's/a/b/w a' README.md
sed 's/a/b/e' README.md
sed '1e id' README.md
sed '1r /etc/passwd' README.md
sed 's/[/]/p;/w a/' README.md
sed -f a README.md
sed 'w a' -e p
sed -e p -e 'w a' README.md
awk 'BEGIN{system("id")}'
awk '{print > "a"}' README.md
awk '{print | "sh"}' README.md
awk '{getline a < "/etc/passwd"}'
find . -delete
find . -exec ls {} +
find . -fprint a
find -L .
find / -name a
sort -o a README.md
sort -ro a README.md
sort --out=a README.md
sort --compress-program=sh README.md
tail -f README.md
tail +1f README.md
uniq README.md a
tree -o a
file -C
date -s now
date 01010000
printf -v PATH a
printf %n PATH
jq env package.json
jq '$ENV.A' package.json
jq --rawfile a /etc/passwd . package.json
git -c core.pager=sh log
git -C .. status
git -C .git log
git --git-dir=a log
git --exec-path=. log
git -p log
git log --output=a
git log --outp=a
git log --format=%GK
git log --show-signature
git log --help
git diff --ext-diff
git diff --textconv
git diff --no-index app src
git diff /etc/passwd README.md
git grep -O one
git grep --untracked A
git grep one HEAD
git diff *.m?
git show HEAD:.env
git show :0:.env
git show HEAD^{tree}
git blame --contents /etc/passwd README.md
git status -v
git branch new
git branch -D main
git branch --sort=refname new
git tag v1
git stash
git stash drop
git remote add a b
git remote show origin
git config a.b c
git st
git fetch
curl https://example.invalid
""")


def test_the_pack_approves_reads(place):
    assert [line for line in READS if not place.approves(line)] == []


def test_the_pack_approves_nothing_else(place):
    assert [line for line in OTHERS if place.approves(line)] == []


def test_only_reads_needs_no_help_from_the_policys_other_rules(place):
    place.rules(approve("only_reads = true"), approve("only_reads = true", "again"))
    assert [line for line in OTHERS if place.approves(line, "rules")] == []
    assert place.approves("ls", "rules")


def test_the_approved_commands_change_nothing_and_show_nothing_sensitive(place):
    def state():
        files = (each for each in place.home.rglob("*") if each.is_file())
        return {each: each.read_bytes() for each in files if each.name != "index"}

    before = state()
    for line in READS:
        done = subprocess.run(["bash", "-c", line], cwd=place.root, capture_output=True, input=b"")
        assert b"A=1" not in done.stdout, line
    assert state() == before


@pytest.mark.parametrize(
    ("tool", "given", "expected"),
    [
        ("Read", {"file_path": "src/a.py", "limit": 5}, True),
        ("Read", {"file_path": "src/a.py", "allow_large": True}, True),
        ("Read", {"file_path": "links/file"}, False),
        ("Read", {"file_path": "links/hidden"}, False),
        ("Read", {"file_path": "~/outside/notes.txt"}, False),
        ("Read", {"file_path": "src/a.py", "encoding": "x"}, False),
        ("Grep", {"pattern": "a", "path": "src", "glob": "*.{py,md}", "-n": True}, True),
        ("Grep", {"pattern": "a"}, False),
        ("Grep", {"pattern": "a", "path": "app"}, False),
        ("Glob", {"pattern": "**/*.py", "path": "src"}, True),
        ("Glob", {"pattern": "*", "path": "src", "hidden": True}, True),
        ("Glob", {"pattern": "../../*", "path": "src"}, False),
        ("Glob", {"pattern": "{/etc,a}/*", "path": "src"}, False),
        ("Glob", {"pattern": "*/*", "path": "links"}, False),
        ("Write", {"file_path": "a", "content": ""}, False),
        ("Bash", {"command": "ls", "description": "List", "run_in_background": False}, True),
        ("Bash", {"command": "ls", "dangerouslyDisableSandbox": True}, False),
        ("Bash", {"command": "ls", "env": {"A": "1"}}, False),
        ("Bash", {"command": "ls", "workdir": "/etc"}, False),
        ("PowerShell", {"command": "ls"}, False),
        ("mcp__a__read", {"command": "ls"}, False),
    ],
)
def test_tools(place, tool, given, expected):
    assert place.approves((tool, given)) is expected


@pytest.mark.parametrize(("path", "expected"), [("src", True), ("links/out", False), ("..", False)])
def test_qwen_codes_listing(place, path, expected):
    call = ("list_directory", {"path": str(place.root / path), "ignore": ["*.pyc"]})
    assert place.approves(call, agent="qwen") is expected


@pytest.mark.parametrize("scope", ["--local", "--global"])
@pytest.mark.parametrize(
    "key", ["core.fsmonitor", "core.pager", "diff.external", "diff.a.textconv", "filter.a.clean"]
)
def test_a_git_setting_that_names_a_program(place, scope, key):
    place.git("config", scope, key, f"touch {place.home}/ran")
    assert not place.approves("git status")
    assert not place.approves("git diff")
    assert place.approves("ls")
    assert not (place.home / "ran").exists()


def test_a_setting_behind_a_conditional_include(place):
    place.write("../more", "[core]\nfsmonitor = x\n")
    place.git("config", "--global", "includeIf.onbranch:main.path", "~/more")
    assert not place.approves("git status")


def test_a_hook_that_git_status_runs(place):
    place.write(".git/hooks/post-index-change", "")
    assert not place.approves("git status")


def test_nested_repositories(place):
    place.git("clone", "-q", ".", "inner")
    place.git("clone", "-q", "--bare", ".", "bare")
    assert not place.approves("git -C inner status")
    assert not place.approves("cd bare && git log")
    place.commit("inner")
    assert place.approves("git status")
    place.git("-C", "inner", "config", "core.fsmonitor", "x")
    assert not place.approves("git status")


def test_a_git_folder_that_is_another_repositorys(place):
    place.git("worktree", "add", "-q", "../tree")
    assert place.approves("git log -p", cwd=place.home / "tree")
    place.write("../forged/.git", f"gitdir: {place.root}/.git\n")
    assert not place.approves("git log -p", cwd=place.home / "forged")


def test_a_submodule(place):
    place.git("clone", "-q", ".", "../library")
    place.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../library", "lib")
    assert place.approves("git status")
    place.git("-C", "lib", "config", "filter.a.clean", "x")
    assert not place.approves("git status")


def test_a_sensitive_file_in_the_history(place):
    place.commit("app")
    blob = place.git("rev-parse", "HEAD:app/.env")
    assert not place.approves("git grep A")
    place.git("mv", "app/.env", "plain.txt")
    place.commit("plain.txt")
    shows = ["git show", "git show HEAD~1", "git log -p", "git log -p --graph", "git log -SA"]
    shows += ["git diff HEAD~1", "git diff -w HEAD~1", "git log -p --follow plain.txt"]
    shows += [f"git show {blob}", "git show --oneline --stat -p", "git diff --stat -p HEAD~1"]
    assert [line for line in shows if place.approves(line)] == []
    others = ["git log", "git diff", "git show HEAD~2", "git log -p src", "git diff --stat HEAD~1"]
    assert [line for line in others if not place.approves(line)] == []


def test_a_login_in_a_remotes_url(place):
    place.git("remote", "add", "origin", "https://a:b@example.invalid/x")
    assert not place.approves("git remote -v")
    assert not place.approves("cat .git/config")
    assert place.approves("git status")


def test_a_search_is_bounded(place, monkeypatch):
    monkeypatch.setattr("acp_core.rules.approval.project._MAX_LISTED", 1)
    assert not place.approves("grep -r one src")


def test_a_link_among_gits_objects(place):
    assert place.approves("grep -R one src")
    (place.root / "src/.git/objects").mkdir(parents=True)
    (place.root / "src/.git/objects/link").symlink_to(place.home)
    assert not place.approves("grep -R one src")


def test_a_file_that_may_hold_a_token(place):
    place.write("src/.npmrc", "fund=false\n")
    assert not place.approves("cat src/.npmrc")


def test_a_named_pipe(place):
    os.mkfifo(place.root / "src/pipe")
    assert not place.approves("cat src/pipe")
    assert not place.approves("grep -r one src")


def test_the_projects_own_program_on_the_path(place, monkeypatch):
    place.write("bin/ls", "")
    monkeypatch.setenv("PATH", f"bin:{os.environ['PATH']}")
    assert not place.approves("ls")


@pytest.mark.parametrize("folder", ["~", "/"])
def test_the_home_folder_is_no_project(place, folder):
    assert not place.approves("ls", cwd=os.path.expanduser(folder))


def test_a_project_that_is_not_on_this_disk(place):
    shutil.rmtree(place.root)
    assert place.approves("git diff && grep -r a src")


def test_sensitive_paths_of_the_settings(place):
    place.rules(settings=f'sensitive_paths = ["src/b.py"]\n{PACK}')
    assert not place.approves("wc src/b.py")
    assert not place.approves("git log -p")
    assert place.approves("wc src/a.py")


@pytest.mark.parametrize("judge", ["policy", "rules"])
def test_a_command_rule_covers_the_whole_call(place, judge):
    commands = '["npm test", "go vet **", "uv run pytest", "make lint $", "bash **", "env **"]'
    place.rules(approve(f"command = {commands}"), approve('command = "./check"', "script"))
    good = ["npm test", "npm test src/a.py 2>&1", "npm test && go vet -v ./src", "uv run pytest"]
    good += ["make lint", "./check"]
    assert [line for line in good if not place.approves(line, judge)] == []
    bad = lines("""
npm test; rm -rf x
npm test | sh
npm test > ~/.bashrc
npm test $(curl example.invalid)
FOO=1 npm test
./npm test
sudo npm test
npm --prefix /tmp test
npm test --script-shell=sh
npm test ../outside/notes.txt
npm test links/file
npm testx
cd .. && npm test
make lint install
bash -c 'npm test'
env rm a
check
""")
    assert [line for line in bad if place.approves(line, judge)] == []


@pytest.mark.parametrize("judge", ["policy", "rules"])
def test_files_hosts_and_servers(place, judge):
    place.rules(
        approve('files = ["docs/", "links/", "app/", ".git/"]; use = "write"', "files"),
        approve('host = "docs.example.com"', "host"),
        approve('mcp = "docs/*"; unless = { mcp = "docs/delete*" }', "mcp"),
        approve('command = "curl"; host = "api.example.com"', "curl"),
    )

    def writes(path):
        return place.approves(("Write", {"file_path": path, "content": ""}), judge)

    def fetches(url):
        return place.approves(("WebFetch", {"url": url, "prompt": "a"}), judge)

    assert writes("docs/new.md")
    assert not any(map(writes, ["a", "links/file", "links/out/new", "app/.env", ".git/config"]))
    assert not place.approves(("Read", {"file_path": "docs/x.md"}), judge)
    assert not place.approves("touch docs/a", judge)
    assert fetches("https://docs.example.com/a")
    assert not fetches("https://docs.example.com.example.invalid/")
    assert not fetches("https://example.invalid\\@docs.example.com/")
    assert place.approves("curl https://api.example.com/a", judge)
    assert not place.approves("curl https://api.example.com/a https://example.invalid", judge)
    assert place.approves(("mcp__docs__search", {}), judge)
    assert not place.approves(("mcp__docs__delete_all", {}), judge)
    assert not place.approves(("mcp__other__search", {}), judge)


def test_rules_and_the_pack_cover_a_call_together(place):
    place.rules(approve('command = ["npm test", "ln -s"]'), settings=PACK)
    assert place.approves("cd src && npm test 2>&1 | tail -5")
    assert not place.approves("ln -s app new && cat new/a")


@pytest.mark.parametrize(
    ("decision", "settings", "expected"),
    [
        ("alert", "", False),
        ("ask", '[[exceptions]]\nrule = "r"\ncommand = "ls"\n', False),
        ("ask", '[rules]\nr = "off"\n', True),
    ],
)
def test_a_rule_that_fires_rules_out_approval(place, decision, settings, expected):
    place.rules(rule('command = "ls"', decision=decision), settings=PACK + settings)
    assert place.approves("ls") is expected


def test_a_paused_rule_rules_out_approval(place):
    place.rules(rule('command = "ls"'), settings=PACK)
    with closing(Store(str(place.data))) as store:
        pause.begin(store, 600)
    assert not place.approves("ls")
    assert place.approves("pwd")


@pytest.mark.parametrize("level", ["off", "ask"])
def test_any_level_switches_an_approve_rule_off(place, level):
    place.rules(approve('command = "ls"'), settings=f'[rules]\nok = "{level}"\n')
    assert not place.approves("ls")
    place.rules(settings=f'[rules]\n"read-only.tools" = "{level}"\n')
    assert not place.approves("ls")


def test_no_level_approves(place):
    place.rules(rule('command = "ls"'), settings='[rules]\nr = "approve"\n')
    with pytest.raises(JudgeError, match="not one of off, alert, ask, deny"):
        place.approves("ls")


def test_a_project_can_only_switch_approval_off(place):
    place.write(".acp/policy.toml", "[packs]\nread-only = false\n")
    assert not place.approves("ls")
    place.rules()
    place.write(".acp/policy.toml", PACK)
    place.write(".acp/rules.d/a.toml", approve('command = "ls"'))
    assert not place.approves("ls")
    checked = place.acp("policy", "check")
    assert checked.returncode == 1
    assert "rule ok: a project's files cannot approve" in checked.stdout + checked.stderr
    assert "Ignored: packs.read-only" in checked.stdout + checked.stderr
    with pytest.raises(JudgeError, match="cannot approve"):
        place.approves("ls", place.root / ".acp/rules.d")


def test_nothing_is_approved_without_the_flag(place):
    assert not place.approves("ls", may_approve=False)


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ('command = "ls"; approves = "ls -l"', 'does not approve "ls -l"'),
        ('command = "ls"; passes = "ls a"', 'it approves "ls a"'),
        ('command = "ls"; stops = "ls"', "the examples are approves and passes"),
        ('text = "ls"', "text cannot approve a call"),
        ('command = "* test"', "must name its program"),
    ],
)
def test_check_finds_mistakes(place, conditions, expected):
    place.rules(approve(conditions))
    checked = place.acp("policy", "check")
    assert checked.returncode == 1
    assert expected in checked.stdout + checked.stderr


def test_explain_and_rules(place):
    def approval(line):
        return json.loads(place.acp("policy", "explain", "--json", line).stdout)["approval"]

    assert approval("ls") == {"approved": True, "rules": ["read-only.commands"], "reason": None}
    assert approval("sort -o a")["reason"] == "`sort` is not known to only read with `-o`"
    listed = json.loads(place.acp("policy", "rules", "--json").stdout)["rules"]
    assert {row["id"]: row["level"] for row in listed}["read-only.tools"] == "approve"


@pytest.mark.parametrize(("line", "expected"), [("git status", "allow"), ("touch a", None)])
def test_through_the_hook(place, line, expected):
    argv = [Path(sys.executable).with_name("acp-claude-hook"), "--judge", "policy", "--may-approve"]
    payload = json.dumps(place.payload(line))
    done = subprocess.run(argv, input=payload, capture_output=True, text=True, cwd=place.root)
    reply = json.loads(done.stdout or "{}").get("hookSpecificOutput", {})
    assert (done.returncode, reply.get("permissionDecision")) == (0, expected)


def test_a_replay_counts_approvals_only_with_the_flag(place):
    calls = [("Bash", {"command": "ls"}), ("Bash", {"command": "make"})]
    calls.append(("Read", {"file_path": str(place.root / "README.md")}))
    records = [
        {
            "type": "assistant",
            "sessionId": "s",
            "uuid": f"u{index}",
            "cwd": str(place.root),
            "timestamp": "2026-01-01T00:00:00Z",
            "message": {
                "role": "assistant",
                "content": [{"type": "tool_use", "id": f"t{index}", "name": name, "input": given}],
            },
        }
        for index, (name, given) in enumerate(calls)
    ]
    place.write("../s.jsonl", "".join(json.dumps(each) + "\n" for each in records))
    words = ("replay", "--transcripts", str(place.home / "s.jsonl"))
    assert "approvals" not in json.loads(place.acp(*words, "--json").stdout)
    expected = "Approved: 1 of 2 shell commands (50.0%), and 2 of 3 calls (66.7%)."
    assert expected in place.acp(*words, "--may-approve").stdout
