import click

from roost.cli.absences import tell_of_absences
from roost.cli.arguments import connect, given, json_option
from roost.cli.output import note, print_json, say
from roost.cli.tables import print_table


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def projects(context: click.Context, as_json: bool) -> None:
    """List the adopted projects, or forget one.

    \b
    Examples:
      roost projects
    """
    if context.invoked_subcommand:
        context.default_map = {"forget": {"as_json": as_json}}
        return
    found = connect().projects()
    if as_json:
        print_json(found)
    elif found:
        rows = (
            [project["name"], project["kind"], project["origin"] or "-", project["path"]] for project in found
        )
        print_table(["NAME", "KIND", "ORIGIN", "PATH"], rows, fit=None)
        tell_of_absences(found)
    else:
        note("No projects. Launch an agent in a checkout, or run `roost adopt PATH`.")


@projects.command()
@click.argument("name")
@json_option
def forget(name: str, as_json: bool) -> None:
    """Take a project out of every list, with its sessions and tasks.

    It is refused while the project has worktrees. Nothing is deleted, and adopting it again brings it back.

    \b
    Examples:
      roost projects forget app
    """
    project = connect().forget_project(given(name) or name)
    if as_json:
        print_json(project)
    else:
        source = project["origin"] if project["kind"] == "clone" else project["path"]
        say(f"Forgot the project {project['name']}. Adopting {source} brings it back.")
