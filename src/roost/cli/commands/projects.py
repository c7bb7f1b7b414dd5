import click

from roost.cli.arguments import connect, json_option
from roost.cli.output import note, print_json
from roost.cli.tables import print_table


@click.command()
@json_option
def projects(as_json: bool) -> None:
    """List the adopted projects.

    \b
    Examples:
      roost projects
    """
    found = connect().projects()
    if as_json:
        print_json(found)
    elif found:
        rows = (
            [project["name"], project["kind"], project["origin"] or "-", project["path"]] for project in found
        )
        print_table(["NAME", "KIND", "ORIGIN", "PATH"], rows, cut=False)
    else:
        note("No projects. Launch an agent in a checkout, or run `roost adopt PATH`.")
