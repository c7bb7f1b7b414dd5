from __future__ import annotations

from typing import TYPE_CHECKING

import click

from roost.cli.arguments import connect, json_option, worktree_argument, worktree_named
from roost.cli.output import note, print_json, say
from roost.cli.progress import progress
from roost.model.text import counted, listed

if TYPE_CHECKING:
    from roost.wire.conflicts import Updated


@click.command()
@worktree_argument
@click.option(
    "--from-remote", is_flag=True, help="Merge what others have pushed to its own branch on origin."
)
@json_option
def update(reference: str | None, from_remote: bool, as_json: bool) -> int:
    """Bring a worktree up to date with its base.

    The base is merged in, and uncommitted work is kept. A conflict is left as a merge in progress, and
    handed to the worktree's agent. If there is none it is yours, and the exit status is 1.
    `roost undo` takes the update back.

    \b
    Examples:
      roost update login
      roost update login --from-remote
    """
    client = connect()
    worktree = worktree_named(client, reference)
    with progress(f"Updating {worktree['name']}"):
        updated = client.update(worktree["id"], from_remote=from_remote)
    if as_json:
        print_json(updated)
    else:
        _tell(updated)
    for notice in updated["notices"]:
        note(notice)
    return int(updated["outcome"] == "conflict" and not updated["session"])


def _tell(updated: Updated) -> None:
    name, source = updated["worktree"], updated["source"]
    if updated["outcome"] == "up_to_date":
        say(f"{name} is up to date with {source}.")
        return
    if updated["saved_work"]:
        say(f"Committed the uncommitted work of {name} first, as {updated['saved_work'][:12]}.")
    if updated["outcome"] == "updated":
        commits = counted(updated["commits"], "commit")
        say(f"Updated {name} with {commits} from {source}. `roost undo` takes that back.")
        return
    say(f"Merging {source} into {name} conflicts in {listed(updated['files'])}.")
    if session := updated["session"]:
        say(f"Its agent has been asked to resolve that. `roost attach {session}` shows how it goes.")
    else:
        say(f"That is left to you: in `roost shell {name}`, resolve it, then `git add` and `git commit`.")
        say("`roost undo` takes the update back.")
