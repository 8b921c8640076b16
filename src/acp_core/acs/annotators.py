"""The default annotators: an endpoint, a generic classifier and an OpenAI-compatible model."""

import json

from acp_core.acs import paths
from acp_core.acs.evaluation import look_up
from acp_core.acs.parsing import RepeatedKeyError, parse_json
from acp_core.acs.posting import Poster, secret
from acp_core.acs.results import Fault, Json

_TIMEOUT_MS, _MAX_BYTES = 10_000, 2**20
_OPENAI = "https://api.openai.com/v1"
_NOT_FIELDS = ("type", "from", "endpoint", "url", "base_url", "timeout_ms", "headers")


def _require(holds: object, problem: str) -> None:
    if not holds:
        raise Fault("annotation_failed", problem)


class HttpAnnotators:
    """The built-in annotators, which ask an HTTP endpoint or a model."""

    def __init__(self, poster: Poster) -> None:
        self._poster = poster

    def dispatch(self, name: str, config: dict[str, Json], policy_input: Json) -> Json:
        """Return the annotation that an annotator gives for the text which its `from` names."""
        text = look_up(paths.parse(config["from"]), policy_input)
        _require(isinstance(text, str), f"{config['from']} is not a string")
        kinds = {"endpoint": self._endpoint, "classifier": self._classifier, "llm": self._llm}
        return kinds[config["type"]](config, text)

    def _post(self, config: dict[str, Json], url: Json, body: Json) -> Json:
        """Send a request with the annotator's headers, key and timeout, and return the reply."""
        _require(isinstance(url, str), "it has no url")
        headers = dict(config.get("headers", {}))
        key = secret(config["api_key_env"]) if "api_key_env" in config else config.get("api_key")
        if key:
            header = config.get("api_key_header", "Authorization")
            headers[header] = f"Bearer {key}" if header.lower() == "authorization" else key
        timeout_ms = config.get("timeout_ms", _TIMEOUT_MS)
        _require(type(timeout_ms) is int and timeout_ms > 0, "timeout_ms must be above 0")
        return self._poster.post(url, json.dumps(body), headers, timeout_ms, _MAX_BYTES)

    def _endpoint(self, config: dict[str, Json], text: str) -> Json:
        """Annotate a text by a plain HTTP endpoint."""
        fields = {
            key: value
            for key, value in config.items()
            if key not in _NOT_FIELDS and not key.startswith(("api_key", "aws_"))
        }
        url = config.get("endpoint", config.get("url"))
        reply = self._post(config, url, {"input": text, "fields": fields})
        _require(isinstance(reply, dict), "its reply is not an object")
        return reply

    def _classifier(self, config: dict[str, Json], text: str) -> Json:
        _require("provider" not in config, "a provider needs an annotator_dispatcher of your own")
        url = config.get("url", config.get("endpoint"))
        reply = self._post(config, url, {config.get("input_field", "input"): text})
        if (field := config.get("response_field")) is None:
            return reply
        _require(isinstance(reply, dict) and field in reply, f"its reply has no {field}")
        return reply[field]

    def _llm(self, config: dict[str, Json], text: str) -> Json:
        """Annotate a text by a model behind a chat completions API."""
        provider, field = config.get("provider", "openai"), config.get("label_field", "label")
        _require(
            provider in ("openai", "openai_compatible"),
            f"the provider {provider} needs an annotator_dispatcher of your own",
        )
        _require("model" in config, "it names no model")
        if provider == "openai" and not config.keys() & {"endpoint", "base_url"}:
            # That key goes to OpenAI alone, unless the manifest names it.
            key = {} if "api_key" in config else {"api_key_env": "OPENAI_API_KEY"}
            config = {"base_url": _OPENAI, **key, **config}
        url = config.get("endpoint")
        if not url and "base_url" in config:
            url = config["base_url"].rstrip("/") + "/chat/completions"
        form = f'Answer with one JSON object that has a string at "{field}".'
        system = "\n\n".join(filter(None, (_prompt(config), form)))
        body = {
            "model": config["model"],
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": text}],
            "response_format": {"type": "json_object"},
        }
        reply = self._post(config, url, body)
        try:
            raw = reply["choices"][0]["message"]["content"]
            label = parse_json(raw, allow_nan=True)[field]
        except RepeatedKeyError:
            raise Fault("annotation_failed", "the model's answer repeats a key") from None
        except (LookupError, TypeError, ValueError):
            label = None
        _require(isinstance(label, str), f"the model did not answer JSON with a string at {field}")
        return {"label": label, "raw": raw}


def _prompt(config: dict[str, Json]) -> Json:
    if "system_prompt_file" not in config:
        return config.get("system_prompt", config.get("prompt"))
    with open(config["system_prompt_file"], encoding="utf-8-sig") as file:
        return file.read()
