import threading

import pytest

from tests.acs.conftest import control, manifest


@pytest.fixture
def annotate(upstream, monkeypatch):
    monkeypatch.setenv("KEY", "k-123")
    monkeypatch.setenv("OPENAI_API_KEY", "only-for-openai")

    def run(reply, text="hi", **config):
        upstream.answer = reply if callable(reply) else lambda path, body: reply
        source = manifest(annotations={"a": {"from": "$.input"}}, top={"annotators": {"a": config}})
        result = control(source=source).evaluate_intervention_point("input", {"input": text})
        return (result.detail and (result.verdict.reason, result.detail)) or result.policy_input[
            "annotations"
        ]["a"]

    return run


def said(content):
    return {"choices": [{"message": {"content": content}}]}


def test_an_endpoint_gets_the_fields_but_not_the_credentials(annotate, upstream):
    config = {"type": "endpoint", "endpoint": upstream.url, "api_key": "k", "timeout_ms": 9000}
    assert annotate({"risk": 1}, topic="pii", **config) == {"risk": 1}
    assert upstream.requests[0]["body"] == {"input": "hi", "fields": {"topic": "pii"}}


def test_a_classifier(annotate, upstream):
    config = {"type": "classifier", "url": upstream.url, "api_key_env": "KEY"}
    assert annotate([1], **config) == [1]
    more = {"input_field": "text", "response_field": "score", "api_key_header": "X-Key"}
    assert annotate({"score": 0.5}, **config, **more) == 0.5
    first, second = upstream.requests
    assert (first["body"], first["headers"]["Authorization"]) == ({"input": "hi"}, "Bearer k-123")
    assert (second["body"], second["headers"]["X-Key"]) == ({"text": "hi"}, "k-123")


def test_a_model_on_another_server_is_not_sent_the_key_for_openai(annotate, upstream):
    config = {"type": "llm", "base_url": upstream.url + "/v1/", "model": "m", "prompt": "Judge it."}
    raw = '{"kind": "safe"}'
    assert annotate(said(raw), label_field="kind", **config) == {"label": "safe", "raw": raw}
    (request,) = upstream.requests
    system, user = request["body"]["messages"]
    assert (request["path"], user["content"]) == ("/v1/chat/completions", "hi")
    assert system["content"].startswith("Judge it.")
    assert "Authorization" not in request["headers"]


@pytest.mark.parametrize(
    ("reply", "config", "problem"),
    [
        ([], {"type": "endpoint"}, "not an object"),
        ((500, {}), {"type": "endpoint"}, "status 500"),
        ((307, {}), {"type": "endpoint"}, "status 307"),
        (b"<html>", {"type": "endpoint"}, "not JSON"),
        (b" " * (2**20 + 1), {"type": "endpoint"}, "larger than"),
        ({}, {"type": "endpoint", "text": 1}, "not a string"),
        ({}, {"type": "classifier", "response_field": "x"}, "has no x"),
        ({}, {"type": "classifier", "api_key_env": "UNSET"}, "UNSET is not set"),
        ({}, {"type": "classifier", "provider": "aacs"}, "annotator_dispatcher of your own"),
        ({}, {"type": "llm", "provider": "bedrock"}, "annotator_dispatcher of your own"),
        (said("safe"), {"type": "llm", "model": "m"}, "did not answer JSON"),
        (said('{"label": 1}'), {"type": "llm", "model": "m"}, "did not answer JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_is_named(annotate, upstream, reply, config, problem):
    reason, detail = annotate(reply, endpoint=upstream.url, **config)
    assert (reason, problem in detail) == ("runtime_error:annotation_failed", True)
    assert len(upstream.requests) <= 1


def test_a_server_that_does_not_answer(annotate, upstream):
    over = threading.Event()
    reason, _ = annotate(
        lambda *given: over.wait(), type="endpoint", url=upstream.url, timeout_ms=50
    )
    over.set()
    assert reason == "runtime_error:annotation_timeout"
