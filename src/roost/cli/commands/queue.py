import click

from roost.cli import describe
from roost.cli.arguments import connect, json_option, project_option
from roost.cli.output import Style, note, print_json
from roost.cli.tables import Cell, print_table, wrapped

_STYLES: dict[str, Style] = {
    **dict.fromkeys(("landed", "proposed", "pushed"), "green"),
    **dict.fromkeys(("skipped", "undone"), "dim"),
    "set_aside": "red",
}


@click.command()
@project_option
@json_option
def queue(project: str | None, as_json: bool) -> None:
    """List the landings under way and the last few, with why any was set aside or skipped.

    \b
    Examples:
      roost queue
    """
    landings = connect().landings(project=project)
    if as_json:
        print_json(landings)
    elif not landings:
        note("Nothing has been landed. `roost land WT` does that.")
    else:
        rows: list[list[Cell]] = [
            [
                each["worktree"],
                each["base"] or "-",
                "local" if each["local"] else "remote",
                (each["state"].replace("_", " "), _STYLES.get(each["state"], "cyan")),
                describe.age(each["created_at"]),
                each["reason"] or each["url"] or (each["merge"] or "")[:10],
            ]
            for each in landings
        ]
        print_table(["WORKTREE", "BASE", "HOW", "STATE", "AGE", "DETAIL"], rows, fit=wrapped)
