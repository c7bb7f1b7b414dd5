from __future__ import annotations

from typing import TYPE_CHECKING, get_args

import click

from roost.cli import describe
from roost.cli.arguments import connect, json_option, project_option
from roost.cli.output import note, print_json
from roost.cli.quota_sheet import print_quotas
from roost.cli.tables import print_table
from roost.model.usage import Grouping

if TYPE_CHECKING:
    from roost.wire.reports import Total


@click.command()
@click.option("--by", type=click.Choice(get_args(Grouping)), default="session", show_default=True)
@click.option("--days", type=click.IntRange(1, 3660), metavar="N", help="Only the last N days; 1 is today.")
@click.option("--quota", is_flag=True, help="Only how much of each plan is used, and when it resets.")
@project_option
@json_option
def usage(by: Grouping, days: int | None, quota: bool, project: str | None, as_json: bool) -> None:
    """Add up tokens, working time and cost.

    The cost is the harness's own reckoning; roost knows no prices.

    \b
    Examples:
      roost usage
      roost usage --by task --project app
      roost usage --by day --days 7
      roost usage --quota
    """
    client = connect()
    if as_json:
        print_json(client.quotas() if quota else client.usage(by, project=project, days=days))
        return
    if not quota:
        _print_totals(client.usage(by, project=project, days=days), by, days)
    if quotas := client.quotas():
        if not quota:
            print()
        print_quotas(quotas)
    elif quota:
        note("No harness has told of a quota.")


def _cost(total: Total) -> str:
    if total["cost"] is None:
        return "-"
    return f"{'≥ ' if total['unpriced'] else ''}{describe.dollars(total['cost'])}"


def _print_totals(totals: list[Total], by: Grouping, days: int | None) -> None:
    if not totals:
        note("No usage was reported." if days or by in ("day", "model") else "No agent has run yet.")
        return
    rows = (
        [
            total["name"] or "not named",
            "not reported" if total["tokens"] is None else f"{total['tokens']:,}",
            *(
                "-" if count is None else f"{count:,}"
                for count in (total["input"], total["cached"], total["output"])
            ),
            "-" if total["working_seconds"] is None else describe.duration(total["working_seconds"]),
            _cost(total),
            " ".join(total["models"]) or "-",
            total["title"],
        ]
        for total in totals
    )
    heads = [by.upper(), "TOKENS", "INPUT", "CACHED", "OUTPUT", "WORKED", "COST", "MODEL", "TITLE"]
    left_out = {"day": ("WORKED", "TITLE"), "model": ("WORKED", "MODEL", "TITLE")}.get(by, ())
    kept = [place for place, head in enumerate(heads) if not place or head not in left_out]
    print_table([heads[place] for place in kept], ([row[place] for place in kept] for row in rows))
