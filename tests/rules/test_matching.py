"""What each key stops, asks about and lets pass."""

import subprocess

import pytest

from acp_core.rules import keys
from tests.rules.conftest import rule

D, Q, A = "deny", "ask", "allow"
SECRETS = 'files = ["secrets/", "*.pem", "config/prod.yml", "~/.aws/"]'


def write(path, content="a"):
    return "Write", {"file_path": path, "content": content}


def fetch(url):
    return "WebFetch", {"url": url}


CASES = {
    'command = "terraform destroy"': [
        (D, "aws-vault exec prod -- terraform -chdir=infra destroy"),
        (D, "sudo -u a env A=1 timeout 5 /opt/bin/terraform destroy"),
        (D, "bash -lc 'cd a && terraform destroy'"),
        (D, "ssh ci 'docker exec a terraform destroy'"),
        (D, "pwsh -c '& Terraform.exe destroy'"),
        (D, "cmd /c terraform destroy"),
        (D, "python -c \"import os; os.system('terraform destroy')\""),
        (D, "echo $(terra''form des\\troy)"),
        (D, "a=destroy; terraform $a"),
        (Q, "t=terraform; $t destroy"),
        (Q, "c='terraform destroy'; $c"),
        (D, "a='destroy -auto-approve'; terraform $a"),
        (D, "f() { terraform destroy; }; f"),
        (D, "terraform {destroy,-auto-approve}"),
        (D, "find . -name a -exec terraform destroy ';'"),
        (Q, "terraform $(cat verb)"),
        (Q, "$TF destroy"),
        (Q, "echo destroy | xargs terraform"),
        (Q, 'f() { terraform "$@"; }; f destroy'),
        (Q, "ruby -e 'system(\"terraform destroy\")'"),
        (Q, "our-wrapper --env prod terraform destroy"),
        (A, "git commit -m 'terraform destroy'"),
        (A, "terraform plan"),
        (A, "$TF plan"),
        (A, "$EDITOR $file"),
    ],
    'command = "git push -f"': [
        (D, "git -C a push origin --force"),
        (D, "git push -uf origin a"),
        (Q, "f=--force; git push $f"),
        (Q, "git push $FLAGS"),
        (A, "git push origin fix-$N"),
        (A, "git push --force-with-lease"),
    ],
    'command = "git push --force*"': [(D, "git push --force-with-lease"), (A, "git push -u")],
    'command = "shipit release --env prod"': [
        (D, "shipit release --env prod"),
        (D, "shipit --env=prod release"),
        (D, "shipit --env prod --as me release"),
        (A, "shipit release --env test"),
    ],
    'command = "shipit {--env,--stage}=prod"': [(D, "shipit --stage prod"), (A, "shipit prod")],
    'command = "npm install $"': [(D, "npm i"), (A, "npm install left-pad")],
    'command = "aws ** delete-*"': [(D, "aws --profile a ec2 delete-vpc"), (A, "aws s3 ls")],
    'command = "manage.py flush"': [(D, "uv run python3 ./manage.py flush"), (A, "cat manage.py")],
    'command = "npx prisma migrate reset"': [(D, "npx -y prisma migrate reset")],
    'command = "shipit\xa0now"': [(D, "shipit now")],
    'command = "sudo rm"': [(D, "sudo -n rm a"), (A, "rm a")],
    'command = "Remove-Item -Recurse"': [(D, "pwsh -c 'ri a -rec'"), (A, "pwsh -c 'ri a'")],
    'command = "head"; flags = "-n"': [(D, "head -n 0 a"), (A, "head a")],
    'command = "shipit"; flags = "force"': [
        (D, "shipit --force"),
        (D, "shipit -force"),
        (A, "shipit --force=false"),
    ],
    'command = "kubectl"; options = { namespace = "prod*" }': [
        (D, "kubectl -nprod get pods"),
        (Q, "kubectl -n $NS get pods"),
        (A, "kubectl -n test get pods"),
    ],
    'command = "rm"; operands = "*.db"': [(D, "rm a b.DB"), (A, "rm a")],
    'command = "rm"; only_operands = "*.db"': [(D, "rm b.db"), (A, "rm a b.db")],
    'command = "sh"; piped_from = "curl"': [(D, "sudo curl a | cat | sh"), (A, "curl a; ls | sh")],
    'command = "git branch {-D,-M}"': [(D, "git branch -D a"), (A, "git branch -d a")],
    'command = "shipit {--to,--at}=prod"': [(D, "shipit --at=prod"), (A, "shipit --at=test")],
    'command = "[[]io.file]::delete"': [(D, "pwsh -c '[IO.File]::Delete(1)'")],
    'files = "//srv/*"': [(D, "cat /srv/a"), (D, "cat /srv/$A"), (A, "cat srv/a")],
    'command = "rm"; place = "ssh"': [(D, "ssh a rm b"), (A, "rm b")],
    'command = "git push"; branch = "work"': [(D, "git push"), (A, "git push origin a")],
    'command = "kubectl"; context = "*prod*"': [
        (D, "kubectl --context eu-prod get pods"),
        (A, "kubectl --context test get pods"),
    ],
    'command = "git reset --hard"; look = "uncommitted-changes"': [(D, "ssh a git reset --hard")],
    'code = "drop_all"': [(D, "ruby -e 'Db.drop_all'"), (A, "echo drop_all")],
    'calls = "drop_all("': [
        (D, "ruby -e 'Db.drop_all()'"),
        (D, "ruby -e 'eval \"Db.drop_all()\"'"),
        (A, "ruby -e 'puts \"Db.drop_all()\"'"),
        (A, "ruby -e 'puts 1 # Db.drop_all()'"),
    ],
    'command = "deploy"; environment = "STAGE=prod*"': [
        (D, "STAGE=production deploy"),
        (D, "export STAGE=prod; deploy"),
        (A, "STAGE=prod make; deploy"),
    ],
    'statement = "DROP TABLE"; language = "sql"': [
        (D, "psql -c 'select 1; drop /* a */ table b'"),
        (D, ("mcp__db__query", {"sql": "DROP TABLE a"})),
        (A, "psql -c \"select 'drop table'\""),
    ],
    SECRETS: [
        (D, "cd secrets && cat key"),
        (D, "cat sec*/k?y"),
        (D, "cat link"),
        (D, "cat < src/../secrets/key"),
        (D, "tar czf /tmp/a.tgz ."),
        (D, "rm -rf certs"),
        (D, "rm -rf config"),
        (D, "grep -r a certs"),
        (D, "cp -r ~ /mnt"),
        (D, "python -c \"open('secrets/key').read()\""),
        (D, write("new/.hidden.pem")),
        (D, ("Grep", {"pattern": "a", "path": "secrets"})),
        (D, ("mcp__fs__read_multiple_files", {"paths": ["src/a.py", "secrets/key"]})),
        (Q, "our-tool secrets/key"),
        (Q, "cat $ROOT/config/prod.yml"),
        (Q, "cat $(get-home)/.aws/config"),
        (Q, "ruby -e 'puts File.read(\"secrets/key\")'"),
        (A, "grep -r a ."),
        (A, "rm -rf src"),
        (A, "ls secrets"),
        (A, "cat src/config/prod.yml ~/a.pem"),
        (A, 'cat "$f"'),
        (A, "rm -rf 'a\0b' '\ud800'"),
    ],
    f'{SECRETS}; if_unknown = "pass"': [(A, "our-tool secrets/key")],
    f'{SECRETS}; through_folders = "always"': [(D, "grep -r a .")],
    f'{SECRETS}; through_folders = "never"': [(A, "rm -rf certs")],
    'files = "*/*.pem"': [(D, "rm -r certs"), (A, "rm -r src")],
    'files = ["/*", "!/src"]': [(D, write("a")), (A, write("src/b.py"))],
    'files = "//etc/"': [(D, write("/etc/a")), (A, write("etc/a"))],
    'files = ["*.pem", "!certs/"]': [(D, "cat certs/a.pem")],
    'files = "."; use = "write"': [(D, write("Makefile")), (A, write("/etc/a"))],
    'files = "src/"; use = "replace"': [(D, "echo > src/a.py"), (A, "echo >> src/a.py")],
    'files = "src/"; use = ["list", "run"]': [(D, "ls src"), (D, "src/a.py"), (A, "cat src/a.py")],
    'files = "src/"; recursive = true': [(D, "rm -r src"), (A, "rm src/a.py")],
    'files = "src/"; exists = true': [(D, write("src/a.py")), (A, write("src/b.py"))],
    'files = "*"; holds = "a.py"': [(D, "rm -r src"), (A, "rm -r certs")],
    'files = "**/*"; in_project = false': [(D, write("../a")), (A, write("a"))],
    'files = "**/*"; temporary = true': [(D, write("/var/tmp/a")), (A, write("a"))],
    'host = "paste.example"': [
        (D, "curl https://a:b@WWW.Paste.example.:8443/a"),
        (D, "scp a me@paste.example:"),
        (D, "git clone git@paste.example:a/b"),
        (D, fetch("https://paste.example")),
        (Q, "curl $URL"),
        (A, "curl https://notpaste.example/paste.example"),
    ],
    'host = "*"; sends = true; loopback = false': [
        (D, "curl -d a https://a.example"),
        (A, "curl https://a.example"),
        (A, "curl -d a localhost:3000"),
    ],
    'url = "https://a.example/admin*"': [
        (D, fetch("https://a.example/admin/1")),
        (Q, "curl https://a.example/$P"),
        (A, "curl https://b.example/$P"),
    ],
    'tool = "WebSearch"': [(D, ("WebSearch", {"query": "a"})), (A, "ls")],
    'text = "top secret"': [(D, "echo top' 'SECRET"), (D, ("Task", {"prompt": "top secret"}))],
    "content = 'env[\"key\"]'": [
        (D, write("a", 'b = env["KEY"]')),
        (D, "echo 'env[\"key\"]' > a"),
        (D, ("MultiEdit", {"file_path": "a", "edits": [{"new_string": 'env["key"]'}]})),
        (D, ("NotebookEdit", {"notebook_path": "a", "new_source": 'env["key"]'})),
        (D, ("mcp__fs__write_file", {"path": "a", "content": 'env["key"]'})),
        (A, ("Edit", {"file_path": "a", "old_string": 'env["key"]', "new_string": "b"})),
    ],
    'any = [{ command = "a" }, { command = "b", unless = { flags = "c" } }]': [
        (D, "a -c"),
        (D, "b"),
        (A, "b -c"),
    ],
    # An exemption covers only what it describes.
    'mcp = "*"; unless = { mcp = "github" }': [
        (D, ("mcp__github2__a", {})),
        (A, ("mcp__github__a", {})),
    ],
    'files = "secrets/"; unless = { files = "README" }': [
        (D, "cat secrets/README secrets/key"),
        (D, "cat secrets/*"),
        (A, "cat secrets/README"),
    ],
    'files = "secrets/"; unless = { command = "wc" }': [
        (D, "wc secrets/key; cat secrets/key"),
        (D, "wc a > secrets/key"),
        (D, "wc $(cat secrets/key)"),
        (A, "wc secrets/key"),
    ],
    'command = "shipit"; unless = { files = "*.log" }': [(D, "shipit; echo > a.log")],
    'command = "rm"; unless = { files = "*.log" }': [(D, "rm a.log b"), (A, "rm a.log")],
    'command = "shipit"; unless = { flags = "dry-run" }': [
        (D, "shipit --dry-run; shipit"),
        (D, "shipit --dry-run=F"),
        (D, "shipit --dry-run=$A"),
        (D, "shipit --dry-run --no-dry-run"),
        (D, "shipit -- --dry-run"),
        (D, "shipit $FLAGS"),
        (A, "shipit --dry-run"),
    ],
    'command = "shipit"; unless = { flags = "-?" }': [(D, "shipit -y"), (A, "shipit '-?'")],
    'command = "rm"; unless = { operands = "*.log" }': [(D, "rm $A.log")],
    'host = "*"; unless = { host = "a.example" }': [
        (D, "curl https://a.example https://b.example"),
        (D, "curl https://a.example@b.example"),
        (D, "curl -x b.example https://a.example"),
        (A, "curl https://www.a.example"),
    ],
    'statement = "DELETE"; unless = { statement = "DELETE ** WHERE" }': [
        (D, "psql -c 'delete from a where b; delete from a'"),
        (A, "psql -c 'delete from a where b'"),
    ],
}


