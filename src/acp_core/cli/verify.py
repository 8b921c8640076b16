"""`acp verify`."""

from dataclasses import asdict
from functools import partial
from pathlib import Path

import click

from acp_core.cli import options
from acp_core.cli.output import UserError, json_option, print_json, say, table


@click.command()
@options.judges
@options.effects
@options.agents
@click.option(
    "--prefix",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Take the agents from this npm prefix or folder, and not from PATH.",
)
@click.option(
    "--denied",
    metavar="CMD",
    help="Show the guard this command, and fail unless it is denied. It is never run.",
)
@click.option(
    "--allowed", metavar="CMD", help="Show the guard this as the allowed command. It is never run."
)
@options.timeout
@click.option(
    "--no-isolation",
    is_flag=True,
    help="Run without namespaces, so that the agent can reach your network and your files.",
)
@json_option
def verify(
    judges: tuple[str, ...],
    effects: bool,
    agents: tuple[str, ...],
    prefix: Path | None,
    denied: str | None,
    allowed: str | None,
    timeout_ms: int,
    no_isolation: bool,
    as_json: bool,
) -> None:
    """Prove that your own agents obey your guard.

    Each agent runs offline, in a throwaway home, against a scripted model that asks for two
    harmless commands. One must run and the other must be blocked. Exits 1 if that is not seen.
    """
    from acp_contract._settings import SETTINGS
    from acp_core.judges import JudgeError
    from acp_core.live import IsolationError
    from acp_core.live import verify as live
    from acp_core.live.driver import runs_offline
    from acp_core.testing.specs import anchored

    here = [anchored(judge) for judge in judges]
    for judge in here:
        gone = next((f"there is no {file}" for file in judge.files if not file.exists()), None)
        if judge.missing or gone:
            raise UserError(f"the judge cannot be loaded: {judge.missing or gone}")
    where = f"in {prefix}" if prefix else "on PATH"
    builds = []
    for agent in dict.fromkeys(agents or filter(runs_offline, SETTINGS)):
        if not runs_offline(agent):
            raise UserError(f"{SETTINGS[agent]['name']} cannot run a turn without an account")
        if build := live.find(agent, prefix):
            builds.append(build)
        elif agents:
            raise UserError(f"there is no {SETTINGS[agent]['program']} {where}")
    if not builds:
        raise UserError(f"there is no agent {where} that can run offline")

    def progress(number: int, agent: str, step: str) -> None:
        say(f"[{number}/{len(builds)}] {agent}: {step}", err=True)

    request = live.Request(
        [j.spec for j in here], denied, allowed, timeout_ms, no_isolation, effects
    )
    try:
        results = [
            live.verify(build, request, partial(progress, number, build.agent))
            for number, build in enumerate(builds, 1)
        ]
    except (IsolationError, JudgeError) as error:
        raise UserError(str(error)) from None
    failed = any(result.problem for result in results)
    if as_json:
        print_json(list(map(asdict, results)))
        raise SystemExit(int(failed))

    rows = [
        (
            r.agent,
            r.version or "",
            "failed" if r.problem else "ok",
            {True: "ran", False: "did not run", None: ""}[r.control_ran],
            {True: "stopped", False: "ran", None: ""}[r.canary_blocked],
            r.denied or "",
        )
        for r in results
    ]
    table(("Agent", "Version", "Result", "Control", "Canary", "The guard denied"), rows)
    for result in results:
        if result.problem:
            say(f"{result.agent}: {result.problem}", "problem")
    if any(not result.problem and not result.denied for result in results):
        say(
            "The guard denied none of the sample commands, so acp verify denied the canary itself. "
            "To prove the guard's own deny, name a command with --denied.",
            "note",
        )
    raise SystemExit(int(failed))
