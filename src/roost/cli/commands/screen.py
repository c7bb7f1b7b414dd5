import click

from roost.cli.arguments import connect, json_option, session_argument, session_named
from roost.cli.output import print_json

_PARTS_ON_A_SCREEN = 12


@click.command()
@session_argument
@json_option
def screen(reference: str | None, as_json: bool) -> None:
    """Print a session's screen as it is now, without attaching. For a chat, the end of its transcript.

    \b
    Examples:
      roost screen 12
    """
    client = connect()
    session = session_named(client, reference)
    if session["mode"] == "chat":
        from roost.cli.chat.log import as_text

        text = "".join(as_text(client, session["id"], last=_PARTS_ON_A_SCREEN)).rstrip()
    else:
        text = client.screen(session["id"])
    if as_json:
        print_json({"text": text})
    else:
        print(text)
