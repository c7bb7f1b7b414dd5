import click

from roost.cli.arguments import connect, json_option, session_argument, session_named
from roost.cli.output import print_json, say


@click.command()
@session_argument
@json_option
def delete(reference: str | None, as_json: bool) -> None:
    """Remove an ended session's record. Its worktree stays.

    \b
    Examples:
      roost delete 12
    """
    client = connect()
    session = session_named(client, reference)
    operation = client.delete(session["id"])
    if as_json:
        print_json(operation)
    else:
        say(f"Deleted the session {session['id']}. `roost undo` brings it back.")
