import click

from roost.cli.arguments import connect, json_option, project_option, worktree_argument, worktree_named
from roost.cli.output import note, print_json
from roost.cli.progress import progress
from roost.cli.tables import print_table


@click.command()
@worktree_argument
@project_option
@json_option
def conflicts(reference: str | None, project: str | None, as_json: bool) -> None:
    """List the files in which worktrees would conflict.

    Each is compared with its base and with the others, as it is now, uncommitted work included. No
    file is touched. With WT, only its conflicts are listed.

    \b
    Examples:
      roost conflicts
      roost conflicts login --json
    """
    client = connect()
    chosen = None if reference is None else worktree_named(client, reference)
    with progress("Comparing worktrees"):
        found = client.conflicts(chosen["id"] if chosen else None, project=project)
    worktrees = [client.worktree(chosen["id"])] if chosen else client.worktrees(project=project)
    unknown = [worktree for worktree in worktrees if worktree["forecast_problem"]]
    if as_json:
        print_json(found)
    elif found:
        rows = (
            [
                each["project"],
                each["worktrees"][0],
                f"{base} (its base)" if base else each["worktrees"][1],
                file,
            ]
            for each in found
            for base in [each["base"]]
            for file in each["files"]
        )
        print_table(["PROJECT", "WORKTREE", "CONFLICTS WITH", "FILE"], rows, fit=None)
        if behind := next((each for each in found if each["base"]), None):
            name = behind["worktrees"][0]
            note(f"`roost update {name}` merges {behind['base']} in, and hands the conflict to its agent.")
        else:
            note("Land one of a pair, then `roost update` the other.")
    elif not unknown:
        note(f"{chosen['name']} conflicts with nothing." if chosen else "No conflicts.")
    for worktree in unknown:
        note(f"Can't tell for {worktree['name']}: {worktree['forecast_problem']}")
