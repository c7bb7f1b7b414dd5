from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

import click

from roost.cli.arguments import connect, current_folder, given, session_argument
from roost.cli.attendance import Attendance
from roost.cli.comments import require_not_failed, say_sent
from roost.cli.launch_flags import attendance_flags
from roost.cli.output import print_json
from roost.cli.progress import progress
from roost.model.text import counted

if TYPE_CHECKING:
    from roost.wire.review import SendRequest


@click.command("continue")
@session_argument
@attendance_flags
def continue_(reference: str | None, **flags: Any) -> int:
    """Send an agent the pending comments, as one message.

    A session that has ended is resumed with it, and one that had handed back is open again.

    \b
    Examples:
      roost continue login
      roost continue 12 --detach
    """
    client, attendance = connect(), Attendance.of(flags, is_agent=True)
    session = client.recipient(given(reference), folder=current_folder())
    with progress("Sending"):
        sent = client.send_comments(session["id"], **cast("SendRequest", attendance.request()))
    require_not_failed(sent)
    if started := sent["started"]:
        first = [f"Its first message has {counted(len(sent['comments']), 'comment')}."] * bool(
            sent["comments"]
        )
        started["notices"] = [*first, *sent["notices"], *started["notices"]]
        return attendance.attend(client, started)
    if attendance.as_json:
        print_json(sent["session"])
    else:
        say_sent(sent)
    return 0
