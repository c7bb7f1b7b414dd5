"""Whether a worktree's work is in its base."""

from roost.workbench.bench import Workbench
from roost.workbench.checks.standing import tree_of


def has_landed(bench: Workbench, worktree_id: str, *, locally_too: bool = True) -> bool:
    """All of it, by its latest checkpoint. A merged pull request counts, squashed or not."""
    pull_request = bench.read.pull_requests.latest(worktree_id)
    merged = pull_request.url if pull_request and pull_request.state == "merged" else None
    tree = tree_of(bench, worktree_id)
    return tree is not None and any(
        (locally_too and each.state == "landed") or (merged and each.url == merged)
        for each in bench.read.landings.of(worktree_id=worktree_id, tree=tree)
    )
