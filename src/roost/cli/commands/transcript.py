import click

from roost.cli.arguments import Misuse, connect, json_option, session_argument, session_named
from roost.cli.chat.printer import Printer
from roost.cli.output import note, print_json


@click.command()
@session_argument
@click.option("-f", "--follow", is_flag=True, help="Go on as it grows, until Ctrl+C.")
@click.option("--last", metavar="N", type=click.IntRange(1, 2**31), help="Only its last N parts.")
@click.option("--whole", is_flag=True, help="Don't shorten the tools' calls and results.")
@json_option
def transcript(reference: str | None, follow: bool, last: int | None, whole: bool, as_json: bool) -> None:
    """Print what was said and done in a session, in a terminal or a chat.

    \b
    Examples:
      roost transcript 12
      roost transcript 12 --last 10 --follow
    """
    if follow and as_json:
        raise Misuse("--json prints one value, so it can't follow.", hint="Give only one of them.")
    client = connect()
    session = session_named(client, reference)
    parts = client.transcript(key := session["id"], last=last)
    if as_json:
        print_json(parts)
        return
    printer = Printer(lambda text: print(text, end="", flush=True), whole=whole)
    printer.print(parts)
    if follow:
        for changed in client.follow_transcript(key, after=max((p["revision"] for p in parts), default=0)):
            printer.print(changed)
    printer.end_line()
    if not parts:
        note("Nothing has been said yet." if session["harness"] else f"It has none. See `roost logs {key}`.")
