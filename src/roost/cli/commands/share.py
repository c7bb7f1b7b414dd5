import click

from roost.cli.arguments import complete_session, connect, json_option, session_named
from roost.cli.output import print_json, say


@click.command()
@click.argument("reference", metavar="[ID]", required=False, shell_complete=complete_session)
@click.argument("person", required=False)
@click.option("--project", metavar="NAME", help="Share this project with your organization.")
@click.option("--stop", is_flag=True, help="Take it back.")
@json_option
def share(reference: str | None, person: str | None, project: str | None, stop: bool, as_json: bool) -> None:
    """Share a project, or control of a session.

    Whoever controls a session can have its agent do anything in its worktree, with your login.

    \b
    Examples:
      roost share --project shop
      roost share 12 ada
      roost share 12 ada --stop
    """
    if project and not reference:
        _share_project(project, shared=not stop, as_json=as_json)
    elif reference and person and not project:
        _share_control(reference, person, shared=not stop, as_json=as_json)
    else:
        raise click.UsageError("Give a session and a person, or --project NAME.")


def _share_project(name: str, *, shared: bool, as_json: bool) -> None:
    project = connect().share_project(name, shared=shared)
    if as_json:
        print_json(project)
    else:
        say(f"{project['name']} is {'shared with your organization' if shared else 'private'}.")


def _share_control(reference: str, person: str, *, shared: bool, as_json: bool) -> None:
    client = connect()
    session = client.share_control(session_named(client, reference)["id"], person, shared=shared)
    if as_json:
        print_json(session)
    else:
        names = ", ".join(each["name"] for each in (session["owner"], *session["steerers"]))
        say(f"The session {session['id']} is controlled by {names}.")