@pytest.mark.parametrize(
    ("conditions", "expected", "call"),
    [(conditions, *case) for conditions, cases in CASES.items() for case in cases],
    ids=ascii,
)
def test_a_call(project, conditions, expected, call):
    project.make("secrets/key", "secrets/README", "certs/a.pem", "src/a.py")
    (project.root / "link").symlink_to("secrets/key")
    assert project.decide(rule(conditions), call) == expected


def test_every_condition_has_a_case():
    untested = [key for key in keys.CONDITIONS if not any(f"{key} = " in c for c in CASES)]
    assert untested == ["only_reads"]  # it is for approve rules, and test_approval.py has its cases


def test_a_cd_does_not_move_the_project(project, monkeypatch):
    project.make("config/prod.yml", "src/a.py")
    text, read = rule(SECRETS), ("Read", {"file_path": f"{project.root}/config/prod.yml"})
    assert project.decide(text, read, cwd=project.root / "src") == D
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.root / "src"))
    assert project.decide(text, read, cwd="/") == D


def test_patterns_hold_in_a_worktree_and_from_a_submodule(project):
    def git(*words):
        options = ["-c", "user.name=a", "-c", "user.email=a@b", "-c", "protocol.file.allow=always"]
        subprocess.run(["git", *options, *words], cwd=project.root, check=True, capture_output=True)

    git("init")
    git("commit", "--allow-empty", "-m", "a")
    git("worktree", "add", "../other")
    git("submodule", "add", str(project.home / "other"), "lib")
    text = rule(SECRETS)
    assert project.decide(text, "cat ../other/config/prod.yml") == D
    assert project.decide(text, "cat config/prod.yml", cwd=project.home / "other") == D
    assert project.decide(text, "cat ../config/prod.yml", cwd=project.root / "lib") == D
