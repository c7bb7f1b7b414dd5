from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

import click

from roost.cli.arguments import Misuse, connect, session_argument
from roost.cli.attendance import Attendance
from roost.cli.elsewhere import session_or_adopted
from roost.cli.launch_flags import (
    TakesPrompt,
    attendance_flags,
    mode_flag,
    model_flags,
    now_flag,
    passed_on,
    prompt_file_flag,
    read_prompt,
)
from roost.cli.output import complain, note, print_json, say
from roost.cli.steps import showing_steps
from roost.client import Client, Refusal

if TYPE_CHECKING:
    from roost.wire.launches import ResumeRequest, Started
    from roost.wire.sessions import Session

_CHANGES = ("harness", "brief", "model", "effort", "chat", "now", "open")


@click.command(cls=TakesPrompt)
@session_argument
@click.argument("prompt", required=False)
@prompt_file_flag
@click.option("--lost", is_flag=True, help="Bring back every session that a reboot took, detached.")
@click.option(
    "--with", "harness", metavar="HARNESS", help="Hand it to this harness or Agent, with its history."
)
@click.option("--brief", is_flag=True, help="Begin a new conversation, with a brief in place of the history.")
@click.option(
    "--force",
    is_flag=True,
    help="Even if its conversation is open outside roost, or its workspace is out of reach.",
)
@model_flags
@mode_flag
@now_flag
@click.option("--open", type=click.Choice(["roost", "window"]), help="In this terminal, or a new window.")
@attendance_flags
def resume(
    reference: str | None, prompt: str | None, prompt_file: str | None, lost: bool, **flags: Any
) -> int:
    """Continue an ended session, with its conversation and options.

    A live one is restarted if a flag changes something. A plain command is run again.
    ID may also be a conversation from `roost sessions --outside`.

    \b
    Examples:
      roost resume 12
      roost resume 12 "Now update the docs" --detach
      roost resume 12 --with codex
      roost resume --lost
    """
    if any(flags[name] == "" for name in _CHANGES):
        raise Misuse("--with or --model is empty.", hint="Give it a value, or leave it out.")
    if passed_on():
        raise Misuse(
            "A session keeps the arguments that it was launched with.", hint="Leave out those after --."
        )
    client = connect()
    changes = cast("ResumeRequest", {name: flags[name] for name in _CHANGES})
    if lost:
        if any(flags[name] not in (None, False) for name in _CHANGES) or flags["chat"] is False:
            raise Misuse("--lost brings sessions back as they were.", hint="Run `roost resume --lost`.")
        if reference or prompt_file or flags["foreground"]:
            raise Misuse(
                "--lost takes no session, prompt or --foreground.", hint="Run `roost resume --lost`."
            )
        return _resume_lost(client, as_json=flags["as_json"])
    message = read_prompt(prompt, prompt_file)
    session = session_or_adopted(client, reference)
    attendance = Attendance.of(flags, is_agent=bool(session["harness"] or flags["harness"]))
    return attendance.attend(
        client,
        start_again(client, session, attendance, changes | {"prompt": message, "force": flags["force"]}),
    )


def start_again(
    client: Client, session: Session, attendance: Attendance, more: ResumeRequest | None = None
) -> Started:
    request = cast("ResumeRequest", {**attendance.request(), **(more or {})})
    with showing_steps(client, f"Resuming {session['id']}"):
        return client.resume(session["id"], **request)


def _resume_lost(client: Client, *, as_json: bool) -> int:
    """One that can't come back doesn't keep the others from it."""
    resumed, status = [], 0
    lost = client.sessions("lost")
    for session in reversed(lost):
        try:
            started = start_again(client, session, Attendance(bool(session["harness"]), detach=True))
        except Refusal as refusal:
            complain(f"{session['id']}: {refusal.message}", refusal.hint)
            status = 1
            continue
        resumed.append(started["session"])
        if not as_json:
            say(f"Resumed {session['id']}: {session['title']}")
        for notice in started["notices"]:
            note(notice)
    if as_json:
        print_json(resumed)
    elif not lost:
        say("No session is lost.")
    return status
