import click

from roost.cli.arguments import Misuse, connect, current_folder, json_option, session_argument
from roost.cli.launch_flags import TakesPrompt, passed_on, text_given
from roost.cli.output import print_json, say
from roost.cli.progress import progress
from roost.model.intents import Decision
from roost.model.text import title_from


@click.command(cls=TakesPrompt)
@session_argument
@click.argument("text", required=False)
@click.option("--allow", is_flag=True, help="Allow it this once.")
@click.option("--always", is_flag=True, help='Allow it, as the harness\'s own "always allow" does.')
@click.option("--deny", is_flag=True, help="Refuse it. TEXT may say why.")
@json_option
def answer(
    reference: str | None, text: str | None, allow: bool, always: bool, deny: bool, as_json: bool
) -> None:
    """Settle a question, a permission or a request without attaching.

    \b
    Examples:
      roost answer 12 "Use Postgres"
      roost answer APP-22 --allow
      roost answer 12 --deny "Use the staging database"
    """
    flags: dict[Decision, bool] = {"allow": allow, "always": always, "deny": deny}
    decisions = [name for name, is_given in flags.items() if is_given]
    if len(decisions) > 1 or (text and (allow or always)) or reference == "":
        raise Misuse(
            "That is not one answer to one session.", hint="Give ID, then TEXT, --allow, --always or --deny."
        )
    if not decisions and text is None and not passed_on():
        reference, text = None, reference  # inside a worktree
    text = text_given(text) if text or not decisions else None
    with progress("Answering"):
        answered = connect().answer(
            reference, text, decision=next(iter(decisions), None), folder=current_folder()
        )
    if as_json:
        print_json(answered)
    else:
        say(title_from(answered["summary"]))
