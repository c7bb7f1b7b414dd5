import click

from roost.cli.arguments import connect, json_option, session_argument, session_named
from roost.cli.output import print_json


@click.command()
@session_argument
@json_option
def screen(reference: str | None, as_json: bool) -> None:
    """Print a session's screen as it is now, without attaching.

    \b
    Examples:
      roost screen 12
    """
    client = connect()
    text = client.screen(session_named(client, reference)["id"])
    if as_json:
        print_json({"text": text})
    else:
        print(text)
