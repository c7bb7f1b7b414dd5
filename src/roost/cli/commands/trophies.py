from __future__ import annotations

from typing import TYPE_CHECKING

import click

from roost.cli import describe
from roost.cli.arguments import connect, json_option
from roost.cli.output import note, print_json
from roost.cli.tables import Cell, cut_end, print_table, wrapped

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from roost.wire.progress import Deed, Goal, Lifetime


@click.command()
@click.option("--explain", is_flag=True, help="Give each rule, and all the work that counted.")
@json_option
def trophies(explain: bool, as_json: bool) -> None:
    """Show today's goals and your lifetime milestones.

    They count finished work: checked, reviewed and landed.

    \b
    Examples:
      roost trophies --explain
      roost config set progress.daily_landed 3
      roost config set progress.trophies off
    """
    found = connect().trophies()
    if as_json:
        print_json(found)
    elif not found:
        note("The trophies are switched off. `roost config set progress.trophies on` brings them back.")
    else:
        if found["goals"]:
            today = (row for goal in found["goals"] for row in _goal(goal, explain))
            print_table(["TODAY", "GOAL", "WHAT COUNTED" if explain else "LATEST"], today)
            print()
        ever = (row for lifetime in found["lifetimes"] for row in _lifetime(lifetime, explain))
        print_table(["LIFETIME", "COUNT", "NEXT", "MILESTONE"], ever, fit=wrapped if explain else cut_end)


def _goal(goal: Goal, explain: bool) -> Iterator[Sequence[Cell]]:
    is_met = goal["count"] >= goal["target"]
    score: Cell = (f"{goal['count']} of {goal['target']}" + ", met" * is_met, "green" if is_met else "plain")
    latest, *earlier = [f"{describe.local_time(d['at'])[11:16]} {_work(d)}" for d in goal["deeds"]] or ["-"]
    yield [goal["title"], score, latest]
    if explain:
        yield from (["", "", line] for line in earlier)


def _lifetime(lifetime: Lifetime, explain: bool) -> Iterator[Sequence[Cell]]:
    ahead = next((f"{each['target']:,}" for each in lifetime["milestones"] if not each["reached_by"]), "-")
    latest, *earlier = [
        f"{each['target']:,} on {describe.local_time(deed['at'])[:10]}, with {_work(deed)}"
        for each in reversed(lifetime["milestones"])
        if (deed := each["reached_by"])
    ] or ["-"]
    yield [lifetime["title"], f"{lifetime['count']:,}", ahead, latest]
    if explain:
        yield from (["", "", "", line] for line in earlier)
        yield ["", "", "", (lifetime["rule"], "dim")]


def _work(deed: Deed) -> str:
    return f"{deed['title']} ({deed['project']}, {deed['how'].lower()})"
