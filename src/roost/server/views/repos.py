"""The repositories of a worktree as the API shows them."""

from roost.model.changes import Size
from roost.model.records import Worktree
from roost.model.scope import Part
from roost.wire.worktrees import ChangeSize, Repo
from roost.workbench.bench import Workbench
from roost.workbench.board.sizes import last_size
from roost.workbench.checks.standing import standing_of
from roost.workbench.landing.landed import has_landed
from roost.workbench.repos.members import part_of, top_of
from roost.workbench.trust.in_force import InForce


def repo_view(
    bench: Workbench, worktree: Worktree, found: InForce, branch: str | None, base: str | None
) -> Repo:
    read, size = bench.read, last_size(bench, worktree.id)
    project = read.projects.get(id=worktree.project_id).name
    part = part_of(top_of(read, worktree), worktree) if worktree.parent_id else Part(project, "")
    return {
        "id": worktree.id,
        "worktree": worktree.name,
        "name": part.name,
        "project": project,
        "folder": part.folder,
        "branch": branch,
        "base": base,
        "size": size_view(size) if size else None,
        "checks": standing_of(bench, worktree.id, found)[0],
        "landed": has_landed(bench, worktree.id),
        "pending_comments": [each.number for each in read.comments.of(worktree.id, state="pending")],
    }


def size_view(size: Size) -> ChangeSize:
    return {"files": size.files, "added": size.added, "removed": size.removed}
