import os

import click

from roost.cli.arguments import Misuse, absolute, connect, json_option, project_option
from roost.cli.output import note, print_json, say
from roost.cli.progress import progress
from roost.model.remotes import is_url


@click.command()
@click.argument("source", metavar="[PATH|URL]", required=False, type=click.Path(readable=False))
@click.option("--name", metavar="N", help="The project's name; by default its folder's.")
@click.option("--ssh-key", metavar="KEY", help="A key in ~/.ssh, or a path. Without it, your own git set-up.")
@click.option("--session", metavar="ID", help="Adopt this conversation from `sessions --outside` instead.")
@project_option
@json_option
def adopt(
    source: str | None,
    name: str | None,
    ssh_key: str | None,
    session: str | None,
    project: str | None,
    as_json: bool,
) -> None:
    """Make a checkout or a git URL a project.

    A checkout is used where it is, and a launch in one adopts it too. A URL is cloned into roost's home.
    Adopting the new place of a project that has moved reconnects it, with its worktrees and history.

    \b
    Examples:
      roost adopt
      roost adopt git@example.com:team/app.git --name app --ssh-key id_work
      roost adopt --session 16fc5988
    """
    if session is not None:
        if source or name or ssh_key:
            raise Misuse("--session takes no path, --name or --ssh-key.", hint="Leave those out.")
        _adopt_conversation(session, project, as_json=as_json)
    elif project:
        raise Misuse("--project goes with --session.", hint="To name a new project, use --name.")
    else:
        _adopt_project("." if source is None else source, name, ssh_key, as_json=as_json)


def _adopt_conversation(conversation: str, project: str | None, *, as_json: bool) -> None:
    with progress("Reading its history"):
        adopted = connect().adopt_conversation(conversation, project=project)
    for notice in adopted["notices"]:
        note(notice)
    session = adopted["session"]
    if as_json:
        print_json(session)
        return
    say(f"It is the session {session['id']} of {session['project']}.")
    note(f"Read it with `roost transcript {session['id']}`, or go on with `roost resume {session['id']}`.")


def _adopt_project(source: str, name: str | None, ssh_key: str | None, *, as_json: bool) -> None:
    clones = is_url(source) and not os.path.isdir(source)
    if ssh_key and os.sep in ssh_key:
        ssh_key = absolute(os.path.expanduser(ssh_key))
    with progress("Cloning" if clones else "Adopting"):
        project = connect().adopt(source if clones else absolute(source), name=name, ssh_key=ssh_key)
    if as_json:
        print_json(project)
        return
    if was := project["moved_from"]:
        say(f"Reconnected the project {project['name']}, which was at {was}.")
        return
    what = project["origin"] if project["kind"] == "clone" else project["path"]
    say(
        f"Adopted {what} as {project['name']}."
        if project["new"]
        else f"That is the project {project['name']}."
    )
