"""Whose an item of the inbox is. Others can see its session, and are not asked to act."""

from collections.abc import Iterable

from roost.model.access import may, steers
from roost.model.inbox import Item
from roost.model.records import Project, User
from roost.store.queries import Queries
from roost.workbench.access import visible_projects
from roost.workbench.bench import Workbench


def items_for(bench: Workbench, user: User, items: Iterable[Item]) -> list[Item]:
    projects = visible_projects(bench, user)
    return [
        item
        for item in items
        if item.project_id in projects and _is_for(bench.read, user, item, projects[item.project_id])
    ]


def _is_for(read: Queries, user: User, item: Item, project: Project) -> bool:
    if not project.shared_with:
        return True
    if (other := read.worktrees.find(id=item.other_worktree_id)) and steers(user, other):
        return True
    subject = (
        item.session
        or read.worktrees.find(id=item.worktree_id)
        or read.comparisons.find(id=item.comparison_id)
    )
    if subject:
        return steers(user, subject)
    return item.task.owner_id == user.id if item.task else may(user, "manage", project)
