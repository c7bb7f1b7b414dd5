import click

from roost.cli.arguments import connect, json_option, read_file, session_argument, session_named
from roost.cli.launch_flags import TakesPrompt, image_flag, passed_on, text_given
from roost.cli.output import print_json, say
from roost.cli.progress import progress
from roost.client import Refusal


@click.command(cls=TakesPrompt)
@session_argument
@click.argument("text", metavar="TEXT", required=False)
@click.option("--now", is_flag=True, help="Steer the turn that is running, and don't wait for its end.")
@image_flag
@json_option
def send(reference: str | None, text: str | None, now: bool, images: tuple[str, ...], as_json: bool) -> None:
    """Send an agent a message. A TEXT of - is read from stdin.

    It is queued while the agent works or shows a dialog, and never answers one. `roost show` lists each
    message's state. A chat that has ended is resumed for it.

    \b
    Examples:
      roost send 12 "Also update the docs"
      roost send 12 --now "Stop: that is the wrong file"
    """
    if text is None and not passed_on():
        reference, text = None, reference  # inside a worktree
    words, client = text_given(text), connect()
    key = session_named(client, reference)["id"]
    with progress("Sending"):
        message = client.send(key, words, now=now, images=map(read_file, images))
    if message["state"] == "failed":
        raise Refusal(
            f"The message failed. {message['problem']}", hint=f"`roost show {key}` still has its text."
        )
    if as_json:
        print_json(message)
    elif message["state"] == "queued":
        say(f"Queued as message {message['number']}. {key} gets it as soon as it can take a message.")
    else:
        say(f"{message['state'].capitalize()}.")
