import click

from roost.cli import describe
from roost.cli.arguments import connect, json_option, session_argument, session_named
from roost.cli.output import print_json, say
from roost.cli.progress import progress
from roost.client import Refusal


@click.command()
@session_argument
@json_option
def stop(reference: str | None, as_json: bool) -> None:
    """End a session's process and all its descendants.

    The worktree and the conversation stay.

    \b
    Examples:
      roost stop 12
    """
    client = connect()
    before = session_named(client, reference)
    if before["outside"]:
        raise Refusal(
            f"The session {before['id']} was started outside roost.",
            f"End it there, and run `roost close {before['id']}`.",
        )
    with progress(f"Stopping {before['id']}"):
        session = client.stop(before["id"])
    if as_json:
        print_json(session)
    elif before["ended"]:
        say(f"The session {session['id']} had already ended: {describe.ending(before['ended'])}.")
    else:
        say(f"Stopped {session['id']}. `roost resume {session['id']}` starts it again.")
