"""Conflicts and updates as the API shows them."""

from roost.model.records import Worktree
from roost.model.text import as_unicode
from roost.model.times import moment
from roost.wire import conflicts as wire
from roost.workbench.conflicts.standing import Standing
from roost.workbench.conflicts.update import Updated


def conflict_view(standing: Standing, project: str) -> wire.Conflict:
    conflict = standing.conflict
    return {
        "id": conflict.id,
        "project": project,
        "worktrees": [worktree.name for worktree in standing.worktrees],
        "worktree_ids": list(conflict.parties),
        "base": conflict.base,
        "files": list(conflict.files),
        "since": moment(conflict.since),
    }


def updated_view(worktree: Worktree, updated: Updated) -> wire.Updated:
    plan = updated.plan
    return {
        "worktree": worktree.name,
        "source": as_unicode(updated.source),
        "outcome": "up_to_date" if not plan else "conflict" if plan.conflicted else "updated",
        "commits": plan.commits if plan else 0,
        "files": plan.conflicted if plan else [],
        "saved_work": plan.saved_work if plan else None,
        "session": updated.handed_to.id if updated.handed_to else None,
        "operation": updated.operation.number if updated.operation else None,
        "notices": [as_unicode(notice) for notice in updated.notices],
    }
