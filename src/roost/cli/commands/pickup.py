import click

from roost.cli.arguments import Misuse, connect, json_option, session_argument, session_named
from roost.cli.launch_flags import TakesPrompt, now_flag
from roost.cli.output import note, print_json, say
from roost.cli.progress import progress
from roost.model.errors import InATurn, Refusal


@click.command(cls=TakesPrompt)
@session_argument
@click.argument("text", required=False)
@click.option("--wait", is_flag=True, help="Wait for a turn that is running to end.")
@now_flag
@json_option
def pickup(reference: str | None, text: str | None, wait: bool, now: bool, as_json: bool) -> None:
    """Continue a terminal session as a chat, which needs no terminal.

    It is the same conversation, and `roost attach` takes it back. TEXT is its next message.

    \b
    Examples:
      roost pickup 12
      roost pickup 12 "Now the docs" --wait
    """
    if wait and now:
        raise Misuse("--wait spares the turn, and --now cuts it off.", hint="Give only one of them.")
    client = connect()
    key, notices = session_named(client, reference)["id"], []
    with progress("Waiting for its turn to end" if wait else "Picking it up"):
        for looks, _ in enumerate(client.follow_status(key)):
            if (before := client.session(key))["ended"] and looks:
                raise Refusal(
                    f"The session {key} ended before its turn did, so it was not picked up.",
                    hint=f"`roost pickup {key}` continues it as a chat.",
                )
            if before["mode"] == "chat" and not before["ended"]:
                if text:
                    client.send(key, text)
                break
            try:
                notices = client.resume(key, chat=True, prompt=text, now=now, foreground=False)["notices"]
                break
            except InATurn as refusal:
                if not wait:
                    raise InATurn(refusal.message, "Add --wait, or cut it off with --now.") from None
    for notice in notices:
        note(notice)
    if as_json:
        print_json(client.session(key))
        return
    say(f"{key} is a chat.")
    note(f"Go on with `roost send {key} TEXT` or `roost attach {key} --chat`.")
