import click

from roost.cli.arguments import connect, json_option
from roost.cli.launch_flags import TakesPrompt, passed_on, text_given
from roost.cli.output import print_json, say

_number = click.argument("number", type=click.IntRange(1, 2**63 - 1))


@click.group(no_args_is_help=False)
def message() -> None:
    """Edit or withdraw a message that is still queued. `roost show` lists their numbers.

    \b
    Examples:
      roost message edit 7 "Update the README instead"
      roost message withdraw 7
    """


@message.command(cls=TakesPrompt)
@_number
@click.argument("text", required=False)
@click.option("--now", is_flag=True, help="Have it steer the turn that is running.")
@json_option
def edit(number: int, text: str | None, now: bool, as_json: bool) -> None:
    """Change a queued message.

    \b
    Examples:
      roost message edit 7 "Update the README instead"
      roost message edit 7 --now
    """
    client = connect()
    if now and text is None and not passed_on():
        edited = client.edit_message(number, now=True)
    elif now:
        edited = client.edit_message(number, text=text_given(text), now=True)
    else:
        edited = client.edit_message(number, text=text_given(text))
    if as_json:
        print_json(edited)
    else:
        say(f"Changed. It is {edited['state']}.")


@message.command()
@_number
@json_option
def withdraw(number: int, as_json: bool) -> None:
    """Take a queued message back.

    \b
    Examples:
      roost message withdraw 7
    """
    withdrawn = connect().withdraw_message(number)
    if as_json:
        print_json(withdrawn)
    else:
        say(f"Withdrew: {withdrawn['text'][:200]}")
