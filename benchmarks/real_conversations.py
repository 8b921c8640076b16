"""How often a judge stops a call in real conversations.

    python benchmarks/real_conversations.py CLONE... [--keep FOLDER] [-- FLAG...]

Each CLONE is a clone, bare or not, of one of the repositories in `COMMITS`. They publish their
agents' transcripts on the branch `entire/checkpoints/v1`. A conversation is stored again as it
grows, so the longest file of each session is taken. Each FLAG goes to `acp replay --transcripts`,
which runs with an empty home folder, and so with the policy's default settings. With the
FLAG `--may-approve`, the `read-only` pack is on as well.

The transcripts hold other people's prompts, and may hold credentials. This prints only figures.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

COMMITS = {
    "FSM1/cipher-box": "e227f1183b594fa6bd5dbe58c75272434067e89b",
    "entireio/cli": "394f81fab87f71aa8938d91ff7a067c524ff344b",
    "PackmindHub/context-evaluator": "63679d4764ce74bb41f8e5794f6183d43ea9ee88",
    "EntityProcess/agentv": "47dca0eea369e545808f72dd9473c846f66dd79f",
}
ACP = (sys.executable, "-P", "-c", "from acp_core.cli import main; main(prog_name='acp')")


def git(clone: Path, *arguments: str) -> bytes | None:
    """Return what a git command prints, or None if it fails."""
    finished = subprocess.run(["git", "-C", clone, *arguments], capture_output=True)
    return None if finished.returncode else finished.stdout


def repository_of(clone: Path) -> str:
    """Return the name of the repository whose pinned commit a clone has."""
    for name, commit in COMMITS.items():
        if git(clone, "cat-file", "-e", commit) is not None:
            return name
    raise SystemExit(f"{clone} has none of the pinned commits. Fetch entire/checkpoints/v1 there.")


def extract(clone: Path, commit: str, folder: Path) -> int:
    """Write the longest transcript of each session. Return how many files had to be left out."""
    listing = (git(clone, "ls-tree", "-r", "-l", commit) or b"").decode()
    longest: dict[str, tuple[int, str]] = {}
    left_out = 0
    for _, _, blob, size, path in (line.split(None, 4) for line in listing.splitlines()):
        if not path.endswith("/full.jsonl"):
            continue
        beside = f"{commit}:{path.removesuffix('full.jsonl')}metadata.json"
        session = json.loads(git(clone, "cat-file", "blob", beside) or b"{}").get("session_id")
        if session and size.isdigit():
            longest[session] = max(longest.get(session, (0, "")), (int(size), blob))
        else:  # it has no metadata, or the clone lacks its content
            left_out += 1
    folder.mkdir(parents=True, exist_ok=True)
    for session, (_, blob) in longest.items():
        file = folder / f"{os.path.basename(session)}.jsonl"
        file.write_bytes(git(clone, "cat-file", "blob", blob) or b"")
    return left_out


def replayed(folders: list[Path], flags: list[str]) -> dict[str, Any]:
    """Return the report on the transcripts in some folders."""
    with tempfile.TemporaryDirectory() as home:
        env = {"PATH": os.environ["PATH"], "HOME": home}
        if "--may-approve" in flags:
            data = Path(home, ".local/share/acp")
            data.mkdir(parents=True)
            env["ACP_HOME"] = str(data)
            (data / "policy.toml").write_text("[packs]\nread-only = true\n")
        argv = [*ACP, "replay", "--transcripts", "--json", *map(str, folders), *flags]
        finished = subprocess.run(argv, env=env, stdout=subprocess.PIPE)
    if finished.returncode > 1:
        raise SystemExit(finished.returncode)
    report: dict[str, Any] = json.loads(finished.stdout)
    return report


def print_row(name: str, conversations: list[dict[str, Any]]) -> None:
    calls, asks, denies = (
        sum(c[key] for c in conversations) for key in ("calls", "asks", "denies")
    )
    rates = (f"{1000 * count / max(calls, 1):.2f}" for count in (asks + denies, denies))
    counts = (f"{count:,}" for count in (len(conversations), calls, asks, denies))
    print("|", " | ".join([name, *counts, *rates]), "|")


def print_figures(report: dict[str, Any], folders: dict[str, Path]) -> None:
    print(
        "| Repository | Conversations | Calls | Asks | Denies | Stops in 1,000 | Denies in 1,000 |"
    )
    print("|---|---|---|---|---|---|---|")
    conversations = report["by_conversation"]
    for name, folder in folders.items():
        print_row(name, [each for each in conversations if Path(each["file"]).parent == folder])
    print_row("all", conversations)
    print("\n| Rule | Asks | Denies | Stops in 1,000 |\n|---|---|---|---|")
    for row in report["by_rule"]:
        name, rate = row["rule"] or row["judge"], row["per_1000"]["stops"]
        print(f"| `{name}` | {row['asks']} | {row['denies']} | {rate:.2f} |")
    unread = report["unread"]
    print(
        f"\nMost stops in one conversation: {max((c['stops'] for c in conversations), default=0)}"
    )
    print(f"Conversations with no stop: {sum(not each['stops'] for each in conversations)}")
    for name, count in report.get("approvals", {}).items():
        print(f"{name.replace('_', ' ').capitalize()}: {count:,}")
    print(f"Asks where nobody could be asked: {report['nobody_to_ask']}")
    print(f"Events on which a judge failed: {report['failed']}")
    print(
        f"Not read: {unread['lines']} lines, {len(unread['files']) + unread['other_files']} files"
    )


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--keep", type=Path, help="leave the transcripts and report.json here")
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    arguments = parser.parse_args(words[:end])
    with tempfile.TemporaryDirectory() as temporary:
        top, folders = (arguments.keep or Path(temporary)).resolve(), {}
        for clone in arguments.clones:
            name = repository_of(clone)
            folders[name] = top / name.replace("/", "+")
            if left_out := extract(clone, COMMITS[name], folders[name]):
                print(f"{name}: {left_out} files have no session or no content.", file=sys.stderr)
        started = time.monotonic()
        report = replayed(list(folders.values()), words[end + 1 :])
        seconds = time.monotonic() - started
        (top / "report.json").write_text(json.dumps(report, indent=2))
    print_figures(report, folders)
    print(f"Calls a second: {report['calls'] / seconds:.0f}")
    raise SystemExit(int(report["failed"] > 0))


if __name__ == "__main__":
    main()
