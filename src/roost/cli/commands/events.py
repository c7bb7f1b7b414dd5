import json
from collections.abc import Mapping

import click

from roost.cli import describe
from roost.cli.arguments import Misuse, connect, json_option, session_argument, session_named
from roost.cli.output import print_json, say
from roost.model.text import title_from


@click.command()
@session_argument
@click.option("-f", "--follow", is_flag=True, help="Go on as more happens.")
@click.option("--json-lines", is_flag=True, help="Print each event as a line of JSON.")
@json_option
def events(reference: str | None, follow: bool, json_lines: bool, as_json: bool) -> None:
    """List what has happened to a session, oldest first.

    \b
    Examples:
      roost events 12
      roost events 12 --follow --json-lines
    """
    if as_json and (follow or json_lines):
        raise Misuse("--json prints one value, so it can't follow.", hint="Use --json-lines instead.")
    client = connect()
    key = session_named(client, reference)["id"]
    if as_json:
        print_json(client.events(key))
        return
    for event in client.follow_events(key) if follow else client.events(key):
        if json_lines:
            print(json.dumps(event), flush=True)
        else:
            by = (
                {}
                if event["actor"] in (describe.LOCAL_USER, "agent", "roost")
                else {"by": event["actor_name"]}
            )
            say(f"{describe.local_time(event['at'])}  {event['type']:20}  {_details(by | event['data'])}")


def _details(data: Mapping[str, object]) -> str:
    given = ((name, value) for name, value in data.items() if value not in (None, ""))
    return " ".join(
        _details(value) if isinstance(value, Mapping) else f"{name}={title_from(str(value), 80)}"
        for name, value in given
    )
