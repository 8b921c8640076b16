"""Rego without OPA, on `regopy` (Microsoft's rego-cpp).

Given a policy as it is written, rego-cpp 1.5.2 silently disagrees with OPA in ways that let a call
through. It reads a newline as a backslash and an `n`, takes `(?i)` and a misspelt variable for
undefined, and finds `"5000" > 1000` false. So it is given only the part that it does well:

1. `syntax` parses the subset of Rego that we have compared with OPA, and refuses the rest.
2. `translation` rewrites the rules as a few plain kinds of statement.
3. `symbols` replaces each string with a symbol, so no text from an agent reaches native code.
4. `engine` has rego-cpp evaluate the rules, and answers its calls from the table in `functions`.
"""


class PolicyError(Exception):
    """The policy is wrong, or its evaluation failed."""


class UnsupportedError(PolicyError):
    """The policy needs something on which the embedded engine is not known to agree with OPA."""

    def __init__(self, what: str, place: str = "") -> None:
        start = f"{place}: " if place else ""
        super().__init__(
            f"{start}the embedded Rego engine does not support {what}. If that is not a mistake, "
            "install OPA, as with `conda install -c conda-forge opa` or `brew install opa`"
        )
