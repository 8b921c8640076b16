"""`acp try`."""

import json
from typing import TYPE_CHECKING, BinaryIO

import click

from acp_core.cli import options
from acp_core.cli.effects import show_effects
from acp_core.cli.output import UserError, grouped_table, json_option, print_json

if TYPE_CHECKING:
    from acp_core.testing import Outcome

_SHOWN = 400  # characters of a verdict's text: enough for the whole of the policy's usual reasons


@click.command("try")
@options.judges_if_any
@options.effects
@click.option("--shell", metavar="CMD", help="Run a command.")
@click.option("--read", metavar="PATH", help="Read a file.")
@click.option("--write", metavar="PATH", help="Write a file.")
@click.option("--fetch", metavar="URL", help="Fetch a page.")
@click.option("--mcp", metavar="SERVER/TOOL", help="Call a tool of an MCP server.")
@click.option("--prompt", metavar="TEXT", help="Submit a prompt.")
@click.option(
    "--turn-end",
    metavar="[TEXT]",
    is_flag=False,
    flag_value="",
    help="End a turn, as with --lifecycle. TEXT is the model's last message.",
)
@click.option("--payload", type=click.File("rb"), help="What an agent sent to a hook; - for stdin.")
@click.option("--content", metavar="TEXT", help="With --write: the text to write.")
@click.option("--arguments", metavar="JSON", help="With --mcp: the tool's arguments.")
@click.option(
    "--output", metavar="TEXT", help="With --shell, --read, --fetch or --mcp: judge this result."
)
@options.may_approve
@click.option("--lifecycle", is_flag=True, hidden=True, expose_value=False)  # --turn-end implies it
@options.turn_end_timeout
@options.agents
@options.fail_mode
@options.timeout
@json_option
def trial(
    judges: tuple[str, ...],
    effects: bool,
    payload: BinaryIO | None,
    content: str | None,
    arguments: str | None,
    output: str | None,
    may_approve: bool,
    turn_end_timeout_ms: int,
    agents: tuple[str, ...],
    fail_closed: bool,
    timeout_ms: int,
    as_json: bool,
    **actions: str | None,
) -> None:
    """Show what each agent would do about one action.

    The guard really runs. The action does not. Exits 1 if the guard failed. With --effects it also
    shows what the action does, and needs no --judge.
    """
    from acp_core.runtime.stdio import MAX_BYTES, decode
    from acp_core.testing import Guard
    from acp_core.testing.payloads import try_payload

    if not judges and not effects:
        raise click.UsageError(
            "Give a --judge, such as `--judge policy` for the built-in policy, or --effects to see "
            "only what the action does."
        )
    given = {kind: target for kind, target in actions.items() if target is not None}
    if len(given) + (payload is not None) != 1:
        raise click.UsageError(
            "Give one of --shell, --read, --write, --fetch, --mcp, --prompt, --turn-end, --payload."
        )
    if content is not None and "write" not in given:
        raise click.UsageError("--content goes with --write.")
    if arguments is not None and "mcp" not in given:
        raise click.UsageError("--arguments goes with --mcp.")
    if output is not None and not given.keys() & {"shell", "read", "fetch", "mcp"}:
        raise click.UsageError("--output goes with --shell, --read, --fetch or --mcp.")
    guard = Guard(
        *judges,
        agents=agents or "all",
        fail_closed=fail_closed,
        timeout_ms=timeout_ms,
        effects=effects,
        may_approve=may_approve,
        turn_end_timeout_ms=turn_end_timeout_ms,
    )
    if payload is not None:
        try:
            outcomes = try_payload(guard, decode(payload.read(MAX_BYTES + 1)))
        except ValueError as error:
            raise UserError(f"--payload: {error}") from None
    elif "mcp" in given:
        server, _, tool = given["mcp"].rpartition("/")
        if not server or not tool:
            raise click.UsageError("--mcp takes SERVER/TOOL, such as github/create_issue.")
        outcomes = guard.mcp(server, tool, _mcp_arguments(arguments or "{}"), output=output)
    else:
        ((kind, target),) = given.items()
        more = {k: v for k, v in (("content", content), ("output", output)) if v is not None}
        outcomes = getattr(guard, kind)(target, **more)

    failed = any(outcome.failure for outcome in outcomes.values())
    if as_json:
        print_json([outcome.to_dict() for outcome in outcomes.values()])
        raise SystemExit(int(failed))
    shown = effects and show_effects(outcomes.values())
    # With no judge, the table still tells of a failure, or of hosts that have no such hook.
    if judges or failed or not shown:
        if shown:
            click.echo()
        rows = [(o.agent, _said(o), _effect(o), o.why) for o in outcomes.values()]
        grouped_table(("Agent", "The judge said", "The action", "Why"), rows)
    raise SystemExit(int(failed))


def _mcp_arguments(text: str) -> dict[str, object]:
    """Return the object that `--arguments` gives."""
    from acp_adapters.values import decoded

    arguments = decoded(text)
    if not isinstance(arguments, dict):
        raise click.UsageError("""--arguments takes a JSON object, such as '{"title": "Typo"}'.""")
    return arguments


def _effect(outcome: "Outcome") -> str:
    """Return what the host does, for one cell of the table."""
    return f"{outcome.effect} with no prompt" if outcome.approved else outcome.effect


def _said(outcome: "Outcome") -> str:
    """Return what the guard said, for one cell of the table."""
    detail = outcome.verdict.reason if outcome.verdict else None
    if outcome.verdict and outcome.said == "rewrite":
        detail = json.dumps(outcome.verdict.mutated_input, ensure_ascii=False)
    elif outcome.verdict and outcome.said == "keep_working":
        detail = outcome.verdict.keep_working
    elif outcome.effect == "redacted":
        detail = outcome.text
    if detail and len(detail) > _SHOWN:
        detail = detail[:_SHOWN] + "..."
    said = f"{outcome.said}: {detail}" if detail else outcome.said
    if outcome.verdict and (message := outcome.verdict.user_message):
        said += f" To the person: {message[:_SHOWN]}"
    return said
