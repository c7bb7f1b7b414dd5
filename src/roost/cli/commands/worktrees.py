from __future__ import annotations

from typing import TYPE_CHECKING

import click

from roost.cli import describe
from roost.cli.absences import tell_of_absences
from roost.cli.arguments import connect, json_option, project_option, worktree_argument, worktree_named
from roost.cli.check_sheets import verdict
from roost.cli.output import note, print_json, say
from roost.cli.progress import progress
from roost.cli.tables import Cell, cut_start, print_table

if TYPE_CHECKING:
    from roost.wire.worktrees import Worktree


@click.group(invoke_without_command=True)
@project_option
@json_option
@click.pass_context
def worktrees(context: click.Context, project: str | None, as_json: bool) -> None:
    """List worktrees, remove one, or bring one back.

    \b
    Examples:
      roost worktrees
      roost worktrees rm login
    """
    if context.invoked_subcommand:
        context.default_map = {name: {"as_json": as_json} for name in ("rm", "recover")}
        return
    found = connect().worktrees(project=project)
    if as_json:
        print_json(found)
    elif not found:
        note("No worktrees. Each launch makes one, or joins one.")
    else:
        rows: list[list[Cell]] = [
            [
                worktree["name"],
                worktree["project"],
                worktree["branch"] or "-",
                _base(worktree),
                (
                    f"{worktree['live']} of {len(worktree['sessions'])}",
                    "green" if worktree["live"] else "plain",
                ),
                ("landed", "green") if worktree["landed"] else verdict(worktree["checks"]),
                describe.conflicts(worktree),
                worktree["path"],
            ]
            for worktree in found
        ]
        print_table(
            ["NAME", "PROJECT", "BRANCH", "BASE", "LIVE", "CHECKS", "CONFLICTS", "PATH"], rows, fit=cut_start
        )
        tell_of_absences(found)


def _base(worktree: Worktree) -> str:
    return " + ".join([worktree["base"] or "-", *(each["name"] for each in worktree["stands_on"])])


@worktrees.command()
@worktree_argument
@click.option("-f", "--force", is_flag=True, help="Even if its change is neither on origin nor in its base.")
@json_option
def rm(reference: str | None, force: bool, as_json: bool) -> None:
    """Move a worktree to the trash, from where `roost undo` brings it back.

    It is refused while a session is live. A folder of your own is only forgotten.

    \b
    Examples:
      roost worktrees rm login
      roost worktrees rm experiment --force
    """
    client = connect()
    worktree = worktree_named(client, reference)
    with progress(f"Removing {worktree['name']}"):
        operation = client.remove_worktree(worktree["id"], force=force)
    if as_json:
        print_json(operation)
    elif worktree["borrowed"]:
        say(f"Forgot the worktree {worktree['name']}. Your folder {worktree['path']} is as it was.")
    else:
        say(f"Removed the worktree {worktree['name']}. `roost undo` brings it back.")


@worktrees.command()
@worktree_argument
@json_option
def recover(reference: str | None, as_json: bool) -> None:
    """Bring back a worktree whose folder was deleted by hand.

    It gets its branch and the files of its latest checkpoint, and is set up again.

    \b
    Examples:
      roost worktrees recover login
    """
    client = connect()
    worktree = worktree_named(client, reference)
    with progress(f"Bringing back {worktree['name']}"):
        recovered = client.recover_worktree(worktree["id"])
    if as_json:
        print_json(recovered)
        return
    for notice in recovered["notices"]:
        say(notice)
