"""Many warm calls: the server's memory must stay flat, and no process may be left over."""

import argparse
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil

from bench import acp, opened, server_of


def others(home: str) -> list[psutil.Process]:
    """By their command, since a process that got away is nobody's child."""
    listed = psutil.process_iter(["cmdline"])
    return [each for each in listed if any(home in word for word in each.info["cmdline"] or ())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=10_000)
    step = parser.parse_args().calls // 4
    with opened() as bench, ThreadPoolExecutor(4) as pool:
        hook = bench.installed("policy, recorded", bench.shell(), "--record", "--warm")
        payloads, home, seen = (hook.stdin, bench.shell("rm -rf /usr")), hook.env["HOME"], []
        assert hook.server
        floor = bench.floor()
        for process in (floor, hook):
            process.start()
            for _ in range(200):
                process.run(process.stdin)
        print(f"With no pause between calls: {hook.median / floor.median:.2f} of python -c pass\n")
        print("| Calls | Server, KB | Its descriptors | Processes |\n|---|---|---|---|")
        for _ in range(4):
            blocked = list(pool.map(hook.blocks, payloads * (step // 2)))
            if blocked != [False, True] * (step // 2):
                sys.exit("a call got the wrong answer")
            calls = server_of(hook)["calls"]
            time.sleep(0.5)
            left = {*others(home), *hook.server.children(recursive=True)}
            seen.append((hook.server.memory_info().rss // 1000, hook.server.num_fds(), len(left)))
            print(f"| {calls:,} | {' | '.join(f'{figure:,}' for figure in seen[-1])} |")
        acp(hook.env, "uninstall")
        time.sleep(0.5)
        print(f"After acp uninstall: {len(others(home))} processes")
        (first, *counts), (last, *later) = seen[0], seen[-1]
        if calls < 4 * step + 200 or last > first * 1.01 or later != counts or others(home):
            sys.exit("calls ran cold, the server grew, or a process is left over")


if __name__ == "__main__":
    main()
