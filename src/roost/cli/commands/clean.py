import click

from roost.cli.arguments import connect, json_option, project_option
from roost.cli.output import note, print_json, say
from roost.cli.progress import progress


@click.command()
@project_option
@click.option("-n", "--dry-run", is_flag=True, help="Only say what would go.")
@json_option
def clean(project: str | None, dry_run: bool, as_json: bool) -> None:
    """Remove the worktrees whose work has landed, and archive their sessions.

    One with newer work, a working agent or an open shell stays. `roost undo` brings them all back.

    \b
    Examples:
      roost clean --dry-run
      roost clean
    """
    with progress("Cleaning"):
        cleaned = connect().clean(project=project, dry_run=dry_run)
    if as_json:
        print_json(cleaned)
        return
    for each in cleaned:
        if each["kept_because"]:
            say(f"Kept {each['worktree']}. {each['kept_because']}")
        else:
            say(f"{'Would remove' if dry_run else 'Removed'} {each['worktree']}.")
    for key in dict.fromkeys(key for each in cleaned if each["removed"] for key in each["open_tasks"]):
        note(f"{key} is still open. `roost task done {key}` marks it done.")
    if removed := sum(each["removed"] for each in cleaned):
        note(f"`roost undo` brings {'it' if removed == 1 else 'them'} back.")
    elif not cleaned:
        say("No worktree has landed.")
