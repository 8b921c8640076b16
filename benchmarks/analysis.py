"""Whether shell and secret analysis take linear time, on ordinary and on hostile text."""

import sysconfig
import time
from collections.abc import Callable
from pathlib import Path

from acp_core.secrets import find_secrets
from acp_core.shell import parse_shell

LIBRARY = Path(sysconfig.get_path("stdlib"))
SOURCE = "".join(file.read_text("utf-8") for file in sorted(LIBRARY.glob("*.py")))
SHELL = {
    "commands": "git add a && make -j2 test; echo 'done' > log\n",
    "one long command": "word ",
    "substitutions": 'x="$(a)"; ',
    "heredocs": "cat <<E\ntext $x\nE\n",
    "braces": "a{b,c}{1..9} ",
    "cd": "cd a; ",
    "open quotes and brackets": '"$(',
    "dangling pipes": "a|",
    "stray brackets": ")",
    "stray operators": "a && ; ",
    "code in code": "eval ",
}
SECRETS = {
    "Python source": SOURCE,
    "a secret on each line": "API_KEY=a1b2c3d4e5f6\n",
    "starts of a JWT": "eyJ",
    "starts of a key": "-----BEGIN PRIVATE " + "KEY-----",
    "starts of an assignment": 'token="',
    "starts of a URL": "://a:",
    "starts of a token": "EAA",
    "passwords of curl": "curl -u a:",
    "Kubernetes Secrets": "kind: Secret\ndata:\n a: bcde\n",
    "a new secret on each line": "".join(f"TOKEN={n * 7919**5 % 16**12:x}\n" for n in range(5000)),
}


def seconds(work: Callable[[str], object], unit: str, size: int) -> float:
    text = (unit * (size // len(unit) + 1))[:size]
    started = time.process_time()
    work(text)
    return time.process_time() - started


def main() -> None:
    for work, cases, size in ((parse_shell, SHELL, 10**4), (find_secrets, SECRETS, 10**6)):
        print(f"\n| `{work.__name__}` on | {size / 1e6:g} MB | {size / 1e5:g} MB |\n|---|---|---|")
        for name, unit in cases.items():
            work(unit)
            small, large = (seconds(work, unit, size * times) for times in (1, 10))
            print(f"| {name} | {small:.3f} s | {large:.3f} s |")


if __name__ == "__main__":
    main()
