import click

from roost.cli import describe
from roost.cli.arguments import connect, json_option, worktree_argument, worktree_named
from roost.cli.comments import path_in
from roost.cli.output import note, print_json
from roost.cli.progress import progress
from roost.cli.tables import print_table


@click.command()
@worktree_argument
@click.option("--file", metavar="F", help="Only those that changed this file, under any of its names.")
@json_option
def turns(reference: str | None, file: str | None, as_json: bool) -> None:
    """List the agents' turns in a worktree, and what each changed.

    \b
    Examples:
      roost turns login --file src/auth.py
      roost diff login --turn 2
    """
    client = connect()
    worktree = worktree_named(client, reference)
    with progress("Reading the files"):
        found = client.turns(worktree["id"])
        if file:
            path, files = path_in(worktree, file), client.change(worktree["id"])["files"]
            linked = {number for each in files if each["path"] == path for number in each["turns"]}
            found = [turn for turn in found if turn["number"] in linked or path in turn["files"]]
    if as_json:
        print_json(found)
    elif not found:
        note(f"No turn changed {file}." if file else "No agent has had a turn there.")
    else:
        rows = (
            [
                str(turn["number"]),
                describe.local_time(turn["began_at"]),
                turn["session"],
                f"{turn['since']} to {turn['checkpoint'] if turn['ended_at'] else 'now'}",
                str(len(turn["files"])),
                turn["prompt"],
            ]
            for turn in found
        )
        print_table(["TURN", "BEGAN", "SESSION", "CHECKPOINTS", "FILES", "ASKED"], rows)
