import click

from roost.cli.commands.task import bring_in, reading, review, starting, writing


@click.group(no_args_is_help=False)
def task() -> None:
    """Write tasks, start agents on them, and review what comes back.

    \b
    Examples:
      roost task add "Fix the login test" --done-when "pytest passes"
      roost task start APP-1 --with claude
      roost task show APP-1
      roost task done APP-1
    """


for command in (
    *(writing.add, writing.edit, reading.list_, reading.show, bring_in.import_),
    *(starting.start, starting.attach, review.changes, review.answer, review.done),
):
    task.add_command(command)
