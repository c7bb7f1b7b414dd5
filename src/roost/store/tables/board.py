"""What the board asks. SQLite does the counting and the paging."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Table, false, func, literal_column, or_, select

from roost.model.records import Session
from roost.store.rows import Rows
from roost.store.tables.checkpoints import checkpoints
from roost.store.tables.landings import landings, trials
from roost.store.tables.sessions import UNSETTLED, sessions
from roost.store.tables.tasks import tasks
from roost.store.tables.worktrees import worktrees

# Spelled out, not bound, so that SQLite recognises the expression of its index.
_HAS_ENDED = func.json_extract(sessions.c.status, literal_column("'$.ended.how'")).is_not(None)


@dataclass(frozen=True)
class Selection:
    project_ids: Collection[str]
    words: Collection[str] = ()  # each is in its title, its task's key or its worktree's name, or its number
    archived: bool = False
    among: Collection[str] | None = None  # ids
    but: Collection[str] = ()


@dataclass(frozen=True)
class Ranking:
    """By id. Those that are over come last, and among equals the newest is first."""

    first: Collection[str]
    not_over: Collection[str]  # though their processes have ended


class Board(Rows[Session]):
    table, record = sessions, Session

    def count(self, selection: Selection) -> int:
        return self._connection.execute(select(func.count()).where(*_conditions(selection))).scalar_one()

    def page(self, selection: Selection, ranking: Ranking, offset: int, limit: int) -> list[Session]:
        is_over = _HAS_ENDED & sessions.c.id.not_in(ranking.not_over)
        order = (sessions.c.id.not_in(ranking.first), is_over, sessions.c.number.desc())
        numbers = select(sessions.c.number).where(*_conditions(selection)).order_by(*order)
        chosen = sessions.c.number.in_(numbers.offset(offset).limit(limit))
        return self._all(select(sessions).where(chosen).order_by(*order))

    def handed_back_or_proposed(self, project_ids: Collection[str]) -> list[Session]:
        query = select(sessions).where(UNSETTLED, *_conditions(Selection(project_ids)))
        return self._all(query.where((sessions.c.stage == "finished") | sessions.c.proposal.is_not(None)))

    def count_by_project(self, project_ids: Collection[str]) -> dict[str, int]:
        query = select(sessions.c.project_id, func.count()).where(*_conditions(Selection(project_ids)))
        return {row[0]: row[1] for row in self._connection.execute(query.group_by(sessions.c.project_id))}

    def working(self, project_ids: Collection[str]) -> int:
        at_work = func.json_extract(sessions.c.status, "$.activity").in_(("starting", "working"))
        seated = func.coalesce(func.json_extract(sessions.c.course, "$.queued"), 0) == 0
        query = select(func.count()).where(*_conditions(Selection(project_ids)), ~_HAS_ENDED, at_work, seated)
        return self._connection.execute(query).scalar_one()

    def ever_checked(self, worktree_ids: Collection[str]) -> set[str]:
        return self._named_in(trials, worktree_ids)

    def ever_sent_to_land(self, worktree_ids: Collection[str]) -> set[str]:
        return self._named_in(landings, worktree_ids)

    def lately_changed(self, project_ids: Collection[str], limit: int) -> list[str]:
        """Ids of worktrees, by their latest checkpoint after the first."""
        query = select(worktrees.c.id).join(checkpoints)
        query = query.where(
            worktrees.c.project_id.in_(project_ids), worktrees.c.state == "ready", checkpoints.c.number > 1
        )
        query = query.group_by(worktrees.c.id).order_by(func.max(checkpoints.c.created_at).desc())
        return list(self._connection.execute(query.limit(limit)).scalars())

    def _named_in(self, table: Table, worktree_ids: Collection[str]) -> set[str]:
        query = select(table.c.worktree_id).where(table.c.worktree_id.in_(worktree_ids))
        return set(self._connection.execute(query).scalars())


def _conditions(selection: Selection) -> list[ColumnElement[bool]]:
    return [
        sessions.c.project_id.in_(selection.project_ids),
        ~sessions.c.deleted,
        sessions.c.archived == selection.archived,
        sessions.c.id.not_in(selection.but),
        *([] if selection.among is None else [sessions.c.id.in_(selection.among)]),
        *map(_mentions, selection.words),
    ]


def _mentions(word: str) -> ColumnElement[bool]:
    digits = word.removeprefix("#")
    is_a_number = digits.isascii() and digits.isdigit() and len(digits) < 16
    named = select(worktrees.c.id).where(worktrees.c.name.icontains(word, autoescape=True))
    return or_(
        sessions.c.title.icontains(word, autoescape=True),
        sessions.c.number == int(digits) if is_a_number else false(),
        sessions.c.task_id.in_(select(tasks.c.id).filter_by(key=word.upper())),
        sessions.c.worktree_id.in_(named),
    )
