from typing import Literal

import click

from roost.cli.arguments import connect, current_folder, json_option, project_option, read_file
from roost.cli.commands.task.reading import print_tasks
from roost.cli.output import note, print_json
from roost.cli.progress import progress
from roost.model.text import as_unicode, counted


@click.command("import")
@click.argument("file", type=click.Path(readable=False))
@click.option("--dates", type=click.Choice(["dmy", "mdy"]), help="How to read 01/02/2027.")
@click.option("--dry-run", is_flag=True, help="Show what it would add, and add nothing.")
@project_option
@json_option
def import_(
    file: str, dates: Literal["dmy", "mdy"] | None, dry_run: bool, project: str | None, as_json: bool
) -> None:
    """Add the tasks of a Markdown checklist, CSV or JSON file; - is stdin.

    \b
    Examples:
      roost task import TODO.md
      roost task import export.csv --dates dmy --dry-run
    """
    content = read_file(file)
    with progress("Importing"):
        imported = connect().import_tasks(
            content,
            as_unicode(file),
            project=project,
            from_folder=current_folder(),
            dates=dates,
            dry_run=dry_run,
        )
    if as_json:
        print_json(imported["tasks"])
    else:
        print_tasks(imported["tasks"])
        note(f"{'It would add' if dry_run else 'Added'} {counted(len(imported['tasks']), 'task')}.")
    for notice in imported["notices"]:
        note(notice)
