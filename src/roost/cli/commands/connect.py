import click

from roost.cli import arguments
from roost.cli.output import note, print_json, say


@click.command()
@click.argument("harness")
@click.option("--undo", is_flag=True, help="Take roost out of its settings again.")
@arguments.json_option
def connect(harness: str, undo: bool, as_json: bool) -> None:
    """Give roost's tools to an agent that you start yourself.

    It adds the MCP server and a skill, and backs the agent's settings up first. An agent that roost launches
    needs none of this.

    \b
    Examples:
      roost connect claude
      roost connect codex --undo
    """
    edits = arguments.connect().connect_harness(harness, undo=undo)
    if as_json:
        print_json(edits)
        return
    for edit in edits:
        say(
            f"{edit['action'].capitalize()}: {edit['path']}"
            + (f" (backup: {edit['backup']})" if edit["backup"] else "")
        )
    if not undo:
        note(f'Start {harness} in a project, and tell it "Do APP-1 with roost". `--undo` takes this back.')
