from __future__ import annotations

from typing import TYPE_CHECKING

import click

from roost.cli import describe
from roost.cli.arguments import complete_session, connect, current_folder, json_option, project_option
from roost.cli.output import Style, note, print_json, say
from roost.cli.tables import Cell, print_table
from roost.model.text import title_from

if TYPE_CHECKING:
    from roost.wire.inbox import Item

_STYLES: dict[str, Style] = {
    **dict.fromkeys(("permission", "question", "trust", "startup", "request"), "yellow"),
    **dict.fromkeys(("sign_in", "error", "exited", "lost", "first_message", "message", "checkpoint"), "red"),
    "ci_failed": "red",
    **dict.fromkeys(("setup", "workspace", "chain", "stalled", "budget"), "red"),
    "changes_requested": "yellow",
    "finished": "green",
    "compared": "green",
}
_item_argument = click.argument("reference", metavar="ID", shell_complete=complete_session)


@click.group(invoke_without_command=True)
@click.option("--count", is_flag=True, help="Print only how many, as for a prompt.")
@click.option("-a", "--all", "everything", is_flag=True, help="Also what is dismissed or snoozed.")
@project_option
@json_option
@click.pass_context
def inbox(context: click.Context, count: bool, everything: bool, project: str | None, as_json: bool) -> None:
    """List everything that needs you, most urgent first.

    \b
    Examples:
      roost inbox
      roost inbox snooze 12 --for 2h
      roost inbox dismiss 12
    """
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"as_json": as_json}}
        return
    items = connect().inbox(project=project, hidden=everything)
    if count:
        print(len(items))
    elif as_json:
        print_json(items)
    elif items:
        print_table(["ID", "NEEDS", "FOR", "WHO", "WHY"], map(_row, items))
        note(f"First: {next_step(items[0])}")
    else:
        note("Nobody needs you.")


@inbox.command()
@_item_argument
@json_option
def dismiss(reference: str, as_json: bool) -> None:
    """Take a session's items out of the inbox. What it needs next comes in again."""
    _tell("Dismissed", connect().put_aside(reference, folder=current_folder()), as_json=as_json)


@inbox.command()
@_item_argument
@click.option(
    "--for", "time", metavar="TIME", default="1h", show_default=True, help="Such as 20m or 2h; 1d is 8h."
)
@json_option
def snooze(reference: str, time: str, as_json: bool) -> None:
    """Hide a session's items for a while. Then they notify again."""
    from roost.model.durations import minutes_in

    seconds = 60 * minutes_in(time)
    _tell(
        "Snoozed", connect().put_aside(reference, seconds=seconds, folder=current_folder()), as_json=as_json
    )


@inbox.command()
@_item_argument
@json_option
def restore(reference: str, as_json: bool) -> None:
    """Bring back a session's items that are dismissed or snoozed."""
    _tell("Restored", connect().restore_items(reference, folder=current_folder()), as_json=as_json)


def next_step(item: Item) -> str:
    key = _name(item)
    read_report = f"roost task show {item['task']}" if item["task"] else f"roost show {key}"
    go_on = f"`roost {'send' if item['attachable'] else 'resume'} {key} TEXT`"
    steps = {
        "permission": f"`roost answer {key} --allow`, `--always` or `--deny`",
        "request": f"`roost answer {key} --allow` or `--deny`",
        "question": f"`roost answer {key} TEXT`",
        "turn_ended": f"`roost send {key} TEXT` or `roost attach {key}`",
        "proposal": f"`roost proposal show {key}`",
        "stage": f"`roost proposal show {key}`, then `roost proposal retry {key}`",
        "finished": f"`{read_report}`",
        "compared": f"`roost compare show {item['comparison']}`",
        "checks": f"`{read_report}`",
        "stalled": f"`roost transcript {key}`, then {go_on}",
        "budget": go_on,
        "landing": "`roost queue`",
        "chain": f"`roost show {item['task']}`",
        "exited": f"`roost screen {key}`, then `roost resume {key}`",
        "checkpoint": "`roost doctor`",
        "setup": f"`roost setup {item['headline'].split()[0]}`, with `--retry` or `--skip`",
        "unstarted": "`roost autopilot on` tries again",
        "conflict": "`roost conflicts`",
        **dict.fromkeys(("ci_failed", "changes_requested"), f"`roost pr {item['headline'].split()[0]}`"),
        "project_file": f"`roost trust --project {item['project']}`",
        "workspace": f"`roost why {key}`, then `roost resume {key}`",
        "lost": "`roost resume --lost`",
        "message": f"`roost show {key}`",
        "write": f"`roost show {key}`",
    }
    return steps.get(item["kind"], f"`roost attach {key}`" if item["attachable"] else f"`roost show {key}`")


def _name(item: Item) -> str:
    return item["id"] if item["kind"] == "request" else item["session"] or item["id"]


def _row(item: Item) -> list[Cell]:
    aside = " (dismissed)" if item["dismissed"] else " (snoozed)" if item["snoozed_until"] else ""
    reason = title_from(item["reason"]) + describe.offers(item["choices"], item["resets_at"])
    who = " ".join(filter(None, [item["task"], item["title"]]))
    if item["kind"] in ("ci_failed", "changes_requested", "setup"):
        who = who.split()[0]
    if item["kind"] == "compared":
        who = who.removesuffix(" is ready to compare")
    if item["kind"] == "conflict":
        who, _, other = who.partition(" would conflict ")
        reason = f"{other}, in {reason}"
    elif item["kind"] == "finished":
        reason = " · ".join([*item["headline"].split(" is finished · ")[1:], reason])
    return [
        _name(item),
        (item["kind"].replace("_", " ") + aside, _STYLES.get(item["kind"], "plain")),
        describe.age(item["since"]),
        title_from(who, 32),
        reason,
    ]


def _tell(verb: str, items: list[Item], *, as_json: bool) -> None:
    if as_json:
        print_json(items)
        return
    for item in items:
        say(f"{verb}: {item['headline']}.")
