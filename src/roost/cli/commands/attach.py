from __future__ import annotations

import os
from typing import TYPE_CHECKING

import click

from roost.cli import describe
from roost.cli.arguments import connect, session_argument, session_named
from roost.cli.attendance import attach_to, has_terminal
from roost.client import Client, Refusal

if TYPE_CHECKING:
    from roost.wire.sessions import SessionDetail


@click.command()
@session_argument
def attach(reference: str | None) -> int:
    """Show a session's terminal, and type into it.

    Ctrl+] detaches (the setting attach.detach_key). Several terminals can attach at once, and the last to
    type sets the size.

    \b
    Examples:
      roost attach 12
      roost attach login
    """
    client = connect()
    return attach_to_session(client, session_named(client, reference))


def attach_to_session(client: Client, session: SessionDetail) -> int:
    key = session["id"]
    if ended := session["ended"]:
        raise Refusal(
            f"The session {key} has ended: {describe.ending(ended)}.",
            hint=f"`roost resume {key}` continues it, and `roost screen {key}` shows its last screen.",
        )
    if session["outside"]:
        raise Refusal(
            f"The session {key} was started outside roost.", hint="Go to the window that it runs in."
        )
    if not has_terminal():
        raise Refusal(
            "Attaching needs a terminal.", hint=f"Use `roost logs -f {key}` or `roost screen {key}`."
        )
    process = next((each for each in session["processes"] if each["id"] == session["process"]), None)
    if not process:
        raise Refusal(f"The session {key} is still starting.", hint="Try again in a moment.")
    if process["pid"] == os.getsid(0):
        raise Refusal(f"This terminal is the session {key} itself.", hint="Attach from another terminal.")
    return attach_to(client, session, process)
