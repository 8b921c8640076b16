"""`acp programs`: check the user's grammars, or show one entry."""

from pathlib import Path

import click

from acp_core.cli.output import UserError, json_option, print_json, say
from acp_core.home import data_folder


@click.command()
@click.argument("name", required=False)
@json_option
def programs(name: str | None, as_json: bool) -> None:
    """Check your grammars of programs, or print the one for NAME.

    A grammar says what a program's arguments mean. Exits 1 if one of yours has a mistake.
    """
    if name is None:
        _check(as_json)
    else:
        _show(name)


def _show(name: str) -> None:
    from acp_core.programs.catalogue import USER_FOLDER, Catalogue
    from acp_core.programs.names import program_name

    home, name = data_folder(), program_name(name)
    catalogue = Catalogue(home)
    found = catalogue.entry(name)
    if catalogue.problems:
        raise UserError("\n".join(catalogue.problems))
    if found is None:
        file = Path(home, USER_FOLDER, f"{name}.toml")
        raise UserError(f"{name} has no entry. You can give it one in {file}.")
    print_json(found[1])


def _check(as_json: bool) -> None:
    from acp_core.programs.catalogue import USER_FOLDER, built_in_names

    folder = Path(data_folder(), USER_FOLDER)
    files = sorted(folder.iterdir()) if folder.is_dir() else []
    problems = {str(file): _problem_in(file) for file in files if not file.name.startswith(".")}
    count = len(built_in_names())
    if as_json:
        entries = [{"file": file, "problem": problem} for file, problem in problems.items()]
        print_json({"built_in": count, "folder": str(folder), "entries": entries})
    else:
        say(f"{count} programs are built in, and {len(problems)} are in {folder}.")
        for file, problem in problems.items():
            say(f"{file}: {problem}" if problem else file, "problem" if problem else "ok")
    if any(problems.values()):
        raise click.exceptions.Exit(1)


def _problem_in(file: Path) -> str | None:
    from acp_core.programs.catalogue import Catalogue, built_in
    from acp_core.programs.check import EntryError, read_entry
    from acp_core.programs.names import program_name

    if file.name != (wanted := f"{program_name(file.stem)}.toml"):
        return f"no call reads this file, since it is not a TOML file named {wanted}"
    if ours := Catalogue().entry(file.stem):
        return f"no call reads this file, since the entry for {ours[0]} is built in"
    try:
        read_entry(str(file), file.stem, built_in)
    except EntryError as error:
        return str(error)
    return None
