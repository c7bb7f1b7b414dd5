from __future__ import annotations

import os
from contextlib import nullcontext
from typing import TYPE_CHECKING

import click

from roost.cli import describe
from roost.cli.arguments import connect, session_argument, session_named
from roost.cli.attendance import Attendance, attach_to, has_terminal, say_detached
from roost.cli.commands.resume import start_again
from roost.cli.launch_flags import no_tunnel_flag, now_flag
from roost.cli.queueing import wait_for_a_seat
from roost.cli.tunnels import web_tunnels
from roost.client import Client, Refusal
from roost.model.errors import InATurn

if TYPE_CHECKING:
    from roost.wire.sessions import Session, SessionDetail


@click.command()
@session_argument
@click.option(
    "--chat/--terminal", default=None, help="For a chat: follow it line by line, or move it into a terminal."
)
@now_flag
@no_tunnel_flag
def attach(reference: str | None, chat: bool | None, now: bool, no_tunnel: bool) -> int:
    """Show a session's terminal, and type into it.

    Ctrl+] detaches (the setting attach.detach_key). Several terminals can attach at once, and the last to
    type sets the size.

    A chat is shown line by line. One that was picked up from a terminal goes back there, once its turn has
    ended.

    Web Services that are not on this machine's localhost are brought there while you are attached.

    \b
    Examples:
      roost attach 12
      roost attach login
      roost attach 12 --terminal
    """
    client = connect()
    return attach_to_session(
        client, session_named(client, reference), chat=chat, now=now, tunnels=not no_tunnel
    )


def attach_to_session(
    client: Client,
    session: SessionDetail,
    *,
    chat: bool | None = None,
    now: bool = False,
    tunnels: bool = True,
) -> int:
    key, is_chat = session["id"], session["mode"] == "chat"
    if (ended := session["ended"]) and not is_chat:
        raise Refusal(
            f"The session {key} has ended: {describe.ending(ended)}.",
            hint=f"`roost resume {key}` continues it, and `roost screen {key}` shows its last screen.",
        )
    if session["app"] or session["cloud"]:
        raise Refusal(
            f"The session {key} {describe.whereabouts(session)}.",
            hint=f"Go there, or run `roost open {key}`.",
        )
    if session["outside"]:
        or_here = f", or go on here with `roost resume {key}`" if session["conversation"] else ""
        raise Refusal(
            f"The session {key} was started outside roost.",
            hint=f"Go to the window that it runs in{or_here}.",
        )
    if not has_terminal():
        raise Refusal(
            "Attaching needs a terminal.", hint=f"Use `roost logs -f {key}` or `roost screen {key}`."
        )
    if session["queued"]:
        session = wait_for_a_seat(client, session)
    with web_tunnels(client, session["worktree_id"]) if tunnels else nullcontext():
        return _show(client, session, chat=chat, now=now)


def _show(client: Client, session: SessionDetail, *, chat: bool | None, now: bool) -> int:
    key, is_chat = session["id"], session["mode"] == "chat"
    if is_chat and (chat is False or (chat is None and session["picked_up"])):
        return _take_into_terminal(client, session, now=now)
    if is_chat:
        from roost.cli.chat.view import converse

        return converse(client, session)
    if chat:
        raise Refusal(f"The session {key} runs in a terminal.", hint=f"`roost pickup {key}` makes it a chat.")
    process = next((each for each in session["processes"] if each["id"] == session["process"]), None)
    if not process:
        raise Refusal(f"The session {key} is still starting.", hint="Try again in a moment.")
    if process["pid"] == os.getsid(0) and not client.remote:
        raise Refusal(f"This terminal is the session {key} itself.", hint="Attach from another terminal.")
    return attach_to(client, session, process)


def _is_at_rest(session: Session) -> bool:
    """One that someone has stopped is not started again unasked."""
    return not session["in_turn"] and not session["ended"]


def _take_into_terminal(client: Client, session: SessionDetail, *, now: bool) -> int:
    from roost.cli.chat.view import ChatView

    attendance = Attendance(is_agent=True, tunnels=False)  # any that are wanted are open
    while True:
        try:
            started = start_again(client, session, attendance, {"chat": False, "now": now})
        except InATurn:
            notice = "It moves into this terminal when its turn has ended. Ctrl+C ends that now."
            if ChatView(client, session).run([notice], until=_is_at_rest):
                say_detached(session, leashed=False)
                return 0
        else:
            return attendance.attend(client, started)
