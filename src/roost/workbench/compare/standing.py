"""Where a comparison stands, and what that means for the inbox and the forecast of conflicts."""

from collections.abc import Collection, Sequence

from roost.model.comparisons import Comparison, ComparisonState
from roost.model.inbox import Item
from roost.model.inbox_items import item_for_comparison
from roost.model.picking import has_had_its_go
from roost.model.records import Session
from roost.store.queries import Queries
from roost.workbench.compare.find import sessions_of


def state_of(db: Queries, comparison: Comparison) -> ComparisonState:
    if comparison.choice:
        return "picked" if comparison.choice.letter else "dropped"
    if comparison.is_launching:
        return "launching"
    return "ready" if all(map(has_had_its_go, _at_hand(db, comparison))) else "running"


def with_comparisons(db: Queries, projects: Collection[str], items: list[Item]) -> list[Item]:
    """One that is ready has an item, which also speaks for its contenders that ended early."""
    for comparison in db.comparisons.within(projects, choice=None, is_launching=False):
        task, sessions = db.tasks.find(id=comparison.task_id), _at_hand(db, comparison)
        if sessions and all(map(has_had_its_go, sessions)) and not (task and task.is_settled):
            items = [
                each
                for each in items
                if not (each.kind == "exited" and each.session and each.session.is_in(comparison.id))
            ]
            items.append(item_for_comparison(comparison, sessions_of(db, comparison), task))
    return items


class Alternatives:
    """A project's worktrees of which only one is meant to land, and their members."""

    def __init__(self, db: Queries, project_id: str) -> None:
        self._comparison_of: dict[str, str] = {}  # by worktree id
        self.passed_over: set[str] = set()
        worktrees = db.worktrees.ready([project_id])
        entered = {each.worktree_id: each for each in db.sessions.entered_in({w.top_id for w in worktrees})}
        for worktree in worktrees:
            if (session := entered.get(worktree.top_id)) and session.course.entry:
                self._comparison_of[worktree.id] = session.course.entry.comparison_id
                if session.is_passed_over and db.sessions.are_passed_over(worktree.id):
                    self.passed_over.add(worktree.id)

    def exclude_each_other(self, worktree_ids: Sequence[str]) -> bool:
        first, *others = map(self._comparison_of.get, worktree_ids)
        return first is not None and others == [first]


def _at_hand(db: Queries, comparison: Comparison) -> list[Session]:
    return [
        each
        for each in sessions_of(db, comparison)
        if not each.archived and db.worktrees.get(id=each.worktree_id).state == "ready"
    ]
