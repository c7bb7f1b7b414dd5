"""An archived proposal leaves the board's lanes, so the inbox remembers a change that is still to land."""

from collections.abc import Collection, Iterator

from roost.model.inbox import Item
from roost.model.inbox_items import item_for_proposal
from roost.workbench.bench import Workbench
from roost.workbench.board.sizes import is_unchanged
from roost.workbench.checks.standing import tree_of
from roost.workbench.repos.members import members_of


def unlanded_items(bench: Workbench, projects: Collection[str]) -> Iterator[Item]:
    for proposal in bench.read.proposals.archived_in_worktrees(projects):
        members = (each.id for each in members_of(bench.read, proposal.worktree_id))
        changed = (proposal.worktree_id, *(key for key in members if _was_worked_in(bench, key)))
        if not all(_has_gone_out(bench, key) for key in changed):
            session = bench.read.sessions.get(id=proposal.session_id)
            if not session.deleted:
                yield item_for_proposal(session)


def _was_worked_in(bench: Workbench, member_id: str) -> bool:
    """Its first checkpoint speaks for one that has not been measured since the server started."""
    first = bench.read.checkpoints.find(worktree_id=member_id, number=1)
    trees = [each.tree for each in first.snapshots.values()] if first else []
    return tree_of(bench, member_id) not in trees and not is_unchanged(bench, member_id)


def _has_gone_out(bench: Workbench, worktree_id: str) -> bool:
    landings = bench.read.landings.of(worktree_id=worktree_id, tree=tree_of(bench, worktree_id))
    return any(each.state in ("landed", "proposed", "pushed") for each in landings)
