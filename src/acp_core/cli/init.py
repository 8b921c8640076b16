"""`acp init`."""

from importlib.resources import files
from pathlib import Path

import click

from acp_core.cli.output import UserError, json_option, print_json, say


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
@json_option
def init(folder: Path, as_json: bool) -> None:
    """Write a starter guard and its test into FOLDER."""
    import shlex

    guard, test = targets = [folder / "guard.py", folder / "test_guard.py"]
    for target in targets:
        if target.exists() or target.is_symlink():
            raise UserError(f"{target} already exists, so nothing was written")
    folder.mkdir(parents=True, exist_ok=True)
    for target in targets:
        target.write_bytes(files("acp_core.cli").joinpath("starter", target.name).read_bytes())
    if as_json:
        print_json({"files": [str(target) for target in targets]})
        return
    judge = f"--judge {shlex.quote(str(guard))}"
    say(f"Wrote {guard} and {test}. Next:\n")
    say(f"  acp try {judge} --shell 'rm -rf build'\n  pytest {shlex.quote(str(test))}")
    say(f"  acp install {judge}")
