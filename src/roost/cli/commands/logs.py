import click

from roost.cli.arguments import Misuse, connect, json_option, session_argument, session_named
from roost.cli.output import print_json


@click.command()
@session_argument
@click.option("-f", "--follow", is_flag=True, help="Go on until the process ends.")
@click.option("--raw", is_flag=True, help="For a chat: what its harness printed on stderr.")
@json_option
def logs(reference: str | None, follow: bool, raw: bool, as_json: bool) -> None:
    """Print a session's output as plain text.

    For an agent that redraws its screen, `roost screen` is easier to read. A chat's output is its
    transcript.

    \b
    Examples:
      roost logs 12
      roost logs -f nightly
    """
    if follow and as_json:
        raise Misuse("--json prints one value, so it can't follow.", hint="Give only one of them.")
    client = connect()
    session = session_named(client, reference)
    if session["mode"] == "chat" and not raw:
        from roost.cli.chat.log import as_text

        pieces = as_text(client, session["id"], follow=follow)
    else:
        pieces = client.logs(session["id"], follow=follow)
    if as_json:
        print_json({"text": "".join(pieces)})
        return
    for piece in pieces:
        print(piece, end="", flush=True)
