from __future__ import annotations

import click

from roost.cli.arguments import connect, json_option
from roost.cli.commands.account.secrets import TAKES_STRAYS, read_secret
from roost.cli.output import note, print_json, say
from roost.model.accounts import site_named


@click.command()
@click.argument("author", metavar="'NAME <ADDRESS>'")
@json_option
def author(author: str, as_json: bool) -> None:
    """Set who your agents commit as, and roost for you.

    \b
    Examples:
      roost account author "Ada Lovelace <ada@example.com>"
    """
    mine = connect().set_git_author(author)
    if as_json:
        print_json(mine)
    else:
        say(f"You commit as {mine['git_author']}.")


@click.command("ssh-key")
@click.option("--rm", "remove", is_flag=True, help="Remove it. The next one is another.")
@json_option
def ssh_key(remove: bool, as_json: bool) -> None:
    """Print the public half of your SSH key, which the server makes and holds.

    \b
    Examples:
      roost account ssh-key
      roost account ssh-key --rm
    """
    mine = connect().remove_ssh_key() if remove else connect().make_ssh_key()
    if as_json:
        print_json(mine)
    elif key := mine["ssh_key"]:
        say(key["public"])
        note("Add it to your account on each git host.")
    else:
        say("Removed your SSH key.")


@click.command(context_settings=TAKES_STRAYS)
@click.argument("host")
@click.option("--rm", "remove", is_flag=True, help="Remove it.")
@json_option
def token(host: str, remove: bool, as_json: bool) -> None:
    """Set your token for a git host. It is asked for, or read from stdin.

    It serves git over HTTPS, and pull requests.

    \b
    Examples:
      gh auth token | roost account token github.com
      roost account token github.com --rm
    """
    site = site_named(host)
    if remove:
        mine = connect().remove_git_token(site)
    else:
        secret = read_secret(f"Your token for {site}:")
        mine = connect().set_git_token(site, secret)
    if as_json:
        print_json(mine)
    else:
        say(f"{'Removed' if remove else 'Stored'} your token for {site}.")
