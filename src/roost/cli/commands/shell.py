import os
from functools import partial

import click

from roost.cli.arguments import connect, worktree_argument, worktree_named
from roost.cli.attendance import awaiting, detach_key, has_terminal, status_of_command, wait_for_record
from roost.cli.output import note
from roost.cli.terminal.attach import attach, terminal_size
from roost.cli.terminal.pass_through import pass_through
from roost.client import Client


@click.command()
@worktree_argument
@click.option("--new", is_flag=True, help="Open another, even if one was left open.")
def shell(reference: str | None, new: bool) -> int:
    """Open your shell in a worktree, with its agent's environment.

    The shell outlives its terminal too, and this command returns to one that was left open.

    \b
    Examples:
      roost shell login
      echo 'git status' | roost shell 12
    """
    client = connect()
    worktree = worktree_named(client, reference)
    columns, rows = terminal_size() if has_terminal() else (120, 40)
    opened = client.shell(
        worktree["id"],
        session=_session_meant(client, reference, worktree["name"], worktree["sessions"]),
        new=new or "ROOST_WORKTREE" in os.environ,  # or a shell could be attached to itself
        terminal=has_terminal(),
        columns=columns,
        rows=rows,
        awaits_reader=True,
    )
    dial = partial(client.terminal, process := opened["process"])
    if has_terminal():
        ended = attach(dial, detach_key(client), reconnects=client.is_relayed(process))
    else:
        ended = pass_through(dial, await_server=awaiting(client, process))
    if not ended:
        note(f"Detached. The shell stays open; `roost shell {worktree['name']}` returns to it.")
        return 0
    wait_for_record(client, process)
    return status_of_command(ended)


def _session_meant(
    client: Client, reference: str | None, worktree: str, its_sessions: list[str]
) -> str | None:
    if not reference or reference == worktree:
        return None
    found = (s for s in client.sessions("all") if s["id"] in its_sessions)
    return next(
        (s["id"] for s in found if s["id"].startswith(reference) or str(s["number"]) == reference), None
    )
