import click

from roost.cli.arguments import connect, json_option, session_argument, session_named
from roost.cli.output import note, print_json, say


@click.command()
@session_argument
@json_option
def close(reference: str | None, as_json: bool) -> None:
    """Close a session, and return its task in progress to Todo.

    Its process is left as it is, and `roost resume` reopens it.

    \b
    Examples:
      roost close 12
    """
    client = connect()
    session = client.close(session_named(client, reference)["id"])
    if as_json:
        print_json(session)
        return
    say(f"The session {session['id']} is {session['stage']}.")
    if not session["ended"] and not session["outside"]:
        note(f"Its process still runs; `roost stop {session['id']}` stops it.")
