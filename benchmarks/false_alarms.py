"""How often the built-in policy stops an ordinary command.

    python benchmarks/false_alarms.py PATH/TO/tldr [--list]

The commands are the examples in `pages/common` and `pages/linux` of a clone of
https://github.com/tldr-pages/tldr, with each placeholder's own text for its value. The pages fall
into two halves by a hash of their names. Tune rules on the first alone, so that the second tells.
"""

import argparse
import os
import re
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from acp_core.policy.catalogue import DESTRUCTIVE, Hit
from acp_core.policy.explain import explained

HALVES = ("tuning", "held-out")


def commands(clone: Path, half: int) -> Iterator[str]:
    for page in sorted(p for kind in ("common", "linux") for p in clone.glob(f"pages/{kind}/*.md")):
        lines = re.findall(r"^`(.*)`$", page.read_text("utf-8"), re.MULTILINE)
        for line in lines if zlib.crc32(page.stem.encode()) % 2 == half else ():
            line = re.sub(r"\{\{\[([^|\]]*)\|.*?\]\}\}", r"\1", line)  # the short form of an option
            line = re.sub(r"\{\{(.*?)\}\}(?!\})", lambda found: found[1].partition("|")[0], line)
            if not line.startswith(("<", "tldr ")):  # a keypress, or a pointer to another page
                yield line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--list", choices=HALVES, help="print each command that is stopped")
    options = parser.parse_args()
    clone = options.clone.resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(HOME=f"{folder}/home", ACP_HOME=f"{folder}/home/acp")
        project = f"{folder}/home/project"
        for half, name in enumerate(HALVES):
            lines = list(dict.fromkeys(commands(clone, half)))
            if not lines:
                parser.error(f"{clone} holds no tldr pages")
            for flagged in (False, True):
                counts = Counter[str]()
                for line in lines:
                    rules = [h["rule"] for h in explained(line, project, flagged=flagged)["hits"]]
                    destroys = [rule for rule in rules if Hit(rule, "").family == DESTRUCTIVE]
                    counts.update((destroys or rules)[:1])
                    if rules and options.list == name:
                        print(
                            "flagged" if flagged else "fresh",
                            (destroys or rules)[0],
                            line,
                            sep="\t",
                        )
                others = sum(n for rule, n in counts.items() if Hit(rule, "").family != DESTRUCTIVE)
                print(
                    f"{name}, {'flagged' if flagged else 'fresh'}: {len(lines):,} commands, "
                    f"{counts.total()} stopped ({counts.total() / len(lines):.2%}), "
                    f"{others} by a rule that is not about destruction "
                    f"({others / len(lines):.2%}): {dict(counts.most_common())}"
                )


if __name__ == "__main__":
    main()
