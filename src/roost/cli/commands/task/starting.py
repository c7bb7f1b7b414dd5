from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

import click

from roost.cli.arguments import connect, json_option, session_argument, task_argument
from roost.cli.attendance import Attendance
from roost.cli.elsewhere import session_or_adopted
from roost.cli.launch_flags import TakesPrompt, prompt_file_flag
from roost.cli.launching import agent_request, all_launch_flags
from roost.cli.opening import offering_to_connect
from roost.cli.output import note, print_json, say
from roost.cli.steps import showing_steps

if TYPE_CHECKING:
    from roost.model.opening import Connect
    from roost.wire.launches import LaunchRequest, Started


@click.command(cls=TakesPrompt)
@task_argument
@click.argument("prompt", metavar="[MORE] [-- ARGUMENTS]", required=False)
@click.option(
    "--with",
    "harness",
    metavar="HARNESS",
    help="A harness or an Agent; else its assignee, or the default Agent.",
)
@prompt_file_flag
@all_launch_flags
def start(key: str, harness: str | None, **flags: Any) -> int:
    """Start an agent on a task, in a worktree named for it.

    MORE is added to the first message.

    \b
    Examples:
      roost task start APP-1 --with claude
      roost task start APP-2 --with codex --effort high --detach
    """
    request, attendance = agent_request(harness, flags), Attendance.of(flags, is_agent=True)
    client = connect()

    def begin(connect: Connect) -> Started:
        with showing_steps(client, "Preparing the worktree"):
            return client.start_task(
                key, **cast("LaunchRequest", {**request, **attendance.request(), "connect": connect})
            )

    started = offering_to_connect(begin, flags["connect_app"], as_json=attendance.as_json)
    return attendance.attend(client, started)


@click.command()
@task_argument
@session_argument
@json_option
def attach(key: str, reference: str | None, as_json: bool) -> None:
    """Give a task to a session that has none.

    ID may also be a conversation from `roost sessions --outside`.

    \b
    Examples:
      roost task attach APP-1 12
    """
    client = connect()
    session = client.attach_task(key, session_or_adopted(client, reference, key)["id"])
    if as_json:
        print_json(session)
        return
    say(f"The session {session['id']} is now for {session['task']}.")
    if session["outside"]:
        if session["harness"]:
            note(f'To go on with it here, run `roost resume {session["task"]} "Call start_task"`.')
    elif session["harness"] and not session["ended"]:
        note(f'To tell its agent, run `roost send {session["id"]} "Call start_task"`.')
