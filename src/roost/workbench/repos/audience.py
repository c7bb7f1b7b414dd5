"""The repositories of one worktree are all shared or all private, since each shows much of the others."""

from roost.model.errors import Refusal
from roost.model.records import Project, Worktree
from roost.workbench.bench import Workbench
from roost.workbench.repos.members import members_of, top_of


def mismatch(parent: Project, child: Project) -> Refusal | None:
    if parent.shared_with == child.shared_with:
        return None
    shared, private = (parent, child) if parent.shared_with else (child, parent)
    return Refusal(
        f"{shared.name} is shared and {private.name} is private, so one worktree can't have both.",
        hint=f"Run `roost share --project {private.name}`.",
    )


def require_one_audience(bench: Workbench, parent: Worktree, project_id: str) -> None:
    """Before it gets a member of that project."""
    projects = bench.read.projects
    if refusal := mismatch(projects.get(id=parent.project_id), projects.get(id=project_id)):
        raise refusal


def require_no_ties(bench: Workbench, project: Project) -> None:
    """Before it is shared, or made private."""
    for worktree in bench.read.worktrees.ready([project.id]):
        if worktree.parent_id or members_of(bench.read, worktree.id):
            name = top_of(bench.read, worktree).name
            raise Refusal(
                f"The worktree {name} has {project.name} and another project, which must be shared alike.",
                hint="Land and remove it first.",
            )
