from __future__ import annotations

from typing import TYPE_CHECKING

import click

from roost.cli import describe
from roost.cli.arguments import connect, json_option
from roost.cli.output import Style, note, print_json
from roost.cli.progress import progress
from roost.cli.tables import Cell, print_table, wrapped
from roost.model.text import counted

if TYPE_CHECKING:
    from collections.abc import Iterator

    from roost.wire.progress import HarnessHealth, Status

_STYLES: dict[str, Style] = {
    **dict.fromkeys(("sign_in", "limit", "capacity", "silent"), "red"),
    "ready": "green",
    "missing": "dim",
}


@click.command()
@click.option("--refresh", is_flag=True, help="Ask the harnesses again, though their last answer is recent.")
@json_option
def status(refresh: bool, as_json: bool) -> None:
    """Show harness health, live sessions and today's usage.

    The harnesses are those of your login shell, as in the web app. `roost doctor` checks this shell's.

    \b
    Examples:
      roost status
      roost status --refresh
    """
    client = connect()
    with progress("Asking the harnesses"):
        client.look_at_harnesses(again=refresh)
    found = client.status()
    if as_json:
        print_json(found)
    elif not found:
        note("The status is switched off. `roost config set progress.status on` brings it back.")
    else:
        live = found["live"]
        sessions = f"{live['total']} live: {live['working']} working, {live['waiting']} waiting"
        print_table(None, [["Sessions", sessions], ["Today", _usage(found)]], fit=None)
        print()
        rows = (row for harness in found["harnesses"] for row in _rows(harness))
        print_table(["HARNESS", "STATE", "LIVE", "DETAIL"], rows, fit=wrapped)
        if found["looked_at"]:
            note(f"Their programs were asked {describe.age(found['looked_at'])} ago.")


def _usage(found: Status) -> str:
    today = found["today"]
    gaps = {"no cost": today["unpriced"] if today["cost"] is not None else 0, "nothing": found["silent"]}
    if today["tokens"] is None and today["cost"] is None:
        return "no usage reported"
    told = (f"; {counted(count, 'session')} reported {what}" for what, count in gaps.items() if count)
    return describe.usage(today) + ", cost not reported" * (today["cost"] is None) + "".join(told)


def _rows(harness: HarnessHealth) -> Iterator[list[Cell]]:
    state = (harness["words"].lower(), _STYLES.get(harness["state"], "plain"))
    detail = harness["detail"] + describe.offers((), harness["resets_at"])
    yield [harness["name"], state, str(harness["live"] or "-"), detail]
    for session in harness["held_up"]:
        yield ["", "", "", f"Holds up #{session['number']} {session['title']}"]
    if harness["remedy"]:
        yield ["", "", "", (harness["remedy"], "dim")]
