"""The board's lanes and groups: how many sessions each has, and a page of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from roost.model.board import Section, lane_of
from roost.model.inbox import Item
from roost.model.records import Session, User
from roost.model.text import one_line
from roost.store.tables.board import Ranking, Selection
from roost.workbench.bench import Workbench
from roost.workbench.board.overview import Overview, overview
from roost.workbench.projects.find import project_ids

_MOST_WORDS = 20


@dataclass(frozen=True)
class Wanted:
    sections: Sequence[Section]
    project: str | None
    text: str
    offset: int
    limit: int


@dataclass(frozen=True)
class Board:
    overview: Overview
    counts: Mapping[Section, int]
    pages: Mapping[Section, list[Session]]
    items: Mapping[str, Item]  # by session id, the most urgent of its own

    @property
    def sessions(self) -> list[Session]:
        return [session for page in self.pages.values() for session in page]

    @property
    def worktrees_in_use(self) -> set[str]:
        return {session.worktree_id for session in self.sessions if not session.archived}


def read_board(bench: Workbench, actor: User, wanted: Wanted) -> Board:
    projects, queries = project_ids(bench, actor, wanted.project), bench.read.board
    whole = overview(bench, actor)
    items = {item.session.id: item for item in reversed(whole.items) if item.session}
    in_review = [each.id for each in queries.handed_back_or_proposed(projects) if lane_of(each) == "review"]
    current = Selection(projects, one_line(wanted.text).split()[:_MOST_WORDS])
    selections: dict[Section, Selection] = {
        "review": replace(current, among=in_review),
        "execution": replace(current, but=in_review),
        "needs_you": replace(current, among=list(items)),
        "in_progress": replace(current, but=list(items)),
        "archived": replace(current, archived=True),
    }
    # A turn's start or end moves no card. Only one whose turn the user holds up comes to the top.
    held_up = [
        key
        for key, item in items.items()
        if item.session and item.session.is_in_turn and item.session.status.waiting
    ]
    ranking = Ranking(held_up, [*items, *in_review])
    return Board(
        whole,
        {name: queries.count(selection) for name, selection in selections.items()},
        {
            name: queries.page(selections[name], ranking, wanted.offset, wanted.limit)
            for name in wanted.sections
        },
        items,
    )
