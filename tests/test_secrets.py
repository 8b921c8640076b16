"""`acp_core.secrets`. Every value here is made up, and put together so that no scanner sees one."""

import json
import random
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import acp_core.secrets
from acp_core.secrets import find_secrets, finding, redact_secrets
from acp_core.testing import Guard
from tests.support import LEAKING, event


def chars(count, alphabet="aB3dE5fG7hJ9"):
    return (alphabet * count)[:count]


LINES = "\n".join([chars(64)] * 3)
BEGIN, END = (f"-----{word} RSA PRIVATE" + " KEY-----" for word in ("BEGIN", "END"))
TOKENS = {
    "aws-access-key": "AKIA" + chars(16, "Q7Z2"),
    "github-token": "ghp_" + chars(36),
    "gitlab-token": "glpat-" + chars(20),
    "anthropic-key": "sk-ant-" + "api03-" + chars(90),
    "openai-key": "sk-proj-" + chars(60),
    "api-key": "sk-" + chars(48),
    "stripe-key": "sk_live_" + chars(24),
    "slack-token": "xoxb-" + "1234-5678-" + chars(24),
    "slack-webhook": "hooks.slack.com/services/" + "T0000000/B0000000/" + chars(24),
    "google-key": "AIza" + chars(35),
    "google-token": "ya29." + chars(60),
    "npm-token": "npm_" + chars(36),
    "pypi-token": "pypi-AgE" + chars(80),
    "hugging-face-token": "hf_" + chars(34),
    "docker-token": "dckr_pat_" + chars(27),
    "digitalocean-token": "dop_v1_" + chars(64, "a1"),
    "shopify-token": "shpat_" + chars(32, "a1"),
    "sendgrid-key": f"SG.{chars(22)}.{chars(43)}",
    "vault-token": "hvs." + chars(24),
    "groq-key": "gsk_" + chars(52),
    "xai-key": "xai-" + chars(80),
    "age-key": "AGE-SECRET-KEY-1" + chars(58, "Q7"),
    "wallet-key": "xprv" + chars(107),
    "jwt": f"eyJ{chars(20)}.eyJ{chars(30)}.{chars(43)}",
    "private-key": f"{BEGIN}\n{LINES}\n{END}",
}


def test_the_public_surface_and_every_format_has_a_case():
    assert acp_core.secrets.__all__ == ["Secret", "find_secrets", "judge", "redact_secrets"]
    assert set(TOKENS) <= finding.KINDS


@pytest.mark.parametrize("kind", TOKENS)
@pytest.mark.parametrize("around", ["{}", "é İ 😀 {} é", '"a\\n{}",', "?a%3D{}&b"])
def test_a_known_format(kind, around):
    (secret,) = find_secrets(around.format(TOKENS[kind]))
    assert (secret.kind, secret.value) == (kind, TOKENS[kind])
    assert TOKENS[kind] not in repr(secret)
    assert redact_secrets(around.format(TOKENS[kind])) == around.format(f"[redacted {kind}]")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("DB_PASSWORD={}\r\nNEXT=1", "correcthorse"),
        ("export API_KEY='{}'", "correct horse battery"),
        ("     3\tAWS_SECRET_ACCESS_KEY={}", "ab/" + chars(30) + "+"),
        ("aws_secret_access_key = {}", chars(40)),
        ('{{"clientSecret": "{}"}}', "s3cr3t-value"),
        ('"{{\\"token\\": \\"{}\\"}}"', chars(12)),
        ("  password: {}", "hunter2hunter2"),
        ("AWS_SECRET_ACCESS_KEY={}", "/" + chars(39)),
        ("SECRET_KEY={}\nNEXT=1", "@k2&(x_9!m" * 5),
        ("  secret_key: {}", "k2&(x_9!m$" * 5),
        ("password = '{}'", "$aB3" + chars(16)),
        ("redis://:{}@db", "*" + chars(20)),
        ("TOKEN={}&&make; ", chars(12)),
        ("<a href=?token={}&amp;b=1>", chars(12)),
        ("//host/:_authToken={}", chars(12)),
        ("https://a.test/?access_token={}&b=1", chars(12)),
        ("?monkey=1234abcd9?api_key={}", chars(12)),
        ("postgres://user:{}@db/name", "p4ss"),
        ("Authorization: Bearer {}", chars(30)),
        ("Authorization: Basic {}", chars(22) + "=="),
        ("mnemonic: {}\n", " ".join(["abandon"] * 11 + ["about"])),
        ("{}\n[output cut]", f"{BEGIN}\n{LINES}"),
        ("{}", json.dumps(TOKENS["private-key"])[1:-1]),
    ],
)
def test_a_secret_by_its_label(text, value):
    assert [secret.value for secret in find_secrets(text.format(value))] == [value]


