import click

from roost.cli.arguments import connect, json_option
from roost.cli.output import print_json, say


@click.command()
@json_option
def whoami(as_json: bool) -> None:
    """Print your name, role and organization.

    \b
    Examples:
      roost whoami
    """
    me = connect().me()
    if as_json:
        print_json(me)
    elif me["has_company"]:
        say(f"{me['name']}, {me['role']} in {me['organization']}")
    else:
        say(f"{me['name']}, the only user of this server")
