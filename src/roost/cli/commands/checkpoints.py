import click

from roost.cli import describe
from roost.cli.absences import tell_of_absences
from roost.cli.arguments import connect, json_option, worktree_argument, worktree_named
from roost.cli.output import print_json
from roost.cli.tables import print_table
from roost.model.text import listed

_TAKEN = {
    "launch": "at launch",
    "turn": "at a turn's end",
    "change": "after a change",
    "exit": "at exit",
    "before": "before a restore or update",
    "update": "after an update",
    "restore": "after a restore",
    "aside": "kept aside, from a workspace that was given up on",
}


@click.command()
@worktree_argument
@json_option
def checkpoints(reference: str | None, as_json: bool) -> None:
    """List a worktree's checkpoints, newest first.

    \b
    Examples:
      roost checkpoints login
    """
    client = connect()
    worktree = worktree_named(client, reference)
    found = client.checkpoints(worktree["id"])
    if as_json:
        print_json(found)
        return
    rows = (
        [
            checkpoint["id"],
            describe.local_time(checkpoint["created_at"]),
            _TAKEN.get(checkpoint["reason"], checkpoint["reason"]),
            checkpoint["commit"][:10],
            listed(f"{left['path']} ({left['reason']})" for left in checkpoint["left_out"]) or "-",
        ]
        for checkpoint in found
    )
    print_table(["ID", "TIME", "TAKEN", "COMMIT", "LEFT OUT"], rows)
    tell_of_absences([worktree])
