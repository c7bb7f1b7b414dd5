"""What the list holds: who needs the user, and then each project's worktrees with their other sessions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from roost.client import Client
from roost.model.board import Section
from roost.model.trials import Standing
from roost.wire.board import Board, Card, Overview, WorktreePage
from roost.wire.inbox import Item
from roost.wire.worktrees import ChangeSize

_LARGEST_PAGE = 1000  # that the server gives
_WAITING = "waiting session"


@dataclass(frozen=True)
class Query:
    limit: int  # of each section
    text: str = ""
    project: str | None = None
    archived: bool = False


@dataclass(frozen=True)
class SessionEntry:
    card: Card
    also: tuple[Item, ...] = ()  # its other items in the inbox, which the headline counts too


@dataclass(frozen=True)
class NeedEntry:
    """An item of the inbox that belongs to no session."""

    item: Item


@dataclass(frozen=True)
class WorktreeEntry:
    id: str
    name: str
    project: str
    size: ChangeSize | None
    checks: Standing
    landed: bool
    above: Sequence[int]  # the numbers of its sessions that need the user


@dataclass(frozen=True)
class ProjectEntry:
    name: str
    sessions: int


@dataclass(frozen=True)
class MoreEntry:
    what: str
    count: int

    @property
    def needs_you(self) -> bool:
        return self.what == _WAITING


@dataclass(frozen=True)
class Heading:
    text: str


Entry: TypeAlias = SessionEntry | NeedEntry | WorktreeEntry | ProjectEntry | MoreEntry | Heading


@dataclass(frozen=True)
class Listing:
    query: Query
    overview: Overview
    entries: Sequence[Entry]


def read_listing(client: Client, query: Query) -> Listing:
    if query.archived:
        board, sections = _sections(client, query, "archived")
        cards = sections["archived"]
        entries = [*map(SessionEntry, cards), *_more("archived session", board["counts"]["archived"], cards)]
        return Listing(query, board["overview"], entries)
    board, sections = _sections(client, query)
    needy, others = sections["needs_you"], sections["in_progress"]
    worktrees = client.worktree_page(project=query.project, text=query.text, limit=query.limit)
    first = [
        *_by_urgency(needy, client.inbox(project=query.project), query),
        *_more(_WAITING, board["counts"]["needs_you"], needy),
    ]
    rest = [
        *_by_project(board["overview"], needy, others, worktrees, query),
        *(
            _more("session", board["counts"]["in_progress"], others)
            or _more("worktree", worktrees["total"], worktrees["worktrees"])
        ),
    ]
    return Listing(query, board["overview"], [Heading("Needs you"), *first, *rest] if first else rest)


def _sections(
    client: Client, query: Query, only: Section | None = None
) -> tuple[Board, dict[Section, list[Card]]]:
    """In one request, since a session that changed its section between two might be in neither."""
    latest: dict[str, tuple[Section, Card]] = {}
    for offset in range(0, query.limit, _LARGEST_PAGE):
        limit = min(query.limit - offset, _LARGEST_PAGE)
        board = client.board(
            "group", project=query.project, text=query.text, only=only, offset=offset, limit=limit
        )
        latest |= {card["id"]: (each["name"], card) for each in board["sections"] for card in each["cards"]}
    names = [each["name"] for each in board["sections"]]
    return board, {name: [card for section, card in latest.values() if section == name] for name in names}


def _more(what: str, total: int, shown: Sequence[object]) -> list[Entry]:
    return [MoreEntry(what, total - len(shown))] if total > len(shown) else []


def _by_urgency(cards: Sequence[Card], inbox: Sequence[Item], query: Query) -> Iterator[Entry]:
    left = {card["id"]: card for card in cards}
    on_cards = {card["item"]["id"] for card in cards if card["item"]}
    others: dict[str | None, list[Item]] = defaultdict(list)
    for item in inbox:
        if item["id"] not in on_cards:
            others[item["session"]].append(item)
    for item in inbox:
        if not item["session"] and _has_words(item["headline"], query):
            yield NeedEntry(item)
        elif card := left.pop(item["session"] or "", None):
            yield SessionEntry(card, tuple(others[card["id"]]))
    yield from map(SessionEntry, left.values())


def _by_project(
    overview: Overview, needy: Sequence[Card], others: Sequence[Card], page: WorktreePage, query: Query
) -> Iterator[Entry]:
    """Projects and worktrees come in the order of their sessions, which has the live ones first."""
    inside: dict[str, list[Card]] = {}
    above: dict[str, list[int]] = {}
    for card in others:
        inside.setdefault(card["worktree_id"], []).append(card)
    for card in needy:
        above.setdefault(card["worktree_id"], []).append(card["number"])
    names = {card["worktree_id"]: (card["worktree"], card) for card in others}
    rest = {row["id"]: (row["name"], row) for row in page["worktrees"] if row["id"] not in names}
    worktrees = [
        WorktreeEntry(
            key, name, of["project"], of["size"], of["checks"], of["landed"], sorted(above.get(key, ()))
        )
        for key, (name, of) in (*names.items(), *rest.items())
    ]
    counts = {each["name"]: each["sessions"] for each in overview["projects"]}
    bare = (name for name in counts if query.project in (None, name) and _has_words(name, query))
    for project in dict.fromkeys([*(each.project for each in worktrees), *bare]):
        yield ProjectEntry(project, counts.get(project, 0))
        for worktree in worktrees:
            if worktree.project == project:
                yield worktree
                yield from map(SessionEntry, inside.get(worktree.id, ()))


def _has_words(text: str, query: Query) -> bool:
    return all(word in text.casefold() for word in query.text.casefold().split())


def key_of(entry: Entry) -> str | None:
    match entry:
        case SessionEntry(card):
            return card["id"]
        case NeedEntry(item):
            return f"item {item['id']}"
        case WorktreeEntry():
            return f"worktree {entry.id}"
        case ProjectEntry():
            return f"project {entry.name}"
        case MoreEntry():
            return f"more {entry.what}"
        case Heading():
            return None


def item_of(entry: Entry | None) -> Item | None:
    if isinstance(entry, SessionEntry):
        return entry.card["item"]
    return entry.item if isinstance(entry, NeedEntry) else None


def worktree_of(entry: Entry | None) -> str | None:
    """Its id."""
    if isinstance(entry, SessionEntry):
        return entry.card["worktree_id"]
    if isinstance(entry, NeedEntry):
        return entry.item["worktree_id"]
    return entry.id if isinstance(entry, WorktreeEntry) else None


def project_of(entry: Entry | None) -> str | None:
    match entry:
        case SessionEntry(card):
            return card["project"]
        case NeedEntry(item):
            return item["project"]
        case WorktreeEntry(project=name) | ProjectEntry(name=name):
            return name
    return None
