"""How the list and the line above it read."""

from rich.text import Text

from roost.model.board import BadgeKind
from roost.model.text import counted, listed
from roost.tui.home.listing import (
    Entry,
    Heading,
    Listing,
    MoreEntry,
    NeedEntry,
    ProjectEntry,
    SessionEntry,
    WorktreeEntry,
)
from roost.tui.ui.words import age, checks, counts, fitted, joined, line, spread
from roost.wire.board import Card
from roost.wire.sessions import Badge

# A sign for each, so that nothing is told by colour alone.
_LOOKS: dict[BadgeKind, tuple[str, str]] = {
    "starting": ("◌", "cyan"),
    "planning": ("●", "cyan"),
    "executing": ("●", "cyan"),
    "checking": ("●", "cyan"),
    "asking": ("?", "bold yellow"),
    "held_up": ("!", "bold yellow"),
    "waiting": ("◆", "yellow"),
    "to_review": ("◆", "green"),
    "complete": ("✓", "green"),
    "done": ("✓", "dim"),
    "failed": ("✗", "red"),
}
_AT_REST = "○", "dim"
_BADGE_WIDTH = 18
_ROOM_FOR_THE_PLACE = 84


def badge(worn: Badge) -> Text:
    sign, style = _LOOKS.get(worn["kind"], _AT_REST)
    return line(f"{sign} {worn['label']}", style)


def paint(entry: Entry, width: int) -> Text:
    match entry:
        case Heading(text):
            return line(text, "bold yellow")
        case SessionEntry(card, also):
            return _session(card, len(also), width)
        case NeedEntry(item):
            need = Text.assemble(" ", line("!", "bold yellow"), " ", line(item["headline"]))
            return spread(need, Text.assemble(line(item["project"], "dim"), _age(item["since"])), width)
        case ProjectEntry(name, sessions):
            return joined([line(name, "bold"), line(counted(sessions, "session"), "dim")], "  ")
        case WorktreeEntry():
            return _worktree(entry)
        case MoreEntry(what, count):
            return Text.assemble(" ", line(f"… {counted(count, f'more {what}')}", "dim"))


def _session(card: Card, other_needs: int, width: int) -> Text:
    sign, style = _LOOKS.get(card["badge"]["kind"], _AT_REST)
    is_nested, plan = card["group"] == "in_progress", card["plan"]
    title = joined([line(f"#{card['number']}", "dim"), line(card["task"], "bold"), line(card["title"])], " ")
    label = card["badge"]["label"] + (f" {plan['done']}/{plan['total']}" if plan and card["in_turn"] else "")
    right = Text.assemble(
        fitted(line(label, style), _BADGE_WIDTH),
        _age(card["item"]["since"] if card["item"] else card["changed_at"]),
    )
    if other_needs:
        right = Text.assemble(line(f"+{other_needs}", "bold yellow"), " ", right)
    if not is_nested and width >= _ROOM_FOR_THE_PLACE:
        place = fitted(line(f"{card['project']}/{card['worktree']}", "dim"), width // 5)
        right = Text.assemble(place, " ", right)
    return spread(Text.assemble("   " if is_nested else " ", (sign, style), " ", title), right, width)


def _worktree(entry: WorktreeEntry) -> Text:
    facts = [
        line(entry.name, "blue"),
        counts(entry.size["added"], entry.size["removed"]) if entry.size else None,
        checks(entry.checks, landed=entry.landed),
        line("↑ " + listed((f"#{number}" for number in entry.above), 3), "yellow") if entry.above else None,
    ]
    return Text.assemble(" ", joined(facts, "  "))


def _age(moment: str) -> Text:
    return Text.assemble((f"{age(moment):>5}", "dim"))


def headline(listing: Listing) -> Text:
    needs, working = listing.overview["needs_you"], listing.overview["working"]
    facts = [
        line(f"{needs:,} need{'s' * (needs == 1)} you", "bold yellow") if needs else line("Nobody needs you"),
        line(f"{working:,} working", "cyan") if working else None,
    ]
    return Text.assemble(("roost", "bold"), "  ", joined(facts))
