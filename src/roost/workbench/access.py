"""Who may do what. Every use case passes `authorize`, listings and the event stream included."""

from typing import Literal, TypeAlias

from roost.model.errors import NotFound
from roost.model.records import Project, User
from roost.workbench.bench import Workbench

Action: TypeAlias = Literal["see", "change"]

LOCAL_USER_ID = "local"


def authorize(actor: User, action: Action, project: Project | None) -> None:
    """`project` is None for the server itself. What one may not touch reads as if it weren't there."""
    if actor.id != (project.owner_id if project else LOCAL_USER_ID):
        raise NotFound(f"There is nothing of that name for you to {action}.", hint="Check the name.")


def authorize_in(bench: Workbench, actor: User, action: Action, project_id: str) -> Project:
    project = bench.read.projects.get(id=project_id)
    authorize(actor, action, project)
    return project


def visible_projects(bench: Workbench, actor: User) -> dict[str, Project]:
    """By id."""
    visible = {}
    for project in bench.read.projects.all():
        try:
            authorize(actor, "see", project)
        except NotFound:
            continue
        visible[project.id] = project
    return visible