@pytest.mark.parametrize(
    "text",
    [
        "token = get_token(request2)",
        "password = self.config.password2",
        "def login(user, password: Optional[str]) -> None:",
        "max_tokens = 40960000; MAX_TOKENS=40960000",
        "if token == expected_token_2:",
        "API_KEY=${API_KEY} TOKEN=$(cat token2) PASSWORD=<your-password-1>",
        "SECRET_KEY=changeme123 API_KEY=your_api_key_1 TOKEN=xxxxxxxx1",
        '"password": "Enter your password"',
        '"token": "access_token", "secret": "clientSecret"',
        "secret: ${{ secrets.TOKEN_1 }}",
        "PRIVATE_KEY=/etc/keys/server1.pem",
        "PRIVATE_KEY=/etc/k8s/v1/a2/key1.pem TOKEN=$GH_TOKEN_V2_A1_B2 PASSWORD=<a1-b2-c3-d4-e5-f6>",
        "token = a[i+1].b(c[0]+d[1]*e[2]-f[3]+g[4])",
        "{token:e.a(t[1])||n[0].x(y)+a[1]+b[2]+c[3]+d4}",
        'key = "user_12345678", primary_key = column_12345',
        "postgres://user:password@db https://a.test:8080/a@b",
        "task-" + chars(40),
        f'HEADER = "{BEGIN}"\nprint(HEADER)',
        "the bearer responsibilities_of_the_holder",
        "commit " + chars(40, "a1"),
    ],
)
def test_what_is_no_secret(text):
    assert find_secrets(text) == []


@pytest.mark.parametrize(
    ("alphabet", "length"),
    [
        (string.ascii_letters + string.digits + "+/", 40),
        (string.ascii_letters + string.digits + "!@#$%^&*", 20),
        (string.ascii_lowercase + string.digits + "!@#$%^&*(-_=+)", 50),
    ],
)
def test_nearly_every_generated_secret_is_found_whole(alphabet, length):
    draw = random.Random(1)
    values = ["".join(draw.choices(alphabet, k=length)) for _ in range(1000)]
    missed = [v for v in values if [s.value for s in find_secrets(f"SECRET_KEY='{v}'")] != [v]]
    assert len(missed) <= 5


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.sampled_from([*TOKENS.values(), "TOKEN=", " ", "\n", '"', "é", "\ud800", BEGIN]))
)
def test_the_secrets_are_in_order_and_apart(pieces):
    text, done = "".join(pieces), 0
    for secret in find_secrets(text):
        assert done <= secret.start < secret.end
        assert text[secret.start : (done := secret.end)] == secret.value


# The starts, middles and ends of secrets, which could join up or part if texts ran together.
FRAGMENTS = [
    *TOKENS.values(),
    *("TOKEN=", 'password: "', "secret = '", "api_", "key=", "Bearer ", "Authorization: Basic "),
    *("db://user:", "@host", "mnemonic: ", "abandon " * 6, "ghp_", "sk-", "AKIA", "eyJ"),
    *(BEGIN, END, LINES, chars(4), chars(12), chars(40), "-", "----", "&", "%", "%3", "\\", "="),
    *(" ", "\n", '"', "'", "é", "\ud800", ""),
]


def test_texts_that_are_searched_together_give_what_each_gives_alone():
    draw, kinds = random.Random(1), set()
    for _ in range(1500):
        texts = ["".join(draw.choices(FRAGMENTS, k=draw.randint(0, 4))) for _ in range(8)]
        alone = {index: found for index, text in enumerate(texts) if (found := find_secrets(text))}
        assert finding.find_in_each(texts) == alone, texts
        kinds.update(secret.kind for found in alone.values() for secret in found)
    assert kinds >= {*TOKENS, "assignment", "bearer-token", "basic-auth"}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("TOKEN={}", chars(7) + "&"),
        ('password: "{}', chars(12)),
        ("password: '{}", chars(12)),
        ("mnemonic: {}", " ".join(["abandon"] * 12)),
        ("db://user:{}@", "p4ss"),
        ("{}", f"{BEGIN}\n{LINES}"),
    ],
)
def test_a_secret_ends_with_its_text(text, value):
    found = finding.find_in_each(["task", text.format(value), f"{chars(40)}\n{END}"])
    assert {index: [each.value for each in found[index]] for index in found} == {1: [value]}


@pytest.mark.parametrize("padding", [0, 20_000], ids=["short", "long"])
def test_the_judge_redacts_the_one_row_in_many_that_has_a_secret(padding):
    def rows(value):
        found = [{"id": index, "note": f"user {index}", "on": True} for index in range(500)]
        found[321]["note"] = {"deep": [f"{'.' * padding} {value} end"]}
        return {"rows": found}

    given = rows(TOKENS["github-token"])
    parsed = event("claude", "PostToolUse-mcp__demo__echo", tool_response=given)
    assert acp_core.secrets.judge(parsed).mutated_output == rows("[redacted github-token]")


def test_the_judge():
    guard, token = Guard("acp_core.secrets"), TOKENS["github-token"]
    guard.shell("env", output=f"A={token}").assert_redacted(token, except_on=LEAKING)
    guard.shell("env", output="A=1").assert_allowed()
    guard.shell(f"echo {token}").assert_allowed()


@pytest.mark.parametrize(
    ("text", "confidence"),
    [
        (TOKENS["github-token"], "high"),
        ("TOKEN=test-" + TOKENS["github-token"], "high"),
        (TOKENS["private-key"], "high"),
        ("API_KEY=" + chars(24), "medium"),
        ("DB_PASSWORD=hunter2hunter2", "medium"),
        ("postgres://app:Winter-2031@db.corp.net/shop", "medium"),
        ("postgres://app:Winter-2031@localhost/shop", "low"),
        ("password=testpass123", "low"),
        ("JWT_SECRET=e2e-test-secret-for-ci", "low"),
    ],
)
def test_confidence(text, confidence):
    assert [secret.confidence for secret in find_secrets(text)] == [confidence]


def test_a_secret_built_from_four_arguments_equals_the_one_found():
    built = acp_core.secrets.Secret("assignment", 9, 20, "testpass123")
    assert find_secrets("password=testpass123") == [built]
