import os

import click

from roost.cli.arguments import json_option
from roost.cli.output import note, print_json, say
from roost.client import Refusal, logging_in
from roost.client.logins import load_login
from roost.home import Home


@click.command()
@json_option
def logout(as_json: bool) -> None:
    """Revoke your login to a remote server, and use this machine's again.

    Your agents there work on.

    \b
    Examples:
      roost logout
    """
    home, url, failure = Home(), None, None
    if was_in := os.path.exists(home.login):
        try:
            url = (login := load_login(home)).url
            failure = logging_in.revoke(home, login)
        except Refusal as damage:
            failure = damage
        os.unlink(home.login)
    if failure:
        note(f"{failure.message} So its token is only forgotten here: revoke it there, in Settings, Devices.")
    if as_json:
        print_json({"url": url, "revoked": was_in and not failure})
    elif was_in:
        say(f"Logged out of {url or 'the server'}. You use this machine's own server again.")
    else:
        say("You were not logged in to a server.")
