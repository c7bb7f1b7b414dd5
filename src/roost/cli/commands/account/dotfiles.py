from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from roost.cli.arguments import connect, json_option
from roost.cli.output import note, print_json, say
from roost.cli.tables import print_table
from roost.model.checkouts import CarriedFile
from roost.model.dotfiles import below_home, require_room, stays_at_home
from roost.model.errors import NotFound, refusal_for
from roost.model.text import as_unicode, counted, listed


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def dotfiles(context: click.Context, as_json: bool) -> None:
    """List or change the files that go into the home of each of your workspaces.

    \b
    Examples:
      roost account dotfiles
      roost account dotfiles add ~/.zshrc ~/.claude/CLAUDE.md
    """
    if context.invoked_subcommand:
        return
    files = connect().account()["dotfiles"]
    if as_json:
        print_json(files)
    elif files:
        print_table(["PATH", "BYTES"], ([each["path"], f"{each['size']:,}"] for each in files))
    else:
        note("No dotfiles. Run `roost account dotfiles add ~/.zshrc`.")


@dotfiles.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(readable=False))
@json_option
def add(paths: Sequence[str], as_json: bool) -> None:
    """Upload files and folders of your home, in the place of earlier copies.

    \b
    Examples:
      roost account dotfiles add .vimrc .config/nvim
    """
    names, left_out = list(map(_name_of, paths)), list[str]()
    files, size = list[CarriedFile](), 0
    try:
        for name, source in (found for top in names for found in _files_at(top, left_out)):
            require_room(len(files) + 1, size := size + source.stat().st_size)
            files.append(CarriedFile(name, source.read_bytes(), os.access(source, os.X_OK)))
    except OSError as error:
        raise refusal_for(error, error.filename) from error
    mine = connect().add_dotfiles(files, names)
    if as_json:
        print_json(mine["dotfiles"])
    else:
        say(f"Uploaded {counted(len(files), 'file')}. Your processes get them when they next start.")
    if left_out:
        note(f"Left out, as logins, repositories or links to elsewhere: {listed(map(as_unicode, left_out))}.")


@dotfiles.command()
@click.argument("path")
@json_option
def rm(path: str, as_json: bool) -> None:
    """Remove an uploaded file or folder.

    \b
    Examples:
      roost account dotfiles rm .config/nvim
    """
    mine = connect().remove_dotfiles(name := _name_of(path))
    if as_json:
        print_json(mine["dotfiles"])
    else:
        say(f"Removed {name}.")


def _name_of(path: str) -> str:
    return below_home(path.removeprefix(f"{Path.home()}/"))


def _files_at(top: str, left_out: list[str]) -> Iterator[tuple[str, Path]]:
    """A link to a file is followed. One to a folder is only if it is named, since it may lead anywhere."""
    home = Path.home()
    if not (home / top).exists():
        raise NotFound(f"There is no {home / top}.", hint="Name a file or folder below your home.")
    waiting = [top]
    while waiting:
        source = home / (name := waiting.pop())
        if stays_at_home(name) or stays_at_home(os.path.relpath(source.resolve(), home.resolve())):
            left_out.append(name)
        elif source.is_file():
            yield name, source
        elif source.is_dir() and (name == top or not source.is_symlink()):
            waiting += (f"{name}/{entry}" for entry in sorted(os.listdir(source), reverse=True))
        else:
            left_out.append(name)
