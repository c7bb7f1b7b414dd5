import os
from contextlib import suppress

import click

from roost.browsers import open_browser
from roost.cli.arguments import Misuse, json_option, read_file
from roost.cli.output import note, print_json, say
from roost.client import Refusal, logging_in
from roost.client.logins import Login, load_login, server_address
from roost.home import Home


@click.command()
@click.argument("url", required=False)
@click.option("--ca", metavar="FILE", help="Trust this certificate authority for it, and not the system's.")
@click.option("--insecure-http", is_flag=True, help="Allow plain HTTP to another machine.")
@click.option("--name", metavar="N", help="This device's, in `roost devices`.")
@click.option("--no-open", is_flag=True, help="Print the page's address, and open no browser.")
@json_option
def login(
    url: str | None, ca: str | None, insecure_http: bool, name: str | None, no_open: bool, as_json: bool
) -> None:
    """Use a server on another machine from now on.

    You approve it in a browser that is signed in to that server. Without a URL, it says which server you
    use. `roost --local COMMAND` uses this machine's for one command.

    \b
    Examples:
      roost login https://roost.example.net
      roost login
    """
    home = Home()
    if url is None:
        if ca or insecure_http or name or no_open:
            raise Misuse("Those flags need a server's address.", hint="Run `roost login URL`.")
        _tell(home, load_login(home) if os.path.exists(home.login) else None, as_json=as_json)
        return

    def show(code: str, page: str) -> None:
        tell = note if as_json else say
        tell(f"Your code is {code}. Approve it at {page}")
        if not no_open and open_browser(page):
            note("That page is open in your browser.")

    earlier, server = None, Login(server_address(url))
    with suppress(Refusal):
        earlier = load_login(home)
    if ca is not None:
        if server.url.startswith("http:"):
            raise Misuse("--ca is for HTTPS.", hint="Give an address that starts with https.")
        server = Login(server.url, read_file(ca).decode("ascii", errors="ignore") or "\n")
    elif earlier and earlier.url == server.url:
        server = Login(server.url, earlier.authority)
    if server.is_exposed:
        if not insecure_http:
            raise Refusal(
                f"Anyone on the network could read what goes to {server.url}, and take your login.",
                hint="Give its https address. On a network that encrypts by itself, add --insecure-http.",
            )
        note("Warning: without HTTPS, others on the network can read along, and take your login.")
    made = logging_in.log_in(home, server, name, show)
    if earlier and (failure := logging_in.revoke(home, earlier)):
        note(f"Your earlier login to {earlier.url} is not revoked there. {failure.message}")
    _tell(home, made, as_json=as_json)


def _tell(home: Home, made: Login | None, *, as_json: bool) -> None:
    if as_json:
        fields = {name: made and getattr(made, name) for name in ("url", "user", "device")}
        print_json({**fields, "in_use": home.uses_login()})
    elif not made:
        say("You use this machine's own server. `roost login URL` changes that.")
    else:
        say(f"You are logged in to {made.url} as {made.user}.")
        if not home.uses_login():
            note("Commands in this shell use this machine's own server, unless ROOST_LOCAL is 0.")
