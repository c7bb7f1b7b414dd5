from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

import click

from roost.cli.arguments import connect, worktree_argument, worktree_named
from roost.cli.attendance import Attendance
from roost.cli.launch_flags import (
    TakesPrompt,
    attendance_flags,
    mode_flag,
    model_flags,
    passed_on,
    read_prompt,
    with_flag,
)
from roost.cli.steps import showing_steps

if TYPE_CHECKING:
    from roost.wire.review import ReviewRequest


@click.command(cls=TakesPrompt)
@worktree_argument
@with_flag
@click.option("--focus", metavar="TEXT", help="What it should look at most.")
@model_flags
@mode_flag
@attendance_flags
def review(reference: str | None, focus: str | None, **flags: Any) -> int:
    """Have a second agent review a worktree's change.

    It is told the task, and works in Readonly. Its findings become drafts, which are sent only if you accept
    them. Arguments after -- reach the harness.

    \b
    Examples:
      roost review login --with codex --detach
      roost review login --with claude --focus "The error paths"
    """
    client, attendance = connect(), Attendance.of(flags, is_agent=True)
    worktree = worktree_named(client, reference)
    request = {name: flags[name] for name in ("harness", "model", "effort", "chat")}
    request |= {"prompt": read_prompt(focus, None), "arguments": passed_on(), **attendance.request()}
    with showing_steps(client, "Starting the reviewer"):
        started = client.review(worktree["id"], **cast("ReviewRequest", request))
    started["notices"].append(f"Its findings become drafts; `roost comments {worktree['name']}` lists them.")
    return attendance.attend(client, started)
