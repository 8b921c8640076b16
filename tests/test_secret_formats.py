"""The data in contract/secrets. Each entry's made-up example is its test."""

import re
import shutil
import tomllib
from pathlib import Path

import pytest

from acp_core.secrets import find_secrets, markers, redact_secrets
from contract.generator import secrets
from contract.generator.documents import InvalidContractError

ROOT = Path(__file__).parents[1]
FORMATS, OPTIONS, WORDS = (
    tomllib.loads((ROOT / f"contract/secrets/{name}.toml").read_text("utf-8"))
    for name in ("formats", "options", "words")
)
PASSWORD = "Tr4in" + "-Kq9zLm"
GENERATED = "Zq8vN2mK" + "4pR7wX1cT5yB"


@pytest.mark.parametrize("entry", FORMATS["format"], ids=lambda entry: entry["kind"])
def test_a_format_is_found_with_no_label(entry):
    expected = (entry["kind"], entry.get("confidence", "high"))
    for prefix in entry["prefixes"]:
        token = entry.get("example_lead", "") + prefix + entry["example"]
        for around in ("{}", "é {} é", '["{}"]', "a\\n{}\\n"):
            (secret,) = find_secrets(around.format(token))
            assert (secret.value, (secret.kind, secret.confidence)) == (token, expected)
        assert markers.find(redact_secrets(token)) == [f"[redacted {entry['kind']}]"]


@pytest.mark.parametrize("entry", OPTIONS["option"], ids=lambda entry: entry["commands"][0])
@pytest.mark.parametrize("quoted", ["{}", "'{}'", '"{}"'])
def test_the_password_of_an_option_is_found(entry, quoted):
    (secret,) = find_secrets(entry["example"].format(quoted.format(PASSWORD)))
    assert (secret.value, secret.confidence) == (PASSWORD, "medium")
    assert find_secrets(entry["example"].format(quoted.format("$DB_PASSWORD"))) == []


@pytest.mark.parametrize("source", WORDS["published"])
def test_a_published_example_is_no_secret_but_a_value_near_it_is(source):
    value = "".join(WORDS["published"][source])
    template = "db://{}@db.corp.net" if ":" in value else 'MNEMONIC="{0}" API_KEY={0}'
    assert find_secrets(template.format(value)) == []
    assert find_secrets(template.format(value[:-1] + "Z"))


@pytest.mark.parametrize("phrase", WORDS["names"]["harmless_endings"] + WORDS["names"]["harmless"])
def test_a_harmless_name_labels_no_secret(phrase):
    first, *others = phrase.split()
    for name in ("_".join([first, *others]), first + "".join(map(str.title, others))):
        assert find_secrets(f'{{"{name}": "{GENERATED}"}} ?{name}={GENERATED}') == []


@pytest.mark.parametrize(
    "body", ["a" * 36, "A1b2" * 9, "0" * 36, "test" * 9, GENERATED + "x" * 40, "x" * 40 + GENERATED]
)
def test_a_token_that_someone_made_up_to_try_the_product_is_found(body):
    assert [secret.confidence for secret in find_secrets("ghp_" + body)] == ["high"]


@pytest.mark.parametrize(
    "text",
    [
        "ghp_" + "x" * 36,
        "AKIA" + "X" * 16,
        "sk-ant-" + "api03-your-anthropic-api-key-goes-here",
        "xoxb-" + "0000000000-0000000000-" + "x" * 24,
        "return s.reconcileDeploymentState",
        "task_test_" + GENERATED,
        "data:image/png;base64,iVBOR/EAAA" + "A" * 40,
        "commit 4b1d" + "e7a0" * 9 + "c3",
    ],
)
def test_what_only_resembles_a_format(text):
    assert find_secrets(text) == []


def test_our_own_files_hold_no_secret():
    files = [*ROOT.glob("contract/secrets/*"), *ROOT.glob("src/acp_core/secrets/*.py")]
    assert len(files) > 10
    assert [file.name for file in files if find_secrets(file.read_text("utf-8"))] == []


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("rest = '[a-z]{4}'\nexample = 'ab'", "acme: `rest` does not match its example"),
        ("rest = '[a-z'\nexample = 'ab'", "acme: `rest` is no pattern"),
        ("rest = '[a-z]+-1'\nexample = 'ab-1'", "acme: `rest` has an unbounded repeat"),
        ("rest = '[a-z]{2,}+-1'\nexample = 'ab-1'", "acme: `rest` has an unbounded repeat"),
        ("rest = '[a-z]{2}'", "'example' is a required property"),
        ("rest = 'a'\nexample = 'a'\nlead = 'b'", "'example_lead' is a dependency"),
        ("rest =", "secrets/formats.toml: Invalid value"),
    ],
)
def test_the_generator_refuses_a_bad_format(tmp_path, fields, message):
    shutil.copytree(ROOT / "contract/secrets", tmp_path / "secrets")
    shutil.copy(ROOT / "contract/secrets.schema.json", tmp_path)
    entry = f"[[format]]\nkind = 'acme'\nprefixes = ['acme_']\n{fields}\n"
    (tmp_path / "secrets/formats.toml").write_text(entry)
    with pytest.raises(InvalidContractError, match=re.escape(message)):
        secrets.load(tmp_path)
