import os

import click

from roost.cli.arguments import absolute, connect, json_option
from roost.cli.output import print_json, say
from roost.cli.progress import progress
from roost.model.remotes import is_url


@click.command()
@click.argument("source", metavar="[PATH|URL]", default=".", type=click.Path(readable=False))
@click.option("--name", metavar="N", help="The project's name; by default its folder's.")
@click.option("--ssh-key", metavar="KEY", help="A key in ~/.ssh, or a path. Without it, your own git set-up.")
@json_option
def adopt(source: str, name: str | None, ssh_key: str | None, as_json: bool) -> None:
    """Make a checkout or a git URL a project.

    A checkout is used where it is, and a launch in one adopts it too. A URL is cloned into roost's home.

    \b
    Examples:
      roost adopt
      roost adopt git@example.com:team/app.git --name app --ssh-key id_work
    """
    clones = is_url(source) and not os.path.isdir(source)
    if ssh_key and os.sep in ssh_key:
        ssh_key = absolute(os.path.expanduser(ssh_key))
    with progress("Cloning" if clones else "Adopting"):
        project = connect().adopt(source if clones else absolute(source), name=name, ssh_key=ssh_key)
    if as_json:
        print_json(project)
        return
    what = project["origin"] if project["kind"] == "clone" else project["path"]
    say(
        f"Adopted {what} as {project['name']}."
        if project["new"]
        else f"That is the project {project['name']}."
    )
