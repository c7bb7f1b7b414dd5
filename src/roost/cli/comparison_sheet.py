"""A comparison's contenders, side by side."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roost.cli import check_sheets, describe
from roost.cli.output import note, say
from roost.cli.sheets import VERDICTS, print_section
from roost.cli.tables import Cell, print_table
from roost.model.text import counted, title_from

if TYPE_CHECKING:
    from collections.abc import Callable

    from roost.wire.comparisons import Comparison, Contender, ListedComparison
    from roost.wire.reports import Report
    from roost.wire.sessions import Session

_NOTHING: Cell = ("-", "dim")
_UNREPORTED: Cell = ("not reported", "dim")


def state_of(comparison: ListedComparison) -> str:
    return f"picked {comparison['picked']}" if comparison["picked"] else comparison["state"]


def print_comparison(comparison: Comparison) -> None:
    contenders, items = comparison["contenders"], list(enumerate(comparison["done_when"], 1))

    def row(name: str, cell: Callable[[Contender, Session], Cell], otherwise: Cell = _NOTHING) -> list[Cell]:
        return [(name, "dim"), *(cell(c, c["session"]) if c["session"] else otherwise for c in contenders)]

    def item_row(number: int, text: str) -> list[Cell]:
        return row(f"Done when {number}", lambda contender, session: _item(contender, session, text))

    origin = f"from {comparison['base']} at {comparison['commit'][:10]}" if comparison["commit"] else None
    say(" ".join(filter(None, [comparison["task"], comparison["title"]])))
    say(", ".join(filter(None, [f"Comparison {comparison['id']}", state_of(comparison), origin])))
    print()
    rows: list[list[Cell]] = [
        ["", *((f"{each['letter']} {each['agent']}", "bold") for each in contenders)],
        row("Status", lambda _, session: _status(session), ("no session", "red")),
        row("roost's checks", lambda contender, _: check_sheets.verdict(contender["checks"])),
        row("Agent's claim", lambda _, session: _claim(session)),
        *(item_row(number, text) for number, text in items),
        row("Change", lambda contender, _: _size(contender)),
        row("Time", lambda _, s: _figure(s["usage"]["working_seconds"], describe.duration)),
        row("Tokens", lambda _, s: _figure(s["usage"]["tokens"], "{:,}".format)),
        row("Cost", lambda _, s: _figure(s["usage"]["cost"], describe.dollars)),
        row("Session", lambda _, session: session["id"]),
        row("Worktree", lambda _, session: session["worktree"]),
    ]
    print_table(None, rows, fit=None)
    print_section("Done when", (f"{number}. {text}" for number, text in items))
    for contender in contenders:
        print_section(f"{contender['letter']} {contender['agent']}", _remarks(contender))
    if not comparison["picked"] and comparison["state"] != "dropped":
        key = comparison["id"]
        note(f"`roost compare diff {key} A B` shows how two differ. Then `roost compare pick {key} A`.")


def _status(session: Session) -> Cell:
    if session["archived"]:
        return "archived", "dim"
    is_cut_short = session["stage"] == "closed" and session["ended"]
    return describe.activity(session) if is_cut_short else describe.standing(session)


def _standing_report(session: Session) -> Report | None:
    """Once its work is back with the agent, the last report tells of other files than these."""
    return session["report"] if session["stage"] != "open" else None


def _claim(session: Session) -> Cell:
    if report := _standing_report(session):
        return report["outcome"]
    return ("sent back", "dim") if session["report"] else _NOTHING


def _item(contender: Contender, session: Session, text: str) -> Cell:
    """The agent's verdict, and then roost's, if the item has a command."""
    report, run = _standing_report(session), contender["check_run"]
    criteria = report["criteria"] if report else []
    claim = next((VERDICTS[each["verdict"]][0] for each in criteria if each["text"] == text), None)
    said = [f"says {claim}"] if claim else []
    for result in run["results"] if run else ():
        if result["item"] == text:
            is_stale = result["state"] == "passed" and contender["checks"] == "stale"
            state, style = check_sheets.verdict("stale" if is_stale else result["state"])
            return ", ".join([*said, f"check {state}"]), style
    return said[0] if said else _NOTHING


def _size(contender: Contender) -> Cell:
    if not (size := contender["size"]):
        return "unknown", "dim"
    return f"{counted(size['files'], 'file')}, +{size['added']} -{size['removed']}"


def _figure(value: float | None, worded: Callable[[float], str]) -> Cell:
    return _UNREPORTED if value is None else worded(value)


def _remarks(contender: Contender) -> list[str]:
    session, run = contender["session"], contender["check_run"]
    if not session:
        return [contender["problem"] or ""]
    lead = "Says" if _standing_report(session) else "Said before it was sent back"
    said = [f"{lead}: {title_from(session['report']['summary'])}"] if session["report"] else []
    if not run:
        return said
    failed = [f"Failed: {each['name']} {each['why']}" for each in run["results"] if each["state"] == "failed"]
    return [*said, *failed, *(f"Look: {warning}" for warning in run["warnings"])]
