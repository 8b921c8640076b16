"""`acp init`."""

from pathlib import Path

import click

from acp_core.cli import starters
from acp_core.cli.output import UserError, json_option, print_json, say


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
@click.option(
    "--language",
    type=click.Choice(list(starters.STARTERS)),
    default="python",
    show_default=True,
    help="What the guard is written in. rules is a TOML file, with no code.",
)
@json_option
def init(folder: Path, language: str, as_json: bool) -> None:
    """Write a starter guard and its test into FOLDER.

    It prints the commands that build, test, try and install the guard. If one of its files is
    there already, nothing is written.
    """
    files = {folder / name: content for name, content in starters.files(language).items()}
    _write_all_or_none(files)
    if as_json:
        print_json({"files": [str(path) for path in files]})
        return
    names = dict.fromkeys(path.relative_to(folder).parts[0] for path in files)
    say(f"Wrote {', '.join(names)} into {folder.absolute()}. Next:\n")
    for command in starters.next_commands(language, folder):
        say(f"  {command}")


def _write_all_or_none(files: dict[Path, bytes]) -> None:
    """Create the files and their folders. After a failure, remove whatever was created."""
    from contextlib import ExitStack

    try:
        for path in files:
            if path.exists() or path.is_symlink():
                raise UserError(f"{path} already exists, so nothing was written")
        with ExitStack() as undo:
            for path, content in files.items():
                for parent in reversed(path.parents):
                    if not parent.is_dir():
                        parent.mkdir()
                        undo.callback(parent.rmdir)
                with path.open("xb") as file:
                    undo.callback(path.unlink)
                    file.write(content)
            undo.pop_all()
    except OSError as error:
        cause = f"{error.filename or path}: {error.strerror}"
        raise UserError(f"cannot create {cause}, so nothing was written") from None
