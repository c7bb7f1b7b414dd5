"""Whether a worktree's work is in its base."""

from roost.model.landings import Landing
from roost.workbench.bench import Workbench
from roost.workbench.checks.standing import tree_of


def has_landed(bench: Workbench, worktree_id: str, *, locally_too: bool = True) -> bool:
    return landing_of_all(bench, worktree_id, locally_too=locally_too) is not None


def landing_of_all(bench: Workbench, worktree_id: str, *, locally_too: bool = True) -> Landing | None:
    """The one that took in its latest checkpoint. A merged pull request counts, squashed or not."""
    pull_request = bench.read.pull_requests.latest(worktree_id)
    merged = pull_request.url if pull_request and pull_request.state == "merged" else None
    landed = (
        each
        for each in bench.read.landings.of(worktree_id=worktree_id)
        if (locally_too and each.state == "landed") or (merged and each.url == merged)
    )
    # Going back to the files of an earlier landing is new work.
    last = next(landed, None)
    return last if last and last.tree == tree_of(bench, worktree_id) else None
