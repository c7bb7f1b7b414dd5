import click

from roost.cli import describe
from roost.cli.arguments import complete_session, connect, json_option, project_option
from roost.cli.output import note, print_json, say
from roost.cli.tables import print_table


@click.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@project_option
@click.option("--session", metavar="ID", shell_complete=complete_session, help="In this session alone.")
@click.option(
    "--limit", metavar="N", type=click.IntRange(1, 1000), default=50, help="At most N; 50 by default."
)
@json_option
def search(
    words: tuple[str, ...], project: str | None, session: str | None, limit: int, as_json: bool
) -> None:
    """Search every session's transcript, the latest first.

    It finds messages and tool calls that hold all the words, in any case, also within longer words. Words in
    double quotes must come together.

    \b
    Examples:
      roost search login timeout
      roost search '"connection refused"' --project app
    """
    hits = connect().search(" ".join(words), project=project, session=session, limit=limit)
    if as_json:
        print_json(hits)
    elif not hits:
        say("Nothing holds that.")
    else:
        rows = (
            [hit["session"], str(hit["number"]), describe.age(hit["at"]), hit["kind"], hit["excerpt"]]
            for hit in hits
        )
        print_table(["SESSION", "#", "AGE", "IN", "TEXT"], rows)
        if len(hits) == limit:
            note("There may be more; raise --limit.")
