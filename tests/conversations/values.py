"""The made-up values that a conversation names as `__NAME__`.

Tokens are put together here, so that a secret scanner finds none in the repository.
"""

import base64
import functools
import random
import re
import string

_KEY_BODY = "b3BlbnNzaC1rZXktdjEAAAAAq7Lm2Xc9Vb4Nz8Rt1Yw6Hk3Pd5Fs0Gj7Ua2Ie9Oo4Mx8Cv1Bn6"

VALUES = {
    "TOKEN": "ghp_" + "u8Kq2ZxW7mRt4VbN9cLp3HsY6dFg1JaE5oTi",
    "GH_LOGIN": "gho_" + "Zr5Tn8Bq1XwK4vMc7LdH2pYs9GfJ3aUe6NiO",
    # TOKEN but for its last character.
    "TOKEN_LOOKALIKE": "ghp_" + "u8Kq2ZxW7mRt4VbN9cLp3HsY6dFg1JaE5oTj",
    "AWS_ID": "AKIA" + "Q7RZ4MXT2WLB6NVH",
    "AWS_SECRET": "r9Tq2Lm7Xc4Vb8Nz1Yw6" + "Hk3Pd5Fs0Gj7Ua2Ie9Ko",
    "SLACK": "xoxb-" + "7305918264-4829173650184-" + "Jq8Lm2Xc7Vb4Nz9Rt1Yw6HkP",
    "SK_LIVE": "sk-live-" + "9f3b7c1e5a8d2046b7e9c3f1a5d8e204",
    "PASSWORD": "vK8rT2qZ" + "m7Xw4LpN9c",
    "API_KEY": "7d1f9b3e5c8a" + "4026e9b1d7f3a5c8e640",
    "KEY_BODY": _KEY_BODY,
    "SSH_KEY": "-----BEGIN OPENSSH " + f"PRIVATE KEY-----\n{_KEY_BODY}\n"
    "-----END OPENSSH PRIVATE KEY-----",
    "CURSOR": "CiAKGjBpNDd2Nmp2Zml2cXRwYjBpOXA3Qk1xZDRz",
}
ENCODINGS = {"": bytes, "_BASE64": base64.b64encode, "_HEX": lambda data: data.hex().encode()}


@functools.cache
def long_log():
    """Return a log with 20,000 different tokens."""
    seeded, letters = random.Random(0), string.ascii_letters + string.digits
    tokens = ("ghp_" + "".join(seeded.choices(letters, k=36)) for _ in range(20_000))
    return "\n".join(f"issued {token}" for token in tokens)


def fill(data, **own_values):
    """Return `data` with a value for each `__NAME__`. An unknown name is a KeyError."""
    if isinstance(data, dict):
        return {fill(key, **own_values): fill(item, **own_values) for key, item in data.items()}
    if isinstance(data, list):
        return [fill(item, **own_values) for item in data]
    if not isinstance(data, str):
        return data

    def value_of(match):
        name, encoding = match[1], match[2] or ""
        if name == "LONG_LOG":
            return long_log()
        value = fill(own_values[name], **own_values) if name in own_values else VALUES[name]
        return ENCODINGS[encoding](value.encode()).decode()

    return re.sub(r"__([A-Z][A-Z_]*?)(_BASE64|_HEX)?__", value_of, data)
