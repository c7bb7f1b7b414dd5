from typing import Literal

import click

from roost.cli import describe
from roost.cli.arguments import connect, json_option, project_option
from roost.cli.output import note, print_json
from roost.cli.tables import print_table


@click.command()
@click.option("--by", type=click.Choice(["session", "task", "project"]), default="session", show_default=True)
@project_option
@json_option
def usage(by: Literal["session", "task", "project"], project: str | None, as_json: bool) -> None:
    """Add up tokens, working time and cost.

    The cost is the harness's own reckoning; roost knows no prices.

    \b
    Examples:
      roost usage
      roost usage --by task --project app
    """
    totals = connect().usage(by, project=project)
    if as_json:
        print_json(totals)
        return
    if not totals:
        note("No agent has run yet.")
        return
    rows = (
        [
            total["name"],
            "not reported" if total["tokens"] is None else f"{total['tokens']:,}",
            *(
                "-" if count is None else f"{count:,}"
                for count in (total["input"], total["cached"], total["output"])
            ),
            "-" if total["working_seconds"] is None else describe.duration(total["working_seconds"]),
            "-" if total["cost"] is None else describe.dollars(total["cost"]),
            " ".join(total["models"]) or "-",
            total["title"],
        ]
        for total in totals
    )
    print_table([by.upper(), "TOKENS", "INPUT", "CACHED", "OUTPUT", "WORKED", "COST", "MODEL", "TITLE"], rows)
