import click

from roost.cli.arguments import connect, json_option, session_argument, session_named
from roost.cli.output import print_json, say
from roost.cli.progress import progress


@click.command()
@session_argument
@json_option
def interrupt(reference: str | None, as_json: bool) -> None:
    """End an agent's turn. It stays ready for a message, and takes any that are queued.

    \b
    Examples:
      roost interrupt 12
    """
    client = connect()
    key = session_named(client, reference)["id"]
    with progress("Interrupting"):
        done = client.interrupt(key)
    if as_json:
        print_json(done["session"])
    else:
        say(f"Interrupted {key}." if done["interrupted"] else f"{key} has no turn running.")
