"""`acp schema`."""

import click

from acp_core.cli.output import json_option, print_json


@click.command()
@click.argument("name", required=False)
@click.option(
    "--path", "as_path", is_flag=True, help="Print the file's path instead of its content."
)
@json_option
def schema(name: str | None, as_path: bool, as_json: bool) -> None:
    """Print a published schema or data file, or list them all."""
    from acp_core.schemas import published

    files = {file.name.partition(".")[0]: file for file in published()}
    if name is None and as_json:
        print_json({key: str(file) for key, file in files.items()})
        return
    if name is None:
        click.echo("\n".join(str(file) if as_path else key for key, file in files.items()))
        return
    known = {**files, "event": files["tool-call-event"], **{f.name: f for f in files.values()}}
    if name not in known:
        raise click.BadParameter(f"{name!r} is not one of {', '.join(files)}", param_hint="NAME")
    if as_path and as_json:
        print_json(str(known[name]))
    else:
        click.echo(known[name] if as_path else known[name].read_bytes(), nl=as_path)
