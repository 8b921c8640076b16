"""Taking the secrets out of a value of any shape. Every secret here is made up."""

import json
import random
from hashlib import sha256

import pytest

from acp_core.recorder.scrub import scrubbed

TOKEN, PASSWORD, EARLIER = "ghp_" + "aB3dE5fG7hJ9" * 3, "s3cr3t-" + "Passw0rd", "k9Lm2" * 3


def fingerprint(text):
    return sha256(text.encode()).hexdigest()[:12]


def marker(secret):
    return f"[secret:{fingerprint(secret)}]"


def shaped(draw, leaves, depth=3):
    """Return a random nest of lists and objects, some of them large, around some of `leaves`."""
    if depth == 0 or draw.random() < 0.2:
        return draw.choice(leaves)
    count = draw.choice([0, 1, 3, 70] if depth == 2 else [1, 2])
    items = [shaped(draw, leaves, depth - 1) for _ in range(count)]
    if draw.random() < 0.5:
        return items
    return {f"field{index}": item for index, item in enumerate(items)}


@pytest.mark.parametrize("seed", range(40))
def test_each_secret_goes_wherever_it_stands_and_all_else_stays(seed):
    leaves = [
        *(TOKEN, f"a {TOKEN} b", {TOKEN: 1}, f"DB_PASSWORD={PASSWORD}", PASSWORD, f"-p {EARLIER}"),
        *(f"u=1&p={PASSWORD}&{EARLIER}", f"{TOKEN}:{PASSWORD}", {"password": f"{TOKEN} {EARLIER}"}),
        *("an ordinary sentence", "user12345678", "", 7, True, None),
    ]
    shared = shaped(random.Random(seed), leaves)
    value = {"event": shared, "native": shared, "login": {"password": PASSWORD}}
    before = json.dumps(value)
    expected = before
    for secret in (TOKEN, PASSWORD, EARLIER):
        expected = expected.replace(secret, marker(secret))

    result, _ = scrubbed(value, fingerprint, {fingerprint(EARLIER): len(EARLIER)})
    assert json.dumps(result) == expected
    assert json.dumps(value) == before


@pytest.mark.parametrize("key", ["password", "DB_PASSWORD", "clientSecret", "x" * 50 + "_api_key"])
@pytest.mark.parametrize("wrap", [lambda x: x, lambda x: [[x]], lambda x: ["short"] * 70 + [x]])
def test_a_key_is_the_label_of_its_value(key, wrap):
    result, found = scrubbed({"note": "user12345678", key: wrap(PASSWORD)}, fingerprint, {})
    assert result == {"note": "user12345678", key: wrap(marker(PASSWORD))}
    assert found == {fingerprint(PASSWORD): len(PASSWORD)}


def test_a_known_secret_is_not_taken_from_the_keys():
    value = {"tool_name": "tool_name", "text": "TOKEN=tool_name"}
    result, _ = scrubbed(value, fingerprint, {})
    assert result == {"tool_name": marker("tool_name"), "text": f"TOKEN={marker('tool_name')}"}


def test_a_value_that_a_sibling_key_labels_is_masked():
    def objects(first, second):
        return [
            {"name": "DB_PASSWORD", "value": first},
            {"name": "DB_HOST", "value": "db1.corp.net"},
            {"data": {"db": second}, "kind": "Secret"},
        ]

    marks = {"Tr4in-Kq9zLm": "a" * 12, "V2ludGVyLTIwMzE=": "b" * 12}
    masked, _ = scrubbed(objects(*marks), lambda text: marks.get(text, "c" * 12), {})
    assert masked == objects(*(f"[secret:{mark}]" for mark in marks.values()))
