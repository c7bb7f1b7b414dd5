import click

from roost.cli.arguments import (
    connect,
    json_option,
    require_current_folder,
    worktree_argument,
    worktree_named,
)
from roost.cli.output import note, print_json, say
from roost.cli.progress import progress
from roost.model.text import listed


@click.command()
@worktree_argument
@click.option("--branch", metavar="B", help="The local branch; by default roost/WT.")
@json_option
def pull(reference: str | None, branch: str | None, as_json: bool) -> None:
    """Fetch a worktree's change into a branch of this clone.

    What is uncommitted there comes as one more commit. Your files, index and stash stay as they are, and
    so does a branch with commits of your own.

    \b
    Examples:
      roost pull login && git switch roost/login
      roost pull 12 --branch try-login
    """
    client, folder = connect(), require_current_folder()
    worktree = worktree_named(client, reference)
    with progress(f"Fetching {worktree['name']}"):
        pulled = client.pull(worktree["id"], folder, branch=branch)
    if pulled["left_out"]:
        note(f"It lacks {listed(pulled['left_out'])}.")
    if members := [each["worktree"] for each in worktree["repos"] if each["folder"]]:
        note(f"Pull each repository inside it in a clone of its own: {listed(members)}.")
    if as_json:
        print_json(pulled)
    elif pulled["outcome"] == "unchanged":
        say(f"The branch {pulled['branch']} has all of {pulled['worktree']} already.")
    else:
        say(f"Pulled {pulled['worktree']} into the branch {pulled['branch']}, at {pulled['commit'][:10]}.")
        if pulled["uncommitted"]:
            note("Its last commit holds what is uncommitted there, and the next pull replaces that.")
