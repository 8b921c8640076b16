"""Secrets that only a label or their place gives away. Every value here is made up."""

import base64
import json
import random
import string

import pytest

from acp_core.recorder.scrub import scrubbed
from acp_core.secrets import find_secrets, finding

GENERATED = "Zq8vN2mK" + "4pR7wX1cT5yB"
CHOSEN = "Tr4in" + "-Kq9zLm"


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def found(text):
    return [(secret.value, secret.confidence) for secret in find_secrets(text)]


def numbered(text, form):
    return "".join(form.format(*each) for each in enumerate(text.splitlines(True), 9))


FORMS = [
    "deploy --api-key @ --verbose",
    "deploy --api-key=@",
    "deploy --token '@'",
    "deploy --password @",
    "deploy -password @",
    '"args": ["--api-key", "@"]',
    "aws configure set aws_secret_access_key @",
    "npm config set //registry.corp.net/:_authToken @",
    "ENV API_KEY @",
    "curl -X POST \\\n  --user deploy:@ https://ci.corp.net",
    "- name: DB_PASSWORD\n  value: @\n- name: DB_HOST\n  value: db1.corp.net",
    '    11→- name: DB_PASSWORD\n    12→  value: "@"',
    "+- name: DB_PASSWORD\n+  value: @",
    '{"name":"DB_PASSWORD","value":"@"}',
    '{\n  "name": "DB_PASSWORD",\n  "value": "@"\n}',
    '"{\\"name\\":\\"DB_PASSWORD\\",\\"value\\":\\"@\\"}"',
    '<add key="ClearTextPassword" value="@" />',
    "<server><password>@</password></server>",
    "<wsse:Password>\n  @\n</wsse:Password>",
    "machine api.corp.net login deploy password @",
    "machine api.corp.net\n  login deploy\n  password @\n",
    'var apiToken string = "@"',
    'const API_KEY: &str = "@";',
    'os.environ["API_KEY"] = "@"',
    'os.getenv("API_KEY", "@")',
    "process.env.API_KEY || '@'",
    "API_KEY ?= @",
    'master_password                = "@"',
    "Server=db;Uid=sa;Pwd=@;",
    "auth: { user: 'deploy', pass: '@' }",
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("value", [GENERATED, CHOSEN])
def test_a_labelled_value_is_found(form, value):
    assert found(form.replace("@", value)) == [(value, "medium")]


@pytest.mark.parametrize("form", FORMS)
def test_a_reference_in_the_place_of_the_value_is_not(form):
    assert found(form.replace("@", "${DEPLOY_SECRET_2}")) == []


@pytest.mark.parametrize(
    ("form", "value"),
    [
        ('{"auths": {"r.corp.net": {"auth": "@"}}}', encoded(f"deploy:{CHOSEN}")),
        ("curl -u @: https://api.corp.net", GENERATED),
        ("Authorization: token @", GENERATED),
        ("MAILER_KEY=@", GENERATED),
        ("FACEBOOK_PAGE_TOKEN=@", GENERATED),
        ("token: @", f"{GENERATED}.{GENERATED}"),
        ("POSTGRES_PASSWORD: @", "correcthorsebattery"),
        ("DB_PASSWORD=@", "Passion2031!"),
        ("DB_PASSWORD=@", "football77"),
        ("DB_PASSWORD=@", "prod-db-password-7"),
        ("password: @", "Str0ngDbPass"),
        ("deploy --password @", "jane.doe71"),
        ("JWT_SECRET=@", f"dev-{GENERATED}"),
    ],
)
def test_a_value_that_may_well_be_real(form, value):
    assert found(form.replace("@", value)) == [(value, "medium")]


def test_a_generated_password_for_localhost_may_well_be_real():
    assert found(f"postgres://app:{GENERATED}@localhost/shop") == [(GENERATED, "medium")]


@pytest.mark.parametrize(
    "text",
    [
        'secret: "test-secret-key"',
        'password = "wrongpassword"',
        "password: 'SuperSecret123!'",
        "DB_PASSWORD=P@ssw0rd1",
        "API_KEY=sk-1234567890abcdef",
        "API_KEY=local-proxy",
        "Authorization: Bearer some-access-token-value-1",
        f'mockToken = "{GENERATED}"',
        f"NEXT_PUBLIC_API_KEY={GENERATED}",
        f"csrf_token={GENERATED}",
        f'stripeKey = "{GENERATED}"',
        "amqp://shop:carrots@queue:5672",
    ],
)
def test_a_value_that_reads_as_made_up_is_low(text):
    assert [confidence for _, confidence in found(text)] == ["low"]


@pytest.mark.parametrize(
    "text",
    [
        # Types
        "function open(userPrivateKey: Uint8Array): void",
        "  privateKey: Uint8Array;",
        "pub private_key: Option<Zeroizing<Vec<u8>>>,",
        "private_key: &zeroize::Zeroizing<Vec<u8>>,",
        "private_key: Ed25519PrivateKey",
        "let privateKey: Curve25519.Signing.PrivateKey",
        "token: OAuth2AccessToken",
        # Names and expressions
        "privateKey: ed25519Seed,",
        "token := oauth2Token",
        "Secret: k8sSecret,",
        "$token = $this->oauth2Token;",
        "secret = tls13.NewEarlySecret(suite.hash.New, nil)",
        "tokens = 2*concurrency",
        "client(API_KEY=settings.API_KEY)",
        'log("DB_PASSWORD=" + storedValue + "!")',
        'EXPIRED_TOKEN = "expired_token"',
        "password = var.db_password",
        "--- PASS: TestLogin2 (0.01s)",
        # Versions, hashes, counts and identifiers
        '"jsonwebtoken": "^10.10.10"',
        '"js-tokens": "4.0.0-beta.1"',
        "implementation 'io.jsonwebtoken:jjwt-api:0.12.6'",
        f'"js-tokens": "sha512-{GENERATED * 2}=="',
        "MAX_TOKENS=1_000_000_000 total_tokens: 12345678}",
        "Version=4.0.0.0, PublicKeyToken=b77c5d561934f089",
        "token: 0x" + "7a3f" * 10,
        "[secret:3fa9c07be215]",
        f'"nextPageToken": "{GENERATED}", "NextContinuationToken": "{GENERATED}"',
        f"aws s3api list-objects --starting-token {GENERATED}",
        # Examples
        "postgresql://scott:tiger@localhost/db",
        "postgres://postgres:postgres@localhost amqp://shop:shop@queue.corp.net",
        "POSTGRES_PASSWORD=postgres",
        "TOKEN=aaaaaaaaaaaaaaaaaaaa API_KEY=0123456789abcdef0123456789abcdef",
        "AWS_SECRET_ACCESS_KEY=wJalrXUtnFEMI/K7MDENG/" + "bPxRfiCYEXAMPLEKEY",
        "ftp://user[:password]@host",
        # Manuals and other options
        "  --token string   The token. Use --password together with --user.",
        "docker login --password-stdin registry1.corp.net",
        "mysql -u root -p shop2031 -P3306 --port=3306",
        "docker run --name mysql -p3306:3306 mysql",
        "curl https://a.corp.net | sort -u a1:b2c3d4",
        "Send the reset password instructions",
        "the machine whose password expired",
        "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: {name: db1, key: password}",
        '"url":"https://a","id":3835060848,"diff":"@@ -1 +1 @@"',
    ],
)
def test_what_is_no_secret(text):
    assert found(text) == []


@pytest.mark.parametrize(
    ("alphabet", "length"),
    [
        (string.ascii_letters + string.digits, 16),
        (string.ascii_letters + string.digits + "-_", 43),
        (string.ascii_lowercase + string.digits, 32),
        ("0123456789abcdef", 32),
    ],
)
@pytest.mark.parametrize("form", ["API_KEY=@", "api_key: @", '"token": "@"', "--token @"])
def test_nearly_every_generated_value_is_above_low(form, alphabet, length):
    draw = random.Random(1)
    drawn = ["".join(draw.choices(alphabet, k=length)) for _ in range(500)]
    missed = [value for value in drawn if found(form.replace("@", value)) != [(value, "medium")]]
    assert len(missed) <= 5, missed


DATA = encoded(CHOSEN)
KIND, ENTRIES = "kind: Secret\n", f"data:\n  db: {DATA}\nstringData:\n  smtp: '{GENERATED}'\n"
METADATA = "metadata:\n  name: shop-2031\n"
CONFIG_MAP = "kind: ConfigMap\ndata:\n  release: shop-2031\n"
MANIFEST = {"data": {"db": DATA}, "kind": "Secret", "stringData": {"smtp": GENERATED}}
OTHER = {"data": {"release": "shop-2031"}, "kind": "ConfigMap"}


def listed(*manifests):
    return "items:\n" + "".join("- " + "  ".join(each.splitlines(True)) for each in manifests)


MANIFESTS = {
    "kind first": KIND + METADATA + ENTRIES,
    "kind last": ENTRIES + METADATA + KIND,
    "CRLF": (KIND + ENTRIES).replace("\n", "\r\n"),
    "among documents": "---\n".join([CONFIG_MAP, ENTRIES + KIND, CONFIG_MAP]),
    "files in a row": KIND + ENTRIES + CONFIG_MAP,
    "in a list": listed(CONFIG_MAP, ENTRIES + KIND, CONFIG_MAP) + "kind: List\n",
    "with arrows": numbered(KIND + ENTRIES, "{:6}→{}"),
    "with tabs": numbered(KIND + ENTRIES, "{:6}\t{}"),
    "in a diff": numbered(KIND + ENTRIES, "+{1}"),
    "in a block": f"{KIND}data:\n  db: |\n    {DATA}\n  smtp: >-\n    {GENERATED}\ntype: Opaque\n",
    "JSON": json.dumps({"items": [OTHER, MANIFEST, OTHER], "kind": "List"}, indent=2),
    "JSON in JSON": json.dumps({"applied": json.dumps(MANIFEST)}),
}


@pytest.mark.parametrize("name", MANIFESTS)
def test_the_values_of_a_kubernetes_secret(name):
    assert found(MANIFESTS[name]) == [(DATA, "medium"), (GENERATED, "medium")]


@pytest.mark.parametrize(
    "text",
    [
        CONFIG_MAP + "---\n" + KIND + METADATA,
        "kind: SecretStore\ndata:\n  release: shop-2031\n",
        "kind: Gateway\nspec:\n  refs:\n  - kind: Secret\ndata:\n  release: shop-2031\n",
        KIND + "data:\n  db: {{ .Values.db | b64enc }}\n  smtp: <base64>\n",
    ],
)
def test_what_is_no_value_of_a_kubernetes_secret(text):
    assert found(text) == []


def test_the_user_name_in_a_kubernetes_secret_is_low():
    assert found(f"{KIND}stringData:\n  username: deployer\n") == [("deployer", "low")]


def test_texts_that_are_searched_together_give_what_each_gives_alone():
    texts = [*(form.replace("@", GENERATED) for form in FORMS), *MANIFESTS.values()]
    texts += [f"mysql -u root \\\n -p{CHOSEN}", f"sshpass -p '{CHOSEN}' ssh a"]
    for text in texts:
        for cut in range(len(text)):
            parts = [text[:cut], text[cut:], text[:cut], GENERATED]
            alone = {
                index: each for index, part in enumerate(parts) if (each := find_secrets(part))
            }
            assert finding.find_in_each(parts) == alone, parts


def test_the_ledger_keeps_a_page_cursor_and_masks_a_token():
    result = {"nextPageToken": GENERATED, "accessToken": CHOSEN}
    masked, _ = scrubbed(result, lambda text: ("0" if text == CHOSEN else "1") * 12, {})
    assert masked == {"nextPageToken": GENERATED, "accessToken": "[secret:000000000000]"}
