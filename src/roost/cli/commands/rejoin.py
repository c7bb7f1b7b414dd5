import click

from roost.cli.arguments import connect, session_argument, session_named
from roost.cli.attendance import Attendance
from roost.cli.commands.attach import attach_to_session
from roost.cli.commands.resume import start_again
from roost.client import Refusal


@click.command()
@session_argument
def rejoin(reference: str | None) -> int:
    """Attach to a session, resuming it first if it has ended.

    \b
    Examples:
      roost rejoin 12
      roost rejoin login
    """
    client = connect()
    session = session_named(client, reference)
    if session["ended"]:
        attendance = Attendance(is_agent=bool(session["harness"]))
        try:
            started = start_again(client, session, attendance)
        except Refusal:
            if (session := client.session(session["id"]))["ended"]:
                raise  # otherwise another command resumed it first
        else:
            return attendance.attend(client, started)
    return attach_to_session(client, session)
