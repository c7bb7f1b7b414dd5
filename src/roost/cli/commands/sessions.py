import click

from roost.cli import describe
from roost.cli.arguments import connect, json_option, project_option
from roost.cli.output import note, print_json
from roost.cli.tables import Cell, print_table


@click.command()
@click.option("-a", "--all", "everything", is_flag=True, help="Also those that ended long ago.")
@click.option("--outside", is_flag=True, help="Only those whose agent was started without roost.")
@project_option
@json_option
def sessions(everything: bool, outside: bool, project: str | None, as_json: bool) -> None:
    """List sessions, newest first.

    It shows those that are live, lost or waiting for review, and the last 30 to end.

    \b
    Examples:
      roost sessions
      roost sessions --all --project app --json
    """
    found = connect().sessions("outside" if outside else "all" if everything else "current", project=project)
    if as_json:
        print_json(found)
        return
    if not found:
        note('No sessions. Start one with `roost claude "What to do"` or `roost codex "What to do"`.')
        return
    several_projects = len({session["project"] for session in found}) > 1
    rows: list[list[Cell]] = [
        [
            str(session["number"]),
            session["id"],
            describe.standing(session),
            describe.age(session["updated_at"]),
            "outside" if session["outside"] else session["harness"] or "run",
            *describe.model_and_effort(session),
            f"{session['project']}:{session['worktree']}" if several_projects else session["worktree"],
            " ".join(filter(None, [session["task"], session["title"]])),
        ]
        for session in found
    ]
    print_table(["#", "ID", "STATUS", "FOR", "HARNESS", "MODEL", "EFFORT", "WORKTREE", "TITLE"], rows)
    if any(session["ended"] and session["ended"]["how"] == "lost" for session in found):
        note("`roost resume --lost` brings the lost ones back.")
