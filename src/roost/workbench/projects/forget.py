"""Forgetting a project. Nothing of it is deleted, so adopting it again brings all of it back."""

from roost.model.errors import Refusal
from roost.model.records import Project, User
from roost.model.text import listed
from roost.workbench.access import authorize
from roost.workbench.autopilot.charge import is_on
from roost.workbench.bench import Workbench
from roost.workbench.events import announce
from roost.workbench.setup.ahead import tend_spare


async def forget_project(bench: Workbench, actor: User, project: Project) -> Project:
    authorize(actor, "manage", project)
    async with bench.lock(project.id), bench.store.write() as db:
        _require_unused(bench, project := db.projects.get(id=project.id))
        announce(db, bench.now(), actor, "project.forgotten", project, name=project.name)
        project = db.projects.change(project, forgotten=True)
    tend_spare(bench, project)
    return project


def _require_unused(bench: Workbench, project: Project) -> None:
    """Nothing may go on where nobody can see it."""
    name = project.name
    if project.shared_with:
        raise Refusal(f"{name} is shared.", hint=f"Run `roost share --project {name} --stop` first.")
    if is_on(bench, project.id):
        raise Refusal(
            f"Autopilot is on for {name}.", hint=f"Run `roost autopilot off --project {name}` first."
        )
    worktrees = bench.read.worktrees.find_all(project_id=project.id)
    if names := [each.name for each in worktrees if each.state in ("creating", "ready")]:
        raise Refusal(
            f"{name} still has worktrees: {listed(names)}.", hint="Remove each with `roost worktrees rm WT`."
        )
