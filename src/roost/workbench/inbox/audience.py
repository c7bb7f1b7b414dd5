"""Whose an item of the inbox is. Others can see its session, and are not asked to act."""

from roost.model.access import may, sees, steers
from roost.model.inbox import Item
from roost.model.records import User
from roost.workbench.bench import Workbench


def is_for(bench: Workbench, user: User, item: Item) -> bool:
    read = bench.read
    if not (project := read.projects.find(id=item.project_id)) or not sees(user, project):
        return False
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
