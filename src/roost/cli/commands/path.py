import os
import sys

import click

from roost.cli.absences import tell_of_absences
from roost.cli.arguments import connect, json_option, worktree_argument, worktree_named
from roost.cli.output import print_json, say


@click.command()
@worktree_argument
@json_option
def path(reference: str | None, as_json: bool) -> None:
    """Print a worktree's folder.

    \b
    Examples:
      cd "$(roost path login)"
    """
    worktree = worktree_named(client := connect(), reference)
    if as_json:
        print_json(worktree)
        return
    name = worktree["name"]
    client.require_local(
        f"{name} has no folder on this machine", f"Use `roost shell {name}` or `roost pull {name}`."
    )
    tell_of_absences([worktree])
    if sys.stdout.isatty():
        say(worktree["path"])
    else:
        sys.stdout.buffer.write(os.fsencode(worktree["path"]) + b"\n")
