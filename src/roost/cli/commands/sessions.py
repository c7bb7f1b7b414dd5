from __future__ import annotations

from typing import TYPE_CHECKING

import click

from roost.cli import describe
from roost.cli.arguments import connect, json_option, project_option
from roost.cli.elsewhere import like_a_session, print_conversations
from roost.cli.output import note, print_json, say
from roost.cli.tables import Cell, print_table

if TYPE_CHECKING:
    from roost.wire.sessions import Session


@click.command()
@click.option("-a", "--all", "everything", is_flag=True, help="Also those that ended long ago.")
@click.option("--outside", is_flag=True, help="Only those started without roost, adopted or not.")
@project_option
@json_option
def sessions(everything: bool, outside: bool, project: str | None, as_json: bool) -> None:
    """List sessions, newest first.

    It shows those that are live, lost or waiting for review, and the last 30 to end.

    \b
    Examples:
      roost sessions
      roost sessions --outside
      roost sessions --all --project app --json
    """
    client = connect()
    found = client.sessions("outside" if outside else "all" if everything else "current", project=project)
    conversations = client.outside_conversations(project=project) if outside else []
    if as_json:
        print_json([*found, *map(like_a_session, conversations)])
        return
    if found:
        _print_sessions(found)
    if found and conversations:
        say("")
    if conversations:
        print_conversations(conversations)
    if found or conversations:
        return
    if outside and client.remote:
        note("`roost --local sessions --outside` lists the conversations on this machine.")
    elif outside:
        note("No recent conversation was started outside roost.")
    else:
        note('No sessions. Start one with `roost claude "What to do"` or `roost codex "What to do"`.')


def _print_sessions(found: list[Session]) -> None:
    several_projects = len({session["project"] for session in found}) > 1
    has_owners = any(session["owner"]["id"] != describe.LOCAL_USER for session in found)
    rows: list[list[Cell]] = [
        [
            str(session["number"]),
            session["id"],
            describe.standing(session),
            describe.age(session["updated_at"]),
            "outside" if describe.began_elsewhere(session) else session["harness"] or "run",
            *describe.model_and_effort(session),
            f"{session['project']}:{session['worktree']}" if several_projects else session["worktree"],
            *[session["owner"]["name"]] * has_owners,
            " ".join(filter(None, [session["task"], session["title"]])),
        ]
        for session in found
    ]
    print_table(
        [
            "#",
            "ID",
            "STATUS",
            "FOR",
            "HARNESS",
            "MODEL",
            "EFFORT",
            "WORKTREE",
            *["OWNER"] * has_owners,
            "TITLE",
        ],
        rows,
    )
    if any(session["ended"] and session["ended"]["how"] == "lost" for session in found):
        note("`roost resume --lost` brings the lost ones back.")
