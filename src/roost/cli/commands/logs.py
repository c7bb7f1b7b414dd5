import click

from roost.cli.arguments import Misuse, connect, json_option, session_argument, session_named
from roost.cli.output import print_json


@click.command()
@session_argument
@click.option("-f", "--follow", is_flag=True, help="Go on until the process ends.")
@json_option
def logs(reference: str | None, follow: bool, as_json: bool) -> None:
    """Print a session's output as plain text.

    For an agent that redraws its screen, `roost screen` is easier to read.

    \b
    Examples:
      roost logs 12
      roost logs -f nightly
    """
    if follow and as_json:
        raise Misuse("--json prints one value, so it can't follow.", hint="Give only one of them.")
    client = connect()
    pieces = client.logs(session_named(client, reference)["id"], follow=follow)
    if as_json:
        print_json({"text": "".join(pieces)})
        return
    for piece in pieces:
        print(piece, end="", flush=True)
